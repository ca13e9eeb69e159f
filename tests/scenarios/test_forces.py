"""Forces in files of their own, copies, and survivors who fight on."""

import pickle
import tomllib
from itertools import islice

import pytest
import tomli_w

import fracas
from fracas.engine import registry
from fracas.scenarios.duels import duel, sparring
from tests.conformance.specimens import random_scenarios
from tests.scenarios.test_sequels import fought

PATROL = """ruleset = "expanse"
force = "Patrol"

[traits.hot]
effects = [{ on = "hit", to = "other", status = "rattled", when = '"rattled" not in other.statuses' }]

[statuses.rattled]
effects = [{ roll = "EX-34", add = -1 }]

[ships.lead]
size = "large"
traits = ["hot"]
weapons.tube = { type = "torpedo", ammo = 4 }
crew.ines = { role = "captain", fortune = 20 }

[ships.picket]
size = "small"
count = 2
weapons.gun = "pdc"
"""
SQUAD = """ruleset = "infinite-frontiers"
force = "Squad"
weapons.rifle = { damage = 3, range = "long" }
profiles.trooper = { weapons = "rifle" }
units.sergeant = { profile = "trooper", talents = { leader = 3 }, squad = "private" }
units.private = { profile = "trooper", count = 3 }
"""
MULE = {"size": "huge", "side": "blue"}
WITH_FORCES = [name for name in registry.ruleset_ids() if registry.ruleset(name).forces]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "patrol.toml").write_text(PATROL)
    (tmp_path / "squad.toml").write_text(SQUAD)
    return tmp_path


def patrol(**more):
    return {"ruleset": "expanse", "range": "close", "forces": {"red": "patrol.toml"}, "ships": {"mule": MULE}} | more


def faults_of(source, **more):
    with pytest.raises(fracas.BadInput) as caught:
        fracas.load(source, **more)
    return caught.value.faults


def test_a_force_fights_as_if_it_were_written_in_the_scenario():
    force = tomllib.loads(PATROL)
    picket = {"size": "small", "weapons": {"gun": "pdc"}, "side": "red"}
    ships = {"lead": force["ships"]["lead"] | {"side": "red"}, "picket-1": picket, "picket-2": picket, "mule": MULE}
    inline = {"ruleset": "expanse", "range": "close", "traits": force["traits"], "statuses": force["statuses"]}
    assert fracas.run(patrol(), seed=3).events == fracas.run(inline | {"ships": ships}, seed=3).events


def test_the_scenario_has_the_last_word_on_a_force_and_on_one_copy():
    ships = {"mule": MULE, "Lead": {"weapons": {"tube": {"ammo": 1}}}, "Picket 2": {"sensors": 5}}
    found = fracas.load(patrol(ships=ships, forces={"red": {"file": "patrol.toml", "sensors": 1}})).data["ships"]
    assert found["lead"]["weapons"]["tube"] == {"type": "torpedo", "ammo": 1}
    assert [found[name]["sensors"] for name in ("lead", "picket-1", "picket-2")] == [1, 1, 5]


def test_changes_reach_into_a_force_whose_file_is_gone(folder):
    scenario = pickle.loads(pickle.dumps(fracas.load(patrol(), set={"ships.picket.sensors": 2})))
    (folder / "patrol.toml").unlink()
    ships = fracas.load(scenario, set={"ships.picket.count": 3, "ships.picket-3.sensors": 4}).data["ships"]
    assert [ship["sensors"] for name, ship in ships.items() if name.startswith("picket")] == [2, 2, 4]
    swept = fracas.sweep(scenario, {"ships.picket.count": [0, 2]}, trials=10, seed=1, jobs=1)
    assert [point.error for point in swept.points] == [None, None]


def test_a_saved_game_holds_its_own_copy(folder):
    fracas.Game.create(patrol(), "game.fracas", seed=1).close()
    (folder / "patrol.toml").unlink()
    with fracas.Game.open("game.fracas") as game:
        game.assign("red", "computer")
        game.assign("blue", "computer")
        assert "ships.picket-2.status" in game.story(None).facts


def test_two_forces_keep_apart_what_they_mean_differently(folder):
    (folder / "other.toml").write_text(PATROL.replace("add = -1", "add = -3").replace("picket", "escort"))
    data = duel("patrol.toml", "other.toml").data
    assert list(data["ships"]) == ["red-lead", "picket-1", "picket-2", "blue-lead", "escort-1", "escort-2"]
    assert data["ships"]["blue-lead"]["traits"] == ["blue-hot"]
    (trigger,) = data["traits"]["blue-hot"]["effects"]
    assert (trigger["status"], trigger["when"]) == ("blue-rattled", '"blue-rattled" not in other.statuses')
    assert data["statuses"]["blue-rattled"]["effects"][0]["add"] == -3
    assert list(duel("patrol.toml", "patrol.toml").data["traits"]) == ["hot"]


def test_a_forces_trait_does_not_replace_the_librarys_for_others(folder):
    (folder / "patrol.toml").write_text(PATROL.replace("hot", "stealth"))
    data = fracas.load(patrol(ships={"mule": MULE | {"traits": "stealth"}})).data
    assert data["ships"]["lead"]["traits"] == ["red-stealth"]
    assert data["traits"]["stealth"] != data["traits"]["red-stealth"]


def test_a_copy_is_not_taken_for_another_sides_piece():
    ships = fracas.load(patrol(ships={"picket-1": MULE})).data["ships"]
    assert {name: ship["side"] for name, ship in ships.items() if "picket" in name} == {
        "red-picket-1": "red",
        "red-picket-2": "red",
        "picket-1": "blue",
    }


@pytest.mark.parametrize(
    ("old", "new", "line", "field"),
    [
        ('"small"', '"smal"', 17, ("ships", "picket", "size")),
        ("count = 2", "count = 2\nheadcount = 0", 19, ("ships", "picket", "headcount")),
        ("count = 2", "count = 999999", 18, ("ships", "picket", "count")),
        ("count = 2", "count = true", 18, ("ships", "picket", "count")),
        ('["hot"]', '["hott"]', 12, ("ships", "lead", "traits", 0)),
        ("EX-34", "EX-99", 8, ("statuses", "rattled", "effects", 0, "roll")),
        ('force = "Patrol"', 'force = "Patrol"\nrounds = 3', 3, ("rounds",)),
        ('"expanse"', '"fan-council"', 1, ("ruleset",)),
    ],
)
def test_a_fault_is_placed_once_at_the_forces_own_line(folder, old, new, line, field):
    (folder / "patrol.toml").write_text(PATROL.replace(old, new))
    for scenario in patrol(), patrol(forces={"red": "patrol.toml", "green": "patrol.toml"}):
        assert [(fault.file, fault.line, fault.field) for fault in faults_of(scenario)] == [
            ("patrol.toml", line, field)
        ]


@pytest.mark.parametrize(
    ("written", "line"),
    [
        ('forces.red = "patrol.toml"\nships.lead.headcount = 0', 4),
        ('[forces.red]\nfile = "patrol.toml"\nheadcount = 0', 5),
        ('forces.red = "patrol.toml"\nships.picket-2.headcount = 0', 4),
        ('forces.red = "missing.toml"', 3),
        ('forces = { red = "patrol.toml", green = "patrol.toml" }\nships.lead.sensors = 1', 4),
    ],
)
def test_what_the_scenario_says_of_a_force_is_placed_in_the_scenario(folder, written, line):
    (folder / "fight.toml").write_text(f'ruleset = "expanse"\nships.mule.size = "huge"\n{written}\n')
    assert [(fault.file, fault.line) for fault in faults_of("fight.toml")] == [("fight.toml", line)]


def test_check_takes_a_force_and_run_explains(cli):
    assert cli("check", "patrol.toml", "--json").json()["seats"] == ["blue", "red"]
    assert "[forces]" in cli("run", "patrol.toml").err


def test_copies_of_a_ship_with_no_side_are_one_side():
    ships = {"pirate": {"size": "small", "count": 3}, "mule": {"size": "huge"}}
    assert fracas.load({"ruleset": "expanse", "ships": ships}).seats == ("pirate", "mule")


def test_squads_form_up_clear_of_walls_and_of_a_unit_that_has_its_place():
    forces = {"red": {"file": "squad.toml", "at": [10, 10]}, "blue": "squad.toml"}
    terrain = {"pit": {"rect": [10.6, 0, 5, 20], "height": 0, "kind": "impassable"}}
    units = {"scout": {"side": "red", "at": [10, 11.25]}}
    scenario = {"ruleset": "infinite-frontiers", "forces": forces, "terrain": terrain, "units": units}
    units = fracas.load(scenario).data["units"]
    assert units["red-sergeant"]["squad"] == ["red-private-1", "red-private-2", "red-private-3"]
    assert [units[name]["at"] for name in ("red-sergeant", "scout", "blue-sergeant")] == [
        [10, 10],
        [10, 11.25],
        [18, 33],
    ]


def test_a_forces_roster_is_found_beside_it(folder):
    (folder / "army").mkdir()
    (folder / "army/men.csv").write_text("unit,body,weapons\nvega,6,rifle\n\nweapon,damage,range\nrifle,3,long\n")
    (folder / "army/men.toml").write_text('ruleset = "infinite-frontiers"\nforce = "Men"\nroster = "men.csv"\n')
    scenario = duel("army/men.toml", "army/men.toml", set={"units.blue-vega.count": 2})
    bodies = {name: unit["body"] for name, unit in scenario.data["units"].items()}
    assert (bodies, scenario.files) == ({"red-vega": 6, "blue-vega-1": 6, "blue-vega-2": 6}, {})


def finished(scenario, seed=1):
    return fracas.Game.create(scenario, seed=seed, players=dict.fromkeys(fracas.load(scenario).seats, "computer"))


def test_a_reload_after_the_second_battle_makes_up_for_the_first_too(folder, cli):
    ships = {"mule": MULE | {"size": "titanic"}, "lead": {"losses": {"hull": 2}}}
    scenario = patrol(rounds=1, doctrine="by-the-book", ships=ships)
    for ammo in 3, 2:
        game = finished(scenario)
        force = game.survivors("Red")
        assert force["ships"]["lead"]["weapons"]["tube"]["ammo"] == ammo
        (folder / "patrol.toml").write_text(tomli_w.dumps(force))
    assert list(force["ships"]) == ["lead", "picket-1", "picket-2"]
    reloaded = game.survivors("red", after=["reload"])["ships"]["lead"]
    assert (reloaded["weapons"]["tube"]["ammo"], reloaded["losses"]) == (4, {"hull": 2})
    assert "losses" not in game.survivors("red", after=["repair"])["ships"]["lead"]
    assert "traits" not in game.survivors("blue")

    assert cli("run", "frigates-at-vesta", "--seed", 1, "--save", "game.fracas").status == 0
    side = fracas.load("frigates-at-vesta").seats[0]
    printed = cli("game", "survivors", "game.fracas", "--side", side, "--rest", "--repair", "--reload").out
    assert tomllib.loads(printed).keys() == {"ruleset", "force", "ships"}


@pytest.mark.parametrize("ruleset", WITH_FORCES)
def test_any_sides_survivors_make_a_force_that_is_legal(folder, ruleset):
    form, duels = registry.ruleset(ruleset).forces, 0
    examples = (scenario for scenario in map(fracas.load, registry.examples()) if scenario.ruleset == ruleset)
    for seed, scenario in enumerate([*islice(examples, 2), *islice(random_scenarios(ruleset), 4)]):
        facts, sequel = fought(scenario, seed)
        sides = {piece.get(form.side, name) for name, piece in sequel.data[form.pieces].items()}
        if facts["winner"] in sides and not {"attack", "morale"} & scenario.data.keys():
            force = fought(scenario, seed, facts["winner"], list(form.recovery) * (seed % 2))[1]
            for name, content in {"left.toml": force.text.encode(), **force.files}.items():
                (folder / name).parent.mkdir(exist_ok=True)
                (folder / name).write_bytes(content)
            assert sparring("left.toml").data[form.pieces].keys() > force.data[form.pieces].keys()
            duels += 1
    assert duels


def test_a_force_of_stacks_can_face_itself(folder):
    cards = "{ crew = { mass = 1, rad_hard = 4, crew = true }, gun = { mass = 1, rad_hard = 3, raygun = true } }"
    (folder / "rocket.toml").write_text(f'ruleset = "medium-frontier"\nforce = "Rocket"\nstacks.rocket.cards = {cards}')
    scenario = duel("rocket.toml", "rocket.toml")
    assert {name: stack["owner"] for name, stack in scenario.data["stacks"].items()} == {
        "red-rocket": "red",
        "blue-rocket": "blue",
    }
    assert fracas.run(scenario, seed=1).facts["combats.main.fought"]
