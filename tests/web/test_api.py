import base64
import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import fracas
from fracas.engine import registry
from fracas.reports import html
from tests.games.bluff import DUEL
from tests.web.serving import Guest, eventually, example, ok, refused, serving, start, start_campaign

WITH_A_SHEET = """
ruleset = "medium-frontier"
phasing = "red"
card_sheets = ['%s']
stacks.a = { owner = "red", cards.gun = "Mining Laser" }
stacks.b = { owner = "blue", cards.hull = { rad_hard = 3 } }
"""
CARDS = b"name,mass,rad_hard,raygun\nMining Laser,1,5,yes\n"


def test_the_front_page_links_to_every_rule_set_and_example(client):
    page = client.get("/").text
    for name in registry.ruleset_ids():
        assert f'href="/rules/{name}"' in page
        assert client.get(f"/rules/{name}").is_success
    assert all(f'href="/odds?example={name}"' in page for name in registry.examples())


def test_rules_are_as_the_command_line_gives_them(client, cli):
    assert ok(client.get("/api/rules/mf-42")) == cli("rules", "MF-42", "--json").json()
    assert ok(client.get("/api/rulesets/expanse")) == cli("rules", "expanse", "--json").json()
    assert ok(client.get("/api/rulesets")) == cli("rules", "--json").json()["rulesets"]
    assert 'did you mean "expanse"' in refused(client.get("/api/rulesets/expanze"), 404)


def test_every_route_is_described(client):
    paths = ok(client.get("/api/openapi.json"))["paths"]
    manual = client.get("/api").text
    for path, methods in paths.items():
        assert path in manual
        assert all(about["description"] for about in methods.values())


def test_the_manuals_program_plays_a_game(client, capsys):
    manual = (Path(__file__).parents[2] / "docs" / "browser.md").read_text("utf-8")
    program = re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1]
    exec(program.replace("127.0.0.1:8000", f"127.0.0.1:{client.base_url.port}"), {})
    assert "Summary" in capsys.readouterr().out


def test_odds_are_the_librarys(client):
    scenario = example(client, "raid-over-ceres")
    for asked in {"exact": True}, {"trials": 300, "seed": 4, "facts": ["factory.*"]}:
        found = ok(client.post("/api/odds", json={"scenario": scenario, **asked}))
        assert found == fracas.odds("raid-over-ceres", **asked).to_dict()


def test_faults_come_with_their_fields_and_lines(client):
    scenario = 'ruleset = "bluff"\n[sides.red]\nhealth = "lots"\npurze = 2\n'
    faults = client.post("/api/check", json={"scenario": scenario}).json()["faults"]
    assert [(fault["field"], fault["line"]) for fault in faults] == [("sides.red.health", 3), ("sides.red.purze", 4)]


@pytest.mark.parametrize("route", ["/api/check", "/api/odds", "/api/games"])
def test_a_scenario_reads_only_the_files_sent_with_it(client, tmp_path, route):
    (sheet := tmp_path / "cards.csv").write_bytes(CARDS)
    body = {"scenario": WITH_A_SHEET % sheet}
    assert "was not given with the scenario" in refused(client.post(route, json=body), 422)
    ok(client.post(route, json=body | {"files": {str(sheet): base64.b64encode(CARDS).decode()}}))
    assert "not valid TOML" in refused(client.post(route, json={"scenario": str(sheet)}), 422)


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[",
        b"\xff",
        b"[]",
        b'{"scenario": 3}',
        b'{"scenario": "", "files": {"a": "?"}}',
        b'{"scenario": "\\ud800"}',
    ],
)
def test_a_malformed_request_is_refused_in_the_usual_shape(client, body):
    response = client.post("/api/check", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code in (400, 422)
    assert response.json()["faults"][0]["message"]


def test_a_game_is_played_to_its_end_and_its_file_verifies(client, tmp_path):
    table = start(client, seed=None)
    while not table["gm"].state["over"]:
        ok(table[table["gm"].state["waiting_for"][0]].answer())
    (file := tmp_path / "game.fracas").write_bytes(table["gm"].get("/file").content)
    assert fracas.Game.verify(file, [table["red"].state["commitment"]]).ok
    with fracas.Game.open(file) as game:
        assert ok(table["red"].get("/story")) == game.story("red").to_dict()
        assert table["blue"].get("/report", format="bbcode").text == game.story("blue").report("bbcode")
        assert ok(table["gm"].get("/survivors")) == game.survivors()
    assert ok(table["red"].get("/view", at=0))["facts"]["red.purse"] == 6


def test_of_many_clicks_on_one_question_only_one_acts(client):
    table = start(client)
    ok(table["blue"].answer("0"))
    question = table["red"].state["question"]["id"]
    with ThreadPoolExecutor(6) as pool:
        clicks = list(pool.map(lambda _: table["red"].post("/answer", question=question, answer="1"), range(6)))
    assert sorted(click.status_code for click in clicks) == [200, 409, 409, 409, 409, 409]
    assert table["red"].state["question"]["prompt"] == "Which stance?"


def test_the_page_shows_the_seats_view_and_no_more(client):
    red = start(client)["red"]
    page = ok(red.request("GET", prefix="/fragments"))["html"]
    with fracas.Game.open(client.site.folder / f"{red.table[1:]}.fracas") as game:
        assert f'<template data-for="scene">{html.fragment(game.view("red").blocks)}</template>' in page


def test_an_illegal_answer_names_its_rule_and_changes_nothing(client):
    red = start(client)["red"]
    before = red.state
    assert refused(red.answer("99"), 422) == "a stake is from 0 to the 6 in your purse [BL-1]"
    assert red.state == before


def test_a_waiting_request_returns_when_another_seat_moves(client):
    table = start(client)
    before = table["blue"].state
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(table["blue"].get, after=before["tag"])
        with pytest.raises(TimeoutError):
            waiting.result(timeout=0.3)
        ok(table["red"].answer())
        assert ok(waiting.result(timeout=15))["waiting_for"] == ["blue"]


def test_an_undo_after_dice_waits_for_consent_and_happens_once(client):
    table = start(client)
    red, blue = table["red"], table["blue"]
    for guest, answer in (red, "2"), (blue, "0"), (red, "open"), (red, "yes"):
        ok(guest.answer(answer))
    revision = red.state["revision"]
    assert ok(red.post("/undo", revision=revision)) == {"undone": False}
    assert ok(blue.post("/consent", to="red", agrees=True)) == {"undone": True}
    refused(red.post("/undo", revision=revision), 409)
    assert red.state["question"]["prompt"] == "Swing?"


def test_the_game_master_changes_a_typed_roll_once(client):
    table = start(client, typed_dice=["red"])
    red, gm = table["red"], table["gm"]
    for guest, answer in (red, "1"), (table["blue"], "0"), (red, "open"), (red, "yes"), (red, "2 3"):
        ok(guest.answer(answer))
    assert ok(gm.get("/rolls"))[0]["dice"] == [2, 3]
    assert ok(gm.get("/view"))["facts"]["blue.health"] == 3
    change = {"roll": 1, "modifier": 1, "reason": "high ground", "tag": gm.state["tag"]}
    ok(gm.post("/rolls", **change))
    refused(gm.post("/rolls", **change), 409)
    assert ok(gm.get("/view"))["facts"]["blue.health"] == 2


def test_a_seat_may_hand_itself_to_the_computer_but_no_other(client):
    table = start(client)
    refused(table["red"].post("/assign", seat="blue", player="computer"), 403)
    ok(table["blue"].post("/assign", player="computer"))
    ok(table["red"].post("/delegate", question=table["red"].state["question"]["id"], span="battle"))
    assert table["spectator"].state["over"]


def test_a_seat_gets_odds_and_advice(client):
    red = start(client, DUEL | {"rounds": 1})["red"]
    assert ok(red.post("/odds", facts=["winner"]))["facts"] == {"winner": [{"value": "none", "p": pytest.approx(1)}]}
    advice = ok(red.post("/advice", goal="red.purse", seconds=5))
    assert (advice["answer"], [choice["value"] for choice in advice["choices"]]) == ("0", pytest.approx([6, 5, 4]))


def test_the_advisor_moves_without_being_asked(client):
    table = start(client, DUEL | {"rounds": 1}, players={"red": "advisor", "blue": "computer"})
    with fracas.Game.open(client.site.folder / f"{table['gm'].table[1:]}.fracas") as game:
        eventually(lambda: game.over)
        assert {one["by"] for one in game.export("red")["decisions"] if one["rule"] == "BL-1"} == {"advisor"}


def test_a_restart_loses_nothing(tmp_path):
    with serving(tmp_path) as client:
        table = start(client)
        ok(table["red"].answer("1"))
        before = table["blue"].state
    with serving(tmp_path) as client:
        blue = Guest(client, {"token": table["blue"].token, "path": table["blue"].path})
        assert blue.state == before
        ok(blue.answer("0"))
        assert json.dumps(ok(blue.get("/story"))).count("sapphire keeps 6") == 1


def test_a_turn_is_resolved_once_undone_once_and_takes_no_late_orders(client):
    war = start_campaign(client)
    gm = war["gm"]
    assert ok(gm.post("/resolve", turn=1, auto=True, seed=1)) == {"closed": True}
    refused(gm.post("/resolve", turn=1, auto=True), 409)
    refused(war["ardent"].post("/orders", turn=1, rows=[]), 409)
    ok(gm.post("/resolve", turn=2, auto=True, seed=1))
    ok(gm.post("/undo", turn=3, begun=False))
    refused(gm.post("/undo", turn=3, begun=False), 409)
    assert (war["spectator"].state["turn"], war["spectator"].state["resolved"]) == (2, [1])


def test_the_game_master_corrects_a_campaign_and_hands_in_a_template_for_a_faction(client):
    war = start_campaign(client)
    ok(war["gm"].post("/edit", changes={"factions.ardent.rp": "77"}, reason="a bet"))
    assert ok(war["ardent"].get("/facts"))["facts"]["factions.ardent.rp"] == 77
    sheet = {"name": "t.xlsx", "content": base64.b64encode(war["ardent"].get("/template").content).decode()}
    assert "name a faction" in refused(war["gm"].post("/orders", turn=1, sheet=sheet), 422)
    ok(war["gm"].post("/orders", turn=1, faction="ardent", sheet=sheet))
    assert war["calder"].state["submitted"] == ["ardent"]


def test_a_campaign_reads_only_the_files_sent_with_it(client, tmp_path):
    (sheet := tmp_path / "hexes.csv").write_text("hex,owner\n0101,red\n")
    text = f"ruleset = 'fan-council'\nhexes = '{sheet}'\n[factions.red]\n".encode()
    body = {"campaign": "war.toml", "files": {"war.toml": base64.b64encode(text).decode()}}
    assert "was not given" in refused(client.post("/api/campaigns", json=body), 422)
