"""What may be asked of a battle's ending: a fact, or an expression over facts, which is a fact named by its text."""

import re
from collections.abc import Collection, Iterable, Mapping
from enum import StrEnum
from fnmatch import fnmatchcase
from functools import cached_property, partial

from fracas.analysis.derived import RESULT, derived_facts
from fracas.engine import Battle, Fact, Formula, Position, Stakes, Value
from fracas.engine.expressions import NOBODY, BadExpression, parse
from fracas.engine.stakes import DRAWN, NO_WINNER, UNFINISHED, Values, sides_of
from fracas.errors import BadInput, Fault, unknown
from fracas.files.paths import parse_value
from fracas.names import folded, respelt

_ONE_NAME = re.compile(r"[^\W\d][\w*?-]*(\.[\w*?\[\]-]+)*|\*[\w*.?-]*")
_MORE_THAN_A_WORD = re.compile(r"""[=<>()"`]|\s(and|or|if)\s""", re.IGNORECASE)
_QUOTED = re.compile("\"[^\"]*\"|'[^']*'")
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


class Vocabulary:
    """The facts that a question may name. Their values at `now` show which are numbers, truths and words."""

    def __init__(
        self, facts: Mapping[str, Fact], now: Position, sides: Iterable[str], stakes: Stakes | None = None
    ) -> None:
        self.facts, self._now, self._sides, self._stakes = facts, now, tuple(sides), stakes

    @classmethod
    def of(cls, battle: Battle, known: Mapping[str, Fact] | None = None, now: Position | None = None) -> "Vocabulary":
        sides = *battle.seats, *sides_of(battle)
        return cls(known or battle.facts(), now or battle.state.start(), sides, battle.stakes())

    def chosen(self, asked: Iterable[str] | None) -> tuple[str, ...]:
        """The names of the facts that are asked for. With None, all; a lone name with a `*` is all that it matches."""
        if asked is None:
            return tuple(self.facts)
        names: list[str] = []
        faults: list[Fault] = []
        for text in listed(asked):
            matches = [text] if text in self.facts else _matching(text, self.facts) or _matching(text, self._derived)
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
        """It reads only the battle's own facts, so it can be read in any battle that has them."""
        if text in self.facts:
            return Formula.of(text)
        names, work = self._formula(text)
        parts = {name: self._derived.get(name) or Formula.of(name) for name in names}

        def from_facts(values: Values) -> Value:
            return work({name: part.work(values) for name, part in parts.items()})

        return Formula(tuple(dict.fromkeys(name for part in parts.values() for name in part.names)), from_facts)

    def _formula(self, text: str) -> Formula:
        if (name := respelt(text.strip(), self._samples)) in self._samples:
            return Formula.of(name)
        if _ONE_NAME.fullmatch(name) and not any(_is_arithmetic_on(fact, name) for fact in self._samples):
            raise BadInput(unknown("fact", name, self._samples))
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
        known = [(name, sign) for written, sign in splits if (name := respelt(written, self._samples)) in self._samples]
        if not known:
            if splits and _ONE_NAME.fullmatch(written := splits[0][0]) and "==" not in text and "!=" not in text:
                raise BadInput(unknown("fact", written, self._samples))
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
        own = {name: fact(self._now) for name, fact in self.facts.items()}
        return own | {name: formula.work(own) for name, formula in self._derived.items()}

    @cached_property
    def _derived(self) -> dict[str, Formula]:
        derived = derived_facts(self._stakes, self.facts) if self._stakes else {}
        return {name: formula for name, formula in derived.items() if name not in self.facts}

    @cached_property
    def _words(self) -> dict[str, Collection[str]]:
        """All that a fact can be, where that is known."""
        keywords = {name: type(value) for name, value in self._samples.items() if isinstance(value, StrEnum)}
        words = {name: (*map(str, kind), NOBODY) for name, kind in keywords.items()}
        results = {RESULT: (*self._sides, UNFINISHED, DRAWN, NO_WINNER)} if RESULT in self._derived else {}
        return {**words, **results, "winner": (*self._sides, NOBODY)}


def _matching(pattern: str, names: Iterable[str]) -> list[str]:
    return [name for name in names if fnmatchcase(name, pattern)]


def _is_arithmetic_on(fact: str, text: str) -> bool:
    """Whether a text that looks like one name is arithmetic on this fact: `rounds-1`, `rounds*2`."""
    return text.startswith((f"{fact}-", f"{fact}*"))


def not_a_number(text: str, word: str) -> BadInput:
    return BadInput(f'{text} is a word, not a number: ask for a value of it, as in "{text}={word}"')


def listed(texts: Iterable[str]) -> list[str]:
    """One text is a list of one, not of its letters."""
    return [texts] if isinstance(texts, str) else list(texts)
