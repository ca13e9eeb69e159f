"""What an attack leaves behind it: loot, news, blockades, conquest and retreat (FC-113)."""

from collections.abc import Iterable
from fractions import Fraction

from fracas.campaign.knowledge import identity, sighting
from fracas.campaign.operations import Outcome
from fracas.campaign.orders import RAIDS
from fracas.campaign.pieces import Invasion, Recon, Slump
from fracas.campaign.rules import guerillas
from fracas.campaign.rules.fights import Party
from fracas.campaign.rules.forces import fleet_of, haven, send, standing_order
from fracas.campaign.rules.reputation import judge_raid
from fracas.campaign.rules.secrecy import leave_mystery
from fracas.campaign.rules.vips import vips_at
from fracas.campaign.terms import Stance
from fracas.campaign.turn import Turn
from fracas.campaign.values import ZERO
from fracas.rulesets.fan_council.arithmetic import QUARTERS
from fracas.rulesets.fan_council.state import Post
from fracas.rulesets.fan_council.terms import GROUND_TYPES, NAVAL_TYPES, SHIPS, Movement, Quality, UnitOrder, UnitType
from fracas.rulesets.fan_council.terms import Order as Operation

_ALOFT = (*NAVAL_TYPES, *SHIPS)


def conclude(t: Turn, where: str, parties: tuple[Party, Party], outcome: Outcome, stake: str = "") -> None:
    attackers, defenders = parties
    op, kind = outcome.op, outcome.op.scenario.order
    _take_plunder(t, where, parties, outcome)
    _report_recon(t, where, attackers, outcome)
    if t.world.is_pirate(attackers.faction) and kind in RAIDS:
        judge_raid(t, where, defenders, outcome)
    if kind == Operation.INVASION and outcome.continues:
        return _spill_over(t, where, parties, outcome)
    if kind in (Operation.GUERILLA_HUNT, Operation.CASTLE_ASSAULT):
        return _flush_out(t, defenders, outcome)
    wins_the_world = outcome.succeeded and (kind == Operation.INVASION or (kind, stake) == (Operation.TRIAL, "world"))
    if wins_the_world or (outcome.of(op.defender.retreated) and kind not in RAIDS):
        _retreat(
            t, where, defenders, attackers, everything=wins_the_world or kind in (Operation.BATTLE, Operation.TRIAL)
        )
    _scatter_the_routed(t, where, outcome)
    if wins_the_world:
        _conquer(t, where, attackers.faction, defenders.faction)
    elif kind == Operation.BLOCKADE and outcome.succeeded:
        t.world.charted(where).blockade = attackers.faction
    elif kind == Operation.INVASION:
        _retreat(t, where, attackers, defenders, everything=True)
    elif kind != Operation.TOKEN_STRIKE and (kind, outcome.succeeded) != (Operation.BREAK_INTERDICTION, True):
        fall_back(t, where, attackers.units, driven_off=outcome.of(op.attacker.retreated))
    return None


def _scatter_the_routed(t: Turn, where: str, outcome: Outcome) -> None:
    """Interdictors who are driven off leave alone (FC-R13), and so do those who were mustered against a raid."""
    defender, here = outcome.op.defender, t.units_at(where)
    routed = outcome.of(defender.declared) if outcome.of(defender.retreated) else frozenset()
    for piece in defender.roster:
        dispersed = outcome.of(piece.condition).post == Post.GONE and piece.listed.order != UnitOrder.PATROL
        leaves = dispersed or (outcome.op.scenario.order in RAIDS and piece.name in routed)
        if leaves and piece.name in here and piece.name not in t.withdrawals:
            send(t, piece.name, haven(t, where, here[piece.name].faction, 1), "FC-113", "is driven back to")


def _take_plunder(t: Turn, where: str, parties: tuple[Party, Party], outcome: Outcome) -> None:
    plunder, place, label = outcome.of(outcome.op.plunder), t.world.at(where), t.world.label(where)
    if outcome.op.scenario.order == Operation.RESOURCE_RAID:
        t.books.pay(parties[0].faction, plunder.rp, "FC-113", f"Stolen from {label}")
        t.books.pay(place.owner, -plunder.rp, "FC-113", f"Lost to raiders at {label}")
    elif plunder.cycles:
        # Each success adds its own losses.
        if not plunder.caught:
            leave_mystery(t, place.owner, f"the commerce raiding at {where}", parties[0].faction)
        t.disrupted[where] = t.disrupted.get(where, ZERO) + plunder.rp
        t.world.charted(where).slumps.append(Slump(rp=plunder.rp_a_cycle, cycles=plunder.cycles, since=t.number))


def _report_recon(t: Turn, where: str, scouts: Party, outcome: Outcome) -> None:
    """A raid finds every force in the hex, and a naval recon all that is aloft. Teams are never found."""
    kind = outcome.op.scenario.order
    if not outcome.succeeded or kind not in (Operation.RECON_RAID, Operation.NAVAL_RECON):
        return
    found = {
        name: unit
        for name, unit in t.units_at(where).items()
        if unit.faction != scouts.faction and not unit.is_team and (kind == Operation.RECON_RAID or unit.type in _ALOFT)
    }
    t.world.factions[scouts.faction].sightings |= {
        name: sighting(t.number, unit, where) for name, unit in found.items()
    }
    told = "; ".join(identity(name, unit) for name, unit in found.items()) or "nothing"
    t.inform(scouts.faction, "FC-113", f"Found at {t.world.label(where)}: {told}")
    if kind == Operation.NAVAL_RECON:
        recon = Recon(turn=t.number, faction=scouts.faction, hex=where, by=list(scouts.units), found=list(found))
        t.world.recons.append(recon)


def _spill_over(t: Turn, where: str, parties: tuple[Party, Party], outcome: Outcome) -> None:
    """FC-114, FC-R111."""
    op, (attackers, defenders) = outcome.op, parties
    invasion = Invasion(
        hex=where,
        attacker=attackers.faction,
        defender=defenders.faction,
        battles=[attackers.faction if name == op.attacker.name else name for name in outcome.of(op.battles)],
        pool=Fraction(outcome.of(op.pool), QUARTERS),
        landed=outcome.of(op.landed),
        units=list(attackers.units),
    )
    t.world.invasions.append(invasion)
    t.post((*attackers.factions(t), *defenders.factions(t)), "FC-114", "The invasion spills over into the next turn")


def _flush_out(t: Turn, defenders: Party, outcome: Outcome) -> None:
    for name in defenders.units:
        if outcome.op.scenario.order == Operation.GUERILLA_HUNT:
            t.tried.add(name)
        if outcome.succeeded and (unit := t.world.units[name]).exists:
            unit.stance = Stance.OPEN


def fall_back(t: Turn, where: str, names: Iterable[str], *, driven_off: bool = False) -> None:
    """After a raid or a battle, to an adjacent friendly hex or else the way that it came (FC-R119)."""
    for name in names:
        unit, order = t.world.units[name], t.order_of.get(name)
        place = t.world.at(where)
        at_home = t.world.are_friends(unit.faction, place.owner) or place.blockade == unit.faction
        if (at_home and not driven_off) or name in t.withdrawals:
            continue
        origin = t.origins.get(name, where)
        came_from = order.path[-2] if order and order.path[1:] else origin
        to = haven(t, where, unit.faction, 1, came_from) or (origin if origin != where else None)
        send(t, name, to or (haven(t, where, unit.faction) if driven_off else None), "FC-113", "withdraws to")


def _retreat(t: Turn, where: str, losers: Party, winners: Party, *, everything: bool) -> None:
    """To an adjacent uncontested friendly hex, at no cost, or to orbit if it still rules the sky (FC-113)."""
    here = t.units_at(where)
    names = [name for name in losers.units if name in here and (everything or here[name].type in _ALOFT)]
    stubborn = [
        n for n in names if here[n].type in GROUND_TYPES and "guerilla" in getattr(standing_order(t, n), "options", ())
    ]
    if (
        stubborn
        and all(here[n].fought_in == t.number for n in stubborn)
        and guerillas.hide(t, where, losers.faction, stubborn)
    ):
        names = [name for name in names if name not in stubborn]
    rules_the_sky = fleet_of(t, losers) > fleet_of(t, winners)
    for name in (name for name in names if here[name].moves != Movement.STATIC):
        unit = here[name]
        to = haven(t, where, unit.faction, 1, t.origins.get(name, ""))
        if to is None and not rules_the_sky:
            to = haven(t, where, unit.faction)
        send(t, name, to, "FC-113", "retreats to")
        if name not in t.withdrawals and unit.exists and unit.type != UnitType.STOCKPILE:
            unit.stance = Stance.ORBIT
            t.inform(unit.faction, "FC-113", f"{name} retreats to orbit")


def _evict(t: Turn, name: str, where: str, victor: str) -> None:
    """What took no part in a lost world's defence leaves it too or, if it cannot move, gives up its equipment."""
    unit = t.world.units[name]
    if unit.moves == Movement.STATIC:
        t.books.bank(
            victor, t.world.regraded(unit.fp, unit.quality, Quality.REGULAR), "FC-R119", f"Given up at {where}"
        )
        t.inform(unit.faction, "FC-R119", f"{name} cannot leave, and is disbanded")
        t.books.destroy(name, "FC-R119", "disbanded")
    elif name not in t.withdrawals:
        send(t, name, haven(t, where, unit.faction), "FC-113", "retreats to")


def _conquer(t: Turn, where: str, victor: str, loser: str) -> None:
    place = t.world.at(where)
    if where not in t.world.hexes or place.owner not in (None, loser):
        return
    place.owner, place.guests = victor, []
    place.known_to = sorted({*place.known_to, loser} & set(t.world.factions)) if place.hidden else []
    t.post((victor, loser), "FC-113", f"{victor} takes {t.world.label(where)}")
    if place.blockade and t.world.are_friends(victor, place.blockade):
        place.blockade = None
    for name, unit in t.units_at(where).items():
        if unit.is_hulk and not t.world.are_friends(victor, unit.faction):
            t.inform((victor, unit.faction), "FC-117", f"{name} changes hands with the hex")
            t.books.hand_over(name, victor, "FC-117", "changes hands with the hex")
        elif unit.stance == Stance.ORBIT and t.world.are_friends(victor, unit.faction):
            unit.stance = Stance.OPEN
        elif unit.faction == loser and unit.stance == Stance.OPEN and unit.fp and not unit.is_team:
            _evict(t, name, where, victor)
    for vip in vips_at(t, where).values():
        if vip.faction == loser and not vip.unit:
            vip.hex = haven(t, where, loser) or where
