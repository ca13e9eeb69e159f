"""The features of a position that say who is winning, as one seat knows it."""

from math import log, sqrt

from fracas.engine import Position
from fracas.rulesets.degree_skirmish.doctrine.estimates import expected
from fracas.rulesets.degree_skirmish.rules.knowledge import picture_for
from fracas.rulesets.degree_skirmish.rules.state import Body, Build, World
from fracas.rulesets.degree_skirmish.rules.terms import ACTIVE, NO_FOOTING, Footing

#: The share of a fresh unit's strength that keeps a ratio of strengths finite.
_SLIGHT = 0.1


def features(p: Position, world: World, seat: str) -> dict[str, float]:
    """An enemy that is not Revealed is taken to be like the seat's own units were, and there to be as many."""
    side, picture = world.viewpoints[seat].side, picture_for(p, world, seat)
    friends = [friend for friend in picture.friends if friend.status is ACTIVE]
    enemies = [enemy for enemy in picture.contacts if enemy.standing]
    number, seen = len(picture.friends), [enemy.looks for enemy in enemies if enemy.looks]
    fresh = sum([_strength(each.unit.build, each.unit.body.initial, NO_FOOTING) for each in picture.friends]) / number
    unseen = max(number - len(picture.contacts), not enemies)
    ours = sum([_strength(each.unit.build, each.body, each.footing) for each in friends])
    theirs = sum([_strength(each.build, each.body, each.footing) for each in seen])
    theirs += fresh * (len(enemies) - len(seen) + unseen)
    hold, objective = p[world.hold], world.setting.objective
    return {
        "fighting": 1,
        "strength": log((ours + _SLIGHT * fresh) / (theirs + _SLIGHT * fresh)),
        "numbers": log(max(1, len(friends)) / (len(enemies) + unseen)),
        "unseen": unseen / number,
        "ops": sum([sum(friend.ops) for friend in friends]) / (ours + fresh),
        "held": (hold.side == side) * hold.rounds / world.setting.options.hold_rounds,
        "objective_taken": any(enemy.spot == objective for enemy in enemies),
        "time_gone": (p[world.round] / world.setting.rounds) ** 2,
    }


def _strength(build: Build, body: Body, footing: Footing) -> float:
    """By Lanchester's square law: the root of the damage that it does times the damage that it can take."""
    degree = max([weapon.degree for weapon in build.working_weapons(body)], default=0)
    return sqrt(expected(1 + degree + footing.offense + footing.defense) * max(1, body.points))
