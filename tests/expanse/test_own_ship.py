"""People with their own skills, undetected ships, the game master's choices, and traits."""

import json

import icepool
import pytest

import fracas
from fracas import Game
from fracas.engine.effects.library import library_of
from fracas.rulesets.expanse.scenario.foundry import read_actor
from tests.expanse.staging import FAIL, PASS, PDCS, RAIL_GUN, TORPEDO, fight, scenario, ship
from tests.games.playing import finish, move


def passes(modifier, tn):
    return float((3 @ icepool.d6 + modifier >= tn).probability(True))


def chance_of(source, fact, value):
    return fracas.odds(source, [fact], exact=True).p(fact, value)


def test_a_person_rolls_their_own_skill_in_each_of_two_roles():  # EX-R25
    sable = {"role": ["pilot", "sensors"], "piloting": 5, "condition": "injured"}
    red = ship(piloting=1, technology=3, crew={"sable": sable}, orders={"ew": "defense"})
    for options, penalty in ({}, 0), ({"double_duty": 2}, 2):
        staged = fight(red=red, blue=ship(weapons=RAIL_GUN), options=options)
        assert staged.bonuses("Evasion by red") == [5 - 1 - penalty]
        assert staged.bonuses("Electronic warfare by red") == [3 - 1 - penalty]


def test_two_people_cannot_share_a_second_role():
    with pytest.raises(fracas.BadInput, match="EX-2"):
        fracas.load(scenario(red=ship(crew={"a": {"role": ["captain", "pilot"]}, "b": {"role": "pilot"}})))


def test_the_stealth_ships_odds():  # EX-R26
    # It is swept for at Medium and at Close, and its rail gun fires in each round from that in which it shows.
    first, second = passes(2 + 1, 11 + 2 + 4), passes(2 + 1, 11 + 4)
    misses, misses_from_hiding = passes(2, 10 + 2), passes(2, 10 + 2 + 2)
    unhit = first * misses**3 + (1 - first) * (second * misses**2 + (1 - second) * misses_from_hiding)
    harmless = fracas.load("stealth-ship", set={"ships.dray.weapons": {}})
    assert chance_of(harmless, "ships.dray.hits_taken", 0) == pytest.approx(unhit)
    # The freighter's PDC reaches it only at Close, where it evades at +2.
    one_shot = {"rounds": 1, "range": "close", "ships.wraith.orders.lurk": "strike"}
    hit = chance_of(fracas.load("stealth-ship", set=one_shot), "ships.wraith.hits_taken", 1)
    assert hit == pytest.approx(1 - passes(5 + 2, 10 + 1))


def test_the_faulty_ships_odds():
    hit = 1 / 3 + 2 / 3 * (1 - passes(2, 10 + 1))
    assert chance_of("faulty-system", "ships.relic.hits_taken", 1) == pytest.approx(hit)


@pytest.mark.parametrize("dice", [1, 2, 4])
def test_a_house_rule_changes_how_many_dice_a_test_has(dice):  # EX-R1
    rules = [{"roll": roll, "dice": dice - 3} for roll in ("EX-3", "EX-21", "EX-34")]
    duel = scenario(red=ship(piloting=5, sensors=0), blue=ship(weapons=RAIL_GUN, sensors=0)) | {"house_rules": rules}
    evades = (dice @ icepool.d6 + 5 >= 10).probability(True)
    assert chance_of(duel, "ships.red.hits_taken", 0) == pytest.approx(float(evades))


def lurking():
    wraith = ship(side="blue", undetected=True, traits="stealth", weapons=TORPEDO, orders={"lurk": "close"})
    ships = {"wraith": wraith, "red": ship(weapons=RAIL_GUN | PDCS, technology=-20), "blue": ship(weapons=RAIL_GUN)}
    return scenario(rounds=2, range="long", doctrine="competent") | {"ships": ships}


@pytest.mark.parametrize("arrives", [1, 2])
def test_nothing_of_an_undetected_ship_reaches_its_enemy_or_the_public(arrives):
    hidden = fracas.load(lurking(), set={"ships.wraith.arrives": arrives, "ships.red.orders.fire": ["keel"]})
    game = Game.create(hidden, seed=1, players={"blue": "computer"})
    shown = [game.view("red").report("html"), repr(game.pending("red"))]
    shown += [
        fracas.odds(game, seat="red", trials=4, seed=1).report(),
        fracas.advise(game, seat="red", trials=2).report(),
    ]
    finish(game)
    for seat in "red", Game.SPECTATOR:
        shown += [
            game.story(seat).report("html"),
            json.dumps(game.export(seat)),
            json.dumps(game.story(seat).to_dict()),
        ]
    assert not [text for text in shown if "wraith" in text or "stealth" in text]
    assert game.story("blue").facts["ships.wraith.status"] == "undetected"
    assert game.survivors()["ships"]["wraith"]["undetected"]


def test_an_enemy_has_odds_while_the_hidden_ship_decides():
    data = scenario(red=ship(weapons=RAIL_GUN), blue=ship(), wraith=ship(side="blue", undetected=True))
    game = Game.create(data, seed=1)
    assert (game.waiting_for, game.waiting_as_seen_by("red")) == (("blue",), ())
    assert "wraith" not in fracas.odds(game, seat="red", trials=4, seed=1).report()


def test_a_ship_that_is_found_has_no_surprise():
    wraith = ship(undetected=True, weapons=RAIL_GUN, orders={"lurk": "wait"})
    found = fight({"Sweep": PASS}, blue=wraith)
    assert (found.tns("Sweep"), found.tns("Evasion by red")) == ([11], [10])
    missed = fight({"Sweep": FAIL}, blue=wraith, red=ship(weapons=RAIL_GUN))
    assert (missed.of("blue", "status"), missed.rolled("Evasion"), missed.facts["winner"]) == ("undetected", [], "red")


def about_to_lose_a_weapon(players=None):
    blue = ship(weapons={"keel": {"type": "rail-gun", "damage": "1d6+13"}}, sensors=20, orders={"fire": ["keel"]})
    red = ship(weapons=PDCS | TORPEDO, orders={"fire": [], "serious_at": 1})
    game = Game.create(scenario(red=red, blue=blue), seed=1, players=players)
    while not game.over and game.waiting_for != (None,):
        move(game)
    return game


def test_the_game_master_picks_the_weapon_that_goes_offline():  # EX-R16
    game = about_to_lose_a_weapon()
    question = game.pending(None)
    assert (question.seat, question.rule, question.default, game.pending("red")) == (
        None,
        "EX-R16",
        "weapon fore",
        None,
    )
    assert [option.answer for option in question.options] == ["weapon fore", "weapon aft", "weapon tube", "draw"]
    game.act(None, question.id, "weapon tube")
    facts = finish(game).story(None).facts
    assert (facts["ships.red.weapons.tube.offline"], facts["ships.red.weapons.fore.offline"]) == (True, False)
    assert about_to_lose_a_weapon({"red": "computer"}).over


@pytest.mark.parametrize(
    ("action", "orders", "rule"),
    [
        ("maneuver", {"range": "long"}, "EX-15"),
        ("flee", {"flee": True}, "EX-20"),
        ("burn", {"evasion_g": 2}, "EX-36"),
        ("repair", {"repair": ["sensors"]}, "EX-52"),
    ],
)
def test_a_forbidden_order_is_skipped(action, orders, rule):
    data = scenario(red=ship(losses={"sensors": 1}, orders=orders), blue=ship(weapons=RAIL_GUN))

    def kinds(**more):
        return {event.kind for event in fracas.run(data | more, seed=1).events if event.rule == rule} - {"subheading"}

    assert kinds() and "skipped" not in kinds()
    assert kinds(house_rules=[{"forbid": action}]) == {"skipped"}


@pytest.mark.parametrize(("band", "tn"), [("close", 11), ("medium", 10)])
def test_a_condition_reads_the_range(band, tn):
    data = scenario(range=band, blue=ship(weapons={"keel": {"type": "rail-gun", "traits": "point-blank"}}))
    assert chance_of(data, "ships.red.hits_taken", 0) == pytest.approx(passes(2, tn))


def test_doctrine_allows_for_traits():
    def target(traits):
        enemies = {"blue": ship(traits=traits), "green": ship(side="blue")}
        data = scenario(doctrine="competent", red=ship(weapons=RAIL_GUN), **enemies)
        return Game.create(data, seed=1).pending("red").default

    assert (target([]), target(["stealth", "maneuverable"])) == ("blue", "green")


def test_every_trait_in_the_library_can_be_fought_with():
    traits = list(library_of("fracas.rulesets.expanse").traits)
    armed = ship(weapons=RAIL_GUN | TORPEDO, traits=traits, crew={"tam": {"role": "pilot"}})
    story = fracas.run(scenario(rounds=3, doctrine="competent", red=armed, blue=armed), seed=1)
    assert {"stealth", "lumbering"} <= {reason for event in story.events for _, reason in event.modifiers}


def test_the_import_maps_the_qualities_and_flaws_that_it_knows():
    system = {
        "type": "Large",
        "hull": "2d6+1",
        "quality": "Hull plating, Stealth (II); bar",
        "flaw": "High maintenance",
    }
    draft = read_actor(json.dumps({"type": "ship", "name": "x", "system": system}).encode(), "x.json")
    assert (draft.table["traits"], draft.table["plating"]) == (["stealth", "high-maintenance"], 1)
    assert draft.not_understood == ['quality "Hull plating"', 'quality "bar"']
