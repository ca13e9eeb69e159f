"""Every illegal scenario is refused, with its field and its cause."""

import pytest

import fracas
from fracas.errors import dotted
from tests.degree_skirmish.table import blue, red, skirmish

LEGAL = skirmish(
    ann=red(4, attack=3),
    truck=red(4, systems={"propulsion": 2}),
    crew=red(None, aboard="truck"),
    late=red(1, arrives=2),
    bo=blue(5, systems={}),
)

FIELDS = [
    ("units.ann.atack", 3, 'did you mean "attack"'),
    ("units.ann.aps", {"entangled": 1}, "unknown field"),
    ("units.ann.hp", 0, "at least 1"),
    ("units.ann.front_armor", -1, "at least 0"),
    ("units.ann.back_armor", 10**6, "at most 200"),
    ("units.ann.defense", 11, "at most 10"),
    ("units.ann.location", 11, "off the map"),
    ("units.ann.location", "3,4", "is a number"),
    ("units.ann.location", 2.5, "is a number"),
    ("units.ann.side", "none", "cannot name a side"),
    ("units.ann.awareness", {"red": "fogged"}, "unknown enemy side"),
    ("units.ann.awareness", "hazy", "unknown value"),
    ("units.ann.weapons", {"gun": {"degree": 3, "system": "turret"}}, "unknown system"),
    ("units.ann.weapons", {"gun": {"degree": 3, "precision": True}}, "only an area weapon"),
    ("units.ann.weapons", {"gun": {"degree": 3, "area": -1}}, "true, false or a whole number"),
    ("units.ann.spare_points", 2, "propulsion"),
    ("units.ann.orders", {"first": []}, "under a round"),
    ("units.ann.resume", {"held": "abort"}, "half done"),
    ("units.truck.back_systems", ["comms"], "unknown system"),
    ("units.crew.aboard", "ann", "no systems"),
    ("units.crew.aboard", "bo", "an enemy"),
    ("units.crew.aboard", "trick", 'did you mean "truck"'),
    ("units.truck.aboard", "truck", "itself aboard"),
    ("initiative", ["ann", "truck", "crew", "late"], "leaves out bo"),
    ("initiative", ["ann", "truck", "crew", "late", "bo", "bo"], "repeats bo"),
    ("sides.green", {}, "unknown side"),
    ("sides.red.engage", {"unit": "ann", "skill": "ambush"}, "at 0"),
    ("sides.red.engage", {"unit": "bo", "skill": "recon"}, "an enemy"),
    ("sides.red.engage", {"unit": "crew", "skill": "recon"}, "a passenger"),
    ("sides.red.engage", {"unit": "late", "skill": "recon"}, "arrives late"),
    ("locations", {"12": {}}, "off the map"),
    ("locations", {"10": {}, "0": {}}, "twice"),
    ("locations", {"5": {"anthropic": 2, "subdual": 3}}, "more than"),
    ("field.size", [10, 10], "one length"),
    ("field.distance", "far", "narrative"),
    ("options.hold_location", 14, "off the map"),
    ("options.turns", "half", "unknown value"),
]

ORDERS = [
    ("ann", "shoot bo", "unknown action"),
    ("ann", "attack", "followed by a unit"),
    ("ann", "attack boo", 'did you mean "bo"'),
    ("ann", "attack truck", "same side"),
    ("ann", "attack bo weapon=bow", "unknown weapon"),
    ("ann", "attack bo invest=-1", "from 0 to"),
    ("ann", "attack bo ops=1 ops=2", "twice"),
    ("ann", "recon weapon=attack", "unknown setting"),
    ("ann", "defend bo", "no target"),
    ("ann", "position offense invest=1", "takes no invest"),
    ("ann", "position high", "unknown position"),
    ("ann", "move 12", "off the map"),
    ("ann", "search", "random"),
    ("ann", "board bo", "no friendly vehicle"),
    ("ann", "withdraw", "withdrawal = true"),
    ("ann", "surrender", "surrender = true"),
    ("ann", "abort", "must come first"),
    ("truck", "attack bo", "no weapon"),
]


def faults(changes):
    with pytest.raises(fracas.BadInput) as refusal:
        fracas.load(LEGAL, set=changes)
    return [(dotted(fault.field), fault.cause) for fault in refusal.value.faults]


@pytest.mark.parametrize(("path", "value", "cause"), FIELDS)
def test_an_illegal_field(path, value, cause):
    assert any(field.startswith(path) and cause in text for field, text in faults({path: value}))


@pytest.mark.parametrize(("name", "order", "cause"), ORDERS)
def test_an_illegal_order(name, order, cause):
    [(field, text)] = faults({f"units.{name}.orders": {"each": ["defend", order]}})
    assert field == f"units.{name}.orders.each[2]"
    assert cause in text


def test_an_order_that_no_ap_can_pay_for():
    changes = {"units.truck.aps": {"attack": 1}, "units.truck.orders": {"each": ["move 5", "recon"]}}
    [(field, text)] = faults(changes)
    assert field.endswith("[2]") and "never pay" in text


def test_one_side_is_too_few():
    assert "two to" in faults({"units.bo.side": "red"})[0][1]


def test_a_narrative_has_no_locations_moves_or_engagement():
    found = faults({"field.map": "narrative", "engagement": True, "units.ann.orders": {"1": ["move 3"]}})
    assert {"engagement", "units.ann.location", "units.ann.orders.1[1]"} <= {field for field, _ in found}


def test_all_faults_are_reported_at_once():
    assert len(faults({"units.ann.hp": 0, "units.bo.location": 14, "units.late.orders": {"1": ["fly"]}})) == 3


def test_a_passengers_own_location_is_ignored_with_a_warning():
    scenario = fracas.load(LEGAL, set={"units.crew.location": 9})
    assert "shares that of truck" in scenario.warnings[0].cause
    assert fracas.run(scenario, seed=1).facts["units.crew.location"] == 4
