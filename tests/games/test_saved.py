"""Games saved by earlier versions still open and report whole, whatever has happened to their rules."""

import json
import shutil

import pytest

from fracas import Game
from fracas.games.store import GAME
from tests.conformance.specimens import RULESETS
from tests.games.playing import finish, move
from tests.games.saved.make import FOLDER, stories_in

SAVED = sorted(file.name for file in FOLDER.glob("*.fracas"))


def test_each_rule_set_has_a_game_in_todays_format():
    assert {f"{ruleset}-finished-v{GAME.version}.fracas" for ruleset in RULESETS} <= set(SAVED)


@pytest.mark.parametrize("name", SAVED)
def test_it_opens_reports_whole_and_verifies(name, tmp_path):
    path, expected = shutil.copy(FOLDER / name, tmp_path), json.loads((FOLDER / name).with_suffix(".json").read_text())
    assert Game.verify(path).problems == ()
    with Game.open(path) as game:
        for seat, story in stories_in(game).items():
            then = expected[seat]["events"]
            assert [{key: event[key] for key in then[0]} for event in story["events"]] == then
            assert story["facts"] | expected[seat]["facts"] == story["facts"]
        for format in "text", "markdown", "bbcode", "html":
            assert game.title in game.story(None).report(format).replace("\\", "")


@pytest.mark.parametrize("name", [name for name in SAVED if "-finished" not in name])
def test_an_unfinished_one_goes_on_with_no_command(name, tmp_path):
    with Game.open(path := shutil.copy(FOLDER / name, tmp_path)) as game:
        assert not game.outdated
        assert "-v1" not in name or "starts again" not in game.story(None).report()
        move(game)
    with Game.open(path) as game:
        while not game.over:
            game.delegate(seat := game.waiting_for[0], game.revision(seat), "battle")
    assert Game.verify(path).problems == ()


def test_an_old_game_reads_its_workbook_as_it_always_did(tmp_path):
    """Its weapons are on a hidden tab, vega's armor is merged over oro's, and kit's is a failed formula."""
    with Game.open(shutil.copy(FOLDER / "infinite-frontiers-hidden-tab-v1.fracas", tmp_path)) as game:
        game.delegate(seat := game.waiting_for[0], game.revision(seat), "battle")
        finish(game)
        units = game.survivors()["units"]
    assert {name: unit.get("armor") for name, unit in units.items()} == {"vega": 2, "oro": None, "kit": None}
