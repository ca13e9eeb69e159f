"""Pirate bases: finding one, and storming it (FC-126)."""

from fractions import Fraction
from typing import Any

from fracas.engine import Check, Modifier, Total, counted, possessive
from fracas.fan_council_campaign.orders.order import Operation, Order
from fracas.fan_council_campaign.rules.operations import FinishedFight
from fracas.fan_council_campaign.rules.turn import Turn
from fracas.fan_council_campaign.rules.war.fights import fight
from fracas.fan_council_campaign.rules.war.forces import Party
from fracas.fan_council_campaign.rules.war.withdrawals import fall_back
from fracas.fan_council_campaign.world.knowledge import base_found_at
from fracas.fan_council_campaign.world.pieces import Lead, PirateBase, Reputation
from fracas.rulesets.fan_council.rules.arithmetic import exact_fp, plain
from fracas.rulesets.fan_council.rules.forces import TYPES_IN, Force, raiding_forces
from fracas.rulesets.fan_council.rules.pirates import GARRISON, WINGS
from fracas.rulesets.fan_council.rules.tables import D6, TWO_D6
from fracas.rulesets.fan_council.rules.terms import MUSTERING_RAIDS, NAVAL_TYPES

TURNS_COUNTED = 10


def explore(t: Turn, order: Order, known_hexes: set[tuple[str, str]]) -> None:
    """It finds nothing unless the faction knew, as the turn opened, to look there (FC-R109)."""
    t.roll_for(f"{order.hex}/exploration/{order.faction}")
    roll, news = Check(TWO_D6, needs=t.world.options.exploration), f"of {order.hex} finds nothing"
    found = t.roll(roll, "FC-126", None, f"{order.faction} explores {order.hex}")
    if found and (order.faction, order.hex) in known_hexes:
        for lead in t.world.factions[order.faction].leads:
            if (base := t.world.bases.get(lead.base or "")) and base.hex == order.hex:
                lead.stage, news = "found", f"uncovers {lead.base}, a {base.kind} base, at {order.hex}"
                break
    t.inform(order.faction, "FC-126", f"Exploration {news}")


def pinpointed(t: Turn) -> set[tuple[str, str]]:
    """Each faction with each hex in which it knows to look."""
    bases = t.world.bases
    leads = ((name, lead) for name, faction in t.world.factions.items() for lead in faction.leads)
    return {(name, bases[str(lead.base)].hex) for name, lead in leads if lead.stage == "hex" and lead.base in bases}


def assault(t: Turn, scope: str, where: str, attackers: Party, pirate_transit: bool | None) -> None:
    """Its defences are rolled at the first assault, and what survives meets the next."""
    if (pirates := t.world.pirates) and (name := base_found_at(t.world, attackers.faction, where)):
        base = pirates.bases[name]
        defenders = Party(pirates.faction, extras=_what_is_left(base))
        fields: dict[str, Any] = {"base": {"kind": base.kind, "heavy": base.heavy}, "pirate_transit": pirate_transit}
        outcome = fight(t, scope, Operation.PIRATE_BASE, where, (attackers, defenders), **fields)
        _count_survivors(t, base, attackers, outcome)
        if outcome.succeeded and not base.ground_fp:
            _destroy(t, name, attackers.faction)
    else:
        t.inform(attackers.faction, "FC-126", f"The base at {where} is gone")
    fall_back(t, where, attackers.units)


def _what_is_left(base: PirateBase) -> dict[str, dict[str, Any]]:
    if base.aero_fp is None and base.ground_fp is None:
        return {}
    return {WINGS: {"type": "aero", "fp": plain(base.aero_fp or 0)}, GARRISON: {"fp": plain(base.ground_fp or 0)}}


def _count_survivors(t: Turn, base: PirateBase, attackers: Party, outcome: FinishedFight) -> None:
    left = {piece: exact_fp(outcome.of(piece.condition).quarters) for piece in outcome.op.units}
    pirates = outcome.op.defender.roster
    base.aero_fp = sum((left[piece] for piece in pirates if piece.type in NAVAL_TYPES), Fraction(0))
    base.ground_fp = sum((left[piece] for piece in pirates if piece.type not in NAVAL_TYPES), Fraction(0))
    for piece in outcome.op.attacker.roster:
        # Marines who stormed a station go back to their ships.
        if piece.name not in attackers.units and t.world.units[ship := piece.name.removesuffix(" marines")].exists:
            t.world.units[ship].marines = left[piece]


def _destroy(t: Turn, name: str, victor: str) -> None:
    del t.world.bases[name]
    for other in t.world.factions.values():
        other.leads = [lead for lead in other.leads if lead.base != name]
    faction = t.world.factions[victor]
    faction.bases_destroyed = [*(turn for turn in faction.bases_destroyed if turn > t.number - TURNS_COUNTED), t.number]
    with t.among(victor):
        roll = Total(D6, (Modifier(len(faction.bases_destroyed), "bases destroyed"),))
        turns = t.roll(roll, "FC-126", victor, f"{name} is destroyed. Turns free of piracy")
    faction.quiet_until = max(faction.quiet_until, t.number + turns)


#: Each as its modifier on the incursion roll, and the turns that it lasts.
DEFEATED, UNDEFENDED, OVERRUN = (-1, 2), (1, 2), (3, 4)


def judge_raid(t: Turn, where: str, defenders: Party, outcome: FinishedFight) -> None:
    op = outcome.op
    if defenders.faction not in t.world.factions:
        return
    force = raiding_forces(op.scenario)[1] if op.scenario.order in MUSTERING_RAIDS else Force.FLEET
    present = [piece for piece in op.defender.roster if piece.condition.initial.present]
    guards = [piece for piece in present if piece.type in TYPES_IN[force]]
    # A band that misses its jump, or turns away, has met nobody and leaves no prisoners.
    fought = any(outcome.of(side.damage) for side in op.sides)
    routed, stand = outcome.of(op.defender.retreated), any(outcome.of(piece.condition).present for piece in guards)
    if guards and (routed or not stand):
        verdict = OVERRUN
    elif fought and not outcome.succeeded and not outcome.continues:
        verdict = DEFEATED
        _question_prisoners(t, where, defenders.faction)
    elif not present or (outcome.succeeded and not guards and force != Force.FLEET):
        verdict = UNDEFENDED
    else:
        return
    (amount, turns), name = verdict, defenders.faction
    t.world.factions[name].reputation.append(Reputation(amount=amount, until=t.number + turns, since=t.number))
    t.inform(name, "FC-125", f"{possessive(name)} incursion roll is at {amount:+} for {counted(turns, 'turn')}")


def _question_prisoners(t: Turn, where: str, name: str) -> None:
    """Not every band knows the way to a base. Only an Investigation tells whether this one did (FC-126)."""
    pirates, faction = t.world.pirates, t.world.factions[name]
    assert pirates
    if any(lead.stage == "prisoners" and lead.base for lead in faction.leads):
        return
    unsought = [key for key in pirates.bases if all(lead.base != key for lead in faction.leads)]
    nearest = min(unsought, key=lambda key: t.world.grid.distance(where, pirates.bases[key].hex), default=None)
    roll = Check(TWO_D6, needs=pirates.lead_on, passes="yes", fails="no")
    knows = t.roll(roll, "FC-126", None, "Do the prisoners know of a base?")
    faction.leads = [*(lead for lead in faction.leads if lead.base), Lead(base=nearest if knows else None)]
