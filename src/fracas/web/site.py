"""All that a running server holds: its folder, its links and its workers."""

import asyncio
import logging
import secrets
import time
from functools import partial
from pathlib import Path
from typing import get_args

from starlette.exceptions import HTTPException

from fracas.analysis.workers import every_core
from fracas.errors import BadInput
from fracas.web.guard import Allowance
from fracas.web.jobs import playing, rooms
from fracas.web.limits import Limits
from fracas.web.links import Kind, Links, Room
from fracas.web.news import News
from fracas.web.workers import Workers, only

_MOST_ANALYSTS = 4
_BIN = "deleted"
_log = logging.getLogger(__name__)


class Site:
    """With a `key`, the server is open to the network, and starting a game or a campaign takes that key.

    It never opens a game or a campaign itself. Workers do, where a job can be held to its deadline.
    """

    def __init__(self, folder: Path, limits: Limits, *, key: str | None = None, address: str = "") -> None:
        self.folder, self.limits, self.key = folder.resolve(), limits, key
        #: Where others on the network reach it.
        self.address = address
        for place in ".", "games", "campaigns", _BIN, f"{_BIN}/games", f"{_BIN}/campaigns":
            (folder / place).mkdir(mode=0o700, parents=True, exist_ok=True)
        self.links = Links(folder / "links.sqlite")
        self.news = News(limits.waiting_seconds, self.stamp)
        self.openings = Allowance("new games", limits.openings_an_hour, limits.openings_an_hour / 3600)
        workers = partial(Workers, seconds=limits.working_seconds, queue=limits.queue, most_bytes=limits.worker_bytes)
        #: For what is typed or uploaded.
        self.readers = workers(2, seconds=limits.reading_seconds)
        #: For the odds of scenarios.
        self.analysts = workers(min(max(2, every_core()), _MOST_ANALYSTS), niceness=5)
        #: For a room's moves and pages. A move mostly waits for the disk, so there are several whatever the cores.
        self.referees = workers(limits.busy_rooms, queue=limits.room_queue, resident=4)
        #: For a room's odds and advice, which its moves must not wait for.
        self.advisors = workers(limits.busy_rooms, niceness=5)
        self._advising: dict[Room, asyncio.Task[None]] = {}
        self._prompted: set[Room] = set()

    def new_room(self, kind: Kind) -> Room:
        if len(list(self.folder.glob("*/*.fracas"))) >= self.limits.rooms:
            raise BadInput(f"this server holds its limit of {self.limits.rooms:,} games; delete some first")
        return Room(kind, secrets.token_hex(6))

    def path(self, room: Room) -> Path:
        return self.folder / room.kind / f"{room.id}.fracas"

    def stamp(self, room: Room) -> tuple[int, ...] | None:
        """Changes whenever the room's file does."""
        try:
            status = self.path(room).stat()
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns

    def _path_in_the_bin(self, room: Room) -> Path:
        return self.folder / _BIN / room.kind / f"{room.id}.fracas"

    def is_deleted(self, room: Room) -> bool:
        return not self.path(room).exists()

    async def delete(self, room: Room) -> None:
        await self._move(room, self.path(room), self._path_in_the_bin(room))

    async def restore(self, room: Room) -> None:
        if self.is_deleted(room):
            await self._move(room, self._path_in_the_bin(room), self.path(room))

    async def _move(self, room: Room, path: Path, to: Path) -> None:
        await only(self.referees.results(room, partial(rooms.move, room, path, to)))
        self.news.announce(room)

    async def keep_emptying_the_bin(self) -> None:
        while True:
            await asyncio.to_thread(self.empty_the_bin)
            await asyncio.sleep(3600)

    def empty_the_bin(self) -> None:
        for kind in get_args(Kind):
            for file in (self.folder / _BIN / kind).glob("*.fracas"):
                if time.time() - file.stat().st_mtime > self.limits.days_in_the_bin * 86_400:
                    if self.is_deleted(room := Room(kind, file.stem)):
                        self.links.forget(room)
                    file.unlink()

    def prompt_advisor(self, room: Room) -> None:
        """Let the advisor take its turns in the background. Every look at its game prompts it."""
        self._prompted.add(room)
        if room not in self._advising:
            self._advising[room] = asyncio.create_task(self._advise(room))

    async def _advise(self, room: Room) -> None:
        is_awaited = partial(rooms.call, room.kind, self.path(room), (), playing.awaits_advisor)
        try:
            while room in self._prompted:
                self._prompted.remove(room)
                while await only(self.referees.results(room, is_awaited)):
                    await only(self.advisors.results(room, partial(playing.advisors_move, self.path(room))))
                    self.news.announce(room)
        except (BadInput, HTTPException) as error:  # The next look at the game prompts it again.
            _log.warning("The advisor could not move in game %s: %s", room.id, error)
        finally:
            del self._advising[room]

    async def close(self) -> None:
        for task in (tasks := list(self._advising.values())):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        for workers in self.readers, self.analysts, self.referees, self.advisors:
            workers.stop_idle()
        self.links.close()
