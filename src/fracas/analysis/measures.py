"""What may be asked of a battle's ending: a fact, or an expression over facts, which is a fact named by its text."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from enum import StrEnum
from fnmatch import fnmatchcase
from functools import cached_property, partial
from typing import Any, NamedTuple

from fracas.engine import Battle, Fact, Position, Value, query
from fracas.engine.expressions import NOBODY, BadExpression, parse
from fracas.errors import BadInput, unknown
from fracas.files.paths import parse_value
from fracas.names import folded, respelt

_ONE_NAME = re.compile(r"[^\W\d][\w*?-]*(\.[\w*?\[\]-]+)*|\*[\w*.?-]*")
_MORE_THAN_A_WORD = re.compile(r"""[=<>()"`]|\s(and|or|if)\s""", re.IGNORECASE)
_QUOTED = re.compile("\"[^\"]*\"|'[^']*'")
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
# So that 0.1 + 0.2 and 0.3 are one outcome.
_DECIMALS = 9


class Formula(NamedTuple):
    """A value that is worked out from these facts."""

    names: tuple[str, ...]
    work: Callable[[Mapping[str, Any]], Value]

    def read(self, facts: Mapping[str, Fact], p: Position) -> Value:
        # All are read, even where the first settles it, since a fact must read its tallies at every ending.
        value = self.work({name: _value_of(p, facts[name]) for name in self.names})
        return round(value, _DECIMALS) + 0.0 if isinstance(value, float) else value


@query
def _value_of(p: Position, fact: Fact) -> Value:
    return fact(p)


class Vocabulary:
    """The facts that a question may name. Their values at `now` show which are numbers, truths and words."""

    def __init__(self, facts: Mapping[str, Fact], now: Position, sides: Iterable[str]) -> None:
        self.facts, self._now, self._sides = facts, now, tuple(sides)

    @classmethod
    def of(cls, battle: Battle, known: Mapping[str, Fact] | None = None, now: Position | None = None) -> "Vocabulary":
        return cls(known or battle.facts(), now or battle.state.start(), (*battle.seats, *sides_of(battle)))

    def chosen(self, asked: Iterable[str] | None) -> tuple[str, ...]:
        """The names of the facts that are asked for. With None, all; a lone name with a `*` is all that it matches."""
        if asked is None:
            return tuple(self.facts)
        names, faults = [], []
        for text in listed(asked):
            matches = [text] if text in self.facts else [name for name in self.facts if fnmatchcase(name, text)]
            try:
                self.formula(matches[0] if matches else text)
            except BadInput as refusal:
                faults += refusal.faults
            names += matches or [text]
        if faults:
            raise BadInput(*faults)
        return tuple(dict.fromkeys(names))

    def fact(self, text: str) -> Fact:
        return self.facts.get(text) or partial(self.formula(text).read, self.facts)

    def formula(self, text: str) -> Formula:
        if (name := respelt(text.strip(), self.facts)) in self.facts:
            return Formula((name,), lambda values: values[name])
        if _ONE_NAME.fullmatch(name) and not any(_is_arithmetic_on(fact, name) for fact in self.facts):
            raise BadInput(unknown("fact", name, self.facts))
        try:
            return self._short_form(text.strip()) or self._expression(text)
        except BadExpression as error:
            raise BadInput(f"in `{text}`, {error}") from None

    def measure(self, text: str) -> Formula:
        """A condition, for its chance, or a number, for its mean."""
        formula = self.formula(text)
        if isinstance(word := formula.read(self.facts, self._now), str):
            raise not_a_number(text, next(iter(self._words.get(text, ())), word))
        return formula

    def _expression(self, text: str) -> Formula:
        expression = parse(text, self._samples, self._words)
        return Formula(expression.names, lambda values: expression.value(values.__getitem__))

    def _short_form(self, text: str) -> Formula | None:
        """`winner=red` and `winner!=red`, which need no quotes. Users' names may hold signs of their own."""
        splits = [(text[: sign.start()].strip(), sign) for sign in re.finditer("!=|(?<![!<>])=", text)]
        known = [(name, sign) for written, sign in splits if (name := respelt(written, self.facts)) in self.facts]
        if not known:
            if splits and _ONE_NAME.fullmatch(written := splits[0][0]) and "==" not in text and "!=" not in text:
                raise BadInput(unknown("fact", written, self.facts))
            return None
        name, sign = max(known, key=lambda split: len(split[0]))
        typed = text[sign.end() :].strip()
        if typed not in self._sides:
            typed = typed.removeprefix("=").strip()
            if quoted := _QUOTED.fullmatch(typed):
                if text.startswith("==", sign.start()) or sign[0] == "!=":
                    return None
                typed = quoted[0][1:-1]
        if (wanted := self._value_typed(name, typed)) is None:
            return None
        samples = {"fact": self._samples[name], "value": wanted}
        compare = parse("fact == value" if sign[0] == "=" else "fact != value", samples).value
        return Formula((name,), lambda values: compare({"fact": values[name], "value": wanted}.__getitem__))

    def _value_typed(self, name: str, typed: str) -> Value | None:
        """None where it is no plain value of this fact, and so is left to be read as an expression."""
        sample, words = self._samples[name], self._words.get(name, ())
        if typed in self._sides and isinstance(sample, str):
            return typed
        if isinstance(sample, bool):
            return _TRUTHS.get(typed.lower())
        if not words and type(number := parse_value(typed)) in (int, float):
            return typed if isinstance(sample, str) and sample != NOBODY else number
        if not isinstance(sample, str):
            return NOBODY if typed == NOBODY else None
        is_in_a_name = any(f".{typed}." in fact for fact in self.facts)
        is_more = _MORE_THAN_A_WORD.search(typed) or isinstance(self._samples.get(typed), str)
        if not typed or (is_more and not is_in_a_name):
            return None
        if words and folded(typed) not in map(folded, words):
            raise BadInput(unknown(name, typed, dict.fromkeys(words)))
        return typed

    @cached_property
    def _samples(self) -> dict[str, Value]:
        return {name: fact(self._now) for name, fact in self.facts.items()}

    @cached_property
    def _words(self) -> dict[str, Collection[str]]:
        """All that a fact can be, where that is known."""
        keywords = {name: type(value) for name, value in self._samples.items() if isinstance(value, StrEnum)}
        words = {name: (*map(str, kind), NOBODY) for name, kind in keywords.items()}
        return {**words, "winner": (*self._sides, NOBODY)}


def _is_arithmetic_on(fact: str, text: str) -> bool:
    """Whether a text that looks like one name is arithmetic on this fact: `rounds-1`, `rounds*2`."""
    return text.startswith((f"{fact}-", f"{fact}*"))


def not_a_number(text: str, word: str) -> BadInput:
    return BadInput(f'{text} is a word, not a number: ask for a value of it, as in "{text}={word}"')


def sides_of(battle: Battle) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(battle.side_of, battle.seats)))


def listed(texts: Iterable[str]) -> list[str]:
    """One text is a list of one, not of its letters."""
    return [texts] if isinstance(texts, str) else list(texts)
