import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from fracas import Campaign
from fracas.errors import BadInput

WAR = b"""
ruleset = "fan-council"
factions = { red = { rp = 50, mp = 50 }, blue = { rp = 5, mp = 50 } }
hexes.0101 = { owner = "red", world = "control", elements = ["ic"] }
hexes.0102 = { owner = "red" }
hexes.0201 = { owner = "blue", world = "control", elements = ["ic"] }
units.lancers = { faction = "red", hex = "0101", fp = 5 }
units.guards = { faction = "blue", hex = "0201", fp = 5 }
"""
MOVE = {"unit": "lancers", "order": "Move", "path": "0102"}
TRIBUTE = {"order": "Pay", "target": "blue", "rp": "20", "options": "Repeat"}


@pytest.fixture
def war(tmp_path):
    return Campaign.create(WAR, tmp_path / "war.fracas")


def test_an_order_repeats_until_it_cannot_and_its_faction_is_told(war):
    war.submit("red", [MOVE, TRIBUTE])
    war.resolve(auto=True)
    assert (war.orders("red"), war.submitted, war.absent) == ([TRIBUTE], (), ("red", "blue"))
    before = war.facts()["factions.blue.rp"]
    war.resolve(auto=True)
    assert war.facts()["factions.blue.rp"] >= before + 20
    war.edit({"factions.red.rp": 1})
    assert [void.row for void in war.void_orders("red")] == [1]
    assert not war.void_orders("blue")
    war.resolve(auto=True)
    assert war.orders("red") == []
    assert war.verify() == []


def test_a_new_sheet_or_an_undo_ends_a_repeat(war):
    war.submit("red", [TRIBUTE])
    war.resolve(auto=True)
    war.undo()
    war.submit("red", [MOVE | {"options": "repeat"}])
    war.resolve(auto=True)
    assert [row["order"] for row in war.orders("red")] == ["Move"]
    war.submit("red", [], empty=True, replaces=0)
    war.resolve(auto=True)
    assert war.orders("red") == []


def test_a_deadline_resolves_one_turn_once_and_an_undo_lifts_it(war, tmp_path, monkeypatch):
    due = datetime.now(UTC) + timedelta(days=1)
    war.set_due(due)
    assert not war.resolve_if_due()
    monkeypatch.setattr(time, "time", lambda: due.timestamp() + 1)
    with ThreadPoolExecutor(3) as pool:
        assert sum(pool.map(lambda _: Campaign.open(tmp_path / "war.fracas").resolve_if_due(), range(3))) == 1
    assert (war.turn, war.due) == (2, None)
    war.undo()
    assert not war.resolve_if_due()


@pytest.mark.parametrize(("days_early", "days_later"), [(1, 7), (6, 0)])
def test_the_next_deadline_keeps_the_rhythm_and_leaves_time(war, days_early, days_later):
    due = datetime.now(UTC).replace(microsecond=0) + timedelta(days=days_early)
    war.set_due(due, every_days=7)
    war.resolve(auto=True)
    assert war.due == (due + timedelta(days=days_later), 7)


@pytest.mark.parametrize(("days", "zone", "every"), [(-1, UTC, None), (400, UTC, None), (1, None, None), (1, UTC, 0)])
def test_an_impossible_deadline_is_refused(war, days, zone, every):
    with pytest.raises(BadInput, match="deadline"):
        war.set_due(datetime.now(zone) + timedelta(days=days), every_days=every)
