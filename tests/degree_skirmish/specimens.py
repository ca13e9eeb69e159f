"""Scenarios for the conformance suite."""

from tests.degree_skirmish.table import FREE, blue, red, skirmish

_SWITCHES = {
    "one_always_hits": True,
    "defense_mods": "incoming",
    "defend": "mod",
    "back_line": "hp-last",
    "system_hits": "target-picks",
    "failed_penetration": "nothing",
    "turns": "one-action",
    "reroll_initiative": True,
    "invested": "at-once",
    "wrap_distance": True,
    "awareness_by": "unit",
    "attack_reveals": "fully",
    "terrain_size": "degree",
    "propulsion": "degrades",
    "precision": "penalty",
    "withdrawal": True,
    "surrender": True,
}


_HOUSE_RULES = [
    {"roll": "DS-4", "add": -2, "when": "round % 2 == 0"},
    {"roll": "DS-4", "reroll": [9, 10], "cost": {"ops": 1}},
    {"roll": "DS-28", "dice": 1},
    {"stat": "range", "add": -1, "when": "me.hp < 2"},
    {"forbid": "attack", "when": "distance == 0"},
    {"forbid": "move", "seat": "red"},
    {"forbid": "position"},
    {"forbid": "recon", "when": "round == 1"},
    {"on": "hit", "to": "other", "status": "pinned", "rounds": 2},
    {"on": "enter", "chance": "1/2", "inflicts": {"attack": 3}},
    {"on": "turn", "uses": 1, "inflicts": {"damage": 1}},
    {"on": "kill", "removes": "pinned"},
    {"wins": "blue", "when": "count(units.*.hp == 0) > 0"},
]
_TRAITS = "marksman", "lucky", "camouflaged", "tough", "armor-piercing", "suppressing"


def random_scenario(random):
    scenario = _by_the_book(random)
    return under_effects(scenario, random) if random.random() < 0.25 else scenario


def under_effects(scenario, random):
    units = {name: unit | {"traits": random.sample(_TRAITS, 1)} for name, unit in scenario["units"].items()}
    return scenario | {"units": units, "house_rules": random.sample(_HOUSE_RULES, 3)}


def _by_the_book(random):
    small = random.random() < 0.3
    kind = random.choice(["line", "line", "grid", "hex", "narrative"])
    size = random.randint(3, 6)

    def location():
        return random.randint(1, size) if kind == "line" else f"{random.randint(1, size)},{random.randint(1, size)}"

    sides = ["red", "blue", *random.choices(["red", "blue", "green"], k=0 if small else random.randint(0, 3))]
    units = {f"u{number}": _unit(random, side) for number, side in enumerate(sides)}
    for name, data in units.items():
        if kind != "narrative" and (small or random.random() < 0.8):
            data["location"] = location()
        if random.random() < 0.3:
            enemy = random.choice([other for other in units if units[other]["side"] != data["side"]])
            orders = [
                f"attack {enemy}",
                f"attack {enemy} invest=2 ops=1",
                "defend",
                "recon",
                "evade",
                "position offense",
            ]
            orders += [] if kind == "narrative" else [f"move {location()}"]
            data["orders"] = {random.choice(["1", "2", "each"]): random.choices(orders, k=random.randint(0, 3))}
        if "systems" in data and not small and random.random() < 0.7:
            data = units[name]
            units = units | {f"{name} crew": {"side": data["side"], "aboard": name, "attack": 2, "front_armor": 1}}
    options = {name: value for name, value in _SWITCHES.items() if random.random() < 0.2}
    scenario = {"ruleset": "degree-skirmish", "rounds": 1 if small else random.randint(2, 6), "options": options}
    if kind == "narrative":
        return scenario | {"field": {"map": kind, "distance": random.choice(["present", "far"])}, "units": units}
    if random.random() < 0.2:
        options |= {"hold_location": location(), "hold_rounds": 2}
    field = {"map": kind, "size": size, "terrain": random.choice(["uniform", "axis", "random"])}
    site = {"defense": 1, "hazard": random.randint(0, 2), "anthropic": True}
    field["adverse"] = random.choice([0, 0, 0, 2])
    return scenario | {"field": field, "locations": {str(location()): site}, "units": units}


def _unit(random, side):
    data = {"side": side, "attack": random.randint(1, 5), "hp": random.randint(1, 3)}
    extras = {
        "aps": {"vanilla": random.randint(1, 3), random.choice(["attack", "defense", "recon", "evasion"]): 1},
        "ops": {random.choice(["vanilla", "attack", "defense", "entangled"]): 2},
        "front_ops": 1,
        "front_armor": {"chitin": 1, "default": 1},
        "back_armor": 1,
        "ambush": 3,
        "recon": 5,
        "evasion": 4,
        "own_seat": True,
        "weapons": {"shell": {"degree": 3, "area": True, "precision": True, "subdue": random.random() < 0.5}},
        "systems": {"propulsion": 2, "sensors": 1, "life_support": 1, "comms": 1},
    }
    data |= {key: value for key, value in extras.items() if random.random() < 0.25}
    if "systems" in data and random.random() < 0.4:
        data["spare_points"] = 2
    return data | ({"arrives": 2} if random.random() < 0.1 else {})


def _duel(*orders, **given):
    """Ann shoots at Bo for three rounds, after these orders."""
    bo = blue(5, **given.pop("bo", {}))
    ann = red(4, orders={"each": [*orders, "attack bo"]}, **{"attack": 4, "aps": 4} | given.pop("ann", {}))
    return skirmish(bo=bo, ann=ann, rounds=3, **given)


def _in_the_fog(**bo):
    return skirmish(ann=red(2, orders=FREE, attack=4), bo=blue(**{"location": 7, "attack": 3} | bo), rounds=4)


_SEARCHER = skirmish(
    ann=red(2, "search", "search"),
    bo=blue(8, resume={"terrain": {"hazard": 1}}),
    field={"terrain": "random", "terrain_degree": 10},
)
_SNIPER = skirmish(ann=red(2, "attack bo", attack=4), bo=blue(7, awareness="concealed"))
_VEHICLE = {"systems": {"propulsion": 4, "comms": 1}, "orders": {"each": ["position offense"] * 5}, "aps": 0}
_HOPELESS = skirmish(
    ann=red(1, orders=FREE, hp=2, attack=1), bo=blue(3, orders=FREE, attack=5), cy=blue(3, attack=5), rounds=6
)
_HOLDER = skirmish(ann=red(2), bo=blue(8), rounds=4, options={"hold_location": 2})

OPTIONS = {
    "one_always_hits": (_duel(ann={"mods": {"attack": -4}}), True),
    "defense_mods": (_duel(bo={"mods": {"defense": 1}}), "rolls"),
    "defend": (_duel(bo={"orders": {"each": ["defend"]}}), "mod"),
    "back_line": (_duel(bo={"back_armor": 2}), "hp-last"),
    "system_hits": (_duel(bo=_VEHICLE), "target-picks"),
    "failed_penetration": (_duel(), "nothing"),
    "turns": (_duel("defend", bo={"orders": {"each": ["defend", "defend"]}}), "one-action"),
    "reroll_initiative": (_duel(bo={"arrives": 2}, initiative=None), True),
    "round_seconds": (_duel(), 6),
    "invested": (_duel("attack bo invest=3"), "at-once"),
    "wrap_distance": (skirmish(ann=red(1), bo=blue(10)), True),
    "far": (skirmish(ann=red(1, "attack bo", attack=3), bo=blue(5, awareness="revealed")), 4),
    "awareness_by": (skirmish(ann=red(1, "attack bo", attack=4), cy=red(4), bo=blue(5)), "unit"),
    "concealment": (_SNIPER, 2),
    "attack_reveals": (_SNIPER, "fully"),
    "axis": (skirmish(ann=red(10, "attack bo", attack=2), bo=blue(9), field={"terrain": "axis"}), "as-printed"),
    "terrain_table": (_SEARCHER, "as-printed"),
    "terrain_size": (_SEARCHER, "degree"),
    "propulsion": (
        _duel(bo=_VEHICLE | {"orders": {"each": ["move 9"]}}, locations={6: {"traits": "mine"}}),
        "degrades",
    ),
    "precision": (
        skirmish(
            ann=red(4, "attack bo", weapons={"shell": {"degree": 5, "area": True, "precision": True}}),
            bo=blue(5),
            cy=red(5),
            locations={5: {"anthropic": True}},
        ),
        "penalty",
    ),
    "withdrawal": (_HOPELESS, True),
    "surrender": (_HOPELESS, True),
    "hold_location": (_HOLDER, 3),
    "hold_rounds": (_HOLDER, 2),
}

_SEEN = {"location": 3, "awareness": "revealed"}
_HALF_SEEN = {"location": 5, "awareness": "concealed"}
_BLUR = {"traits": {"blur": {"effects": [{"roll": "DS-4", "against": True, "add": -2}]}}}
_TRUCK = _SEEN | {"systems": {"propulsion": 2}}


def _with_another(data, **other):
    return data | {"units": data["units"] | {"cy": other}, "initiative": [*data["initiative"], "cy"]}


SECRETS = [
    ("red", _in_the_fog(**_HALF_SEEN) | _BLUR, _in_the_fog(**_HALF_SEEN, traits="blur") | _BLUR),
    ("red", _in_the_fog(), _in_the_fog(location=10, attack=6, hp=1)),
    ("red", _in_the_fog(), _with_another(_in_the_fog(), **blue(9, attack=5))),
    ("red", _in_the_fog(**_HALF_SEEN), _in_the_fog(**_HALF_SEEN, front_armor=4, attack=6)),
    ("red", _in_the_fog(**_SEEN), _in_the_fog(**_SEEN, ops=3, front_ops=2, orders={"each": ["attack ann"]})),
    ("red", _in_the_fog(**_SEEN), _in_the_fog(**_SEEN, resume={"held": "attack ann", "terrain": {"defense": 2}})),
    ("red", _in_the_fog(**_TRUCK), _with_another(_in_the_fog(**_TRUCK), side="blue", aboard="bo", attack=4)),
]
