"""Infinite Frontiers: tables that look the same from either edge, with any size, terrain, mission and force."""

from math import tanh

from fracas.rulesets.infinite_frontiers.doctrine import evaluation
from fracas.rulesets.infinite_frontiers.doctrine.expert.answers import expert_with as expert_with

PAIRS = 3
NUDGES = {
    "arriving": 0.08,
    "enemies_come": 0.25,
    "sharpness": 0.5,
    "holding": 0.25,
    "patience": 0.15,
    "taking": 0.3,
    "body": 0.1,
    "firepower": 0.12,
    "leader": 0.1,
    "holder": 0.2,
    "carrier": 0.5,
    "last_unit": 1.5,
    "wounding": 0.2,
    "wounding_at_the_last": 0.2,
    "panic": 0.6,
    "shyness": 0.15,
    "unwatched": 0.2,
    "return_fire": 0.3,
    "enemies_advance": 2,
    "enemies_appear": 0.2,
    "holding_fire": 0.3,
    "guarding_a_lead": 0.3,
    "flight": 0.4,
    "ap": 0.005,
    "followers_fire": 0.4,
    "eagerness": 0.007,
    "closing": 0.015,
    "enemies_close": 0.2,
    "enemies_come_round": 0.2,
    "next_round": 0.25,
    "other_targets": 0.5,
    "caution": 0.3,
    "overwatch": 0.35,
    "leaders_risk": 0.8,
    "formation": 0.2,
    "reacting_by_moving": 0.2,
}
OPTIONS = {
    "move_ap": 0,
    "attack_ap": 2,
    "cover_ap": 2,
    "squad_ap": "shared",
    "losing_cap": 0,
    "reaction_range": 12,
    "overwatch": "discount",
    "cover_stacks": False,
    "stack_hits": True,
    "defeat": "any",
}
UNIT_TRAITS, WEAPON_TRAITS = ["marksman", "fearless", "smoke-grenade"], ["heavy", "suppressive", "armor-piercing"]
#: Where followers stand, from their Leader.
STATIONS = [(-1.6, 0), (1.6, 0), (0, -1.6), (0, 1.6)]
DEPLOYMENT_DEPTH = 6


def random_weapon(random, band, traits):
    weapon = {"range": band, "damage": random.randint(5, 8) + 2 * (band == "melee"), "apen": random.randint(0, 2)}
    weapon |= {"shots": random.choice([0, 1, 1, 2, 3]), "ap_cost": random.choice([1, 1, 1, 2])}
    if band != "melee":
        weapon |= {"indirect": random.random() < 0.1, "attribute": random.choice(["body"] * 5 + ["mind"])}
    return weapon | {"traits": random.sample(WEAPON_TRAITS, int(traits and random.random() < 0.4))}


def random_unit(random, traits):
    talents = {name: random.randint(1, 4) for name in ("ranged", "melee", "athletics", "willpower")}
    return {
        **{name: random.randint(3, 6) for name in ("mind", "body", "spirit")},
        "armor": random.randint(0, 4),
        "talents": talents | {"leader": 4},
        "weapons": random.choice(
            [["long"], ["long", "melee"], ["medium", "melee"], ["medium"], ["close"], ["melee", "close"]]
        ),
        "vp": random.choice([1, 1, 1, 2]),
        "traits": random.sample(UNIT_TRAITS, int(traits and random.random() < 0.4)),
    }


def random_force(random, width, traits):
    """Squads and lone units, each in its own lane along the south edge."""
    size, units = random.choice([2, 3, 4, 5, 6, 7, 9, 11]), {}
    for lane in random.sample(range(width // 5), width // 5):
        x, y, soldier = 5 * lane + 2.5, random.uniform(2.2, 3.5), random_unit(random, traits)
        stations = STATIONS[: min(random.choice([0, 0, 0, 1, 2, 3, 4]), size - len(units) - 1)]
        squad = {f"{lane}-{n}": soldier | {"at": [x + dx, y + dy]} for n, (dx, dy) in enumerate(stations)}
        units |= {str(lane): random_unit(random, traits) | {"at": [x, y], "squad": list(squad)}} | squad
        if len(units) >= size:
            break
    return units


def random_piece(random, width, depth, traits):
    kind, height, across, deep = random.choice(
        [
            ("solid", 1, random.uniform(3, 7), 0.5),
            ("solid", 1, 1.5, 2),
            ("solid", random.randint(2, 5), random.uniform(3, 7), random.uniform(3, 5)),
            ("impassable", 6, random.uniform(2, 4), random.uniform(2, 4)),
            ("area", 3, random.uniform(4, 7), random.uniform(3, 5)),
        ]
    )
    x, y = random.uniform(0, width - across), random.uniform(DEPLOYMENT_DEPTH, depth - DEPLOYMENT_DEPTH - deep)
    hazards = random.sample(["smoke", "mined", "difficult-ground"], int(traits and kind == "area"))
    return {"rect": [x, y, across, deep], "height": height, "kind": kind, "traits": hazards}


def mirrored(random):
    width, depth = random.choice([(24, 24), (30, 30), (36, 24), (36, 36), (36, 36), (48, 36), (48, 48)])
    traits, terrain, objectives, units = random.random() < 0.12, {}, {}, {}

    def turned(x, y, across=0, deep=0):
        return [width - x - across, depth - y - deep]

    for number in range(random.choice([0, 1, 2, 3, 4, 4, 5, 6])):
        piece = terrain[f"south-{number}"] = random_piece(random, width, depth, traits)
        terrain[f"north-{number}"] = piece | {"rect": turned(*piece["rect"]) + piece["rect"][2:]}
    kinds = ["hold", "hold", "device", "item"]
    if random.random() < 0.6:
        objectives["centre"] = {"at": [width / 2, depth / 2], "kind": random.choice(kinds), "vp": random.randint(1, 3)}
    for number in range(random.choice([0, 0, 1, 1, 2])):
        at = [random.uniform(3, width - 3), random.uniform(depth / 4, depth / 2)]
        goal = objectives[f"south-{number}"] = {"at": at, "kind": random.choice(kinds), "vp": random.randint(1, 3)}
        objectives[f"north-{number}"] = goal | {"at": turned(*at)}
    force = random_force(random, width, traits)
    for side, place in ("red", list), ("blue", lambda at: turned(*at)):
        for name, unit in force.items():
            squad = [f"{side}-{other}" for other in unit.get("squad", ())]
            units[f"{side}-{name}"] = unit | {"side": side, "at": place(unit["at"]), "squad": squad}
    return {
        "ruleset": "infinite-frontiers",
        "rounds": random.randint(3, 6),
        "table": [width, depth],
        "options": dict(random.sample(list(OPTIONS.items()), random.choice([0, 0, 0, 1, 2]))),
        "weapons": {band: random_weapon(random, band, traits) for band in ("melee", "close", "medium", "long")},
        "terrain": terrain,
        "objectives": objectives,
        "units": units,
    }


def features(p, battle, seat):
    (rival,) = set(battle.seats) - {seat}
    return evaluation.features(p, battle.game, seat, rival)


def margin(p, battle, side):
    """Half for the win itself, and half for the lead in VP."""
    game = battle.game
    lead = sum(p[other.vp] * (1 if name == side else -1) for name, other in game.sides.items())
    scale = 2 + sum(p[other.vp] for other in game.sides.values())
    return ({side: 1, "none": 0}.get(p[game.winner], -1) + tanh(2 * lead / scale)) / 2
