"""Mirrored battles between the built-in player and one that picks at random from the same menus."""

from collections import Counter
from random import Random

import fracas
from fracas.engine import NO_ORDER
from fracas.engine.referee import Sampler
from fracas.scenarios.loading import battle_of

SIDES = "red", "blue"
KINDS = [
    {"attack": 3, "front_armor": 1},
    {"attack": 4, "recon": 4, "evasion": 4, "ambush": 3, "ops": 2},
    {"attack": 2, "defense": 3, "front_armor": 3, "back_armor": 1},
    {"attack": 3, "aps": {"vanilla": 3, "attack": 1}, "front_armor": {"chitin": 2}},
    {"weapons": {"rifle": {"degree": 3}, "grenade": {"degree": 2, "area": True}}, "ops": {"defense": 1}},
    {
        "systems": {"propulsion": 4, "main_battery": 3, "sensors": 2},
        "weapons": {"cannon": {"degree": 4, "system": "main_battery", "area": True, "precision": True}},
        "front_armor": 2,
    },
]
FIELDS = [
    {"terrain": "uniform"},
    {"terrain": "axis"},
    {"terrain": "random"},
    {"map": "grid", "size": 7},
    {"map": "hex", "size": 7, "terrain": "random"},
    {"map": "narrative", "distance": "close"},
]


class AgainstRandom(Sampler):
    def __init__(self, battle, random, doctrine_side):
        super().__init__(battle, random)
        self._random, self._doctrine_side = random, doctrine_side

    def decide(self, decision):
        if decision.seat == self._doctrine_side or decision.order is not NO_ORDER:
            return decision.unattended()
        return self._random.choice(list(decision.options()))


def mirrored_battle(random):
    squad = random.choices(KINDS, k=random.randint(1, 4))
    units = {f"{side}_{number}": kind | {"side": side} for side in SIDES for number, kind in enumerate(squad)}
    return battle_of(fracas.load({"ruleset": "degree-skirmish", "field": random.choice(FIELDS), "units": units}))


def mirrored_games(games):
    results = Counter()
    for seed in range(games // 2):
        battle = mirrored_battle(random := Random(seed))
        for side in SIDES:
            battle.fight(table := AgainstRandom(battle, random, side))
            winner = battle.facts()["winner"](table)
            results["won" if winner == side else "drawn" if winner == "none" else "lost"] += 1
    return results
