"""What goes wrong with a user's input, said so that they can mend it."""

import difflib
import json
import re
from collections.abc import Iterable
from typing import NamedTuple

FieldPath = tuple[str | int, ...]

#: Explaining a fault takes time, so a file with more than this has the rest only counted.
MOST_FAULTS = 1_000
_NAMES_WORTH_LISTING = 12


class Fault(NamedTuple):
    """One thing that is wrong, with as much as is known of where."""

    cause: str
    field: FieldPath = ()
    rule: str | None = None
    file: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part)
        text = ": ".join(part for part in (place, dotted(self.field), self.cause) if part)
        return f"{text} [{self.rule}]" if self.rule else text


class BadInput(Exception):
    """Input that Fracas refuses. `faults` holds everything found wrong with it."""

    def __init__(self, *faults: Fault | str) -> None:
        self.faults = tuple(Fault(fault) if isinstance(fault, str) else fault for fault in faults)
        super().__init__(*self.faults)

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


class IllegalAnswer(BadInput):
    """An answer to a decision that the rules do not allow."""

    def __init__(self, cause: str, rule: str | None = None) -> None:
        super().__init__(Fault(cause, rule=rule))


class TooLarge(BadInput):
    """Exact odds would take more work than their budget allows."""


def untold(count: int) -> list[Fault]:
    return [Fault(f"has {count:,} more faults than are listed")] if count > 0 else []


def dotted(field: FieldPath) -> str:
    """A field as a person would point at it: `combats.raid.beams[2].at`, counting from 1."""
    text = ""
    for part in field:
        if isinstance(part, int):
            text += f"[{part + 1}]"
        else:
            text += "." + (part if re.fullmatch(r"[\w-]+", part) else json.dumps(part, ensure_ascii=False))
    return text.removeprefix(".")


def near(name: str, known: Iterable[str]) -> list[str]:
    """The known names that `name` may be a slip for, likeliest first."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    return [by_folded[match] for match in difflib.get_close_matches(name[:200].casefold(), by_folded)]


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that there is no such thing, and what there is."""
    names = list(known)
    cause = f'unknown {kind} "{name}"'
    if guesses := near(name, names):
        return f"{cause}; did you mean " + " or ".join(f'"{guess}"' for guess in guesses) + "?"
    if 0 < len(names) <= _NAMES_WORTH_LISTING:
        return f"{cause}; choose from {', '.join(names)}"
    return cause
