"""Objectives (IF-R20), and victory (IF-R21)."""

from collections import Counter
from collections.abc import Iterable, Mapping

from fracas.engine import Board, Position, query, remembered, step
from fracas.rulesets.infinite_frontiers.rules.game import Game, Objective, on_table
from fracas.rulesets.infinite_frontiers.rules.measures import Figure, within
from fracas.rulesets.infinite_frontiers.rules.squads import leave_squad
from fracas.rulesets.infinite_frontiers.rules.state import NOBODY, Shock, Unit, UnitState, is_able
from fracas.rulesets.infinite_frontiers.rules.terms import ObjectiveKind


def is_there_for_the_taking(p: Position, objective: Objective) -> bool:
    """A device that nobody has worked, or an item that nobody carries."""
    return not objective.is_held and p[objective.holder] == NOBODY


@remembered
def open_objectives(p: Position, game: Game) -> Mapping[Objective, Figure]:
    """Those that can still be held or taken, with where they are."""
    objectives = game.objectives.values()
    return {each: game.marker(p, each) for each in objectives if each.is_held or is_there_for_the_taking(p, each)}


def take(t: Board, game: Game, unit: Unit, objective: Objective) -> None:
    t[objective.holder] = unit.side
    if objective.kind is ObjectiveKind.ITEM:
        t[objective.carrier] = unit.name
        t.tell("IF-R20", "{unit} now carries {objective}", unit=unit, objective=objective)
    else:
        _score(t, game, unit.side, objective, "working")


def holding(p: Position, game: Game, objective: Objective, units: Mapping[Unit, Figure]) -> list[Unit]:
    """Of these, the unbroken ones within its radius."""
    marker = game.marker(p, objective)
    return [unit for unit, figure in units.items() if within(objective.radius, figure, marker) and is_able(p, unit)]


@query
def _strongest_at(p: Position, game: Game, objective: Objective) -> str:
    present = {unit: game.figure(p, unit) for unit in on_table(p, game.units.values())}
    return _sole_best(Counter(unit.side for unit in holding(p, game, objective, present)))


@step("IF-R20")
def score_held_objectives(t: Board, game: Game) -> None:
    for objective in game.objectives.values():
        if objective.is_held:
            t[objective.holder] = holder = _strongest_at(t, game, objective)
            if holder != NOBODY:
                _score(t, game, holder, objective, "holding")


def _score(t: Board, game: Game, side: str, objective: Objective, doing: str) -> None:
    t[game.sides[side].vp] += objective.vp
    template = "{vp} VP to {side} for {doing} {objective}"
    t.tell("IF-R20", template, side=side, vp=objective.vp, doing=doing, objective=objective)


@query
def _sides_left(p: Position, game: Game) -> tuple[str, ...]:
    return tuple(name for name, side in game.sides.items() if on_table(p, side.units))


@step("IF-R21")
def remove(t: Board, game: Game, unit: Unit) -> None:
    """Take a defeated or fled unit off the table. Every other side scores for it."""
    leave_squad(t, game, unit)
    t[unit.ap] = t[unit.rank] = 0
    t[unit.in_cover] = t[unit.on_overwatch] = t[unit.fading] = False
    t[unit.shock] = Shock()
    for objective in game.objectives.values():
        if t[objective.carrier] == unit.name:
            t[objective.carrier], t[objective.holder], t[objective.at] = None, NOBODY, t[unit.at]
            t.tell("IF-R20", "{unit} drops {objective}", unit=unit, objective=objective)
    others = [side for side in game.sides.values() if side.name != unit.side]
    for side in others:
        t[side.vp] += unit.vp
    t.tell("IF-R21", "{vp} VP to {sides} for {unit}", vp=unit.vp, sides=others, unit=unit)


def remove_defeated(t: Board, game: Game, units: Iterable[Unit]) -> None:
    """Of those who have just been hit."""
    if defeated := [unit for unit in units if t[unit.state] is UnitState.DEFEATED]:
        for unit in defeated:
            t[unit.fell_this_round] = True
            remove(t, game, unit)
        check_for_a_winner(t, game)


def check_for_a_winner(t: Board, game: Game) -> None:
    """IF-R21: a side that is left alone on the table wins at once."""
    if len(left := _sides_left(t, game)) == 1:
        t[game.winner] = left[0]
        t.tell("IF-R21", "Only {side} is left on the table, and wins", side=left[0])


@step("IF-R21")
def decide_on_points(t: Board, game: Game) -> None:
    """After the last round, items score, and most VP among the sides still there wins."""
    for objective in game.objectives.values():
        if t[objective.carrier]:
            _score(t, game, t[objective.holder], objective, "carrying")
    t[game.winner] = winner = _sole_best({side: t[game.sides[side].vp] for side in _sides_left(t, game)})
    t.tell("IF-R21", "The game is drawn on VP" if winner == NOBODY else "Victory on VP goes to {side}", side=winner)


def _sole_best(scores: Mapping[str, int]) -> str:
    best = [side for side, score in scores.items() if score == max(scores.values())]
    return best[0] if len(best) == 1 else NOBODY
