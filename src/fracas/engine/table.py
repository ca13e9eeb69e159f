"""The table: all that a rule may ask of the world. Swapping it gives the referee, exact odds or samples."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import partial, wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec, Protocol, TypeVar, cast

from fracas.engine.asks import Ask, Doctrine, bare_decision, full_decision
from fracas.engine.deadline import check_deadline
from fracas.engine.decisions import Decision
from fracas.engine.dice import Modifier, Roll
from fracas.engine.effects.carriers import Carrier, Using
from fracas.engine.narration import Narrator, Teller
from fracas.engine.state import Part, Position, Tally

T = TypeVar("T")
Item = TypeVar("Item")
P = ParamSpec("P")
A = TypeVar("A", bound=Ask[Any])
Rolling = TypeVar("Rolling", bound="Table")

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


class Players(Protocol):
    def doctrine_for(self, ask: Ask[Any]) -> Doctrine: ...


class Table(Teller, ABC):
    """Dice, decisions and somebody to tell."""

    #: The battle that is being fought, which knows whose doctrine answers.
    players: Players
    #: Whether rules, steps and queries go through `call_rule` and its kin. If not, they just run.
    memoises = False
    #: False if only orders and doctrine will answer and nobody sees the dice, so that idle steps may be left out.
    attended = True

    @abstractmethod
    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        """Have a seat (None: the game master) roll. `what` says what for, as `tell` would; the faces are added."""

    def decide(self, decision: Decision[T]) -> T:
        return decision.unattended()

    def ask(self, ask: Ask[T]) -> T:
        """Have a decision taken: by the scenario's order, or else by whoever plays its seat."""
        p, doctrine = cast(Position, self), self.players.doctrine_for(ask)
        may_be_skipped = not (ask.hint or ask.is_put_when_forced) and (self.attended or not ask.is_costly)
        if may_be_skipped and len(options := ask.options(p)) == 1:
            return options[0]
        return self.decide((full_decision if self.attended else bare_decision)(p, ask, doctrine))

    def consult(self, ask: Ask[T]) -> T:
        """Doctrine's answer, with nobody asked. A step hands it to a rule, where doctrine could read no parts."""
        return self.players.doctrine_for(ask).answer(cast(Position, self), ask)

    def declines(self, *asks: Ask[Any]) -> bool:
        """Whether all of these are sure to be passed up, so that whatever only leads to them may be left out."""
        return not self.attended and all(self.players.doctrine_for(ask).declines(ask) for ask in asks)

    def offer(self, asks: Iterable[A]) -> list[tuple[A, Any]]:
        """Put decisions that may be passed up, `together`. Gives those that were taken up, with their answers."""
        put = [ask for ask in asks if not self.declines(ask) and ask.arises(cast(Position, self))]
        answered = zip(put, self.together(self.ask, put), strict=True)
        return [(ask, answer) for ask, answer in answered if answer != ask.declined]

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
            check_deadline()
            state = rule(self, state)
        return state

    def acting(
        self, actor: Carrier | None, on: Carrier | None = None, using: Using = None, **readings: object
    ) -> AbstractContextManager[None]:
        """Within this, rolls and events are this piece's doing, for the sake of traits and house rules.

        With `blindly=True` it does not know that its target is there, so nothing that it would notice comes of it.
        """
        return _NO_CHANGE

    def happens(self, event: str) -> None:
        """Set off the triggers that wait for this event, for whoever is `acting`."""
        return

    def additions(self, rule: str, seat: str | None, /, **fields: object) -> tuple[Modifier, ...]:
        """What effects add to a roll whose dice were thrown elsewhere. It takes their uses and costs."""
        return ()

    def changes(self, *rolls: str) -> bool:
        """Whether an effect may change a roll that cites one of these rules, or waits for one of these events."""
        return False

    def call_rule(self, call: Call) -> Any:
        return call.run(self)


class Board(Table, Narrator):
    """A table with the battle on it: `t[part]` reads a part and `t[part] = value` writes one."""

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

    def begin_round(self, number: int, *, is_under_way: bool = False) -> None:
        """Tell effects that a round begins, or that the battle is picked up in it and its triggers have gone off."""
        return

    def end_round(self) -> bool:
        """Let statuses wear off. True if a house rule has decided the battle, which should then end."""
        return False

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
        def through(*args: Any, **kwargs: Any) -> Any:
            t: Table = args[0]  # Here and below: to take it out of `args` and put it back would double the cost.
            return t.call_rule(Call(function, args[1:], kwargs)) if t.memoises else function(*args, **kwargs)

        return through

    return mark


def step(*rule_ids: str) -> Callable[[Callable[Concatenate[Board, P], T]], Callable[Concatenate[Board, P], T]]:
    """Mark a piece of wiring that reads and writes parts. Odds merge equal battles when it returns."""

    def mark(function: Callable[Concatenate[Board, P], T]) -> Callable[Concatenate[Board, P], T]:
        @wraps(function)
        def through(*args: Any, **kwargs: Any) -> Any:
            t: Board = args[0]
            check_deadline()
            return t.call_step(Call(function, args[1:], kwargs)) if t.memoises else function(*args, **kwargs)

        return through

    return mark


def shortcut(
    quick: Callable[Concatenate[Rolling, P], T], *, without: tuple[str, ...] = (), only_when_tabulating: bool = False
) -> Callable[[Callable[Concatenate[Rolling, P], T]], Callable[Concatenate[Rolling, P], T]]:
    """Let odds run `quick` in this function's place. It gives the same results, as often, with other dice.

    `without` names the rolls and events that it leaves out. It is not taken where an effect bears on one of them.
    """

    def mark(function: Callable[Concatenate[Rolling, P], T]) -> Callable[Concatenate[Rolling, P], T]:
        @wraps(function)
        def through(*args: Any, **kwargs: Any) -> T:
            t: Table = args[0]
            is_taken = not t.attended and (t.memoises or not only_when_tabulating) and not t.changes(*without)
            return (quick if is_taken else function)(*args, **kwargs)

        return through

    return mark


def query(function: Callable[Concatenate[Position, P], T]) -> Callable[Concatenate[Position, P], T]:
    """Mark a summary of some parts. A step that asks it then depends on the summary, not on all of those parts."""

    @wraps(function)
    def through(*args: Any, **kwargs: Any) -> Any:
        if getattr(p := args[0], "memoises", False) and isinstance(p, Board):
            return p.call_query(Call(function, args[1:], kwargs))
        return function(*args, **kwargs)

    return through
