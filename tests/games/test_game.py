"""Asking, answering and delegating."""

import pytest

import fracas
from fracas import BadInput, Game, IllegalAnswer, Stale
from fracas.games.game import recorded_run
from tests.games.bluff import DUEL
from tests.games.playing import COMPUTERS, finish, move, play, texts


def test_computer_seats_tell_the_battle_that_run_tells(tmp_path):
    for seed in range(10):
        Game.create(DUEL, path := tmp_path / f"{seed}.fracas", players=COMPUTERS, seed=seed).close()
        with Game.open(path) as game:
            for seat in None, "red":
                assert game.story(seat) == fracas.run(DUEL, seed=seed, seat=seat)


def test_a_run_with_typed_dice_is_recorded_as_it_is_told():
    dice = [face for event in fracas.run(DUEL, seed=1).events for face in event.dice]
    assert recorded_run(DUEL, None, dice).story(None) == fracas.run(DUEL, dice=dice)
    with pytest.raises(BadInput, match="too many dice"):
        recorded_run(DUEL, None, [*dice, 1])


def test_taking_every_default_is_doctrine():
    assert finish(Game.create(DUEL, seed=4)).story(None) == fracas.run(DUEL, seed=4)


def test_simultaneous_choices_may_come_in_any_order():
    one, other = Game.create(DUEL, seed=1), Game.create(DUEL, seed=1)
    assert one.waiting_for == ("red", "blue")
    before = one.story("blue").events, one.pending("blue")
    play(one, red="1")
    assert (one.story("blue").events, one.pending("blue")) == before
    assert one.waiting_for == ("blue",)
    play(one, blue="2")
    play(other, blue="2", red="1")
    assert finish(one).story(None) == finish(other).story(None)


def test_a_question_is_plain_data_and_a_forced_one_is_not_asked():
    game = play(Game.create(DUEL), red="2", blue="0")
    assert game.pending("red").prompt == "Which stance?"
    assert play(game, red=" Guarded ").pending("red").to_dict() == {
        "id": 3,
        "seat": "red",
        "kind": "decision",
        "rule": "BL-3",
        "prompt": "Swing?",
        "options": [
            {"answer": "yes", "label": "Swing hard", "chance": 0.5, "pieces": (), "point": None},
            {"answer": "no", "label": "Hold back", "chance": None, "pieces": (), "point": None},
        ],
        "default": "yes",
        "hint": "",
        "decline": "",
        "topic": "BL-3",
        "subjects": ("Swing?",),
        "excuse": "",
        "point_verbs": (),
        "piece_verbs": (),
    }
    assert game.preview("red", "NO").label == "Hold back"
    assert game.pending("red").id == 3
    assert game.pending("blue") is game.pending(Game.SPECTATOR) is None


def test_an_order_is_not_asked_for():
    assert Game.create(fracas.load(DUEL, set={"sides.red.stake": 1})).waiting_for == ("blue",)


@pytest.mark.parametrize(("answer", "cause"), [("7", r"\[BL-1\]"), ("\x1b[2J", "control"), ("1" * 5000, "limit")])
def test_an_illegal_answer_is_refused_and_changes_nothing(tmp_path, answer, cause):
    with Game.create(DUEL, path := tmp_path / "duel.fracas") as game:
        before = game.export(None), path.read_bytes()
        with pytest.raises(IllegalAnswer, match=cause):
            game.act("red", 1, answer, words="salt")
        assert (game.export(None), path.read_bytes()) == before


def test_an_answer_counts_once():
    game = play(Game.create(DUEL), blue="0")
    game.act("red", 1, "1")
    for seat in "red", "blue":
        with pytest.raises(Stale):
            game.act(seat, 1, "1")
    with pytest.raises(BadInput, match='did you mean "red"'):
        game.pending("rad")


def to_the_swing(**settings):
    return play(play(play(Game.create(DUEL, **settings), red="1", blue="0"), red="open"), red="yes")


@pytest.mark.parametrize(
    ("typed", "told", "dice"), [("3 4", "3+4 +1 stake = 8", (3, 4)), ("1,2", "1+2 +1", (1, 2)), ("11", "11 +1", ())]
)
def test_typed_dice_are_faces_or_a_total(typed, told, dice):
    game = to_the_swing(typed_dice=["red"])
    assert game.pending("red").prompt == "red swings: roll 2d6"
    assert told in game.preview("red", typed).label
    swing = play(game, red=typed).rolls()[1]
    assert told in swing.text
    assert swing.dice == dice


@pytest.mark.parametrize("typed", ["1", "13", "7 1", "1 2 3", "", "two", "-1 3", "2.5"])
def test_impossible_dice_are_refused(typed):
    with pytest.raises(IllegalAnswer, match=r"not a roll of 2d6.*BL-3"):
        play(to_the_swing(typed_dice=["red"]), red=typed)


def test_the_game_master_types_the_rolls_of_nobody_and_those_kept_from_their_seat():
    game = play(to_the_swing(typed_dice=["red", "blue", None]), red="6 6")
    with pytest.raises(IllegalAnswer, match="the 2 faces"):
        game.act(None, 1, "7")
    game.act(None, 1, "5 2")
    assert game.waiting_for == (None,)
    assert game.pending(None).prompt == "An omen for sapphire: roll 1d6"


def test_doctrine_finishes_a_step_a_round_or_the_battle():
    def delegated(span):
        game = Game.create(DUEL, players={"blue": "computer"}, typed_dice=["red"], seed=2)
        game.delegate("red", 1, span)
        return game

    assert delegated("step").pending("red").prompt == "Which stance?"
    assert texts(delegated("round"), "red")[-2:] == ["Round 2", "Stakes"]
    assert delegated("battle").story(None).events == fracas.run(DUEL, seed=2).events


def test_a_seat_can_change_hands():
    game = play(Game.create(DUEL), red="0")
    game.assign("blue", "computer")
    assert game.players == {"red": "person", "blue": "computer"}
    assert "blue stands open" in texts(game, "red")


def test_the_advisor_is_supplied_from_outside(tmp_path):
    def advisor(game, question):
        assert game.pending(question.seat) == question
        return question.options[0].answer

    with pytest.raises(BadInput, match="none was given"):
        Game.create(DUEL, players={"blue": "advisor"})
    with Game.create(DUEL, players={"red": "advisor", "blue": "advisor"}, advisor=advisor) as game:
        assert game.over
        assert {(one["by"], one["answer"]) for one in game.export("blue")["decisions"]} == {("advisor", "0")}


def test_the_view_at_each_earlier_point():
    game = finish(Game.create(DUEL, seed=3))
    story = texts(game, "red")
    purses = [game.view("red", at).facts["red.purse"] for at in range(len(story) + 1)]
    assert purses[0] == 6
    assert purses == sorted(purses, reverse=True)
    assert all(purses[story.index(f"ruby keeps {chips}") + 1] == chips for chips in (4, 2, 0))
    assert game.view("red", len(story)) == game.view("red")
    with pytest.raises(BadInput, match="no view after"):
        game.view("red", len(story) + 1)


def test_survivors_carry_their_damage():
    game = Game.create(DUEL, seed=3)
    with pytest.raises(BadInput, match="not over"):
        game.survivors()
    facts = finish(game).story(None).facts
    assert facts["blue.health"] < 3
    assert Game.create(game.survivors()).view(None).facts["blue.health"] == facts["blue.health"]


def test_a_step_may_read_a_tally_for_what_was_begun_before_odds_dropped_it():
    game = Game.create("fan-council-naval", seed=2)
    for _ in range(3):
        move(game)
    assert fracas.odds(game, ["winner"], trials=1_000, seed=1).p("winner", "adder") == pytest.approx(0.5, abs=0.2)


def test_a_game_with_house_rules_goes_on_alike_from_its_file_at_every_move(tmp_path):
    shock = {"on": "hit", "to": "other", "status": "stunned", "rounds": 2}
    loads = {"name": "Hot loads", "roll": "EX-38", "reroll": [1, 2], "optional": True, "uses": 2}
    effects = {
        "house_rules": [loads, {"name": "Shock"} | shock],
        "statuses.stunned.effects": [{"roll": "EX-34", "add": -2}],
    }
    scenario = fracas.load("frigates-at-vesta", set=effects | {"rounds": 3})
    unbroken = finish(Game.create(scenario, seed=1, typed_dice=["crew"]))
    Game.create(scenario, path := tmp_path / "game.fracas", seed=1, typed_dice=["crew"]).close()
    while not (game := Game.open(path)).over:
        move(game)
    assert game.story(None) == unbroken.story(None)
    assert "Hot loads" in game.story(None).report()
    assert Game.verify(path).ok
