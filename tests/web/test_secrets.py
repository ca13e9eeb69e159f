"""Every route is asked with every token, and what comes back is searched for what was planted."""

import re
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest
from fastapi import FastAPI

from fracas.web import api, pages
from tests.games.bluff import DUEL
from tests.web.serving import Guest, bearing, ok, refused, start, start_campaign

PASSWORD, PURSE = "zanzibar-quince", 48_611
PLANTED = DUEL | {"sides": {"red": {"password": PASSWORD, "purse": PURSE}, "blue": {}}}
SECRET = re.compile(rf"{PASSWORD}|\b48,?6[01]\d\b")

#: Requests that are well formed, so that a refusal is about the token, and some that try to speak for another seat.
BODIES = {
    "/preview": [{"answer": "99"}, {"answer": "99", "seat": "red"}],
    "/answer": [{"question": 2, "answer": "99"}],
    "/standing-answers": [
        {"give": [{"topic": "BL-1", "answers": ["99"], "condition": "red.purse > 7"}]},
        {"give": [{"topic": "BL-1", "answers": ["99"], "subjects": ["How many chips, zanzibar?"]}]},
        {"withdraw": [1]},
    ],
    "/delegate": [{"question": 99, "span": "battle"}],
    "/undo": [{"revision": 99}],
    "/consent": [{"to": "red", "agrees": False}],
    "/odds": [
        {"trials": 5, "seed": 1, **asked}
        for asked in ({}, {"facts": ["red.purse"]}, {"given": ["red.purse>7"]}, {"seat": "red"})
    ],
    "/advice": [{"seconds": 0.1}, {"goal": "red.purse", "seconds": 0.1}],
    "/assign": [{"seat": "red", "typed_dice": True}],
    "/parts": [{"path": "red.purse", "value": "many"}],
    "/rolls": [{"roll": 1, "modifier": 1, "tag": ""}],
    "/links": [{"role": "seat", "seat": "red"}, {"role": "gm"}],
    "/orders": [
        {"turn": 2, "faction": "red", "rows": []},
        {"turn": 2, "rows": [{"unit": "zanzibar", "order": "Move"}]},
    ],
    "/resolve": [{"turn": 2}],
    "/edit": [{"changes": {"factions.red.rp": "1"}}],
}
QUERIES = {"seat": "red", "as": "red", "faction": "red", "role": "seat", "whole": "true", "format": "html"}, {}

CAMPAIGN = f"""
ruleset = "fan-council"
factions = {{ red = {{ rp = {PURSE}, mp = 50 }}, blue = {{ rp = 5, mp = 50 }} }}
hexes = {{ 0101 = {{ owner = "red" }}, 0102 = {{ owner = "red" }}, 0909 = {{ owner = "blue" }} }}
units.{PASSWORD} = {{ faction = "red", hex = "0101", fp = 5 }}
units.guards = {{ faction = "blue", hex = "0909", fp = 5 }}
"""


def routes_of(kind):
    app = FastAPI()
    app.include_router(api.router, prefix="/api")
    app.include_router(pages.router)
    paths = app.openapi()["paths"]
    return [(method.upper(), path) for path in paths if f"/{kind}/{{id}}" in path for method in paths[path]]


def ask_everything(client, guest, headers, but=()):
    """Each response to these headers, from every route of the guest's table."""
    _, kind, table = guest.table.split("/")
    for method, path in routes_of(kind):
        if path.endswith(but):
            continue
        bodies = BODIES.get(path.partition("{id}")[2], [{}]) if method == "POST" else [None]
        for body, query in product(bodies, QUERIES if method == "GET" else QUERIES[:1]):
            yield (
                (method, path),
                client.request(method, path.format(id=table), headers=headers, params=query, json=body),
            )


def wrong_tokens(client, table, elsewhere):
    replaced = table["spectator"].token
    table["spectator"] = Guest(client, ok(table["gm"].post("/links", role="spectator")))
    gm = table["gm"].token
    return [{}, *map(bearing, (replaced, elsewhere, gm[:-1], gm.swapcase(), "x' OR '1'='1"))]


def check_all_turned_away(answers):
    for (method, path), response in answers:
        is_empty_page = not path.startswith(("/api", "/fragments"))
        assert response.status_code == (200 if is_empty_page else 401), (method, path)
        assert not SECRET.search(response.text), (method, path)


@pytest.fixture
def table(client):
    """A round has been played, and red has staked in secret for the next."""
    table = start(client, PLANTED)
    for seat, answer in ("red", "1"), ("blue", "0"), ("red", "open"), ("red", "yes"), ("red", "1"):
        ok(table[seat].answer(answer))
    return table


@pytest.fixture
def war(client):
    """A turn has been resolved, and red has handed in orders for the next."""
    war = start_campaign(client, CAMPAIGN)
    ok(war["red"].post("/orders", turn=1, rows=[{"unit": PASSWORD, "order": "Move", "path": "0102"}]))
    ok(war["gm"].post("/resolve", turn=1, auto=True))
    ok(war["red"].post("/orders", turn=2, rows=[{"unit": PASSWORD, "order": "Move", "path": "0101"}]))
    return war


@pytest.mark.parametrize("kind", ["table", "war"])
def test_no_route_answers_a_wrong_token(client, request, kind):
    table = request.getfixturevalue(kind)
    before = table["gm"].state
    for headers in wrong_tokens(client, table, start(client)["gm"].token):
        check_all_turned_away(ask_everything(client, table["gm"], headers))
    assert table["gm"].state == before


@pytest.mark.parametrize("ended", [False, True])
@pytest.mark.parametrize("seat", ["blue", "spectator"])
def test_no_route_tells_a_seat_anothers_secret(client, table, seat, ended):
    for player in ("red", "blue") if ended else ():
        ok(table[player].post("/assign", player="computer"))
    assert table["gm"].state["over"] == ended
    check_nothing_leaks(client, table, seat)


@pytest.mark.parametrize("seat", ["blue", "spectator"])
def test_no_route_tells_a_faction_anothers_secret(client, war, seat):
    check_nothing_leaks(client, war, seat)
    assert ok(war["red"].get("/orders"))


def check_nothing_leaks(client, table, seat):
    before = table["gm"].state
    for route, response in ask_everything(client, table[seat], bearing(table[seat].token)):
        assert response.status_code < 500, route
        assert not SECRET.search(response.text), route
        assert '"token"' not in response.text, route
    assert table["gm"].state == before


def test_the_search_finds_the_secret_where_it_belongs(client, table, war):
    def found_by(red):
        answers = ask_everything(client, red, bearing(red.token))
        return {path.partition("{id}")[2] for (_, path), response in answers if SECRET.search(response.text)}

    assert found_by(table["red"]) >= {"", "/view", "/story", "/report", "/odds"}
    assert found_by(war["red"]) >= {"", "/facts", "/map", "/report", "/orders", "/sheet"}


def test_a_hidden_change_does_not_even_wake_another_seat(table):
    before = table["blue"].state["tag"], table["red"].state["tag"]
    ok(table["gm"].post("/parts", path="red.purse", value="5"))
    assert table["blue"].state["tag"] == before[0]
    assert table["red"].state["tag"] != before[1]


def test_a_link_revoked_while_it_waits_is_told_nothing(table):
    tag = table["blue"].state["tag"]
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(table["blue"].get, after=tag)
        with pytest.raises(TimeoutError):
            waiting.result(timeout=0.3)
        ok(table["gm"].request("DELETE", "/links", params={"role": "seat", "seat": "blue"}))
        assert "revoked" in refused(waiting.result(timeout=15), 401)
