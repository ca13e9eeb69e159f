from importlib.metadata import EntryPoint

import pytest

from fracas.engine import registry


@pytest.fixture(autouse=True)
def bluff_is_installed(monkeypatch):
    bluff = EntryPoint("bluff", "tests.games.bluff:RULESET", "fracas.rulesets")
    installed = registry._entry_points() | {"bluff": bluff}
    monkeypatch.setattr(registry, "_entry_points", lambda: installed)
