"""Squads of one to five units, drawn at random, against their doubles across a field that favors neither."""

from fracas.rulesets.degree_skirmish.doctrine.evaluation import features as features_of
from fracas.rulesets.degree_skirmish.doctrine.expert import expert_with

__all__ = ["NUDGES", "PAIRS", "expert_with", "features", "mirrored"]

PAIRS = 2
NUDGES = {"aim": 0.25, "dig": 0.25, "defend": 0.3, "recon": 0.3, "finish": 1, "danger": 0.35}
OPTIONS = {"turns": "one-action", "invested": "at-once", "awareness_by": "unit", "withdrawal": True, "defend": "mod"}
HOUSE_RULES = ({"name": "Dust", "roll": "DS-4", "add": -1}, {"name": "Open ground", "roll": "DS-28", "add": 2})


def weapon(random):
    reach = random.choice(("very-far", "very-far", "very-far", "very-far", "far", "far", "close", "present"))
    special = random.choice(({}, {}, {}, {}, {"area": True}, {"penetrating": True}))
    return {"degree": random.randint(2, 5), "range": reach, **special}


def unit(random):
    made = {skill: random.randint(1, 4) for skill in ("defense", "recon", "evasion")} | {
        "aps": random.choice((2, 2, 2, 3, {"vanilla": 3, "attack": 1})),
        "ops": random.choice((0, 0, 1, 2, 3)),
        "ambush": random.choice((0, 0, 0, 3)),
        "front_armor": random.randint(0, 3),
        "back_armor": random.randint(0, 1),
        "weapons": {f"arm{number}": weapon(random) for number in range(random.choice((1, 1, 2)))},
    }
    if random.random() < 0.15:
        made["systems"] = {"propulsion": random.choice((2, 4)), "battery": 3, "sensors": random.randint(1, 2)}
        made["weapons"]["arm0"]["system"] = "battery"
    return made


def mirrored(random):
    squad, kind = [unit(random) for _ in range(random.randint(1, 5))], random.choice(("line", "line", "grid", "hex"))
    is_placed, awareness = random.random() < 0.6, random.choice(("revealed", "revealed", "concealed", "fogged"))
    places = [(random.randint(2, 4), random.randint(1, 5)) for _ in squad]

    def spot(x, y):
        return x if kind == "line" else f"{x},{y}"

    units = {}
    for side, flip in ("red", False), ("blue", True):
        for number, (each, (x, y)) in enumerate(zip(squad, places, strict=True)):
            placing = {"location": spot(10 - x if flip else x, y), "awareness": awareness} if is_placed else {}
            units[f"{side}{number}"] = each | placing | {"side": side}
    options = {name: value for name, value in OPTIONS.items() if random.random() < 0.08}
    return {
        "ruleset": "degree-skirmish",
        "rounds": 20,
        "field": {
            "map": kind,
            "size": 9 if kind == "line" else [9, 5],
            "terrain": random.choice(("uniform", "random")),
        },
        "options": options | ({"hold_location": spot(5, 3)} if random.random() < 0.1 else {}),
        "house_rules": [rule for rule in HOUSE_RULES if random.random() < 0.03],
        "units": units,
    }


def features(p, battle, seat):
    return features_of(p, battle.world, seat)
