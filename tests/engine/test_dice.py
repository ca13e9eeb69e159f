from collections import Counter
from fractions import Fraction

import icepool
import pytest

from fracas.engine import Check, Dice, Lookup, Modifier, Pick, Roll, Successes, Total, counted, possessive, words
from fracas.engine.dice import chances
from fracas.engine.events import fill

ROLLS = [
    Total(Dice(3), (Modifier(2, "skill"),)),
    Total(Dice(0)),
    Check(Dice(2, 8), (Modifier(-1, "dark"),), needs=9),
    Lookup(Dice(2), row=lambda total: total // 4),
    Successes(Dice(4), on=5),
    Pick.of("aab", 10),
    Pick.of(range(13), 10),
]


@pytest.mark.parametrize("roll", ROLLS, ids=lambda roll: type(roll).__name__)
def test_a_rolls_chances_are_those_of_reading_every_throw(roll):
    throws = Counter()
    for reading, weight in Roll.weights(roll):
        throws[reading] += weight
    assert dict(chances(roll)) == pytest.approx({reading: n / throws.total() for reading, n in throws.items()})


@pytest.mark.parametrize(
    ("roll", "oracle"), [(Total(Dice(40)), 40 @ icepool.d6), (Successes(Dice(60), on=5), 60 @ (icepool.d6 >= 5))]
)
def test_large_pools_agree_with_icepool(roll, oracle):
    assert dict(chances(roll)) == pytest.approx({value: n / oracle.denominator() for value, n in oracle.items()})


def test_a_roll_shows_its_faces_and_each_modifier_that_counts():
    roll = Check(Dice(2), (Modifier(2, "piloting"), Modifier(0, "luck"), Modifier(-1, "wounded")), needs=9)
    assert roll.show((4, 3)) == "4+3 +2 piloting -1 wounded = 8, needing 9: failure"
    assert Total(Dice(1)).show((5,)) == "5"


def test_a_pick_counts_off_its_entries_and_rolls_the_rest_again():
    pick = Pick.of("abc", 10)
    assert [pick.read((face,)) for face in range(1, 10)] == list("abcabcabc")
    assert not pick.stands((10,))
    assert Pick.of(range(1, 51), 10).read((10, 7)) == 7


def test_dice_are_read_as_people_write_them():
    assert (Dice.parse("3d6"), Dice.parse(" D8")) == (Dice(3, 6), Dice(1, 8))
    with pytest.raises(ValueError, match="3d6"):
        Dice.parse("3x6")


def test_values_are_put_in_words():
    assert words([Fraction(13, 6), True, None, 2.50]) == "2 1/6, yes, none and 2.5"
    assert (counted(1, "die", "dice"), counted(3, "tank")) == ("1 die", "3 tanks")


def test_a_name_that_ends_in_s_takes_only_an_apostrophe():
    for name, whose in ("red", "red's"), ("wardens", "wardens'"):
        assert fill("It is {side}'s turn", {"side": name}) == f"It is {possessive(name)} turn" == f"It is {whose} turn"
