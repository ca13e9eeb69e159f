"""What people are asked, and what they are shown."""

from random import Random

import pytest

import fracas
from fracas.engine.referee import Referee, SeededDice
from fracas.scenarios.loading import battle_of
from tests.medium_frontier.specimens import SECRETS
from tests.medium_frontier.tables import FACTORY, SITE, People, blue, card, crew, raygun, red, turn, unscripted

ONLY_RED = {"scripted": ["blue"]}
WALL = {"wall": blue(bricks=card(30))}
SHIP = red(5, men=crew(), jet=card(thrust=4, consumption=2, supports=["pile"]), pile=card())


def test_whole_missiles_are_offered_with_their_supports_and_fuel():
    game = People(unscripted({"ship": SHIP | {"at": "space"}}, ONLY_RED, **FACTORY), [("arrange", "done")])
    options = next(options for _, prompt, options in game.asked if "arrange" in prompt)
    assert (options[0], options[-1]) == ("done", "move")
    assert any(option.startswith("split jet, pile fuel ") for option in options)
    assert not any("men" in option for option in options)


def test_any_split_can_be_typed():
    scenario = unscripted({"ship": SHIP, **WALL}, ONLY_RED)
    assert People(scenario, [("arrange", "split Men, pile fuel 2 1/3")]).facts["stacks.ship.mass"] == 3
    for typed in "split men fuel 6", "split men fuel -1", "split bricks fuel 0", "split men, men fuel 0", "split":
        with pytest.raises(fracas.IllegalAnswer):
            People(scenario, [("arrange", typed)])


def test_stacks_can_be_formed_card_by_card():
    answers = [("arrange", "move"), ("move", "pile")]
    answers += [("arrange", "move"), ("move", "ship.fuel"), ("How much", "2 1/3")]
    answers += [("arrange", "done"), ("discard", "jet"), ("discard", "ship.fuel"), ("How much", "1")]
    ending = People(unscripted({"ship": SHIP, **WALL}, ONLY_RED), answers).facts
    assert (ending["stacks.ship.mass"], ending["cards_lost.red"], ending["cards.pile.alive"]) == (2, 1, True)


@pytest.mark.parametrize("typed", ["6", "-1", "lots"])
def test_impossible_amounts_are_refused(typed):
    with pytest.raises(fracas.IllegalAnswer):
        People(unscripted({"ship": SHIP, **WALL}, ONLY_RED), [("discard", "ship.fuel"), ("How much", typed)])


def test_jettisoning_just_before_a_burn_can_bring_a_thruster_up_to_speed():
    """MF-20: at mass 4 the jet makes 5, and is then one of two ways to fly."""
    stacks = {"dart": red(5, jet=card(thrust=4, consumption=2)), **WALL}
    answers = [("ram", "wall"), ("before its burn", "2"), ("thruster", "jet"), ("miss", "miss")]
    assert People(unscripted(stacks, ONLY_RED), answers).facts["stacks.dart.burned"] == 1


def test_jettisoning_just_before_the_roll_softens_a_ram():
    stacks = {"dart": red(5, tip=card(30)), "foe": blue(hull=card(2))}
    answers = [("ram", "foe"), ("miss", "hit"), ("before the collision", "3")]
    assert People(unscripted(stacks, ONLY_RED), answers, dice=[1]).facts["cards.hull.alive"]


def test_any_stack_may_jettison_before_the_beams_are_rolled():
    """MF-20"""
    stacks = {"ship": red(3, laser=raygun()), **WALL}
    answers = [("beam", "laser at bricks"), ("before the beams", "ship"), ("How much", "2")]
    assert People(unscripted(stacks, ONLY_RED), answers, dice=[1]).facts["stacks.ship.tanks"] == 1


def test_beams_alternate_until_both_pass_in_a_row():
    """MF-34: red's first pass does not end it, and he may answer blue's beam."""
    stacks = {"ship": red(one=raygun(), two=raygun()), "foe": blue(three=raygun(), four=raygun())}
    answers = [("beam", answer) for answer in ("pass", "three at one", "two at four", "pass", "pass")]
    game = People(unscripted(stacks), answers, dice=[6, 6])
    assert [seat for seat, prompt, _ in game.asked if "beam" in prompt] == ["red", "blue", "red", "blue", "red"]
    assert (game.facts["combats.main.blame"], game.facts["cards.four.alive"]) == ("blue", False)


def test_people_may_decline_a_written_attack_and_add_their_own():
    stacks = {"ship": red(0, "space", hull=card()), "satellite": blue(0, "space", dish=card())}
    game = People(unscripted(stacks, **FACTORY), [("attack blue", "no"), ("declare an attack", "blue space")])
    assert (game.facts["combats.main.fought"], game.facts["stacks.ship.locked"]) == (False, True)
    offers = [options for _, prompt, options in game.asked if "declare an attack" in prompt]
    assert offers == [["none", "blue site", "blue space"], ["none", "blue site"]]


def test_people_may_add_an_interrupt_and_doctrine_never_does():
    scenario = turn(
        {"builder": red(drill=card()), "owners": blue(men=crew())},
        {},
        action={"kind": "other", "needs": ["drill"]},
        **SITE,
    )
    assert People(scenario, []).facts["action.done"]
    assert not People(scenario, [("interrupt", "yes")]).facts["action.done"]


def test_a_seat_sees_no_trace_of_undeclared_orders():
    form = {"secret_weapon": {"from": "ship", "cards": ["pile"]}}
    combats = {"ambush": {"form": form}}
    battle = battle_of(fracas.load(turn({"ship": SHIP, **WALL}, combats, action={}, site={"size": 1, "claim": "blue"})))
    start = battle.state.start()

    def shown(seat):
        return str((battle.view(start, seat), list(battle.known_facts(start, seat))))

    for secret in "ambush", "secret_weapon", "claim jump":
        assert secret in shown("red")
        assert secret not in shown("blue") + shown("a spectator")


@pytest.mark.parametrize(("seat", "one", "other"), SECRETS)
def test_a_guess_sets_the_enemys_orders_aside(seat, one, other):
    def story(scenario, guessing):
        battle = battle_of(fracas.load(scenario))
        table = Referee(battle, SeededDice(1))
        for part, value in battle.guess(table, seat, Random(1)).items() if guessing else ():
            table[part] = value
        battle.fight(table)
        return [event.text for event in table.events]

    assert story(one, guessing=True) == story(other, guessing=True)
    assert story(one, guessing=False) != story(other, guessing=False)
