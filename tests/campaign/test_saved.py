"""Campaigns that the first release saved. Never remake these files: they stand for everybody's."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from fracas import Campaign

SAVED = Path(__file__).parent / "saved"
#: What that release said of each.
AS_SAVED = json.loads((SAVED / "format-1.json").read_text("utf-8"))


@pytest.fixture
def opened(tmp_path):
    return lambda name: Campaign.open(shutil.copy(SAVED / f"{name}.fracas", tmp_path))


def test_a_campaign_in_the_first_format_still_opens_and_plays(opened):
    war = opened("format-1")
    assert (war.turn, war.facts()["factions.lyran.rp"], war.submitted) == (2, 56.5, ("lyran",))
    assert "Ownership revenue" in war.report("lyran", 1).report()
    assert [question.prompt for question in war.pending()] == ["How is it fought?"]
    assert war.resolve(auto=True)


@pytest.mark.parametrize("writable", [True, False])
def test_all_that_it_held_is_there(opened, monkeypatch, tmp_path, writable):
    monkeypatch.setattr(os, "access", lambda *_: writable)
    war, saved = opened("mid-turn"), AS_SAVED["mid-turn"]
    assert (war.commitment, war.begun) == (saved["commitment"], True)
    assert war.facts().items() >= saved["facts"].items()
    assert {faction: war.orders(faction) for faction in war.submitted} == saved["orders"]
    assert [[q.seat, q.id, q.prompt] for seat in war.waiting_for for q in war.pending(seat)] == saved["pending"]
    for seat, told in saved["events"]["1"].items():
        events = war.report(None if seat == "gm" else seat).to_dict()["events"]
        assert [event["text"] for event in events] == told
    assert any("a prize" in notice for notice in war.notices())
    ledger = [posting["amount"] for posting in war.report("red").to_dict()["ledger"] if posting["book"] == "rp"]
    assert (100 + sum(ledger), war.verify()) == (140, [])
    assert ((tmp_path / "mid-turn.fracas").read_bytes() == (SAVED / "mid-turn.fracas").read_bytes()) != writable


def test_a_turn_that_it_stopped_goes_on_with_its_sheets_answers_and_dice(opened):
    war, saved = opened("mid-turn"), AS_SAVED["mid-turn"]
    assert (war.void_orders(), war.resolve()) == ([], False)
    assert [[q.seat, q.id, q.prompt] for seat in war.waiting_for for q in war.pending(seat)] == saved["pending"]
    while not war.resolve():
        war.answer(seat := war.waiting_for[0], war.pending(seat)[0].id)
    facts, told = war.facts(), [event["text"] for event in war.report("blue").to_dict()["events"]]
    assert [facts[f"units.{name}.hex"] for name in ("Guards", "Reserve")] == ["0403", "0603"]
    assert (facts["units.Wall.fp"], facts["hexes.0503.owner"]) == (0, "red")
    assert set(saved["so_far"][0][1:3]) <= set(told)
    assert (war.resolve(auto=True), war.verify()) == (True, [])


@pytest.mark.parametrize("by", ["resolve", "answer"])
def test_answers_find_their_questions_though_the_rules_now_count_them_otherwise(opened, tmp_path, by):
    path = shutil.copy(SAVED / "mid-turn.fracas", tmp_path / "shifted.fracas")
    with closing(sqlite3.connect(path)) as file, file:
        file.execute("UPDATE questions SET key = 5 - key WHERE key IN ('2', '3')")
    reports = []
    for war in opened("mid-turn"), Campaign.open(path):
        war.answer("red", 2) if by == "answer" else war.resolve()
        assert (war.resolve(auto=True), war.verify()) == (True, [])
        reports.append(war.report().to_dict())
    assert reports[0] == reports[1]


def test_a_row_that_left_the_marks_out_of_a_name_still_means_it(tmp_path):
    path = shutil.copy(SAVED / "undone-twice.fracas", tmp_path)
    rows = [
        {"unit": "Smith Jones", "order": "move", "target": "Port North"},
        {"order": "message", "target": "Kell Sons", "notes": "Kell Sons"},
        {"order": "formation-location", "target": "0101 Un seen"},
        {"order": "research", "item": "RD"},
    ]
    with closing(sqlite3.connect(path)) as file, file:
        state = json.loads(file.execute("SELECT state FROM turns WHERE number = 1").fetchone()[0])
        state["factions"] |= {"Kell & Sons": {}}
        state["factions"]["red"] |= {"mp": 50, "research": {"R&D": {"sp": 1}}}
        state["hexes"] |= {"0101": {"owner": "red"}, "0102": {"owner": "red", "name": "Port/North"}}
        state["units"] |= {
            "Smith & Jones": {"faction": "red", "hex": "0101", "fp": 4},
            "Un/seen": {"faction": "Kell & Sons", "hex": "0909", "fp": 4},
        }
        file.execute("UPDATE turns SET state = ? WHERE number = 1", (json.dumps(state),))
        file.execute("UPDATE sheets SET rows = ? WHERE turn = 1", (json.dumps(list(enumerate(rows, 1))),))
    war = Campaign.open(path)
    aims = [row.get("target") or row["item"] for row in war.orders("red")]
    assert aims == ["Port/North", "Kell & Sons", "0101 Un seen", "R&D"]
    assert war.orders("red")[1]["notes"] == "Kell Sons"
    assert (war.resolve(auto=True), war.facts()["units.Smith & Jones.hex"]) == (True, "0102")


def test_a_correction_that_it_kept_only_in_words_is_named_by_an_undo(opened):
    war = opened("mid-turn")
    war.undo()
    assert any(line.startswith("Dropped") and "a prize" in line for line in war.undo_plan().lines)
    war.undo(), war.resolve(auto=True)
    assert any(notice.startswith("Not made again") for notice in war.notices())
    assert (war.commitment, war.submitted) == (AS_SAVED["mid-turn"]["commitment"], ("blue", "red"))


def test_a_turn_that_it_left_open_on_a_shown_secret_gets_a_new_one(opened):
    war = opened("undone-twice")
    assert (war.turn, war.submitted) == (1, ("red",))
    assert war.commitment != AS_SAVED["undone-twice"]["commitment"]
    assert any("void" in notice for notice in war.notices("public"))
