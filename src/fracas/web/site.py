"""All that a running server holds: its folder, its links, its open games and its workers."""

import asyncio
import logging
import secrets
from functools import lru_cache
from pathlib import Path
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from fracas.analysis.workers import every_core
from fracas.campaign.campaign import Campaign
from fracas.errors import BadInput
from fracas.games.game import Game
from fracas.web.guard import Allowance
from fracas.web.jobs import playing
from fracas.web.limits import Limits
from fracas.web.links import Kind, Links, Room
from fracas.web.news import News
from fracas.web.workers import Workers

_GAMES_KEPT_OPEN = 128
_CAMPAIGNS_KEPT_OPEN = 8
_MOST_WORKERS = 4
_log = logging.getLogger(__name__)


class Site:
    """With a `key`, the server is open to the network, and starting a game or a campaign takes that key."""

    def __init__(self, folder: Path, limits: Limits, *, key: str | None = None, address: str = "") -> None:
        self.folder, self.limits, self.key = folder.resolve(), limits, key
        #: Where others on the network reach it.
        self.address = address
        for place in folder, folder / "games", folder / "campaigns":
            place.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.links = Links(folder / "links.sqlite")
        self.news = News(limits.waiting_seconds)
        self.openings = Allowance("new games", limits.openings_an_hour, limits.openings_an_hour / 3600)
        # Three queues, so that neither typing nor play ever waits behind somebody's odds.
        size = min(max(2, every_core()), _MOST_WORKERS)
        self.readers = Workers(2, limits.reading_seconds, limits)
        self.referees = Workers(size, limits.working_seconds, limits)
        self.analysts = Workers(size, limits.working_seconds, limits, niceness=5)
        # Opening a game replays it. One that drops out of here closes once the last request has let go of it.
        self._open_game = lru_cache(_GAMES_KEPT_OPEN)(Game.open)
        self._open_campaign = lru_cache(_CAMPAIGNS_KEPT_OPEN)(Campaign.open)
        self._advising: dict[Room, asyncio.Task[None]] = {}
        self._locks: WeakValueDictionary[Room, asyncio.Lock] = WeakValueDictionary()

    def new_room(self, kind: Kind) -> Room:
        if self.links.count_rooms() >= self.limits.rooms:
            raise BadInput(f"this server holds its limit of {self.limits.rooms:,} games; delete some first")
        return Room(kind, secrets.token_hex(6))

    def path(self, room: Room) -> Path:
        return self.folder / room.kind / f"{room.id}.fracas"

    def game(self, room: Room) -> Game:
        return self._open_game(self.path(room))

    def campaign(self, room: Room) -> Campaign:
        return self._open_campaign(self.path(room))

    def seats(self, room: Room) -> tuple[str, ...]:
        return self.game(room).seats if room.kind == "games" else self.campaign(room).factions

    def delete(self, room: Room) -> None:
        self.links.forget(room)
        self.path(room).unlink(missing_ok=True)

    def one_at_a_time(self, room: Room) -> asyncio.Lock:
        return self._locks.setdefault(room, asyncio.Lock())

    def prompt_advisor(self, room: Room) -> None:
        """Let the advisor take its turns in the background, so that nobody's own move waits for it."""
        if room not in self._advising:
            self._advising[room] = asyncio.create_task(self._advise(room))

    async def _advise(self, room: Room) -> None:
        try:
            while await run_in_threadpool(lambda: playing.awaits_advisor(self.game(room))):
                await self.referees.run(playing.advisors_move, self.path(room))
                self.news.announce(room)
        except (BadInput, HTTPException) as error:  # The next look at the game prompts it again.
            _log.warning("The advisor could not move in game %s: %s", room.id, error)
        finally:
            del self._advising[room]

    async def close(self) -> None:
        for task in (tasks := list(self._advising.values())):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        for workers in self.readers, self.referees, self.analysts:
            workers.close()
        self._open_game.cache_clear()
        self._open_campaign.cache_clear()
        self.links.close()
