"""What changes in a battle, kept as separate parts so that the engine can see which ones a step touches."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar, cast

from fracas.engine.memos import Memos

T = TypeVar("T")


@dataclass(frozen=True, eq=False, slots=True)
class Part(Generic[T]):
    """The key to one changing value, which must be immutable and hashable: `t[ship.damage]`."""

    name: str
    initial: T
    index: int


@dataclass(frozen=True, eq=False, slots=True)
class Tally(Part[T]):
    """A part that rules write and only facts and reports read. Odds keep it only if an asked fact needs it.

    A fact that reads a tally must read it at every ending, and at the start.
    """

    #: The tallies that it is worked out from, which are kept whenever it is.
    needs: tuple["Tally[Any]", ...] = ()


class State:
    """All the parts of one battle."""

    #: Whether it starts midway, from a battle that kept every tally. Work begun there may read one that odds drop.
    is_midway = False

    def __init__(self) -> None:
        self.parts: list[Part[Any]] = []
        #: The tallies that effects' conditions read, which odds always keep.
        self.read_by_rules: set[Tally[Any]] = set()
        self.memos = Memos()

    def part(self, name: str, initial: T) -> Part[T]:
        self.parts.append(part := Part(name, initial, len(self.parts)))
        return part

    def tally(self, name: str, initial: T, needs: Iterable[Tally[Any]] = ()) -> Tally[T]:
        self.parts.append(tally := Tally(name, initial, len(self.parts), tuple(needs)))
        return tally

    def start(self) -> "Snapshot":
        return Snapshot([part.initial for part in self.parts])


class Position(Protocol):
    """Where a battle stands, to be read and not changed."""

    def __getitem__(self, part: Part[T], /) -> T: ...


class Snapshot:
    """A position that stays as it is."""

    def __init__(self, values: Sequence[object]) -> None:
        self.values = tuple(values)

    def __getitem__(self, part: Part[T], /) -> T:
        return cast(T, self.values[part.index])


class Supposing:
    """A position with some parts taken to be otherwise."""

    def __init__(self, p: Position, changes: Mapping[Part[Any], object]) -> None:
        self._p, self._changes = p, changes

    def __getitem__(self, part: Part[T], /) -> T:
        return cast(T, self._changes[part]) if part in self._changes else self._p[part]


class _Watcher:
    """The starting position, noting the tallies that are read from it."""

    def __init__(self) -> None:
        self.tallies: set[Tally[Any]] = set()

    def __getitem__(self, part: Part[Any], /) -> Any:
        if isinstance(part, Tally) and part not in self.tallies:
            self.tallies.add(part)
            for needed in part.needs:
                self[needed]
        return part.initial


def tallies_read_by(fact: Callable[[Position], object]) -> set[Tally[Any]]:
    fact(watcher := _Watcher())
    return watcher.tallies
