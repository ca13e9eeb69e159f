"""One attack in one hex: its two sides, and all that joins it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from fracas.engine import counted, possessive
from fracas.errors import BadInput
from fracas.fan_council_campaign.orders.checks.military import strike_listing
from fracas.fan_council_campaign.orders.order import ON_THE_HEX, SUPPORT, SUPPORTED, Operation, Order
from fracas.fan_council_campaign.rules.covert import special_operations
from fracas.fan_council_campaign.rules.turn import Momentum, Turn
from fracas.fan_council_campaign.rules.war import guerillas, pirate_bases, reserves
from fracas.fan_council_campaign.rules.war.aftermath import conclude
from fracas.fan_council_campaign.rules.war.fights import fight, rounds_left, tokens_held
from fracas.fan_council_campaign.rules.war.forces import (
    NOBODY,
    Parties,
    Party,
    fleet_of,
    garrison,
    is_exposed,
    lapse_blockade,
)
from fracas.fan_council_campaign.rules.war.spoils import salvage_unfinished
from fracas.fan_council_campaign.rules.war.withdrawals import fall_back
from fracas.fan_council_campaign.world.pieces import Invasion
from fracas.fan_council_campaign.world.terms import Stance
from fracas.names import meant
from fracas.rulesets.fan_council.rules.arithmetic import plain
from fracas.rulesets.fan_council.rules.tables import USES_ON_A_UNIT
from fracas.rulesets.fan_council.rules.terms import (
    FIGHTS,
    FOR_THE_GROUND,
    NAVAL_TYPES,
    RAIDS,
    TAKE_ROUNDS,
    Token,
    UnitOrder,
    UnitType,
    Use,
)
from fracas.rulesets.fan_council.scenario.checks import USUAL_ROUNDS

_IN_SPACE = (Operation.NAVAL_ENGAGEMENT, Operation.BREAK_INTERDICTION, Operation.BLOCKADE)
_OUT_OF_SIGHT = (UnitOrder.HOLD, UnitOrder.PATROL)
_AT_THE_HIDDEN = {Operation.GUERILLA_HUNT: Stance.GUERILLA, Operation.CASTLE_ASSAULT: Stance.CASTLE}


class Impossible(Exception):
    """The turn has made an attack impossible: its rule, and why."""


@dataclass
class Attack:
    kind: Operation
    hex: str
    faction: str
    orders: list[Order] = field(default_factory=list)
    units: list[str] = field(default_factory=list)
    #: The unit that hunters have run down.
    quarry: str = ""
    resumed: Invasion | None = None

    def option(self, key: str) -> Any:
        return next((order.options[key] for order in self.orders if key in order.options), None)

    @property
    def is_joint(self) -> bool:
        return bool(self.option("joint") or self.option("commander"))

    def side(self, t: Turn) -> str:
        return Party(self.faction, {name: {} for name in self.units}).side(t)

    def scope(self, t: Turn) -> str:
        """Two disguised attackers go by one name, so their units tell them apart."""
        side = self.side(t)
        leader = self.units[0] if side != self.faction else ""
        return "/".join(filter(None, (self.hex, self.kind, side, leader, self.quarry)))

    @property
    def target(self) -> str:
        return next((order.target for order in self.orders if order.target), "")


def launch(t: Turn, attack: Attack) -> None:
    if attack.kind == Operation.TOKEN_STRIKE:
        attack.orders = [order for order in attack.orders if order not in t.void]
        attack.units = [order.unit for order in attack.orders]
        if not attack.orders:
            return
    here = t.units_at(attack.hex)
    there = (name for name in attack.units if name in here and name not in t.under_way)
    able = [name for name in there if t.world.are_friends(attack.faction, here[name].faction)]
    try:
        if not able:
            raise Impossible("FC-113", "its force is not there")
        _fight(t, attack, Party(attack.faction, {name: {} for name in able}, list(attack.orders)))
    except Impossible as impossible:
        _call_off(t, attack, *impossible.args)
    except BadInput as error:
        # Earlier losses can leave a force short of what its order needs. The cause might name a hidden defender.
        t.tell(error.faults[0].rule or "FC-113", f"{attack.scope(t)}: {error}")
        _call_off(t, attack, error.faults[0].rule or "FC-113", "it no longer has the force or the target for that")
    lapse_blockade(t, attack.hex)


def _call_off(t: Turn, attack: Attack, rule: str, why: str) -> None:
    for order in attack.orders:
        t.cancel(order, rule, why)
    if attack.resumed:
        give_up(t, attack.resumed)
    if attack.kind != Operation.TOKEN_STRIKE:
        fall_back(t, attack.hex, attack.units)


def give_up(t: Turn, invasion: Invasion) -> None:
    where = t.world.label(invasion.hex)
    t.post((invasion.attacker, invasion.defender), "FC-114", f"The invasion of {where} is given up")
    salvage_unfinished(t, invasion.hex, Operation.INVASION, invasion.defender, invasion.pool)


def _fight(t: Turn, attack: Attack, attackers: Party) -> None:
    for name in attackers.units:
        t.world.units[name].stance = Stance.OPEN
    if attack.kind == Operation.PIRATE_BASE:
        _check_the_time(t, attack, (attackers, Party(NOBODY)))
        return pirate_bases.assault(t, attack.scope(t), attack.hex, attackers, attack.option("pirate_transit"))
    defenders = _defenders(t, attack, attackers)
    parties = attackers, defenders
    _add_support(t, attack, attackers, defenders)
    if attack.kind == Operation.INVASION and not rounds_left(t, attack.hex, parties):
        return _wait_for_next_turn(t, attack, attackers, defenders)
    _check_the_time(t, attack, parties)
    fields = _terms(t, attack, defenders)
    if attack.kind in FIGHTS and attack.kind not in RAIDS:
        reserves.stand_by(t, attack.kind, attack.hex, parties)
    strikes, missions = [], []
    if attack.kind in TAKE_ROUNDS:
        alone = attack.orders if attack.kind == Operation.TOKEN_STRIKE else []
        strikes = list(in_the_fight(t, attack.hex, parties, alone))
        missions = special_operations.in_the_fight(t, attack.hex, parties) if attack.kind in FIGHTS else []
        fields |= {"strikes": [listing for _, listing in strikes], "operations": [listing for _, listing in missions]}
    if attack.kind == Operation.TOKEN_STRIKE and not strikes:
        return None
    outcome = fight(t, attack.scope(t), attack.kind, attack.hex, parties, **fields)
    for order, listing in strikes:
        t.void.add(order)
        if listing["round"] > outcome.of(outcome.op.rounds_fought):
            t.cancel(order, "FC-50", f"the fight had no round {listing['round']}, so the token is kept")
    special_operations.debrief_fight(t, outcome, [order for order, _ in missions], parties)
    reserves.settle(t, attack.hex, parties, outcome)
    claims = (order for order in attack.orders if order.kind == Operation.TRIAL and order.faction == attack.faction)
    return conclude(t, attack.hex, parties, outcome, next(claims, None))


def _check_the_time(t: Turn, attack: Attack, parties: Parties) -> None:
    if attack.kind in TAKE_ROUNDS and not rounds_left(t, attack.hex, parties):
        raise Impossible("FC-R120", f"earlier fights have used all of the turn's {counted(USUAL_ROUNDS, 'round')}")


def _wait_for_next_turn(t: Turn, attack: Attack, attackers: Party, defenders: Party) -> None:
    """FC-114."""
    fresh = Invasion(hex=attack.hex, attacker=attack.faction, defender=defenders.faction)
    t.world.invasions.append((attack.resumed or fresh).model_copy(update={"units": list(attackers.units)}))
    text = f"No round is left for {possessive(attackers.side(t))} invasion of {t.world.label(attack.hex)}"
    t.post((*attackers.factions(t), defenders.faction), "FC-R120", f"{text}, so it spills over into the next turn")


def _opponent(t: Turn, attack: Attack) -> str:
    """Whoever is named, or holds the hex, or else has the strongest force there."""
    world, place = t.world, t.world.at(attack.hex)
    if attack.resumed and attack.resumed.defender == place.owner:
        return attack.resumed.defender
    if attack.quarry:
        return world.units[attack.quarry].faction
    strangers = {n: u for n, u in t.units_at(attack.hex).items() if u.faction != attack.faction}
    if (named := meant(attack.target, strangers)) and is_exposed(t, named, strangers[named]):
        return strangers[named].faction
    # Nobody robs a hex by picking a quarrel with somebody other than its owner.
    named_foes = [order.against for order in attack.orders if attack.kind not in ON_THE_HEX or not place.owner]
    holders = [*named_foes, place.blockade if attack.kind in _IN_SPACE else None]
    hidden = _AT_THE_HIDDEN.get(attack.kind)
    holders += [] if hidden else [place.owner]
    forces: Counter[str] = Counter()
    for name, unit in strangers.items():
        met = unit.stance == hidden if hidden else is_exposed(t, name, unit)
        if met and not world.are_friends(attack.faction, unit.faction):
            forces[unit.faction] += int(4 * unit.fp)
    holders += [faction for faction, _ in forces.most_common()]
    return next((faction for faction in holders if faction and faction != attack.faction), NOBODY)


def _defenders(t: Turn, attack: Attack, attackers: Party) -> Party:
    opponent = _opponent(t, attack)
    taken_by_a_friend = attack.hex in t.conquered and t.world.are_friends(attack.faction, t.world.at(attack.hex).owner)
    if opponent in attackers.factions(t) or (taken_by_a_friend and opponent in (NOBODY, t.world.at(attack.hex).owner)):
        raise Impossible("FC-114", "the hex is held by its own side")
    if stance := _AT_THE_HIDDEN.get(attack.kind):
        party = guerillas.in_hiding(t, attack.hex, opponent, stance)
        if not party.units:
            raise Impossible("FC-113", "nobody is there to be hunted, or they have been hunted once this turn")
        return party
    party = garrison(t, attack.hex, opponent, attackers.factions(t))
    if attack.quarry and t.is_own(attack.quarry, opponent) and attack.quarry not in t.under_way:
        # The quarry must fight, whatever its orders (FC-109).
        party.units = {attack.quarry: {}} | {name: more for name, more in party.units.items() if name != attack.quarry}
    elif attack.quarry:
        raise Impossible("FC-109", "the quarry is gone")
    return party


def _add_support(t: Turn, attack: Attack, attackers: Party, defenders: Party) -> None:
    if attack.kind not in SUPPORTED:
        return
    here, factions = t.units_at(attack.hex), attackers.factions(t)
    for order in t.at_hand.get(attack.hex, ()):
        if order.faction not in factions or order.unit not in here or order.unit in t.under_way or order in t.void:
            continue
        if order.kind in SUPPORT:
            # Offensive interdiction is void where the enemy blockades (FC-34).
            blockader = t.world.at(attack.hex).blockade
            sealed = order.kind == UnitOrder.OFFENSIVE_INTERDICTION and blockader == defenders.faction
            attackers.units[order.unit] = {} if sealed else {"order": order.kind.value}
            attackers.orders.append(order)
        elif order.kind == Operation.NAVAL_ENGAGEMENT and _needs_an_escort(t, attack, defenders):
            # Transports fight an interdiction only when no friendly fleet is left to do it (FC-36).
            attackers.units[order.unit] = {}
    if attack.quarry:
        # Either side of a hunt may stop the other from leaving (FC-109).
        for name, more in attackers.units.items():
            more |= {"order": UnitOrder.OFFENSIVE_INTERDICTION.value} if here[name].type in NAVAL_TYPES else {}


def _interdiction_is_broken(t: Turn, attack: Attack, defenders: Party) -> bool:
    return t.momentum.get((attack.hex, defenders.faction), Momentum()).interdiction_broken


def _needs_an_escort(t: Turn, attack: Attack, defenders: Party) -> bool:
    landed = _interdiction_is_broken(t, attack, defenders) or (attack.resumed and attack.resumed.landed)
    landing = attack.kind in (Operation.INVASION, Operation.BATTLE) and not attack.option("pirate_transit")
    return landing and not landed and bool(fleet_of(t, defenders))


def _terms(t: Turn, attack: Attack, defenders: Party) -> dict[str, Any]:
    fields = {key: value for key in ("pirate_transit", "zellbrigen", "exchanges") if (value := attack.option(key))}
    if attack.kind == Operation.INVASION:
        fields.setdefault("exchanges", USUAL_ROUNDS)  # Here it is only how often a team may go for the supplies.
    if attack.kind == Operation.DESTROY_RESOURCES_RAID:
        fields["target"] = element = attack.orders[0].item
        if element not in t.world.at(attack.hex).facilities:
            raise Impossible("FC-25", f"there is no {element} there")
    if attack.kind == Operation.PLANNED_NAVAL_ENGAGEMENT:
        fields["target"] = _reconnoitred(t, attack, defenders)
    if attack.kind == Operation.NAVAL_ENGAGEMENT:
        fields |= _boarding_terms(t, attack, defenders)
    if (earlier := attack.resumed) and earlier.defender == defenders.faction:
        names = {earlier.attacker: attack.side(t)}
        battles = [names.get(winner, winner if winner == earlier.defender else "none") for winner in earlier.battles]
        fields |= {"battles": battles, "pool": plain(earlier.pool), "landed": earlier.landed}
    if attack.kind in (*FOR_THE_GROUND, Operation.BREAK_INTERDICTION) and _interdiction_is_broken(t, attack, defenders):
        fields["landed"] = True
    return fields


def _boarding_terms(t: Turn, attack: Attack, defenders: Party) -> dict[str, Any]:
    """FC-R135. To name a ship that is kept out of sight does not bring it out."""
    in_sight = (name for name, more in defenders.units.items() if more.get("order") not in _OUT_OF_SIGHT)
    fields: dict[str, Any] = {"target": prize} if (prize := meant(attack.target, in_sight)) else {}
    if attack.option("chemical") and any(t.world.units[name].tokens.get(Token.CHEMICAL) for name in attack.units):
        fields["operation"] = {"chemical": True}
    return fields


def _reconnoitred(t: Turn, attack: Attack, defenders: Party) -> str:
    """The target must have been found by another friendly force's Naval Recon, this turn or last (FC-113)."""
    for recon in t.world.recons:
        friendly = recon.hex == attack.hex and t.world.are_friends(attack.faction, recon.faction)
        if friendly and not set(recon.by) & set(attack.units) and (name := meant(attack.target, recon.found)):
            if name not in defenders.units:
                raise Impossible("FC-31", "the target is no longer there")
            return name
    raise Impossible("FC-113", "no other force's Naval Recon has found that target")


def in_the_fight(t: Turn, where: str, parties: Parties, alone: list[Order]) -> Iterator[tuple[Order, dict[str, Any]]]:
    """A unit's strikes land in the first fight that it is in and that holds their targets.

    `alone` are the rows of a strike that is made with no fight.
    """
    spent = Counter[tuple[object, ...]]()
    for order in alone or t.at_hand.get(where, []):
        own, enemy = parties if order.unit in parties[0].units else parties[::-1]
        if order.kind != Operation.TOKEN_STRIKE or order in t.void or order.unit not in own.units:
            continue
        listing = strike_listing(order)
        if listing["use"] in USES_ON_A_UNIT:
            fit = (n for n in enemy.units if listing["use"] != Use.SHIP or t.world.units[n].type == UnitType.WARSHIP)
            listing["target"] = meant(order.target, fit)
        elif listing["use"] == Use.SABOTAGE and order.target:
            listing["target"] = meant(order.target, map(str, t.world.at(where).facilities))
        # Full orbital tokens come back every round (FC-49).
        key = order.unit, order.item, order.item == Token.ORBITAL and listing["round"]
        if listing.get("target", True) and spent[key] < tokens_held(t, order.unit, Token(order.item)):
            spent[key] += 1
            yield order, listing
        elif alone:
            t.cancel(order, "FC-50", "its target or its token is not there")
