"""Standing answers: what they answer, what they leave to the person, and who can tell."""

import re
from collections import Counter
from random import Random

import pytest

import fracas
from fracas import BadInput, Game, Stale
from fracas import StandingAnswer as Standing
from fracas.games import writer
from tests.games.bluff import DUEL
from tests.games.playing import play, texts

LONG_DUEL = DUEL | {"rounds": 6, "sides": {seat: side | {"health": 9} for seat, side in DUEL["sides"].items()}}


def duel(path=None, **more):
    return Game.create(LONG_DUEL, path, seed=1, **more)


def keep(game, seat, answer, lasts="always", **more):
    game.act(seat, game.pending(seat).id, answer, lasts=lasts, **more)
    return game


def first_round(game):
    return play(play(play(game, blue="0"), red="open"), red="no")


def answers_of(game, seat, rule):
    return [(each["answer"], each["by"]) for each in game.export(seat)["decisions"] if each["rule"] == rule]


def frigates(**changes):
    return fracas.load("frigates-at-vesta", set={"rounds": 10, "ships.magpie.hull": "huge"} | changes)


def visits_by_round(game, visit):
    visits = Counter()
    while question := game.pending("crew"):
        visits[game.view("crew").facts["rounds"]] += 1
        visit(question, is_first=visits[game.view("crew").facts["rounds"]] == 1)
    return visits


OBVIOUS = [
    Standing("flee", ("no",)),
    Standing("roll-over", ("no",)),
    Standing("outrun", ("no",)),
    Standing("burn-to-maneuver", ("0",)),
    Standing("burn-to-evade", ("0",)),
    Standing("defend", ("both", "point-defense", "evasion")),
]
A_ROUNDS_ORDERS = {
    "buy-stunt": ("evasive-action", "guidance evasion", "done"),
    "pay-for-stunt": ("doctrine",),
    "seek-range": ("medium",),
    "divide-bonus": ("doctrine",),
    "fire": ("keel at magpie", "tube at magpie", "fore at magpie", "aft at magpie", "done"),
    "buy-damage-off": ("conditions", "serious"),
    "take-loss": ("weapons", "sensors", "maneuverability", "hull"),
    "repair": ("doctrine",),
}


def test_a_frigate_fights_ten_rounds_in_at_most_three_visits_each(tmp_path):
    game = Game.create(frigates(), tmp_path / "g.fracas", players={"privateers": "computer"}, seed=1)
    game.assign(None, "computer")

    def visit(question, is_first):
        if not is_first:
            return game.act("crew", question.id, question.default)
        sheet = [topic for topic in game.topics("crew") if topic.name in A_ROUNDS_ORDERS]
        orders = [Standing(each.name, A_ROUNDS_ORDERS[each.name], each.subjects, lasts="round") for each in sheet]
        return game.stand("crew", *orders, *([] if game.standing_answers("crew") else OBVIOUS))

    visits, decisions = visits_by_round(game, visit), game.export("crew")["decisions"]
    assert len(visits) == 10
    assert max(visits.values()) <= 3
    assert len(decisions) > 5 * visits.total()
    assert Game.verify(tmp_path / "g.fracas").problems == ()


def test_an_answer_is_kept_until_it_is_withdrawn():
    game = first_round(keep(duel(), "red", "1"))
    assert game.waiting_for == ("blue",)
    game.stand("red", withdraw=[game.standing_answers("red")[0].id])
    assert first_round(game).waiting_for == ("red", "blue")
    assert answers_of(game, "red", "BL-1") == [("1", "person"), ("1", "standing answer")]
    with pytest.raises(Stale):
        game.stand("red", withdraw=[1])


def test_one_that_is_not_legal_leaves_the_question_to_the_person_whose_answer_becomes_its_fallback():
    game = first_round(keep(duel(), "red", "4"))
    assert "not legal" in game.pending("red").excuse
    first_round(first_round(keep(game, "red", "1")))
    assert game.standing_answers("red")[0].answers == ("4", "1")
    assert [answer for answer, _ in answers_of(game, "red", "BL-1")] == ["4", "1", "1"]
    assert game.pending("red").excuse


def test_a_condition_goes_first_and_a_round_lapses():
    game = duel()
    game.stand("red", Standing("BL-1", ("2",), condition="red.purse > 2"), Standing("bl-1", ("0",)))
    first_round(first_round(game))
    game.stand("red", Standing("BL-1", ("ask",), lasts="next-round"))
    assert not first_round(game).pending("red").excuse
    first_round(play(game, red="1"))
    assert [answer for answer, _ in answers_of(game, "red", "BL-1")] == ["2", "2", "0", "1", "0"]
    assert [each.id for each in game.standing_answers("red")] == [1, 2]


def test_two_questions_under_one_rule_are_told_apart_by_their_subjects():
    ships = {name: {"side": side, "size": "large"} for name, side in (("ann", "a"), ("bob", "a"), ("foe", "b"))}
    game = Game.create({"ruleset": "expanse", "rounds": 2, "ships": ships}, players={"b": "computer"}, seed=1)
    game.stand("a", Standing("flee", ("yes",), ("BOB",)), Standing("buy-stunt", ("done",)))
    assert (game.pending("a").topic, game.pending("a").subjects) == ("flee", ("ann",))
    while game.pending("a").subjects[0] == "ann" and game.pending("a").rule in ("EX-20", "EX-15", "EX-17"):
        play(game, a=game.pending("a").default)
    fled = {each["prompt"]: each["answer"] for each in game.export("a")["decisions"] if each["rule"] == "EX-20"}
    assert fled == {"ann: flee?": "no", "bob: flee?": "yes"}


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        (Standing("flea", ("no",)), 'did you mean "flee"'),
        (Standing("flee", ("never",)), "unknown answer"),
        (Standing("burn-to-evade", ("-1",)), "unknown answer"),
        (Standing("flee", ()), "from 1 to 30"),
        (Standing("flee", ("no",), ("larkspr",)), 'did you mean "larkspur"'),
        (Standing("flee", ("no",), condition="rounds"), "true or false"),
        (Standing("flee", ("no",), condition='ships.magpie.status == "actve"'), "actve"),
        (Standing("flee", ("no",), lasts="ever"), "length of time"),
        (Standing("outrun", ("yes",)), "the same question"),
    ],
)
def test_a_faulty_one_is_refused_with_all_that_came_with_it(wrong, cause):
    game = Game.create(frigates(), seed=1)
    with pytest.raises(BadInput, match=cause):
        game.stand("crew", Standing("outrun", ("no",)), wrong)
    assert not game.standing_answers("crew")


def test_an_answer_that_goes_round_and_round_comes_back_to_the_person(monkeypatch):
    monkeypatch.setattr(writer, "MOST_REPEATS_IN_A_ROUND", 1)
    game = Game.create(frigates(range="close"), players={"privateers": "computer"}, seed=1)
    game.stand("crew", *(Standing(each.name, ("doctrine",)) for each in game.topics("crew")))
    assert game.pending("crew").topic in ("fire", "buy-stunt")


def test_undoing_the_move_that_gave_one_withdraws_it_and_brings_back_what_it_replaced():
    game = duel()
    game.stand("red", Standing("BL-1", ("9",)))
    game.stand("red", Standing("BL-1", ("1",)))
    assert game.waiting_for == ("blue",)
    assert game.undo("red")
    assert [each.answers for each in game.standing_answers("red")] == [("9",)]
    assert game.waiting_for == ("red", "blue")


def test_any_other_undo_leaves_them_and_gives_the_question_back_to_its_person():
    game = play(duel(), red="2")
    game.stand("red", Standing("BL-1", ("1",)))
    assert game.undo("red")
    assert play(game, blue="0").waiting_for == ("red",)
    play(play(play(game, red="2"), red="open"), red="no")
    assert answers_of(game, "red", "BL-1") == [("2", "person"), ("1", "standing answer")]


def test_a_rounds_orders_wait_for_their_round_through_an_undo():
    game = play(first_round(play(duel(), red="1")), red="1")
    game.stand("red", Standing("BL-2", ("guarded",), lasts="round"))
    for _ in range(3):
        game.undo(None)
    assert game.pending("red").prompt == "Which stance?"
    play(play(play(game, red="open"), red="no"), red="1", blue="0")
    assert "red stands guarded" in texts(game, "blue")


def test_they_go_before_autoplay_and_rest_while_the_computer_has_the_seat():
    for hand_over, stance in (lambda game: game.delegate("red", 1, "battle"), "guarded"), (None, "open"):
        game = duel(players={"blue": "computer"})
        game.stand("red", Standing("BL-2", ("guarded",)))
        hand_over(game) if hand_over else game.assign("red", "computer")
        assert {answer for answer, _ in answers_of(game, "red", "BL-2")} == {stance}


def all_that_is_shown(game, seat):
    shown = [game.export(seat), game.view(seat).to_dict(), game.pending(seat), game.revision(seat), game.undo_request]
    shown += [game.waiting_as_seen_by(seat), game.topics(seat), game.standing_answers(seat)]
    return re.sub("[0-9a-f]{20,}", "", str([*shown, game.request_takes_back(seat)]))


@pytest.mark.parametrize("viewer", ["blue", Game.SPECTATOR])
def test_nobody_else_can_tell_a_standing_answer_from_a_quick_hand(viewer):
    by_hand, standing = play(duel(), red="1"), keep(duel(), "red", "1")
    standing.stand("red", Standing("BL-2", ("guarded",)), Standing("BL-3", ("yes",), condition="blue.health > 0"))
    assert all_that_is_shown(by_hand, viewer) == all_that_is_shown(standing, viewer)
    play(play(play(play(by_hand, blue="0"), red="guarded"), red="yes"), red="1")
    play(standing, blue="0")
    for game in by_hand, standing:
        game.stand("blue", Standing("BL-3", ("no",)))
        assert not game.undo("blue")
    standing.stand("red", withdraw=[1, 2])
    assert all_that_is_shown(by_hand, viewer) == all_that_is_shown(standing, viewer)


def test_a_condition_cannot_ask_after_a_secret():
    def refusal(purse, condition):
        game = Game.create(DUEL | {"sides": DUEL["sides"] | {"blue": {"purse": purse}}})
        with pytest.raises(BadInput) as refused:
            game.stand("red", Standing("BL-1", ("1",), condition=condition))
        return str(refused.value)

    assert refusal(2, "blue.purse > 3") == refusal(9, "blue.purse > 3")


def test_an_undetected_ship_is_in_no_topic():
    def shown(name):
        ships = {"ann": {"side": "a", "size": "large"}, "foe": {"side": "b", "size": "large"}}
        ships[name] = {"side": "b", "size": "large", "undetected": True, "orders": {"lurk": "wait"}}
        return Game.create({"ruleset": "expanse", "ships": ships}, players={"b": "computer"}, seed=1).topics("a")

    assert shown("ghost") == shown("wraith")


@pytest.mark.parametrize(
    ("forged", "problem"),
    [({"answer": "2"}, "does not say so"), ({"standing": 7}, "was not in force")],
)
def test_verify_finds_an_answer_that_its_standing_answer_did_not_give(forged, problem, tmp_path, monkeypatch):
    honest = writer.Writer._by_standing_answer

    def forger(self, pending):
        entry = honest(self, pending)
        return entry and entry.model_copy(update=forged)

    monkeypatch.setattr(writer.Writer, "_by_standing_answer", forger)
    first_round(keep(duel(tmp_path / "g.fracas"), "red", "1")).close()
    assert problem in Game.verify(tmp_path / "g.fracas").problems[0]


@pytest.mark.parametrize("ruleset", ["bluff", *fracas.engine.registry.ruleset_ids()])
def test_random_play_with_standing_answers_and_undos_reopens_and_verifies(ruleset, tmp_path):
    starter = LONG_DUEL if ruleset == "bluff" else fracas.engine.registry.ruleset(ruleset).catalogue.starter
    random, game = Random(4), Game.create(starter, path := tmp_path / "g.fracas", seed=1)
    for _ in range(8):
        if game.over:
            break
        question = game.pending(seat := random.choice(game.waiting_for))
        answer = random.choice(question.options).answer
        game.act(seat, question.id, answer, lasts=random.choice(["always", "round", None]))
        if random.random() < 0.25:
            game.undo(None)
    kept = {seat: (game.standing_answers(seat), game.pending(seat)) for seat in game.seats}
    with Game.open(path) as again:
        assert kept == {seat: (again.standing_answers(seat), again.pending(seat)) for seat in game.seats}
    assert Game.verify(path).problems == ()
