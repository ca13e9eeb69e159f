"""Damage, losses, the crew and repairs."""

import pytest

from fracas.engine import Dice, Modifier, Roll
from fracas.engine.dice import chances
from fracas.rulesets.expanse.rules.rolls import HullRoll
from tests.expanse.staging import PASS, PDCS, RAIL_GUN, fight, ship

GUNNER = ship(weapons=RAIL_GUN)
KINDS = "collateral", "hull", "maneuverability", "sensors", "weapons"


def hit(damage, rolls=(), red=GUNNER, **fields):
    """Red's rail gun hits, and this much gets past a Large hull."""
    total = damage + 2
    return fight({"Damage": (total // 3, (total + 1) // 3, (total + 2) // 3), **dict(rolls)}, red=red, **fields)


def stacks(done):
    return [done.of("blue", f"losses.{kind}") for kind in KINDS]


def targeting(loss, **more):
    return ship(weapons=RAIL_GUN, orders={"fire": [{"weapon": "keel", "loss": loss, **more}]})


@pytest.mark.parametrize(
    ("dice", "losses", "status"), [([(5,)], 2, "active"), ([(4,), (1,)], 4, "active"), ([(3,), (1,)], 4, "crippled")]
)
def test_damage_is_bought_off_a_die_at_a_time(dice, losses, status):
    """EX-38, EX-42, EX-R16."""
    done = hit(5, {"Buy-off": dice})
    assert (done.of("blue", "losses.total"), done.of("blue", "status")) == (losses, status)


@pytest.mark.parametrize(
    ("size", "faces", "past"), [("tiny", (), 17), ("small", (5,), 15), ("medium", (5,), 13), ("titanic", (2,) * 6, 6)]
)
def test_size_gives_the_hull(size, faces, past):
    """EX-39."""
    assert hit(16, {"Hull": faces} if faces else {}, blue=ship(size)).lines(f"so {past} gets through")


@pytest.mark.parametrize("category", [-1, 0, 1, 3])
def test_the_quick_odds_of_a_hull_roll_match_every_throw(category):
    roll = HullRoll.of(category, 1, (Modifier(-3, ""),), halved=True, damage=4)
    every_throw = [reading for reading, _ in Roll.weights(roll)]
    assert dict(chances(roll)) == pytest.approx({r: every_throw.count(r) / len(every_throw) for r in every_throw})


@pytest.mark.parametrize(("option", "dice"), [("hit", [2, 3]), ("lasting", [2, 2])])
def test_plasma_lowers_the_hull(option, dice):
    """EX-30."""
    done = fight(options={"plasma": option}, red=ship(weapons={"p": "plasma-torpedo"} | RAIL_GUN), blue=ship("huge"))
    assert [roll.dice.number for roll in done.rolled("Hull")] == dice


def test_a_new_hull_loss_counts_against_the_next_hit():
    """EX-44, EX-R15."""
    done = fight(red=ship(weapons=RAIL_GUN | {"b": "rail-gun"}), blue=ship(orders={"losses": ["hull"]}))
    assert done.bonuses("Hull") == [0, -2]


def test_fire_is_simultaneous():
    """EX-R2: the Weapons losses that blue takes first do not weaken its own hit, nor does being taken out."""
    done = hit(16, blue=ship(weapons=RAIL_GUN, orders={"losses": ["weapons"]}))
    assert (done.of("blue", "taken_out"), done.bonuses("Damage")) == (True, [0, 0])


def test_each_loss_has_its_penalty():
    """EX-45, EX-46, EX-47, EX-48."""
    red = ship(weapons=RAIL_GUN, losses={"sensors": 4, "weapons": 1})
    done = fight(red=red, blue=ship(losses={"maneuverability": 3}, offline=["reactor"]))
    assert (done.tns("Evasion"), done.bonuses("Evasion"), done.bonuses("Damage")) == ([5], [2 - 3 - 2], [-1])


def test_losses_stop_at_six_and_a_weapons_loss_needs_a_weapon():
    """EX-40, EX-R17."""
    done = hit(2, blue=ship(losses={"hull": 5}, plating=5, orders={"losses": ["weapons", "hull"]}))
    assert stacks(done) == [1, 6, 1, 1, 0]


def test_with_no_room_for_four_stacks_the_loss_is_serious():
    full = dict.fromkeys(KINDS, 6) | {"collateral": 3}
    done = hit(2, blue=ship(losses=full, plating=6, weapons=PDCS, orders={"fire": []}))
    assert (done.of("blue", "weapons.fore.offline"), done.of("blue", "losses.collateral")) == (True, 3)


@pytest.mark.parametrize(("cap", "sensors"), [("current", 6), ("ever", 5)])
def test_repaired_stacks_may_still_count(cap, sensors):
    blue = ship(losses={"sensors": 6}, orders={"repair": ["sensors"], "losses": ["sensors"]})
    red = ship(weapons=RAIL_GUN, orders={"round": {"1": {"fire": []}}})
    done = fight({"control on blue": (6, 6, 5)}, rounds=2, options={"loss_cap": cap}, red=red, blue=blue)
    assert done.of("blue", "losses.sensors") == sensors


def test_an_offline_weapon_does_not_fire():
    """EX-49."""
    blue = ship(weapons=PDCS | RAIL_GUN, orders={"serious_at": 1, "serious": ["keel"], "fire": ["keel"]})
    done = fight(rounds=2, red=GUNNER, blue=blue)
    assert (len(done.lines("blue fires")), done.of("blue", "weapons.fore.offline")) == (1, True)


def test_four_dice_allow_two_serious_losses():
    blue = ship(weapons=PDCS, orders={"serious_at": 1, "fire": []})
    done = hit(4, options={"buy_off_dice": 4}, blue=blue)
    assert (done.of("blue", "losses.weapon_offline"), done.of("blue", "status")) == (2, "active")


def test_random_losses_reroll_what_cannot_be_taken():
    """EX-41."""
    assert stacks(hit(1, {"Loss for": [(6,), (5,), (4,), (2,)]}, options={"losses": "random"})) == [0, 1, 0, 1, 0]


@pytest.mark.parametrize(("face", "lost"), [(3, "losses.reactor_offline"), (4, "weapons.fore.offline")])
def test_a_random_serious_loss(face, lost):
    blue = ship(weapons=PDCS, orders={"serious_at": 1, "fire": []})
    assert hit(1, {"Serious loss": (face,)}, options={"losses": "random"}, blue=blue).of("blue", lost)


@pytest.mark.parametrize(("damage", "losses"), [((6, 6, 6), 1), ((2, 2, 2), 1), ((2, 2, 1), 0)])
def test_a_targeted_attack_meets_half_the_hull_and_causes_one_loss(damage, losses):
    """EX-24."""
    done = fight({"Damage": damage, "Hull": (6, 5)}, red=targeting("sensors"))
    assert (stacks(done), done.of("blue", "status")) == ([0, 0, 0, losses, 0], "active")


@pytest.mark.parametrize(("face", "offline", "total"), [(1, True, 1), (2, False, 2)])
def test_a_serious_loss_may_have_to_be_earned(face, offline, total):
    """EX-R18."""
    red, blue = targeting("weapon-offline", system="aft"), ship(weapons=PDCS, orders={"fire": []})
    done = fight({"must exceed": (face,)}, options={"targeted_serious": "earned"}, red=red, blue=blue)
    assert (done.of("blue", "weapons.aft.offline"), done.of("blue", "losses.total")) == (offline, total)


def test_collateral_strikes_everyone_in_one_compartment():
    """EX-43, EX-R20."""
    crew = {"a": {}, "b": {"compartment": "aft", "toughness": 2}, "c": {"compartment": "aft", "fortune": 3}}
    rolls = {"Compartment": (2,), "damage to b": (5,), "damage to c": (4,)}
    done = fight(rolls, red=targeting("collateral"), blue=ship(crew=crew))
    assert [done.of("blue", f"crew.{name}.fortune") for name in crew] == [15, 12, 0]
    assert done.of("blue", "crew.c.condition") == "injured"
    assert len(done.lines("Fortune", seat="blue")) == 2
    assert not done.lines("Fortune", seat="red")


@pytest.mark.parametrize(
    ("condition", "headcount", "bonus"),
    [
        ("exhausted", 4, 5),
        ("injured", 4, 4),
        ("wounded", 4, 3),
        ("taken-out", 5, 2),
        ("taken-out", 4, 0),
        ("none", 1, 1),
    ],
)
def test_wounds_stand_ins_and_short_crews(condition, headcount, bonus):
    """EX-R21."""
    blue = ship(piloting=5, headcount=headcount, crew={"tam": {"role": "pilot", "condition": condition}})
    assert fight(red=GUNNER, blue=blue).bonuses("Evasion") == [bonus]


def test_a_ship_with_nobody_left_is_helpless_at_once():
    done = hit(16, blue=ship(headcount=1, crew={"tam": {"fortune": 0, "condition": "wounded"}}))
    assert (done.of("blue", "status"), done.of("blue", "losses.total")) == ("helpless", 1)


def test_the_attacker_picks_the_fate():
    """EX-50."""
    assert hit(16, red=ship(weapons=RAIL_GUN, orders={"finish": "destroyed"})).of("blue", "status") == "destroyed"


@pytest.mark.parametrize(("dice", "status", "losses"), [(3, "rolled-over", 0), (4, "active", 2)])
def test_rolling_over_drops_the_hits_but_its_own_still_land(dice, status, losses):
    """EX-51, EX-R22."""
    done = fight(red=GUNNER, blue=ship(weapons=RAIL_GUN, orders={"roll_over": dice}))
    assert (done.of("blue", "status"), done.of("blue", "losses.total")) == (status, losses)
    assert (done.of("blue", "hits_taken"), done.of("red", "losses.total")) == (1, 2)


@pytest.mark.parametrize(("cost", "sensors", "progress"), [(5, 1, 2), (10, 2, 2)])
def test_repairs_go_strictly_in_order_and_carry_over(cost, sensors, progress):
    """EX-52, EX-R23."""
    blue = ship(losses={"sensors": 2}, offline=["reactor"], orders={"repair": ["reactor-offline", "sensors"]})
    done = fight({"control": [(6, 6, 6), (6, 6, 6)]}, rounds=3, options={"serious_repair": cost}, blue=blue)
    assert (done.of("blue", "losses.total"), done.of("blue", "repair_progress")) == (sensors, progress)


def test_collateral_and_hull_stay_and_the_surplus_is_lost():
    """EX-53."""
    blue = {"size": "large", "losses": {"collateral": 1, "hull": 1, "sensors": 1}, "repair_progress": 4}
    done = fight({"control": PASS}, rounds=2, blue=blue)
    assert (stacks(done), done.of("blue", "repair_progress")) == ([1, 1, 0, 0, 0], 0)
    assert [roll.dice for roll in done.rolled("control")] == [Dice(3)]
