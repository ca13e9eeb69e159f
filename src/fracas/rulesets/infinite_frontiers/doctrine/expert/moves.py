"""Where the expert puts a unit. The survey ranks many places, and the best few are measured and valued again."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from math import dist

import numpy as np

from fracas.errors import IllegalAnswer
from fracas.rulesets.infinite_frontiers.doctrine.expert.choices import STAY, Choice, Chooser, Move
from fracas.rulesets.infinite_frontiers.doctrine.manoeuvre import charge
from fracas.rulesets.infinite_frontiers.doctrine.places import Spots, WithinReach, pace_of
from fracas.rulesets.infinite_frontiers.doctrine.survey import along_walls
from fracas.rulesets.infinite_frontiers.rules.actions import attempt
from fracas.rulesets.infinite_frontiers.rules.following import FallIn
from fracas.rulesets.infinite_frontiers.rules.formation import RING_GAPS, is_formed_at, places_round, station
from fracas.rulesets.infinite_frontiers.rules.game import Objective
from fracas.rulesets.infinite_frontiers.rules.geometry.routes import has_room
from fracas.rulesets.infinite_frontiers.rules.measures import SLACK, Point, distance, within
from fracas.rulesets.infinite_frontiers.rules.mission import open_objectives
from fracas.rulesets.infinite_frontiers.rules.movement import allowance, other_figures
from fracas.rulesets.infinite_frontiers.rules.orders import Order, Verb, going
from fracas.rulesets.infinite_frontiers.rules.squads import FROM_LEADER, followers, head_of

_PLACES_TRIED, _PLACES_MEASURED = 6, 3
# The survey's view from where the unit stands is rough too, so its best move gets this benefit of the doubt, in VP.
_ROUGHNESS = 0.15


def best_choice(chooser: Chooser) -> Choice:
    """Of staying, and of the moves that it could pay for."""
    p, (_, unit, provokers) = chooser.valuation.p, chooser.valuation.actor
    moves = moves_afield(chooser) if may_go_afield(chooser) else []
    if p[unit.leader] and not provokers and chooser.affords(Verb.MOVE):
        moves += _measured(chooser, _in_formation(chooser, allowance(p, unit), chooser.price(Verb.MOVE)))
    return chooser.best_of([STAY, *moves]) if moves else chooser.staying()


def may_go_afield(chooser: Chooser) -> bool:
    """Whether it is worth looking all round. To react by moving, or to quit a squad, a unit needs something to gain."""
    p, actor = chooser.valuation.p, chooser.valuation.actor
    game, unit, provokers = actor
    is_in_a_squad = p[unit.leader] or (provokers and followers(p, game, unit))
    is_tied = is_in_a_squad and chooser.valuation.later_rounds
    if not provokers and (not is_tied or charge(p, actor)):
        return True
    marches = _marches(chooser).values()
    if is_in_a_squad:
        return not (provokers and is_tied) and any(0 < march <= allowance(p, unit) for march in marches)
    return bool(marches) and min(marches) > 0


def moves_afield(chooser: Chooser) -> list[Move]:
    """The survey's costs are rough, so it also tries straight for each objective that it might just get to."""
    p, (game, unit, _) = chooser.valuation.p, chooser.valuation.actor
    if not chooser.affords(Verb.MOVE) or not allowance(p, unit):
        return []
    moves, movers = _measured(chooser, _promising(chooser)), chooser.valuation.movers
    stops = [game.figure_at(move.stride.path[-1], unit) for move in moves if move.stride]
    for goal, march in _marches(chooser).items():
        is_tried = any(within(goal.reach, stop, game.marker(p, goal)) for stop in stops)
        if 0 < march <= pace_of(p, movers, sprinting=True) and not is_tried:
            verb = Verb.MOVE if march <= pace_of(p, movers) else Verb.SPRINT
            moves += _measured(chooser, [Order(verb, (goal.name,))])
    return moves


def _marches(chooser: Chooser) -> dict[Objective, float]:
    """As the crow flies, to each objective at which VP are still to be had."""
    p, (game, unit, _) = chooser.valuation.p, chooser.valuation.actor
    here, goals = game.figure(p, unit), open_objectives(p, game)
    return {goal: distance(here, marker) - goal.reach for goal, marker in goals.items() if goal.vp}


def moves_in_following(chooser: Chooser, asked: FallIn) -> list[Move]:
    p, moves = chooser.valuation.p, list[Move]()
    orders = _in_formation(chooser, allowance(p, asked.unit, asked.sprinting), 0, station(p, asked.led, asked.unit))
    for order in islice(orders, _PLACES_TRIED):
        with suppress(IllegalAnswer):
            moves.append(Move(order, 0, asked.stride(p, order)))
        if len(moves) == _PLACES_MEASURED:
            break
    return moves


def _measured(chooser: Chooser, orders: Iterable[Order]) -> list[Move]:
    """The first few that can be done."""
    actions = (attempt(chooser.valuation.p, chooser.valuation.actor, order) for order in islice(orders, _PLACES_TRIED))
    affordable = (action for action in actions if action and action.price <= chooser.ap)
    return [Move(action.order, action.price, action.stride) for action in islice(affordable, _PLACES_MEASURED)]


def _promising(chooser: Chooser) -> Iterator[Order]:
    """The moves that the survey likes best, for as long as they seem better than staying."""
    p, actor, movers = chooser.valuation.p, chooser.valuation.actor, chooser.valuation.movers
    move_ap, sprint_ap = chooser.price(Verb.MOVE), chooser.price(Verb.SPRINT)
    places = WithinReach(p, actor.game, movers, actor.can_sprint(p) and chooser.ap >= move_ap + sprint_ap)
    is_far, has_moved = places.is_far, np.arange(len(places.cost)) > 0
    price = has_moved * (move_ap + is_far * sprint_ap)
    worth = chooser.estimates(places, price, has_moved) - has_moved * chooser.cost_of_straying()
    # IF-17: a Leader who needs no sprint makes none, and would leave the slow behind.
    worth[is_far & (places.cost <= allowance(p, actor.unit))] = -np.inf
    doubt = _ROUGHNESS
    for place in (1 + np.argsort(-worth[1:], kind="stable")).tolist():
        if worth[place] < worth[0] - doubt:
            return
        if order := places.order_for(place):
            doubt = 0
            yield order


def _in_formation(chooser: Chooser, reach: float, price: int, *more: Point) -> Iterator[Order]:
    """Places round a follower's Leader, and along the walls there, best first."""
    p, (game, unit, _) = chooser.valuation.p, chooser.valuation.actor
    leader, walls = head_of(p, game, unit), along_walls(game.ground, unit.radius)
    by_walls = walls[np.hypot(*(walls - p[leader.at]).T) <= leader.radius + unit.radius + FROM_LEADER].tolist()
    ring = places_round(game.ground, game.figure(p, leader), unit.radius, RING_GAPS[0])
    points = [at for at in (*ring, *map(tuple, by_walls), *more) if dist(at, p[unit.at]) <= reach + SLACK]
    others = other_figures(p, game, unit)
    on_table = (game.figure_at(at, unit) for at in points if game.ground.overhang(at, unit.radius) <= 0)
    if figures := [figure for figure in on_table if has_room(game.ground, figure, others)]:
        places = Spots(p, game, unit, figures, measured=False)
        worth = chooser.estimates(places, np.full(len(figures), price), np.full(len(figures), True))
        ranked = (figures[row].point for row in np.argsort(-worth, kind="stable").tolist())
        yield from (going(at) for at in ranked if is_formed_at(p, game, leader, unit, at))
