"""Scenarios for the conformance suite."""

from pathlib import Path

from fracas.rulesets.fan_council.rules.tables import MISSIONS
from tests.fan_council.table import blue, red, scenario

FIGHTS = ["battle", "trial", "invasion", "invasion", "naval-engagement", "blockade", "break-interdiction"]
RAIDS = ["recon-raid", "resource-raid", "destroy-resources-raid", "pirate-base"]
IN_SPACE = ["naval-recon", "planned-naval-engagement", "boarding", "scuttle-wreck", "commerce-disruption"]
OTHERS = ["blockade-running", "guerilla-hunt", "castle-assault", "token-strike"]
STATUSES = {"pinned": {"effects": [{"forbid": "fight"}, {"forbid": "retreat"}]}}
HOUSE_RULES = [
    {"on": "round", "seat": "blue", "chance": "1/4", "status": "pinned", "rounds": 1},
    {"on": "hit", "to": "other", "uses": 1, "inflicts": {"quality": 1}},
    {"on": "exchange", "uses": 1, "inflicts": {"fp": 1}},
    {"on": "enter", "chance": "1/2", "inflicts": {"fp": 2}},
    {"roll": "FC-9", "add": 2, "cost": {"chemical": 1}},
    {"stat": "damage", "add": 10, "when": 'me.role == "defender"'},
    {"wins": "red", "when": "sides.blue.damage > 1"},
]


def random_scenario(random):
    order = random.choice(random.choice([FIGHTS, FIGHTS, RAIDS, IN_SPACE, OTHERS, [str(m) for m in MISSIONS]]))
    if order in MISSIONS:
        operation = {"team": random.choice(["regular", "elite", "legendary"]), **_some(random, bonus=2, protection=1)}
        return scenario(order, operation=operation, exchanges=random.randint(1, 2))
    data = scenario(
        order,
        _units(random, order),
        events=random.random() < 0.6,
        options=_some(random, initiative=True, disrupted="silent", halves="down", after_3055=True),
        red=_some(random, commit=60, retreat_below=2, on_twelve="events", on_intercept="abort", modifier=2),
        blue=_some(random, surrender_below=2, scatter=True, rolled=[7], target_jumpships=True),
        hex={"output": 3, **_some(random, blockade=True)},
        exchanges=random.randint(1, 3),
        **_some(random, rounds=2),
    )
    targets = {"destroy-resources-raid": "hpg", "planned-naval-engagement": "sabre", "scuttle-wreck": "sabre"}
    if order in targets:
        data["target"] = targets[order]
    if order == "pirate-base":
        data["units"] = {name: unit for name, unit in data["units"].items() if unit["side"] == "red"}
    elif order in (*FIGHTS, *RAIDS, "token-strike") and random.random() < 0.5:
        data["units"]["guards"]["tokens"] = {"nuclear": 2, "chemical": 1}
        data |= _some(random, strikes=[{"by": "guards", "token": "nuclear", "use": "damage-1d6", "target": "regulars"}])
    if order in FIGHTS:
        mission = {"order": random.choice(["headhunting", "destroy-supplies"]), "side": random.choice(["red", "blue"])}
        data |= _some(random, operations=[mission | {"modifier": 4}], games=[{"lost": {"red": 20, "blue": 45.5}}])
    if random.random() < 0.25:
        data |= {"house_rules": random.sample(HOUSE_RULES, 3), "statuses": STATUSES}
    return data


def _some(random, **fields):
    return {name: value for name, value in fields.items() if random.random() < 0.3}


def _units(random, order):
    def size(most):
        return random.randint(2, most * 4) / 4

    ships = {
        "fox": red(2 + size(2), "warship", hull=1.5, marines=1, taxis=2),
        "sabre": blue(2 + size(3), "warship", hull=2, **_some(random, marines=0.5, scuttle_in=2)),
    }
    if order in IN_SPACE:
        return ships
    extras = _some(
        random,
        wing=red(size(2), "aero", **_some(random, order="offensive-interdiction")),
        pickets=blue(size(2), "aero", movement="mobile", **_some(random, order="patrol")),
        levy=blue(size(2), "militia", quality="green"),
        relief=blue(size(4), reserve=random.choice(["ready", "unplanned"])),
        allies=red(size(2), faction="green", leaves_in=2),
        tender=blue(0.5, "jumpship"),
        depot=blue(0, "stockpile", tokens={"chemical": 1}),
    )
    troops = {"guards": red(size(5), quality=random.choice(["regular", "veteran"])), "regulars": blue(size(6))}
    return extras | troops | (ships if order in ("naval-engagement", "blockade") or random.random() < 0.2 else {})


EVEN = {"guards": red(7.25, quality="veteran"), "regulars": blue(6.25)}
OUTNUMBERED = {"guards": red(9), "regulars": blue(7), "relief": blue(12, reserve="ready")}
RAID = scenario("resource-raid", EVEN, pirate_transit=True, hex={"output": 4})
NUCLEAR = {"guards": red(8, tokens={"nuclear": 1}), "regulars": blue(40)}
STRIKE = {"by": "guards", "token": "nuclear", "use": "damage-2d6", "target": "regulars"}

OPTIONS = {
    "halves": (scenario("battle", EVEN), "down"),
    "multipliers": (scenario("battle", EVEN, events=True), {"veteran": 2}),
    "critical_events": (scenario("battle", EVEN), 3),
    "disrupted": (scenario("invasion", EVEN), "silent"),
    "pirate_transit_target": (RAID, 5),
    "salvage_to": (scenario("battle", EVEN), "winner"),
    "castle_damage": (scenario("castle-assault", EVEN), "enemy-fp"),
    "scatter": (scenario("token-strike", NUCLEAR, strikes=[STRIKE], blue={"scatter": True}), "times"),
    "sf_low_rolls": (scenario("headhunting", operation={"bonus": 3, "team": "legendary"}), False),
    "pirate_fp": (scenario("pirate-base"), {"light_wing": 2}),
    "after_3055": (scenario("pirate-base", base={"kind": "station"}), True),
    "initiative": (scenario("battle", EVEN), True),
    "fled": (Path(__file__).parent / "cases" / "megamek-log.toml", "lost"),
}


def _under(*effects):
    """Red, under a trait that brings a rare roll about."""
    return {"traits": {"fated": {"effects": list(effects)}}, "red": {"traits": ["fated"]}}


_MISSIONS = ["operational-orders", "vip-location", "formation-location", "turn-agent", "incite-revolt", "terrorism"]
RARE_ROLLS = [
    *(scenario(order, operation={"modifier": -1}) for order in (*_MISSIONS, "assassination")),
    scenario("disrupt-research", operation={"modifier": 3}),
    scenario("battle", EVEN, events=True, **_under({"roll": "FC-10", "set": 4}, {"roll": "FC-11 event", "set": 5})),
    scenario("battle", EVEN | {"pickets": blue(1, "aero", movement="mobile", order="patrol")}),
    scenario("invasion", NUCLEAR, strikes=[STRIKE], blue={"scatter": True}, rounds=1),
    scenario(
        "invasion",
        {"guards": red(9), "regulars": blue(4), "relief": blue(2, reserve="unplanned")},
        red={"rolled": [4]},
        blue={"rolled": [4]},
        rounds=1,
    ),
    scenario(
        "blockade-running", {"guards": red(2), "sabre": blue(2, "aero")}, **_under({"roll": "FC-29 run", "set": 1})
    ),
    scenario("token-strike", NUCLEAR, strikes=[STRIKE], **_under({"roll": "FC-50 damage", "set": 1})),
    scenario("token-strike", NUCLEAR, strikes=[{"by": "guards", "token": "nuclear", "use": "biosphere"}]),
]

SECRETS = [
    (
        "red",
        *(
            scenario("resource-raid", {"guards": red(6), "regulars": blue(6, traits=traits)}, hex={"output": 4})
            for traits in ([], ["dug-in"])
        ),
    ),
    ("red", scenario("battle", EVEN), scenario("battle", EVEN, blue={"commit": 25, "on_twelve": "events"})),
    ("red", scenario("invasion", EVEN), scenario("invasion", EVEN, blue={"retreat_below": 6})),
    ("red", *(scenario("invasion", EVEN | {"relief": blue(fp, reserve="ready")}) for fp in (1, 9))),
    ("red", *(scenario("resource-raid", {"guards": red(6), "regulars": blue(fp)}, hex={"output": 4}) for fp in (1, 9))),
    ("blue", *(scenario("invasion", OUTNUMBERED | {"idlers": red(fp, order="hold")}) for fp in (1, 9))),
    ("red", scenario("sabotage-hex-element"), scenario("sabotage-hex-element", operation={"protection": 3})),
    ("red", scenario("vip-location"), scenario("vip-location", operation={"counterintelligence": 3})),
    ("blue", *(scenario("invasion", NUCLEAR, strikes=strikes) for strikes in ([], [STRIKE | {"round": 2}]))),
    ("blue", scenario("invasion", EVEN), scenario("invasion", EVEN, operations=[{"order": "headhunting", "round": 2}])),
]
