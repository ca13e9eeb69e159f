import tomllib

import pytest
from jsonschema import Draft202012Validator

from fracas.engine import registry
from tests.conformance.specimens import RULESETS, folder_of


@pytest.mark.parametrize("ruleset", RULESETS)
def test_the_schema_takes_every_example_and_case_and_flags_slips(ruleset, cli):
    Draft202012Validator.check_schema(schema := cli("schema", ruleset).json())
    editor = Draft202012Validator(schema)
    for file in *registry.examples_of(ruleset).values(), *(folder_of(ruleset) / "cases").glob("*.toml"):
        editor.validate(data := tomllib.loads(file.read_text("utf-8")))
    assert not editor.is_valid(data | {"runds": 3})
    assert not editor.is_valid(data | {"rounds": 1001})
