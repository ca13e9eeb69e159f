"""What an attack leaves behind it: loot, news, blockades, conquest and retreat (FC-113)."""

from fracas.fan_council_campaign.orders.order import WORLD, Operation, Order
from fracas.fan_council_campaign.rules.covert.secrecy import leave_mystery
from fracas.fan_council_campaign.rules.operations import FinishedFight
from fracas.fan_council_campaign.rules.turn import Turn, Withdrawal
from fracas.fan_council_campaign.rules.war import guerillas, vips
from fracas.fan_council_campaign.rules.war.forces import Parties, Party, fleet_of, standing_order
from fracas.fan_council_campaign.rules.war.pirate_bases import judge_raid
from fracas.fan_council_campaign.rules.war.spoils import salvage_unfinished
from fracas.fan_council_campaign.rules.war.withdrawals import FURTHEST_RETREAT, fall_back, take_to_orbit, withdraw
from fracas.fan_council_campaign.world.knowledge import identity, sighting
from fracas.fan_council_campaign.world.names import unsigned
from fracas.fan_council_campaign.world.pieces import Invasion, Recon, Slump, Unit
from fracas.fan_council_campaign.world.terms import Facility, Fate, Stance
from fracas.fan_council_campaign.world.values import ZERO, shown
from fracas.names import meant
from fracas.rulesets.fan_council.rules.state import Post
from fracas.rulesets.fan_council.rules.terms import (
    FOR_THE_GROUND,
    GROUND_TYPES,
    NAVAL_TYPES,
    RAIDS,
    SHIPS,
    Movement,
    Quality,
    Token,
    UnitOrder,
)
from fracas.rulesets.fan_council.scenario.checks import GUERILLA_LIMIT

_ALOFT = (*NAVAL_TYPES, *SHIPS)


def conclude(t: Turn, where: str, parties: Parties, outcome: FinishedFight, claim: Order | None) -> None:
    """`claim` is the row that names the prize of a Trial."""
    attackers, defenders = parties
    op, kind = outcome.op, outcome.kind
    _take_plunder(t, where, parties, outcome)
    _report_recon(t, where, attackers, outcome)
    if t.world.is_pirate(attackers.faction) and kind in RAIDS:
        judge_raid(t, where, defenders, outcome)
    if kind in (Operation.GUERILLA_HUNT, Operation.CASTLE_ASSAULT):
        _flush_out(t, defenders, outcome)
    _scatter_the_routed(t, where, outcome)
    if outcome.continues and kind == Operation.INVASION:
        return _spill_over(t, where, parties, outcome)
    if outcome.continues:
        t.post((*attackers.factions(t), *defenders.factions(t)), "FC-R120", "The turn's last round ends the fight")
        salvage_unfinished(t, where, kind, parties[1].faction, outcome.fp(op.pool))
    prize = claim.item if claim and outcome.succeeded else ""
    wins_the_world = prize == WORLD or (outcome.succeeded and kind == Operation.INVASION)
    if claim and prize and not wins_the_world:
        award(t, claim, attackers, defenders.faction)
    # A beaten invasion's defender always flees, so one that has not is held by an offensive interdiction (FC-34).
    trapped = wins_the_world and kind == Operation.INVASION and not outcome.of(op.defender.retreated)
    if wins_the_world or (outcome.of(op.defender.retreated) and kind not in RAIDS):
        _retreat(t, where, defenders, attackers, everything=kind in FOR_THE_GROUND, trapped=trapped)
    if wins_the_world:
        _conquer(t, where, attackers.faction, defenders.faction, trapped=trapped)
    if kind == Operation.BLOCKADE and outcome.succeeded:
        t.world.charted(where).blockade = attackers.faction
    if kind == Operation.INVASION and not outcome.succeeded:
        _retreat(t, where, attackers, defenders, everything=True)
    elif outcome.of(op.attacker.retreated) or not _stays(kind, outcome):
        fall_back(t, where, [*attackers.units, *attackers.prizes], driven_off=outcome.of(op.attacker.retreated))
    return None


def _stays(kind: Operation, outcome: FinishedFight) -> bool:
    """A fleet stays for the rest of the turn, to escort any landing. `combat` sends it home after that."""
    got_in = outcome.succeeded and kind in (Operation.INVASION, Operation.BREAK_INTERDICTION)
    return got_in or kind in (Operation.NAVAL_ENGAGEMENT, Operation.TOKEN_STRIKE)


def _scatter_the_routed(t: Turn, where: str, outcome: FinishedFight) -> None:
    """Interdictors who are driven off leave alone (FC-R13), and so do those who were mustered against a raid."""
    defender, here = outcome.op.defender, t.units_at(where)
    routed = outcome.of(defender.declared) if outcome.of(defender.retreated) else frozenset()
    for piece in defender.roster:
        dispersed = outcome.of(piece.condition).post == Post.GONE and piece.listed.order != UnitOrder.PATROL
        leaves = dispersed or (outcome.kind in RAIDS and piece.name in routed)
        if leaves and piece.name in here:
            withdraw(t, piece.name, Withdrawal("is driven back to", 1))


def _take_plunder(t: Turn, where: str, parties: Parties, outcome: FinishedFight) -> None:
    plunder, place, label = outcome.of(outcome.op.plunder), t.world.at(where), t.world.label(where)
    if outcome.kind == Operation.RESOURCE_RAID:
        t.books.pay(parties[0].faction, plunder.rp, "FC-113", f"Stolen from {label}")
        t.books.pay(place.owner, -plunder.rp, "FC-113", f"Lost to raiders at {label}")
    elif plunder.cycles:
        # Each success adds its own losses.
        if not plunder.caught:
            leave_mystery(t, place.owner, f"the commerce raiding at {where}", parties[0].faction, where)
        t.disrupted[where] = t.disrupted.get(where, ZERO) + plunder.rp
        t.world.charted(where).slumps.append(Slump(rp=plunder.rp_a_cycle, cycles=plunder.cycles, since=t.number))


def _report_recon(t: Turn, where: str, scouts: Party, outcome: FinishedFight) -> None:
    """A raid finds every force in the hex, and a naval recon all that is aloft. Teams are never found."""
    kind = outcome.kind
    if not outcome.succeeded or kind not in (Operation.RECON_RAID, Operation.NAVAL_RECON):
        return
    found = {
        name: unit
        for name, unit in t.units_at(where).items()
        if unit.faction != scouts.faction and not unit.is_team and (kind == Operation.RECON_RAID or unit.type in _ALOFT)
    }
    t.world.factions[scouts.faction].sightings |= {
        name: sighting(t.number, unit, where, disguised=name in t.disguised) for name, unit in found.items()
    }
    told = "; ".join(identity(name, unit) for name, unit in found.items()) or "nothing"
    t.inform(scouts.faction, "FC-113", f"Found at {t.world.label(where)}: {told}")
    if kind == Operation.NAVAL_RECON:
        recon = Recon(turn=t.number, faction=scouts.faction, hex=where, by=list(scouts.units), found=list(found))
        t.world.recons.append(recon)


def _spill_over(t: Turn, where: str, parties: Parties, outcome: FinishedFight) -> None:
    """FC-114, FC-R111."""
    op, (attackers, defenders) = outcome.op, parties
    invasion = Invasion(
        hex=where,
        attacker=attackers.faction,
        defender=defenders.faction,
        battles=[attackers.faction if name == op.attacker.name else name for name in outcome.of(op.battles)],
        pool=outcome.fp(op.pool),
        landed=outcome.of(op.landed),
        units=[name for name in attackers.units if t.world.units[name].exists],
    )
    t.world.invasions.append(invasion)
    t.post((*attackers.factions(t), *defenders.factions(t)), "FC-114", "The invasion spills over into the next turn")


def _flush_out(t: Turn, defenders: Party, outcome: FinishedFight) -> None:
    for name in defenders.units:
        if outcome.kind == Operation.GUERILLA_HUNT:
            t.tried.add(name)
        if outcome.succeeded and (unit := t.world.units[name]).exists:
            unit.stance = Stance.OPEN


def _retreat(t: Turn, where: str, losers: Party, winners: Party, *, everything: bool, trapped: bool = False) -> None:
    """To an adjacent uncontested friendly hex, at no cost, or to orbit if it still rules the sky (FC-113)."""
    here = t.units_at(where)
    leaving = (name for name in (*losers.units, *losers.prizes) if name in here)
    names = [name for name in leaving if everything or here[name].type in _ALOFT]
    troops = (name for name in names if here[name].type in GROUND_TYPES)
    stubborn = [name for name in troops if "guerilla" in getattr(standing_order(t, name), "options", ())]
    have_fought = all(here[name].fought_in == t.number for name in stubborn)
    if stubborn and have_fought and guerillas.hide(t, where, losers.faction, stubborn):
        names = [name for name in names if name not in stubborn]
    elif stubborn:
        why = f"that takes a round fought, and {GUERILLA_LIMIT} FP at most"
        t.inform(losers.faction, "FC-32", f"{', '.join(stubborn)} cannot turn guerilla: {why}")
    furthest = 1 if fleet_of(t, losers) > fleet_of(t, winners) else FURTHEST_RETREAT
    for name in names:
        _flee(t, name, here[name], furthest, trapped=trapped)


def _flee(t: Turn, name: str, unit: Unit, furthest: int, *, trapped: bool) -> None:
    if trapped and unit.type not in _ALOFT:
        take_to_orbit(t, name)
    else:
        withdraw(t, name, Withdrawal("retreats to", furthest))


def _conquer(t: Turn, where: str, victor: str, loser: str, *, trapped: bool) -> None:
    """What took no part in a lost world's defence leaves it too or, if it cannot move, gives up its equipment."""
    place = t.world.at(where)
    if where not in t.world.hexes or place.owner not in (None, loser):
        return
    place.owner, place.guests = victor, []
    place.known_to = sorted({*place.known_to, loser} & set(t.world.factions)) if place.hidden else []
    t.conquered.setdefault(where, loser)
    t.post((victor, loser), "FC-113", f"{victor} takes {t.world.label(where)}")
    for name, unit in t.units_at(where).items():
        if unit.stance == Stance.ORBIT and t.world.are_friends(victor, unit.faction):
            unit.stance = Stance.OPEN
        elif unit.faction != loser or unit.stance != Stance.OPEN or not unit.fp or unit.is_team or unit.is_hulk:
            continue
        elif unit.moves == Movement.STATIC:
            equipment = t.world.regraded(unit.fp, unit.quality, Quality.REGULAR)
            t.books.bank(victor, equipment, "FC-R119", f"Given up at {where}")
            t.inform(loser, "FC-R119", f"{name} cannot leave, and is disbanded")
            t.books.destroy(name, "FC-R119", "disbanded")
        elif name not in t.under_way:
            _flee(t, name, unit, FURTHEST_RETREAT, trapped=trapped)


def award(t: Turn, claim: Order, winners: Party, loser: str) -> None:
    """The prize was named on trust, so only now is it known whether the loser has it there."""
    takings = _rp, _token, _unit, _vip, _knowledge
    taken = next(filter(None, (take(t, claim, winners, loser) for take in takings)), None)
    news = f"{winners.side(t)} wins {taken}" if taken else f'{loser} has no "{claim.item}" there to give up'
    t.post((*winners.factions(t), loser), "FC-R123", f"The prize of the Trial at {t.world.label(claim.hex)}: {news}")


def _rp(t: Turn, claim: Order, winners: Party, loser: str) -> str | None:
    place = t.world.at(claim.hex)
    if claim.item != "rp" or place.owner != loser or not (rp := min(claim.rp or ZERO, place.rp)):
        return None
    t.books.pay(winners.faction, rp, "FC-R123", f"Won by Trial at {claim.hex}")
    t.books.pay(loser, -rp, "FC-R123", f"Lost by Trial at {claim.hex}")
    return f"{shown(rp)} RP"


def _token(t: Turn, claim: Order, winners: Party, loser: str) -> str | None:
    here = t.units_at(claim.hex)
    if not (kind := meant(claim.item, Token)):
        return None
    giver = next((name for name, unit in here.items() if unit.faction == loser and Token(kind) in unit.tokens), None)
    taker = next((name for name in winners.units if name in here), None)
    if not giver or not taker:
        return None
    t.books.pass_token(giver, taker, Token(kind), "FC-R123", "won by Trial")
    return f"a {kind} token"


def _unit(t: Turn, claim: Order, winners: Party, loser: str) -> str | None:
    """What is left of it. A team is never found."""
    units = {name: unit for name, unit in t.units_at(claim.hex).items() if unit.faction == loser and not unit.is_team}
    if not (name := next((name for name in units if meant(claim.item, {name, unsigned(name, loser)})), None)):
        return None
    t.books.hand_over(name, winners.faction, "FC-R123", "won by Trial")
    t.under_way.discard(name)
    t.withdrawals.pop(name, None)
    winners.units[name] = {}
    return name


def _vip(t: Turn, claim: Order, winners: Party, loser: str) -> str | None:
    """One of the loser's, or one of its captives."""
    if not (name := meant(claim.item, t.world.vips)):
        return None
    vip = t.world.vips[name]
    keeper = vip.held_by if vip.fate == Fate.CAPTIVE else vip.faction if vip.fate == Fate.FREE else None
    if keeper != loser or vips.whereabouts(t, vip) != claim.hex:
        return None
    if vip.faction == winners.faction:
        escorts = (key for key in winners.units if t.is_own(key, vip.faction))
        vip.fate, vip.held_by, vip.unit = Fate.FREE, None, next(escorts, None)
    else:
        vips.remove(t, name, winners.faction)
    return name


def _knowledge(t: Turn, claim: Order, winners: Party, loser: str) -> str | None:
    """A technology or a recipe, which is fought for where the loser has a PF, and which the loser keeps too."""
    place, factions = t.world.at(claim.hex), t.world.factions
    if place.owner != loser or Facility.PF not in place.elements:
        return None
    if name := meant(claim.item, factions[loser].technologies):
        known = factions[winners.faction].technologies
        known += [name] * (name not in known)
    elif name := meant(claim.item, t.world.recipes_of(loser)):
        recipe = t.world.recipes[name]
        recipe.known_by = sorted({*recipe.known_by, winners.faction})
    return name
