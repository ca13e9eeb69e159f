"""Squadrons of one to three ships, drawn at random, against their doubles."""

from fracas.rulesets.expanse.doctrine.evaluation import features as features_of
from fracas.rulesets.expanse.doctrine.expert import expert_with

__all__ = ["NUDGES", "PAIRS", "expert_with", "features", "mirrored"]

PAIRS = 2
NUDGES = {
    "wound": 0.04,
    "disable": 0.05,
    "later": 0.4,
    "closeness": 0.012,
    "strain": 0.03,
    "thrift": 0.2,
    "caution": 0.25,
    "collateral": 0.04,
}
ROLES = "captain", "pilot", "sensors", "engineer"
SKILLS = "leadership", "piloting", "technology", "engineering"
OPTIONS = {"fortune_on_dice": True, "losses": "random", "arcs": False, "ew_shared": True, "point_defense_tn": 12}
HOUSE_RULES = (
    {"name": "Hot loads", "roll": "EX-38", "add": 2},
    {"name": "Debris", "roll": "EX-34", "add": -2},
    {"name": "Old PDCs", "roll": "EX-37", "add": -2},
)


def ship(random):
    size = random.choice(("small", "medium", "medium", "large", "large", "large", "huge", "huge"))
    is_big = size in ("large", "huge")
    weapons = {f"pdc{number}": "pdc" for number in range(random.choice((1, 2, 2, 2, 4) if is_big else (1, 1, 2)))}
    if random.random() < (0.85 if is_big else 0.4):
        weapons["keel"] = "rail-gun"
    for number in range(random.choice((0, 1, 1, 1, 1, 2, 2))):
        kind, ammo = random.choice(("torpedo", "torpedo", "plasma-torpedo")), random.choice((2, 4, 4, 6, 20))
        weapons[f"tube{number}"] = {"type": kind, "ammo": ammo}
    if random.random() < 0.1:
        weapons["hook"] = "grappler"
    crew = {
        role: {"role": role, "stamina": random.randint(0, 3), "fortune": random.randint(10, 30), "compartment": role}
        for role in random.sample(ROLES, random.choice((0, 0, 1, 4)))
    }
    skills = {skill: random.randint(1, 5) for skill in SKILLS}
    return {"size": size, "sensors": random.randint(0, 4), "weapons": weapons, "crew": crew, **skills}


def mirrored(random):
    squadron = [ship(random) for _ in range(random.choice((1, 1, 2, 2, 3)))]
    return {
        "ruleset": "expanse",
        "rounds": random.choice((8, 12, 12)),
        "range": random.choice(("close", "medium", "long")),
        "options": {name: value for name, value in OPTIONS.items() if random.random() < 0.1},
        "house_rules": [rule for rule in HOUSE_RULES if random.random() < 0.03],
        "ships": {
            f"{side}{number}": each | {"side": side} for side in ("red", "blue") for number, each in enumerate(squadron)
        },
    }


def features(p, battle, seat):
    return features_of(p, battle.fleet, seat, battle.last_round - p[battle.rounds])
