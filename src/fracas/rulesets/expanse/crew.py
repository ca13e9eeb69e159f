"""Who rolls a ship's tests, how well, and what Fortune can do about it."""

from dataclasses import replace
from typing import NamedTuple, TypeVar

from fracas.engine import NO_ORDER, Board, Modifier, Position, query
from fracas.engine.dice import Faces
from fracas.rulesets.expanse.choices import ask
from fracas.rulesets.expanse.doctrine import doctrine_of
from fracas.rulesets.expanse.rolls import Test, as_rolled
from fracas.rulesets.expanse.standing import sp_on, without
from fracas.rulesets.expanse.state import Modifiers, Person, Ship
from fracas.rulesets.expanse.terms import MINIMUM_CREW, SKILL_OF, Condition, Guided, Loss, Role, Stunt

T = TypeVar("T")

WOUND_PENALTY = {Condition.INJURED: -1, Condition.WOUNDED: -2}


def is_out(p: Position, person: Person) -> bool:
    return p[person.condition] == Condition.TAKEN_OUT


@query
def headcount(p: Position, ship: Ship) -> int:
    return ship.headcount - sum([is_out(p, person) for person in ship.crew])


def short_crew(p: Position, ship: Ship) -> Modifiers:
    """EX-R21: -2 for each Size that the ship would have to shrink to have its minimum crew."""
    if ship.headcount - len(ship.crew) >= MINIMUM_CREW[ship.size]:
        return ()
    aboard = headcount(p, ship) if ship.crew else ship.headcount
    return (Modifier(-2 * sum([aboard < least for least in MINIMUM_CREW[: ship.size + 1]]), "short crew"),)


def wounds(condition: Condition) -> Modifier:
    return Modifier(WOUND_PENALTY.get(condition, 0), str(condition))


def skill(p: Position, ship: Ship, role: Role) -> Modifiers:
    """What the person in this role adds to its tests (EX-2), or whoever stands in for them (EX-R21)."""
    written, person = Modifier(ship.skills[role], SKILL_OF[role]), ship.officers.get(role)
    if not person:
        return written, *short_crew(p, ship)
    if is_out(p, person):
        return Modifier(min(written.amount, ship.competence), f"stand-in's {written.reason}"), *short_crew(p, ship)
    return written, wounds(p[person.condition]), *short_crew(p, ship)


def piloting(p: Position, ship: Ship) -> Modifiers:
    """EX-45."""
    return *skill(p, ship, Role.PILOT), Modifier(-p[ship.losses[Loss.MANEUVERABILITY]], "Maneuverability loss")


def guidance(p: Position, ship: Ship, test: Guided) -> Modifier:
    """EX-5."""
    return Modifier(sp_on(p[ship.stunts], Stunt.GUIDANCE, test), "Guidance")


def use_guidance(t: Board, ship: Ship, test: Guided, modifiers: Modifiers) -> None:
    """EX-R4: Guidance that is among these modifiers is spent by rolling."""
    if ship.options.guidance == "first" and any(amount and reason == "Guidance" for amount, reason in modifiers):
        t[ship.stunts] = without(t[ship.stunts], Stunt.GUIDANCE, test)


def attempt(t: Board, ship: Ship, role: Role | None, test: Test[T], rule: str, what: str, /, **fields: object) -> T:
    """Roll a test against a TN. `what` may name the ship as `{ship}`."""
    person = ship.officers.get(role) if ship.options.fortune_on_dice else None
    if not person or is_out(t, person):
        return t.roll(test, rule, ship.side, what, ship=ship, **fields)
    open_test: Test[Faces] = replace(test, reader=as_rolled)  # type: ignore[arg-type,assignment]
    faces = t.roll(open_test, rule, ship.side, what, ship=ship, **fields)
    return test.read(_with_fortune(t, ship, person, open_test, faces))


class Turn(NamedTuple):
    """One die turned to another face. It costs that much Fortune, or double for the Drama Die (EX-R1)."""

    cost: int
    die: int
    face: int


def _spell_turn(turn: Turn | None) -> str:
    return f"die {turn.die + 1} to {turn.face}" if turn else "no"


def _label_turn(turn: Turn | None) -> str:
    return f"Turn {_spell_turn(turn)}, for {turn.cost} Fortune" if turn else "Let it fail"


def _with_fortune(t: Board, ship: Ship, person: Person, test: Test[Faces], faces: Faces) -> Faces:
    if (short := -test.edge - sum(faces)) <= 0:
        return faces
    every = (Turn(face * (1 + (die == 2)), die, face) for die in range(3) for face in range(faces[die] + short, 7))
    turns = sorted(turn for turn in every if turn.cost <= t[person.fortune])

    def cheapest(limit: int) -> Turn | None:
        return next((turn for turn in turns if turn.cost <= limit), None)

    turn = ask(
        t, ship, "EX-R1", f"should {person.name} spend Fortune to pass?", [None, *turns],
        lambda: cheapest(doctrine_of(ship).fortune_to_spend(t[person.fortune])),
        NO_ORDER if ship.orders.fortune is None else cheapest(ship.orders.fortune),
        spell=_spell_turn, label=_label_turn,
    )  # fmt: skip
    if not turn:
        return faces
    t[person.fortune] -= turn.cost
    faces = (*faces[: turn.die], turn.face, *faces[turn.die + 1 :])
    t.tell("EX-R1", "{who} spends {cost} Fortune on a die: {now}", who=person, cost=turn.cost, now=test.show(faces))
    return faces
