"""Measures how much the advisor gains over doctrine, against an enemy that plays by doctrine.

Counting wins would take thousands of slow games. But the gain in the chance of winning is exactly the expected sum,
over the advisor's decisions, of how much better its answer is than doctrine's when doctrine plays on from there (the
performance difference lemma). So wherever the advisor departs from doctrine, both answers are played out in the true
position, on fresh dice that the advisor never saw, and the differences are added up for each game.

Usage: python benchmarks/advisor.py [--games N] [--trials N] [EXAMPLE:SEAT...]
"""

import argparse
import statistics
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import fracas
from fracas.advice.outlook import Outlook
from fracas.analysis.workers import every_core, finished
from fracas.engine import Fact, Position
from fracas.games.game import bookmark_of

SCENARIOS = Path(__file__).parent / "scenarios"
MATCHES = (
    "trouble-at-vesta:red",
    f"{SCENARIOS / 'advisor-expanse.toml'}:kite",
    "fan-council-trial:wolf",
    f"{SCENARIOS / 'advisor-frontiers.toml'}:red",
    "airlock-duel:crew",
)
JUDGING_TRIALS = 200
JUDGES_SEED = 1_000_000


def gain_in_one_game(example: str, seat: str, trials: int, seed: int) -> float:
    scenario = fracas.load(example)
    enemies = {other: "computer" for other in scenario.seats if other != seat}
    game, gain = fracas.Game.create(scenario, players=enemies, seed=seed), 0.0

    def has_won(facts: Mapping[str, Fact], p: Position) -> bool:
        return facts["winner"](p) == seat

    while question := game.pending(seat):
        luck = seed * 10_000 + question.id
        answer = fracas.advise(game, seat=seat, goal=f"winner={seat}", trials=trials, seed=luck).answer
        if answer != question.default:
            truth = Outlook(replace(bookmark_of(game, None), pending=bookmark_of(game, seat).pending), None)

            def future(n, answer, truth=truth, luck=luck):
                return has_won(*truth.sample((answer,), f"{luck}/{n}"))

            gain += statistics.fmean(future(n, answer) - future(n, question.default) for n in range(JUDGING_TRIALS))
        game.act(seat, question.id, answer)
    return gain


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("matches", nargs="*", default=MATCHES)
    parser.add_argument("--games", type=int, default=30)
    parser.add_argument("--trials", type=int, default=60, help="the most battles that the advisor fights for a choice")
    arguments = parser.parse_args()
    print(f"{'scenario':28} {'seat':12} {'doctrine wins':>13}   advisor's gain, in points (95%)")
    for example, seat in (match.rsplit(":", 1) for match in arguments.matches):
        usual = fracas.odds(example, "winner", seed=1, trials=1000).p("winner", seat)
        play = partial(gain_in_one_game, example, seat, arguments.trials)
        gains = [100 * gain for _, gain in finished(play, range(arguments.games), every_core())]
        margin = 1.96 * statistics.stdev(gains) / len(gains) ** 0.5
        print(
            f"{Path(example).stem:28} {seat:12} {usual:13.1%}   {statistics.fmean(gains):+.1f} ± {margin:.1f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
