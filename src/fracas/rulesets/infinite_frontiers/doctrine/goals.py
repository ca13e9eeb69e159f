"""Which objective a unit or squad goes for."""

from math import ceil
from typing import NamedTuple

from fracas.engine import Position
from fracas.rulesets.infinite_frontiers.doctrine.shooting import VP_WORTH
from fracas.rulesets.infinite_frontiers.doctrine.survey import survey_for
from fracas.rulesets.infinite_frontiers.rules.game import Game, Objective
from fracas.rulesets.infinite_frontiers.rules.initiative import heads
from fracas.rulesets.infinite_frontiers.rules.mission import ARMS_LENGTH, holding, is_there_for_the_taking
from fracas.rulesets.infinite_frontiers.rules.movement import allowance
from fracas.rulesets.infinite_frontiers.rules.squads import head_of
from fracas.rulesets.infinite_frontiers.rules.state import Unit, is_able
from fracas.rulesets.infinite_frontiers.rules.terms import ObjectiveKind

# What is left of an objective's worth for each friend who is nearer to it, and if friends hold it safely.
_SECOND_COMER = {ObjectiveKind.HOLD: 0.6, ObjectiveKind.DEVICE: 0.3, ObjectiveKind.ITEM: 0.3}
_ALREADY_HELD = 0.25
_CHANCE_OF_HOLDING = 0.45


class Goal(NamedTuple):
    objective: Objective
    #: Hit points for being there in this round.
    prize: float

    @property
    def radius(self) -> float:
        return self.objective.radius if self.objective.kind is ObjectiveKind.HOLD else ARMS_LENGTH


def goal_for(p: Position, game: Game, head: Unit) -> Goal | None:
    """The objective that pays best for the turns that it takes to get there, leaving each to the nearest friend."""
    survey, best, most = survey_for(game), None, 0.0
    friends = [unit for unit in heads(p, game.sides[head.side]) if unit is not head and is_able(p, unit)]
    posts = [survey.nearest(game.figure(p, unit)) for unit in (head, *friends)]
    rounds_left = game.rounds - p[game.round] + 1
    for objective in game.objectives.values():
        is_held = objective.kind is ObjectiveKind.HOLD
        if not (is_held or is_there_for_the_taking(p, objective)):
            continue
        own, *costs = survey.travel(survey.nearest(game.marker(p, objective)))[posts].tolist()
        turns = max(0.0, own - Goal(objective, 0).radius) / allowance(p, head)
        if turns > rounds_left + 0.3:
            continue
        nearer_friends = 0 if is_held and not turns else sum(cost < own for cost in costs)
        prize = VP_WORTH * objective.vp * _SECOND_COMER[objective.kind] ** nearer_friends
        if is_held and _is_safe(p, game, objective, head):
            prize *= _ALREADY_HELD
        payments = _CHANCE_OF_HOLDING * max(1, rounds_left + 1 - max(1, ceil(turns))) if is_held else 1
        if (worth := prize * payments / (1 + turns)) > most:
            best, most = Goal(objective, prize), worth
    return best


def _is_safe(p: Position, game: Game, objective: Objective, head: Unit) -> bool:
    """Whether the side would hold it with one to spare, without this unit or squad."""
    others = [unit for unit in holding(p, game, objective) if head_of(p, game, unit) is not head]
    return 2 * sum(unit.side == head.side for unit in others) > len(others) + 1
