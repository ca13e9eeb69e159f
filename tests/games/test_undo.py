"""Undo is free until dice are rolled or a secret is shown."""

import pytest

import fracas
from fracas import BadInput, Game, Stale
from tests.games.bluff import DUEL
from tests.games.playing import finish, play, texts


def staked(**settings):
    return play(Game.create(DUEL, **settings), red="2", blue="0")


def swung(**settings):
    return play(play(staked(**settings), red="open"), red="yes")


def test_a_choice_that_showed_nothing_is_taken_back_freely():
    game = staked()
    before = texts(game, "blue")
    assert play(game, red="guarded").undo("red")
    assert texts(game, "blue") == before
    assert game.pending("red").prompt == "Which stance?"
    assert game.parts()["red.body.stance"] == '"open"'


def test_a_secret_choice_is_taken_back_unseen():
    three = fracas.load(DUEL, set={"sides.green": {}})
    game = Game.create(three, players={"green": "person"})
    game.act("red", 1, "2")
    game.act("green", 1, "1")
    before = game.pending("blue"), game.export("green")["decisions"]
    assert game.undo("red")
    assert game.waiting_for == ("red", "blue")
    assert (game.pending("blue"), game.export("green")["decisions"]) == before


def test_once_stakes_are_shown_it_takes_consent():
    game = staked()
    assert not game.undo("blue")
    assert (game.undo_request.seat, game.undo_request.waiting_for) == ("blue", ("red",))
    assert not game.consent("red", False)
    assert game.undo_request is None
    assert game.waiting_for == ("red",)


def test_once_dice_are_rolled_it_takes_consent_and_is_logged():
    game = swung()
    assert not game.undo("red")
    assert not game.consent("red")
    assert game.consent("blue", to="red")
    assert game.pending("red").prompt == "Swing?"
    assert not game.rolls()
    for seat in "blue", Game.SPECTATOR:
        assert texts(game, seat)[-1] == "With every player's consent, red takes back a move and all that followed"


def test_the_game_master_needs_nobodys_consent():
    game = swung()
    assert not game.undo("red")
    assert game.consent(None)
    assert game.undo(None)
    assert game.pending("red").prompt == "Which stance?"
    assert sum("game master" in text for text in texts(game, "blue")) == 2


def test_a_request_lapses_when_play_goes_on():
    game = swung()
    game.undo("red")
    play(game, blue="0")
    with pytest.raises(Stale, match="nobody is asking"):
        game.consent("blue")


def test_alone_against_the_computer_an_undo_is_only_logged():
    game = play(play(play(Game.create(DUEL, players={"blue": "computer"}), red="2"), red="open"), red="yes")
    assert game.undo("red")
    assert "takes back" in texts(game, "red")[-1]


def test_an_undo_gives_no_second_look_at_the_same_dice():
    game, seen = swung(), set()
    for _ in range(12):
        seen.add(game.rolls()[1].dice)
        game.undo(None)
        play(game, red="yes")
    assert len(seen) > 1


def test_ids_are_never_used_again_and_an_undo_counts_once():
    game = play(staked(), red="open")
    withdrawn, revision = game.pending("red"), game.revision("red")
    assert game.undo("red", revision)
    with pytest.raises(Stale):
        game.undo("red", revision)
    with pytest.raises(Stale):
        game.act("red", withdrawn.id, "open")


def test_with_no_move_there_is_nothing_to_undo():
    with pytest.raises(BadInput, match="red has no move"):
        play(Game.create(DUEL), blue="1").undo("red")


def test_a_delegation_to_the_end_can_be_taken_back(tmp_path):
    with Game.create(DUEL, path := tmp_path / "duel.fracas", players={"blue": "computer"}) as game:
        game.delegate("red", 1, "battle")
        assert game.over
        assert game.undo("red")
    with Game.open(path) as game:
        assert game.export("red")["secret"] is None
        assert game.pending("red").prompt == "How many chips, ruby?"
        finish(game)
    assert Game.verify(path).ok


@pytest.mark.parametrize("asker", ["red", None])
def test_handing_a_seat_to_the_computer_can_be_taken_back(asker):
    game = play(Game.create(DUEL, players={"blue": "computer"}), red="2")
    game.assign("red", "computer")
    assert game.over
    assert game.undo(asker)
    assert (game.players["red"], game.pending("red").prompt) == ("person", "Which stance?")
    assert game.undo(asker)
    assert game.pending("red").prompt == "How many chips, ruby?"


def test_a_request_says_how_much_it_takes_back_and_its_refusal_is_told():
    game = swung()
    assert game.undo_takes_back("red").rolls < game.undo_takes_back(None).rolls
    game.undo("red")
    assert (game.request_takes_back("blue").moves, game.request_takes_back("blue").seats) == (1, ("red",))
    game.consent("blue", False)
    assert texts(game, "red")[-1] == "The undo is refused by blue"
