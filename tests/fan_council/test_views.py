"""What each seat is shown, and asked."""

import fracas
from fracas.engine import Drawing, Label, Polygon
from fracas.scenarios.loading import battle_of
from tests.fan_council.table import Players, blue, red, scenario

UNITS = {"a": red(10), "d": blue(20), "relief": blue(40, reserve="ready")}


def board(battle, position, seat):
    return next(block for block in battle.view(position, seat) if isinstance(block, Drawing))


def bars(drawing):
    pieces = (shape for shape in drawing.shapes if isinstance(shape, Polygon) and shape.name)
    return {(bar.name, bar.style): round(abs(bar.points[1][0] - bar.points[0][0]), 2) for bar in pieces}


def test_the_board_shows_what_is_left_and_what_is_lost():
    battle = battle_of(fracas.load(scenario("battle", UNITS)))
    battle.fight(table := Players(battle, (7, 4, 2), ()))
    assert bars(board(battle, table, "red")) == {
        ("a", "piece"): 14.62,
        ("a", "fallen-piece"): 7.88,
        ("d", "piece"): 37.12,
        ("d", "fallen-piece"): 7.88,
    }
    assert bars(board(battle, table, "blue"))["relief", "faint-piece"] == 45


def test_the_board_gives_no_reserve_away():
    """Not even by its scale."""
    known = {name: unit for name, unit in UNITS.items() if name != "relief"}
    first, second = (battle_of(fracas.load(scenario("battle", units))) for units in (UNITS, known))
    assert board(first, first.state.start(), "red") == board(second, second.state.start(), "red")


def test_a_long_roster_is_cut_short():
    battle = battle_of(fracas.load(scenario("battle", {f"u{number}": red(1) for number in range(30)})))
    labels = [shape.text for shape in board(battle, battle.state.start(), None).shapes if isinstance(shape, Label)]
    assert {"red: 30 FP", "and 18 more"} <= set(labels)


def first_prompt(data):
    return fracas.Game.create(data, players={"red": "person", "blue": "computer"}, seed=1).pending("red").prompt


def test_the_honors_of_war_give_no_jumpship_away():
    """FC-44."""
    fleets = {"a": red(8, "aero", movement="mobile"), "w": blue(8, "aero")}
    assert "JumpShips" in first_prompt(scenario("naval-engagement", fleets | {"j": blue(1, "jumpship")}))
    hidden = {"j": blue(1, "jumpship", order="hold")}
    assert "JumpShips" not in first_prompt(scenario("naval-engagement", fleets | hidden))
    for units in fleets, fleets | hidden:
        assert "JumpShips" in first_prompt(scenario("destroy-resources-raid", units, target="sy"))
