"""A file of the points that are done, a line each, so that an interrupted sweep can resume."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

from fracas.analysis.intervals import Estimate
from fracas.engine import registry
from fracas.errors import BadInput, Fault
from fracas.sweeps.results import Point

_SHARED_PACKAGES = "fracas.engine", "fracas.analysis", "fracas.scenarios", "fracas.files", "fracas.sweeps"


@cache
def rules_digest(ruleset: str) -> str:
    """Changes with any of the code that a sweep's figures come from. A version number would miss a mended rule."""
    digest = hashlib.sha256()
    for package in registry.ruleset(ruleset).package, *_SHARED_PACKAGES:
        for file in _sources(files(package)):
            digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def _sources(folder: Traversable) -> Iterator[Traversable]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if not entry.is_dir():
            yield from [entry] if entry.name.endswith((".py", ".toml", ".json", ".csv")) else []
        elif entry.name != "examples" and not entry.name.startswith((".", "__")):
            yield from _sources(entry)


def point_key(values: Mapping[str, Any], asked: Sequence[str]) -> str:
    return json.dumps([values, asked], default=str)


class Checkpoint:
    """`job` identifies all that a point's result depends on but the rules and the seed, which the file remembers."""

    def __init__(self, path: Path, job: str, rules: str, seed: int, *, seed_was_asked_for: bool) -> None:
        self._path = path
        self.points: dict[str, Point] = {}
        self.seed = seed
        if not path.exists() or not path.stat().st_size:
            path.write_text(json.dumps({"fracas_sweep": job, "rules": rules, "seed": seed}), "utf-8")
            return
        head, *lines = (_parsed(line) for line in path.read_bytes().split(b"\n"))
        if head.get("fracas_sweep") != job or (seed_was_asked_for and head["seed"] != seed):
            raise BadInput(Fault("is not a checkpoint of this sweep, and is left as it is", file=str(path)))
        if head.get("rules") != rules:
            cause = "was made before the rules or Fracas changed, so its figures may be wrong; delete it to start again"
            raise BadInput(Fault(cause, file=str(path)))
        self.seed = head["seed"]
        for line in filter(None, lines):
            estimates = {name: Estimate(**found) for name, found in line["estimates"].items()}
            point = Point(line["values"], estimates, line["trials"], line["error"])
            self.points[point_key(point.values, line["asked"])] = point

    def keep(self, point: Point, asked: Sequence[str]) -> None:
        # The break comes first, so that a line torn by a kill spoils no other.
        with self._path.open("a", encoding="utf-8") as file:
            file.write("\n" + json.dumps(asdict(point) | {"asked": asked}, default=str))


def _parsed(line: bytes) -> dict[str, Any]:
    try:
        found = json.loads(line)
    except ValueError:
        return {}
    return found if isinstance(found, dict) else {}
