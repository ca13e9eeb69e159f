"""A line of fire as one small number, so that the chances of many shots are looked up at one go.

It is `LEVEL` plus what cover and height add to the difficulty, plus `HIDDEN` if the two figures do not see each other,
plus `BAND` for each range band beyond the first. Whatever else makes a shot harder is simply added to it.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fracas.engine import Roll
from fracas.rulesets.infinite_frontiers.rules.difficulty import (
    BASE_DIFFICULTY,
    COVER_MODIFIER,
    HEIGHT_STEP,
    RANGE_MODIFIER,
    REACH,
)
from fracas.rulesets.infinite_frontiers.rules.geometry.ground import Ground
from fracas.rulesets.infinite_frontiers.rules.geometry.sight import cover_from, in_sight
from fracas.rulesets.infinite_frontiers.rules.measures import SLACK, Figure
from fracas.rulesets.infinite_frontiers.rules.pools import chances_of
from fracas.rulesets.infinite_frontiers.rules.terms import Band

Array = NDArray[Any]

LEVEL, HIDDEN, BAND = 12, 32, 64

_LIMITS = np.array(list(REACH.values())) + SLACK
_IN_THE_OPEN = BASE_DIFFICULTY + np.array([*RANGE_MODIFIER.values(), HIDDEN])
#: How many lines there are, those beyond the longest range included.
LINES = BAND * (len(_LIMITS) + 1)


@lru_cache(maxsize=1 << 14)
def lines_between(ground: Ground, one: Figure, other: Figure) -> tuple[int, int]:
    """From the one and from the other, before range."""
    cover, cover_back = cover_from(ground, one, other), cover_from(ground, other, one)
    level = LEVEL if in_sight(ground, one, other) else LEVEL + HIDDEN
    steps = min(LEVEL, int(abs(one.z - other.z) / HEIGHT_STEP))
    down, up = (steps, 0) if one.z > other.z else (0, steps)
    return level + COVER_MODIFIER[cover] - down, level + COVER_MODIFIER[cover_back] - up


def for_range(away: Array) -> Array:
    """What each of these distances adds to a line."""
    bands: Array = _LIMITS.searchsorted(away) * BAND
    return bands


def shelter_along(lines: Array) -> Array:
    """What cover and height add to the difficulty."""
    shelter: Array = lines % HIDDEN - LEVEL
    return shelter


def is_open(lines: Array) -> Array:
    """Whether the two ends see each other."""
    seen: Array = lines % BAND < HIDDEN
    return seen


def difficulty_along(lines: Array) -> Array:
    """Before the environment and effects."""
    needed: Array = _IN_THE_OPEN.take(lines // BAND) + shelter_along(lines)
    return needed


def made_harder(lines: Array, by: Array) -> Array:
    harder: Array = lines + np.minimum(by, HIDDEN - 1 - lines % HIDDEN)
    return harder


@lru_cache(maxsize=512)
def chances_by_line(roll: Roll[int], harder_by: int, least: int) -> Array:
    """Of a hit with a weapon of the longest range, which needs no sight."""
    chance, lines = chances_of(roll), np.zeros((LINES // BAND, 2, HIDDEN))
    for band, modifier in enumerate(RANGE_MODIFIER.values()):
        easiest = BASE_DIFFICULTY + modifier + harder_by - LEVEL
        lines[band] = [chance(max(least, needed)) for needed in range(easiest, easiest + HIDDEN)]
    return lines.ravel()


def bears(reach: Band, indirect: bool) -> Array:
    """Whether a weapon can fire along each line."""
    lines = np.arange(LINES)
    return (lines // BAND <= list(REACH).index(reach)) & (indirect | is_open(lines))


def looked_up(tables: list[Array], lines: Array) -> Array:
    """Each row of lines in a table of its own, or all in the only one."""
    found: Array = np.concatenate(tables).take(lines + _starts(len(tables))) if tables[1:] else tables[0].take(lines)
    return found


@lru_cache(maxsize=256)
def _starts(tables: int) -> Array:
    return LINES * np.arange(tables)[:, None]
