"""A side's plan: which objective each unit or squad is for, and so what any place is worth to the mission.

Arrays end in an axis for the open objectives and one for the rounds to come. A unit's *presence* is how surely it will
be at an objective by the end of a round.
"""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from fracas.engine import Position
from fracas.engine.weights import Weights
from fracas.rulesets.infinite_frontiers.doctrine.lines import Array
from fracas.rulesets.infinite_frontiers.doctrine.places import Places, pace_of
from fracas.rulesets.infinite_frontiers.doctrine.survey import survey_for
from fracas.rulesets.infinite_frontiers.rules.game import Game
from fracas.rulesets.infinite_frontiers.rules.measures import distance
from fracas.rulesets.infinite_frontiers.rules.mission import open_objectives
from fracas.rulesets.infinite_frontiers.rules.movement import allowance
from fracas.rulesets.infinite_frontiers.rules.state import Unit, is_able

_ROUNDS_AHEAD = 6
_SHORTEST_MARCH = 0.5
# How much less likely an enemy is to make for an objective, in log-odds, for each turn that it lies away.
_ENEMY_NEARNESS = 3
# Of a device's or an item's VP, the share that is lost with each round's delay, even with no enemy near.
_HURRY = 0.1


class Plan:
    """For some movers, who go together. The rest of their side is counted on to do its part."""

    def __init__(self, p: Position, game: Game, movers: Sequence[Unit], weights: Weights) -> None:
        self._weights, self._movers, self._survey = weights, len(movers), survey_for(game)
        goals = {goal: marker for goal, marker in open_objectives(p, game).items() if goal.vp}
        self._markers = list(goals.values())
        if not goals:
            return
        self._travel = np.array([self._survey.march(self._survey.nearest(marker)) for marker in self._markers]).T
        self._radii = np.array([goal.reach for goal in goals])
        self._is_held = np.array([goal.is_held for goal in goals])
        self._rounds = np.arange(min(_ROUNDS_AHEAD, game.rounds - p[game.round] + 1))
        self._pace, self._has_a_turn = max(1, pace_of(p, movers)), bool(p[movers[0].rank])

        units = [unit for unit in game.units.values() if is_able(p, unit)]
        figures = [game.figure(p, unit) for unit in units]
        away = np.array([[distance(figure, marker) for marker in self._markers] for figure in figures])
        radii = np.array([[unit.radius] for unit in units])
        marches = self._marches(away, radii, list(map(self._survey.nearest, figures)))
        turns = marches / np.array([[max(1, allowance(p, unit))] for unit in units])
        has_a_turn = np.array([bool(p[unit.rank]) or unit in movers for unit in units])
        presence = self._presence(turns, self._rounds + has_a_turn[:, None, None])
        is_ours = np.array([unit.side == movers[0].side for unit in units])
        self._reckon_with(presence[~is_ours], turns[~is_ours], np.array([goal.vp for goal in goals]))
        heads = [None if unit in movers else p[unit.leader] or unit.name for unit in compress(units, is_ours)]
        self._friends = self._share_out(presence[is_ours], heads, has_a_turn[is_ours])

    def _marches(self, away: Array, radius: Array | float, posts: Sequence[int] | Array) -> Array:
        """From each place to within each objective's radius: 0 only for those that are inside."""
        march = np.maximum(np.maximum(away, self._travel[posts] - radius) - self._radii, _SHORTEST_MARCH)
        return np.where(away <= self._radii, 0, march)

    def _presence(self, turns: Array, moves: Array) -> Array:
        turns = turns[..., None]
        on_the_way = np.minimum(np.maximum(moves - turns + 0.5, 0), 1) * (moves > 0) * self._weights["arriving"]
        return np.where(turns == 0, 1, on_the_way / (1 + 0.05 * turns))

    def _reckon_with(self, presence: Array, turns: Array, vp: Array) -> None:
        """Enemies are taken to make for what is near and dear."""
        weights = self._weights
        liking = vp * np.exp(_ENEMY_NEARNESS * (turns.min(axis=1, keepdims=True) - turns))
        expected = presence * (weights["enemies_come"] * liking / liking.sum(axis=1, keepdims=True))[..., None]
        doubt = (expected[..., 0] * (turns > 0)).sum(axis=0)
        expected[..., 0][turns == 0] = 1
        self._enemies = expected.sum(axis=0)
        self._sharpness = weights["sharpness"] / np.sqrt(1 + self._rounds + doubt[:, None])
        # To take a prize just before the enemy would is a swing of twice its VP.
        taken = np.minimum(self._enemies, 1)
        race = np.full(taken.shape, _HURRY)
        race[:, :-1] += 2 * (taken[:, 1:] - taken[:, :-1])
        race[:, 0] += 2 * taken[:, 0]
        race[:, -1] += 1 - taken[:, -1]
        holding = weights["holding"] * weights["patience"] ** self._rounds
        self._stakes = vp[:, None] * np.where(self._is_held[:, None], holding, weights["taking"] * race)

    def _payoff(self, presence: Array) -> Array:
        """The VP to be expected of each objective, with so many of the side there."""
        majority = np.tanh(self._sharpness * (presence - self._enemies))
        shares = np.where(self._is_held[:, None], majority, np.minimum(presence, 1))
        payoff: Array = (shares * self._stakes).sum(axis=-1)
        return payoff

    def _share_out(self, presence: Array, heads: Sequence[str | None], has_a_turn: Array) -> Array:
        """Whoever adds most picks first. Gives the presence of all but the movers, whose head is None."""
        settled: Array = np.zeros(presence.shape[1:])
        settled[:, 0] = presence[~has_a_turn, :, 0].sum(axis=0) * self._is_held
        presence[~has_a_turn, :, 0] = 0
        groups = list(dict.fromkeys(heads))
        waiting = np.array([[head == group for head in heads] for group in groups]) @ presence.reshape(len(heads), -1)
        waiting, of_movers = waiting.reshape(-1, *settled.shape), np.zeros(settled.shape)
        for _ in groups:
            gains = self._payoff(settled + waiting) - self._payoff(settled)
            group, goal = divmod(int(gains.argmax()), len(settled))
            settled[goal] += waiting[group, goal]
            if groups[group] is None:
                of_movers[goal] += waiting[group, goal]
            waiting[group] = 0
        friends: Array = settled - of_movers
        return friends

    def worth(self, places: Places, can_interact: Array) -> Array:
        """What the movers add at each place, to whichever objective they serve best from there."""
        if not self._markers:
            return np.zeros(len(places.posts))
        marches = self._marches(places.away_from(self._markers).T, places.unit.radius, places.posts)
        marches = np.maximum(marches, _SHORTEST_MARCH * ~(self._is_held | can_interact[:, None]))
        presence = self._presence(marches / self._pace, self._rounds + self._has_a_turn)
        with_them = self._friends + presence * np.where(self._is_held, self._movers, 1)[:, None]
        best: Array = (self._payoff(with_them) - self._payoff(self._friends)).max(axis=1)
        return best
