import json
from typing import NamedTuple

import pytest
from hypothesis import settings

from fracas.cli import main

settings.register_profile("fracas", derandomize=True, database=None, deadline=None)
settings.load_profile("fracas")


class CommandResult(NamedTuple):
    status: int
    out: str
    err: str

    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))


@pytest.fixture
def cli(capsys):
    """Runs the `fracas` command in this process."""

    def run(*arguments):
        return CommandResult(main([str(argument) for argument in arguments]), *capsys.readouterr())

    return run
