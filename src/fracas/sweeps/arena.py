"""Where any two of some forces can be fought, on any machine."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import permutations
from pathlib import Path

from fracas.analysis.chances import Method, scenario_odds
from fracas.analysis.workers import Jobs, WorkersLost
from fracas.engine import Context, registry
from fracas.errors import BadInput, Fault
from fracas.files.documents import parse_document
from fracas.files.text import read_bytes
from fracas.scenarios import Scenario, Source, load
from fracas.scenarios.duels import SIDES, ForceFile, duel, duel_among
from fracas.scenarios.force_files import FORCE, Force, read_force
from fracas.scenarios.loading import among, with_files
from fracas.scenarios.patterns import is_pattern
from fracas.sweeps.survey import first_legal, reason_of
from fracas.sweeps.worklist import fingerprint

MAX_FORCES = 40


@dataclass(frozen=True)
class Result:
    """Of one force as red against another as blue. If that is illegal, `error` says why."""

    red_wins: float = 0.0
    blue_wins: float = 0.0
    #: None if it is exact.
    trials: int | None = None
    error: str | None = None

    @property
    def score(self) -> float:
        """Red's: 1 for a win, and a half for a battle that neither wins."""
        return min(1.0, max(0.0, (1 + self.red_wins - self.blue_wins) / 2))


@dataclass(frozen=True)
class Arena:
    """It carries every file that the forces need."""

    ruleset: str
    #: A duel, whose forces are swapped for others.
    _template: Scenario
    _files: Mapping[str, bytes]
    _changes: Mapping[str, object]

    def identity(self) -> object:
        return fingerprint(self._template), self._files, self._changes

    def duel(self, red: str, blue: str, more_files: Mapping[str, bytes] | None = None) -> Scenario:
        files = {f"forces.{side}.file": file for side, file in zip(SIDES, (red, blue), strict=True)}
        return load(with_files(self._template, {**self._files, **(more_files or {})}), set={**files, **self._changes})

    def fight(
        self, red: str, blue: str, method: Method, jobs: Jobs, more_files: Mapping[str, bytes] | None = None
    ) -> Result:
        try:
            odds = scenario_odds(self.duel(red, blue, more_files), ["winner"], method, jobs=jobs)
        except WorkersLost:
            raise
        except BadInput as refusal:
            return Result(error=reason_of(refusal))
        return Result(odds.p("winner", SIDES[0]), odds.p("winner", SIDES[1]), odds.trials)


def muster(
    files: Iterable[ForceFile],
    arena: Source | None,
    changes: Mapping[str, object] | None,
    given: Mapping[str, bytes] | None = None,
) -> tuple[Arena, dict[str, Force]]:
    """The forces, by the names that the arena knows their files by. Each has its file's name for its side."""
    typed = [os.fspath(file) for file in ([files] if isinstance(files, str | os.PathLike) else files)]
    paths = {Path(file).resolve().as_posix() if given is None else file: file for file in typed}
    if given is not None and arena is not None:
        raise BadInput("forces that are given as bytes fight in the plain arena, which `set` can change")
    if not typed or len(typed) > MAX_FORCES:
        raise BadInput(f"name from 1 to {MAX_FORCES} force files, not {len(typed)}")
    if len(paths) < len(typed):
        raise BadInput("a force's file is named twice")
    read: dict[str, bytes] = {}

    def read_file(name: str) -> bytes:
        return read.setdefault(name, read_bytes(Path(paths.get(name, name))) if given is None else among(given)(name))

    documents = {path: parse_document(read_file(path), file) for path, file in paths.items()}
    if stray := next((each for each in documents.values() if FORCE not in each.data), None):
        raise BadInput(Fault('is not a force, whose file has a line such as force = "Third Fleet"', file=stray.file))
    if not isinstance(named := documents[next(iter(paths))].data.get("ruleset"), str):
        raise BadInput(Fault("is required", ("ruleset",), file=typed[0]))
    ruleset, stems = registry.ruleset_id(named), [Path(path).stem for path in paths]
    sides = [stem if stems.count(stem) == 1 else f"{stem}-{place}" for place, stem in enumerate(stems, start=1)]
    forces = {
        path: read_force(document, side, ruleset, Path(path).parent.as_posix(), Context(read_file))
        for side, (path, document) in zip(sides, documents.items(), strict=True)
    }
    plain = {path: value for path, value in (changes or {}).items() if not is_pattern(path)}
    set_up = partial(duel, arena=arena, set=plain) if given is None else partial(duel_among, given, set=plain)
    pairs = permutations(typed, 2) if len(typed) > 1 else [(typed[0], typed[0])]
    return Arena(ruleset, first_legal(lambda pair: set_up(*pair), pairs), read, dict(changes or {})), forces
