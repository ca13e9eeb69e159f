"""Holding a request until a room has changed."""

import asyncio
import hashlib
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol, TypeVar

from fracas.web.links import Chair, Room

_SECONDS_REMEMBERED = 600
_NOTHING: tuple[Any, Any] = None, None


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

    stamp: object
    expiry: asyncio.TimerHandle
    over: asyncio.Event = field(default_factory=asyncio.Event)
    #: What each chair last asked of each route, and was shown. An open page of an idle room needs no worker.
    shown: dict[tuple[Chair, object], tuple[dict[str, Any], Any]] = field(default_factory=dict)


class News:
    """`stamp_of` changes with a room's file, so that what other programs do to it is noticed too."""

    def __init__(self, patience: float, stamp_of: Callable[[Room], object]) -> None:
        self._patience, self._stamp_of = patience, stamp_of
        self._lulls: dict[Room, _Lull] = {}

    def announce(self, room: Room) -> None:
        if lull := self._lulls.pop(room, None):
            lull.expiry.cancel()
            lull.over.set()

    def _lull(self, room: Room) -> _Lull:
        stamp = self._stamp_of(room)
        if room not in self._lulls or self._lulls[room].stamp != stamp:
            self.announce(room)
            expiry = asyncio.get_running_loop().call_later(_SECONDS_REMEMBERED, self.announce, room)
            self._lulls[room] = _Lull(stamp, expiry)
        return self._lulls[room]

    async def look(
        self,
        room: Room,
        chair: Chair,
        job: partial[Seen],
        after: str | None,
        run: Callable[[partial[Seen]], Awaitable[Seen]],
        readmit: Callable[[], Awaitable[object]],
    ) -> Seen:
        """What `job` finds, once its tag is no longer `after` or patience has run out."""
        started = time.monotonic()
        seen: Seen
        while True:
            lull = self._lull(room)  # Before looking, or a change could slip between.
            asked, seen = lull.shown.get((chair, job.func), _NOTHING)
            if not (asked == job.keywords or (seen and seen.tag == after)):
                seen = await run(job)
                lull.shown[chair, job.func] = job.keywords, seen
            if seen.tag != after or (left := started + self._patience - time.monotonic()) <= 0:
                return seen
            with suppress(TimeoutError):
                await asyncio.wait_for(lull.over.wait(), left)
            if self._lull(room) is not lull:
                await readmit()

    def dismiss(self) -> None:
        """Answer everybody now, so that the server can stop."""
        self._patience = 0
        for lull in self._lulls.values():
            lull.over.set()
