"""A game on a table as its players see it. Only orders are secret, and they are not shown, so all see the same."""

from fracas.engine import Block, Note, Position, Sheet, counted
from fracas.rulesets.infinite_frontiers.rules.game import Game, Side, on_table
from fracas.rulesets.infinite_frontiers.rules.movement import place_of
from fracas.rulesets.infinite_frontiers.rules.squads import ap_of
from fracas.rulesets.infinite_frontiers.rules.state import NOBODY, Unit
from fracas.rulesets.infinite_frontiers.views import sheets
from fracas.rulesets.infinite_frontiers.views.drawing import draw, stances


def situation(p: Position, game: Game) -> list[Block]:
    title = f"Round {p[game.round]} of {game.rounds}" if p[game.round] else "Deployment"
    return [draw(p, game, title), *(_force(p, game, side) for side in game.sides.values()), *_objectives(p, game)]


def _force(p: Position, game: Game, side: Side) -> Sheet:
    columns = ("Unit", "At", "AP", sheets.ATTRIBUTES, "Armor", "Weapons", "State")
    rows = [_row(p, game, unit) for unit in on_table(p, game.units.values()) if unit.side == side.name]
    return Sheet(f"{side.name}: {counted(len(rows), 'unit')}, {p[side.vp]} VP", columns, tuple(rows))


def _row(p: Position, game: Game, unit: Unit) -> tuple[str, ...]:
    ap = f"{p[ap_of(p, game, unit)]}{', to act' if p[unit.rank] else ''}"
    follows = [f"follows {leader}"] if (leader := p[unit.leader]) else []
    state = ", ".join([str(p[unit.state]), *stances(p, unit), *follows])
    place, carried = place_of(game.figure(p, unit)), sheets.carried(p, unit)
    return unit.name, place, ap, sheets.attributes(p, unit), str(unit.armor), carried, state


def _objectives(p: Position, game: Game) -> list[Sheet]:
    rows = [
        (name, str(goal.kind), place_of(game.marker(p, goal)), str(goal.vp), p[goal.carrier] or p[goal.holder])
        for name, goal in game.objectives.items()
    ]
    return [Sheet("Objectives", ("Objective", "Kind", "At", "VP", "Holder"), tuple(rows))] if rows else []


def result(p: Position, game: Game) -> list[Block]:
    verdict = "No winner" if p[game.winner] == NOBODY else f"Winner: {p[game.winner]}"
    rows = [
        (name, str(p[side.vp]), f"{len(on_table(p, side.units))} of {len(side.units)}", str(p[side.bonus_ap]))
        for name, side in game.sides.items()
    ]
    return [
        Note(f"{verdict}, after {counted(p[game.round], 'round')}."),
        Sheet("Sides", ("Side", "VP", "Units left", "Bonus AP"), tuple(rows)),
        *_objectives(p, game),
        *(sheets.outcome(p, side.units, name) for name, side in game.sides.items()),
    ]
