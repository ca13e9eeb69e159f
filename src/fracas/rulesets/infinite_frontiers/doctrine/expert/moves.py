"""Where the expert puts a unit. The survey ranks many places, and the best few are measured and valued again."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from math import cos, dist, sin, tau
from typing import NamedTuple

import numpy as np

from fracas.engine import Position
from fracas.errors import IllegalAnswer
from fracas.rulesets.infinite_frontiers.doctrine.expert.valuation import Standing, Valuation
from fracas.rulesets.infinite_frontiers.doctrine.goals import Goal
from fracas.rulesets.infinite_frontiers.doctrine.manoeuvre import charge, harm_on_the_way
from fracas.rulesets.infinite_frontiers.doctrine.places import Places, Spots, WithinReach
from fracas.rulesets.infinite_frontiers.doctrine.shooting import (
    Volley,
    best_fire,
    best_volley,
    price_of_firing,
    ready_weapons,
)
from fracas.rulesets.infinite_frontiers.doctrine.spending import can_take_cover
from fracas.rulesets.infinite_frontiers.doctrine.survey import Array, along_walls
from fracas.rulesets.infinite_frontiers.rules.actions import attempt
from fracas.rulesets.infinite_frontiers.rules.damage import damage_to_defeat
from fracas.rulesets.infinite_frontiers.rules.following import FallIn
from fracas.rulesets.infinite_frontiers.rules.formation import is_formed_at, station
from fracas.rulesets.infinite_frontiers.rules.geometry import has_room
from fracas.rulesets.infinite_frontiers.rules.measures import SLACK, Figure, Point, distance
from fracas.rulesets.infinite_frontiers.rules.mission import open_objectives
from fracas.rulesets.infinite_frontiers.rules.movement import Stride, allowance, other_figures
from fracas.rulesets.infinite_frontiers.rules.orders import PASS, Order, Verb, going
from fracas.rulesets.infinite_frontiers.rules.prices import price_of
from fracas.rulesets.infinite_frontiers.rules.squads import FROM_LEADER, followers, head_of
from fracas.rulesets.infinite_frontiers.rules.state import weapon_in_hand
from fracas.rulesets.infinite_frontiers.rules.targeting import Supposing

_PLACES_MEASURED = 3
_PLACES_ROUND_THE_LEADER, _GAP_FROM_THE_LEADER = 10, 0.6
# In VP, what a move must gain to be worth making.
_WORTH_MOVING = 0.01
_ROUGHNESS = 0.15
_UNAFFORDABLE = -1e9
# The four ways to spend AP at a place, a row for each.
_ATTACKS, _COVERS = np.array([[False, True, False, True], [False, False, True, True]])[:, :, None]


class Move(NamedTuple):
    """One that has been measured. Staying is `PASS`, with no stride."""

    order: Order = PASS
    price: int = 0
    stride: Stride | None = None


class Choice(NamedTuple):
    """A move, with the best use of the AP that it leaves."""

    move: Move
    worth: float
    #: The attack, if it can afford one that is worth its AP, and whether that comes before the move.
    volley: Volley
    fires_first: bool
    takes_cover: bool


class Search:
    def __init__(self, valuation: Valuation, ap: int, *, may_fire_first: bool = True) -> None:
        """`ap` is what it is free to spend."""
        self._valuation, self._ap = valuation, ap
        self._p, self._actor = p, actor = valuation.p, valuation.actor
        self._game, self._unit = actor.game, actor.unit
        self._markup, self._is_reacting = actor.markup(p), bool(actor.provokers)
        self._volley_here = self._best_fire(p, ap, None) if may_fire_first else Volley()

    def best(self, *, may_move: bool = True) -> Choice:
        """Of staying, and of the moves that it could pay for."""
        p, unit, volley, moves = self._p, self._unit, self._volley_here, list[Move]()
        can_pay = self._actor.may(p, Verb.MOVE) and self._ap >= self._markup * price_of(p, unit, Verb.MOVE)
        if may_move and can_pay and allowance(p, unit):
            if self.may_leave():
                moves += _first_measured(self._promising(), self._measured, _PLACES_MEASURED)
            if p[unit.leader] and not self._is_reacting:
                orders = self._in_formation(allowance(p, unit), price_of(p, unit, Verb.MOVE))
                moves += _first_measured(orders, self._measured, _PLACES_MEASURED - 1)
        return (
            self._best_of([Move(), *moves]) if moves or self._is_in_doubt() else Choice(Move(), 0, volley, True, False)
        )

    def may_leave(self) -> bool:
        """Whether it is worth looking all round. To react by moving, or to quit a squad, it needs something to gain."""
        p, game, unit = self._p, self._game, self._unit
        is_tied = p[unit.leader] or (self._is_reacting and followers(p, game, unit))
        if not self._is_reacting and not (is_tied and self._valuation.later_rounds):
            return True
        here, reach = game.figure(p, unit), allowance(p, unit)
        if not self._is_reacting and charge(p, self._actor):
            return True
        goals = [Goal(goal, 0) for goal in open_objectives(p, game)]
        marches = [distance(here, game.marker(p, goal.objective)) - goal.radius for goal in goals]
        if is_tied:
            return any(0 < march <= reach for march in marches) and not (
                self._is_reacting and self._valuation.later_rounds
            )
        return bool(marches) and min(marches) > 0

    def _is_in_doubt(self) -> bool:
        """Whether a unit that stays has anything to weigh: cover, or keeping a reaction for a better shot."""
        p, unit = self._p, self._unit
        self._valuation.compares_places = False
        if self._ap >= self._markup * price_of(p, unit, Verb.COVER) and can_take_cover(p, self._actor):
            return True
        turns_to_come = sum(bool(p[enemy.rank]) and not p[enemy.leader] for enemy in self._game.enemies[unit.side])
        is_short = self._ap < self._price_of(self._volley_here) * (1 + turns_to_come)
        return self._is_reacting and is_short and self._volley_here.worth > 0

    def best_alone(self) -> float:
        """The worth of the best that a follower could do with its own Move, away from its squad."""
        moves = (
            _first_measured(self._promising(), self._measured, _PLACES_MEASURED)
            if self._actor.may(self._p, Verb.MOVE)
            else []
        )
        return self._best_of([Move(), *moves]).worth

    def best_in_following(self, asked: FallIn) -> Choice | None:
        def measured(order: Order) -> Move | None:
            try:
                return Move(order, 0, asked.stride(self._p, order))
            except IllegalAnswer:
                return None

        orders = self._in_formation(
            allowance(self._p, self._unit, asked.sprinting), 0, station(self._p, asked.led, self._unit)
        )
        moves = _first_measured(orders, measured, _PLACES_MEASURED)
        return self._best_of(moves) if moves else None

    def _measured(self, order: Order) -> Move | None:
        action = attempt(self._p, self._actor, order)
        return Move(order, action.price, action.stride) if action and action.price <= self._ap else None

    def _moved(self, to: Point | None = None) -> Position:
        """The position as effects would see it after a Move."""
        p, unit = self._p, self._unit
        return (
            Supposing(p, {unit.used: p[unit.used] | {Verb.MOVE}, unit.at: to or p[unit.at]}) if unit.has_effects else p
        )

    def _promising(self) -> Iterator[Order]:
        """The moves that the survey likes best, for as long as they seem better than staying."""
        p, unit, movers = self._p, self._unit, self._valuation.movers
        move_ap, sprint_ap = (self._markup * price_of(p, unit, verb) for verb in (Verb.MOVE, Verb.SPRINT))
        can_sprint = self._actor.can_sprint(p) and self._ap >= move_ap + sprint_ap
        places = WithinReach(p, self._game, unit, min(allowance(p, mover, can_sprint) for mover in movers))
        is_far = places.cost > min(allowance(p, mover) for mover in movers)
        price = move_ap + is_far * sprint_ap
        price[0] = 0
        has_moved = np.arange(len(price)) > 0
        worth = self._estimates(places, price, has_moved) - has_moved * self._cost_of_straying()
        # IF-17: a Leader who needs no sprint makes none, and would leave the slow behind.
        worth[is_far & (places.cost <= allowance(p, unit))] = _UNAFFORDABLE
        for place, row in enumerate(np.argsort(-worth[1:], kind="stable").tolist()):
            # The survey's view from where the unit stands is rough too, so the best gets the benefit of the doubt.
            if worth[row + 1] < worth[0] - (0 if place else _ROUGHNESS):
                return
            yield places.order_for(row + 1, Verb.SPRINT if is_far[row + 1] else Verb.MOVE)

    def _in_formation(self, reach: float, price: int, *more: Point) -> Iterator[Order]:
        """Places round its Leader, and along the walls there, best first."""
        p, game, unit = self._p, self._game, self._unit
        leader = head_of(p, game, unit)
        (x, y), apart = p[leader.at], leader.radius + unit.radius
        ring, turns = apart + _GAP_FROM_THE_LEADER, np.linspace(0, tau, _PLACES_ROUND_THE_LEADER, endpoint=False)
        walls = along_walls(game.ground, unit.radius)
        points = [(round(x + ring * cos(turn), 1), round(y + ring * sin(turn), 1)) for turn in turns.tolist()]
        points += map(tuple, walls[np.hypot(*(walls - (x, y)).T) <= apart + FROM_LEADER].tolist())
        points += more
        others, here = other_figures(p, game, (unit,)), p[unit.at]
        near = (
            game.figure_at(at, unit)
            for at in points
            if dist(at, here) <= reach + SLACK and game.ground.overhang(at, unit.radius) <= 0
        )
        if figures := [figure for figure in near if has_room(game.ground, figure, others)]:
            places = Spots(p, game, unit, figures, measured=False)
            worth = self._estimates(places, np.full(len(figures), price), np.full(len(figures), True))
            ranked = (figures[row][:2] for row in np.argsort(-worth, kind="stable").tolist())
            yield from (going(at) for at in ranked if is_formed_at(p, game, leader, unit, at))

    def _cost_of_straying(self, to: Point | None = None) -> float:
        """For leaving its squad, or for a Leader's leaving its followers behind."""
        p, game, unit = self._p, self._game, self._unit
        if p[unit.leader]:
            strays = int(to is None or not is_formed_at(p, game, head_of(p, game, unit), unit, to))
        else:
            strays = self._is_reacting * (to != p[unit.at]) * len(followers(p, game, unit))
        return strays * self._valuation.weights["formation"] * min(2, self._valuation.later_rounds)

    def _standing(self, p: Position, places: Places, price: Array, has_moved: Array) -> Standing:
        can_interact = not self._is_reacting and self._actor.may(p, Verb.INTERACT)
        affords = self._ap - price >= price_of(p, self._unit, Verb.INTERACT)
        return self._valuation.standing(p, places, has_moved, affords & can_interact)

    def _estimates(self, places: Places, price: Array, has_moved: Array) -> Array:
        p, unit, here = self._p, self._unit, self._volley_here
        standing = self._standing(self._moved(), places, price, has_moved)
        fire, fire_price = np.full(len(price), here.worth), np.full(len(price), self._price_of(here))
        for weapon in () if self._is_reacting else ready_weapons(p, unit):
            ap = price_of_firing(p, unit, weapon)
            is_better = has_moved & (standing.fire[weapon] > fire) & (price + ap <= self._ap)
            fire, fire_price = np.where(is_better, standing.fire[weapon], fire), np.where(is_better, ap, fire_price)
        best: Array = self._spendings(standing, price, has_moved, fire, fire_price).max(axis=0)
        return best

    def _spendings(self, standing: Standing, price: Array, has_moved: Array, fire: Array, fire_price: Array) -> Array:
        """The worth of each place with neither an attack nor Take Cover, with an attack, with cover, and with both."""
        p, unit, valuation = self._p, self._unit, self._valuation
        stays_covered = ~has_moved & p[unit.in_cover]
        cover_ap = self._markup * price_of(p, unit, Verb.COVER)
        spare = self._ap - price - _ATTACKS * fire_price - _COVERS * cover_ap
        worth = standing.worth + _ATTACKS * fire + (_COVERS | stays_covered) * standing.cover
        can_cover = self._actor.may(p, Verb.COVER) & ~stays_covered & (standing.cover > 0)
        is_possible = (spare >= 0) & (~_COVERS | can_cover) & (~_ATTACKS | (fire > 0))
        watching = (~has_moved & p[unit.on_overwatch]) | bool(p[unit.rank])  # It can go on Overwatch in its turn.
        reserve = valuation.reserve(spare, standing, watching=watching)
        if self._is_reacting:
            is_possible &= _ATTACKS.astype(int) + _COVERS + has_moved <= 1
        elif self._actor.may(p, Verb.OVERWATCH):
            left = spare - price_of(p, unit, Verb.OVERWATCH)
            reserve = np.maximum(reserve, valuation.reserve(left, standing, watching=True))
        return np.where(is_possible, worth + reserve, _UNAFFORDABLE)

    def _best_fire(self, p: Position, ap: int, origin: Figure | None) -> Volley:
        if not self._is_reacting:
            return best_fire(p, self._actor, ap, origin, self._valuation.hit_worth)
        weapon = weapon_in_hand(p, self._unit)
        can_fire = (
            weapon
            and not origin
            and self._actor.may(p, weapon)
            and self._markup * price_of(p, self._unit, weapon) <= ap
        )
        return best_volley(p, self._actor, weapon, None, self._valuation.hit_worth) if weapon and can_fire else Volley()

    def _price_of(self, volley: Volley) -> int:
        return self._markup * price_of_firing(self._p, self._unit, volley.weapon) if volley.weapon else 0

    def _best_of(self, moves: Sequence[Move]) -> Choice:
        # Effects may depend on the very place, so they are read afresh for each.
        batches = [[move] for move in moves] if self._unit.has_effects else [moves]
        return max((choice for batch in batches for choice in self._valued(batch)), key=lambda choice: choice.worth)

    def _valued(self, moves: Sequence[Move]) -> Iterator[Choice]:
        game, unit, here = self._game, self._unit, self._volley_here
        ends = [move.stride.path[-1] if move.stride else self._p[unit.at] for move in moves]
        p, figures = self._moved(ends[0]) if moves[0].stride else self._p, [game.figure_at(end, unit) for end in ends]
        price, has_moved = np.array([move.price for move in moves]), np.array([bool(move.stride) for move in moves])
        volleys = []
        for move, figure in zip(moves, figures, strict=True):
            there = self._best_fire(p, self._ap - move.price, figure) if move.stride else here
            fires_first = here.worth >= there.worth and move.price + self._price_of(here) <= self._ap
            volleys.append(here if fires_first else there)
        standing = self._standing(p, Spots(p, game, unit, figures, measured=True), price, has_moved)
        fire, fire_price = np.array([[volley.worth, self._price_of(volley)] for volley in volleys]).T
        spendings = self._spendings(standing, price, has_moved, fire, fire_price)
        for move, end, volley, worths in zip(moves, ends, volleys, spendings.T.tolist(), strict=True):
            way = worths.index(max(worths))
            worth = worths[way] - self._cost_of_straying(end) - (self._toll(move.stride) if move.stride else 0)
            yield Choice(move, worth, volley if _ATTACKS[way, 0] else Volley(), volley is here, bool(_COVERS[way, 0]))

    def _toll(self, stride: Stride) -> float:
        """What the terrain on the way would do to it."""
        p, unit = self._p, self._unit
        share = harm_on_the_way(p, self._game, stride) / max(1, damage_to_defeat(p[unit.attributes], unit.options))
        least = self._valuation.weights["reacting_by_moving"] if self._is_reacting else _WORTH_MOVING
        return least + share * len(self._valuation.movers) * self._valuation.unit_worth(unit)


def _first_measured(orders: Iterable[Order], measured: Callable[[Order], Move | None], wanted: int) -> list[Move]:
    return list(islice(filter(None, map(measured, islice(orders, 2 * wanted))), wanted))
