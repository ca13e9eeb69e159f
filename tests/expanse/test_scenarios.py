"""What is refused, and what carries over to the next fight."""

import pytest

import fracas
from tests.expanse.staging import PDCS, RAIL_GUN, fight, scenario, ship

WEAPONS = RAIL_GUN | {"hook": "grappler", "tube": "torpedo"}
ORDERS = "ships.red.orders."


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        ("ships.blue.side", "red", "at least two sides"),
        ("ships.blue.side", "none", 'cannot be named "none"'),
        ("ranges", {"red": {"blue": "long"}, "blue": {"red": "close"}}, "two bands"),
        ("ranges.red.bleu", "long", 'did you mean "blue"'),
        ("ranges.red.red", "long", "no range to itself"),
        ("ships.red.size", "vast", 'unknown value "vast"'),
        ("ships.red.losses.hull", -1, "from 0 to 6, not -1 [EX-40]"),
        ("ships.red.offline", ["laser"], 'unknown system "laser"'),
        ("ships.red.weapons.reactor", "pdc", 'cannot be named "reactor"'),
        ("ships.red.weapons.keel", {"type": "rail-gun", "damage": "2d8"}, "six-sided dice"),
        ("ships.red.weapons.keel", {"type": "rail-gun", "damage": "999d6"}, "1 to 20"),
        ("ships.red.weapons.hook", {"type": "grappler", "damage": "1d6"}, "does no damage"),
        ("ships.red.crew", {"a": {"role": "pilot"}, "b": {"role": "pilot"}}, "two people have the role"),
        ("ships.red.headcount", 0, "at least 1"),
        ("ships.blue.headcount", 1, "the 2 named crew"),
        ("ships.red.in_flight", [{"weapon": "keel", "at": "blue"}], "only torpedoes"),
        ("ships.red.in_flight", [{"weapon": "tube", "at": "blue", "arrives": 3}], "arrives by round 2"),
        ("ships.red.in_flight", [{"weapon": "tube", "at": "blue", "launched": "close"}], "already arrived"),
        ("ships.blue.holding", "red", "no working grappler"),
        (ORDERS + "evasion_g", 7, "from 0 to 6, not 7 [EX-17]"),
        (ORDERS + "round.1.maneuver_g", -1, "from 0 to 6"),
        (ORDERS + "round.0.flee", True, "at least 1"),
        (ORDERS + "target", "red", "its own side"),
        (ORDERS + "range", "near", 'unknown value "near"'),
        (ORDERS + "range", {"green": "close"}, 'unknown ship "green"'),
        (ORDERS + "stunts", [{"stunt": "tactics", "sp": 1}], "costs at least 2 SP"),
        (ORDERS + "stunts", ["tactics", "tactics"], "repeated"),
        (ORDERS + "stunts", ["guidance"], "needs a test"),
        (ORDERS + "stunts", [{"stunt": "guidance", "test": "command"}], 'unknown value "command"'),
        (ORDERS + "stunts", ["multi-targeting"], "needs a PDC"),
        (ORDERS + "fire", ["keel", "keel"], "listed twice"),
        (ORDERS + "fire", [{"weapon": "keel", "at": "red"}], "its own side"),
        (ORDERS + "fire", [{"weapon": "hook", "loss": "hull"}], "cannot be targeted"),
        (ORDERS + "fire", [{"weapon": "keel", "loss": "weapon-offline", "system": "x"}], 'unknown enemy weapon "x"'),
        (ORDERS + "collateral", ["galley"], 'unknown compartment "galley"'),
        ("ships.red.leads", {"red": 4}, "cannot flee from red"),
        ("ships.red.in_flight", [{"weapon": "tube", "at": "blue", "lead": 3, "arrives": 1}], "has no timetable"),
        ("ships.red.weapons.Reactor", "pdc", 'cannot be named "reactor"'),
        ("ships.red.offline", ["keel"] * 1000, "at most 41"),
        (ORDERS + "losses", ["reactor-offline"], "is a serious loss"),
        (ORDERS + "serious", ["aft"], 'unknown system "aft"'),
        (ORDERS + "repair", ["collateral"], "cannot repair collateral"),
    ],
)
def test_illegal_input_is_refused_at_its_field(path, value, words):
    data = scenario(red=ship(weapons=WEAPONS), blue=ship(weapons=PDCS, crew={"a": {}, "b": {}}))
    with pytest.raises(fracas.BadInput) as refusal:
        fracas.load(data, set={path: value})
    assert any(words in str(fault) and fault.field for fault in refusal.value.faults), str(refusal.value)


def test_orders_that_can_never_apply_earn_a_warning():
    loaded = fracas.load(scenario(red=ship(arrives=2, orders={"fortune": 3, "round": {"5": {"flee": True}}})))
    assert [warning.field[-1] for warning in loaded.warnings] == ["arrives", "fortune", "5"]


def test_the_next_fight_starts_where_this_one_stopped():
    weapons = RAIL_GUN | {"tube": {"type": "torpedo", "ammo": 3}}
    blue = ship(crew={"tam": {}}, orders={"losses": ["collateral", "sensors"]})
    done = fight(range="long", red=ship(weapons=weapons, orders={"range": "medium"}), blue=blue, third=ship(arrives=3))
    data = done.battle.survivors(done)
    assert (data["ships"]["red"]["weapons"]["tube"]["ammo"], data["ships"]["third"]["arrives"]) == (2, 2)
    facts = fracas.run(data, seed=1).facts
    assert facts["ships.blue.losses.collateral"] >= 1
    again = fracas.load(data)._battle
    assert again.view(again.state.start(), None)[3:6] == done.battle.view(done, None)[3:6]
