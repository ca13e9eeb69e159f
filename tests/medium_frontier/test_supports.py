"""The search for supports (MF-R5), and the sheets' columns that feed it."""

from fractions import Fraction
from itertools import combinations
from random import Random

import pytest

from fracas.rulesets.medium_frontier.rules.state import Card
from fracas.rulesets.medium_frontier.rules.supports import preference, share_out, support_sets
from fracas.rulesets.medium_frontier.scenario.sheets import read_cards


def card(name, **figures):
    return Card(name=name, written_name=name, first_stack="ship", owner="red", effects=None, shared=None, **figures)


def figures_of(text):
    (found,) = read_cards(text.encode(), "cards.csv", [])
    assert not found.faults
    return found.figures


def test_any_reactor_will_do_and_support_may_be_provided():
    needy = figures_of(",,Support Requirements,\nName,Rad-Hard,e Generator,Any Reactor\nLadle,8,TRUE,TRUE")
    assert needy["requires"] == ({"e"}, {"x", "∿", "💣"})
    barge = figures_of(",,,Support Provided,\nName,Type,Rad-Hard,e Generator,X Reactor\nBarge,Freighter,5,TRUE,FALSE")
    assert (barge["types"], barge["requires"]) == ({"e"}, ())


@pytest.mark.parametrize("cell", ["2/3", "⅔", "\uff12/\uff13", "0.666666666666667", "0.666666667"])
def test_two_thirds_is_exact_however_a_spreadsheet_writes_it(cell):
    assert figures_of(f"name,rad_hard,consumption\nTorch,4,{cell}")["consumption"] == Fraction(2, 3)


def test_the_best_set_is_found_among_a_million():
    gun = card("gun", raygun=True, therms=11)
    fins = [card(f"fin {number}", cooling=1, rad_hard=number) for number in range(23)]
    assert support_sets(gun, (gun, *fins), 0)[0] == tuple(fins[-11:])


def test_rayguns_share_out_the_only_way_that_serves_both():
    guns = card("large", raygun=True, therms=12), card("small", raygun=True, therms=11)
    fins = [card(f"fin {number}", cooling=2) for number in range(11)]
    spare = card("spare", cooling=1)
    large, small = share_out(guns[::-1], (*guns, *fins, spare), 0)[::-1]
    assert (len(large), len(small), spare in small) == (6, 6, True)


@pytest.mark.parametrize("seed", range(20))
def test_the_best_set_is_the_best_of_all_sets(seed):
    random, pulsed = Random(seed), frozenset("e")
    gun = card("gun", raygun=True, therms=random.randint(1, 4), requires=(pulsed,))
    others = [card(f"g{n}", types=pulsed, therms=random.randint(0, 2), rad_hard=random.randint(0, 4)) for n in range(3)]
    others += [card(f"r{n}", cooling=random.randint(1, 3), rad_hard=random.randint(0, 4)) for n in range(6)]
    working = (
        chosen
        for size in range(1, len(others) + 1)
        for chosen in combinations(others, size)
        if any(one.types for one in chosen) and sum(one.cooling - one.therms for one in chosen) >= gun.therms
    )
    assert preference(support_sets(gun, (gun, *others), 0)[0]) == min(map(preference, working))
