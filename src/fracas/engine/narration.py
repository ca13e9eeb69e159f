"""Telling the story, which can never change the battle."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from fracas.engine.blocks import Block
from fracas.engine.dice import Roll
from fracas.engine.events import Audience, only
from fracas.engine.state import Part

T = TypeVar("T")
P = ParamSpec("P")
Telling = TypeVar("Telling", bound="Teller")

_NO_CHANGE = nullcontext()


class Teller:
    """Somebody to tell. This one is deaf, as the tables that work out odds are."""

    #: Whether events go anywhere.
    listening = False

    def tell(self, rule: str, template: str, /, **fields: object) -> None:
        """Say what happened: `t.tell("MF-37", "{card} is lost", card=card)`. Users' names go in the fields."""
        return

    def retell(self, roll: Roll[Any], rule: str, seat: str | None, what: str, /, **fields: object) -> None:
        """Tell the last roll's faces again as this roll by this seat, to an audience that may know less of it.

        It takes only the effects that the audience may know of, so it should state its result and not work it out.
        """
        return

    def skip(self, rule: str, template: str, /, **fields: object) -> None:
        """Say that the battle has made an order impossible, and why."""
        return

    def skip_order(self, seat: str, rule: str, template: str, /, **fields: object) -> None:
        """The same, to its own seat alone, where orders are secret."""
        with self.heard_by(lambda: only(seat)):
            self.skip(rule, template, **fields)

    def heading(self, rule: str, template: str, /, **fields: object) -> None:
        """Begin a round, or whatever the game has in its place."""
        return

    def subheading(self, rule: str, template: str, /, **fields: object) -> None:
        """Begin a phase of a round."""
        return

    def show(self, rule: str, block: Callable[[], Block]) -> None:
        """Put a table or a drawing into the story."""
        return

    def heard_by(self, audience: Callable[[], Audience]) -> AbstractContextManager[None]:
        """Within this, rolls and events reach that audience, whatever the audience is around it."""
        return _NO_CHANGE


class Narrator(Teller, ABC):
    """A teller that can also read the battle's parts."""

    @abstractmethod
    def __getitem__(self, part: Part[T], /) -> T: ...


def narration(function: Callable[Concatenate[Telling, P], None]) -> Callable[Concatenate[Telling, P], None]:
    """Mark work that only tells. Its `Teller` or `Narrator` cannot write, roll or decide, so deaf tables skip it."""

    @wraps(function)
    def through(t: Telling, /, *args: P.args, **kwargs: P.kwargs) -> None:
        if t.listening:
            function(t, *args, **kwargs)

    return through


def narration_around(
    function: Callable[Concatenate[Telling, P], Iterator[None]],
) -> Callable[Concatenate[Telling, P], AbstractContextManager[None]]:
    """The same for a `with` block, to tell what the block has changed: look, `yield`, look again and tell."""
    around = contextmanager(function)

    @wraps(function)
    def through(t: Telling, /, *args: P.args, **kwargs: P.kwargs) -> AbstractContextManager[None]:
        return around(t, *args, **kwargs) if t.listening else _NO_CHANGE

    return through
