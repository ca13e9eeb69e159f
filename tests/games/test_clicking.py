"""Options carry the pieces and the point that a click on the board stands for."""

from types import SimpleNamespace

from fracas import Game
from fracas.engine import Circle, Decision, Drawing
from fracas.games.clicking import clickable
from fracas.games.questions import decision_question


def test_a_bare_decision_is_clickable_by_its_hint_and_the_names_that_its_options_mention():
    shapes = tuple(Circle((1, 1), 1, "piece", name=name) for name in ("orc", "orc-2", "old oak"))
    battle = SimpleNamespace(view=lambda p, seat: [Drawing("Field", 9, 9, shapes)])
    labels = {"hit orc-2": "Hit it", "go 3,4.5": "Hide by the old oak", "bid 1,2": "Bid"}
    decision = Decision(
        "X-1", "a", "What now?", labels.keys, lambda: "bid 1,2", label=labels.get, hint="go X,Y or wait"
    )
    question = decision_question(1, clickable(decision, battle, None, "a"))
    assert question.point_verbs == ("go",)
    assert [(option.pieces, option.point) for option in question.options] == [
        (("orc-2",), None),
        (("old oak",), (3, 4.5)),
        ((), None),
    ]


def test_a_move_towards_two_things_in_a_line_is_listed_once():
    units = {"ann": {"side": "red", "at": [10, 2], "initiative": 6}}
    units |= {name: {"side": "blue", "at": [10, y], "initiative": 1} for name, y in (("bob", 30), ("cy", 34))}
    question = Game.create({"ruleset": "infinite-frontiers", "units": units}, seed=1).pending("red")
    assert (question.point_verbs, question.piece_verbs) == (("move", "sprint"), ("move", "attack"))
    moves = [(option.answer.split()[0], option.point) for option in question.options if option.point]
    assert len(set(moves)) == len(moves) > 0
