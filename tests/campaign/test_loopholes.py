"""Orders that would get round a rule, or do nothing."""

import pytest

from tests.campaign.staging import War, row, two, unit

RAIDER = unit("red", "0403", 10, "warship", marines=10)
FLEET = {"Ship": RAIDER, "Escort": unit("blue", "0503", 4, "warship"), "Target": unit("blue", "0503", 4, "warship")}
BOARD = [row("Boarding", "Ship", "Target", "0503")]
EVENTS = {"critical_events": 3}


def test_boarders_must_fight_the_fleet():
    """FC-R135: 8 FP deal 40% to the raider, and nobody boards."""
    war = War(units=FLEET, options=EVENTS).play({"naval": two(4, 7)}, red=BOARD)
    assert (war["units.Ship.fp"], war["units.Target.fp"], list(war.world.units)) == (7, 4, list(FLEET))


def test_a_boarding_opportunity_goes_for_the_named_ship_with_gas():
    war = War(units=FLEET | {"Ship": RAIDER | {"tokens": {"chemical": 1}}}, options=EVENTS)
    war.play({"naval": two(8, 4, 8, 4, 7, 7)}, red=[BOARD[0] | {"options": "chemical"}])
    assert (war["units.Target (red).fp"], war.world.units["Ship"].tokens) == (3.5, {})


def test_marines_alone_cannot_board():
    war = War(units=FLEET | {"Marines": unit("red", "0403", 2, "marines")})
    marines = row("Boarding", "Marines", "Target", "0503")
    assert war.refusals("red", marines) == [(1, "FC-R12")]
    assert war.refusals("red", marines, row("Naval Engagement", "Ship", "0503")) == []


@pytest.mark.parametrize(
    ("rounds", "there"), [(two(4, 4, 4, 4), "0503"), (two(4, 4, 12, 4), "0603")], ids=["holds", "routed"]
)
def test_what_is_not_called_of_a_reserve_stays_at_home(rounds, there):
    """FC-R119: blue is down to 4.25 FP, and may call only what makes up the attacker's 10."""
    units = {"Host": unit("red", "0403", 10), "Watch": unit("blue", "0503", 6), "Relief": unit("blue", "0703", 30)}
    war = War(units=units).play(
        {"battle": rounds},
        red=[row("Battle", "Host", "0503", options="exchanges=2")],
        blue=[row("Defensive Ready Reserve", "Relief", "0503")],
    )
    assert war.where("Relief", "Relief reserve (blue)") == [there, "0703"]
    assert war["units.Relief reserve (blue).fp"] == 30 - 5.75


@pytest.mark.parametrize(("whose", "notices"), [("star", 1), ("blue", 0)])
def test_hunters_are_declared_to_an_owner_whom_they_do_not_fight(whose, notices):
    """FC-109, FC-110."""
    war = War(units={"Host": unit("red", "0403", 10), "Prey": unit(whose, "0503", 4)})
    war.play({"formation-location": two(11)}, red=[row("Hunting", "Host", "Prey")])
    assert war["units.Prey.fp"] < 4
    assert sum(line.rule == "FC-110" and line.reaches("blue") for line in war.record.lines) == notices


def test_the_owner_may_intercept_hunters_of_another():
    units = {
        "Host": unit("red", "0403", 4),
        "Prey": unit("star", "0503", 4),
        "Picket": unit("blue", "0503", 20, "aero"),
    }
    war = War(units=units).play(
        {"formation-location": two(11), "fight": two(7, 12)}, red=[row("Hunting", "Host", "Prey")]
    )
    assert war["units.Prey.fp"] == 4


def test_a_second_interdiction_is_refused_unless_another_provider_might_lift_the_first():
    again, silenced = row("Interdict", target="blue"), {"blue": {"interdicted_since": 1}}
    assert War(factions=silenced).refusals("star", again) == [(1, "FC-105")]
    assert War(factions=silenced | {"word": {"provider": True}}).refusals("star", again) == []


def test_a_message_with_no_link_is_refused_unless_an_interdiction_may_be_lifted():
    message = row("Message", target="blue", notes="Hello")
    assert War(hexes={"0703": {"elements": []}}).refusals("red", message) == [(1, "FC-103")]
    war = War(factions={"blue": {"interdicted_since": 1}})
    assert war.refusals("star", message) == [(1, "FC-105")]
    assert "Hello" in war.play(red=[message], star=[row("Lift Interdiction", target="blue")]).heard("blue")


def test_a_unit_is_named_as_any_name_is():
    war = War(units={"Wing 1-11": unit("red", "0403", 2), "Guards (RCT)": unit("red", "0403", 2)})
    assert war.refusals("red", row("Hold", "wing 1 11"), row("Hold", "guards rct")) == []
    assert war.refusals("red", row("Hold", "Wing 11-1")) == [(1, "FC-R112")]
