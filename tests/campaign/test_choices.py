"""What the order editor is offered: what is legal, as far as the faction knows."""

import pytest

from fracas import Campaign
from fracas.fan_council_campaign.orders.choices import columns_by_order
from fracas.files.text import squashed

WAR = {
    "ruleset": "fan-council",
    "factions": {"red": {"rp": 20, "mp": 30}, "blue": {"rp": 5}},
    "hexes": {
        "0101": {"owner": "red", "world": "control", "rp": 4},
        "0102": {"owner": "red"},
        "0103": {"owner": "blue", "world": "control", "rp": 2, "elements": ["mf"]},
    },
    "units": {
        "lancers": {"faction": "red", "hex": "0101", "fp": 5},
        "militia": {"faction": "red", "hex": "0101", "fp": 5, "type": "militia"},
        "guards": {"faction": "blue", "hex": "0103", "fp": 5},
    },
}


@pytest.fixture
def war(tmp_path):
    with Campaign.create(WAR, tmp_path / "war.fracas") as campaign:
        yield campaign


def offered(war, column, *others, **cells):
    return {choice.value: choice for choice in war.choices("red", [*others, cells], len(others), column)}


def test_a_unit_is_offered_only_orders_that_it_could_carry_out(war):
    mobile, static = (set(offered(war, "order", unit=unit)) for unit in ("lancers", "militia"))
    assert {"Move", "Invasion", "Hunting"} <= mobile - static
    assert "Hold" in static
    assert not mobile & {"Blockade", "Sabotage Hex Element", "Salvage", "Token Strike", "Trade"}
    assert "Move" not in offered(war, "order", {"unit": "lancers", "order": "Hold"}, unit="lancers")
    assert list(offered(war, "unit", order="Invasion")) == ["lancers"]


def test_every_hex_that_is_offered_comes_with_a_legal_way_there(war):
    hexes = offered(war, "target", unit="lancers", order="Resource Raid")
    assert hexes["0103"].path == "0102 0103"
    assert "0102" not in hexes
    for choice in hexes.values():
        row = {"unit": "lancers", "order": "Resource Raid", "target": choice.value, "path": choice.path}
        assert not war.preview("red", [row])["faults"]


def test_items_options_and_movement_follow_the_rest_of_the_row(war):
    assert list(offered(war, "item", unit="lancers", order="Destroy Resources Raid", target="0103", path="0102")) == [
        "hpg",
        "mf",
    ]
    assert list(offered(war, "movement", unit="lancers", order="Move", path="0102")) == ["hostile", "allied"]
    options = offered(war, "options", unit="lancers", order="Hold", target="0101")
    assert {"guerilla", "repeat", "commit=", "prisoners=ransom"} <= set(options)
    assert "pirate transit" not in options


def test_an_order_that_its_operation_would_refuse_anywhere_is_not_offered(war):
    wide = {f"hexes.{column:02}{line:02}": {"owner": "blue"} for column in range(2, 16) for line in range(1, 16)}
    war.edit(wide | {"units.lancers.fp": 11, "factions.red.mp": 500})
    orders = offered(war, "order", unit="lancers")
    assert ("Battle" in orders, {"Recon Raid", "Naval Recon", "Destroy Resources Raid"} & set(orders)) == (True, set())
    war.edit({"units.lancers.type": "warship"})
    assert {"Naval Engagement", "Boarding"} & set(offered(war, "order", unit="lancers")) == {"Naval Engagement"}


def test_offers_allow_for_what_the_other_rows_take(war):
    cells, paying = {"order": "Counterintelligence"}, {"order": "Build", "target": "0101", "item": "ground", "fp": "2"}
    assert list(offered(war, "bonus", **cells)) == ["1", "2"]
    assert list(offered(war, "bonus", paying, **cells)) == ["1"]
    war.edit({"units.militia.type": "ground"})
    raid = {"unit": "militia", "order": "Recon Raid", "target": "0103", "path": "0102"}
    assert "0103" not in offered(war, "target", raid, unit="lancers", order="Resource Raid")


def test_what_is_typed_narrows_the_choices(war):
    assert list(offered(war, "order", unit="lancers", order="inva")) == ["Invasion"]


def test_no_secret_changes_an_offer(war):
    rows = [
        ("order", {}),
        ("target", {"order": "Operational Orders"}),
        ("target", {"unit": "lancers", "order": "Battle"}),
    ]
    before = [offered(war, column, **cells) for column, cells in rows]
    war.edit({"units.guards.hex": "0102", "hexes.0201": {"owner": "blue", "world": "member", "hidden": True}})
    assert [offered(war, column, **cells) for column, cells in rows] == before


def test_a_preview_counts_the_legal_rows_and_stores_nothing(war):
    found = war.preview("red", [{"order": "Pay", "target": "blue"}, {"order": "Counterintelligence"}])
    assert [(fault.line, fault.field) for fault in found["faults"]] == [(1, ("rp",))]
    assert found["rp"] == {"pool": 20, "left": 15}
    assert not war.submitted


def test_every_order_says_which_columns_it_reads():
    columns = columns_by_order()
    assert set(map(squashed, Campaign.ORDERS)) <= set(columns)
    assert columns["trade"] == {"target": "a faction", "rp": "", "options": ""}
    assert "fp" in columns["buildground"].keys() - columns["buildmf"].keys()
