"""MegaMek's logs, in the wording of each version and language (FC-8)."""

import pytest

from fracas.rulesets.fan_council.scenario.megamek import read_log

ROUND = "Ann: 4900 BV remaining (98.0% of 5000 initially) 0 BV fled\n"
FIGURES = {"Ann": (4000, 5000, 250)}


def read(text):
    return read_log(f"<pre>{ROUND}{text}</pre>".encode(), "gamelog.html")


@pytest.mark.parametrize(
    "ending",
    [
        "<B>Victory!</B>\n-----\nAnn: 4000 BV remaining (from 5000 initially) 250 BV fled",
        "Victory!\n<B>Ann</B>:\n&nbsp;4,000 / 5,000 BV remaining (80.0%), 250 BV fled.",
        "Sieg!\nAnn: 4000 BV remaining (80,0% of 5000 initially) 250 BV fled",
        "¡Victoria!\nAnn: 4000 BV restante (80.0% de 5000 inicialmente) 250 de BV perdido",
        "Победа!\nAnn: 4000 / 5000 BV осталось (80 из изначальных), 250 BV убежало. 3 / 4 (75%).",
    ],
)
@pytest.mark.parametrize("afterwards", ["", "\nBo: Victory! Good game", "\nVictory!: well played", f"\n{ROUND}"])
def test_the_figures_are_those_that_the_game_ended_on(ending, afterwards):
    assert read(ending + afterwards) == (FIGURES, [])


def test_what_is_not_understood_is_listed():
    log = read(f"Victory!\n{ROUND}Victory!\n{ROUND}Bo: ???? BV remaining (????) ???? BV fled")
    assert list(log.figures) == ["Ann"]
    assert ["2 games" in log.doubts[0], "Bo: ????" in log.doubts[1]] == [True, True]
