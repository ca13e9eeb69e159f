"""Medium Frontier's scenarios for the conformance suite."""

from tests.medium_frontier.tables import (
    FACTORY,
    SITE,
    WORKBOOK,
    beams,
    blue,
    card,
    combat,
    crew,
    raygun,
    red,
    turn,
    unscripted,
)

_PRINTED = ["Rock Auger", "Slag Lance", "Dust Skipper", "Ember Pile", "Sunflower Cell", "Jolt Jar", "Lace Fin"]
_HOUSE_RULES = [
    {"roll": "MF-37", "add": 2, "cost": {"water": 1}, "uses": 1},
    {"roll": "MF-42", "dice": 1, "keep": 1},
    {"roll": "MF-49", "reroll": [1, 2], "when": "me.is_attacker"},
    {"stat": "acceleration", "add": -2},
    {"forbid": "beam", "when": "round == 2"},
    {"on": "burn", "chance": "1/6", "inflicts": {"damage": 4}},
]


def _card(random, stackmates):
    if random.random() < 0.2:
        return random.choice(_PRINTED)
    role = random.choice([{}, {"crew": True}, {"raygun": True}, {"raygun": True}, {"buggy": True}, {"thrust": 5}])
    figures = card(random.randint(1, 8), random.randint(0, 3), solar=random.random() < 0.2, **role)
    if "thrust" in role:
        figures |= {"consumption": random.choice([2, 4, "1/2"]), "afterburn": 1}
    if stackmates and "crew" not in role and random.random() < 0.4:
        figures["supports"] = [random.sample(stackmates, random.randint(1, len(stackmates)))]
    return figures


def _stacks(random, players, has_site):
    stacks = {}
    for player in players:
        for number in range(random.randint(1, 2)):
            cards = {}
            for place in range(random.randint(1, 3)):
                cards[f"{player}{number}{place}"] = _card(random, list(cards))
            at = "site" if has_site and (number == 0 or random.random() < 0.3) else "space"
            fuel = random.choice([0, 1, 2.5, "10/3", 5])
            stacks[f"{player}{number}"] = {"owner": player, "at": at, "fuel": fuel, "cards": cards}
    return stacks


def random_scenario(random):
    players, has_site = ["red", "blue", "green"][: random.choice([2, 2, 3])], random.random() < 0.75
    stacks = _stacks(random, players, has_site)
    raid = {"defender": "blue", "scripted": random.choice([False, False, False, ["blue"]])}
    if random.random() < 0.2:
        raid |= {"ram": {"red0": random.choice(["blue0", "none"])}, "evade": ["blue0"], "pay": ["red"]}
    data = {
        "ruleset": "medium-frontier",
        "phasing": "red",
        "turn_order": random.sample(players, len(players)),
        "solar": random.choice([2, 0, -2, -6]),
        "card_sheets": WORKBOOK,
        "players": {player: {"infamy": random.randint(0, 2), "water": random.choice([0, 5])} for player in players},
        "options": {name: True for name, (_, value) in OPTIONS.items() if value is True and random.random() < 0.2},
        "stacks": stacks,
        "combats": {"raid": raid},
    }
    if has_site:
        data["site"] = {"size": random.choice([2, 6, 9, 15]), "claim": "blue"}
        data |= {"factory": {"owner": "blue"}} if random.random() < 0.6 else {}
    if random.random() < 0.4:
        kind = "claim-jump" if has_site else "other"
        data["action"] = {"kind": kind, "needs": ["red00"] if random.random() < 0.5 else []}
        data["combats"] |= {f"{player}-objects": {"attacker": player} for player in players[1:]}
    if random.random() < 0.3:
        stacks["red0"]["cards"]["gear"] = card(traits="warhead")
        stacks["blue0"]["cards"]["gear"] = crew(raygun=True, traits="dazzler", stack={"traits": "shielded"})
        data["house_rules"] = random.sample(_HOUSE_RULES, 2)
    return data


_CREWS = {"a": red(2, men=crew()), "b": blue(2, women=crew())}
_BRAWL = {"ground": {"a": "b", "b": "a"}}
_DIVE = combat({"dart": red(2, "space", jet=card(thrust=5, consumption=2))}, {"ram": {"dart": "factory"}}, **FACTORY)
_INTERRUPTED = turn(_CREWS, {"objection": {"attacker": "blue"}}, action={"kind": "other"})
_SIPHON = combat({"tanker": red(5, hull=card())}, {"beams": beams(*["factory>tanker.fuel"] * 2)}, **FACTORY)
_INTERCEPTION = combat(
    {"dart": red(1, "space", tip=card(1)), "shield": blue(1, plate=card(20))},
    {"ram": {"dart": "factory", "shield": "dart"}},
    **FACTORY,
)

OPTIONS = {
    "fuel_track": ("raid-over-ceres", [12, 8, 4]),
    "chemical_consumption": ("raid-over-ceres", 8),
    "chemical_thrust": ("raid-over-ceres", 9),
    "site_size_for_all": (_DIVE | {"site": {"size": 9}}, True),
    "pool_fuel_hits": (_SIPHON, True),
    "interceptor_survives": (_INTERCEPTION, True),
    "evader_attacks": (combat(_CREWS, _BRAWL | {"evade": ["b"]}, **SITE), True),
    "mutual_ground_once": (combat(_CREWS, _BRAWL, **SITE), True),
    "capture_takes_claim": (combat({"a": red(men=crew())}, {"ground": {"a": "factory"}}, **FACTORY), False),
    "interrupt_locks": (_INTERRUPTED, True),
}

_RAID = {
    "ship": red(4, "space", laser=raygun(), slug=card(7)),
    "yard": blue(3, maser=raygun(4), scrap=card(3), plate=card(6)),
}
_AMBUSH = {
    "form": {"dart": {"from": "yard", "cards": ["plate"], "fuel": 2}},
    "ram": {"dart": "ship"},
    "beams": beams("maser>laser", "factory>none"),
}

SECRETS = [
    ("red", unscripted(_RAID, **FACTORY), unscripted(_RAID, _AMBUSH, **FACTORY)),
    ("red", unscripted(_RAID, **FACTORY), unscripted(_RAID, {"scripted": ["blue"]}, **FACTORY)),
]
