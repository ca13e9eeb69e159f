"""What a move is worth, with the best use of the AP that it leaves: an attack, cover, or reactions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fracas.engine import Position, Supposing
from fracas.rulesets.infinite_frontiers.doctrine.expert.valuation import Standing, Valuation
from fracas.rulesets.infinite_frontiers.doctrine.lines import Array
from fracas.rulesets.infinite_frontiers.doctrine.manoeuvre import harm_on_the_way
from fracas.rulesets.infinite_frontiers.doctrine.places import Places, Spots
from fracas.rulesets.infinite_frontiers.doctrine.shooting import (
    Volley,
    best_fire,
    best_volley,
    price_of_firing,
    ready_weapons,
)
from fracas.rulesets.infinite_frontiers.doctrine.spending import can_take_cover
from fracas.rulesets.infinite_frontiers.rules.damage import damage_to_defeat
from fracas.rulesets.infinite_frontiers.rules.formation import is_formed_at
from fracas.rulesets.infinite_frontiers.rules.measures import Figure, Point
from fracas.rulesets.infinite_frontiers.rules.movement import Stride
from fracas.rulesets.infinite_frontiers.rules.orders import PASS, Order, Verb
from fracas.rulesets.infinite_frontiers.rules.prices import price_of
from fracas.rulesets.infinite_frontiers.rules.squads import followers, head_of
from fracas.rulesets.infinite_frontiers.rules.state import Weapon, weapon_in_hand

# In VP, what a move must gain to be worth making.
_WORTH_MOVING = 0.01
# The ways to spend AP at a place, a row for each: on neither an attack nor cover, on one, the other, both, or nothing.
_ATTACKS, _COVERS, _LIES_LOW = np.array([[0, 1, 0, 1, 0], [0, 0, 1, 1, 0], [0, 0, 0, 0, 1]], dtype=bool)[:, :, None]


class Move(NamedTuple):
    """One that has been measured."""

    order: Order
    price: int
    stride: Stride | None


STAY = Move(PASS, 0, None)


class Choice(NamedTuple):
    move: Move
    worth: float
    #: The attack, if it can afford one that is worth its AP, and whether that comes before the move.
    volley: Volley
    fires_first: bool = True
    takes_cover: bool = False
    lies_low: bool = False


class Chooser:
    """For a unit that is free to spend so many AP."""

    def __init__(self, valuation: Valuation, ap: int, *, may_fire_first: bool = True) -> None:
        self.valuation, self.ap = valuation, ap
        self._p, self._actor = valuation.p, valuation.actor
        self._game, self._unit, self._is_reacting = self._actor.game, self._actor.unit, bool(self._actor.provokers)
        self._volley_here = self._best_fire(self._p, ap, None) if may_fire_first else Volley()

    def price(self, action: Verb | Weapon) -> int:
        return self._actor.markup(self._p) * price_of(self._p, self._unit, action)

    def affords(self, action: Verb | Weapon) -> bool:
        return self.price(action) <= self.ap and self._actor.may(self._p, action)

    def best_of(self, moves: Sequence[Move]) -> Choice:
        # Effects may depend on the very place, so they are read afresh for each.
        batches = [[move] for move in moves] if self._unit.has_effects else [moves]
        choices = (choice for batch in batches for choice in self._valued(batch, with_mission=True))
        return max(choices, key=lambda choice: choice.worth)

    def staying(self) -> Choice:
        """With nowhere to go, only cover needs weighing, and keeping a reaction for a better shot."""
        p, volley = self._p, self._volley_here
        turns_to_come = sum(
            bool(p[enemy.rank]) and not p[enemy.leader] for enemy in self._game.enemies[self._unit.side]
        )
        may_wait = self._is_reacting and volley.worth and self.ap < self._price_of(volley) * (1 + turns_to_come)
        if may_wait or (self.affords(Verb.COVER) and can_take_cover(p, self._actor)):
            return next(self._valued([STAY], with_mission=False))
        return Choice(STAY, volley.worth, volley)

    def estimates(self, places: Places, price: Array, has_moved: Array) -> Array:
        """The worth of each place, at these prices, by the survey's lines of sight."""
        p, unit, here = self._p, self._unit, self._volley_here
        standing = self.valuation.standing(self._after_moving(p[unit.at]), places, has_moved)
        fire, fire_price = np.full(len(price), here.worth), np.full(len(price), self._price_of(here))
        for weapon in () if self._is_reacting else ready_weapons(p, unit):
            ap = price_of_firing(p, unit, weapon)
            is_better = has_moved & (standing.fire[weapon] > fire) & (price + ap <= self.ap)
            fire, fire_price = np.where(is_better, standing.fire[weapon], fire), np.where(is_better, ap, fire_price)
        best: Array = self._spendings(standing, price, has_moved, fire, fire_price).max(axis=0)
        return best + self._mission(places, price)

    def cost_of_straying(self, to: Point | None = None) -> float:
        """For leaving its squad, or for a Leader's leaving its followers behind. None is somewhere far off."""
        p, game, unit = self._p, self._game, self._unit
        if p[unit.leader]:
            strays = int(to is None or not is_formed_at(p, game, head_of(p, game, unit), unit, to))
        else:
            strays = len(followers(p, game, unit)) if self._is_reacting and to != p[unit.at] else 0
        return strays * self.valuation.weights["formation"] * min(2, self.valuation.later_rounds)

    def _after_moving(self, to: Point) -> Position:
        """The position as effects would see it."""
        p, unit = self._p, self._unit
        return Supposing(p, {unit.used: p[unit.used] | {Verb.MOVE}, unit.at: to}) if unit.has_effects else p

    def _mission(self, places: Places, price: Array) -> Array:
        may_interact = not self._is_reacting and self._actor.may(self._p, Verb.INTERACT)
        return self.valuation.plan.worth(places, (price + self.price(Verb.INTERACT) <= self.ap) & may_interact)

    def _spendings(self, standing: Standing, price: Array, has_moved: Array, fire: Array, fire_price: Array) -> Array:
        """The worth of each place, in each way of spending AP."""
        p, unit, valuation = self._p, self._unit, self.valuation
        stays_covered = ~has_moved & p[unit.in_cover]
        spare = self.ap - price - _ATTACKS * fire_price - _COVERS * self.price(Verb.COVER)
        worth = standing.worth + _ATTACKS * fire + (_COVERS | stays_covered) * standing.cover
        can_cover = self._actor.may(p, Verb.COVER) & ~stays_covered & (standing.cover > 0)
        is_possible = (spare >= 0) & (~_COVERS | can_cover) & (~_ATTACKS | (fire > 0))
        watching = (~has_moved & p[unit.on_overwatch]) | bool(p[unit.rank])  # It can go on Overwatch in its turn.
        reserve = valuation.reserve(spare, standing, watching=watching) + _LIES_LOW * standing.lying_low
        if self._is_reacting:
            is_possible &= _ATTACKS.astype(int) + _COVERS + has_moved <= 1
        elif self._actor.may(p, Verb.OVERWATCH):
            reserve = np.maximum(
                reserve, valuation.reserve(spare - self.price(Verb.OVERWATCH), standing, watching=True)
            )
        return np.where(is_possible, worth + reserve, -np.inf)

    def _best_fire(self, p: Position, ap: int, origin: Figure | None) -> Volley:
        """A reaction is one action, so it can neither follow a move nor draw a weapon."""
        if not self._is_reacting:
            return best_fire(p, self._actor, ap, origin, self.valuation.hit_worth)
        if origin or not (weapon := weapon_in_hand(p, self._unit)) or not self.affords(weapon):
            return Volley()
        return best_volley(p, self._actor, weapon, None, self.valuation.hit_worth)

    def _price_of(self, volley: Volley) -> int:
        return self._actor.markup(self._p) * price_of_firing(self._p, self._unit, volley.weapon) if volley.weapon else 0

    def _valued(self, moves: Sequence[Move], *, with_mission: bool) -> Iterator[Choice]:
        game, unit, here = self._game, self._unit, self._volley_here
        ends = [move.stride.path[-1] if move.stride else self._p[unit.at] for move in moves]
        p = self._after_moving(ends[0]) if moves[0].stride else self._p
        figures = [game.figure_at(end, unit) for end in ends]
        price, has_moved = np.array([move.price for move in moves]), np.array([bool(move.stride) for move in moves])
        volleys = []
        for move, figure in zip(moves, figures, strict=True):
            there = self._best_fire(p, self.ap - move.price, figure) if move.stride else here
            fires_first = here.worth >= there.worth and move.price + self._price_of(here) <= self.ap
            volleys.append(here if fires_first else there)
        places = Spots(p, game, unit, figures, measured=True)
        fire, fire_price = np.array([[volley.worth, self._price_of(volley)] for volley in volleys]).T
        spendings = self._spendings(self.valuation.standing(p, places, has_moved), price, has_moved, fire, fire_price)
        if with_mission:
            spendings += self._mission(places, price)
        for move, end, volley, worths in zip(moves, ends, volleys, spendings.T.tolist(), strict=True):
            way = worths.index(max(worths))
            worth = worths[way] - self.cost_of_straying(end) - (self._toll(move.stride) if move.stride else 0)
            attack = volley if _ATTACKS[way, 0] else Volley()
            yield Choice(move, worth, attack, volley is here, _COVERS.item(way), _LIES_LOW.item(way))

    def _toll(self, stride: Stride) -> float:
        """What any move must gain, and what the terrain on the way would do."""
        p, unit, valuation = self._p, self._unit, self.valuation
        share = harm_on_the_way(p, self._game, stride) / max(1, damage_to_defeat(p[unit.attributes], unit.options))
        least = valuation.weights["reacting_by_moving"] if self._is_reacting else _WORTH_MOVING
        return least + share * len(valuation.movers) * valuation.unit_worth(unit)
