import pytest

from fracas.engine import Decision
from fracas.errors import IllegalAnswer


def targeting(**more):
    return Decision("SP-2", "red", "Whom?", options=lambda: ["Left Jab", "hook", None], doctrine=lambda: "hook", **more)


def test_an_order_outranks_doctrine_even_if_it_is_none():
    assert targeting().unattended() == "hook"
    assert targeting(order=None).unattended() is None


def test_an_answer_may_be_typed_in_any_case_and_spacing():
    assert targeting().understand(" left  JAB") == "Left Jab"
    assert targeting().understand("none") is None


def test_an_illegal_answer_is_refused_with_its_rule():
    with pytest.raises(IllegalAnswer, match=r'did you mean "hook"\? \[SP-2\]'):
        targeting().understand("hok")


def test_answers_beyond_the_shortlist_are_parsed():
    assert targeting(parse=str.upper).understand("uppercut ") == "UPPERCUT"
