"""What each rule set's tests give the conformance suite.

`tests/PACKAGE/cases/` holds reference cases: `NAME.toml` with `NAME.expected.json`, perhaps `NAME.story.json`, and
`illegal/NAME.toml`, whose first line is `# refuse: WORD`.

`tests/PACKAGE/specimens.py` holds:
- `random_scenario(random)`: scenario data that is small, varied and usually legal;
- `OPTIONS`: for each option, a scenario (data, path or example) in which it matters, and a value other than its own;
- `SECRETS`: a seat and two scenarios that differ only in what it cannot know.
"""

from functools import cache
from importlib import import_module
from pathlib import Path

from fracas.engine import registry
from fracas.testing import Conformance

TESTS = Path(__file__).parents[1]
RULESETS = registry.ruleset_ids()


def folder_of(ruleset):
    return TESTS / ruleset.replace("-", "_")


def specimens_of(ruleset):
    return import_module(f"tests.{folder_of(ruleset).name}.specimens")


def case_files(pattern):
    return [file for ruleset in RULESETS for file in sorted((folder_of(ruleset) / "cases").glob(pattern))]


def case_id(file):
    return file.relative_to(TESTS).as_posix().replace("_", "-")


def suite_for(name):
    class Suite(Conformance):
        ruleset = name

        def random_scenario(self, random):
            return specimens_of(name).random_scenario(random)

        def option_specimens(self):
            return specimens_of(name).OPTIONS

        def roll_specimens(self):
            return getattr(specimens_of(name), "RARE_ROLLS", ())

        def secret_specimens(self):
            return specimens_of(name).SECRETS

    return Suite


@cache
def random_scenarios(ruleset):
    return list(suite_for(ruleset)()._random_scenarios())


@cache
def all_scenarios(ruleset):
    return list(suite_for(ruleset)()._all_scenarios())
