"""The stated limits, and tables just within them."""

import pytest

from tests.medium_frontier.tables import WORKBOOK, beams, blue, card, combat, raygun, red, refusal, told, unscripted

PREY = {"prey": blue(hull=card(1))}


def copies(name, count, entry):
    return {f"{name}{number}": entry for number in range(count)}


@pytest.mark.parametrize(
    ("cards", "said"),
    [
        (copies("laser", 9, raygun(supports="cell")), "red has 9 rayguns that need supports, and the limit is 8"),
        (copies("fin", 25, "Lace Fin"), "red has 25 workbook cards that give or need support, and the limit is 24"),
        ({"drill": card(supports=[["cell"] * 11] * 2)}, "drill: has 22 supports, and the limit is 20"),
    ],
)
def test_the_search_for_supports_is_bounded(cards, said):
    assert said in refusal(combat({"ship": red(cell=card(), **cards), **PREY}, card_sheets=WORKBOOK))


def test_sheets_are_bounded_one_by_one_and_together(tmp_path):
    def listing(count):
        (path := tmp_path / f"{count}.csv").write_text("name,rad_hard\n" + "Bolt,1\n" * count)
        return str(path)

    stacks = {"ship": red(bolt="Bolt"), **PREY}
    assert "has 2,001 rows, and the limit is 2,000" in refusal(combat(stacks, card_sheets=[listing(2000)]))
    assert "more than the limit of 2,000 cards" in refusal(combat(stacks, card_sheets=[listing(1001)] * 2))


def test_cards_that_all_support_each_other_do_not_overflow_the_stack():
    web = {f"part{n}": card(supports=[f"part{(n + step) % 58}" for step in range(20)]) for n in range(58)}
    ship = red(laser=raygun(supports="part0"), **web)
    assert len(told(combat({"ship": ship, **PREY}, {"beams": beams("laser>hull")}), "MF-37")) == 1


def test_eight_rayguns_find_that_seven_generators_will_not_go_round():
    """MF-32: trying every way to deal out like cards would take minutes."""
    ship = red(**copies("lance", 8, "Slag Lance"), **copies("sun", 7, "Sunflower Cell"), **copies("fin", 9, "Lace Fin"))
    assert len(told(unscripted({"ship": ship, **PREY}, {"scripted": "blue"}, card_sheets=WORKBOOK), "MF-37")) == 7
