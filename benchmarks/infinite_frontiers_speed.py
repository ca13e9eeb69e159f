"""CPU time for a whole game of Infinite Frontiers, played by the built-in player on both sides.

    python benchmarks/infinite_frontiers_speed.py [GAMES] [SCENARIO]

No other program plays this game, so the yardstick in the same run is the least that one would ask of shapely: for each
turn of a game, the six lines of sight between the acting unit and each enemy.

Each game is then fought twice more, to show where its time goes: with all its geometry known, and with doctrine's
answers read back as well, which leaves the rules alone.
"""

import sys
import time
from random import Random
from statistics import fmean

import shapely

import fracas
from fracas.engine.referee import Sampler
from fracas.scenarios.loading import battle_of

WARM_UP = 30


class Noting(Sampler):
    """Keeps doctrine's answers."""

    def __init__(self, battle, seed):
        super().__init__(battle, Random(seed))
        self.answers = []

    def consult(self, ask):
        self.answers.append(answer := super().consult(ask))
        return answer


class Repeating(Sampler):
    def __init__(self, battle, seed, answers):
        super().__init__(battle, Random(seed))
        self.answers = iter(answers)

    def consult(self, ask):
        return next(self.answers)


def seconds(job, *args):
    started = time.process_time()
    job(*args)
    return time.process_time() - started


def sight_lines(game):
    footprints = [piece.footprint for piece in game.ground.pieces]
    for unit in list(game.units.values()) * game.rounds:
        for enemy in game.enemies[unit.side]:
            for _ in range(6):
                shapely.intersects(shapely.LineString([unit.at.initial, enemy.at.initial]), footprints)


def main(games="100", scenario="kessler-outpost"):
    battle, rows = battle_of(fracas.load(scenario)), []
    warm_up = [seconds(battle.fight, Sampler(battle, Random(seed))) for seed in range(1 + WARM_UP)]
    for seed in range(1 + WARM_UP, 1 + WARM_UP + int(games)):
        tables = (first := Noting(battle, seed)), Noting(battle, seed), Repeating(battle, seed, first.answers)
        rows.append([seconds(battle.fight, table) for table in tables])
    fresh, again, rules = (1000 * fmean(column) for column in zip(*rows, strict=True))
    yardstick = 1000 * fmean(seconds(sight_lines, battle.game) for _ in range(10))
    print(f"the first game: {1000 * warm_up[0]:.0f} ms")
    print(f"each of {games} games, after {WARM_UP} more: {fresh:.0f} ms")
    print(f"  new geometry {fresh - again:.0f} ms, doctrine {again - rules:.0f} ms, the rules {rules:.0f} ms")
    print(f"a game's sight lines alone, in plain shapely: {yardstick:.0f} ms (a game is {fresh / yardstick:.1f}x)")


if __name__ == "__main__":
    main(*sys.argv[1:])
