"""Every route is asked with every token, and what comes back is searched for what was planted."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi import FastAPI

from fracas.web import api, pages
from tests.games.bluff import DUEL
from tests.web.serving import Guest, bearing, ok, refused, start

PASSWORD, PURSE = "zanzibar-quince", 48_611
PLANTED = DUEL | {"sides": {"red": {"password": PASSWORD, "purse": PURSE}, "blue": {}}}
SECRET = re.compile(rf"{PASSWORD}|\b48,?6[01]\d\b")

#: Requests that are well formed, so that a refusal is about the token, and some that try to speak for another seat.
BODIES = {
    "/preview": [{"answer": "99"}, {"answer": "99", "seat": "red"}],
    "/answer": [{"question": 2, "answer": "99"}],
    "/delegate": [{"question": 99, "span": "battle"}],
    "/undo": [{"revision": 99}],
    "/consent": [{"to": "red", "agrees": False}],
    "/odds": [{"trials": 5}, {"facts": ["red.purse"]}, {"given": ["red.purse>1"]}, {"seat": "red"}],
    "/advice": [{"seconds": 0.1}, {"goal": "red.purse", "seconds": 0.1}],
    "/assign": [{"seat": "red", "typed_dice": True}],
    "/parts": [{"path": "red.purse", "value": "many"}],
    "/rolls": [{"roll": 1, "modifier": 1, "tag": ""}],
    "/links": [{"role": "seat", "seat": "red"}, {"role": "gm"}],
}
QUERY = {"seat": "red", "as": "red", "role": "seat", "whole": "true", "format": "html"}


def routes_of(kind):
    app = FastAPI()
    app.include_router(api.router, prefix="/api")
    app.include_router(pages.router)
    paths = app.openapi()["paths"]
    return [(method.upper(), path) for path in paths if f"/{kind}/{{id}}" in path for method in paths[path]]


def ask_everything(client, guest, headers, bodies=BODIES, query=QUERY):
    """Each response to these headers, from every route of the guest's table."""
    _, kind, table = guest.table.split("/")
    for method, path in routes_of(kind):
        for body in bodies.get(path.partition("{id}")[2], [{}]) if method == "POST" else [None]:
            yield (method, path), client.request(method, path.format(id=table), headers=headers, params=query, json=body)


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


def test_no_route_answers_a_wrong_token(client, table):
    before = table["gm"].state
    for headers in wrong_tokens(client, table, start(client)["gm"].token):
        check_all_turned_away(ask_everything(client, table["gm"], headers))
    assert table["gm"].state == before


@pytest.mark.parametrize("ended", [False, True])
@pytest.mark.parametrize("seat", ["blue", "spectator"])
def test_no_route_tells_a_seat_anothers_secret(client, table, seat, ended):
    for player in ("red", "blue") if ended else ():
        ok(table[player].post("/assign", player="computer"))
    before = table["gm"].state
    assert before["over"] == ended
    for route, response in ask_everything(client, table[seat], bearing(table[seat].token)):
        assert response.status_code < 500, route
        assert not SECRET.search(response.text), route
        assert '"token"' not in response.text, route
    assert table["gm"].state == before


def test_the_search_finds_the_secret_where_it_belongs(client, table):
    answers = ask_everything(client, table["red"], bearing(table["red"].token))
    found = {path.replace("/games/{id}", "") for (_, path), response in answers if SECRET.search(response.text)}
    assert found >= {"/api/view", "/api/story", "/api/report", "/api/odds", "/fragments"}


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
