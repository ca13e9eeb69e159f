"""A side's chance of winning, at a glance. Nothing on this table is secret, so it reads the whole position."""

from collections.abc import Mapping
from functools import lru_cache
from math import sqrt, tanh

from fracas.engine import Position
from fracas.engine.weights import fitted_for
from fracas.rulesets.infinite_frontiers.rules.game import Game, Objective, on_table
from fracas.rulesets.infinite_frontiers.rules.measures import distance
from fracas.rulesets.infinite_frontiers.rules.mission import is_there_for_the_taking
from fracas.rulesets.infinite_frontiers.rules.movement import BASE_MOVE
from fracas.rulesets.infinite_frontiers.rules.state import Unit, is_able
from fracas.rulesets.infinite_frontiers.rules.terms import Band

FITTED = fitted_for(__package__)

_USUAL_ARMOR = 2
_BY_RANGE = {Band.MELEE: 0.5, Band.CLOSE: 0.7, Band.MEDIUM: 0.9, Band.LONG: 1.0}
# Rounds beyond these add nothing more to what a stronger force can expect.
_ROUNDS_THAT_COUNT = 6


def firepower(unit: Unit) -> float:
    """Roughly, dice times damage for its best weapon, when it is unhurt."""
    return max(
        (
            (getattr(unit.full, weapon.attribute) + unit.talent(weapon.talent) + weapon.shots)
            * max(1, weapon.damage - max(0, _USUAL_ARMOR - weapon.apen))
            * _BY_RANGE[weapon.range]
            for weapon in unit.weapons.values()
        ),
        default=0,
    )


@lru_cache(maxsize=8)
def firepower_in(game: Game) -> Mapping[Unit, float]:
    """With the game's average unit as 1."""
    powers = {unit: firepower(unit) for unit in game.units.values()}
    mean = sum(powers.values()) / len(powers) or 1
    return {unit: power / mean for unit, power in powers.items()}


def chance_of_winning(p: Position, game: Game, side: str) -> float:
    """Among three sides or four, the chance of beating each of the others is taken to be independent."""
    if game.is_won(p) or not on_table(p, game.sides[side].units):
        return float(p[game.winner] == side)
    chance = 1.0
    for rival in game.sides.values():
        if rival.name != side and on_table(p, rival.units):
            chance *= FITTED.chance_of_winning(features(p, game, side, rival.name))
    return chance


def features(p: Position, game: Game, side: str, rival: str) -> dict[str, float]:
    """Leads over a rival. Those in VP are divided by how far the score may yet swing."""
    ours, theirs = (on_table(p, game.sides[name].units) for name in (side, rival))
    scorings = game.rounds - max(1, p[game.round]) + 1
    waiting = sum(bool(p[unit.rank]) for unit in ours + theirs) / len(ours + theirs)
    is_between_rounds = not waiting and not any(p[unit.ap] for unit in ours + theirs)
    time = min(_ROUNDS_THAT_COUNT, scorings - 1 + (1 if is_between_rounds else waiting))
    own, other = _assets(p, game, ours), _assets(p, game, theirs)
    lead = {name: own[name] - other[name] for name in own}
    edge = lead["strength"] / (own["strength"] + other["strength"] or 1)
    in_vp = {
        "vp": p[game.sides[side].vp] - p[game.sides[rival].vp],
        "wounds": lead["wounds"] * min(1, time + 0.2),
        "broken": lead["broken"] * min(1, time),
        "ap": lead["ap"],
        "cover": lead["cover"] * min(1, time),
        "strength": lead["strength"] * time,
        **dict.fromkeys(("held_now", "held_later", "strength_to_hold", "carried", "within_reach"), 0.0),
    }
    swing = 0.2 + 0.04 * time * sum(unit.vp**2 for unit in ours + theirs)
    for goal in game.objectives.values():
        if goal.is_held:
            (now, later), (their_now, their_later) = (_presence(p, game, goal, units, time) for units in (ours, theirs))
            in_vp["held_now"] += goal.vp * tanh(1.5 * (now - their_now))
            in_vp["held_later"] += goal.vp * (scorings - 1) * tanh(0.7 * (later - their_later))
            in_vp["strength_to_hold"] += goal.vp * (scorings - 1) * edge
            swing += goal.vp**2 * (0.2 * min(1, time) + 0.15 * (scorings - 1) ** 2)
        elif is_there_for_the_taking(p, goal):
            first, second = (min([*_turns_to(p, game, goal, units).values(), time + 1]) for units in (ours, theirs))
            in_vp["within_reach"] += goal.vp * tanh(2 * (second - first))
            swing += 0.5 * goal.vp**2 * min(1, time)
        elif p[goal.carrier]:
            in_vp["carried"] += goal.vp * ((p[goal.holder] == side) - (p[goal.holder] == rival))
            swing += 0.1 * goal.vp**2 * time
    early = time / (1 + time)
    scaled = {name: value / sqrt(swing) for name, value in in_vp.items()}
    scaled |= {f"{name}_early": scaled[name] * early for name in ("vp", "wounds", "carried", "held_now")}
    wipe_out = early * (1 / len(theirs) - 1 / len(ours))
    return scaled | {"edge": edge * early, "wipe_out": wipe_out, "draw": 1 / sqrt(swing)}


def _assets(p: Position, game: Game, units: list[Unit]) -> dict[str, float]:
    powers, assets = firepower_in(game), dict.fromkeys(("strength", "wounds", "broken", "ap", "cover"), 0.0)
    for unit in units:
        if not is_able(p, unit):
            assets["broken"] += unit.vp
            continue
        health = p[unit.attributes].hp / unit.full.hp
        assets["strength"] += (1 + powers[unit]) / 2 * sqrt(health)
        assets["wounds"] += unit.vp * (1 - health) ** 2
        assets["ap"] += powers[unit] * min(4, p[unit.ap]) * (0.25 if p[unit.rank] else 0.1)
        assets["cover"] += p[unit.in_cover]
    return assets


def _turns_to(p: Position, game: Game, goal: Objective, units: list[Unit]) -> dict[Unit, float]:
    """As the crow flies. A unit that has had its turn must wait for the next round's."""
    marker, radius, turns = game.marker(p, goal), goal.reach, {}
    for unit in units:
        if is_able(p, unit):
            march = distance(game.figure(p, unit), marker) - radius
            turns[unit] = march / (BASE_MOVE + unit.full.body) + (not p[unit.rank]) if march > 0 else 0
    return turns


def _presence(p: Position, game: Game, goal: Objective, units: list[Unit], time: float) -> tuple[float, float]:
    """How many are likely to be at an objective: as this round ends, and later."""
    turns = _turns_to(p, game, goal, units).values()
    now = sum(1 if not turn else 0.5 if turn < 1 else 0 for turn in turns)
    return now, sum(1 / (1 + turn) ** 2 for turn in turns if turn < time + 1)
