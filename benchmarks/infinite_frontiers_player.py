"""How often the built-in Infinite Frontiers player beats two simpler ones, on a mirrored table with objectives.

    python benchmarks/infinite_frontiers_player.py [GAMES] [SCENARIO]

The built-in player changes sides every game, and a draw is not a win.
"""

import sys
from collections import Counter
from math import sqrt
from random import Random

import fracas
from fracas.engine.referee import Sampler
from fracas.rulesets.infinite_frontiers.doctrine.shooting import best_volley
from fracas.rulesets.infinite_frontiers.rules.actions import Actor
from fracas.rulesets.infinite_frontiers.rules.orders import PASS, Verb
from fracas.rulesets.infinite_frontiers.rules.state import weapon_in_hand
from fracas.scenarios.loading import battle_of


class Match(Sampler):
    """A game in which a challenger answers one seat's decisions, and the built-in player all the others."""

    def __init__(self, battle, random, seat, challenger):
        super().__init__(battle, random)
        self.game, self.random, self.seat, self.challenger = battle.game, random, seat, challenger

    def decide(self, decision):
        return self.challenger(self, decision) if decision.seat == self.seat else decision.unattended()


def stands_and_shoots(match, decision):
    """It never moves, but is no fool: it picks targets and returns fire as the built-in player does."""
    if decision.rule == "IF-22":
        order = decision.doctrine()
        return order if order.verb is Verb.ATTACK else PASS
    if decision.rule != "IF-10":
        return decision.unattended()
    actor = Actor(match.game, match.game.units[match[match.game.acting].unit])
    weapon = weapon_in_hand(match, actor.unit)
    if weapon and actor.may(match, weapon):
        volley = best_volley(match, actor, weapon)
        return volley.order if volley.targets else PASS
    return PASS


def acts_at_random(match, decision):
    """Any entry of the menu that a person would see, whose moves are all sensible ones."""
    return match.random.choice(list(decision.options()))


def results(battle, challenger, games):
    outcomes = Counter()
    for number in range(games):
        seat = battle.seats[number % 2]
        battle.fight(match := Match(battle, Random(number), seat, challenger))
        outcomes[{seat: "lost", "none": "drawn"}.get(match[battle.game.winner], "won")] += 1
    return outcomes


def main(games="1000", scenario="crossroads"):
    battle, games = battle_of(fracas.load(scenario)), int(games)
    for challenger in stands_and_shoots, acts_at_random:
        outcomes = results(battle, challenger, games)
        rate = outcomes["won"] / games
        margin = 1.96 * sqrt(rate * (1 - rate) / games)
        counts = ", ".join(f"{outcomes[result]} {result}" for result in ("won", "drawn", "lost"))
        print(f"against a side that {challenger.__name__.replace('_', ' ')}: {rate:.1%} +- {margin:.1%} ({counts})")


if __name__ == "__main__":
    main(*sys.argv[1:])
