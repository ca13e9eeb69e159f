"""Holding a request until a table has changed."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol, TypeVar
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool

from fracas.web.links import Table


class Tagged(Protocol):
    @property
    def tag(self) -> str: ...


T = TypeVar("T", bound=Tagged)


def tag_of(*seen: object) -> str:
    """Stands for all that a seat sees, and for nothing else: what is hidden from it must not even wake it."""
    return f"{hash(seen) % 2**64:016x}"


class News:
    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._bells: WeakValueDictionary[Table, asyncio.Event] = WeakValueDictionary()

    def announce(self, table: Table) -> None:
        if bell := self._bells.pop(table, None):
            bell.set()

    async def look(self, table: Table, look: Callable[[], T], after: str | None) -> T:
        """What `look` finds, once its tag is no longer `after` or patience has run out."""
        started = time.monotonic()
        while True:
            bell = self._bells.setdefault(table, asyncio.Event())  # Before looking, or a change could slip between.
            seen = await run_in_threadpool(look)
            left = started + self._patience - time.monotonic()
            if seen.tag != after or left <= 0:
                return seen
            with suppress(TimeoutError):
                await asyncio.wait_for(bell.wait(), left)

    def dismiss(self) -> None:
        """Answer everybody now, so that the server can stop."""
        self._patience = 0
        for table in list(self._bells):
            self.announce(table)
