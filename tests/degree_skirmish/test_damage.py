"""Sections 7.3.1 and 7.9 to 7.11: the two lines, vehicles, surprise and area weapons."""

import pytest

import fracas
from tests.degree_skirmish.table import FREE, blue, chances, fight, play, red, skirmish


def shot(*dice, weapon=None, order="attack bo", **given):
    """Ann attacks Bo at 6°, after everybody else has had a turn."""
    return fight(*dice, **given, ann=red(4, order, weapons={"gun": {"degree": 6} | (weapon or {})}))


def rider(**fields):
    return blue(None, **{"aboard": "bo"} | fields)


def test_damage_takes_defensive_points_then_armor_then_the_back_line():  # DS-41 DS-R4 DS-R5
    facts = shot(2, 5, bo=blue(5, "defend", front_armor=2))
    assert facts.of("bo.front_armor", "bo.hp") == (0, 2)


def test_defensive_points_lapse_when_the_next_turn_starts():  # DS-R4
    ann = red(4, orders={"1": [], "2": ["attack bo"]}, attack=3)
    assert fight(2, 2, bo=blue(5, "defend"), ann=ann, rounds=2)["bo.hp"] == 1


def test_defending_may_be_a_mod_instead():  # DS-R4
    options = {"defend": "mod"}
    assert shot(2, 5, bo=blue(5, "defend"), options=options)["bo.hp"] == 3
    assert shot(2, 2, bo=blue(5, "defend"), options=options)["bo.hp"] == 1


@pytest.mark.parametrize(("option", "defend", "attack"), [("both", 4, 4), ("incoming", 2, 4), ("rolls", 4, 6)])
def test_defense_mods_lower_attacks_and_raise_defend_rolls(option, defend, attack):  # DS-R3
    text = shot(
        10, 10, bo=blue(5, "position defense", "defend", mods={"defense": 1}), options={"defense_mods": option}
    ).text
    assert f"bo defends: 10 at level {defend}" in text
    assert f"with gun: 10 at level {attack}" in text


def test_armor_goes_type_by_type_as_the_target_picks():  # DS-43
    duel = {"ann": red(4, "attack bo", attack=3), "bo": blue(5, front_armor={"ablative": 2, "default": 2})}
    assert fight(3, **duel).of("bo.armor.ablative", "bo.armor.default") == (0, 1)
    assert play("default", dice=[3], **duel).facts.of("bo.armor.ablative", "bo.armor.default") == (1, 0)


def test_the_rulebooks_penetrating_attack():  # DS-42 DS-44
    facts = fight(1, 7, 2, 3, 1, ann=red(4, "attack bo", attack=4), bo=blue(5, defense=3, back_armor=2, front_armor=5))
    assert facts.of("bo.hp", "bo.back_armor", "bo.front_armor") == (2, 1, 5)


def test_the_second_roll_loses_invested_aps_and_the_defense_but_keeps_ops():  # DS-R6
    duel = {"ann": red(4, "attack bo invest=1 ops=1", attack=4, aps=3, ops=1), "bo": blue(5, hp=9, front_armor=2)}
    assert fight(1, 2, 3, **duel).of("bo.hp", "bo.front_armor") == (6, 2)
    assert fight(1, 2, 4, **duel).of("bo.hp", "bo.front_armor") == (9, 1)
    assert fight(1, 2, 4, **duel, options={"failed_penetration": "nothing"})["bo.front_armor"] == 2


def test_a_penetrating_weapon_goes_straight_to_the_back_line():  # DS-R6
    assert shot(1, weapon={"penetrating": True}, bo=blue(5, front_armor=3)).of("bo.hp", "bo.front_armor") == (2, 3)


def test_a_draw_among_more_than_ten_points_takes_two_dice_and_rerolls_the_rest():  # DS-44
    facts = shot(1, 9, 7, 1, 2, weapon={"penetrating": True}, bo=blue(5, back_armor=9))
    assert facts.of("bo.hp", "bo.back_armor") == (2, 9)


def test_hps_may_be_hit_last():  # DS-45
    assert shot(3, bo=blue(5, back_armor=2), options={"back_line": "hp-last"}).of("bo.hp", "bo.back_armor") == (2, 0)


def test_surprise_allows_no_ops_and_passes_by_staked_ones():  # DS-40 DS-R15
    bo = blue(5, ops=2, defense_ops=2, front_ops=2)
    assert shot(2, bo=bo).of("bo.ops", "bo.front_ops", "bo.hp") == (0, 0, 3)
    assert shot(2, bo=bo, order="attack bo surprise").of("bo.ops", "bo.front_ops", "bo.hp") == (2, 2, 1)
    unseen = red(4, "attack bo", attack=3, awareness="fogged")
    assert fight(2, ann=unseen, bo=bo).of("bo.ops", "bo.front_ops", "bo.hp") == (2, 2, 1)


def test_front_systems_are_hit_at_random_or_as_the_target_picks():  # DS-14
    duel = {"ann": red(4, "attack bo", attack=2), "bo": blue(5, systems={"main_battery": 3, "comms": 1})}
    assert fight(2, 4, **duel).of("bo.systems.main_battery", "bo.systems.comms") == (2, 0)
    picks = {"system_hits": "target-picks"}
    assert fight(2, **duel, options=picks).of("bo.systems.main_battery", "bo.systems.comms") == (1, 1)
    assert play("comms", dice=[2], **duel, options=picks).facts["bo.systems.comms"] == 0


def test_a_weapon_works_in_full_until_its_system_is_destroyed():  # DS-13 DS-R20
    bo = blue(5, "attack ann", systems={"battery": 3}, weapons={"gun": {"degree": 3, "system": "battery"}})
    assert fight(2, 3, ann=red(4, "attack bo", attack=3), bo=bo)["winner"] == "blue"
    assert "no working weapon" in fight(3, ann=red(4, "attack bo", attack=3), bo=bo).skipped[0]


def test_a_wrecks_survivors_stand_and_act():  # DS-11 DS-12
    crew = rider(attack=3, orders={"each": ["attack ann"]})
    facts = fight(6, 4, 1, 1, 1, 2, ann=red(4, "attack bo", attack=6), bo=blue(5, systems={}), cy=crew)
    assert facts.of("bo.status", "cy.hp", "cy.location", "cy.awareness.red") == ("inoperable", 2, 5, "revealed")
    assert facts["ann.hp"] == 1


def test_a_passengers_armor_of_both_lines_is_in_the_back_line():  # DS-12
    given = {"ann": red(4, "attack bo", weapons={"gun": {"degree": 1, "range": "close", "penetrating": True}})}
    odds = chances("units.cy.front_armor", **given, bo=blue(5, systems={}), cy=rider(front_armor=1, back_armor=1))
    assert odds[0] == pytest.approx(0.1 / 8)


@pytest.mark.parametrize(("option", "reaches"), [("full", 7), ("degrades", 6)])
def test_propulsion_gives_an_ap_for_each_two_points(option, reaches):  # DS-15 DS-R20
    bo = blue(5, "move 9", "move 9", systems={"propulsion": 4})
    assert fight(2, ann=red(4, "attack bo", attack=4), bo=bo, options={"propulsion": option})["bo.location"] == reaches
    assert "destroyed" in fight(4, ann=red(4, "attack bo", attack=4), bo=bo).skipped[0]


def test_spare_points_are_split_between_propulsion_and_armor():  # DS-15
    bo = blue(5, "move 9", "move 9", systems={"propulsion": 1}, spare_points=6)
    facts = play("3", "1", ann=red(1), bo=bo).facts
    assert facts.of("bo.systems.propulsion", "bo.front_armor", "bo.back_armor", "bo.location") == (4, 1, 2, 7)


@pytest.mark.parametrize(("damage", "level"), [(10, 5), (2, 3), (3, 0)])
def test_sensors_add_their_points_or_blind(damage, level):  # DS-16
    facts = fight(damage, 10, ann=red(4, "attack bo", attack=3), bo=blue(5, "recon", systems={"sensors": 3}))
    assert f"bo scouts: 10 at level {level}" in facts.text


def test_the_air_attacks_only_wet_units_without_life_support():  # DS-10 DS-17 DS-R19
    given = {"ann": red(1, wet=False), "cy": rider(mods={"defense": 5}), "field": {"adverse": 3}}
    assert fight(**given, bo=blue(5, systems={"life_support": 1}))["cy.hp"] == 3
    assert fight(2, **given, bo=blue(5, systems={"life_support": 0})).of("cy.hp", "bo.hp") == (1, 3)


def test_entangled_ops_go_with_the_communications():  # DS-18
    bo = blue(5, systems={"comms": 2}, ops={"entangled": 2, "vanilla": 1}, defense_ops=0)
    assert shot(2, bo=bo)["bo.ops"] == 1


def test_passengers_ride_along_and_may_only_dismount():  # DS-R20
    cy = blue(5, orders={"1": ["position defense", "board bo"], "2": ["recon", "dismount"]})
    bo = blue(5, "move 9", systems={"propulsion": 2})
    facts = fight(cy=cy, bo=bo, ann=red(4, "attack cy", attack=4), rounds=2)
    assert facts.of("cy.location", "cy.position.defense", "cy.awareness.red") == (6, 0, "concealed")
    assert ["in sight" in facts.skipped[0], "only dismount" in facts.skipped[1]] == [True, True]


def test_boarding_needs_a_vehicle_present_and_no_passengers_of_ones_own():  # DS-R20
    truck = blue(5, systems={})
    assert "Present" in fight(cy=blue(6, "board bo"), bo=truck, ann=red(1)).skipped[0]
    facts = fight(bo=blue(5, "board ark", systems={}), ark=truck, cy=rider(), ann=red(1))
    assert "passengers of its own" in facts.skipped[0]


CROWD = {"bo": blue(5), "cy": blue(5), "di": red(5), "ed": red(5)}
HPS = "bo.hp", "cy.hp", "di.hp", "ed.hp"


def test_the_rulebooks_area_attack_takes_enemies_first_then_a_random_friend():  # DS-47 DS-48 DS-49
    assert shot(2, 2, 9, 2, weapon={"degree": 2, "area": True}, **CROWD).of(*HPS) == (1, 3, 3, 1)


def test_from_six_degrees_it_takes_everyone_there_even_the_attacker():  # DS-48 DS-R21
    crowd = {f"u{number}": blue(5, awareness="fogged") for number in range(8)}
    ann = red(5, "attack bo", weapons={"bomb": {"degree": 6, "area": True}})
    facts = fight(*[2] * 10, ann=ann, bo=blue(5), **crowd)
    assert {facts[f"{name}.hp"] for name in ("ann", "bo", *crowd)} == {1}


@pytest.mark.parametrize(("precision", "option", "level"), [(True, "cap", 4), (1, "cap", 2), (True, "penalty", 3)])
def test_precision_spares_friends(precision, option, level):  # DS-50 DS-R21
    weapon = {"degree": 5, "area": 1, "precision": precision}
    facts = shot(9, 9, weapon=weapon, order="attack bo mod=1", bo=blue(5), di=red(5), options={"precision": option})
    assert "bo with gun: 9 at level 6" in facts.text
    assert f"di with gun: 9 at level {level}" in facts.text


def test_a_subdued_location_loses_its_mods_and_its_hazard():  # DS-51 DS-R22
    given = {"weapon": {"area": True}, "bo": blue(5), "locations": {5: {"anthropic": True, "hazard": 3, "defense": 1}}}
    assert shot(6, 1, 9, **given).of("locations.5.subdual", "locations.5.subdued", "bo.hp") == (1, False, 3)
    assert shot(6, 6, **given).of("locations.5.subdual", "locations.5.subdued") == (3, True)


def test_a_subduing_weapon_does_not_kill():  # DS-R22
    assert shot(3, weapon={"subdue": True}, bo=blue(5, orders=FREE, aps=0)).of("bo.status", "winner") == (
        "subdued",
        "red",
    )


def test_odds_that_forget_the_fallen_agree_with_those_that_do_not():
    """Unasked, a wreck's other points and its place in a rolled order are dropped."""
    truck = blue(5, orders={"each": ["attack ann"]}, attack=3, hp=1, back_armor=1, systems={"comms": 1})
    ann = red(5, orders={"each": ["attack truck", "attack bo"]}, attack=3, hp=2)
    data = skirmish(ann=ann, truck=truck, bo=blue(5, hp=1), initiative=None, rounds=2)
    few, every = fracas.odds(data, ["winner"], exact=True), fracas.odds(data, exact=True)
    assert few.p("winner", "red") == pytest.approx(every.p("winner", "red"))
    wrecked = fracas.odds(data, ["units.truck.back_armor"], exact=True, given=["units.truck.hp=0"])
    assert wrecked.p("units.truck.back_armor", 0) > 0.1
    assert every.p("first", "truck") == pytest.approx(1 / 3)
