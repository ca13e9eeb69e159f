"""The names of the things that a campaign makes, which carry their makers'."""

from collections.abc import Container, Iterable, Iterator
from itertools import count
from zlib import crc32

from fracas.engine.schema import MAX_NAME_LENGTH
from fracas.names import folded


def serial(kind: str, seed: str) -> Iterator[str]:
    """Names such as `Ground 417`, whose numbers count nothing."""
    return (f"{kind} {100 + attempt + crc32(f'{seed}/{kind}/{attempt}'.encode()) % 900}" for attempt in count())


def unsigned(name: str, faction: str) -> str:
    """A name without its maker's, which `signed` adds."""
    return name.removesuffix(signed("", faction))


def signer(name: str, factions: Iterable[str]) -> str | None:
    """The faction whose name this one carries."""
    return next((faction for faction in factions if signed("", faction) in name), None)


def bare(name: str) -> str:
    """What is left of a name to tell it by, without its spelling or its maker."""
    return folded(name.rpartition(" (")[0] if name.endswith(")") else name) or folded(name) or name


def same_target(one: str, other: str) -> bool:
    """Whether two names may be one unit's. `Raiders` is any faction's `Raiders (...)`."""
    return bare(one) in (folded(other), other) or bare(other) == folded(one) or folded(one) == folded(other) != ""


def signed(name: str, faction: str) -> str:
    """The name of something new. It always carries its maker's, since a clash would give away another's secret."""
    mark = f" ({faction[: MAX_NAME_LENGTH // 3]})"
    return name if name.endswith(mark) else name[: MAX_NAME_LENGTH - len(mark) - 6] + mark


def unused(name: str, taken: Container[str]) -> str:
    free, number = name[:MAX_NAME_LENGTH], 1
    while free in taken:
        number += 1
        free = f"{name[: MAX_NAME_LENGTH - 6]} {number}"
    return free
