"""Holding a request until a room has changed."""

import asyncio
import hashlib
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from fracas.web.links import Chair, Room


class Tagged(Protocol):
    @property
    def tag(self) -> str: ...


Seen = TypeVar("Seen", bound=Tagged)


def tag_of(*seen: object) -> str:
    """Stands for all that a seat sees, and for nothing else: what is hidden from it must not even wake it."""
    return hashlib.blake2b(ascii(seen).encode(), digest_size=8).hexdigest()


@dataclass
class _Lull:
    """The time between two changes to a room."""

    over: asyncio.Event = field(default_factory=asyncio.Event)
    #: What each chair has been shown in it. A page that asks again need not be looked at again.
    tags: dict[Chair, str] = field(default_factory=dict)


class News:
    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._lulls: defaultdict[Room, _Lull] = defaultdict(_Lull)

    def announce(self, room: Room) -> None:
        if lull := self._lulls.pop(room, None):
            lull.over.set()

    async def look(self, room: Room, chair: Chair, look: Callable[[], Awaitable[Seen]], after: str | None) -> Seen:
        """What `look` finds, once its tag is no longer `after` or patience has run out."""
        started = time.monotonic()
        while True:
            if after and self._lulls[room].tags.get(chair) == after:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._lulls[room].over.wait(), started + self._patience - time.monotonic())
            lull = self._lulls[room]  # Before looking, or a change could slip between.
            seen = await look()
            lull.tags[chair] = seen.tag
            if seen.tag != after or time.monotonic() >= started + self._patience:
                return seen

    def dismiss(self) -> None:
        """Answer everybody now, so that the server can stop."""
        self._patience = 0
        for room in list(self._lulls):
            self.announce(room)
