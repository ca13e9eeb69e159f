import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fracas.engine.expressions import BadExpression, condition, parse

FACTS = {
    "winner": "Red Team",
    "rounds": 4,
    "ships.roci-2.hits": 3,
    "ships.the donnager.hits": 1,
    "ships.in.hits": 0,
    "ships.żuraw.hits": 2,
    "ships.roci-2.status": "active",
    "ships.in.status": "crippled",
    "combats.1.fought": True,
    "me.traits": ("stealth",),
}
WORDS = {"winner": ("Red Team", "blue", "none"), "me.traits": ("stealth", "slow")}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('winner == "red-team" AND rounds < 5', True),
        ("winner != \u201cblue\u201d", True),
        ('winner in ["blue", "none"]', False),
        ("ships.roci-2.hits-1", 2),
        ("ships.the donnager.hits * 2 + `ships.in.hits`", 2),
        ("ships.żuraw.hits*rounds", 8),
        ("sum(ships.*.hits)", 6),
        ("max(ships.*.hits, rounds)", 4),
        ('count(ships.*.status == "active")', 1),
        ("all(ships.*.hits > 0)", False),
        ("rounds / ships.in.hits", 0),
        ("rounds % 3 == 1 and not combats.1.fought", False),
        ("1 < rounds <= 4", True),
        ('"Stealth" in me.traits and "slow" not in me.traits', True),
        ("10 if combats.1.fought == true else -1", 10),
        ('3 * (winner == "blue") - rounds', -4),
    ],
)
def test_value(text, value):
    found = parse(text, FACTS, WORDS).value(FACTS.__getitem__)
    assert (found, type(found)) == (value, type(value))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("1 + ruonds", 'at character 5: unknown name "ruonds"; did you mean "rounds"'),
        ('winner == "bleu"', 'did you mean "blue"'),
        ("winner == blue", "in quotes"),
        ('winner = "blue"', "write =="),
        ("winner > 3", "a word cannot be compared with a number"),
        ("winner * 1000", "this is a word"),
        ("rounds ** 9", "an expression has only"),
        ("ships.*.hits", "is a list"),
        ("rounds +", "not an expression"),
        ('__import__("os")', "unknown function"),
        ("rounds.__class__", "unknown name"),
        ("(1).real", "an expression has only"),
        ("rounds + " * 100 + "1", "at most 500"),
        ("rounds", "should be true or false"),
    ],
)
def test_refusal(text, said):
    with pytest.raises(BadExpression) as refusal:
        condition(text, FACTS, WORDS)
    assert said in str(refusal.value)


PIECES = [
    *FACTS,
    "ships.*.hits",
    "sum",
    "count",
    "and",
    "not",
    "in",
    "if",
    "else",
    "==",
    "1e999",
    "é",
    *"()[],-*/<\"`'.0 \n",
]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=9), st.sampled_from(["", " "]))
def test_any_text_has_a_value_or_is_refused(pieces, gap):
    try:
        expression = parse(gap.join(pieces), FACTS, WORDS)
    except BadExpression:
        return
    assert isinstance(expression.value(FACTS.__getitem__), int | float | str)
