"""What each rule set's tests give the conformance suite.

`tests/PACKAGE/cases/` holds reference cases: `NAME.toml` with `NAME.expected.json`, perhaps `NAME.story.json`, and
`illegal/NAME.toml`, whose first line is `# refuse: WORD`.

`tests/PACKAGE/specimens.py` holds:
- `random_scenario(random)`: scenario data that is small, varied and usually legal;
- `OPTIONS`: for each option, a scenario (data, path or example) in which it matters, and a value other than its own.
"""

from functools import cache
from importlib import import_module
from pathlib import Path
from random import Random

import fracas
from fracas.engine import registry

TESTS = Path(__file__).parents[1]
RULESETS = registry.ruleset_ids()
RANDOM_SCENARIOS = 40


def folder_of(ruleset):
    return TESTS / ruleset.replace("-", "_")


def specimens_of(ruleset):
    return import_module(f"tests.{folder_of(ruleset).name}.specimens")


def case_files(pattern):
    return [file for ruleset in RULESETS for file in sorted((folder_of(ruleset) / "cases").glob(pattern))]


def case_id(file):
    return file.relative_to(TESTS).as_posix().replace("_", "-")


@cache
def random_scenarios(ruleset):
    scenarios = []
    for seed in range(2 * RANDOM_SCENARIOS):
        try:
            scenarios.append(fracas.load(specimens_of(ruleset).random_scenario(Random(seed))))
        except fracas.BadInput:
            continue
        if len(scenarios) == RANDOM_SCENARIOS:
            return scenarios
    raise AssertionError(f"only {len(scenarios)} of {2 * RANDOM_SCENARIOS} random scenarios are legal")


def all_scenarios(ruleset):
    return [*map(fracas.load, registry.examples_of(ruleset).values()), *random_scenarios(ruleset)]
