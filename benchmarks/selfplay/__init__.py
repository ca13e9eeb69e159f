"""Random fights between built-in players, for `scripts/fit-expert` and `benchmarks/expert.py`.

Each rule set has a module here, named as its package is, with:

    mirrored(random)             the data of a scenario in which two sides have equal chances
    PAIRS                        the pairs of games to play on each: more, where a new fight takes long to set up
    expert_with(weights)         the expert's `Doctrine`, with other `[play]` weights
    NUDGES                       for each weight that is to be fitted, a change that is big enough to tell in play
    features(p, battle, seat)    a position's features by name, from what the seat may know
    margin(p, battle, side)      optionally, from -1 to 1, how well a game ended: it is less noisy than who won
"""

from importlib import import_module
from itertools import count
from random import Random

import fracas
from fracas.engine.referee import Sampler, draw
from fracas.scenarios.loading import battle_of


class Paired(Sampler):
    """Each seat has its own dice for each rule, so that it has much the same luck when a game is played otherwise."""

    def __init__(self, battle, random):
        super().__init__(battle, random)
        self._seed, self._streams = random.random(), {}

    def roll(self, roll, rule, seat, what, /, **fields):
        if (key := f"{self._seed} {rule} {seat}") not in self._streams:
            self._streams[key] = Random(key)
        return draw(roll, self._streams[key].random())


def module_of(ruleset):
    return import_module(f"{__name__}.{ruleset.replace('-', '_')}")


def fights(ruleset, purpose):
    """Endless mirrored battles. Those for one purpose are not those for another."""
    for number in count():
        yield battle_of(fracas.load(module_of(ruleset).mirrored(Random(f"{purpose} {number}"))))


def sides_of(battle):
    return tuple(dict.fromkeys(map(battle.side_of, battle.seats)))


def play(battle, doctrines, seed, table=Paired):
    """Fights a battle, with a doctrine for each side in turn, and gives the table as it ends."""
    battle.chosen_doctrines = dict(zip(sides_of(battle), doctrines, strict=True))
    battle.fight(end := table(battle, Random(seed)))
    return end


def pair_of_games(battle, one, other, seed, table=Paired):
    """The same dice, with the sides swapped. Gives each game's end, and the side that the first doctrine played."""
    first, second = sides_of(battle)
    return [(play(battle, (one, other), seed, table), first), (play(battle, (other, one), seed, table), second)]


def result(p, battle, side):
    """1 for a win, -1 for a loss and 0 for a draw."""
    winner = battle.facts()["winner"](p)
    return 0 if winner == "none" else 1 if winner == side else -1
