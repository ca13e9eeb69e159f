"""Scenarios for the conformance suite."""

import copy

WEAPONS = {
    "pistol": {"damage": 4, "range": "close", "shots": 1},
    "burst gun": {"damage": 6, "range": "medium", "shots": 3, "apen": 1},
    "mortar": {"damage": 7, "range": "long", "indirect": True, "ap_cost": 2},
    "axe": {"damage": 12, "range": "melee"},
}
TERRAIN = {
    "ruin": {"polygon": [[6, 5], [10, 5], [10, 6], [7, 6], [7, 9], [6, 9]], "height": 3},
    "silo": {"rect": [11, 8, 2, 2], "height": 6, "kind": "impassable"},
    "wood": {"rect": [3, 7, 2, 3], "height": 3, "kind": "area"},
    "wall": {"rect": [8, 11, 3, 0.5], "height": 1, "cover": "light"},
}
HOUSE_RULES = {
    "move_ap": 0,
    "attack_ap": 2,
    "cover_ap": 2,
    "overwatch_ap": 0,
    "interact_ap": 2,
    "order_by": "unspent",
    "squad_ap": "shared",
    "losing_cap": 0,
    "reaction_range": 20,
    "reaction_fire": "exposed",
    "overwatch": "required",
    "cover_stacks": False,
    "stack_hits": True,
    "min_difficulty": 3,
    "defeat": "any",
    "wounds_shrink": False,
    "morale_threshold": "current",
    "critical_margin": 1,
    "ones_break": False,
    "shaken": "easier-to-hit",
    "broken": "one-turn",
}
CORNERS = {"red": (2, 2), "blue": (14, 14), "green": (14, 2), "gold": (2, 14)}


def some(random, table, most):
    return {name: table[name] for name in random.sample(list(table), random.randint(0, most))}


def random_unit(random):
    return {
        **{attribute: random.randint(2, 4) for attribute in ("mind", "body", "spirit")},
        "armor": random.randint(0, 2),
        "talents": {"ranged": random.randint(0, 3), "athletics": random.randint(0, 3), "leader": 2},
        "weapons": random.sample(list(WEAPONS), random.choice([0, 1, 1, 1, 2, 2])),
        "state": random.choice(["steady"] * 9 + ["shaken", "resolve", "broken"]),
    }


def random_short_form(random):
    units = {name: random_unit(random) for name in ("gunner", "first", "second")}
    if random.random() < 0.25:
        return {"units": units, "morale": {"unit": "first", "fallen": random.randint(0, 2)}}
    units["gunner"] |= {"weapons": ["burst gun"], "state": "steady"}
    attack = {"attacker": "gunner", "targets": ["first", "second"], "distance": random.randint(0, 12)}
    return {"units": units, "attack": attack | {"repeat": random.randint(1, 2)}}


def random_table(random):
    sides, units = list(CORNERS)[: random.choice([2, 2, 2, 3, 4])], {}
    for side in sides:
        x, y = CORNERS[side]
        places = [[x, y], [x + 1.3, y], [x, y + 1.3]][: random.randint(1, 5 - len(sides))]
        own = {f"{side} {n}": random_unit(random) | {"side": side, "at": at} for n, at in enumerate(places)}
        if random.random() < 0.7:
            own[f"{side} 0"]["squad"] = list(own)[1:]
        units |= own
    if random.random() < 0.4:
        units["red 0"] |= {"plan": ["sprint blue 0", "attack blue 0", "cover"], "react": ["attack", "move 8,2"]}
    kind = random.choice(["hold", "device", "item"])
    return {
        "rounds": random.randint(1, 2),
        "table": [16, 16],
        "terrain": some(random, TERRAIN, 4),
        "objectives": {"prize": {"at": [9, 8], "kind": kind}},
        "units": units,
    }


def random_scenario(random):
    form = random_short_form(random) if random.random() < 0.3 else random_table(random)
    return {"ruleset": "infinite-frontiers", "options": some(random, HOUSE_RULES, 3), "weapons": WEAPONS, **form}


def brawl():
    """Two squads and a scout, near enough for every rule to come up in a few games."""
    trooper = {"weapons": ["burst gun", "axe"], "talents": {"ranged": 2, "willpower": 2, "leader": 2}, "armor": 2}
    places = {"ash": [2, 2], "birch": [3.3, 2], "wren": [5, 5], "kade": [14, 14], "moss": [12.7, 14]}
    units = {name: trooper | {"side": "red" if at[0] < 8 else "blue", "at": at} for name, at in places.items()}
    units["ash"]["squad"], units["kade"]["squad"] = ["birch"], ["moss"]
    return {
        "ruleset": "infinite-frontiers",
        "table": [16, 16],
        "terrain": TERRAIN,
        "objectives": {"prize": {"at": [9, 8], "kind": "device"}},
        "weapons": WEAPONS,
        "units": units,
    }


OPTIONS = {option: (brawl(), value) for option, value in (HOUSE_RULES | {"leader_counts_self": True}).items()}


def standoff(**blue_orders):
    trooper = {"weapons": ["burst gun"], "talents": {"ranged": 2, "leader": 1}}
    units = {
        "ash": trooper | {"side": "red", "at": [2, 2], "initiative": 6},
        "kade": trooper | {"side": "blue", "at": [10, 10], "initiative": 2} | blue_orders,
        "moss": trooper | {"side": "blue", "at": [11.5, 10], "initiative": 2},
    }
    return {"ruleset": "infinite-frontiers", "rounds": 1, "table": [16, 16], "weapons": WEAPONS, "units": units}


def with_side_orders(scenario):
    return copy.deepcopy(scenario) | {"sides": {"blue": {"priority": ["moss"], "bonus": ["moss"]}}}


SECRETS = [
    ("red", standoff(), standoff(plan=["move 14,14"], react=[], soak=["body"])),
    ("red", standoff(squad=["moss"]), standoff(squad=["moss"], plan=[], react=["attack"])),
    ("red", standoff(), with_side_orders(standoff())),
]
