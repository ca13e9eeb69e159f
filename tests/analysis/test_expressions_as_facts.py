import pytest

import fracas

RAID = "raid-over-ceres"
BOTH = 'winner == "white" and cards_lost.orange < 3'


def test_an_expression_is_a_fact_named_by_its_text():
    joint = fracas.odds(RAID, BOTH, exact=True)
    first = fracas.odds(RAID, "winner").p("winner", "white")
    then = fracas.odds(RAID, "cards_lost.orange", given="winner=white").estimate("cards_lost.orange < 3").value
    assert 0 < joint.p(BOTH) == pytest.approx(first * then)
    assert fracas.odds(RAID, "winner", given=BOTH).p("winner", "white") == pytest.approx(1)
    assert fracas.sweep(RAID, {"title": ["a"]}, BOTH).points[0].estimates[BOTH] == joint.estimate(BOTH)
    sampled = fracas.odds(RAID, BOTH, trials=3000, seed=1).estimate(BOTH)
    assert sampled.low < joint.p(BOTH) < sampled.high


def test_a_sum_has_the_mean_of_its_terms():
    odds = fracas.odds(RAID, ["sum(cards_lost.*)", "cards_lost.*", "cards_lost.orange*2"])
    orange, white = odds.mean("cards_lost.orange"), odds.mean("cards_lost.white")
    assert odds.mean("sum(cards_lost.*)") == pytest.approx(orange + white)
    assert odds.mean("cards_lost.orange*2") == pytest.approx(2 * orange)


def test_tallies_and_closing_steps_are_kept_though_the_start_never_comes_to_them():
    units = {"a": {"side": "red", "fp": 10}, "b": {"side": "blue", "fp": 8}}
    battle = {"ruleset": "fan-council", "order": "battle", "attacker": "red", "defender": "blue", "units": units}
    fact = "sides.blue.salvage"
    late = f"rounds_fought > 0 and {fact} > 0"
    alone = fracas.odds(battle, fact, exact=True).estimate(f"{fact} > 0").value
    assert 0 < alone == pytest.approx(fracas.odds(battle, late, exact=True).p(late))


@pytest.mark.parametrize(
    "text", ["winner=white", "winner = White", "winner==white", "winner='white'", 'winner="white"', "winner!=orange"]
)
def test_the_short_form_needs_no_quotes(text):
    assert fracas.odds(RAID, text).p(text) == pytest.approx(113 / 128)


def test_a_number_that_may_be_none_compares_with_both():
    line = fracas.load("airlock-duel").data
    unit = next(iter(line["units"]))
    texts = [f"units.{unit}.location=none", f'units.{unit}.location != "none"']
    odds = fracas.odds(line, texts, trials=20, seed=1)
    assert sum(map(odds.p, texts)) == pytest.approx(1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('winner == "white" and cards_lost.ornge < 3', 'character 23: .*did you mean "cards_lost.orange"'),
        ("winer=white", 'did you mean "winner"'),
        ("factory.state=intact and infamy.orange<3", "character 14: write =="),
        ('winner == "whte" or action.done', 'character 11: .*did you mean "white"'),
        ("cards_lost.orange >", "not an expression"),
        ("cards_lost.orange=many", "character 18"),
        ("nothing.*", "unknown fact"),
        ("", "not an expression"),
    ],
)
def test_a_faulty_expression_is_refused_with_its_place(text, message):
    with pytest.raises(fracas.BadInput, match=message):
        fracas.odds(RAID, text)


def test_a_seat_may_name_only_what_it_knows():
    secret = 'combats.raid.fought and winner == "white"'
    assert fracas.odds(RAID, secret, seat="orange").p(secret) > 0
    with pytest.raises(fracas.BadInput, match="unknown name") as refusal:
        fracas.odds(RAID, secret, seat="white")
    assert 'mean "combats' not in str(refusal.value)


def test_joining_facts_afterwards_is_refused():
    with pytest.raises(fracas.BadInput, match="as a fact"):
        fracas.odds(RAID, ["winner", "cards_lost.orange"]).estimate(BOTH)
