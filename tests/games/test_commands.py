"""Play by post, and the commands that read a saved game."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from fracas.cli import main
from tests.games.bluff import DUEL


@pytest.fixture
def fracas(tmp_path, monkeypatch, capsys):
    """Run a command, check its exit status, and give what it printed."""

    def run(line, status=0):
        assert main(line.split()) == status
        printed = capsys.readouterr()
        return printed.err if status == 2 else json.loads(printed.out) if "--json" in line else printed.out

    monkeypatch.chdir(tmp_path)
    Path("duel.json").write_text(json.dumps(DUEL))
    return run


def test_a_saved_run_reports_what_run_printed(fracas):
    for number, flags in enumerate(["--json", "--as red --json", "--format html", "--as blue --format bbcode"]):
        assert fracas(f"run duel.json --save {number}.fracas {flags}") == fracas(f"report {number}.fracas {flags}")
    assert "already exists" in fracas("run duel.json --save 0.fracas", 2)
    assert "whoever chose the seed" in fracas("verify 0.fracas")
    assert "Luckier than" in fracas("report 0.fracas --luck")


def test_a_game_by_post(fracas):
    commitment = fracas("game new duel.json g.fracas --stir --json")["commitment"]
    fracas("game answer g.fracas --as red --id 1 two words")
    fracas("game answer g.fracas --as BLUE --id 1 more")
    post = fracas("game pending g.fracas --as red --format bbcode")
    assert "How many chips, ruby?" in post
    assert "fracas game answer g.fracas --as red --id 2 ANSWER" in post
    assert "sapphire" not in post + fracas("game pending g.fracas") + fracas("game export g.fracas --as public")
    assert "[BL-1]" in fracas("game answer g.fracas --as red --id 2 9", 2)
    receipt = fracas("game answer g.fracas --as red --id 2 2 --words salt --json")["receipt"]
    assert "nothing is being asked of red" in fracas("game answer g.fracas --as red --id 2 2", 2)
    assert "Waiting for red." in fracas("game answer g.fracas --as blue --id 2 0")
    assert "needs the consent of red" in fracas("game undo g.fracas --as blue")
    assert fracas("game consent g.fracas --as red --json")["waiting_for"] == ["blue"]
    fracas("game assign g.fracas blue computer")
    question = fracas("game pending g.fracas --as red --json")["question"]
    assert "not over" in fracas("game survivors g.fracas", 2)
    assert fracas(f"game delegate g.fracas battle --as red --id {question['id']} --json")["over"]
    assert fracas(f"verify g.fracas --expect {commitment} --expect {receipt} --json")["ok"]
    Path("next.toml").write_text(fracas("game survivors g.fracas"))
    assert fracas("check next.toml --json")["seats"] == ["red", "blue"]


def test_the_game_masters_overrides(fracas):
    fracas("game new duel.json g.fracas --computer red --computer blue --seed 1")
    fracas("game override g.fracas --roll 1 --modifier -9 --reason wind")
    assert "-9 by the game master" in fracas("game override g.fracas --json")["rolls"]["1"]
    fracas("game new duel.json h.fracas")
    fracas("game override h.fracas red.purse=2")
    assert "red.purse from 6 to 2" in fracas("report h.fracas --as red")
    assert "PATH=VALUE" in fracas("game override h.fracas red.purse", 2)
    assert "not both" in fracas("game override h.fracas red.purse=1 --modifier 1", 2)


def test_verify_fails_a_changed_game_and_refuses_what_is_no_game(fracas):
    fracas("run duel.json --seed 1 --save g.fracas")
    with closing(sqlite3.connect("g.fracas")) as file, file:
        file.execute("UPDATE journal SET entry = replace(entry, 'Round 1', 'Round 9')")
    assert 'the event "Round 9", has been changed' in fracas("verify g.fracas", 1)
    assert "g.fracas: is damaged" in fracas("report g.fracas", 2)
    assert "duel.json: is not a saved game" in fracas("verify duel.json", 2)
    assert "no such file" in fracas("report lost.fracas", 2)
    assert "is not a file" in fracas("report .", 2)


def test_standing_answers_by_post(fracas):
    fracas("game new duel.json g.fracas --computer blue --seed 1")
    next_question = fracas("game answer g.fracas --as red --id 1 2 --lasts always")
    assert "Which stance?" in next_question
    assert "--as red --id 2 ANSWER" in next_question
    assert "should be written" in fracas("game standing g.fracas --as red guarded", 2)
    moved = fracas("game standing g.fracas --as red BL-2=shy;guarded --lasts round --json")
    assert moved["question"]["prompt"] == "Swing?"
    assert "shy, or else guarded, this round" in fracas("game pending g.fracas --as red")
    assert "guarded" not in fracas("game standing g.fracas --as blue") + fracas("game standing g.fracas --as gm")
    assert "no standing answer 9" in fracas("game standing g.fracas --as red --withdraw 9", 2)
    assert fracas("game standing g.fracas --as red --withdraw all --json")["standing_answers"] == []
