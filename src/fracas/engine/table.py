"""The table: all that a rule may ask of the world. Swapping it gives the referee, exact odds or samples."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import partial, wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from fracas.engine.blocks import Block
from fracas.engine.decisions import Decision
from fracas.engine.dice import Roll
from fracas.engine.events import Audience
from fracas.engine.state import Part, Position, Tally

T = TypeVar("T")
Item = TypeVar("Item")
P = ParamSpec("P")

_NO_CHANGE = nullcontext()


class Call(NamedTuple):
    """A rule, step or query with its arguments."""

    function: Callable[..., Any]
    args: tuple[Any, ...] = ()
    kwargs: Mapping[str, Any] = {}

    def run(self, table: object) -> Any:
        return self.function(table, *self.args, **self.kwargs)

    def key(self) -> tuple[object, ...]:
        """Its identity in a memo. The types keep True from 1, and one kind of NamedTuple from another."""
        values = (*self.args, *self.kwargs.values()) if self.kwargs else self.args
        return (self.function, values, *self.kwargs, *map(type, values))


class Table(ABC):
    """Dice, decisions and somebody to tell."""

    #: Whether events go anywhere. Guard work that is done only for the telling with it.
    listening = False
    #: Whether rules, steps and queries go through `call_rule` and its kin. If not, they just run.
    memoises = False
    #: False if only orders and doctrine will answer and nobody sees the dice, so that idle steps may be left out.
    attended = True

    @abstractmethod
    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        """Have a seat (None: the game master) roll. `what` says what for, as `tell` would; the faces are added."""

    def decide(self, decision: Decision[T]) -> T:
        return decision.unattended()

    def together(self, choose: Callable[[Item], T], items: Iterable[Item]) -> list[T]:
        """Choices that are made at once and in secret. `choose` may read and decide, but not roll, write or tell."""
        return [choose(item) for item in items]

    def each(self, rule: Callable[["Table", T, Item], T], state: T, items: Iterable[Item]) -> T:
        """Pass a state through a rule once for each item. Odds merge equal states in between."""
        for item in items:
            state = rule(self, state, item)
        return state

    def repeat(self, rule: Callable[["Table", T], T], state: T, until: Callable[[T], bool]) -> T:
        """Pass a state through a rule until it is done, which luck may put off without limit."""
        while not until(state):
            state = rule(self, state)
        return state

    def tell(self, rule: str, template: str, /, **fields: object) -> None:
        """Say what happened: `t.tell("MF-37", "{card} is lost", card=card)`. Users' names go in the fields."""
        return

    def retell(self, roll: Roll[Any], rule: str, seat: str | None, what: str, /, **fields: object) -> None:
        """Tell the last roll's faces again as this roll by this seat, to an audience that may know less of it."""
        return

    def skip(self, rule: str, template: str, /, **fields: object) -> None:
        """Say that the battle has made an order impossible, and why."""
        return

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

    def call_rule(self, call: Call) -> Any:
        return call.run(self)


class Board(Table):
    """A table with the battle on it: `t[part]` reads a part and `t[part] = value` writes one."""

    @abstractmethod
    def __getitem__(self, part: Part[T], /) -> T: ...

    @abstractmethod
    def __setitem__(self, part: Part[T], value: T, /) -> None: ...

    def add(self, tally: Tally[int], amount: int = 1) -> None:
        self[tally] += amount

    def keeps(self, tally: Tally[Any]) -> bool:
        """Whether anybody wants this tally. If so a step may read it; if not, it may skip the work of filling it."""
        return True

    def lastly(self, fills: Collection[Tally[Any]], step: Callable[..., None], *args: object) -> None:
        """Run a closing step that only fills these tallies, if anybody wants one. Every battle must come this way.

        Nothing later may change what it reads, since exact odds put it off and run it on those parts alone.
        """
        if any(map(self.keeps, fills)):
            step(self, *args)

    def in_secret(
        self, choose: Callable[["Board", Item], T], act: Callable[["Board", Item, T], None], items: Iterable[Item]
    ) -> None:
        """Choose `together`, then act on each choice. No `choose` may read what another item's `act` writes."""
        items = tuple(items)
        if self.attended:
            for item, choice in zip(items, self.together(partial(choose, self), items), strict=True):
                act(self, item, choice)
        else:
            # With nobody to keep the secret from, a step for each saves branching on all the choices at once.
            for item in items:
                self.call_step(Call(_choose_and_act, (choose, act, item)))

    def call_step(self, call: Call) -> Any:
        return call.run(self)

    def call_query(self, call: Call) -> Any:
        return call.run(self)


def _choose_and_act(
    t: Board, choose: Callable[[Board, Item], T], act: Callable[[Board, Item, T], None], item: Item
) -> None:
    act(t, item, choose(t, item))


def rule(*rule_ids: str) -> Callable[[Callable[Concatenate[Table, P], T]], Callable[Concatenate[Table, P], T]]:
    """Mark a sub-rule: its result depends on its arguments and its dice alone, so odds tabulate it once."""

    def mark(function: Callable[Concatenate[Table, P], T]) -> Callable[Concatenate[Table, P], T]:
        @wraps(function)
        def through(t: Table, /, *args: P.args, **kwargs: P.kwargs) -> Any:
            return t.call_rule(Call(function, args, kwargs)) if t.memoises else function(t, *args, **kwargs)

        return through

    return mark


def step(*rule_ids: str) -> Callable[[Callable[Concatenate[Board, P], T]], Callable[Concatenate[Board, P], T]]:
    """Mark a piece of wiring that reads and writes parts. Odds merge equal battles when it returns."""

    def mark(function: Callable[Concatenate[Board, P], T]) -> Callable[Concatenate[Board, P], T]:
        @wraps(function)
        def through(t: Board, /, *args: P.args, **kwargs: P.kwargs) -> Any:
            return t.call_step(Call(function, args, kwargs)) if t.memoises else function(t, *args, **kwargs)

        return through

    return mark


def query(function: Callable[Concatenate[Position, P], T]) -> Callable[Concatenate[Position, P], T]:
    """Mark a summary of some parts. A step that asks it then depends on the summary, not on all of those parts."""

    @wraps(function)
    def through(p: Position, /, *args: P.args, **kwargs: P.kwargs) -> Any:
        if getattr(p, "memoises", False) and isinstance(p, Board):
            return p.call_query(Call(function, args, kwargs))
        return function(p, *args, **kwargs)

    return through
