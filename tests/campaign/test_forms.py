"""Every order against every field: what it takes has an effect, and the rest is refused (FC-R112)."""

import pickle
import re
from functools import reduce

import pytest

from fracas.fan_council_campaign.orders.cells import OPTIONS
from fracas.fan_council_campaign.orders.forms import FORMS, STANDING_ORDERS
from fracas.fan_council_campaign.orders.order import KINDS, RESERVES
from fracas.fan_council_campaign.rules import operations
from fracas.fan_council_campaign.world.terms import Feature, RecipeRule
from fracas.games.stream import DiceStream
from fracas.rulesets.fan_council.rules.terms import caption
from tests.campaign.staging import War, row, team, unit

LABORATORY = {
    "launched": True,
    "duration": 1,
    "tracks": {"spread+": 1, "strength+": 1},
    "rules": [rule.value for rule in RecipeRule],
    "features": [feature.value for feature in Feature],
}
WORLD = {
    "turn": 3,
    "factions": {
        "red": {"rp": 500, "allies": ["green"], "laboratory": LABORATORY, "leads": [{"base": "Den", "stage": "found"}]},
        "blue": {"technologies": ["Lasers", "Armour"], "laboratory": {"launched": True, "intermediate_projects": 1}},
        "green": {"rp": 50, "interdicted_since": 1},
    },
    "options": {"pirates": False},
    "pirates": {"bases": {"Den": {"hex": "0402"}}},
    "hexes": {
        "0302": {"owner": "red", "world": "control", "elements": ["pf"], "infections": [{"recipe": "Pox"}]},
        "0503": {"elements": ["mf", "pf", "castle-brian"]},
        "0404": {"owner": "blue", "world": "control", "blockade": "red", "hpg_damaged": 2},
        "0909": {"owner": "green", "world": "control", "elements": ["pf"]},
        "0703": {"hpg_damaged": 2},
    },
    "units": {
        "Host": unit("red", "0403", 8, fought_in=2, tokens={"nuclear": 1, "chemical": 1}, clandestine=True),
        "Ship": unit("red", "0403", 6, "warship", marines=1, tokens={"chemical": 1}, clandestine=True),
        "Wing": unit("red", "0403", 4, "aero", clandestine=True),
        "Picket": unit("red", "0404", 4, "warship"),
        "Column": unit("red", "0403", 2),
        "Guard": unit("red", "0303", 4),
        "Hulk": unit("red", "0303", 0, "warship", restore_to=4),
        "Imps": team("red", "0403", tokens={"chemical": 1}),
        "Watch": unit("blue", "0503", 8),
        "Cutter": unit("blue", "0503", 2, "warship"),
        "Maquis": unit("blue", "0503", 3, stance="guerilla"),
        "Keep": unit("blue", "0503", 3, stance="castle"),
        "Shade": team("blue", "0503"),
        "Sloop": unit("blue", "0403", 1, "warship"),
        "Horde": unit("blue", "0503", 9),
    },
    "vips": {
        "Duke": {"faction": "blue", "hex": "0503"},
        "Queen": {"faction": "red", "hex": "0403"},
        "Heir": {"faction": "blue", "hex": "0303", "fate": "captive", "held_by": "red"},
    },
    "recipes": {
        "Pox": {"known_by": ["red"], "cures": {"red": 5}, "duration": "1", "spread": -3},
    },
    "recons": [{"turn": 2, "faction": "red", "hex": "0503", "by": ["Picket"], "found": ["Cutter"]}],
    "trade": [{"between": ["red", "blue"], "rp": 1}],
}


def each(orders, *cells, by="red", **more):
    return {order: (by, row(order, *cells, **more)) for order in orders.split(", ")}


#: The least that makes each order legal, and who gives it.
LEGAL = {
    **each("Move, Blockade Running, Defense, Hold, Scatter", "Host", path="0303"),
    **each("Ground Support, Offensive Interdiction, Defensive Interdiction", "Wing", path="0303"),
    **each("Patrol, Scuttle", "Ship", path="0303"),
    **each("Offensive Ready Reserve, Defensive Ready Reserve, Unplanned Reinforcement", "Host", "0303"),
    **each("Battle, Trial, Invasion, Recon Raid, Resource Raid, Guerilla Hunt, Castle Assault", "Host", "0503"),
    **each("Naval Engagement, Break Interdiction, Blockade, Commerce Disruption, Naval Recon", "Ship", "0503"),
    **each("Planned Naval Engagement, Boarding, Scuttle Wreck", "Ship", "Cutter", "0503"),
    **each("Destroy Resources Raid", "Host", "0503", item="mf"),
    **each("Pirate Base", "Host", path="0402"),
    **each("Token Strike", "Host", "Watch", "0503", item="nuclear", options="use=damage-1d6"),
    **each("Hunting", "Host", "Watch"),
    **each("Guerilla Warfare, Train", "Host"),
    **each("Split", "Host", fp="2", name="Half"),
    **each("Merge", "Host", "Column"),
    **each("Lift Blockade", target="0404"),
    **each("Planetary Garrison Posting, Exploration", target="0503"),
    **each("Operational Orders, Formation Location", target="Watch"),
    **each("VIP Location", target="Duke"),
    **each("Industrial Espionage, Turn Agent, Disseminate Foreign Disinformation", target="blue"),
    **each("Disseminate Domestic Disinformation", target="Host"),
    **each("Investigation, Counterintelligence Operations, Enhanced Duration, Enhanced Spread, Enhanced Strength"),
    **each("Protect VIP", "Imps", "Queen"),
    **each("Assassination, Kidnapping", "Imps", "Duke", "0503"),
    **each("Protect Hex Element", "Imps", "0303"),
    **each("Terrorism, Incite Revolt, Disrupt Research, Disrupt Communications Strategic", "Imps", "0503"),
    **each("Disrupt Communications Tactical, Destroy Supplies, Headhunting", "Imps", "0503"),
    **each("Sabotage Hex Element, Attack Enemy SF Team", "Imps", "0503"),
    **each("Build", target="0303", item="ground", fp="2"),
    **each("Salvage", "Hulk"),
    **each("Transfer Token", "Host", item="nuclear"),
    **each("Research", item="Lasers"),
    **each("Request HPG", target="0303", item="ic"),
    **each("Repair", target="0703", by="star"),
    **each("Interdict", target="blue", by="star"),
    **each("Lift Interdiction, Waive Penalty", target="green", by="star"),
    **each("Ally, Cancel Trade", target="blue"),
    **each("Break Alliance", target="green"),
    **each("Trade, Pay", target="blue", rp="2"),
    **each("Message", target="blue", notes="Hello"),
    **each("Passage", item="allow"),
    **each("Release", target="Heir"),
    **each("Quarantine, Identify Agent, Apply Cure", target="0302"),
    **each("Launch BW Program", by="green"),
    **each("Develop Cure, Manufacture BW Token, Create New Recipe"),
    **each("Develop Rule", item="spare-biosphere", by="blue"),
    **each("Develop Feature", item="very-deadly", by="blue"),
}

CELLS = {
    "unit": ["Guard"],
    "target": ["Cutter", "0302", "blue", "Ship"],
    "path": ["0402"],
    "bonus": ["1"],
    "item": ["pf", "penalty", "world", "red"],
    "name": ["Novelty"],
    "fp": ["1"],
    "rp": ["1"],
    "movement": ["clandestine"],
    "against": ["star"],
}
VALUES = {
    "commit": 50, "exchanges": 2, "round": 2, "retreat_below": 1, "surrender_below": 1, "on_twelve": "events",
    "on_intercept": "abort", "prisoners": "execute", "use": "damage-2d6", "quality": "veteran", "commander": "green",
    "pf": "0302", "duration": 6, "spread": 1, "strength": 1, "at": "start",
}  # fmt: skip
START = pickle.dumps(War(**WORLD))


def war():
    return pickle.loads(START)


def with_option(cells, option):
    given = f"{option}={VALUES[option]}" if option in VALUES else option
    return cells | {"options": ", ".join(filter(None, (cells.get("options"), given)))}


@pytest.mark.parametrize("kind", KINDS)
def test_what_an_order_does_not_take_is_refused(kind):
    (faction, cells), form, campaign = LEGAL[caption(kind)], FORMS[kind], war()
    assert campaign.review(faction, cells).faults == []
    for column in CELLS.keys() - set(form.columns):
        faults = campaign.review(faction, cells | {column: CELLS[column][0]}).faults
        assert [fault.field for fault in faults] == [(column,)], column
    strangers = OPTIONS.keys() - set(form.options)
    faults = campaign.review(faction, reduce(with_option, strangers, cells)).faults
    assert [fault.field for fault in faults] == [("options",)] * len(strangers)


#: These act together with other rows or with a lost fight, and have tests of their own.
NEEDS_MORE = {"joint", "commander", "guerilla", "at"}
#: What goes on around the order: changes to the hexes, and everybody's other rows. One of them must show the effect.
SETTINGS = [
    ({}, {"blue": [row("Battle", "Horde", "0303", "0403 0303")], "red": [row("Battle", "Column", "0503")]}),
    ({}, {"blue": [row("Battle", "Watch", "0403")], "star": [row("Build", target="0303", item="ic", rp="1")]}),
    ({"0403": {"blockade": "blue"}}, {}),
    ({"0403": {"owner": "blue"}, "0303": {"owner": "blue"}}, {"blue": [row("Battle", "Horde", "0303", "0403 0303")]}),
    ({"0302": {"elements": []}}, {}),
]


def consequences(monkeypatch, faction, cells, hexes, sheets):
    """The campaign after the turn, all that its operations were given, and what was told. Every die is a six."""
    scenarios, set_up = [], operations._battle

    def recording(t, engagement, method):
        scenarios.append(engagement.data)
        return set_up(t, engagement, method)

    campaign = war()
    for name, changes in hexes.items():
        campaign.world.hexes[name] = campaign.world.hexes[name].model_copy(update=changes)
    with monkeypatch.context() as patch:
        patch.setattr(operations, "_battle", recording)
        patch.setattr(DiceStream, "draw", lambda self, dice: (min(6, dice.sides),) * dice.number)
        campaign.resolve(sheets | {faction: [cells, *sheets.get(faction, ())]})
    told = [line.text for line in campaign.record.lines if not re.search(r", row \d+ \(|^\w+: Imps", line.text)]
    return campaign.world.data(), scenarios, told


@pytest.mark.parametrize("kind", KINDS)
def test_what_an_order_takes_has_an_effect(kind, monkeypatch):
    (faction, cells), form, campaign = LEGAL[caption(kind)], FORMS[kind], war()
    variants = [cells | {c: value} for c in form.columns if c in CELLS and not cells.get(c) for value in CELLS[c]]
    # Standing orders all reach a fight together, so for most orders the first speaks for the rest.
    skipped = NEEDS_MORE | set(() if kind in ("battle", "defense") else STANDING_ORDERS[1:])
    variants += [with_option(cells, option) for option in form.options if option not in skipped]
    if kind in RESERVES:  # How one travels matters only once it is called.
        variants = [variant for variant in variants if not variant.get("movement") and not variant.get("options")]
    idle = [variant for variant in variants if not campaign.review(faction, variant).faults]
    for setting in SETTINGS:
        if idle:
            plain = consequences(monkeypatch, faction, cells, *setting)
            idle = [variant for variant in idle if consequences(monkeypatch, faction, variant, *setting) == plain]
    assert idle == []


@pytest.mark.parametrize(
    ("column", "cells"),
    [
        ("options", row("Build", target="0303", item="ground", fp="2", options="quality=veteran")),
        ("name", row("Build", "Guard", fp="2", name="Second name")),
        ("fp", row("Build", target="0303", item="team", fp="2")),
        ("rp", row("Build", target="0303", item="mf", rp="2")),
        ("name", row("Build", target="0303", item="chemical", name="Gas")),
        ("unit", row("Build", "Guard", item="mf")),
        ("name", row("Research", item="Lasers", name="Masers")),
        ("movement", row("Defense", "Host", movement="clandestine")),
        ("options", row("Defense", "Ship", options="guerilla")),
        ("options", row("Industrial Espionage", target="blue", options="small")),
        ("target", row("Formation Location", target="Host")),
        ("target", row("VIP Location", target="Queen")),
        ("target", row("Disseminate Domestic Disinformation", target="Watch")),
        ("target", row("Disseminate Domestic Disinformation", target="0503")),
        ("path", row("Protect VIP", "Imps", "Queen", "0303")),
        ("target", row("Disrupt Research", "Imps", "0404")),
        ("unit", row("Manufacture BW Token", "Host", "0303")),
    ],
)
def test_a_field_that_the_rest_of_its_row_makes_idle_is_refused(column, cells):
    assert [fault.field for fault in war().review("red", cells).faults] == [(column,)]


def test_a_field_that_another_row_makes_idle_is_refused():
    battle = [row("Battle", name, "0503", options=f"commit={part}") for name, part in (("Host", 50), ("Column", 75))]
    assert war().refusals("red", *battle) == [(2, "FC-114")]
    hunt = [row("Formation Location", target="watch"), row("Hunting", "Host", "Watch", bonus=2)]
    assert war().refusals("red", *hunt) == [(2, "FC-109")]
    assert war().refusals("star", row("Waive Penalty", target="blue")) == [(1, "FC-105")]


def test_a_stored_sheet_is_carried_out_without_its_idle_cells():
    build = row("Build", target="0303", item="ground", name="Levy", fp="2", options="quality=veteran")
    assert War().resolve({"red": [build]})["units.Levy (red).quality"] == "regular"
