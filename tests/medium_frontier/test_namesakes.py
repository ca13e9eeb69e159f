"""Several cards of one name."""

import fracas
from fracas.scenarios.duels import duel
from tests.medium_frontier.tables import FACTORY, beams, blue, card, combat, crew, facts, lost, raygun, red, refusal

GUNNERS = {"a": red(crew=crew(2, raygun=True)), "b": blue(crew=crew(2, raygun=True))}


def test_each_players_crew_has_its_owner_in_front_and_other_names_stay():
    stacks = GUNNERS | {"c": red(laser=raygun())}
    assert lost(combat(stacks, {"beams": beams("laser>crew", "Blue Crew>crew")}), 3, 1) == {"blue-crew"}
    assert lost(combat(stacks, {"beams": beams("crew>laser")}), 6) == {"laser"}
    assert lost(combat(stacks, {"beams": beams("factory>crew")}, **FACTORY), 3) == {"red-crew"}


def test_an_order_that_could_mean_either_is_refused_with_both_names():
    for orders in {"beams": beams("crew>crew")}, {"discard": ["crew"]}:
        assert "red-crew or blue-crew" in refusal(combat(GUNNERS, orders))


def test_supports_forming_thrusters_and_needs_mean_the_players_own():
    cards = {"jet": card(thrust=5, consumption=2, supports=["pile"]), "pile": card(), "drill": card()}
    orders = {"form": {"dart": {"from": "a", "cards": ["jet", "pile"], "fuel": 1}}, "thruster": {"dart": "jet"}}
    orders |= {"ram": {"dart": "b"}, "miss": ["dart"]}
    ending = facts(
        combat({"b": blue(**cards), "a": red(2, **cards)}, orders, action={"kind": "other", "needs": "drill"})
    )
    assert (ending["stacks.dart.burned"], ending["action.done"]) == (1, True)


def test_copies_of_a_stack_have_their_own_cards_even_after_they_merge():
    pickets = red(laser=raygun(supports=["cell"]), cell=card(1)) | {"count": 2}
    orders = {"beams": beams("maser>picket-1-cell"), "form": {"picket-2": {"from": "picket-1", "cards": ["laser"]}}}
    scenario = combat({"picket": pickets, "b": blue(maser=raygun())}, orders)
    assert lost(scenario, 2) == {"picket-1-cell"}
    cards = fracas.load(fracas.Game.create(scenario, seed=1).survivors()).data["stacks"]["picket-2"]["cards"]
    assert cards.keys() == {"picket-1-laser", "picket-2-laser", "picket-2-cell"}
    assert cards["picket-2-laser"]["supports"] == ["picket-2-cell"]


def test_a_force_can_face_itself(tmp_path):
    file = tmp_path / "crew.toml"
    file.write_text(
        'ruleset = "medium-frontier"\nforce = "Crew"\nstacks.ship.cards.crew = { rad_hard = 4, crew = true }'
    )
    assert {"cards.red-crew.alive", "cards.blue-crew.alive"} <= set(duel(file, file).fact_names)
