"""Games that outlive their rules."""

import os
import shutil
from dataclasses import replace

import pytest

import fracas
from fracas import BadInput, Game
from fracas.engine import Check, Decision, Dice, Keyword, step
from fracas.files import digests
from fracas.games import session, stored_moments, verification
from tests.games import bluff
from tests.games.bluff import DUEL
from tests.games.playing import COMPUTERS, finish, play, texts


@pytest.fixture
def new_rules(monkeypatch):
    def release(**changes):
        monkeypatch.setattr(bluff, "RULES", bluff.RULES | changes)
        for module in stored_moments, session, verification:
            monkeypatch.setattr(module, "rules_version", lambda ruleset: "later")

    return release


@pytest.fixture
def path(tmp_path):
    """Red has hit once. In round 2 it has swung 3+4 with no bonus, and the crowd's dice are still to be typed."""
    with Game.create(DUEL, path := tmp_path / "duel.fracas", typed_dice=["red", None]) as game:
        for seat, answer in [("red", "1"), ("blue", "0"), ("red", "open"), ("red", "yes"), ("red", "6 6")]:
            play(game, **{seat: answer})
        for answer in "1 1", "1":
            game.act(None, game.revision(None), answer)
        play(play(play(play(game, red="1", blue="1"), red="guarded"), red="yes"), red="3 4")
    return path


def health(game):
    return game.view(None).facts["blue.health"]


def test_new_wording_and_events_stop_nothing(path, new_rules):
    with Game.open(path) as game:
        told, question = texts(game, None), game.pending(None)
    new_rules(stands="{who} takes up the {stance} stance", boasts=True)
    with Game.open(path) as game:
        assert (texts(game, None), game.pending(None), game.outdated) == (told, question, False)
        assert "continues under today's" in game.notice
        finish(game)
        assert {"red stands open", "red takes up the open stance"} <= set(texts(game, None))
    assert Game.verify(path).ok


def test_finished_steps_are_history(path, new_rules):
    new_rules(damage=2, needs=3)
    with Game.open(path) as game:
        assert health(game) == 2
        assert fracas.odds(game, ["blue.health"], exact=True).p("blue.health", 0) == pytest.approx(1)
        game.act(None, game.revision(None), "1 1")
        assert (health(game), game.notice) == (0, "")


def test_an_open_step_whose_roll_reads_otherwise_starts_again_with_its_dice(path, new_rules):
    new_rules(needs=8)
    before = path.read_bytes()
    with Game.open(path) as game:
        *_, old, remark, new, left = texts(game, "blue")
        assert (old[-7:], new[-7:], left) == ("success", "failure", "blue has 2 left")
        assert "starts again" in remark
        assert [roll.dice for roll in game.rolls().values()] == [(6, 6), (1, 1), (1,), (3, 4)]
        assert path.read_bytes() == before
        finish(game)
    assert Game.verify(path).ok


def test_after_a_new_decision_the_old_answers_are_still_used(path, new_rules):
    new_rules(taunts=True)
    with Game.open(path) as game:
        assert (game.pending("red").prompt, health(game)) == ("Taunt?", 2)
        game.update()
    with Game.open(path) as game:
        assert play(game, red="yes").pending(None).prompt.startswith("The crowd")
        assert game.rolls()[4].dice == (3, 4)
        assert sum("starts again" in text for text in texts(game, None)) == 1
        assert game.undo(None)
        assert game.pending("red").prompt == "Swing?"
        finish(game)
    assert Game.verify(path).ok


def test_an_override_and_the_play_after_it_outlast_a_step_that_starts_again(path, new_rules):
    with Game.open(path) as game:
        for _ in range(2):
            game.undo(None)
        game.override("red.purse", "9")
        play(play(game, red="yes"), red="5 5")
    new_rules(taunts=True)
    with Game.open(path) as game:
        assert play(game, red="no").rolls()[4].dice == (5, 5)
        assert game.parts()["red.purse"] == "9"


@step("BL-1")
def warm_up(t, players):
    t[players[1].body] = t[players[1].body]._replace(health=t[players[1].body].health + 10)


def with_more_in_each_round(battle, t):
    for number in range(1, 4):
        t.heading("BL-1", "Round {number}", number=number)
        warm_up(t, battle.players)
        t.roll(Check(Dice(1), needs=4), "BL-6", "blue", "The weather")
        t.decide(Decision("BL-7", "red", "Bow?", lambda: (True, False), lambda: True))
        bluff.fight_round(t, battle.players)


def test_what_is_added_to_every_round_applies_from_the_next(path, new_rules, monkeypatch):
    new_rules()
    monkeypatch.setattr(bluff.Bluff, "fight", with_more_in_each_round)
    with Game.open(path) as game:
        assert health(game) == 2
        game.act(None, game.revision(None), "1 1")
    with Game.open(path) as game:
        game.act(None, game.revision(None), "1")
        assert (game.pending("red").prompt, health(game)) == ("Bow?", 11)
        assert "starts again" not in str(texts(game, None))


@pytest.mark.parametrize("name", ["fight_round", "strike", "pose"])
def test_a_step_may_be_renamed(path, new_rules, monkeypatch, name):
    new_rules(damage=2)
    for function in getattr(bluff, name), getattr(bluff, name).__wrapped__:
        monkeypatch.setattr(function, "__name__", "renamed")
    with Game.open(path) as game:
        assert (health(game), game.pending(None).kind) == (2, "roll")
        assert "starts again" not in str(texts(finish(game), None))


def test_a_renamed_type_is_got_round_by_replaying(path, new_rules, monkeypatch):
    new_rules()
    monkeypatch.setattr(bluff, "Stance", Keyword("Posture", {"OPEN": "open", "GUARDED": "guarded"}))
    with Game.open(path) as game:
        assert (health(game), game.pending(None).kind) == (2, "roll")
        assert "starts again" not in str(texts(game, None))


def test_dice_that_another_seat_would_now_throw_are_replayed_all_the_same(path, new_rules, monkeypatch):
    def swing(t, body, striker, bonus):
        return usual(t, body, replace(striker, name="blue" if bonus else striker.name), bonus)

    usual = bluff.swing
    new_rules()
    monkeypatch.setattr(bluff, "swing", swing)
    monkeypatch.setattr(bluff, "Stance", Keyword("Posture", {"OPEN": "open", "GUARDED": "guarded"}))
    with Game.open(path) as game:
        assert (health(game), game.pending(None).kind) == (2, "roll")
        assert "starts again" not in str(texts(game, None))


def test_verify_names_the_stretch_that_it_could_not_replay_and_checks_the_rest(path, new_rules):
    new_rules(damage=0)
    finish(Game.open(path)).close()
    verdict = Game.verify(path)
    assert verdict.ok
    (caveat,) = verdict.caveats
    assert 'the event "blue has 2 left"' in caveat
    assert "only its dice and seals were checked" in caveat
    new_rules(stands="{who} slouches")
    assert 'the rules tell "red slouches"' in Game.verify(path).problems[0]


def test_a_finished_game_reports_whole_and_keeps_its_survivors(tmp_path, new_rules):
    with Game.create(DUEL, path := tmp_path / "duel.fracas", players=COMPUTERS, seed=3) as game:
        told, survivors = game.story("red").report(), game.survivors()
    new_rules(needs=2)
    with Game.open(path) as game:
        assert (game.story("red").report(), game.survivors()) == (told, survivors)
        with pytest.raises(BadInput, match="other rules"):
            game.override_roll(len(game.rolls()), faces=[1])


def test_a_read_only_game_is_seen_as_it_would_go_on(path, new_rules, monkeypatch):
    new_rules(needs=8)
    with Game.open(shutil.copy(path, path.with_name("copy"))) as game:
        expected = texts(game, None)
    monkeypatch.setattr(os, "access", lambda *asked: False)
    with Game.open(path) as game:
        assert texts(game, None) == expected


def test_a_rule_that_is_mended_in_a_data_file_makes_another_version(tmp_path, monkeypatch):
    """Or `verify` would call a game that was played before it a forgery."""
    monkeypatch.setattr(digests, "files", lambda package: tmp_path)
    monkeypatch.setattr(stored_moments, "source_digest", digests.source_digest.__wrapped__)
    versions = set()
    for text in "add = 1", "add = 2":
        (tmp_path / "rules-effects.toml").write_text(text)
        versions.add(stored_moments.rules_version.__wrapped__("bluff"))
    assert len(versions) == 2
