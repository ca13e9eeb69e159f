"""What `sweep`, `compare`, `matchups` and `points` share: their flags, and how they run, resume and report."""

import hashlib
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from fracas.analysis.workers import WorkersLost
from fracas.cli.arguments import AsJson, Effort, Force
from fracas.cli.output import progress_bar, show
from fracas.errors import BadInput
from fracas.files.writing import check_replaceable, is_unedited_picture
from fracas.sweeps.results import Study, chart_file

Facts = Annotated[
    list[str] | None,
    Parameter(help="A condition such as `winner=red`, for its chance, or any number, for its mean. May be repeated."),
]


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Flags(Effort):
    checkpoint: Annotated[Path | None, Parameter(help="Keep finished work in this file, and resume from it.")] = None
    chart: Annotated[Path | None, Parameter(help="Save a chart as .html, .svg or .png.")] = None
    force: Force = False
    format: Annotated[Literal["text", "markdown", "bbcode", "html", "csv"], Parameter(help="How to write it.")] = "text"
    as_json: AsJson = False


USUAL = Flags()


def carry_out(work: Callable[..., Study], flags: Flags, *request: object) -> None:
    """`request` is whatever else was asked for, so that two commands at once do not share a checkpoint."""
    if chart := flags.chart and chart_file(flags.chart):
        check_replaceable(chart, replace=flags.force or is_unedited_picture(chart))
    own = _OwnCheckpoint(request)
    try:
        with flags.workers() as jobs, progress_bar("Fighting") as bar:
            study = work(**flags.method, checkpoint=flags.checkpoint or own.file_for, jobs=jobs, progress=bar)
    except (KeyboardInterrupt, WorkersLost):
        if kept := flags.checkpoint or own.file:
            print(f"Interrupted. The work so far is kept in {kept}; the same command resumes.", file=sys.stderr)
        raise
    except BadInput:
        own.delete()
        raise
    if flags.format == "csv" and not flags.as_json:
        sys.stdout.write(study.to_csv())
    else:
        show(study, "text" if flags.format == "csv" else flags.format, flags.as_json)
    if chart:
        study.save_chart(chart, replace=flags.force)
    own.delete()


class _OwnCheckpoint:
    """A file in the user's cache that only the same request finds again. There is none if that cannot be written."""

    def __init__(self, request: object) -> None:
        self._request = request
        self.file: Path | None = None

    def file_for(self, work: str) -> Path | None:
        try:
            folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "fracas"
            folder.mkdir(parents=True, exist_ok=True)
        except (OSError, RuntimeError):
            return None
        name = f"sweep-{hashlib.sha256(repr((work, self._request)).encode()).hexdigest()[:16]}.jsonl"
        self.file = folder / name if os.access(folder, os.W_OK) else None
        return self.file

    def delete(self) -> None:
        if self.file:
            self.file.unlink(missing_ok=True)
