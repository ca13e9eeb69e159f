"""A battle in progress, as a value: its parts, and a trail of what the steps that are still open have done."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, StrEnum
from typing import Any, Final, NamedTuple, TypeVar, cast

from fracas.engine.decisions import Decision
from fracas.engine.state import Part, Snapshot, State
from fracas.engine.throws import Thrown
from fracas.errors import BadInput

T = TypeVar("T")

#: The name of the outermost step, and of a wait for simultaneous choices.
FIGHT, TOGETHER = "fight", "together"


class Unread(Enum):
    UNREAD = "unread"


#: The result of a decision whose answer is known only as text so far.
UNREAD: Final = Unread.UNREAD


class Did(StrEnum):
    BEGAN = "began"
    FINISHED = "finished"
    ROLLED = "rolled"
    DECIDED = "decided"
    WAITED = "waited"


class Mark(NamedTuple):
    """One thing that an open step has done. A finished step is one mark, whatever happened within it."""

    did: Did
    #: A step's name, or a question's rule and seat. No wording is part of it.
    name: str
    #: Every part's value just after it.
    values: tuple[Any, ...]
    #: What the rules were given back: a step's result, a reading or a choice.
    result: Any = None
    #: How a question was answered.
    reply: str | Thrown | None = None
    #: How many questions the battle has put by then. Simultaneous choices count as one.
    asked: int = 0
    #: For whoever keeps a record of the battle: how long the record was.
    stamp: int = 0


@dataclass(frozen=True)
class Moment:
    """Where a battle stands. `resume` fights on from it at any table, as often as is wanted."""

    #: Each `BEGAN` opens a step, which holds all the marks after it. The last mark is `WAITED`, if anybody is.
    trail: tuple[Mark, ...]
    #: Answers to what it waits for, such as the simultaneous choices that have been made so far.
    chosen: tuple[Mark, ...] = ()
    #: Whether the events between the last mark and the next have been told already.
    is_told: bool = False

    @classmethod
    def start(cls, state: State) -> "Moment":
        return cls((Mark(Did.BEGAN, FIGHT, state.start().values),))

    def __getitem__(self, part: Part[T], /) -> T:
        return cast(T, self.trail[-1].values[part.index])

    @property
    def snapshot(self) -> Snapshot:
        return Snapshot(self.trail[-1].values)

    @property
    def is_over(self) -> bool:
        return self.trail[0].did is Did.FINISHED

    @property
    def stamp(self) -> int:
        return self.trail[-1].stamp

    @property
    def depth(self) -> int:
        """How many steps are open."""
        return sum(mark.did is Did.BEGAN for mark in self.trail)

    def answered(self, rule: str, seat: str, text: str) -> "Moment":
        """With a seat's pending decision answered."""
        return replace(self, chosen=(*self.chosen, Mark(Did.DECIDED, question_name(rule, seat), (), UNREAD, text)))

    def chosen_by(self, seat: str) -> "Moment":
        """Without what other seats have chosen in secret, and not yet shown."""
        return replace(self, chosen=tuple(mark for mark in self.chosen if mark.name.partition(" ")[2] == seat))

    def cut(self, length: int) -> "Moment":
        """As it was after so many marks or, since simultaneous choices stand or fall together, a few less."""
        trail = self.trail
        while trail[length - 1].did is Did.DECIDED and trail[length - 1].asked == trail[length - 2].asked:
            length -= 1
        return Moment(trail[:length])

    def unchanged_since(self, part: Part[Any]) -> int:
        """The first mark from which a part has had its present value."""
        place, now = len(self.trail) - 1, self[part]
        while place and self.trail[place - 1].values[part.index] == now:
            place -= 1
        return place

    def with_parts(self, changes: Mapping[Part[Any], object], since: int) -> "Moment":
        """With other values in some parts, from this mark on, but not from before they took their present ones."""
        starts = {part: max(since, self.unchanged_since(part)) for part in changes}
        trail = list(self.trail)
        for place in range(min(starts.values(), default=len(trail)), len(trail)):
            values = list(trail[place].values)
            for part, value in changes.items():
                if place >= starts[part]:
                    values[part.index] = value
            trail[place] = trail[place]._replace(values=tuple(values))
        return replace(self, trail=tuple(trail))


def step_name(function: Callable[..., Any]) -> str:
    return str(getattr(function, "__name__", "step")).lstrip("_")


def question_name(rule: str, seat: str | None) -> str:
    return rule if seat is None else f"{rule} {seat}"


def meaning(text: str, decision: Decision[T]) -> T:
    """What a stored answer means. Raises `IllegalAnswer`."""
    if decision.parse:
        with suppress(BadInput):  # Far quicker than listing the options, where it serves.
            return decision.parse(text)
    return decision.understand(text)
