"""However people play, a seat is shown nothing that is not its own to know."""

import json
import pickle
from contextlib import suppress
from random import Random

import pytest

import fracas
from fracas import BadInput, Game
from fracas.advice.decisions import opening_of
from fracas.advice.situation import Situation
from fracas.engine import Decision, step
from tests.games import bluff
from tests.games.bluff import DUEL
from tests.games.playing import finish, move, play


def shown_to(game, seat):
    """Everything that a seat can get out of a game, refusals included."""
    question = game.pending(seat)
    shown = [game.export(seat), game.story(seat).report("html"), game.view(seat).to_dict(), game.luck(seat).to_dict()]
    shown += [question and question.to_dict(), game.waiting_for, repr(game.undo_request), game.revision(seat)]
    for attempt in lambda: game.act(seat, game.revision(seat), "99"), lambda: game.act(seat, 0, "0"):
        with pytest.raises(BadInput) as refusal:
            attempt()
        shown.append(str(refusal.value))
    return json.dumps(shown)


def meddle(game, random):
    seat = random.choice([*game.seats, None])
    with suppress(BadInput):
        match random.randrange(5):
            case 0 | 1:
                game.undo(seat)
            case 2:
                game.consent(seat)
            case 3:
                game.override_roll(random.randint(1, len(game.rolls()) + 1), modifier=1)
            case 4:
                game.override(random.choice(["red.purse", "blue.purse"]), str(random.randint(2, 9)))


@pytest.mark.parametrize("seed", range(12))
def test_random_play_with_undos_and_overrides_shows_no_secret(tmp_path, seed):
    random = Random(seed)
    game = Game.create(DUEL, seed=987_654_000 + seed)
    while not game.over:
        secrets = ["987654", game._session.journal.header.secret]
        for seat, theirs in {"red": ["sapphire", "blue.purse"], Game.SPECTATOR: ["ruby", "sapphire", ".purse"]}.items():
            shown = shown_to(game, seat)
            assert [secret for secret in (*theirs, *secrets) if secret in shown] == []
        assert "ruby" in shown_to(game, "red") or not game.story("red").events[2:]
        meddle(game, random) if random.random() < 0.3 else move(game, random)
    game.save(tmp_path / "duel.fracas")
    game.close()
    assert Game.verify(tmp_path / "duel.fracas").problems == ()


def test_games_that_differ_only_in_a_secret_look_alike():
    poor, rich = (Game.create(fracas.load(DUEL, set={"sides.blue.purse": purse}), seed=5) for purse in (3, 9))
    play(poor, blue="1")
    play(rich, blue="7").undo("blue")
    play(rich, blue="1").override("blue.purse", "8")
    while not poor.over:
        assert shown_to(poor, "red").replace(poor.commitment, "") == shown_to(rich, "red").replace(rich.commitment, "")
        for game in poor, rich:
            question = game.pending(game.waiting_for[0])
            game.act(question.seat, question.id, question.options[0].answer)


def purses(standpoint, seat, answer=None):
    """How the first future ends, by doctrine."""
    situation = pickle.loads(pickle.dumps(Situation(standpoint, seat)))
    _, ending = situation.play_out((answer,) if answer else (), "0/0")
    return tuple(ending[one.purse] for one in situation.battle.players)


def test_odds_go_on_from_the_present_without_the_others_secret_choice():
    game = play(play(play(Game.create(DUEL), red="1", blue="0"), red="open"), red="no")
    before = play(game, blue="6").export(None)
    assert purses(game.standpoint("red"), "red", "0") == (3, 2)
    assert purses(game.standpoint(None), None) == (1, 0)
    assert game.export(None) == before


def test_each_round_has_a_standpoint():
    marks = finish(Game.create(DUEL, seed=1)).standpoints_by_round("red")
    purses_then = [(text, mark.moment.snapshot.values[1]) for text, mark in marks]
    assert purses_then == [("Round 1", 6), ("Round 2", 4), ("Round 3", 2)]


def test_a_scenario_opens_at_its_first_open_choice_or_else_its_first_ordered_one():
    ordered = fracas.load(DUEL, set={"sides.red.stake": 2, "sides.blue.stake": 1, "rounds": 1})
    assert opening_of(ordered, None, 1)[1].prompt == "Which stance?"
    situation, question = opening_of(ordered, "blue", 1)
    assert (question.prompt, question.default) == ("How many chips, sapphire?", "1")
    assert purses(situation.standpoint, "blue", "5") == (4, 1)
    assert opening_of(fracas.load(ordered, set={"sides.blue.purse": 0}), "blue", 1) is None


def test_odds_do_not_rest_on_a_secret_choice_that_only_an_open_step_holds(monkeypatch):
    @step("BL-3")
    def guard(t, victim):
        return t.decide(Decision("BL-3", victim.name, "Duck?", lambda: (False, True), lambda: False))

    @step("BL-3")
    def strike(t, striker, victim, lead):
        ducks = guard(t, victim)
        if t.decide(Decision("BL-3", striker.name, "Swing?", lambda: (True, False), lambda: True)) and not ducks:
            t[victim.body] = t[victim.body]._replace(health=0)

    monkeypatch.setattr(bluff, "strike", strike)
    scenario = fracas.load(DUEL, set={"rounds": 1})
    game = play(play(play(Game.create(scenario), red="1", blue="0"), red="open"), blue="yes")
    assert [fracas.odds(game, seat=seat).p("winner", "red") for seat in ("red", "blue", None)] == [1, 0, 0]
