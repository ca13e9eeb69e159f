"""Whether five seconds' advice holds up, against an enemy that plays by doctrine.

It asks for advice on every few of a seat's decisions, in games played by doctrine. Where the advice leaves doctrine,
both answers are then fought to the end in the true position, on paired dice that the advisor never saw.
All seconds are CPU seconds.

Usage: python benchmarks/advisor.py SCENARIO SEAT [--decisions 10] [--every 5] [--check 500]
"""

import argparse
import time
from dataclasses import replace
from itertools import count, islice
from statistics import fmean, stdev
from unittest.mock import patch

import fracas
from fracas.advice.situation import Situation
from fracas.scenarios.loading import battle_of


def decisions(scenario, seat):
    enemies = {other: "computer" for other in scenario.seats if other != seat}
    for seed in count(1):
        game = fracas.Game.create(scenario, players=enemies, seed=seed)
        while question := game.pending(seat):
            yield game, question
            game.act(seat, question.id, question.default)


def checked_gain(game, seat, side, answers, seconds):
    truth = Situation(replace(game.standpoint(None), pending=game.standpoint(seat).pending), None)
    gaps, ends = [], time.process_time() + seconds
    while time.process_time() < ends or len(gaps) < 2:
        futures = (truth.play_out((answer,), f"check {len(gaps)}") for answer in answers)
        advised, usual = (facts["winner"](ending) == side for facts, ending in futures)
        gaps.append(100 * (advised - usual))
    return f"{fmean(gaps):+.1f} ± {1.96 * stdev(gaps) / len(gaps) ** 0.5:.1f} points in {len(gaps):,} pairs of battles"


def main(scenario, seat, decisions_asked, every, check):
    scenario = fracas.load(scenario)
    side = battle_of(scenario).side_of(seat)
    for game, question in islice(decisions(scenario, seat), every - 1, every * decisions_asked, every):
        with patch("time.monotonic", time.process_time):
            advice = fracas.advise(game, seat=seat, goal=f"winner={side}", seed=question.id)
        battles = max(choice.trials or 0 for choice in advice.choices)
        print(f"{question.rule}: {len(advice.choices)} choices, {battles} battles, {advice.play}: {advice.grounds}")
        if advice.answer != question.default:
            figures = {choice.answer: 100 * choice.estimate.value for choice in advice.choices}
            print(f"  {advice.plan} Claimed {figures[advice.answer] - figures[question.default]:+.1f}")
            print("  checked:", checked_gain(game, seat, side, (advice.answer, question.default), check), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenario")
    parser.add_argument("seat")
    parser.add_argument("--decisions", type=int, default=10, dest="decisions_asked")
    parser.add_argument("--every", type=int, default=5)
    parser.add_argument("--check", type=float, default=500, help="seconds for each check")
    main(**vars(parser.parse_args()))
