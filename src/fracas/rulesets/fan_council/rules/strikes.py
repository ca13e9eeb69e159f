"""What token strikes do (FC-50), and Scatter (FC-51)."""

from collections.abc import Callable
from typing import ClassVar

from fracas.engine import (
    Board,
    Check,
    Lookup,
    Modifier,
    Narrator,
    NoOrder,
    Position,
    Table,
    narration,
    ordered,
    rule,
    step,
)
from fracas.rulesets.fan_council.rules.acting import forbidden_to, side_roll
from fracas.rulesets.fan_council.rules.arithmetic import QUARTERS, Share
from fracas.rulesets.fan_council.rules.asks import Menu
from fracas.rulesets.fan_council.rules.findings import roll_plain
from fracas.rulesets.fan_council.rules.forces import declare
from fracas.rulesets.fan_council.rules.horrors import ANY_ELEMENT, count_token, damages_biosphere, sabotage, struck
from fracas.rulesets.fan_council.rules.losses import hurt, record_damage, weaken_interdiction
from fracas.rulesets.fan_council.rules.state import Havoc, Operation, Ship, Side, Strike, Unit
from fracas.rulesets.fan_council.rules.tables import STRIKE_DICE, TWO_D6, as_percentage, roll_amount, times_five
from fracas.rulesets.fan_council.rules.terms import GROUND_TYPES, Order, Token, Use
from fracas.rulesets.fan_council.rules.tokens import GROUND_USES, can_be_struck, can_spend

_SHIP_SURVIVES = Check(TWO_D6, needs=6, passes="it survives", fails="it is destroyed")
_SCATTER = {
    "plus": Lookup(TWO_D6, (Modifier(5, ""),), row=as_percentage, caption="{}% is exposed".format),
    "times": Lookup(TWO_D6, row=times_five, caption="x 5, so {}% is exposed".format),
}
_STRAGGLERS = Lookup(TWO_D6, row=as_percentage, caption="{}% miss the next round".format)


class Scatter(Menu[bool]):
    rule = "FC-51"
    question = "Strikes are coming at your ground units. Scatter?"
    labels: ClassVar = {False: "Stay together", True: "Scatter"}

    def order(self, p: Position) -> bool | NoOrder:
        return ordered(self.side.orders.scatter)


def make_strikes(t: Board, op: Operation, declared: list[Strike]) -> tuple[Side, ...]:
    """Scatter, and then each strike in file order (FC-R24). Gives the sides on which the enemy's had some effect."""
    t.subheading("FC-50", "Token strikes")
    op.rely_on(t, "FC-R23", "FC-R24")
    under_fire = [strike.target for strike in declared if strike.use in STRIKE_DICE and strike.target]
    for side in op.sides:
        if any(unit.type in GROUND_TYPES and op.side_of(unit) is side for unit in under_fire):
            _scatter(t, op, side)
    harmed = [op.enemy_of(op.side_of(s.by)) for s in sorted(declared, key=lambda s: s.place) if _land(t, op, s)]
    for side in op.sides:
        t[side.exposed] = None
    for strike in declared:
        # Full orbital tokens come back every round (FC-49).
        if strike.token == Token.ORBITAL:
            t[strike.by.tokens] = t[strike.by.tokens]._replace(orbital=strike.by.tokens.initial.orbital)
    return tuple(side for side in op.sides if side in harmed)


@step("FC-51")
def _scatter(t: Board, op: Operation, side: Side) -> None:
    """One roll caps what the round's strikes can take from each ground unit (FC-R25)."""
    if forbidden_to(t, op, side, "scatter") or not t.ask(Scatter(side)):
        return
    op.rely_on(t, "FC-R25")
    percent = side_roll(t, op, side, _SCATTER[op.options.scatter], "FC-51", "{side} scatters", label="scatter")
    shares = [op.share(t[unit.condition].present, percent if unit.type in GROUND_TYPES else 100) for unit in side.units]
    t[side.exposed] = tuple(share.quarters for share in shares)
    _tell_exposure(t, side, shares)
    if op.scenario.order == Order.INVASION:
        stragglers = side_roll(t, op, side, _STRAGGLERS, "FC-51", "Stragglers", label="stragglers")
        t[side.absent] = t[side.absent]._replace(scattered_next_round=stragglers)


@narration
def _tell_exposure(t: Narrator, side: Side, shares: list[Share]) -> None:
    for unit, share in zip(side.units, shares, strict=True):
        if unit.type in GROUND_TYPES and unit.name in t[side.declared]:
            t.tell("FC-51", "{unit} can lose at most {share} FP", unit=unit, share=share)


@step("FC-50")
def _land(t: Board, op: Operation, strike: Strike) -> bool:
    """Whether it had any effect on the enemy."""
    by, token, use, target, *_ = strike
    side = op.side_of(by)
    if not can_spend(t, by, token) or by.effects.forbidden_by(t, "strike"):
        t.skip_order(side.name, "FC-50", "{by} cannot spend its {token} token now", by=by, token=token)
        return False
    if target and not can_be_struck(t, target, use):
        template = "{by} keeps its {token} token: {target} is not there to be struck"
        t.skip_order(side.name, "FC-50", template, by=by, token=token, target=target)
        return False
    t[by.tokens] = t[by.tokens].less(token)
    declare(t, side, [by])
    declare(t, op.enemy_of(side), [target] if target else [])
    template = "{by} spends a token ({token}) for {use}" + (" on {target}" if target else "")
    t.tell("FC-50", template, by=by, token=token, use=use, target=target)
    on_ground = use in GROUND_USES or (target is not None and target.type in GROUND_TYPES)
    count_token(t, op, on_ground=on_ground, terrorism=use == Use.TERRORISM)
    if target is None:
        with t.acting(by):
            return _strike_the_hex(t, op, strike)
    if use == Use.SHIP:
        with t.acting(target, by):
            return _strike_ship(t, op, target)
    with t.acting(by, target):
        damage, astray = _strike_damage(t, side, use)
    victim = next((unit for unit in side.units if t[unit.condition].present), None) if astray else target
    return victim is not None and _blast(t, op, victim, damage) and not astray


@rule("FC-50")
def _strike_damage(t: Table, side: Side, use: Use) -> tuple[int, bool]:
    """The damage, and whether it falls on friends: the lowest roll is rolled again for them, and that roll stands."""
    dice = STRIKE_DICE[use]
    total = roll_amount(t, dice, "FC-50", side.name, "Damage", "damage")
    if astray := total <= dice.number:
        total = roll_amount(t, dice, "FC-50", side.name, "Friendly fire", "friendly-fire")
    return total * QUARTERS, astray


@step("FC-50", "FC-51")
def _blast(t: Board, op: Operation, unit: Unit, damage: int, *, hull_first: bool = False) -> bool:
    """Damage that stops at the unit's FP, and is never repaired (FC-R24)."""
    side = op.side_of(unit)
    damage = min(damage, t[unit.condition].present)
    if exposed := t[side.exposed]:
        damage = min(damage, exposed[unit.place])
        t[side.exposed] = tuple(left - damage * (place == unit.place) for place, left in enumerate(exposed))
    declare(t, side, [unit])
    hurt(t, unit, damage, "FC-50", hull_first=hull_first)
    weaken_interdiction(t, op, unit, damage)
    record_damage(t, op, side, damage)
    return damage > 0


def _strike_ship(t: Board, op: Operation, ship: Unit) -> bool:
    if t.roll(_SHIP_SURVIVES, "FC-43", op.side_of(ship).name, "Survival of {ship}", ship=ship):
        return False
    _blast(t, op, ship, t[ship.condition].hull, hull_first=True)
    t[ship.condition] = t[ship.condition]._replace(hull=0, ship=Ship.WRECKED)
    return True


def _strike_the_hex(t: Board, op: Operation, strike: Strike) -> bool:
    seat, element = op.side_of(strike.by).name, str(strike.element or ANY_ELEMENT)
    match strike.use:
        case Use.SABOTAGE if (turns := sabotage(t, element, seat)) != 0:
            return ravage(t, op, lambda havoc: struck(havoc, element, turns))
        case Use.TERRORISM if roll_plain(t, Order.TERRORISM, seat, "Terrorism").terror:
            return ravage(t, op, lambda havoc: havoc._replace(terror=havoc.terror + 1))
        case Use.BIOSPHERE if damages_biosphere(t, seat):
            return ravage(t, op, lambda havoc: havoc._replace(biosphere_damaged=True))
        case Use.STATION:
            t.tell("FC-50", "The space station is destroyed")
            return ravage(t, op, lambda havoc: havoc._replace(station_destroyed=True))
        case Use.INFECT:
            t.tell("FC-50", "The hex is infected")
            return ravage(t, op, lambda havoc: havoc._replace(infected=True))
    return False


def ravage(t: Board, op: Operation, change: Callable[[Havoc], Havoc]) -> bool:
    if t.keeps(op.havoc):
        t[op.havoc] = change(t[op.havoc])
    return True
