import pytest

import fracas

FLEETS = {
    "ruleset": "expanse",
    "ships": {
        "heron": {"side": "navy", "size": "large", "sensors": 3, "weapons": {"tube": {"type": "torpedo", "ammo": 5}}},
        "picket": {"side": "navy", "size": "small", "count": 2, "sensors": 1, "weapons": {"gun": "pdc"}},
        "picket-2": {"sensors": 2},
        "Jack, Jr": {"size": "medium", "sensors": 0},
    },
}


def field(name, changes):
    return {ship: table.get(name) for ship, table in fracas.load(FLEETS, set=changes).data["ships"].items()}


@pytest.mark.parametrize(
    ("changes", "sensors"),
    [
        ({"ships.*.sensors": 4}, [4, 4, 4, 4]),
        ({"ships.Pick*.sensors": 4}, [3, 4, 4, 0]),
        ({"ships.@Navy.sensors+": 1}, [4, 2, 3, 0]),
        ({"ships.@navy.sensors *": 1.5}, [5, 2, 3, 0]),
        ({"ships.picket.sensors+": 1}, [3, 2, 3, 0]),
        ({'ships.heron.sensors,ships."Jack, Jr".sensors': 1}, [1, 1, 2, 1]),
        ({"ships.Jack, Jr.sensors": 1}, [3, 1, 2, 1]),
        ({"ships.*.sensors": 4, "ships.heron.sensors": 0}, [0, 4, 4, 4]),
    ],
)
def test_a_pattern_changes_the_fields_that_it_matches(changes, sensors):
    assert list(field("sensors", changes).values()) == sensors


def test_a_force_is_scaled_by_its_counts():
    assert len(field("size", {"ships.@navy.count*": 2})) == 2 + 4 + 1
    assert list(field("size", {"ships.*.count*": 1})) == list(field("size", {}))


def test_scaling_leaves_out_what_has_no_number():
    weapons = field("weapons", {"ships.*.weapons.*.ammo*": 2})
    assert (weapons["heron"]["tube"]["ammo"], weapons["picket-1"]) == (10, {"gun": "pdc"})


def test_force_points_are_scaled_to_the_nearest_quarter():
    units = fracas.load("fan-council-invasion", set={"units.@davion.fp*": 1.1}).data["units"]
    assert [unit["fp"] for unit in units.values()][:4] == [7.75, 10.5, 16, 4.5]


def test_a_side_and_a_number_may_come_from_a_profile():
    skirmish = {
        "ruleset": "infinite-frontiers",
        "profiles": {"marine": {"side": "red", "body": 6}},
        "units": {"ash": {"profile": "marine", "at": [3, 3]}, "bug": {"side": "blue", "at": [9, 9]}},
    }
    assert fracas.load(skirmish, set={"units.@red.body+": 1}).data["units"]["ash"]["body"] == 7


def test_the_paths_that_match_move_together(cli):
    points = cli("sweep", "raid-over-ceres", "--vary", "stacks.*.fuel=1..3", "--trials", 5, "--json").json()["points"]
    assert [point["values"] for point in points] == [{"stacks.*.fuel": fuel} for fuel in (1, 2, 3)]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"ships.@nvy.sensors": 1}, 'did you mean "navy"'),
        ({"ships.*.sensor": 1}, 'did you mean "sensors"'),
        ({"ships.*.sensor*": 2}, 'did you mean "sensors"'),
        ({"ships.z*.sensors": 1}, "matches no field"),
        ({"ships.*.size+": 1}, "matches no number"),
        ({"ships.*.sensors+": "more"}, "takes a number"),
        ({"ships.*.sensors*": float("inf")}, "by inf"),
    ],
)
def test_a_pattern_that_does_nothing_is_refused(changes, message):
    with pytest.raises(fracas.BadInput, match=message):
        fracas.load(FLEETS, set=changes)
