"""A file of the tasks that are done, a line each, so that interrupted work can resume."""

import json
from pathlib import Path
from typing import Any

from fracas.engine import registry
from fracas.errors import BadInput, Fault
from fracas.files.digests import source_digest

_SHARED_PACKAGES = "fracas.engine", "fracas.analysis", "fracas.scenarios", "fracas.files", "fracas.sweeps"


def rules_digest(ruleset: str) -> str:
    """Changes with any of the code that a sweep's figures come from."""
    return source_digest(registry.ruleset(ruleset).package, *_SHARED_PACKAGES)


class Checkpoint:
    """`job` identifies all that a result depends on but the rules and the seed, which the file remembers."""

    def __init__(self, path: Path, job: str, rules: str, seed: int, *, seed_was_asked_for: bool) -> None:
        self._path = path
        #: As JSON has them, by their tasks' keys.
        self.results: dict[str, Any] = {}
        self.seed = seed
        if not path.exists() or not path.stat().st_size:
            path.write_text(json.dumps({"fracas_sweep": job, "rules": rules, "seed": seed}), "utf-8")
            return
        head, *lines = (_parsed(line) for line in path.read_bytes().split(b"\n"))
        if head.get("fracas_sweep") != job or (seed_was_asked_for and head["seed"] != seed):
            raise BadInput(Fault("is not a checkpoint of this work, and is left as it is", file=str(path)))
        if head.get("rules") != rules:
            cause = "was made before the rules or Fracas changed, so its figures may be wrong; delete it to start again"
            raise BadInput(Fault(cause, file=str(path)))
        self.seed = head["seed"]
        self.results = {line["task"]: line["result"] for line in lines if {"task", "result"} <= line.keys()}

    def keep(self, key: str, result: object) -> None:
        # The break comes first, so that a line torn by a kill spoils no other.
        with self._path.open("a", encoding="utf-8") as file:
            file.write("\n" + json.dumps({"task": key, "result": result}))


def _parsed(line: bytes) -> dict[str, Any]:
    try:
        found = json.loads(line)
    except ValueError:
        return {}
    return found if isinstance(found, dict) else {}
