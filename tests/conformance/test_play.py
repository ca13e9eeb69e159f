"""Every registered rule set passes the suite that a stranger's would."""

import pytest

from fracas.testing import Conformance
from tests.conformance.specimens import RULESETS, suite_for


@pytest.mark.parametrize(
    "check", [name.removeprefix("test_") for name in vars(Conformance) if name.startswith("test_")]
)
@pytest.mark.parametrize("ruleset", RULESETS)
def test_conformance(ruleset, check):
    getattr(suite_for(ruleset)(), f"test_{check}")()
