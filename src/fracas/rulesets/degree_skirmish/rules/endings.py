"""How a battle ends: with one side left (DS-R10) or, if the options say so, with the objective held (DS-R25)."""

from fracas.engine import Board, Position, counted, query, remembered, step
from fracas.engine.expressions import NOBODY
from fracas.rulesets.degree_skirmish.rules.state import Hold, World, standing_at
from fracas.rulesets.degree_skirmish.rules.telling import among_allies
from fracas.rulesets.degree_skirmish.rules.terms import ACTIVE


def sides_left(p: Position, world: World) -> list[str]:
    """Those with a unit still in the fight. Passengers and late arrivals count."""
    left = []
    for side in world.sides.values():
        for unit in side.units:
            if p[unit.status] is ACTIVE:
                left.append(side.name)
                break
    return left


def holder(p: Position, world: World) -> str | None:
    """The side that has held the objective for long enough."""
    if not world.setting.objective:
        return None
    return p[world.hold].side if p[world.hold].rounds >= world.setting.options.hold_rounds else None


@query
@remembered
def is_over(p: Position, world: World) -> bool:
    return len(sides_left(p, world)) < 2 or holder(p, world) is not None


def winner(p: Position, world: World) -> str:
    left = sides_left(p, world)
    return left[0] if len(left) == 1 else holder(p, world) or NOBODY


@step("DS-R25")
def count_hold(t: Board, world: World) -> None:
    """A side holds the objective if it alone stands there as the round ends."""
    before, there = t[world.hold], _sides_at_objective(t, world)
    if len(there) != 1:
        t[world.hold] = Hold()
        return
    t[world.hold] = hold = Hold(there[0], 1 + (before.rounds if before.side == there[0] else 0))
    with among_allies(t, world, hold.side):
        rounds = counted(hold.rounds, "round")
        t.tell("DS-R25", "The objective has been held by {side} for {n}", side=hold.side, n=rounds)


@query
def _sides_at_objective(p: Position, world: World) -> tuple[str, ...]:
    there = (unit.side for unit in world.units.values() if standing_at(p, unit) == world.setting.objective)
    return tuple(dict.fromkeys(there))
