"""What people at a table can do: spend Fortune, pick a compartment, type in a total."""

import pytest

import fracas
from fracas.engine.throws import total_will_do
from tests.expanse.staging import PDCS, RAIL_GUN, TORPEDO, Staged, fight, scenario, ship

FORTUNE = {"fortune_on_dice": True}
TWO_DECKS = {"tam": {}, "ines": {"compartment": "aft"}}


@pytest.mark.parametrize(("limit", "band", "left"), [(6, "medium", 11), (3, "close", 15)])
def test_fortune_can_win_an_opposed_test(limit, band, left):
    """EX-R1: 1+3+[4] is three short of 4+4+[3], and would win a tie on the Drama Die. So the 1 must become a 4."""
    red = ship(crew={"tam": {"role": "pilot"}}, orders={"range": "long", "fortune": limit})
    rolls = {"Maneuver by red": (1, 3, 4), "Maneuver by blue": (4, 4, 3)}
    done = fight(rolls, red=red, blue=ship(orders={"range": "close"}), options=FORTUNE)
    assert (done.facts["ranges.red.blue"], done.of("red", "crew.tam.fortune")) == (band, left)


def test_a_later_ship_may_answer_fortune_with_fortune():
    red, blue = (ship(crew={"tam": {"role": "sensors"}}, orders={"ew": "defense", "fortune": 6}) for _ in range(2))
    done = fight({"warfare by red": (1, 4, 4), "warfare by blue": (1, 5, 4)}, red=red, blue=blue, options=FORTUNE)
    assert done.lines("wins:") == ["blue wins: +2 to its defenses"]
    assert (done.of("red", "crew.tam.fortune"), done.of("blue", "crew.tam.fortune")) == (12, 12)


def test_fortune_can_pass_a_stamina_test():
    """EX-18: TN 12. The 1 becomes a 2, and the damage is 2d6 where it would have been 4d6."""
    red = ship(crew={"tam": {}}, orders={"range": "long", "maneuver_g": 4, "fortune": 6})
    done = fight({"bears the burn": (1, 5, 5), "High-G damage": (3, 3)}, red=red, options=FORTUNE)
    assert done.of("red", "crew.tam.fortune") == 15 - 2 - 6


def test_odds_count_fortune_spent_on_a_command_test_that_buys_nothing():
    red = ship(crew={"tam": {"role": "captain"}}, orders={"fortune": 6})
    fortune = "ships.red.crew.tam.fortune"
    assert 0.7 < fracas.odds(scenario(red=red, options=FORTUNE), fortune, exact=True).p(fortune, 15) < 0.8


@pytest.mark.parametrize(
    ("compartments", "orders", "answers", "struck"),
    [
        ("chosen", {"collateral": ["aft"]}, {}, "ines"),
        ("chosen", {}, {"compartment": ["strike aft"] * 2}, "ines"),
        ("chosen", {}, {}, "tam"),
        ("random", {"collateral": ["aft"]}, {}, "tam"),
    ],
)
def test_the_game_master_may_pick_the_compartment(compartments, orders, answers, struck):
    """EX-43, EX-R20. A draw of 1 falls on the first."""
    blue = ship(crew=TWO_DECKS, orders={"losses": ["collateral"]} | orders)
    done = fight({}, answers, red=ship(weapons=RAIL_GUN), blue=blue, options={"compartments": compartments})
    assert done.lines("Collateral damage") == [f"Collateral damage to {struck}: 1"] * 2


def test_losses_are_taken_before_their_die_is_rolled():
    """EX-R16, EX-R20: Collateral strikes at once."""
    done = fight({"Damage": (2, 1, 1)}, red=ship(weapons=RAIL_GUN), blue=ship(crew={"tam": {}}))
    rolled = [event.text.split()[0] for event in done.events if event.roll][-5:]
    assert rolled == ["Damage:", "Hull", "Collateral", "Buy-off", "Buy-off"]
    lines = [line for line in done.lines() if line.startswith(("Buy-off", "blue takes"))]
    assert [line.startswith("Buy-off") for line in lines] == [False, False, True] * 2


def test_a_ship_that_collateral_leaves_helpless_buys_no_more():
    """EX-R21."""
    blue = ship(crew={"tam": {"fortune": 0, "condition": "wounded"}}, headcount=1)
    done = fight({"Damage": (6, 6, 6)}, red=ship(weapons=RAIL_GUN), blue=blue)
    assert (done.of("blue", "status"), done.of("blue", "losses.total"), done.lines("Buy-off")) == ("helpless", 1, [])


def test_a_total_will_do_where_the_faces_do_not_matter():
    blue = ship(weapons=PDCS, crew={"tam": {}}, orders={"evasion_g": 1, "fire": [], "ew": "defense"})
    done = fight(red=ship(weapons=TORPEDO), blue=blue)
    tests = "Evasion", "Point defense", "bears the burn", "Command on red", "Electronic warfare"
    assert [total_will_do(done.rolled(words)[0]) for words in tests] == [True, True, True, False, False]
    assert done.rolled("Evasion")[0].show((9,)) == "9 +2 piloting +1 burn = 12 against TN 10: success"


def test_a_person_may_give_up_before_the_torpedoes_arrive():
    """EX-51."""
    done = fight({}, {"roll over?": "yes"}, range="long", red=ship(weapons=TORPEDO))
    assert (done.of("blue", "status"), done.facts["torpedoes_in_flight"]) == ("rolled-over", 0)


def test_each_defense_shows_its_chance():
    """3d6 reaches 10 in 135 throws of 216, and 8 in 181."""

    class Reading(Staged):
        def decide(self, decision):
            if decision.rule == "EX-33":
                self.labels = [decision.label(option) for option in decision.options()]
            return super().decide(decision)

    done = Reading(scenario(red=ship(weapons=TORPEDO), blue=ship(weapons=PDCS, orders={"fire": []})), {}, {})
    assert [label.partition("(")[2].split()[0] for label in done.labels] == ["94%", "62%", "84%", "0%"]
