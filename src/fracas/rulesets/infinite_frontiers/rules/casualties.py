"""What follows from damage on a table: the defeated are removed, and the rest may have to check morale."""

from collections.abc import Iterable

from fracas.engine import Board, Position, query, step
from fracas.rulesets.infinite_frontiers.rules.game import Game
from fracas.rulesets.infinite_frontiers.rules.geometry import in_sight
from fracas.rulesets.infinite_frontiers.rules.measures import within
from fracas.rulesets.infinite_frontiers.rules.mission import check_for_a_winner, remove
from fracas.rulesets.infinite_frontiers.rules.morale import FRIENDS_WITHIN, check_morale, must_check
from fracas.rulesets.infinite_frontiers.rules.squads import leave_squad
from fracas.rulesets.infinite_frontiers.rules.state import Unit, UnitState, happens_to


def remove_defeated(t: Board, game: Game, units: Iterable[Unit]) -> None:
    """Of those who have just been hit."""
    if defeated := [unit for unit in units if t[unit.state] is UnitState.DEFEATED]:
        for unit in defeated:
            t[unit.fell_this_round] = True
            remove(t, game, unit)
        check_for_a_winner(t, game)


@step("IF-44")
def check_morale_if_due(t: Board, game: Game, unit: Unit) -> None:
    if not must_check(t, unit):
        return
    check_morale(t, unit, _fallen_friends(t, game, unit))
    if t[unit.state] is UnitState.BROKEN:
        t[unit.in_cover] = t[unit.on_overwatch] = False
        leave_squad(t, game, unit)
    happens_to(t, unit, "morale")


@query
def _fallen_friends(p: Position, game: Game, unit: Unit) -> int:
    """IF-45: those defeated this round, measured and seen where they fell."""
    here = game.figure(p, unit)
    fallen = [game.figure(p, friend) for friend in game.sides[unit.side].units if p[friend.fell_this_round]]
    return sum(within(FRIENDS_WITHIN, here, there) and in_sight(game.ground, here, there) for there in fallen)
