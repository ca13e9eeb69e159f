from importlib.metadata import EntryPoint

import pytest

from fracas.engine import registry


@pytest.fixture(autouse=True)
def tug_is_installed(monkeypatch):
    tug = EntryPoint("tug", "tests.sweeps.tug:RULESET", "fracas.rulesets")
    installed = registry._entry_points() | {"tug": tug}
    monkeypatch.setattr(registry, "_entry_points", lambda: installed)
