"""The built-in player, one habit at a time."""

from itertools import product

import fracas
from tests.medium_frontier.tables import (
    FACTORY,
    SITE,
    People,
    beams,
    blue,
    buggy,
    card,
    crew,
    raygun,
    red,
    told,
    unscripted,
)

ONLY_RED, ONLY_BLUE = {"scripted": ["blue"]}, {"scripted": ["red"]}
DIVE = ONLY_BLUE | {"ram": {"dart": "factory"}}


def aims(scenario):
    return [text.rpartition(" at ")[2] for text in told(scenario, "MF-31")]


def test_it_splits_off_a_cheap_missile_and_keeps_crew_and_guns_out_of_it():
    ship = red(6, "space", men=crew(), laser=raygun(supports=["cell"]), cell=card(), slug=card(6, mass=2))
    scenario = unscripted({"ship": ship}, ONLY_RED, **FACTORY)
    assert told(scenario, "MF-R7")[0].startswith("red splits red-1 off from ship, with slug and ")
    assert told(scenario, "MF-21")[1:] == ["red sends red-1 to ram the factory"]


def test_it_rams_only_when_the_damage_outweighs_the_loss():
    liner = {f"cabin{number}": card(3) for number in range(5)}
    slug = {"slug": card(6, mass=4)}
    assert told(unscripted({"a": red(3, **slug), "b": blue(**liner)}, ONLY_RED), "MF-21")[1:] == [
        "red sends a to ram b"
    ]
    assert told(unscripted({"a": red(3, **slug), "b": blue(wall=card(30))}, ONLY_RED), "MF-21") == []
    assert told(unscripted({"a": red(3, **slug), "b": blue(junk=card(1, 0))}, ONLY_RED, **SITE), "MF-21") == []


def test_it_intercepts_a_ram_on_its_factory():
    stacks = {"dart": red(3, "space", tip=card()), "scrap": blue(2, plate=card(2))}
    assert "blue sends scrap to ram dart on its way down" in told(unscripted(stacks, DIVE, **FACTORY), "MF-21")


def test_it_intercepts_a_ram_on_its_crew_with_a_stack_formed_for_it():
    stacks = {"dart": red(3, tip=card()), "ship": blue(2, men=crew(), plate=card(2))}
    assert "blue sends blue-1 to ram dart" in told(unscripted(stacks, ONLY_BLUE | {"ram": {"dart": "ship"}}), "MF-21")


def test_it_shoots_at_a_weak_support():
    foe = blue(maser=raygun(5, supports=["fins"]), fins=card(2), junk=card(2))
    assert aims(unscripted({"ship": red(laser=raygun()), "foe": foe}, ONLY_RED)) == ["fins in foe"]


def test_it_shoots_at_a_rammers_last_card_before_a_softer_bystander():
    stacks = {"dart": red(4, "space", tip=card(4)), "ship": red(0, "space", fins=card(1))}
    assert aims(unscripted(stacks, DIVE, **FACTORY))[0] == "tip in dart"


def test_it_shoots_at_a_rammers_mass_when_its_cards_are_too_hard():
    assert aims(unscripted({"dart": red(4, "space", tip=card(6))}, DIVE, **FACTORY)) == ["the fuel of dart"] * 2
    heavy = red(2, "space", tip=card(6), ballast=card(3, mass=4), fins=card(2, mass=0))
    assert aims(unscripted({"dart": heavy}, DIVE, **FACTORY))[0] == "ballast in dart"


def test_it_never_shoots_at_what_it_cannot_harm():
    stacks = {"ship": red(laser=raygun(solar=True)), "foe": blue(2, hull=card(2))}
    assert aims(unscripted(stacks, ONLY_RED, solar=-4, **FACTORY)) == []
    assert aims(unscripted(stacks, ONLY_RED, solar=-3, **FACTORY)) != []


def test_it_evades_only_a_fight_that_it_would_probably_lose():
    def evasions(ours):
        stacks = {"posse": red(rover=buggy(4)), "camp": blue(2, ours=ours)}
        return told(unscripted(stacks, ONLY_BLUE | {"ground": {"posse": "camp"}}, **SITE), "MF-29")

    assert evasions(crew(1)) == ["camp evades, hopping out of reach"]
    assert evasions(crew(5)) == []


def test_it_attacks_on_the_ground_only_at_good_odds():
    def attacks(theirs):
        return told(unscripted({"posse": red(rover=buggy(3)), "camp": blue(theirs=theirs)}, ONLY_RED, **SITE), "MF-27")

    assert attacks(card())[1:] == ["posse advances on camp"]
    assert attacks(crew(6)) == []


def test_it_misses_when_a_hit_gains_nothing():
    def misses(target):
        stacks = {"dart": red(2, tip=card()), "foe": blue(hull=target)}
        return told(unscripted(stacks, ONLY_RED | {"ram": {"dart": "foe"}}), "MF-41")

    assert misses(card(10)) == ["dart misses foe on purpose"]
    assert misses(card(9)) == []


def test_it_lets_the_other_side_fire_first_when_waiting_costs_nothing():
    duel = {"ship": red(laser=raygun(2)), "foe": blue(maser=raygun(5))}
    assert [text.split()[0] for text in told(unscripted(duel), "MF-31")] == ["blue", "red"]
    assert fracas.odds(unscripted(duel)).p("combats.main.blame", "blue") == 1


def test_it_does_not_start_an_exchange_that_would_endanger_its_action():
    """Blue cannot count on red to fire first, since red has only to pass and build."""
    stacks = {"builder": red(laser=raygun(6), drill=card(3)), "picket": blue(maser=raygun(3))}
    scenario = unscripted(stacks, {"attacker": "blue"}, action={"kind": "other", "needs": ["drill"]})
    assert [text.split()[0] for text in told(scenario, "MF-31")] == ["blue", "red"]
    assert People(scenario, [("beam", "pass")]).facts["action.done"]


def test_it_does_not_wait_for_a_shot_that_will_not_come_or_blame_that_is_settled():
    duel = {"ship": red(laser=raygun(3)), "foe": blue(maser=raygun(3))}
    for scenario in (
        unscripted(duel, ONLY_RED),
        unscripted(duel, **FACTORY),
        unscripted(duel | {"foe": blue(hull=card())}),
    ):
        assert told(scenario, "MF-31")[0].startswith("red aims")


def test_it_captures_and_pays():
    players = {"red": {"water": 5}, "blue": {"infamy": 2}}
    ending = fracas.run(unscripted({"squad": red(men=crew())}, ONLY_RED, players=players, **FACTORY), dice=[8, 8]).facts
    assert (ending["factory.state"], ending["infamy.red"], ending["water.red"]) == ("captured", 0, 1)


def test_it_keeps_a_useless_stack_out():
    stacks = {"ship": red(laser=raygun()), "barge": red(cargo=card()), "foe": blue(hull=card())}
    assert "red keeps barge out of it" in told(unscripted(stacks, ONLY_RED), "MF-9")


def test_the_expert_does_not_bring_its_crew_under_a_factorys_beams_for_one_poor_shot():
    stacks = {"ship": red(0, "space", men=crew(3), laser=raygun()), "dart": red(5, "space", slug=card(6, mass=2))}
    scenario = unscripted(stacks | {"foe": blue(hull=card(5))}, {"ram": {"dart": "factory"}}, **FACTORY)
    assert "red keeps ship out of it" not in told(scenario, "MF-9")
    assert "red keeps ship out of it" in told(scenario | {"doctrines": {"red": "expert"}}, "MF-9")


def test_it_never_spends_what_its_action_needs_nor_a_spare_for_it():
    builder = red(6, drill=card(6, supports=[["cell", "spare"]]), cell=card(6), spare=card(6))
    scenario = unscripted({"builder": builder}, ONLY_RED, action={"needs": ["drill"]}, **FACTORY)
    assert told(scenario, "MF-21") == []
    assert told(unscripted({"builder": builder}, ONLY_RED, **FACTORY), "MF-21") != []


def test_it_leaves_alone_what_has_orders():
    ship = red(6, "space", laser=raygun(), slug=card(6))
    assert told(unscripted({"ship": ship}, ONLY_RED | {"ram": {"ship": "none"}}, **FACTORY), "MF-21") == []
    assert aims(unscripted({"ship": red(hull=card(1))}, ONLY_BLUE | {"beams": beams("factory>none")}, **FACTORY)) == []


def test_it_risks_a_counter_attack_to_save_its_factory_from_a_storming_party():
    def advances(target):
        stacks = {"squad": red(marines=crew()), "camp": blue(guards=crew())}
        return told(unscripted(stacks, ONLY_BLUE | {"ground": {"squad": target}}, **FACTORY), "MF-27")

    assert "camp advances on squad" in advances("factory")
    assert "camp advances on squad" not in advances("none")


def test_it_leaves_its_crew_a_tank_unless_a_ram_must_be_stopped():
    foe = blue(2, laser=raygun(4), drill=card(6), women=crew())
    for fuel, fields in product([1, 2, 3, 5], [{}, FACTORY]):
        stacks = {"ship": red(fuel, "space", refinery=card(4, 3), men=crew()), "foe": foe}
        assert fracas.run(unscripted(stacks, ONLY_RED, **fields), seed=1).facts["stacks.ship.tanks"] >= 1
    stacks = {"dart": red(3, tip=card()), "ship": blue(1, men=crew(), plate=card(2))}
    assert told(unscripted(stacks, ONLY_BLUE | {"ram": {"dart": "ship"}}), "MF-R7")


def test_it_splits_off_no_missile_that_it_would_not_launch():
    ship = red(4, laser=raygun(4), drill=card(6, thrust=5, consumption=4), men=crew())
    assert told(unscripted({"ship": ship, "foe": blue(wall=card(30))}, ONLY_RED), "MF-R7") == []
