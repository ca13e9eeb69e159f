"""A table that watches for the slips that would give wrong odds without any error."""

from collections.abc import Callable, Collection, Iterable
from random import Random
from typing import Any, TypeVar

from fracas.engine import Battle, Board, Part, Tally
from fracas.engine.referee import Sampler
from fracas.engine.table import Call

T = TypeVar("T")
Item = TypeVar("Item")


class Vigilant(Sampler):
    """Use one for several battles, since odds confuse the values of one with those of another."""

    memoises = True

    def __init__(self, battle: Battle, random: Random) -> None:
        super().__init__(battle, random)
        self._battle = battle
        self._seen: dict[tuple[object, object], object] = {}
        #: The parts that the closing step in hand has read, and those that finished ones have.
        self._read: set[Part[Any]] | None = None
        self._settled: set[Part[Any]] = set()

    def fight_afresh(self) -> None:
        self.values, self._settled = list(self._battle.state.start().values), set()
        self._battle.fight(self)

    def __getitem__(self, part: Part[T], /) -> T:
        if self._read is not None:
            self._read.add(part)
        return super().__getitem__(part)

    def __setitem__(self, part: Part[T], value: T, /) -> None:
        self._note(part, part.name, value)
        if self._read is not None:
            assert isinstance(part, Tally), f"a closing step may write only tallies, not {part.name}"
        elif part in self._settled:
            assert value == self.values[part.index], f"{part.name} changes after a closing step has read it"
        super().__setitem__(part, value)

    def call_step(self, call: Call) -> Any:
        name = getattr(call.function, "__name__", "a step")
        self._note((call.function, "arguments"), f"the arguments of {name}", *call.args, *call.kwargs.values())
        self._note(call.function, f"the result of {name}", result := call.run(self))
        return result

    call_rule = call_query = call_step

    def _note(self, place: object, name: str, *values: object) -> None:
        """Odds tell equal values apart by their own types, but not by the types of what they hold."""
        try:
            earlier = self._seen.setdefault((place, (*values, *map(type, values))), values)
        except TypeError as error:
            raise AssertionError(f"{name} must be immutable and hashable: {error}") from None
        assert _are_alike(earlier, values), f"odds cannot tell {earlier} from {values} in {name}"

    def lastly(self, fills: Collection[Tally[Any]], step: Callable[..., None], *args: object) -> None:
        self._read = set()
        step(self, *args)
        self._settled, self._read = self._settled | self._read, None

    def in_secret(
        self, choose: Callable[[Board, Item], T], act: Callable[[Board, Item, T], None], items: Iterable[Item]
    ) -> None:
        items = tuple(items)
        at_once = [choose(self, item) for item in items]
        for item, choice in zip(items, at_once, strict=True):
            assert choose(self, item) == choice, "a secret choice depends on what another's act has written"
            act(self, item, choice)


def _are_alike(one: object, other: object) -> bool:
    """Of two equal values: whether no truth stands for a number, and no kind of NamedTuple for another."""
    if one is other:
        return True
    if isinstance(one, tuple) and isinstance(other, tuple):
        return type(one) is type(other) and all(map(_are_alike, one, other))
    return isinstance(one, bool) == isinstance(other, bool)
