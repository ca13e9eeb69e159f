"""A file of the points that are done, a line each, so that an interrupted sweep can resume."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from fracas.analysis.intervals import Estimate
from fracas.errors import BadInput, Fault
from fracas.sweeps.results import Point


def point_key(values: Any) -> str:
    return json.dumps(values, default=str)


class Checkpoint:
    """`job` identifies all that a point's result depends on but the seed, which the file remembers."""

    def __init__(self, path: Path, job: str, seed: int, *, seed_was_asked_for: bool) -> None:
        self._path = path
        self.points: dict[str, Point] = {}
        self.seed = seed
        if not path.exists() or not path.stat().st_size:
            path.write_text(json.dumps({"fracas_sweep": job, "seed": seed}), "utf-8")
            return
        head, *lines = (_parsed(line) for line in path.read_bytes().split(b"\n"))
        if head.get("fracas_sweep") != job or (seed_was_asked_for and head["seed"] != seed):
            raise BadInput(Fault("is not a checkpoint of this sweep, and is left as it is", file=str(path)))
        self.seed = head["seed"]
        for line in filter(None, lines):
            estimates = {name: Estimate(**found) for name, found in line["estimates"].items()}
            self.points[point_key(line["values"])] = Point(line["values"], estimates, line["trials"], line["error"])

    def keep(self, point: Point) -> None:
        # The break comes first, so that a line torn by a kill spoils no other.
        with self._path.open("a", encoding="utf-8") as file:
            file.write("\n" + json.dumps(asdict(point), default=str))


def _parsed(line: bytes) -> dict[str, Any]:
    try:
        found = json.loads(line)
    except ValueError:
        return {}
    return found if isinstance(found, dict) else {}
