import json
import pickle

import pytest

import fracas
from fracas.scenarios.loading import from_data

CHASE = """ruleset = "medium-frontier"
phasing = "red"

[stacks.whaler]
owner = "red"
fuel = 3
cards.harpoon = { mass = 1, rad_hard = 4 }

[stacks.boat]
owner = "green"
cards.hull = { mass = 1, rad_hard = 3 }

[combats.chase]
scripted = true
ram = { whaler = "boat" }
"""


@pytest.fixture
def saved(tmp_path):
    def save(text, name="chase.toml"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return save


def refusal(source, **more):
    with pytest.raises(fracas.BadInput) as caught:
        fracas.load(source, **more)
    return caught.value.faults


def test_every_fault_is_reported_at_once_with_its_line(saved):
    text = CHASE.replace("fuel = 3", "fuell = 3").replace("rad_hard = 3", "rad_hard = -3")
    file = saved(text.replace("rad_hard = 4", "rad_hard = 4, crew = true") + 'at = "spaec"\n')
    assert [(fault.file, fault.line, fault.field[-1], fault.rule) for fault in refusal(file)] == [
        (str(file), 6, "fuell", None),
        (str(file), 11, "rad_hard", None),
        (str(file), 15, "whaler", "MF-23"),
        (str(file), 16, "at", None),
    ]
    causes = [fault.cause for fault in refusal(file)]
    assert 'did you mean "fuel"?' in causes[0]
    assert causes[1] == "should be at least 0, not -3"
    assert 'did you mean "space"?' in causes[3]


def test_a_misspelt_required_field_is_one_fault(saved):
    (fault,) = refusal(saved(CHASE.replace("phasing", "phaseing")))
    assert 'did you mean "phasing"?' in fault.cause


def test_a_missing_field_is_placed_at_its_table(saved):
    (fault,) = refusal(saved(CHASE.replace('owner = "green"\n', "")))
    assert (fault.line, fault.field, fault.cause) == (9, ("stacks", "boat", "owner"), "is required")


def test_true_is_not_a_number(saved):
    (fault,) = refusal(saved(CHASE.replace("rad_hard = 3", "rad_hard = true")))
    assert fault.cause == "should be a number, not true"


def test_keywords_and_numbers_may_be_typed_loosely(saved):
    loose = (
        CHASE.replace("medium-frontier", "Medium Frontier").replace("rad_hard = 3", 'rad_hard = "3"') + 'at = "Space"'
    )
    assert fracas.odds(saved(loose)).facts == fracas.odds(saved(CHASE)).facts


def test_json_is_the_same_data(saved):
    scenario = fracas.load(saved(CHASE))
    assert fracas.load(saved(json.dumps(scenario.data), "chase.json")) == scenario


def test_a_change_leaves_the_original_alone():
    scenario = fracas.load("raid-over-ceres")
    assert fracas.load(scenario, set={"stacks.B.fuel": 4}).data["stacks"]["B"]["fuel"] == 4
    assert scenario.data["stacks"]["B"]["fuel"] == 2.5


def test_a_slip_in_a_path_suggests_the_name_that_is_there(saved):
    (fault,) = refusal(saved(CHASE), set={"stacks.whaller.fuel": 1})
    assert 'did you mean "whaler"?' in fault.cause
    assert fault.line is None


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("raid-over-cerse", 'did you mean "raid-over-ceres"'),
        ("absent.toml", "no such file"),
        ({}, "is required: one of"),
        ({"ruleset": "expans"}, 'did you mean "expanse"'),
    ],
)
def test_what_is_no_scenario_is_refused(source, cause):
    assert cause in refusal(source)[0].cause


def test_a_scenario_from_data_reads_nothing_on_disk(saved):
    sheet = saved("name,rad_hard\nfin,2\n", "cards.csv")
    data = {**fracas.load(saved(CHASE)).data, "card_sheets": [str(sheet)]}
    with pytest.raises(fracas.BadInput, match="was not given with the scenario"):
        from_data(data, {})


def test_a_scenario_carries_its_files_to_another_process(saved):
    sheet = saved("name,rad_hard\nfin,2\n", "cards.csv")
    scenario = fracas.load(saved(CHASE), set={"card_sheets": ["cards.csv"], "stacks.boat.cards.hull": "fin"})
    sheet.unlink()
    assert fracas.odds(pickle.loads(pickle.dumps(scenario))).facts == fracas.odds(scenario).facts


def test_a_huge_number_is_given_its_own_fields_limit(saved):
    (fault,) = refusal(saved(CHASE), set={"rounds": 10**10})
    assert fault.cause == "should be at most 1000, not 10000000000"


def test_a_lost_table_is_one_fault(saved):
    (fault,) = refusal(saved(CHASE), set={"stacks": 1})
    assert fault.cause == "should be a table, not 1"
