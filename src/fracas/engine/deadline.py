"""A time limit that reaches inside a battle, whichever table it is fought on."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_ends: ContextVar[float | None] = ContextVar("deadline", default=None)


class OutOfTime(Exception):
    """The deadline has passed. The battle that was being fought is left half done, and is of no more use."""


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """Work in here, on this thread, raises `OutOfTime` after so many seconds. An earlier deadline still holds."""
    ends = time.monotonic() + min(seconds, seconds_left())
    token = _ends.set(None if ends == math.inf else ends)
    try:
        yield
    finally:
        _ends.reset(token)


def seconds_left() -> float:
    ends = _ends.get()
    return math.inf if ends is None else ends - time.monotonic()


def check_deadline() -> None:
    """Every step calls this, and so do the odds. Only a long loop that takes no step need call it too."""
    if (ends := _ends.get()) is not None and time.monotonic() >= ends:
        raise OutOfTime
