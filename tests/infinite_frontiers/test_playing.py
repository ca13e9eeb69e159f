"""What a person is shown, and what the built-in player does."""

from itertools import combinations
from random import Random

import pytest

import fracas
from fracas.engine import Circle, Drawing, Label, Line
from fracas.engine.referee import Sampler
from fracas.scenarios.loading import battle_of, from_data
from tests.infinite_frontiers.playing import HIT, blue, play, red

FREE = {"plan": None, "react": None}
WALL = {"wall": {"rect": [2, 13.5, 8, 0.5], "height": 1}}


def at_first_decision(look):
    seen = []
    units = {"r": red(5, 5, talents={"athletics": 2}, **FREE), "big bad": blue(5, 25), "b": blue(34, 5)}
    play(units, terrain=WALL, answers={"IF-10": [lambda t, decision: seen.append(look(t, decision)) or "pass"]})
    return seen[0]


def test_a_move_is_described_in_full_before_it_is_made():
    label = at_first_decision(lambda t, decision: decision.label(decision.parse("move 5,20")))
    assert label == (
        "Move (1 AP) towards 5,20, stopping at 5,13, touching wall. "
        'It sees big bad (11") from heavy cover; b (29.1") from the open'
    )


def test_an_attack_shows_its_chance_and_names_may_have_spaces():
    def look(t, decision):
        order = decision.understand("Attack big bad")
        return decision.spell(order), decision.chance(order)

    assert at_first_decision(look) == ('attack "big bad"', pytest.approx(1 / 9))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("move 0,5", "no route"),
        ("move 5", "move X,Y"),
        ("move nan,1", "unknown objective or unit"),
        ("attack b", '28" away, beyond long range'),
        ("attack r", "own side"),
        ("cover", "touches no terrain"),
        ("switch axe", "unknown weapon"),
        ("atack b", 'did you mean "attack"'),
        ("", "unknown order"),
    ],
)
def test_an_illegal_answer_is_refused_with_its_cause(text, cause):
    with pytest.raises(fracas.IllegalAnswer, match=cause):
        at_first_decision(lambda t, decision: decision.understand(text))


def test_the_view_marks_the_acting_unit_and_its_reach():
    shapes = at_first_decision(lambda t, decision: t.battle.view(t, "red")[0].shapes)
    assert [shape.centre for shape in shapes if shape.title == "r is acting"] == [(5, 5)]
    farthest = {s.title: max(x for x, _ in s.points) for s in shapes if isinstance(s, Line) and s.title}
    assert farthest == {'Move: 8"': pytest.approx(13, abs=0.1), 'Sprint: 10"': pytest.approx(15, abs=0.1)}
    assert {shape.name for shape in shapes if isinstance(shape, Circle)} >= {"r", "big bad", "b"}


def test_each_round_is_drawn_with_its_own_moves_and_shots():
    game = play({"r": red(5, 5, "move 6,5", "attack b"), "b": blue(5, 15)}, successes=[HIT], rounds=2)
    drawings = [event.block for event in game.events if isinstance(event.block, Drawing)]
    lines = [[s.style for s in drawing.shapes if isinstance(s, Line) and s.title] for drawing in drawings]
    assert lines == [["move", "hit"], ["miss"]]


def test_it_goes_round_an_obstacle_for_a_shot():
    screen = {"screen": {"rect": [10, 14, 16, 1], "height": 9, "kind": "impassable"}}
    game = play({"r": red(18, 12, **FREE), "b": blue(18, 17)}, terrain=screen, rounds=2)
    assert game.of("r", "attacks") >= 1


def test_it_picks_the_target_that_it_can_hurt_most():
    units = {"r": red(5, 5, initiative=1, **FREE), "tank": blue(5, 9, armor=9), "soft": blue(5, 15)}
    assert "at soft" in play(units).told("IF-34")[0]


def test_it_draws_the_weapon_that_reaches_and_charges_with_a_blade():
    armed = play({"r": red(5, 5, weapons=["axe", "rifle"], **FREE), "b": blue(5, 25)})
    assert armed.facts["weapons.rifle.attacks"] == 1
    assert play({"r": red(5, 5, weapons=["axe"], **FREE), "b": blue(5, 12)}).of("r", "y", "attacks") == (11, 1)


def test_it_prefers_cover_and_spends_spare_ap_on_stances():
    game = play({"r": red(5, 9, **FREE), "b": blue(5, 24, weapons=["cannon"])}, terrain=WALL)
    assert game.told("IF-19") == ["r takes cover"]
    assert game.told("IF-20") == ["r goes on Overwatch"]


def test_it_climbs_for_a_better_shot():
    tower = {"tower": {"rect": [4, 6, 3, 3], "height": 4, "cover": "none"}}
    assert play({"r": red(3, 7, **FREE), "b": blue(30, 7, weapons=[])}, terrain=tower).of("r", "z") == 4


def test_it_returns_fire_but_keeps_what_its_own_turn_needs():
    def reactions(die):
        return play({"r": red(5, 5, "attack b"), "b": blue(5, 10, initiative=die, **FREE)}).of("b", "reactions")

    assert (reactions(5), reactions(2)) == (1, 0)


def test_it_fetches_an_item():
    gem = {"gem": {"at": [20, 5], "kind": "item", "vp": 3}}
    assert play({"r": red(5, 5, **FREE), "b": blue(2, 34)}, objectives=gem, rounds=3).facts["sides.red.vp"] == 3


def test_it_gives_the_bonus_where_it_buys_an_action():
    reds = {f"r{n}": red(5 + 2 * n, 5) for n in range(3)}
    game = play(reds | {"rich": blue(5, 20, initiative=5), "poor": blue(9, 20, initiative=1)}, {"losing_cap": 1})
    assert game.told("IF-14") == ["Losing Player: blue gives 1 AP to poor"]


def test_it_keeps_squads_in_formation():
    battle, random, kept = battle_of(fracas.load("crossroads", set={"rounds": 2})), Random(1), []
    for _ in range(10):
        battle.fight(t := Sampler(battle, random))
        facts = {name: fact(t) for name, fact in battle.facts().items()}
        for leader, follower in ("vega", "ash"), ("vega", "birch"), ("kade", "flint"), ("kade", "moss"):
            if {facts[f"units.{name}.state"] for name in (leader, follower)} <= {"steady", "resolve", "shaken"}:
                kept.append(facts[f"units.{follower}.squad"] == leader)
    assert sum(kept) > 0.8 * len(kept)


def test_survivors_keep_their_wounds_places_and_weapons():
    units = {
        "r": red(5, 5, "switch cannon", "move 6,5", "attack b1 b2", weapons=["axe", "cannon"]),
        "b1": blue(5, 15, mind=1, body=1, spirit=1),
        "b2": blue(8, 15, mind=8),
    }
    game = play(units, successes=[HIT])
    left = from_data(game.battle.survivors(game), {}).data["units"]
    assert list(left) == ["r", "b2"]
    assert (left["r"]["at"], left["r"]["weapons"], left["b2"]["wounds"]) == ([6, 5], ["cannon", "axe"], {"mind": 6})


def test_in_a_crowd_every_name_is_shown_and_covers_no_other():
    units = {f"trooper-{x}{y}": (red if x else blue)(17 + x, 17 + y) for x in range(4) for y in range(3)}
    game = play(units)
    shapes = game.battle.view(game, None)[0].shapes
    names = [shape for shape in shapes if isinstance(shape, Label) and shape.text in units]
    assert len(names) == len(units)
    for one, other in combinations(names, 2):
        across, up = (abs(a - b) for a, b in zip(one.centre, other.centre, strict=True))
        assert up >= one.size or across >= 0.6 * one.size * len(one.text)
