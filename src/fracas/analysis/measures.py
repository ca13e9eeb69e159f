"""Questions about a fact: whether it meets a condition (`winner=red`, `rounds<=3`), or how large it is (`rounds`)."""

import operator
import re
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from fracas.engine import Value
from fracas.errors import BadInput, unknown
from fracas.files.paths import parse_value

_ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}


class Measure(NamedTuple):
    fact: str
    #: Empty for the fact's own size.
    relation: str = ""
    typed: str = ""

    def __str__(self) -> str:
        return "".join(self)

    def of(self, value: Value) -> float:
        """1 or 0 for a condition or a yes-or-no fact; otherwise the number itself."""
        if not self.relation:
            if isinstance(value, str):
                raise BadInput(
                    f'{self.fact} is a word, not a number: ask for a value of it, as in "{self.fact}={value}"'
                )
            return value
        if isinstance(value, str):
            return self.relation not in _ORDERINGS and self._names(value) == (self.relation == "=")
        wanted = parse_value(self.typed.lower())
        if self.relation in _ORDERINGS:
            return _is_number(value) and _ORDERINGS[self.relation](value, wanted)
        wanted = {"yes": True, "no": False}.get(wanted, wanted) if isinstance(value, bool) else wanted
        return same_value(value, wanted) == (self.relation == "=")

    def _names(self, word: str) -> bool:
        return word in (self.typed, self.typed.strip("\"'"))


def parse_measure(text: str, facts: Collection[str], seats: Collection[str]) -> Measure:
    measure = _split(text, facts, seats)
    if measure.fact not in facts:
        raise BadInput(unknown("fact", measure.fact, facts))
    if measure.relation in _ORDERINGS and not _is_number(parse_value(measure.typed)):
        raise BadInput(f'"{text}" should compare {measure.fact} with a number')
    if measure.fact == "winner" and measure.relation and not any(map(measure._names, (*seats, "none"))):
        raise BadInput(unknown("winner", measure.typed, [*seats, "none"]))
    return measure


def _split(text: str, facts: Collection[str], seats: Collection[str]) -> Measure:
    """Users' names may hold signs of their own, so the relation is the one that follows a fact's whole name."""
    if text.strip() in facts:
        return Measure(text.strip())
    readings = []
    for sign in re.finditer(r"(?=(>=|<=|!=|=|>|<)(.*))", text, re.DOTALL):
        typed = sign[2].strip()
        typed = typed if typed in seats else typed.removeprefix("=").strip()
        readings.append(Measure(text[: sign.start()].strip(), sign[1], typed))
    known = [reading for reading in readings if reading.fact in facts]
    return max(known, key=lambda reading: len(reading.fact)) if known else next(iter(readings), Measure(text))


def same_value(one: object, other: object) -> bool:
    """2 is 2.0, but true is not 1."""
    return one == other and isinstance(one, bool) == isinstance(other, bool)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
