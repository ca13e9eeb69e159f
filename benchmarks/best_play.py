"""How far the built-in players fall short of best play, on random fights that are small enough to solve.

Each plays each side of each fight, against `standard` and against an enemy that plays its best. Figures are that side's
mean `advantage`, and are exact for those fights.

Usage: python benchmarks/best_play.py medium-frontier|fan-council [--fights 20] [--draw NAME]
"""

import argparse
from collections import defaultdict
from itertools import count
from random import Random
from statistics import fmean, stdev

import fracas
from fracas.advice.best_play.minimax import Solver
from fracas.advice.best_play.tree import Tree
from fracas.analysis.budget import Budget, OverBudget
from fracas.analysis.measures import Vocabulary
from fracas.engine.moments import Moment
from fracas.engine.state import tallies_read_by
from fracas.scenarios.loading import battle_of

SIDES = "red", "blue"
MOST_BRANCHES = 4_000


def medium_frontier(random):
    def stack(owner):
        kinds = {"gun": {"raygun": True}, "crew": {"crew": True}, "drive": {"thrust": 5, "consumption": 2}, "ore": {}}
        cards = {
            f"{owner}-{kind}": kinds[kind] | {"mass": random.randint(1, 3), "rad_hard": random.randint(2, 6)}
            for kind in random.sample(list(kinds), 2)
        }
        return {"owner": owner, "fuel": random.randint(0, 3), "cards": cards}

    return {"phasing": "red", "stacks": {f"{side}-stack": stack(side) for side in SIDES}}


def fan_council(random):
    units = {f"{side} regiment": {"side": side, "fp": random.randint(2, 14)} for side in SIDES}
    options = {"critical_events": 0, "initiative": False}
    return {"order": "battle", "attacker": "red", "defender": "blue", "units": units, "options": options}


class Bound(Tree):
    """Some seats keep to their doctrine, whose answer comes first."""

    seats = ()

    def _run(self, *arguments):
        node = super()._run(*arguments)
        if node.seat in self.seats:
            node.answers, node.spellings = node.answers[:1], node.spellings[:1]
        return node


def red_advantage(data, players):
    battle = battle_of(
        fracas.load(data | {"doctrines": {side: name for side, name in players.items() if name != "best"}})
    )
    advantage = Vocabulary.of(battle).fact("advantage.red")
    tree = Bound(battle, None, tallies_read_by(advantage), Budget(MOST_BRANCHES))
    tree.seats = [side for side, name in players.items() if name != "best"]
    return Solver(tree, "red", lambda p: [advantage(p)]).figures(tree.root(Moment.start(battle.state)))[0]


def main(ruleset, fights, draw):
    make, found = globals()[ruleset.replace("-", "_")], defaultdict(list)
    pairs = [("standard", "best"), ("expert", "best"), ("expert", "standard")]
    for drawn in count(1):
        data = make(Random(f"{draw} {drawn}")) | {"ruleset": ruleset}
        try:
            both_ways = dict.fromkeys(each for pair in pairs for each in (pair, pair[::-1]))
            values = {pair: red_advantage(data, dict(zip(SIDES, pair, strict=True))) for pair in both_ways}
        except OverBudget:
            continue
        for pair in pairs:
            found[pair].append((values[pair] - values[pair[::-1]]) / 2)
        if len(found[pairs[0]]) == fights:
            break
    print(f"{ruleset}: {fights} fights solved, of {drawn} drawn")
    for (one, other), values in found.items():
        print(f"  {one} against {other}: {fmean(values):+.2f} ± {1.96 * stdev(values) / fights**0.5:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("ruleset", choices=["medium-frontier", "fan-council"])
    parser.add_argument("--fights", type=int, default=20)
    parser.add_argument("--draw", default="final", help="another name draws other fights, to try changes on")
    main(**vars(parser.parse_args()))
