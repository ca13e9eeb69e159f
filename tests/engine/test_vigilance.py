"""Each slip that would give wrong odds is caught."""

from random import Random

import pytest

from fracas import engine as e
from fracas.testing.vigilance import Vigilant


def mixes_truths_and_numbers(t, part, tally):
    t[part] = (1, 2)
    t[part] = (True, 2)


def writes_a_list(t, part, tally):
    t[part] = [1]


def changes_what_a_closing_step_read(t, part, tally):
    t.lastly([tally], lambda t: t.add(tally, t[part]))
    t[part] = 5


def lets_a_secret_choice_see_another(t, part, tally):
    t.in_secret(lambda t, item: t[part], lambda t, item, choice: t.add(part), "ab")


class Slipping(e.Battle):
    seats, facts, view = (), None, None

    def __init__(self, slip):
        self.slip, self.state = slip, e.State()
        self.parts = self.state.part("part", 0), self.state.tally("tally", 0)

    def fight(self, t):
        self.slip(t, *self.parts)


@pytest.mark.parametrize(
    ("slip", "said"),
    [
        (mixes_truths_and_numbers, "cannot tell"),
        (writes_a_list, "hashable"),
        (changes_what_a_closing_step_read, "after a closing step"),
        (lets_a_secret_choice_see_another, "secret choice"),
    ],
)
def test_a_slip_is_caught(slip, said):
    with pytest.raises(AssertionError, match=said):
        Vigilant(Slipping(slip), Random(0)).fight_afresh()
