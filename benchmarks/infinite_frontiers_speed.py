"""CPU time for a whole game of Infinite Frontiers, played by the built-in player on both sides.

    python benchmarks/infinite_frontiers_speed.py [GAMES] [SCENARIO]

No other program plays this game, so the yardstick in the same run is the least that one would ask of shapely: for each
turn of a game, the six lines of sight between the acting unit and each enemy.
"""

import sys
import time
from random import Random

import shapely

import fracas
from fracas.engine.referee import Sampler
from fracas.scenarios.loading import battle_of

WARM_UP = 30


def seconds_each(job, times):
    started = time.process_time()
    for _ in range(times):
        job()
    return (time.process_time() - started) / times


def sight_lines(game):
    footprints = [piece.footprint for piece in game.ground.pieces]
    for unit in list(game.units.values()) * game.rounds:
        for enemy in game.enemies[unit.side]:
            for _ in range(6):
                shapely.intersects(shapely.LineString([unit.at.initial, enemy.at.initial]), footprints)


def main(games="100", scenario="kessler-outpost"):
    battle, random = battle_of(fracas.load(scenario)), Random(0)

    def play():
        battle.fight(Sampler(battle, random))

    print(f"the first game: {seconds_each(play, 1):.3f} s")
    seconds_each(play, WARM_UP)
    warm, yardstick = seconds_each(play, int(games)), seconds_each(lambda: sight_lines(battle.game), 10)
    print(f"each of {games} games, after {WARM_UP} more: {warm:.3f} s")
    print(f"a game's sight lines alone, in plain shapely: {yardstick:.3f} s (a whole game is {warm / yardstick:.1f}x)")


if __name__ == "__main__":
    main(*sys.argv[1:])
