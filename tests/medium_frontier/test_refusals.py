"""Every kind of illegal input is refused, with its rule and the names concerned."""

import pytest

import fracas
from tests.medium_frontier.tables import FACTORY, beams, blue, buggy, card, crew, raygun, red, refusal, stack, turn

STACKS = {
    "ship": red(3, "space", laser=raygun(supports=["cell"]), maser=raygun(supports=["cell"]), cell=card()),
    "lander": red(2, men=crew(), jet=card(thrust=1, consumption=1), dud=raygun(supports=["cell"])),
    "camp": blue(2, mule=buggy(), stove=card()),
    "shed": blue(tools=card()),
    "satellite": blue(2, "space", dish=card()),
}
BASE = turn(STACKS, {"raid": {}}, **FACTORY)
OTHER = {"action": {"kind": "other"}}
GREEN = {"stacks.patrol": stack("green", 0, "space", eye=card()), "combats.raid.defender": "blue"}


def orders(**given):
    return {f"combats.raid.{key}": value for key, value in given.items()}


def form(name, source, *cards, fuel=0):
    return {f"combats.raid.form.{name}": {"from": source, "cards": list(cards), "fuel": fuel}}


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"stacks.shed.cards.men": card(), "stacks.shed.cards.red-men": card()}, 'already a card called "red-men"'),
        ({"stacks.shed.cards.camp": card()}, '"camp" is the name of a stack too'),
        ({"stacks.shed.cards.none": card()}, 'a card cannot be called "none"'),
        ({"stacks.factory": red(bolt=card())}, 'a stack cannot be called "factory"'),
        ({"stacks.shed.owner": "none"}, 'a player cannot be called "none"'),
        ({"stacks.shed.cards.tools": {"mass": 1}}, "stacks.shed.cards.tools.rad_hard: is required"),
        ({"stacks.shed.cards.tools.supports": ["stov"]}, 'did you mean "stove"? [MF-R5]'),
        ({"stacks.shed.cards.tools.mass": -1}, "tools.mass: should be at least 0"),
        ({"stacks.shed.fuel": "-1/2"}, "shed.fuel: should be at least 0"),
        ({"stacks.fourth": blue(1)}, "blue has more than the limit of 3 stacks: camp, shed, satellite, fourth [MF-19]"),
        ({"players.red.stacks_elsewhere": 2}, "ship, lander, 2 elsewhere [MF-19]"),
        ({"track.factories": 0}, "should count the factory on this site [MF-61]"),
        ({"turn_order": ["red", "red"]}, "red is there twice [MF-15]"),
        ({"action.kind": "water-theft"}, "no water-theft: attack the factory and capture it instead [MF-2]"),
        ({"action.kind": "blockade"}, 'unknown action "blockade"'),
        (OTHER | {"action.needs": ["mule"]}, "mule is blue's card, not red's [MF-R18]"),
        (OTHER | {"action.needs": ["cell"]}, "red does not have cell at the site [MF-R18]"),
        (OTHER | {"action.needs": ["dud"]}, "dud cannot work"),
        ({"action": {}, "site.claim": "none"}, "nobody has a claim on the site [MF-R20]"),
        ({"action": {}, "site.claim": "red"}, "the claim is his own [MF-R20]"),
        ({"action": {}, "combats": {}}, "blue's factory stands on the site, and no attack on it comes first [MF-R20]"),
        ({"players.green": {}}, "raid.defender: is required, to choose among blue and green [MF-7]"),
        (orders(defender="red"), "red cannot attack himself [MF-7]"),
        (orders(defender="bleu"), 'unknown player "bleu"; did you mean "blue"?'),
        (orders(attacker="blue"), "there is no action to interrupt [MF-14]"),
        (OTHER | orders(attacker="blue", at="space"), "must interrupt where the action is, at the site [MF-14]"),
        (OTHER | GREEN | {"combats.a.attacker": "green", "combats.a.defender": "blue"}, "only the phasing player"),
        (OTHER | GREEN | {"combats.a.attacker": "green", "combats.b.attacker": "blue"}, "turn_order: must list red, g"),
        ({"combats.encore": {}}, "encore: red has already declared a combat at the site this turn (raid) [MF-12]"),
        (OTHER | {"combats.a.attacker": "blue", "combats.b.attacker": "blue"}, "this turn (a) [MF-16]"),
        (orders(stay_out=["ship", "lander"]), "red has no unit to bring to a combat at the site [MF-11]"),
        (GREEN | orders(defender="green"), "green has no unit at the site for red to fight [MF-11]"),
        (orders(stay_out=["camp"]), "camp is the defender's, and all of blue's units fight [MF-8]"),
        (orders(stay_out=["factory"]), "blue cannot keep the factory out: all the defender's units fight [MF-8]"),
        (form("ship", "lander", "jet"), "lander and ship are not in the same place [MF-R7]"),
        (form("camp", "lander", "jet"), "lander is red's, and camp is blue's [MF-R7]"),
        (form("dart", "ship", "jet"), "ship does not hold jet [MF-R7]"),
        (form("dart", "ship", "cell", fuel=4), "ship holds 3 tanks, not 4 tanks [MF-R7]"),
        (form("dart", "camp", "stove"), "dart would give blue more than 3 stacks [MF-19]"),
        (form("cell", "ship", "laser"), 'a stack cannot be called "cell"'),
        (orders(jettison={"ship": 3.5}), "ship holds 3 tanks, not 3 1/2 tanks [MF-R7]"),
        (orders(jettison={"satellite": 1}), "jettison from satellite: satellite is not in this combat [MF-25]"),
        (orders(discard=["cell"], stay_out=["ship"]), "red cannot discard cell: ship is not in this combat [MF-25]"),
        (orders(miss=["satellite"]), "blue cannot miss with satellite: satellite is not in this combat [MF-25]"),
        (orders(thruster={"satellite": "chemical"}), "thruster for satellite: satellite is not in this combat"),
        (orders(thruster={"lander": "men"}), "men is not one of red's thrusters [MF-R3]"),
        (orders(ram={"ship": "satellite"}), "satellite is not in this combat [MF-25]"),
        (orders(ram={"satellite": "ship"}), "satellite is not in this combat [MF-25]"),
        (orders(ram={"camp": "ship"}, stay_out=["ship"]), "ship is not in this combat [MF-25]"),
        (GREEN | orders(ram={"patrol": "ship"}), "patrol is green's, who has no part in this combat [MF-7]"),
        (orders(ram={"ship": "lander"}), "ship and lander are both red's [MF-21]"),
        (orders(ram={"camp": "factory"}), "camp and the factory are both blue's [MF-21]"),
        (orders(ram={"lander": "camp"}), "lander has crew aboard (men) [MF-23]"),
        (orders(ram={"shed": "lander"}), "shed has 0 fuel steps, and the half-burn takes 5 [MF-22]"),
        (orders(ram={"camp": "lander"}) | {"site.size": 16}, "reaches acceleration 16, and needs 17 [MF-22]"),
        (orders(ram={"camp": "ship"}) | {"site.liftoff": 1}, "the half-burn and lift-off take 15 [MF-24]"),
        (orders(ground={"ship": "camp"}), "ship is in space [MF-28]"),
        (orders(ground={"camp": ["lander", "ship"]}), "ship is in space [MF-27]"),
        (orders(ground={"lander": "camp"}, ram={"camp": "lander"}), "camp is ramming [MF-27]"),
        (orders(ground={"camp": "lander"}, ram={"camp": "lander"}), "camp is ramming [MF-28]"),
        (orders(ground={"shed": "lander"}), "shed has no crew, and no buggy with its supports [MF-28]"),
        (orders(beams=beams("cell>stove")), "cell is not a raygun [MF-31]"),
        (orders(beams=beams("dud>stove")), "dud does not work in lander"),
        (orders(beams=beams("laser>stove", "laser>mule")), "laser can fire only once in a combat [MF-31]"),
        (orders(beams=beams(*["factory>cell"] * 3)), "beams[3].by: the factory has only 2 cubes [MF-31]"),
        (orders(beams=beams("laser>stove", "maser>mule")), "maser would have to share a support with laser [MF-32]"),
        (orders(beams=beams("laser>dish")), "satellite is not in this combat [MF-25]"),
        (orders(beams=beams("laser>camp")), 'name one of its cards, or "camp.fuel" [MF-33]'),
        (orders(beams=beams("factory>stove")), "the factory and camp are both blue's [MF-33]"),
        (orders(scripted=["rde"]), 'unknown player "rde"'),
        ({"combats.sweep": {"at": "space", "ram": {"camp": "ship"}}}, "sweep.ram.camp: blue cannot ram ship with camp"),
        (
            {f"stacks.{name}.cards": {f"{name}{n}": card() for n in range(31)} for name in ("shed", "camp")},
            "limit is 60",
        ),
    ],
)
def test_refused(changes, said):
    with pytest.raises(fracas.BadInput) as error:
        fracas.load(BASE, set=changes)
    assert said in str(error.value)


def test_nothing_lands_where_there_is_no_site():
    message = refusal(turn({"lander": red(0, "site", legs=card())}, {}, factory={"owner": "blue"}))
    assert "blue's factory needs a site to stand on [MF-6]" in message
    assert "lander has landed, but there is no site [MF-6]" in message


def test_all_faults_are_reported_at_once():
    changes = orders(ram={"lander": "camp", "shp": "camp"}, ground={"ship": "camp"}, pay=["green"])
    with pytest.raises(fracas.BadInput) as error:
        fracas.load(BASE, set=changes | {"solar": "dim"})
    assert len(error.value.faults) == 5


def test_orders_that_hold_only_if_able_are_never_refused():
    scenario = fracas.load(
        BASE, set=orders(evade=["shed", "ship"], capture=True, pay=["red"], ground={"lander": "shed"})
    )
    assert [event.rule for event in fracas.run(scenario, dice=[]).events if event.kind == "skipped"] == [
        "MF-22",
        "MF-58",
    ]


def test_keywords_in_orders_may_be_in_any_case():
    loose = orders(
        ram={"ship": "Factory", "camp": "NONE"},
        thruster={"ship": "Chemical"},
        ground={"lander": " factory"},
        beams=beams("FACTORY>ship.Fuel", "laser>None"),
    )
    ending = fracas.run(fracas.load(BASE, set=loose | {"site.claim": "None"}), dice=[3, 1, 1, 1]).facts
    assert (ending["stacks.ship.burned"], ending["site.claim"], ending["factory.state"]) == (5, "none", "intact")
