"""One attack in one hex: its two sides, and all that joins it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from fracas.campaign.names import spelt
from fracas.campaign.orders import RAIDS, SUPPORT, SUPPORTED, Order
from fracas.campaign.pieces import Invasion
from fracas.campaign.rules import bases, guerillas, reserves, special_operations
from fracas.campaign.rules.aftermath import conclude, fall_back
from fracas.campaign.rules.fights import NOBODY, Party, fight, tokens_held
from fracas.campaign.rules.forces import garrison, is_exposed
from fracas.campaign.terms import Stance
from fracas.campaign.turn import Turn
from fracas.campaign.values import plain
from fracas.errors import BadInput
from fracas.rulesets.fan_council.checks import USUAL_ROUNDS
from fracas.rulesets.fan_council.tables import STRIKE_DICE
from fracas.rulesets.fan_council.terms import FIGHTS, NAVAL_TYPES, Token, UnitOrder, UnitType, Use
from fracas.rulesets.fan_council.terms import Order as Operation

_IN_SPACE = (Operation.NAVAL_ENGAGEMENT, Operation.BREAK_INTERDICTION, Operation.BLOCKADE, Operation.BOARDING)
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

    @property
    def scope(self) -> str:
        return "/".join(filter(None, (self.hex, self.kind, self.faction, self.quarry)))

    @property
    def target(self) -> str:
        return next((order.target for order in self.orders if order.target), "")


def launch(t: Turn, attack: Attack) -> None:
    if attack.kind == Operation.TOKEN_STRIKE:
        attack.orders = [order for order in attack.orders if order not in t.void]
        attack.units = [order.unit for order in attack.orders]
    here = t.units_at(attack.hex)
    able = [
        n
        for n in attack.units
        if n in here and n not in t.withdrawals and t.world.are_friends(attack.faction, here[n].faction)
    ]
    try:
        if not able:
            raise Impossible("FC-113", "its force is not there")
        _fight(t, attack, Party(attack.faction, {name: {} for name in able}, attack.orders))
    except Impossible as impossible:
        _call_off(t, attack, *impossible.args)
    except BadInput as error:
        # Earlier losses can leave a force short of what its order needs. The cause might name a hidden defender.
        t.tell(error.faults[0].rule or "FC-113", f"{attack.scope}: {error}")
        _call_off(t, attack, error.faults[0].rule or "FC-113", "it no longer has the force or the target for that")


def _call_off(t: Turn, attack: Attack, rule: str, why: str) -> None:
    for order in attack.orders:
        t.cancel(order, rule, why)
    if attack.kind != Operation.TOKEN_STRIKE:
        fall_back(t, attack.hex, [name for name in attack.units if name in t.units_at(attack.hex)])


def _fight(t: Turn, attack: Attack, attackers: Party) -> None:
    for name in attackers.units:
        t.world.units[name].stance = Stance.OPEN
    if attack.kind == Operation.PIRATE_BASE:
        return bases.assault(t, attack.scope, attack.hex, attackers, pirate_transit=attack.option("pirate_transit"))
    defenders = _defenders(t, attack, attackers)
    parties = attackers, defenders
    _add_support(t, attack, attackers, defenders)
    fields = _terms(t, attack, defenders)
    if attack.kind in FIGHTS and attack.kind not in RAIDS:
        reserves.stand_by(t, attack.hex, parties)
    strikes, missions = [], []
    if attack.kind in (*FIGHTS, Operation.TOKEN_STRIKE, Operation.CASTLE_ASSAULT):
        strikes = list(_strikes(t, attack, parties))
        missions = special_operations.in_the_fight(t, attack.hex, parties) if attack.kind in FIGHTS else []
        fields |= {"strikes": [listing for _, listing in strikes], "operations": [listing for _, listing in missions]}
    if attack.kind == Operation.TOKEN_STRIKE and not strikes:
        return None
    outcome = fight(t, attack.scope, attack.kind, attack.hex, parties, **fields)
    t.void.update(order for order, _ in strikes)
    special_operations.debrief_fight(t, outcome, [order for order, _ in missions], parties)
    reserves.settle(t, attack.hex, parties, outcome)
    return conclude(t, attack.hex, parties, outcome, stake=next((order.item for order in attack.orders), ""))


def _opponent(t: Turn, attack: Attack) -> str:
    """Whoever is named, or holds the hex, or else has the strongest force there."""
    world, place = t.world, t.world.at(attack.hex)
    if attack.resumed and attack.resumed.defender == place.owner:
        return attack.resumed.defender
    if attack.quarry:
        return world.units[attack.quarry].faction
    strangers = {n: u for n, u in t.units_at(attack.hex).items() if u.faction != attack.faction}
    if (named := spelt(attack.target, strangers)) and is_exposed(t, named, strangers[named]):
        return strangers[named].faction
    holders = [order.against for order in attack.orders] + [place.blockade if attack.kind in _IN_SPACE else None]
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
    if opponent in attackers.factions(t):
        raise Impossible("FC-114", "the hex is held by its own side")
    if stance := _AT_THE_HIDDEN.get(attack.kind):
        party = guerillas.in_hiding(t, attack.hex, opponent, stance)
        if not party.units:
            raise Impossible("FC-113", "nobody is there to be hunted, or they have been hunted once this turn")
        return party
    party = garrison(t, attack.hex, opponent, attackers.factions(t))
    if attack.quarry and t.is_own(attack.quarry, opponent) and attack.quarry not in t.withdrawals:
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
        if order.kind in SUPPORT and order.faction in factions and order.unit in here and order not in t.void:
            # Offensive interdiction is void where the enemy blockades (FC-34).
            sealed = (
                order.kind == UnitOrder.OFFENSIVE_INTERDICTION and t.world.at(attack.hex).blockade == defenders.faction
            )
            attackers.units[order.unit] = {} if sealed else {"order": order.kind.value}
    if attack.quarry:
        # Either side of a hunt may stop the other from leaving (FC-109).
        for name, more in attackers.units.items():
            more |= {"order": UnitOrder.OFFENSIVE_INTERDICTION.value} if here[name].type in NAVAL_TYPES else {}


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
    if attack.kind == Operation.BOARDING and attack.target:
        fields["target"] = spelt(attack.target, defenders.units) or attack.target
    if attack.kind == Operation.BOARDING and attack.option("chemical"):
        fields["operation"] = {"chemical": any(t.world.units[n].tokens.get(Token.CHEMICAL) for n in attack.units)}
    if (earlier := attack.resumed) and earlier.defender == defenders.faction:
        names = {earlier.attacker: Party(attack.faction, {name: {} for name in attack.units}).side(t)}
        battles = [names.get(winner, winner if winner == earlier.defender else "none") for winner in earlier.battles]
        fields |= {"battles": battles, "pool": plain(earlier.pool), "landed": earlier.landed}
    return fields


def _reconnoitred(t: Turn, attack: Attack, defenders: Party) -> str:
    """The target must have been found by another friendly force's Naval Recon, this turn or last (FC-113)."""
    for recon in t.world.recons:
        friendly = recon.hex == attack.hex and t.world.are_friends(attack.faction, recon.faction)
        if friendly and not set(recon.by) & set(attack.units) and (name := spelt(attack.target, recon.found)):
            if name not in defenders.units:
                raise Impossible("FC-31", "the target is no longer there")
            return name
    raise Impossible("FC-113", "no other force's Naval Recon has found that target")


def _strikes(t: Turn, attack: Attack, parties: tuple[Party, Party]) -> Iterator[tuple[Order, dict[str, Any]]]:
    """A unit's strikes land in the first fight that it is in and that holds their targets."""
    alone, spent = attack.kind == Operation.TOKEN_STRIKE, Counter[tuple[object, ...]]()
    for order in attack.orders if alone else t.at_hand.get(attack.hex, ()):
        own, enemy = parties if order.unit in parties[0].units else parties[::-1]
        if order.kind != Operation.TOKEN_STRIKE or order in t.void or order.unit not in own.units:
            continue
        listing = {
            "by": order.unit,
            "token": order.item,
            "use": order.options["use"],
            "round": order.options.get("round", 1),
        }
        if listing["use"] in (*STRIKE_DICE, Use.SHIP):
            fit = (n for n in enemy.units if listing["use"] != Use.SHIP or t.world.units[n].type == UnitType.WARSHIP)
            listing["target"] = spelt(order.target, fit)
        elif listing["use"] == Use.SABOTAGE and order.target:
            listing["target"] = spelt(order.target, map(str, t.world.at(attack.hex).facilities))
        # Full orbital tokens come back every round (FC-49).
        key = order.unit, order.item, order.item == Token.ORBITAL and listing["round"]
        if listing.get("target", True) and spent[key] < tokens_held(t, order.unit, Token(order.item)):
            spent[key] += 1
            yield order, listing
        elif alone:
            t.cancel(order, "FC-50", "its target or its token is not there")
