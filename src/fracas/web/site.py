"""All that a running server holds: its folder, its links and its workers."""

import asyncio
import logging
import secrets
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from starlette.exceptions import HTTPException

from fracas.analysis.workers import every_core
from fracas.errors import BadInput
from fracas.web.backups import lift_past_deadline
from fracas.web.channels import Channels
from fracas.web.folder import CHANNELS_FILE, Folder, move
from fracas.web.guard import Allowance
from fracas.web.jobs import playing, rooms
from fracas.web.limits import Limits
from fracas.web.links import Kind, Room
from fracas.web.news import News
from fracas.web.snapshots.status import Overview, overview_of
from fracas.web.watching import Watcher
from fracas.web.workers import Priority, Workers, only

_MOST_ANALYSTS = 4
_log = logging.getLogger(__name__)


class Site:
    """With a `key`, the server is open to the network, and starting a game or a campaign takes that key.

    It never opens a game or a campaign itself. Workers do, where a job can be held to its deadline.
    """

    def __init__(self, folder: Path, limits: Limits, *, key: str | None = None, address: str = "") -> None:
        self.data, self.limits, self.key = Folder(folder), limits, key
        #: Where others on the network reach it.
        self.address = address
        self.folder, self.links, self.path = self.data.root, self.data.links, self.data.path
        self.channels = Channels.read(folder / CHANNELS_FILE)
        self.news = News(limits.waiting_seconds, self.data.stamp)
        self.openings = Allowance("new games", limits.openings_an_hour, limits.openings_an_hour / 3600)
        workers = partial(Workers, seconds=limits.working_seconds, queue=limits.queue, most_bytes=limits.worker_bytes)
        #: For what is typed or uploaded.
        self.readers = workers(2, seconds=limits.reading_seconds)
        #: For the odds of scenarios.
        self.analysts = workers(min(max(2, every_core()), _MOST_ANALYSTS), niceness=5)
        #: For a room's moves and pages. A move mostly waits for the disk, so there are several whatever the cores.
        self.room_workers = workers(limits.busy_rooms, queue=limits.room_queue, resident=3)
        #: For a room's odds and advice, which its moves must not wait for.
        self.advisors = workers(limits.busy_rooms, niceness=5)
        #: For sending messages, which may hang.
        self.messengers = workers(4, seconds=limits.sending_seconds, queue=10 * limits.rooms, niceness=5)
        self.watcher = Watcher(self)
        self._overviews: dict[Room, tuple[object, Overview]] = {}
        self._changes: Counter[Room] = Counter()
        self._advising: dict[Room, asyncio.Task[None]] = {}
        self._prompted: set[Room] = set()

    def new_room(self, kind: Kind) -> Room:
        if len(self.data.rooms("open")) >= self.limits.rooms:
            raise BadInput(f"this server holds its limit of {self.limits.rooms:,} games; delete some first")
        return Room(kind, secrets.token_hex(6))

    def is_deleted(self, room: Room) -> bool:
        return not self.path(room).exists()

    def note_change(self, room: Room) -> None:
        self._changes[room] += 1
        self.news.announce(room)

    async def ask(self, room: Room, job: Callable[[Any], object], priority: Priority = Priority.PAGE) -> Any:
        """What a job makes of the room's game or campaign."""
        return await only(
            self.room_workers.results(room, partial(rooms.call, room.kind, self.path(room), (), job), priority)
        )

    async def overview(self, room: Room, priority: Priority = Priority.PAGE) -> Overview:
        stamp = self.data.stamp(room), self._changes[room]
        if room not in self._overviews or self._overviews[room][0] != stamp:
            self._overviews[room] = stamp, await self.ask(room, overview_of, priority)
        return self._overviews[room][1]

    async def delete(self, room: Room) -> None:
        await self._move(room, self.path(room), self.path(room, "deleted"))

    async def restore(self, room: Room) -> None:
        if self.data.place_of(room) == "archived":
            raise BadInput("it has been archived, so only the server's keeper can bring it back")
        if self.is_deleted(room):
            await self.room_workers.run(lift_past_deadline, room, self.path(room, "deleted"))
            await self._move(room, self.path(room, "deleted"), self.path(room))

    async def _move(self, room: Room, path: Path, to: Path) -> None:
        await only(self.room_workers.results(room, partial(move, path, to)))
        _log.info("Moved %s to %s", room.id, to.parent.relative_to(self.folder))
        self.note_change(room)

    def prompt_advisor(self, room: Room) -> None:
        """Let the advisor take its turns in the background. Every look at its game prompts it."""
        self._prompted.add(room)
        if room not in self._advising:
            self._advising[room] = asyncio.create_task(self._advise(room))

    async def _advise(self, room: Room) -> None:
        try:
            while room in self._prompted:
                self._prompted.remove(room)
                while await self.ask(room, playing.awaits_advisor):
                    await only(self.advisors.results(room, partial(playing.advisors_move, self.path(room))))
                    self.note_change(room)
        except (BadInput, HTTPException) as error:  # The next look at the game prompts it again.
            _log.warning("The advisor could not move in game %s: %s", room.id, error)
        finally:
            del self._advising[room]

    async def close(self) -> None:
        for task in (tasks := list(self._advising.values())):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        for workers in self.readers, self.analysts, self.room_workers, self.advisors, self.messengers:
            workers.stop_idle()
        self.links.close()
