"""Case and spaces make no difference to a name, and a near miss is questioned where it stands."""

import copy
import pickle

import pytest

import fracas
from fracas.engine import RefersTo, registry
from fracas.names import folded, is_near_miss
from fracas.scenarios.loading import from_data
from fracas.scenarios.spelling import mentions_in, respell


def ships(*sides):
    table = {f"ship {number}": {"size": "large", "side": side} for number, side in enumerate(sides)}
    return {"ruleset": "expanse", "ships": table}


def units(ruleset, *sides):
    extras = [{"at": [3 + 5 * place, 3]} if ruleset == "infinite-frontiers" else {} for place in range(len(sides))]
    return {"ruleset": ruleset, "units": {f"u{n}": {"side": side} | extras[n] for n, side in enumerate(sides)}}


def stacks(*owners):
    table = {f"s{n}": {"owner": owner, "cards": {f"c{n}": {"rad_hard": 1}}} for n, owner in enumerate(owners)}
    return {"ruleset": "medium-frontier", "phasing": owners[0], "stacks": table}


MAKERS = {
    "expanse": ships,
    "degree-skirmish": lambda *sides: units("degree-skirmish", *sides),
    "infinite-frontiers": lambda *sides: units("infinite-frontiers", *sides),
    "medium-frontier": stacks,
}


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_a_side_is_one_however_it_is_spelt(make):
    scenario = fracas.load(make("navy", "red team ", "Red\u00a0Team", "red-team\u200b"))
    assert (scenario.seats, scenario.warnings) == (("navy", "red team"), ())
    assert pickle.loads(pickle.dumps(scenario)).seats == scenario.seats


@pytest.mark.parametrize("make", list(MAKERS.values())[:3], ids=list(MAKERS)[:3])
def test_a_near_miss_is_questioned_at_its_field(make):
    (warning,) = fracas.load(make("navy", "marines", "marines", "marins")).warnings
    assert (warning.field[1][-1], warning.field[2], '"marines"' in warning.cause) == ("3", "side", True)


def test_a_near_miss_that_spoils_a_scenario_is_blamed_for_it():
    with pytest.raises(fracas.BadInput) as refusal:
        fracas.load(stacks("white", "orange", "orange", "ornage"))
    assert [fault.field for fault in refusal.value.faults] == [("stacks", "s3", "owner")]


def test_a_stored_scenario_keeps_the_sides_that_it_was_played_with():
    assert from_data(ships("navy", "pirates", "pirates "), {}).seats == ("navy", "pirates", "pirates ")


def test_a_ship_with_no_side_gives_its_name_to_one():
    data = ships("navy", "ROCI")
    data["ships"]["Roci"] = {"size": "large"}
    assert fracas.load(data).seats == ("navy", "Roci")


@pytest.mark.parametrize("example", registry.examples())
def test_every_reference_may_be_shouted(example):
    usual = fracas.load(example)
    model = registry.ruleset(usual.ruleset).model.model_validate(data := copy.deepcopy(dict(usual.data)))
    mentions = mentions_in(model)
    names = {mention.name for mention in mentions if not isinstance(mention.role, RefersTo)}
    references = (mention for mention in mentions if getattr(mention.role, "kinds", ()) and mention.name in names)
    respell(data, model, {mention: f" {mention.name.upper()} " for mention in references})
    assert fracas.load(data).data == usual.data


def test_names_in_worded_orders_and_in_changes():
    data = units("degree-skirmish", "red", "blue")
    data["units"]["u0"] |= {"weapons": {"rifle": 3}, "orders": {"1": "attack U1 weapon=Rifle"}}
    assert list(fracas.load(data, set={"units.U1.hp": 5}).data["units"]) == ["u0", "u1"]
    data = units("infinite-frontiers", "red", "blue")
    data["units"]["u0"]["plan"] = "move U1"
    assert not fracas.load(data).warnings


def test_a_rosters_names_are_matched_too(tmp_path):
    (roster := tmp_path / "army.csv").write_text("name,side,x,y,weapons\na,red,3,3,Rifle\nb,Red,9,3,\nc,blue,9,9,\n")
    weapons = {"rifle": {"damage": 2, "range": "long"}}
    scenario = fracas.load({"ruleset": "infinite-frontiers", "roster": str(roster), "weapons": weapons})
    assert scenario.seats == from_data(scenario.data, scenario.files).seats == ("red", "blue")


def test_a_campaigns_names_are_matched_too(tmp_path):
    world = {
        "ruleset": "fan-council",
        "factions": {"north": {"allies": ["SOUTH "]}, "south": {}},
        "units": {"\u202bGuards\u202c": {"faction": "North", "hex": "0101", "fp": 5}},
        "vips": {"Duke": {"faction": " north", "hex": "0101", "unit": "guards"}},
    }
    with fracas.Campaign.create(world, tmp_path / "war.fracas") as campaign:
        assert 'allies = [\n    "south"' in campaign.export()["campaign.toml"].decode()
        orders = [{"unit": "\u202bGuards\u202c", "order": "Defend"}]
        campaign.submit("north", campaign.template("north", "csv", orders), "north.csv")


def test_names_that_differ_on_purpose_are_left_apart():
    pairs = [("Wing 1", "Wing 2"), ("team a", "team b"), ("north", "south"), ("Fleet II", "Fleet III"), ("a", "b")]
    assert not any(is_near_miss(*pair) for pair in pairs)
    assert len(set(map(folded, ["1-11", "11-1", "A", "A-", "A+"]))) == 5


def test_data_has_the_limits_of_a_file():
    doubled = ["x"]
    for _ in range(30):
        doubled = (doubled, doubled)
    endless = {}
    endless["ships"] = endless
    for extra, limit in [("x" * 2_000_001, "2 MB"), (doubled, "2 MB"), (endless, "nested"), (10**5000, "digits")]:
        with pytest.raises(fracas.BadInput, match=limit):
            fracas.load(ships("a", "b") | {"title": extra})


def test_a_flood_of_faults_is_counted_and_not_explained():
    with pytest.raises(fracas.BadInput, match="49,000 more faults"):
        fracas.load(ships("a", "b") | {f"k{number}": 1 for number in range(50_000)})


def test_a_game_takes_a_seat_in_any_case_and_spacing():
    game = fracas.Game.create("frigates-at-vesta", seed=1, players={"PRIVATEERS": "computer"})
    assert game.players["privateers"] == "computer"
    question = game.pending(" Crew")
    assert question == game.pending("crew")
    game.act("CREW", question.id, question.default)
    assert game.story("Crew").seat == game.view("Crew").seat == "crew"
    assert (
        fracas.odds(game, seat="Crew", trials=2, seed=1).facts == fracas.odds(game, seat="crew", trials=2, seed=1).facts
    )
