"""What high-G burns and Collateral do to the named crew (EX-R20)."""

from fracas.engine import (
    NO_ORDER,
    Board,
    Dice,
    Modifier,
    NoOrder,
    Pick,
    Position,
    Table,
    Total,
    only,
    remembered,
    rule,
    step,
)
from fracas.rulesets.expanse.rules.asks import ShipAsk
from fracas.rulesets.expanse.rules.crew import headcount, is_out, standing_crew, wounds
from fracas.rulesets.expanse.rules.exits import leave_fight
from fracas.rulesets.expanse.rules.fortune import passes, turn_a_die
from fracas.rulesets.expanse.rules.grapples import body_of
from fracas.rulesets.expanse.rules.rolls import UnreadTest, pass_or_fail
from fracas.rulesets.expanse.rules.standing import is_active
from fracas.rulesets.expanse.rules.state import Person, Ship
from fracas.rulesets.expanse.rules.terms import STAMINA_TN, Condition, Status

LADDER = tuple(Condition)
RUNGS_WITH_JUICE = LADDER[1:-1]
RUNGS = Condition.INJURED, Condition.WOUNDED
#: The Fortune that a die of damage can be counted on to cost.
A_DIE = 3

Rungs = tuple[Condition, ...]
#: Fortune and condition.
Health = tuple[int, Condition]


def endure_burns(t: Board, burns: dict[Ship, int]) -> None:
    """Each burn harms its own crew, and that of a ship locked to it (EX-R7, EX-R19)."""
    for ship, g in [(aboard, g) for burner, g in burns.items() for aboard in _crewed(t, burner)]:
        _endure_burn(t, ship, g)


@remembered
def _crewed(p: Position, ship: Ship) -> list[Ship]:
    """It and its partner in a lock, if they have named crew."""
    return [each for each in ship.fleet.ships.values() if each.crew and each in body_of(p, ship).ships]


@step("EX-18")
def _endure_burn(t: Board, ship: Ship, g: int) -> None:
    if is_active(t, ship):
        for person in ship.crew:
            _strain(t, ship, person, g)
        _count_heads(t, ship)


@step("EX-18")
def _strain(t: Board, ship: Ship, person: Person, g: int) -> None:
    if not is_out(t, person):
        with t.acting(ship, using=person):
            health = _stamina_test(t, ship, person, t[person.fortune], t[person.condition], g)
            t[person.fortune], t[person.condition] = health


@rule("EX-18", "EX-19")
def _stamina_test(t: Table, ship: Ship, person: Person, fortune: int, condition: Condition, g: int) -> Health:
    test = pass_or_fail((Modifier(person.stamina, "stamina"), wounds(condition)), STAMINA_TN, (Modifier(g, "burn"),))
    what = "{who} bears the burn"
    if ship.options.fortune_on_dice:
        throw = t.roll(test.read_as(UnreadTest), "EX-18", ship.side, what, who=person, label="stamina")
        throw, fortune = turn_a_die(t, ship, person, fortune, throw, stake=A_DIE * (g - g // 2))
        passed = passes(throw)
    else:
        passed = t.roll(test, "EX-18", ship.side, what, who=person, label="stamina")
    if not (dice := g // 2 if passed else g):
        return fortune, condition
    damage = t.roll(Total(Dice(dice)), "EX-18", ship.side, "High-G damage to {who}", who=person, label="damage")
    return _absorb(t, ship, person, fortune, condition, damage, RUNGS_WITH_JUICE if ship.juice else RUNGS)


@step("EX-43")
def strike_compartment(t: Board, ship: Ship) -> None:
    people = standing_crew(t, ship)
    if not (compartments := list(dict.fromkeys(person.compartment for person in people))):
        return
    struck = _pick_compartment(t, ship, compartments) if len(compartments) > 1 else compartments[0]
    for person in people:
        if person.compartment == struck:
            _strike(t, ship, person)
    _count_heads(t, ship)


class StrikeCompartment(ShipAsk[str | None]):
    rule = "EX-43"
    question = "{ship}: which compartment is struck?"
    is_game_masters = True

    compartments: list[str]

    def options(self, p: Position) -> list[str | None]:
        return [None, *self.compartments]

    def order(self, p: Position) -> str | NoOrder | None:
        named = self.ship.orders.collateral
        return NO_ORDER if named is None else next((name for name in named if name in self.compartments), None)

    def spell(self, name: str | None) -> str:
        return f"strike {name}" if name else "draw"

    def label(self, p: Position, name: str | None) -> str:
        return name or "Draw one at random"


def _pick_compartment(t: Board, ship: Ship, compartments: list[str]) -> str:
    """Drawn evenly, unless the game master picks."""
    if ship.options.compartments == "chosen" and (picked := t.ask(StrikeCompartment(ship, compartments))):
        t.tell("EX-43", "Compartment struck on {ship}: {name}", ship=ship, name=picked)
        return picked
    return t.roll(Pick.of(compartments, 6), "EX-43", None, "Compartment struck on {ship}", ship=ship, unchanged=True)


@step("EX-43")
def _strike(t: Board, ship: Ship, person: Person) -> None:
    with t.acting(ship, using=person):
        t[person.fortune], t[person.condition] = _collateral(t, ship, person, t[person.fortune], t[person.condition])


@rule("EX-43")
def _collateral(t: Table, ship: Ship, person: Person, fortune: int, condition: Condition) -> Health:
    blast = Total(Dice(1), (Modifier(-person.toughness, "toughness"),))
    damage = t.roll(blast, "EX-43", None, "Collateral damage to {who}", who=person)
    return _absorb(t, ship, person, fortune, condition, damage, RUNGS) if damage > 0 else (fortune, condition)


@rule("EX-R20")
def _absorb(
    t: Table, ship: Ship, person: Person, fortune: int, condition: Condition, damage: int, rungs: Rungs
) -> Health:
    """Fortune takes damage point for point, then each new condition takes 1d6. Any left takes the person out."""
    if spent := min(fortune, damage):
        fortune, damage = fortune - spent, damage - spent
        with t.heard_by(lambda: only(ship.side)):
            t.tell("EX-R20", "{who} spends {spent} Fortune, and has {left} left", who=person, spent=spent, left=fortune)
    return fortune, _climb(t, ship, person, condition, damage, rungs)


@rule("EX-19", "EX-R20")
def _climb(t: Table, ship: Ship, person: Person, condition: Condition, damage: int, rungs: Rungs) -> Condition:
    if damage <= 0:
        return condition
    if not (rung := next((rung for rung in rungs if LADDER.index(rung) > LADDER.index(condition)), None)):
        t.tell("EX-R20", "{who} of {ship} is taken out", who=person, ship=ship)
        return Condition.TAKEN_OUT
    cited = "EX-R20" if rung in RUNGS else "EX-19"
    absorbed = t.roll(Total(Dice(1)), cited, ship.side, "{who} is {rung}, which absorbs", who=person, rung=rung)
    return _climb(t, ship, person, rung, damage - absorbed, rungs)


def _count_heads(t: Board, ship: Ship) -> None:
    if ship.headcount == len(ship.crew) and not headcount(t, ship):
        t.tell("EX-R21", "{ship} has nobody left to fly it, and is helpless", ship=ship)
        leave_fight(t, ship, Status.HELPLESS)
