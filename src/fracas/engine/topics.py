"""What makes two questions the same one, so that a single answer can stand for both."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, Self

from fracas.engine.asks import Ask
from fracas.engine.decisions import Decision
from fracas.engine.wording import words


@dataclass(frozen=True)
class Topic:
    """A question that comes up again and again."""

    #: Its kind: `roll-over` for the `Ask` called `RollOver`, and the rule's id for a bare `Decision`.
    name: str
    #: Whom or what it is about.
    subjects: tuple[str, ...]
    prompt: str
    #: Answers that it is known to take, as they are typed.
    answers: tuple[str, ...] = ()
    #: Whether it takes no others.
    is_closed: bool = False

    @classmethod
    def of(cls, kind: type[Ask[Any]], about: Iterable[object], prompt: str, answers: Iterable[object] = ()) -> Self:
        """For `Battle.topics`. `answers` are all that it could take; leave them out if there is no telling."""
        spelt = tuple(map(words, answers))
        return cls(_name_of(kind), tuple(map(words, about)), prompt, spelt, is_closed=bool(spelt))


def _name_of(kind: type) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", kind.__name__).lower()


def topic_of(decision: Decision[Any]) -> str:
    return decision.rule if decision.ask is None else _name_of(type(decision.ask))


def subjects_of(decision: Decision[Any]) -> tuple[str, ...]:
    """The names in an ask's fields. A field may hold a secret, so only those count that the prompt shows.

    One rule may put several bare decisions, and only their prompts tell them apart.
    """
    if decision.ask is None:
        return (decision.prompt,)
    return tuple(name for name in dict.fromkeys(_names_in(decision.ask, 2)) if mentions(decision.prompt, name))


def _names_in(value: object, depth: int) -> Iterator[str]:
    names = [field.name for field in fields(value)] if is_dataclass(value) else getattr(value, "_fields", ())
    for held in (getattr(value, name) for name in names):
        if isinstance(held, str) or isinstance(getattr(held, "name", None), str):
            yield words(held)
        elif depth > 1:
            yield from _names_in(held, depth - 1)


def mentions(text: str, name: str) -> bool:
    """As a whole word, or several."""
    return bool(name) and name in text and bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text))
