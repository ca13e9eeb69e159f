"""Ships, boarding and weapons of mass destruction, worked from the rulebook."""

import pytest

from tests.fan_council.table import blue, fight, left, picked, play, red, scenario, story, text

SALVAGE = NO_HORRORS = 2


@pytest.mark.parametrize(("rolls", "ship"), [([3, 7, 9], "lost"), ([5, 7, 10], "salvageable"), ([6, 7], "afloat")])
def test_sls_target(rolls, ship):
    """FC-43, FC-45, FC-R19: the rulebook's example, with damage control."""
    data = scenario("naval-engagement", {"a": red(10, "aero"), "target": blue(6, "warship", hull=4)})
    assert picked(fight(data, 8, 2, *rolls), "units.target.fp", "units.target.ship") == (1.5, ship)


def test_the_honors_of_war():
    """FC-44, and FC-45 for a JumpShip's wreck."""
    units = {"a": red(10, "aero"), "j": blue(1, "jumpship"), "w": blue(8, "aero")}
    assert fight(scenario("naval-engagement", units), 7, 2, SALVAGE)["units.j.ship"] == "afloat"
    ruthless = scenario("naval-engagement", units, red={"target_jumpships": True})
    assert fight(ruthless, 7, 2, SALVAGE, 9)["units.j.ship"] == "lost"
    assert fight(ruthless, 7, 2, SALVAGE, 10)["units.j.ship"] == "salvageable"


def test_scuttling():
    """FC-46."""
    units = {"a": red(10, "aero"), "s": blue(6, "warship", hull=4, scuttle_in=1)}
    facts = fight(scenario("naval-engagement", units))
    assert picked(facts, "units.s.ship", "units.s.fp", "sides.blue.damage") == ("salvageable", 0, 0)
    wreck = scenario("scuttle-wreck", {"a": red(1, "aero"), "s": blue(0, "warship")}, target="s")
    assert [fight(wreck, roll)["units.s.ship"] for roll in (8, 9)] == ["salvageable", "lost"]


def test_boarding_with_taxis():
    """FC-40, FC-41, FC-42, FC-R20: 2.75 x 40% kills the marine; a 12 then makes the militia surrender."""
    units = {"a": red(8, "warship", marines=2, taxis=3), "s": blue(6, "warship", marines=1)}
    facts = fight(scenario("boarding", units), [4], 7, 7, 2, 2, 12, 2)
    assert picked(facts, "units.s.ship", "units.a.marines", "units.s.marines") == ("captured", 0.75, 0)


def test_boarding_in_a_fight_takes_the_hull_and_not_the_fighters():
    """FC-47: the ship with fewest marines is boarded, and does not fire."""
    units = {"a": red(2, "warship", marines=4), "big": blue(4, "warship", marines=2), "s": blue(6, "warship", hull=4)}
    facts = fight(scenario("naval-engagement", units, events=True), 8, 4, 8, 11, 7, 2, 7, 7, SALVAGE)
    assert picked(facts, "units.s.ship", "units.s.fp", "units.s.prize_fp") == ("captured", 2, 3.5)
    assert picked(facts, "sides.red.damage", "salvage_pool", "winner") == (1.25, 2.25, "red")


def strike(use, token="nuclear", **fields):
    return {"by": "a", "token": token, "use": use, **fields}


def strikes(*listed, order="token-strike", **fields):
    tokens = {"nuclear": 9, "biological": 1}
    units = {"first": red(3), "a": red(10, tokens=tokens), "d": blue(60), "s": blue(6, "warship", hull=4, order="hold")}
    return scenario(order, units, strikes=list(listed), **fields)


def test_damage_and_friendly_fire():
    """FC-50, FC-R24."""
    data = strikes(strike("damage-1d6", target="d"))
    assert picked(fight(data, [4], NO_HORRORS), "units.d.fp", "winner", "units.a.tokens.nuclear") == (56, "red", 8)
    assert picked(fight(data, [1], [6], NO_HORRORS), "units.first.fp", "units.a.fp", "winner") == (0, 10, "blue")


@pytest.mark.parametrize(
    ("order", "rolls", "fact", "value"),
    [
        (strike("ship", target="s"), [5, 2], "units.s.fp", 2),
        (strike("ship", target="s"), [6], "units.s.ship", "afloat"),
        (strike("station"), [], "station_destroyed", True),
        (strike("sabotage", target="mf"), [9, 7], "offline_turns", 7),
        (strike("terrorism"), [10], "terrorized_turns", 3),
        (strike("biosphere"), [12], "biosphere_damaged", True),
        (strike("infect", "biological"), [], "infected", True),
        (strike("megamek"), [], "tokens_used", 1),
    ],
)
def test_other_uses(order, rolls, fact, value):
    assert fight(strikes(order), *rolls, NO_HORRORS)[fact] == value


def test_strike_damage_is_salvaged_but_wins_nothing():
    facts = fight(strikes(strike("damage-2d6", target="d"), order="battle"), 12, 7, 2, SALVAGE, NO_HORRORS)
    assert picked(facts, "salvage_pool", "sides.blue.damage", "units.d.fp") == (22, 17.25, 43.25)


def test_scatter():
    """FC-51, FC-R25: 10% of 60 caps both strikes, and 10% more miss the next round."""
    both = [strike("damage-2d6", target="d")] * 2
    assert fight(strikes(*both, blue={"scatter": True}), 5, 4, 12, NO_HORRORS)["units.d.fp"] == 54
    invasion = strikes(*both, order="invasion", rounds=2, blue={"scatter": True})
    assert "blue (d 47.75) deals" in text(story(invasion, 5, 10, 4, 12, 2, 2, 2, 2, NO_HORRORS))


def test_full_orbital_tokens_come_back_each_round():
    """FC-49."""
    twice = [strike("damage-1d6", "orbital", target="d", round=number) for number in (1, 2)]
    data = scenario("token-strike", {"a": red(5, "warship"), "d": blue(20)}, strikes=twice)
    assert left(fight(data, [3], [4], NO_HORRORS)) == (5, 13)


def test_the_horrors_of_war():
    """FC-52, FC-R26: five failed or successful acts add 5 + 5 + 5, and 27 wrecks the hex."""
    data = strikes(*[strike("terrorism")] * 5, hex={"station": True, "elements": ["mf"]})
    facts = fight(data, 10, 10, 2, 2, 2, 12, 10, 11)
    assert picked(facts, "horrors", "terrorized_turns", "adjacent_terrorized") == (27, 7, 6)
    assert picked(facts, "elements.mf.destroyed", "station_destroyed", "biosphere_damaged") == (True, True, True)


def test_a_bloodbath_brings_the_horrors_unless_they_are_deferred():
    assert fight(scenario("battle", {"a": red(50), "d": blue(50)}), 5, 5, SALVAGE)["horrors"] == 0
    assert fight(scenario("battle", {"a": red(50), "d": blue(50)}), 8, 8, SALVAGE, 9)["horrors"] == 10
    deferred = fight(scenario("battle", {"a": red(50), "d": blue(50)}, defer_horrors=True), 8, 8, SALVAGE)
    assert picked(deferred, "horrors", "bloodbath") == (0, True)


def test_a_lone_stockpile_surrenders():
    """FC-48."""
    units = {"a": red(10), "d": blue(2), "depot": blue(0, "stockpile", tokens={"nuclear": 2})}
    told = story(scenario("battle", units), 7, 7, SALVAGE)
    assert told.facts["units.depot.surrendered"]
    assert "depot ☢☢" in told.report("text")
    assert not fight(scenario("battle", units), 2, 7, SALVAGE)["units.depot.surrendered"]


def test_a_player_spends_a_token():
    answers = ("spends a token", "a"), ("Which token", "nuclear"), ("For what", "damage-1d6"), ("On whom", "d")
    assert play(strikes(), [[5], NO_HORRORS], *answers)["units.d.fp"] == 55
