"""Who rolls a ship's tests, how well, and what Fortune can do about it."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any, TypeVar

from fracas.engine import Board, Modifier, Position, query, remembered
from fracas.rulesets.expanse.rules.fortune import turn_a_die
from fracas.rulesets.expanse.rules.rolls import (
    THREE_DICE,
    Entrant,
    Test,
    UnreadTest,
    Victory,
    margin_and_drama,
    opposed,
    roll_among,
    victory_of,
)
from fracas.rulesets.expanse.rules.standing import sp_on, without
from fracas.rulesets.expanse.rules.state import Modifiers, Person, Ship, Weapon
from fracas.rulesets.expanse.rules.terms import MINIMUM_CREW, SKILL_OF, Condition, Guided, Loss, Role, Stunt

T = TypeVar("T")

WOUND_PENALTY = {Condition.INJURED: -1, Condition.WOUNDED: -2}


def is_out(p: Position, person: Person) -> bool:
    return p[person.condition] == Condition.TAKEN_OUT


def standing_crew(p: Position, ship: Ship) -> list[Person]:
    return [person for person in ship.crew if not is_out(p, person)]


@query
def headcount(p: Position, ship: Ship) -> int:
    return ship.headcount - len(ship.crew) + len(standing_crew(p, ship))


def short_crew(p: Position, ship: Ship) -> Modifiers:
    """EX-R21: -2 for each Size that the ship would have to shrink to have its minimum crew."""
    if ship.headcount - len(ship.crew) >= MINIMUM_CREW[ship.size]:
        return ()
    aboard = headcount(p, ship) if ship.crew else ship.headcount
    return (Modifier(-2 * sum([aboard < least for least in MINIMUM_CREW[: ship.size + 1]]), "short crew"),)


def wounds(condition: Condition) -> Modifier:
    return Modifier(WOUND_PENALTY.get(condition, 0), str(condition))


@remembered
def skill(p: Position, ship: Ship, role: Role) -> Modifiers:
    """What the person in this role adds to its tests (EX-2), or whoever stands in for them (EX-R21)."""
    written, person = Modifier(ship.skills[role], SKILL_OF[role]), ship.officers.get(role)
    if not person:
        return written, *short_crew(p, ship)
    if is_out(p, person):
        return Modifier(min(written.amount, ship.competence), f"stand-in's {written.reason}"), *short_crew(p, ship)
    busy = Modifier(-ship.options.double_duty * (len(person.roles) > 1), "double duty")  # EX-R25
    return written, wounds(p[person.condition]), busy, *short_crew(p, ship)


def piloting(p: Position, ship: Ship) -> Modifiers:
    """EX-45."""
    return *skill(p, ship, Role.PILOT), Modifier(-p[ship.losses[Loss.MANEUVERABILITY]], "Maneuverability loss")


def guidance(p: Position, ship: Ship, test: Guided) -> Modifier:
    """EX-5. It goes last among a test's modifiers."""
    return Modifier(sp_on(p[ship.stunts], Stunt.GUIDANCE, test), "Guidance")


def use_guidance(t: Board, ship: Ship, kind: Guided, test: Test[Any]) -> None:
    """EX-R4: it is spent by rolling."""
    if test.modifiers[-1].amount and ship.options.guidance == "first":
        t[ship.stunts] = without(t[ship.stunts], Stunt.GUIDANCE, kind)


def _fortunate(p: Position, ship: Ship, role: Role | None) -> Person | None:
    """Whoever could spend Fortune on this role's dice."""
    person = ship.officers.get(role)
    return person if person and not is_out(p, person) else None


def attempt(
    t: Board,
    ship: Ship,
    role: Role | None,
    test: Test[T],
    rule: str,
    what: str,
    /,
    on: Ship | None = None,
    facing: Weapon | None = None,
    **fields: object,
) -> T:
    """Roll a test against a TN, perhaps against a ship and its weapon. `what` may name the ship as `{ship}`."""
    person = _fortunate(t, ship, role) if ship.options.fortune_on_dice else None
    with t.acting(ship, on, (facing, ship.officers.get(role))):
        if not person:
            return t.roll(test, rule, ship.side, what, ship=ship, **fields)
        throw = t.roll(test.read_as(UnreadTest), rule, ship.side, what, ship=ship, **fields)
    throw, t[person.fortune] = turn_a_die(t, ship, person, t[person.fortune], throw)
    return test.reader(*throw)


@lru_cache(maxsize=4096)
def entrant(ship: Ship, role: Role, modifiers: Modifiers, rival: Ship | None, tn: int | None = None) -> Entrant:
    test = Test(THREE_DICE, margin_and_drama, modifiers, tn)
    return Entrant(ship, test, ship.skills[role], ship.officers.get(role), rival)


def contend(t: Board, role: Role, entrants: Sequence[Entrant], rule: str, what: str) -> Victory:
    """Roll an opposed test. Once all the dice are down, each ship in turn may spend Fortune to take the lead."""
    people = [_fortunate(t, each.ship, role) for each in entrants] if entrants[0].ship.options.fortune_on_dice else []
    if not any(people):
        return opposed(t, entrants, rule, what)
    throws = [roll_among(t, each, each.test.read_as(UnreadTest), rule, what) for each in entrants]

    def victory(thrown: Sequence[UnreadTest]) -> Victory:
        return victory_of(entrants, [each.test.reader(*throw) for each, throw in zip(entrants, thrown, strict=True)])

    def wins(place: int, throw: UnreadTest) -> bool:
        won = victory([*throws[:place], throw, *throws[place + 1 :]])
        return won is not None and won[0] is entrants[place].ship

    for place, person in enumerate(people):
        if person:
            ship, fortune, is_enough = entrants[place].ship, t[person.fortune], partial(wins, place)
            throws[place], t[person.fortune] = turn_a_die(t, ship, person, fortune, throws[place], is_enough)
    return victory(throws)
