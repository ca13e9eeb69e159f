"""Long work as separate tasks, which run on any core or machine, show their progress and resume."""

import hashlib
import json
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, TypedDict, TypeVar

from pydantic import TypeAdapter

from fracas.analysis.budget import Progress
from fracas.analysis.chances import Method
from fracas.analysis.workers import Jobs, WorkersLost, checked_jobs, finished
from fracas.scenarios import Scenario
from fracas.sweeps.checkpoint import Checkpoint, rules_digest

Task = TypeVar("Task")
Result = TypeVar("Result")


class Settings(TypedDict, total=False):
    """As for `odds`. `checkpoint` names a file that keeps each result as it comes, and that a later call resumes."""

    exact: bool
    trials: int | None
    precision: float | None
    seed: int | None
    jobs: Jobs
    #: A function is given a text that only the same work gives again, and names the file.
    checkpoint: str | os.PathLike[str] | Callable[[str], Path | None] | None
    progress: Progress | None


def fingerprint(scenario: Scenario) -> str:
    return _digest((scenario.data, scenario.files))


def apart(method: Method, task: object) -> Method:
    """With luck of this task's own, so that the doubts of several tasks can be added up."""
    return replace(method, seed=int(Random(f"{method.seed}/{task}").random() * 2**53))


class Worklist:
    """`subject` is all that the results depend on, but for the rules and the settings."""

    def __init__(self, ruleset: str, subject: object, settings: Settings) -> None:
        if strays := settings.keys() - Settings.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {min(strays)!r}")
        seed, file = settings.get("seed"), settings.get("checkpoint")
        self.method = Method.of(settings.get("exact", False), settings.get("trials"), settings.get("precision"), seed)
        self._jobs, self._progress = checked_jobs(settings.get("jobs", 1)), settings.get("progress")
        self._ruleset, self._rules = ruleset, rules_digest(ruleset)
        self._done: dict[str, Any] = {}
        self._expected, self._shown = 0, 0.0
        self._checkpoint = None
        job = _digest((subject, replace(self.method, seed=0)))
        if file := file(_digest((job, self._rules, seed))) if callable(file) else file:
            was_asked = seed is not None
            self._checkpoint = Checkpoint(Path(file), job, self._rules, self.method.seed, seed_was_asked_for=was_asked)
            self.method = replace(self.method, seed=self._checkpoint.seed)

    def expect(self, tasks: int) -> None:
        """For the progress of work in stages: about how many tasks there will be in all."""
        self._expected = tasks

    def results(
        self, work: Callable[[Jobs, Task], Result], tasks: Sequence[Task], kind: type[Result], stage: object = None
    ) -> list[Result]:
        """In the tasks' order. Several tasks share the cores between them, and a lone one has them all.

        A task is plain data, and is done once: `stage` tells apart different work on the same tasks.
        """
        keys, form = [json.dumps([task, stage], default=str) for task in tasks], TypeAdapter(kind)
        if self._checkpoint:
            kept = self._checkpoint.results
            self._done |= {key: form.validate_python(kept.pop(key)) for key in keys if key in kept}
        waiting = {key: task for key, task in zip(keys, tasks, strict=True) if key not in self._done}
        inner, outer = (self._jobs, 1) if len(waiting) == 1 else (1, self._jobs)
        whole = max(self._expected, len(self._done) + len(waiting))
        checked = partial(_checked, self._ruleset, self._rules, partial(work, inner))
        for (key, _), result in finished(checked, waiting.items(), outer):
            self._done[key] = result
            if self._checkpoint:
                self._checkpoint.keep(key, form.dump_python(result, mode="json"))
            if self._progress:
                self._shown = max(self._shown, len(self._done) / whole)
                self._progress(self._shown)
        return [self._done[key] for key in keys]


def _checked(ruleset: str, rules: str, work: Callable[[Task], Result], keyed: tuple[str, Task]) -> Result:
    if rules != rules_digest(ruleset):
        raise WorkersLost("a worker has another version of Fracas or of the rule set; install the same on each")
    return work(keyed[1])


def _digest(subject: object) -> str:
    return hashlib.sha256(repr(subject).encode()).hexdigest()
