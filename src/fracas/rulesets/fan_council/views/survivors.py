"""The scenario for the next turn's fight between those who are left."""

from typing import Any

from fracas.engine import Position, carried_over, too_few_sides
from fracas.rulesets.fan_council.rules.arithmetic import fp
from fracas.rulesets.fan_council.rules.endings import is_decided
from fracas.rulesets.fan_council.rules.forces import kind_of
from fracas.rulesets.fan_council.rules.state import Operation, Post, Ship, Side, Unit
from fracas.rulesets.fan_council.rules.terms import ORBITAL_TOKENS, SHIPS, Order, Quality, Token, UnitOrder, UnitType

_SPENT = "units", "strikes", "games", "operations", "battles", "pool", "landed", "sides"
_RESET = "fp", "hull", "marines", "tokens", "scuttle_in", "leaves_in", "statuses"
#: The orders that are nothing but a fight between two forces.
_FIGHTS = Order.BATTLE, Order.TRIAL, Order.NAVAL_ENGAGEMENT, Order.PLANNED_NAVAL_ENGAGEMENT


def survivors(p: Position, op: Operation) -> dict[str, Any]:
    """An operation that continues takes its battles and its salvage pool with it."""
    scenario = op.scenario
    data = carried_over(scenario, *_SPENT)
    data["sides"] = {name: carried_over(orders, "rolled", "going_to_ground") for name, orders in scenario.sides.items()}
    data["units"] = {u.name: _unit(p, side, u) for side in op.sides for u in side.roster if _is_left(p, u)}
    for side, enemy in op.pairs:
        for ship in (unit for unit in enemy.roster if p[unit.prize]):
            prize = {"type": ship.type.value, "quality": Quality.GREEN.value, "order": UnitOrder.HOLD.value}
            data["units"][f"{ship.name[:90]} (prize)"] = {"side": side.name, "fp": fp(p[ship.prize]), **prize}
    if not is_decided(p, op):
        data |= {"pool": fp(p[op.pool]), "landed": p[op.landed]}
        if scenario.order == Order.INVASION:
            data["battles"] = list(p[op.battles])
    return data


def no_fight_left(p: Position, op: Operation) -> str | None:
    sides = (side.name for side in op.sides if any(_is_left(p, unit) for unit in side.roster))
    return too_few_sides(sides) if op.scenario.order in _FIGHTS else None


def _is_left(p: Position, unit: Unit) -> bool:
    condition = p[unit.condition]
    if p[unit.surrendered]:
        return False
    return bool(condition.quarters) or condition.ship == Ship.AFLOAT or unit.type == UnitType.STOCKPILE


def _unit(p: Position, side: Side, unit: Unit) -> dict[str, Any]:
    condition = p[unit.condition]
    inbound = sum(arrival.quarters for arrival in p[side.inbound] if arrival.place == unit.place)
    amount = inbound or condition.present or condition.quarters
    data = carried_over(unit.listed, *_RESET) | {"fp": fp(amount), "quality": condition.quality.value}
    data |= unit.effects.as_written(p)
    if inbound or condition.post == Post.HERE:
        data.pop("reserve", None)
    if kind_of(unit, condition) in SHIPS:
        data["hull"] = fp(min(amount, condition.hull))
    elif unit.type in SHIPS:
        data = {key: value for key, value in data.items() if key not in ("movement", "order")} | {"type": "aero"}
    if condition.post == Post.GONE and unit.listed.leaves_in:  # An ally that has quit does not fight again.
        data["leaves_in"] = 1
    if p[unit.marines]:
        data["marines"] = fp(p[unit.marines])
    held = {token.value: p[unit.tokens].of(token) for token in Token if token not in ORBITAL_TOKENS}
    if any(held.values()):
        data["tokens"] = {token: number for token, number in held.items() if number}
    return data
