"""Splitting and merging units (FC-R125)."""

import pytest

from tests.campaign.staging import RED_INCOME, War, row, unit

HOST = {"Host": unit("red", "0403", 20, quality="veteran", tokens={"nuclear": 1})}


def test_a_detachment_takes_orders_on_the_sheet_that_makes_it():
    war = War(units=HOST)
    raid = row("Resource Raid", "Riders", "0503")
    war.play(red=[raid, row("Split", "Host", fp=3, name="Riders"), row("Move", "Host", path="0303")])
    riders = war.world.units["Riders (red)"]
    assert (riders.fp, riders.quality, riders.tokens, riders.hex) == (3, "veteran", {}, "0403")
    assert (war["units.Host.fp"], war.spent_mp("red"), war.earned("red")) == (17, 3 + 17, RED_INCOME + 3)


def test_a_merger_takes_the_lower_quality_and_all_that_is_carried():
    """20 veteran FP are 14.5 as regulars."""
    vips = {"Duke": {"faction": "red", "hex": "0403", "unit": "Host"}}
    war = War(units=HOST | {"Levy": unit("red", "0403", 2)}, vips=vips)
    war.play(red=[row("Merge", "Host", "Levy"), row("Move", "Levy", path="0303")])
    assert list(war.world.units) == ["Levy"]
    assert [war[f"units.Levy.{fact}"] for fact in ("fp", "quality", "tokens.nuclear")] == [16.5, "regular", 1]
    assert (war["vips.Duke.hex"], war.spent_mp("red")) == ("0303", 16.5)


@pytest.mark.parametrize(
    "order",
    [
        row("Split", "Host", fp=20, name="All"),
        row("Split", "Host", fp=2),
        row("Split", "Ship", fp=2, name="Half"),
        row("Merge", "Host", "Wing"),
        row("Merge", "Host", "Far"),
        row("Merge", "Host", "Riders"),
    ],
)
def test_what_cannot_be_split_or_merged(order):
    others = {
        "Ship": unit("red", "0403", 8, "warship"),
        "Wing": unit("red", "0403", 2, "aero"),
        "Far": unit("red", "0303", 2),
        "Riders": unit("red", "0403", 2, movement="mobile"),
    }
    assert War(units=HOST | others).refusals("red", order) == [(1, "FC-R125")]


def test_a_unit_that_has_merged_takes_no_more_orders():
    war = War(units=HOST | {"Levy": unit("red", "0403", 2)})
    assert war.refusals("red", row("Move", "Host", path="0303"), row("Merge", "Host", "Levy")) == [(1, "FC-R112")]
