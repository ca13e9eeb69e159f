"""Every catalogued rule is implemented and tested, and every id that the code cites is catalogued."""

import re
from pathlib import Path

import pytest

import fracas
from fracas.engine import registry
from tests.conformance.specimens import RULESETS, TESTS

pytestmark = pytest.mark.parametrize("ruleset", RULESETS)

SOURCE = Path(fracas.__file__).parent


def ids_in(folder, catalogue):
    prefix = next(iter(catalogue.rules)).partition("-")[0]
    return {found for file in folder.rglob("*.py") for found in re.findall(rf"\b{prefix}-R?\d+\b", file.read_text())}


@pytest.mark.parametrize("folder", [SOURCE, TESTS], ids=["code", "tests"])
def test_every_rule_and_ruling_is_named(ruleset, folder):
    catalogue = registry.ruleset(ruleset).catalogue
    assert sorted({*catalogue.rules, *catalogue.rulings} - ids_in(folder, catalogue)) == []


def test_the_code_and_the_rulings_cite_only_real_rules(ruleset):
    catalogue = registry.ruleset(ruleset).catalogue
    assert ids_in(SOURCE, catalogue) <= {*catalogue.rules, *catalogue.rulings}
    assert {rule for ruling in catalogue.rulings.values() for rule in ruling.rules} <= set(catalogue.rules)
