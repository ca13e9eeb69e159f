"""What commands print: reports and JSON on standard output, and all else on standard error."""

import json
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from fracas.reports import Document, Format, Reportable, document_of, render
from fracas.reports.document import printable

_QUIET_SECONDS = 1.0
_MOST_COMPLAINTS = 200


def show(result: Reportable, format: Format = "text", as_json: bool = False) -> None:
    if as_json:
        print_json(result.to_dict())
    else:
        print_document(document_of(result), format)


def say(text: str) -> None:
    print(printable(text), flush=True)


def print_json(data: object) -> None:
    print(json.dumps(data))


def print_document(document: Document, format: Format = "text") -> None:
    if format == "text" and sys.stdout.isatty():
        from fracas.reports import text

        colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        sys.stdout.write(text.render(document, width=shutil.get_terminal_size().columns, colour=colour))
    else:
        sys.stdout.write(render(document, format))


def complain(*faults: object, kind: str = "error") -> None:
    for fault in faults[:_MOST_COMPLAINTS]:
        print(printable(f"{kind}: {fault}"), file=sys.stderr)
    if len(faults) > _MOST_COMPLAINTS:
        print(f"and {len(faults) - _MOST_COMPLAINTS:,} more", file=sys.stderr)


def warn(*faults: object) -> None:
    complain(*faults, kind="warning")


@contextmanager
def progress_bar(task: str) -> Iterator[Callable[[float], None] | None]:
    """A bar that appears, on a terminal only, once the work has proved to be long."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False, auto_refresh=False)
    line, started = bar.add_task(task, total=1), time.monotonic()

    def advance(share: float) -> None:
        bar.update(line, completed=share)
        if time.monotonic() - started > _QUIET_SECONDS:
            bar.start()
            bar.refresh()

    try:
        yield advance
    finally:
        if bar.live.is_started:
            bar.stop()
