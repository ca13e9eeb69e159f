"""Whether five seconds' advice holds up when it is checked with a hundred times the work.

It asks for advice on every few of a seat's decisions, in games played by doctrine, and then asks again with more time
and other dice. All seconds are CPU seconds.

Usage: python benchmarks/advisor.py SCENARIO SEAT [--decisions 10] [--every 5] [--check 500]
"""

import argparse
import time
from itertools import count, islice
from unittest.mock import patch

import fracas
from fracas.scenarios.loading import battle_of


def decisions(scenario, seat):
    enemies = {other: "computer" for other in scenario.seats if other != seat}
    for seed in count(1):
        game = fracas.Game.create(scenario, players=enemies, seed=seed)
        while question := game.pending(seat):
            yield game, question
            game.act(seat, question.id, question.default)


def summary(advice):
    battles = max(choice.trials or 0 for choice in advice.choices)
    return f"{advice.answer!r} ({advice.grounds}, {battles:,} battles by {advice.play})"


def main(scenario, seat, decisions_asked, every, check):
    scenario = fracas.load(scenario)
    goal = f"winner={battle_of(scenario).side_of(seat)}"
    for game, question in islice(decisions(scenario, seat), every - 1, every * decisions_asked, every):
        with patch("time.monotonic", time.process_time):
            quick = fracas.advise(game, seat=seat, goal=goal, seed=1)
            began = time.process_time()
            slow = fracas.advise(game, seat=seat, goal=goal, seed=2, seconds=check)
        best, choices = slow.choices[0], {choice.answer: choice for choice in slow.choices}
        holds = quick.answer in (best.answer, slow.answer) or choices[quick.answer].too_close_to_call
        print(f"{question.rule}, {len(choices)} choices: {'holds' if holds else 'OVERTURNED'}")
        print(f"  in 5 s: {summary(quick)}\n  in {time.process_time() - began:.0f} s: {summary(slow)}")
        for name, answer in ("the quick advice", quick.answer), ("doctrine", question.default):
            lag = best.estimate.value - choices[answer].estimate.value
            print(f"  {name} is {100 * lag:.1f} points behind the best", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenario")
    parser.add_argument("seat")
    parser.add_argument("--decisions", type=int, default=10, dest="decisions_asked")
    parser.add_argument("--every", type=int, default=5)
    parser.add_argument("--check", type=float, default=500, help="seconds for each check")
    main(**vars(parser.parse_args()))
