"""Places that a unit might stand at, and how each lies to each enemy."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from math import hypot

import numpy as np

from fracas.engine import Position
from fracas.rulesets.infinite_frontiers.doctrine.lines import Array, for_range, lines_between
from fracas.rulesets.infinite_frontiers.doctrine.survey import survey_for
from fracas.rulesets.infinite_frontiers.rules.difficulty import TAKING_COVER
from fracas.rulesets.infinite_frontiers.rules.game import Game
from fracas.rulesets.infinite_frontiers.rules.geometry.ground import touched
from fracas.rulesets.infinite_frontiers.rules.measures import Figure, distance
from fracas.rulesets.infinite_frontiers.rules.movement import allowance, other_figures
from fracas.rulesets.infinite_frontiers.rules.orders import Order, Verb, going
from fracas.rulesets.infinite_frontiers.rules.squads import followers
from fracas.rulesets.infinite_frontiers.rules.state import Unit


def movers_with(p: Position, game: Game, unit: Unit) -> list[Unit]:
    """The unit, and those followers who could come along."""
    return [unit, *(follower for follower in followers(p, game, unit) if allowance(p, follower))]


def pace_of(p: Position, movers: Sequence[Unit], sprinting: bool = False) -> int:
    return min([allowance(p, mover, sprinting) for mover in movers])


class Places(ABC):
    """Arrays end in an axis for the places. Before that, most have one for the enemies."""

    #: The posts that stand in for them.
    posts: Array

    def __init__(self, p: Position, game: Game, unit: Unit) -> None:
        self.game, self.unit, self.survey = game, unit, survey_for(game)
        self.here, self.enemies = game.figure(p, unit), game.enemies_of(p, unit)
        self._enemy_posts = list(map(self.survey.nearest, self.enemies.values()))

    def _rate(self, p: Position, away: Array, lines: Array) -> None:
        by_range = for_range(away)
        self.away, self.out, self.back = away, lines[:, 0], lines[:, 1]
        #: The lines of its attacks, and of the enemies' if it does not Take Cover.
        self.to_hit, self.to_be_hit = by_range + self.out, by_range + self.back
        if any(stances := [TAKING_COVER * p[enemy.in_cover] for enemy in self.enemies]):
            self.to_hit += np.array(stances)[:, None]

    @abstractmethod
    def away_from(self, figures: Collection[Figure]) -> Array:
        """From each of these figures to the unit's base at each place."""

    @abstractmethod
    def touch_terrain(self) -> Array:
        """Whether a unit there could Take Cover."""

    def march_to(self, post: int) -> Array:
        """From each place, round the terrain."""
        return self.survey.march(post).take(self.posts)

    def march_to_enemy(self) -> Array:
        """To the one that is now nearest."""
        return self.march_to(min(self._enemy_posts, key=self.survey.travel(self.survey.nearest(self.here)).item))


class WithinReach(Places):
    """The first is where the unit stands. Then come the posts within reach, and a charge at each enemy in reach."""

    def __init__(self, p: Position, game: Game, movers: Sequence[Unit], can_sprint: bool) -> None:
        """The first of the movers leads, and all go at the pace of the slowest."""
        super().__init__(p, game, unit := movers[0])
        self.pace, targets, radius = pace_of(p, movers), self._enemy_posts, unit.radius
        reach = pace_of(p, movers, sprinting=True) if can_sprint else self.pace
        self.posts, self.cost, costs = self.survey.within(self.here, reach)
        self._first_charge, self._others = len(self.posts), other_figures(p, game, unit)
        self._charged = [row for row, post in enumerate(targets) if costs.item(post) <= reach + radius]
        if charges := [targets[row] for row in self._charged]:
            self.posts = np.concatenate((self.posts, charges))
            self.cost = np.concatenate((self.cost, costs.take(charges) - radius))
        self.is_far, away = self.cost > self.pace, self.away_from(self.enemies.values())
        for place, row in enumerate(self._charged, self._first_charge):
            away[row, place] = 0
        self._rate(p, away, self.survey.lines(targets, self.posts))

    def touch_terrain(self) -> Array:
        return self.survey.touches_terrain.take(self.posts)

    def away_from(self, figures: Collection[Figure]) -> Array:
        here, away_from = self.here, self.survey.away_from
        away: Array = np.array([away_from(figure, here.radius) for figure in figures]).take(self.posts, axis=1)
        away[:, 0] = [distance(here, figure) for figure in figures]
        return away

    def order_for(self, place: int) -> Order | None:
        """To go there, unless somebody is in that place."""
        verb = Verb.SPRINT if self.is_far[place] else Verb.MOVE
        if place >= self._first_charge:
            return Order(verb, (list(self.enemies)[self._charged[place - self._first_charge]].name,))
        post, radius = self.survey.posts[self.posts[place]], self.unit.radius
        is_taken = any(hypot(post.x - other.x, post.y - other.y) - other.radius < radius for other in self._others)
        return None if is_taken else going(post.point, verb)


class Spots(Places):
    """Any places. Their lines of fire are measured, or else taken from the nearest posts."""

    def __init__(self, p: Position, game: Game, unit: Unit, figures: Sequence[Figure], *, measured: bool) -> None:
        super().__init__(p, game, unit)
        ground, enemies, self._figures = game.ground, self.enemies.values(), figures
        self.posts = np.array(list(map(self.survey.nearest, figures)))
        if measured:
            lines = np.array([[lines_between(ground, at, enemy) for at in figures] for enemy in enemies]).swapaxes(1, 2)
        else:
            lines = self.survey.lines(self._enemy_posts, self.posts)
        self._rate(p, self.away_from(enemies), lines)

    def away_from(self, figures: Collection[Figure]) -> Array:
        return np.array([[distance(at, figure) for at in self._figures] for figure in figures])

    def touch_terrain(self) -> Array:
        return np.array([bool(touched(self.game.ground, figure)) for figure in self._figures])
