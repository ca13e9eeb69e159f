"""Sections 7.6 to 7.8: the maps, moving, terrain and awareness."""

import networkx
import pytest

from fracas.rulesets.degree_skirmish.rules.maps import Map, MapKind, Spot
from fracas.rulesets.degree_skirmish.rules.terms import Reach
from tests.degree_skirmish.table import blue, chances, fight, red

RANDOM = {"terrain": "random"}


@pytest.mark.parametrize(("degree", "reach"), [(1, 0), (2, 1), (3, 3), (4, 8)])
def test_a_weapon_reaches_by_its_degree_whatever_the_mods(degree, reach):  # DS-25 DS-27 DS-R11
    ann = red(1, "attack bo mod=3", attack=degree)
    assert not fight(10, ann=ann, bo=blue(1 + reach, awareness="revealed")).skipped
    if degree < 4:
        assert "out of range" in fight(ann=ann, bo=blue(2 + reach, awareness="revealed")).skipped[0]


def test_the_ends_of_the_line_are_close_only_if_distance_wraps():  # DS-R11
    assert fight(ann=red(1), bo=blue(0)).of("bo.location", "bo.awareness.red") == (10, "fogged")
    assert fight(ann=red(1), bo=blue(0), options={"wrap_distance": True})["bo.awareness.red"] == "revealed"


def test_a_move_is_one_step_and_the_loop_takes_two_rounds():  # DS-31
    assert fight(ann=red(2, "move 0"), bo=blue(6))["ann.location"] == 3
    assert [fight(ann=red(0, "move 1"), bo=blue(6), rounds=n)["ann.location"] for n in (1, 2)] == [10, 1]


def _hex_neighbors(x, y):
    aside = x + 1 if y % 2 == 0 else x - 1
    return [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1), (aside, y - 1), (aside, y + 1)]


def _grid_neighbors(x, y):
    return [(x + a, y + b) for a in (-1, 0, 1) for b in (-1, 0, 1) if a or b]


@pytest.mark.parametrize(("kind", "around"), [(MapKind.HEX, _hex_neighbors), (MapKind.GRID, _grid_neighbors)])
def test_distance_in_two_dimensions_is_the_fewest_steps(kind, around):  # DS-1 DS-39 DS-R17
    space = Map(kind, 6, 7, 3, False, Reach.PRESENT)
    graph = networkx.Graph((spot, Spot(*n)) for spot in space.spots() for n in around(*spot) if space.holds(Spot(*n)))
    for start, lengths in networkx.all_pairs_shortest_path_length(graph):
        assert set(space.neighbors(start)) == set(graph[start])
        assert {end: space.distance(start, end) for end in lengths} == lengths


@pytest.mark.parametrize(
    ("kind", "goal", "step"), [("grid", "5,2", "3,2"), ("grid", "5,3", "3,3"), ("hex", "2,6", "2,3")]
)
def test_a_step_in_two_dimensions_keeps_to_the_straightest_way(kind, goal, step):  # DS-R17
    assert fight(ann=red("2,2", f"move {goal}"), bo=blue([9, 9]), field={"map": kind})["ann.location"] == step


def test_placement_rolls_each_coordinate_and_is_uniform_at_any_size():  # DS-29 DS-R17
    unplaced = {"ann": red(None), "engagement": False}
    assert fight(10, **unplaced, bo=blue(1))["ann.location"] == 10
    assert fight(9, 8, 5, **unplaced, bo=blue("1,1"), field={"map": "hex", "size": [4, 3]})["ann.location"] == "4,2"
    odds = chances("units.ann.location", **unplaced, bo=blue(1), field={"size": 12})
    assert odds == pytest.approx(dict.fromkeys(range(1, 13), 1 / 12))


def test_a_narrative_has_one_distance_and_everyone_in_sight():  # DS-1 DS-R17
    units = {"ann": red(None, "attack bo weapon=knife", "attack bo mod=2", weapons={"knife": 1, "gun": 3})}
    facts = fight(5, **units, bo=blue(None, hp=9), field={"map": "narrative", "distance": "far"})
    assert facts.of("bo.hp", "bo.location", "ann.awareness.blue", "engagement") == (4, "none", "revealed", "skipped")
    assert "out of range" in facts.skipped[0]


def test_positions_stack_to_two_and_are_lost_only_by_moving():  # DS-33
    ann = red(4, *["position offense"] * 3, "position defense", "recon", "evade", "attack bo", aps=6, attack=2)
    facts = fight(9, 9, 4, ann=ann, bo=blue(5, hp=9))
    assert facts.of("ann.position.offense", "ann.position.defense", "bo.hp") == (2, 1, 5)
    assert fight(ann=red(4, "position offense", "move 3", aps=3), bo=blue(5))["ann.position.offense"] == 0


@pytest.mark.parametrize(
    ("location", "axis", "attack", "defense"),
    [(1, "corrected", 2, 0), (3, "corrected", 1, 0), (7, "corrected", 0, 0), (8, "corrected", 0, 1),
     (10, "corrected", 0, 2), (10, "as-printed", 2, 0)],
)  # fmt: skip
def test_the_axis(location, axis, attack, defense):  # DS-36 DS-R18
    ann, bo = red(location, "attack bo", "defend", attack=4), blue(5, awareness="revealed")
    text = fight(10, 10, ann=ann, bo=bo, field={"terrain": "axis"}, options={"axis": axis}).text
    assert f"attacks bo: 10 at level {4 + attack}" in text
    assert f"defends: 10 at level {2 + defense}" in text


def test_a_location_gives_its_mods_and_attacks_at_the_end_of_the_round():  # DS-35 DS-R19
    facts = fight(4, 2, ann=red(2, "recon"), bo=blue(8), locations={2: {"recon": 2, "hazard": 2}})
    assert facts.of("bo.awareness.red", "ann.hp") == ("concealed", 1)


@pytest.mark.parametrize(
    ("row", "options", "effect", "size"),
    [(1, {}, "attack", 1), (4, {}, "defense", 2), (5, {}, "recon", 1), (8, {}, "evasion", 2),
     (8, {"terrain_table": "as-printed"}, "evasion", 1), (1, {"terrain_size": "degree"}, "attack", 2)],
)  # fmt: skip
def test_table_7_2(row, options, effect, size):  # DS-37 DS-R18
    assert (
        fight(3, row, ann=red(2, "move 3"), bo=blue(8), field=RANDOM, options=options)[f"ann.terrain.{effect}"] == size
    )


def test_finds_add_up_to_two_and_are_lost_on_leaving():  # DS-37
    field = RANDOM | {"terrain_effect": "hazard"}
    ann = red(2, orders={"1": ["search", "search", "search"], "2": ["move 3"]}, aps=3)
    assert fight(1, 1, 1, 2, ann=ann, bo=blue(8), field=field).of("ann.terrain.hazard", "ann.hp") == (2, 1)
    assert fight(1, 1, 1, 9, 9, ann=ann, bo=blue(8), field=field, rounds=2)["ann.terrain.hazard"] == 0


def test_units_start_revealed_only_within_close():  # DS-30
    facts = fight(ann=red(4), bo=blue(5), cy=blue(6))
    assert facts.of("ann.awareness.blue", "bo.awareness.red", "cy.awareness.red") == ("revealed", "revealed", "fogged")


def test_fog_stops_an_attack_and_concealment_hinders_it():  # DS-R12
    ann = red(1, "attack bo", attack=4)
    assert fight(ann=ann, bo=blue(6)).skipped
    assert [fight(face, ann=ann, bo=blue(6, awareness="concealed"))["bo.hp"] for face in (3, 4)] == [0, 3]


def test_recon_raises_the_nearest_hidden_enemies_one_step():  # DS-28 DS-R13
    enemies = {"far": blue(9), "seen": blue(2), "near": blue(4, awareness="concealed"), "one": blue(6), "two": blue(6)}
    facts = fight(2, ann=red(1, "recon"), **enemies)
    assert [facts[f"{name}.awareness.red"] for name in enemies] == [
        "fogged",
        "revealed",
        "revealed",
        "concealed",
        "fogged",
    ]


def test_evasion_reaches_the_fog_only_beyond_close_and_never_in_melee():  # DS-26 DS-34 DS-R13
    ann = red(4, "evade", "evade", awareness="revealed")
    assert fight(1, 2, ann=ann, bo=blue(6))["ann.awareness.blue"] == "fogged"
    assert fight(1, 2, ann=ann, bo=blue(5))["ann.awareness.blue"] == "concealed"
    assert len(fight(ann=ann, bo=blue(4)).skipped) == 2


@pytest.mark.parametrize(
    ("start", "moves", "mover", "other"),
    [(3, ["move 4"], "concealed", "concealed"), (3, ["move 5"] * 2, "revealed", "revealed"),
     (4, ["move 3"], "concealed", "revealed"), (2, ["move 3"], "fogged", "fogged")],
)  # fmt: skip
def test_moving_into_and_out_of_ambient_range(start, moves, mover, other):  # DS-32 DS-R14
    facts = fight(ann=red(start, *moves, aps=4), bo=blue(5))
    assert facts.of("ann.awareness.blue", "bo.awareness.red") == (mover, other)


@pytest.mark.parametrize(
    ("location", "option", "after"),
    [(1, "step", "concealed"), (5, "step", "revealed"), (1, "fully", "revealed"), (1, "never", "fogged")],
)
def test_an_attack_gives_the_attacker_away(location, option, after):  # DS-R15
    ann = red(location, "attack bo", attack=4, awareness="fogged")
    facts = fight(10, ann=ann, bo=blue(5, awareness="revealed"), options={"attack_reveals": option})
    assert facts["ann.awareness.blue"] == after


@pytest.mark.parametrize(("location", "ops", "shares"), [(3, 0, True), (1, 0, False), (1, {"entangled": 1}, True)])
def test_awareness_by_unit_is_pooled_within_close_or_by_entanglement(location, ops, shares):  # DS-28 DS-R12
    units = {"ann": red(location, "attack bo", attack=4, ops=ops), "spotter": red(4, ops=ops), "bo": blue(5)}
    facts = fight(*[10] * shares, **units, options={"awareness_by": "unit"})
    assert (not facts.skipped, facts["bo.awareness.red"]) == (shares, "revealed")
