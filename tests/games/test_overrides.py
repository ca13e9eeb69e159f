"""The game master's changes."""

import pytest

from fracas import BadInput, Game, Stale
from fracas.engine import Decision, step
from tests.games import bluff
from tests.games.bluff import DUEL
from tests.games.playing import COMPUTERS, finish, play, texts


def at_the_swing(path=None, **settings):
    return play(play(Game.create(DUEL, path, **settings), red="1", blue="0"), red="open")


def test_a_changed_part_is_told_to_those_who_can_see_it(tmp_path):
    with Game.create(DUEL, path := tmp_path / "duel.fracas") as game:
        game.override("red.purse", "1", "a fine")
        assert (
            texts(game, "red")[-1] == texts(game, None)[-1] == "The game master changes red.purse from 6 to 1 (a fine)"
        )
        assert "game master" not in str(texts(game, "blue"))
        assert game.pending("blue").id == 1
        with pytest.raises(Stale):
            game.act("red", 1, "1")
    with Game.open(path) as game:
        assert [option.answer for option in game.pending("red").options] == ["0", "1"]
        game.override("blue.body.health", "9")
        assert texts(game, Game.SPECTATOR)[-1] == "The game master changes blue.health from 3 to 9"
        finish(game)
    assert dict(Game.verify(path).counts)["overrides"] == 2
    assert Game.verify(path).ok


def test_a_step_that_has_read_the_old_value_does_not_write_it_back():
    game = at_the_swing(typed_dice=["red"])
    play(game, red="yes").override("blue.body.health", "9")
    assert play(game, red="12").view(None).facts["blue.health"] == 8


@pytest.mark.parametrize(
    ("path", "typed", "kept"),
    [("red.body.stance", "Guarded", '"guarded"'), ("red.body.scars", "[1, 2]", "[1, 2]"), ("red.purse", " 0", "0")],
)
def test_values_are_typed_as_in_toml(path, typed, kept):
    (game := Game.create(DUEL)).override(path, typed)
    assert game.parts()[path] == kept


@pytest.mark.parametrize(
    ("path", "typed", "cause"),
    [
        ("red.purze", "1", 'did you mean "red.purse"'),
        ("red.body.helth", "1", 'did you mean "health"'),
        ("red.purse", "lots", r"valid integer.*\(it is now 6\)"),
        ("red.purse", "none", "valid integer"),
        ("red.purse", "6", "already"),
        ("red.purse", "99999999999", "no number larger"),
        ("red.body.stance", "asleep", "'open' or 'guarded'"),
        ("red.purse", "-1", "the rules cannot go on"),
        ("blue.purse", "1", "already given would be illegal"),
    ],
)
def test_a_bad_override_changes_nothing(path, typed, cause):
    game = play(Game.create(DUEL), blue="2")
    before = game.export(None)
    with pytest.raises(BadInput, match=cause):
        game.override(path, typed)
    assert game.export(None) == before


def test_only_the_game_master_takes_back_an_override():
    game = at_the_swing()
    game.override("blue.body.health", "9")
    with pytest.raises(BadInput, match="only the game master"):
        game.undo("red")
    game.undo(None)
    assert game.view(None).facts["blue.health"] == 3


def test_a_roll_takes_new_faces_and_modifiers(tmp_path):
    with at_the_swing(path := tmp_path / "duel.fracas", typed_dice=["red"]) as game:
        play(play(game, red="yes"), red="2 2")
        game.override_roll(1, modifier=2, reason="high ground")
        assert game.rolls()[1].text == "red swings: 2+2 +1 stake +2 by the game master = 7, needing 7: success"
        assert game.view("blue").facts["blue.health"] == 2
        assert any("overrides a roll (high ground). It was: red swings: 2+2" in text for text in texts(game, "blue"))
        with pytest.raises(BadInput, match="not a sum"):
            game.override_roll(2, modifier=1)
        with pytest.raises(BadInput, match="not a roll of 2d6"):
            game.override_roll(1, faces=[7, 1])
        with pytest.raises(BadInput, match="no such roll"):
            game.override_roll(9, modifier=1)
        game.override_roll(1, faces=[1, 1])
        assert game.view("blue").facts["blue.health"] == 3
    assert Game.verify(path).ok


def test_later_dice_that_still_fit_are_not_rolled_again(tmp_path):
    with Game.create(DUEL, path := tmp_path / "duel.fracas", players=COMPUTERS) as game:
        before = [roll.dice for roll in game.rolls().values()]
        omen = next(number for number, roll in game.rolls().items() if "omen" in roll.text)
        before[omen - 1] = (before[omen - 1][0] % 6 + 1,)
        game.override_roll(omen, faces=before[omen - 1])
        assert [roll.dice for roll in game.rolls().values()] == before
        assert "sapphire" not in str(texts(game, "red"))
    assert Game.verify(path).ok


def test_an_override_that_the_step_would_write_over_is_refused(monkeypatch):
    @step("BL-2")
    def pose(t, player):
        t[player.purse] = left = t[player.purse] - 1
        t.decide(Decision("BL-2", player.name, "Which stance?", lambda: ("low", "high"), lambda: "low"))
        t[player.purse] = left + 1

    monkeypatch.setattr(bluff, "pose", pose)
    with pytest.raises(BadInput, match="would put it back"):
        play(Game.create(DUEL), red="1", blue="0").override("red.purse", "9")


def test_a_value_has_the_type_that_its_piece_declares_and_one_that_breaks_a_rule_is_refused():
    game = Game.create("relief-at-hygiea", seed=8)
    with pytest.raises(BadInput, match=r"chases\.bulwark\.butcherbird: .*it is now \"none\""):
        game.override("chases.bulwark.butcherbird", "true")
    with pytest.raises(BadInput, match="the rules cannot go on"):
        Game.create("ridge-patrol", seed=1).override("map.height", "0")


def test_a_move_that_an_override_wrecks_is_refused_and_the_override_can_be_set_back(monkeypatch):
    @step("BL-2")
    def pose(t, player):
        if t.decide(Decision("BL-2", player.name, "Share out?", lambda: (False, True), lambda: False)):
            t[player.purse] //= t[player.body].health - 9

    monkeypatch.setattr(bluff, "pose", pose)
    (game := play(Game.create(DUEL), red="1", blue="0")).override("red.body.health", "9")
    with pytest.raises(BadInput, match="set it back"):
        play(game, red="yes")
    game.override("red.body.health", "10")
    assert play(game, red="yes").pending("red").prompt == "Swing?"


def test_a_roll_override_says_what_it_takes_back_and_its_undo_restores_it_all(tmp_path):
    with finish(Game.create(DUEL, path := tmp_path / "duel.fracas", seed=3)) as game:
        before, rewind = game.export(None), game.takes_back(1)
        assert (rewind.rolls, rewind.moves, rewind.seats) == (len(game.rolls()), 8, ("red", "blue"))
        game.override_roll(1, modifier=1, version=game.version)
        assert not game.over
        for seat in "red", "blue", Game.SPECTATOR:
            assert any("8 moves by red and blue" in text for text in texts(game, seat))
        game.undo(None)
    with Game.open(path) as game:
        after = game.export(None)
    assert [event for event in after["events"] if event["rule"] != "GM"] == before["events"]
    assert (after["over"], after["facts"], after["decisions"]) == (True, before["facts"], before["decisions"])
    assert Game.verify(path).ok


def test_an_override_from_a_form_that_was_left_open_is_refused():
    game = play(at_the_swing(), red="yes")
    version = game.version
    play(game, blue="1")
    with pytest.raises(Stale):
        game.override_roll(1, modifier=1, version=version)
    with pytest.raises(Stale):
        game.override("red.purse", "1", version=version)
