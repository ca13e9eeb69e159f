"""Which objective a unit or squad goes for."""

from collections.abc import Mapping
from math import ceil
from typing import NamedTuple

from fracas.engine import Position
from fracas.rulesets.infinite_frontiers.doctrine.shooting import VP_WORTH
from fracas.rulesets.infinite_frontiers.doctrine.survey import survey_for
from fracas.rulesets.infinite_frontiers.rules.game import Game, Objective
from fracas.rulesets.infinite_frontiers.rules.measures import Figure
from fracas.rulesets.infinite_frontiers.rules.mission import holding, open_objectives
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


def goal_for(p: Position, game: Game, head: Unit) -> Goal | None:
    """The objective that pays best for the turns that it takes to get there, leaving each to the nearest friend."""
    if not (objectives := open_objectives(p, game)):
        return None
    survey, friends, best, most = survey_for(game), game.friends_of(p, head), None, 0.0
    posts = [survey.nearest(at) for unit, at in friends.items() if not p[unit.leader] and is_able(p, unit)]
    here, pace, rounds_left = survey.nearest(friends[head]), allowance(p, head), game.rounds - p[game.round] + 1
    for objective, marker in objectives.items():
        cost_from, is_held = survey.travel(survey.nearest(marker)).item, objective.is_held
        turns = max(0.0, (own := cost_from(here)) - objective.reach) / pace
        if turns > rounds_left + 0.3:
            continue
        nearer_friends = 0 if is_held and not turns else sum([cost_from(post) < own for post in posts])
        prize = VP_WORTH * objective.vp * _SECOND_COMER[objective.kind] ** nearer_friends
        if is_held and _is_safe(p, game, objective, head, friends):
            prize *= _ALREADY_HELD
        payments = _CHANCE_OF_HOLDING * max(1, rounds_left + 1 - max(1, ceil(turns))) if is_held else 1
        if (worth := prize * payments / (1 + turns)) > most:
            best, most = Goal(objective, prize), worth
    return best


def _is_safe(p: Position, game: Game, objective: Objective, head: Unit, friends: Mapping[Unit, Figure]) -> bool:
    """Whether the side would hold it with one to spare, without this unit or squad."""
    spare = len([unit for unit in holding(p, game, objective, friends) if head_of(p, game, unit) is not head]) - 1
    return spare > 0 and spare > len(holding(p, game, objective, game.enemies_of(p, head)))
