"""Scenarios for the conformance suite."""

SIZES = "tiny", "small", "medium", "large", "huge"
BANDS = "close", "medium", "long"
WEAPONS = "pdc", "pdc", "rail-gun", "rail-gun", "torpedo", "plasma-torpedo", "grappler"
LOSSES = "collateral", "hull", "maneuverability", "sensors", "weapons"
STUNTS = "blinding-maneuver", "on-target", "tactics", "evasive-action", "perceived-weakness", "precise-hit", "set-up"
TESTS = "maneuver", "ew", "evasion", "point-defense", "damage-control"


def some(random, share, **fields):
    return {key: value for key, value in fields.items() if random.random() < share}


def random_orders(random, weapons, enemies):
    guidance = {"stunt": "guidance", "test": random.choice(TESTS)}
    shots = [
        {"weapon": name}
        | some(random, 0.3, at=random.choice(enemies))
        | some(random, 0.3 * (weapon["type"] != "grappler"), loss=random.choice(["hull", "weapon-offline"]))
        for name, weapon in weapons.items()
    ]
    return some(
        random,
        0.2,
        target=random.choice(enemies),
        stunts=[*random.sample(STUNTS, 2), guidance],
        range=random.choice([*BANDS, "any", {random.choice(enemies): random.choice(BANDS)}]),
        maneuver_g=random.randint(0, 3),
        evasion_g=random.randint(0, 2),
        ew=random.choice(["defense", "attack", "split", "off"]),
        fire=shots[::-1],
        flee=random.random() < 0.5,
        outrun=True,
        release=random.random() < 0.5,
        roll_over=random.randint(3, 9),
        losses=random.sample(LOSSES, 2),
        serious_at=random.randint(1, 7),
        serious=["reactor"],
        fortune=6,
        repair=random.sample(["reactor-offline", "weapon-offline", "sensors"], 2),
        finish=random.choice(["helpless", "destroyed"]),
    )


def random_ship(random, side, enemies, most_weapons):
    weapons = {
        f"gun{number}": {"type": random.choice(WEAPONS)} | some(random, 0.3, ammo=random.randint(0, 2))
        for number in range(random.randint(0, most_weapons))
    }
    crew = {
        role: {"role": role, "fortune": random.randint(0, 9), "compartment": random.choice(["ops", "aft"])}
        for role in random.sample(["captain", "pilot", "engineer"], 2)
    }
    orders = random_orders(random, weapons, enemies)
    orders |= some(random, 0.3, round={"1": random_orders(random, weapons, enemies)})
    return {"side": side, "size": random.choice(SIZES), "weapons": weapons, "orders": orders} | some(
        random,
        0.25,
        crew=crew,
        headcount=2,
        sensors=random.randint(-1, 4),
        plating=1,
        leadership=6,
        juice=False,
        losses={random.choice(LOSSES): random.randint(1, 6)},
        offline=[random.choice([*weapons, "reactor"])],
    )


def random_scenario(random):
    """A third of them are small enough for exact odds."""
    small = random.random() < 1 / 3
    sides = ["red", "blue", *random.choices(["red", "blue", "green"], k=0 if small else random.randint(0, 2))]
    named = {f"ship{number}": side for number, side in enumerate(sides)}
    ships = {
        name: random_ship(random, side, [other for other in named if named[other] != side], 1 if small else 3)
        for name, side in named.items()
    }
    if len(ships) > 2:
        ships["ship2"] |= some(random, 0.3, arrives=2, undetected=True)
    return {
        "ruleset": "expanse",
        "rounds": 1 if small else random.choice([1, 2, 4]),
        "range": random.choice(["close", *BANDS]),
        "doctrine": random.choice(["competent", "by-the-book"]),
        "options": some(random, 0.15, **{option: value for option, (_, value) in OPTIONS.items()}),
        "ships": ships,
    }


def brawl(red=(), blue=(), **more):
    guns = {"keel": "rail-gun", "tube": "torpedo", "plasma": "plasma-torpedo", "fore": "pdc", "aft": "pdc"}
    frigate = {"size": "large", "sensors": 2, "leadership": 5, "weapons": guns}
    ships = {"red": frigate | dict(red), "blue": frigate | dict(blue)}
    return {"ruleset": "expanse", "rounds": 4, "range": "close", "doctrine": "by-the-book", "ships": ships} | more


def with_escort():
    scenario = brawl()
    scenario["ships"]["escort"] = {"size": "small", "side": "red", "orders": {"range": {"blue": "long"}}}
    return scenario


def with_prize():
    scenario = with_escort()
    scenario["ships"]["red"] |= {"size": "medium", "weapons": {"hook": "grappler"}, "holding": "blue"}
    return scenario


RUNAWAY = brawl(red={"orders": {"flee": True}}, range="long", blue={"weapons": {}})
AT_THE_REACTOR = {"weapon": "keel", "loss": "reactor-offline"}
TWO_DECKS = {"tam": {}, "ines": {"compartment": "aft"}}

OPTIONS = {
    "fortune_on_dice": (brawl(red={"crew": {"tam": {"role": "pilot"}}, "doctrine": "competent"}), True),
    "guidance": (brawl(red={"orders": {"stunts": [{"stunt": "guidance", "test": "evasion"}]}}), "all"),
    "chase_tn": (RUNAWAY, 13),
    "escape_lead": (RUNAWAY, 11),
    "ew_shared": (with_escort(), True),
    "arcs": (brawl(), False),
    "torpedo_modifiers": (brawl(range="medium"), "launch"),
    "defense_rolls": (brawl(), "per-round"),
    "point_defense_tn": (brawl(), 12),
    "plasma": (brawl(), "lasting"),
    "buy_off_dice": (brawl(), 4),
    "losses": (brawl(), "random"),
    "loss_cap": (brawl(red={"losses": {"sensors": 6}, "orders": {"losses": ["sensors"]}}), "ever"),
    "targeted_serious": (brawl(red={"sensors": 9, "orders": {"fire": [AT_THE_REACTOR]}}), "earned"),
    "helm": (with_prize(), "holder"),
    "compartments": (brawl(red={"crew": TWO_DECKS, "orders": {"collateral": ["aft"]}}), "chosen"),
    "serious_repair": (brawl(red={"offline": ["reactor"]}), 10),
    "double_duty": (brawl(red={"crew": {"tam": {"role": ["pilot", "captain"]}}}), 2),
    "surprise": (brawl(red={"undetected": True}), 5),
}


def blue_with(**fields):
    return brawl(blue=fields, doctrine="competent", rounds=2)


def with_lurker(**fields):
    scenario = brawl(red={"technology": -20}, doctrine="competent", rounds=2)
    scenario["ships"]["wraith"] = {"side": "blue", "undetected": True, "orders": {"lurk": "wait"}} | fields
    return scenario


SECRETS = [
    ("red", with_lurker(size="tiny"), with_lurker(size="huge", weapons={"tube": "torpedo"})),
    ("red", blue_with(), blue_with(orders={"fire": [], "flee": True, "stunts": ["set-up"], "roll_over": 0})),
    ("red", *(blue_with(weapons={"tube": {"type": "torpedo", "ammo": ammo}}) for ammo in (0, 3))),
    ("red", blue_with(weapons={"tube": "torpedo"}), blue_with(weapons={"tube": {"type": "torpedo", "ammo": 0}})),
    ("red", *(blue_with(crew={"tam": {"role": "pilot", "fortune": fortune}}) for fortune in (0, 40))),
]
