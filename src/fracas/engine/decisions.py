"""A decision as it is put to a seat: orders, doctrine, a person and random play all answer the same object."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum
from typing import Final, Generic, TypeVar

from fracas.engine.wording import words
from fracas.errors import IllegalAnswer, unknown

T = TypeVar("T")


class NoOrder(Enum):
    NO_ORDER = "no order"


NO_ORDER: Final = NoOrder.NO_ORDER
Point = tuple[float, float]


def ordered(value: T | None) -> T | NoOrder:
    """A scenario's field as an order: one that was left out is none."""
    return NO_ORDER if value is None else value


def pieces_in(answer: object) -> tuple[str, ...]:
    """The names that an answer holds, however deep in tuples."""
    if isinstance(answer, Enum):
        return ()
    if isinstance(name := getattr(answer, "name", answer), str):
        return (name,) if name else ()
    return tuple(name for item in answer for name in pieces_in(item)) if isinstance(answer, tuple) else ()


@dataclass(slots=True)
class Decision(Generic[T]):
    """One small choice by one seat. The prompt, options and refusals may show only what that seat knows."""

    rule: str
    seat: str
    prompt: str
    #: Every legal answer or, with `parse`, a shortlist. Never empty.
    options: Callable[[], Iterable[T]]
    #: The built-in player's answer.
    doctrine: Callable[[], T]
    #: The scenario's answer, if it has one that is legal now. Nobody is then asked.
    order: T | NoOrder = NO_ORDER
    #: An answer as it is typed and stored: short, and different for each answer.
    spell: Callable[[T], str] = words
    #: An answer in plain words, for a menu.
    label: Callable[[T], str] | None = None
    #: For an attack, its chance of success; None for other answers.
    chance: Callable[[T], float | None] | None = None
    #: Reads whatever `spell` writes, for answers too many to list. It raises `IllegalAnswer`.
    parse: Callable[[str], T] | None = None
    #: What `parse` takes, such as `move X,Y`.
    hint: str = ""
    #: Whether the scenario takes doctrine's answer for granted, so that advice on it starts at a later decision.
    is_premise: bool = False
    #: The names of the shapes on the board that an answer is about, and where on the board it leads.
    pieces: Callable[[T], tuple[str, ...]] = pieces_in
    point: Callable[[T], Point | None] | None = None
    #: The `Ask` that it was made from, if any.
    ask: object = None
    #: Whether the game master takes it, if a person plays its seat. It is still stored as that seat's.
    is_game_masters: bool = False

    def unattended(self) -> T:
        """The answer when no person is asked."""
        return self.doctrine() if self.order is NO_ORDER else self.order

    def understand(self, text: str) -> T:
        """The answer that was typed or stored."""
        spelt = {self.spell(option): option for option in self.options()}
        if text in spelt:
            return spelt[text]
        alike = [key for key in spelt if key.casefold().split() == text.casefold().split()]
        if len(alike) == 1:
            return spelt[alike[0]]
        if self.parse:
            return self.parse(text.strip())
        raise IllegalAnswer(unknown("answer", text, spelt), self.rule)
