"""How often `expert` beats `standard` on mirrored fights that it was not fitted on, and how much longer it thinks.

    python benchmarks/expert.py RULESET [--games 400] [--scenario FILE] [--draw NAME]

Games come in pairs, with the same dice and the sides swapped. Games on one fight are alike, so the interval is widened
by the spread between fights. CPU time is that of the doctrines' answers alone, in those same games.
"""

import argparse
import time
from collections import Counter
from itertools import islice, repeat
from math import ceil

from selfplay import Paired, fights, module_of, pair_of_games, result

import fracas
from fracas.analysis.intervals import sampled_chance
from fracas.scenarios.loading import battle_of


class Timed(Paired):
    """Counts the CPU time that each side's decisions take."""

    def __init__(self, battle, random):
        super().__init__(battle, random)
        self.seconds = Counter()

    def decide(self, decision):
        started = time.process_time()
        answer = super().decide(decision)
        self.seconds[self.players.side_of(decision.seat)] += time.process_time() - started
        return answer


def share_of_decided(tallies):
    """With Wilson's interval, on as many independent games as would vary as much as these fights do."""
    total = sum(tallies, Counter())
    decided = total[1] + total[-1]
    share = total[1] / decided
    between = sum((tally[1] - share * (tally[1] + tally[-1])) ** 2 for tally in tallies)
    within = decided * share * (1 - share)
    return sampled_chance(share, round(decided * within / between) if between > within else decided)


def main(ruleset, games, scenario, draw):
    pairs = 1 if scenario else module_of(ruleset).PAIRS
    battles = repeat(battle_of(fracas.load(scenario))) if scenario else fights(ruleset, f"benchmark {draw}")
    tallies, seconds = [], Counter()
    for number, battle in enumerate(islice(battles, ceil(games / pairs / 2))):
        doctrines = battle.doctrines()
        tallies.append(tally := Counter())
        for seed in range(number * pairs, (number + 1) * pairs):
            for end, side in pair_of_games(battle, doctrines["expert"], doctrines["standard"], seed, Timed):
                tally[result(end, battle, side)] += 1
                seconds.update(expert=end.seconds[side], standard=end.seconds.total() - end.seconds[side])
    total = sum(tallies, Counter())
    print(f"{ruleset}: won {total[1]}, drawn {total[0]}, lost {total[-1]}, on {scenario or f'{len(tallies)} fights'}")
    if total[1] or total[-1]:
        share = share_of_decided(tallies)
        print(f"of the decided games: {share.value:.1%} (95% interval {share.low:.1%} to {share.high:.1%})")
    print(f"CPU time to decide: {seconds['expert'] / seconds['standard']:.1f} times standard's")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("ruleset")
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--scenario", help="a fight between two sides, in place of the random ones")
    parser.add_argument("--draw", default="final", help="another name draws other fights, to try changes on")
    main(**vars(parser.parse_args()))
