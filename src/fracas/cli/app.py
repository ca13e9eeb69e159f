"""The list of commands, and how a run ends."""

import io
import os
import sys
import time
from collections.abc import Sequence
from contextvars import ContextVar
from importlib.metadata import version

from cyclopts import App, CycloptsError, Parameter

from fracas.cli.output import complain
from fracas.errors import BadInput

BAD_INPUT = 2
INTERRUPTED = 130
#: When the command was given, in seconds since 1970. Starting up may take longer than another's whole work.
STARTED = ContextVar[float]("started")

# Named, not imported, so that one command does not pay for loading the others.
_COMMANDS = {
    "run": "run:run",
    "odds": "odds:odds",
    "sweep": "sweep:sweep",
    "compare": "balance:compare",
    "matchups": "balance:matchups",
    "points": "balance:points",
    "advise": "advise:advise",
    "play": "play:play",
    "game": "game:app",
    "report": "report:report",
    "verify": "verify:verify",
    "campaign": "campaign:app",
    "serve": "serve:serve",
    "admin": "admin:app",
    "backup": "admin:backup",
    "restore": "admin:restore",
    "check": "check:check",
    "new": "new:new",
    "rules": "rules:rules",
    "schema": "schema:schema",
    "import": "importing:app",
}

app = App(
    name="fracas",
    help="A referee for tabletop science-fiction combat.\n\nExample: `fracas run raid-over-ceres`",
    help_format="markdown",
    version=lambda: version("fracas"),
    default_parameter=Parameter(negative=(), show_default=False, json_dict=False, json_list=False),
    result_action="return_value",
    suppress_keyboard_interrupt=False,
)
app.register_install_completion_command()
for place, (name, target) in enumerate(_COMMANDS.items()):
    app.command(f"fracas.cli.{target}", name=name, sort_key=place)


def main(arguments: Sequence[str] | None = None, *, started: float | None = None) -> int:
    """Run a command and give its exit status. A command that returns nothing has succeeded."""
    STARTED.set(started or time.time())
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A report that is piped or saved is UTF-8 whatever the locale, and a plain terminal must not crash on a bar.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    try:
        status = app(arguments, exit_on_error=False, print_error=False)
        sys.stdout.flush()
    except CycloptsError as error:
        error.verbose = False
        complain(f"{error} See --help.")
        return BAD_INPUT
    except BadInput as error:
        complain(*error.faults)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more on its way out.
        return 0
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else error)
        return BAD_INPUT
    return status or 0
