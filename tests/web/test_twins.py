"""Two rooms that differ only in a secret give whoever may not know it the same answer from every route."""

import copy
import io
import re
import zipfile

import pytest

import fracas
from tests.games.bluff import DUEL
from tests.web.serving import bearing, ok, start, start_campaign
from tests.web.test_secrets import ask_everything

#: Commitments and tags, which tell nothing, and the seeds that samples draw for themselves.
ARBITRARY = re.compile(r'[0-9a-f]{16,}|seed(&#34;|[": ])+\d+')
SAMPLED_AGAINST_THE_CLOCK = "/advice", "/fragments/games/{id}/odds"

CAMPAIGN = """
ruleset = "fan-council"
factions = { red = { rp = %d, mp = 50 }, blue = { rp = 5, mp = 50 } }
hexes = { 0101 = { owner = "red" }, 0102 = { owner = "red" }, 0201 = { owner = "red" }, 0909 = { owner = "blue" } }
units.lancers = { faction = "red", hex = "0101", fp = %d }
units.guards = { faction = "blue", hex = "0909", fp = 5 }
"""


def bluff(client, twin):
    """Red's purse, password and stake are secret, and in one game the game master has changed the purse."""
    sides = {"red": {"password": ["ruby", "rose"][twin], "purse": [7, 9][twin]}, "blue": {}}
    table = start(client, DUEL | {"rounds": 1, "sides": sides})
    if twin:
        ok(table["gm"].post("/parts", path="red.purse", value="8", reason="a secret"))
    ok(table["red"].answer(["1", "2"][twin]))
    return table


def hidden_sentry(client, twin):
    data = copy.deepcopy(dict(fracas.load("crawler-convoy").data)) | {"rounds": 2}
    data["units"]["sentry"] |= [{"location": "8,2"}, {"location": "9,3", "front_armor": 2}][twin]
    return start(client, data)


def war(client, twin):
    """Red's treasury, strength and orders are secret, as is how often it has sent them."""
    table = start_campaign(client, CAMPAIGN % [(50, 5), (70, 8)][twin])
    for turn in 1, 2:
        path = ["0102", "0201"][twin] if turn == 1 else "0101"
        for _ in range(1 + twin):
            ok(table["red"].post("/orders", turn=turn, rows=[{"unit": "lancers", "order": "Move", "path": path}]))
        if turn == 1:
            ok(table["gm"].post("/resolve", turn=1, auto=True, seed=1))
    if twin:
        ok(table["gm"].post("/edit", changes={"factions.red.rp": "+3"}))
    return table


def all_told(client, guest):
    def content(response):
        if zipfile.is_zipfile(packed := io.BytesIO(response.content)):
            return zipfile.ZipFile(packed).read("xl/worksheets/sheet1.xml")
        return ARBITRARY.sub("", response.text)

    answers = ask_everything(client, guest, bearing(guest.token), but=SAMPLED_AGAINST_THE_CLOCK)
    return [(route, response.status_code, content(response)) for route, response in answers]


@pytest.mark.parametrize(
    ("begin", "knows", "does_not"),
    [(bluff, "red", "blue"), (hidden_sentry, "machines", "prospectors"), (war, "red", "blue")],
)
def test_twins_cannot_be_told_apart(client, begin, knows, does_not):
    one, other = begin(client, 0), begin(client, 1)
    for seat in "spectator", does_not:
        for first, second in zip(all_told(client, one[seat]), all_told(client, other[seat]), strict=True):
            assert first == second
    reports = [ARBITRARY.sub("", table[knows].get("/report").text) for table in (one, other)]
    assert reports[0] != reports[1]


def test_exact_advice_and_odds_are_the_same_for_twins(client):
    blues = [bluff(client, twin)["blue"] for twin in (0, 1)]
    for prefix, path in ("/api", "/advice"), ("/fragments", "/advice"), ("/fragments", "/odds"):
        first, second = (blue.request("POST", path, prefix, json={}).text for blue in blues)
        assert "xact" in first
        assert ARBITRARY.sub("", first) == ARBITRARY.sub("", second)
