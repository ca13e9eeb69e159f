"""The rulebook's tables, row by row."""

from fractions import Fraction

import pytest

import fracas
from fracas.engine.referee import Referee
from fracas.rulesets.fan_council.rules import tables
from fracas.rulesets.fan_council.rules.arithmetic import share
from fracas.rulesets.fan_council.rules.terms import Token
from fracas.rulesets.fan_council.rules.tokens import orbital_tokens
from fracas.rulesets.fan_council.scenario.fields import PirateFP
from fracas.scenarios.loading import battle_of
from tests.fan_council.table import picked, scenario


def column(chart, lowest=2, highest=12):
    return [chart(total) for total in range(lowest, highest + 1)]


def test_combat_tables():
    """FC-9, FC-36, FC-R2: totals off the ends read the end rows."""
    assert ", ".join(map(str, column(tables.SIMPLE_RESOLUTION, 1, 14))) == (
        "10% EC, 10% EC, 15% EC, 20%, 25%, 30%, 40%, 50% C, 55% C, 60% CD, 65% CD, 70% CR, 75% CR, 75% CR"
    )
    assert ", ".join(map(str, column(tables.INTERDICTION, 1, 13))) == (
        "0% EC, 0% EC, 0% EC, 5%, 5%, 10%, 15%, 20% C, 30% C, 40% CD, 60% CD, 80% CR, 80% CR"
    )
    assert [row.growth for row in column(tables.INTERDICTION, 2, 4)] == [10, 5, 0]
    assert column(tables.EVENT_COUNT) == [0, 0, 0, 0, 0, 0, 1, 1, 2, 2, 3]
    assert column(tables.CRITICAL_EVENTS) == list(range(2, 13))


def test_raid_tables():
    """FC-16, FC-25, FC-39."""
    assert column(tables.RAID_DEFENSE) == [70, 75, 80, 90, 100, 100, 100, 110, 120, 135, 150]
    assert column(tables.RAID_SALVAGE) == [10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 100]
    assert column(tables.RAID_EFFECT) == [2, 3, 4, 5, 6, 7, 8, 9, 10, None, None]
    minimums = {"hpg": 0.25, "mf": 2.5, "ic": 2.5, "sy": 5, "pf": 5, "rs": 7.5, "blackbox-factory": 10, "hpg-hub": 10}
    assert minimums == tables.RAID_MINIMUM


def test_runs_and_escapes():
    """FC-29, FC-30, FC-65."""
    assert column(tables.BLOCKADE_RUNNING) == ["caught"] * 6 + ["turned-back"] * 3 + ["success"] * 2
    assert [row.outcome for row in column(tables.COMMERCE_DISRUPTION)] == ["caught", *["failure"] * 7, *["success"] * 3]
    assert [row[1:] for row in column(tables.COMMERCE_DISRUPTION, 10)] == [(1, 0.5, 3), (2, 0.5, 6), (None, 1, 6)]
    assert column(tables.COMMERCE_RAIDER_CAUGHT) == [True, *[False] * 9, True]
    assert " ".join(column(tables.ESCAPE_AND_EVASION, 2, 9)) == (
        "captured surrounded heavy-damage moderate-damage light-damage identified safe safe"
    )


def test_tokens_and_horrors():
    """FC-49, FC-50, FC-52, FC-R23."""
    marks = {use: "".join("x" if token in fit else "-" for token in Token) for use, fit in tables.TOKENS_FOR.items()}
    assert marks == {
        "damage-1d6": "xx-xx-", "damage-2d6": "x--xx-", "ship": "x-----", "station": "x--x--", "megamek": "x-----",
        "sabotage": "xx-xx-", "terrorism": "xx-xx-", "biosphere": "xx-x--", "infect": "--x---",
    }  # fmt: skip
    hulls = [orbital_tokens(int(fp * 4), 0) for fp in (0.25, 4.75, 5, 14.75, 15, 25)]
    assert hulls == [(0, 1), (0, 1), (1, 0), (1, 0), (2, 0), (3, 0)]
    assert [orbital_tokens(0, int(fp * 4))[1] for fp in (0, 0.25, 5, 5.25)] == [0, 1, 1, 2]
    assert column(tables.TERROR_TURNS, 0, 7) == [0, 3, 5, 7, 8, 9, 10, 10]
    rows = column(tables.HORRORS_OF_WAR, 9, 27)
    assert [row.terrorized for row in rows] == [False] + [True] * 18
    assert [row.adjacent for row in rows] == [0] * 6 + [1, 2, 3, 4, 5] + [6] * 8
    assert [row.sabotage + row.biosphere for row in rows] == [0] * 12 + [1] * 5 + [2] * 2


@pytest.mark.parametrize(
    ("chart", "worth"),
    [
        (tables.STATION_LIGHT_AIR, [3, 3.75, 3.75, 5.25, 5.25, 4.5, 6.75, 6.75, 7.5, 7.5, 10.5]),
        (tables.STATION_HEAVY_AIR, [9.75, 9.75, 9.75, 10.5, 10.5, 15]),
        (tables.STATION_HEAVY_AIR_AFTER_3055, [9.75, 9.75, 9.75, 10.5, 10.5, 16]),
        (tables.STATION_DEFENDERS, [0.75, 1, 1, 1, 1.5, 1.5, 1.5, 2.5, 2.5, 2.5, 4]),
        (tables.STATION_DEFENDERS_AFTER_3055, [1.25, 2, 2, 2, 3, 3, 3, 4, 4, 4, 7]),
        (tables.GROUND_BASE_AIR, [1.5, 3, 3, 3.75, 3.75, 5.25]),
        (tables.GROUND_BASE_FORCES, [1.5, 2.5, 2.5, 3, 3, 4.5, 6.5, 6.5, 8.5, 8.5, 11.5]),
    ],
)
def test_pirate_tables(chart, worth):
    """FC-77, FC-R30, FC-R33."""
    prices, dice = PirateFP(), chart.dice.number
    assert [sum(n * getattr(prices, name) for name, n in row) for row in column(chart, dice, 6 * dice)] == worth


MISSIONS = {
    "planetary-garrison-posting": ("FC-55", 0.5, 8, [0, 8, 9, 10, 11, 12, 13, 13]),
    "industrial-espionage": ("FC-56", 5, 8, [0, 8, 8, 8, 8, 8, 8, 8]),
    "operational-orders": ("FC-57", 1, 8, [0, 8, 8, 10, 10, 12, 12, 12]),
    "vip-location": ("FC-58", 5, 8, [0, 8, 8, 10, 10, 12, 12, 12]),
    "formation-location": ("FC-59", 0.5, 8, [0, 8, 8, 10, 10, 12, 12, 12]),
    "disseminate-domestic-disinformation": ("FC-60", 5, 8, [0, 8, 8, 8, 8, 8, 8, 8]),
    "disseminate-foreign-disinformation": ("FC-60", 5, 8, [0, 8, 8, 8, 8, 8, 8, 8]),
    "investigation": ("FC-60", 2.5, 8, [0, 8, 8, 8, 8, 8, 8, 8]),
    "turn-agent": ("FC-61", 10, 10, [0, 0, 0, 10, 11, 12, 12, 12]),
    "disrupt-communications-tactical": ("FC-67", 1, 10, [0, 0, 0, 10, 11, 12, 13, 13]),
    "disrupt-communications-strategic": ("FC-67", 5, 12, [0, 0, 0, 0, 11, 12, 12, 12]),
    "disrupt-research": ("FC-68", 15, 12, [0, 0, 0, 0, 0, 12, 13, 14]),
    "destroy-supplies": ("FC-69", 2, 12, [0, 0, 0, 0, 0, 12, 12, 12]),
    "sabotage-hex-element": ("FC-70", 5, 8, [0, 8, 9, 10, 10, 10, 10, 10]),
    "incite-revolt": ("FC-72", 25, 10, [0, 0, 0, 10, 11, 12, 13, 13]),
    "headhunting": ("FC-73", 10, 8, [0, 8, 8, 8, 8, 12, 12, 12]),
    "terrorism": ("FC-74", 2, 10, [0, 0, 0, 10, 10, 10, 10, 10]),
    "assassination": ("FC-75", 15, 11, [0, 8, 9, 10, 11, 11, 11, 11]),
    "kidnapping": ("FC-75", 15, 11, [0, 8, 9, 10, 11, 11, 11, 11]),
}


class Sixes:
    def faces(self, throw):
        return (6,) * throw.roll.dice.number


@pytest.mark.parametrize("order", MISSIONS)
def test_mission_tables(order):
    """FC-R28: the row and the success of each total from 7 to 14, made from a natural 12."""
    rule, cost, success, rows = MISSIONS[order]
    for total, row in enumerate(rows, start=7):
        battle = battle_of(fracas.load(scenario(order, target="mf", operation={"modifier": total - 12})))
        battle.fight(end := Referee(battle, Sixes()))
        facts = {name: fact(end) for name, fact in battle.facts().items()}
        assert picked(facts, "cost_rp", "row", "success") == (cost, row, total >= success), total
        assert rule in {event.rule for event in end.events}


def test_a_share_shows_its_working():
    """FC-R1."""
    assert str(share(109, 30, "up")) == "27.25 x 30% = 8.175, rounds to 8.25"
    assert str(share(40, 140, "up")) == "10 x 140% = 14"
    assert str(share(40, Fraction(100, 3), "up")) == "10 x 33.3333...% = 3.3333..., rounds to 3.25"
    assert (share(5, 50, "up").quarters, share(5, 50, "down").quarters) == (3, 2)
