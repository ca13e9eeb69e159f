"""What the server does unasked: it resolves turns at their deadlines, and tells seats their news.

There is no queue of messages. A message is whatever a seat has in the news and has not been told, so a crash loses
none, and one that is overtaken by play is never sent. A crash just after sending one makes it come twice.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Hashable
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from starlette.exceptions import HTTPException

from fracas.errors import BadInput
from fracas.fan_council_campaign.campaign import Campaign
from fracas.reports.document import printable
from fracas.web import channels
from fracas.web.links import Chair, Room, Subscription
from fracas.web.snapshots.status import Overview
from fracas.web.workers import Priority

if TYPE_CHECKING:
    from fracas.web.site import Site

_WELCOME = {"welcome": "News of this table will come here."}
_LONGEST_REST = 3600
_log = logging.getLogger(__name__)


class Watcher:
    def __init__(self, site: "Site") -> None:
        self._site = site
        self._seconds = min(max(site.channels.wait / 10, 0.1), 5)
        self._tasks: dict[Hashable, asyncio.Task[None]] = {}
        #: For whatever has failed, how long it rests, and until when.
        self._rests: dict[Hashable, tuple[float, float]] = {}
        #: For each subscription, since when each piece of its untold news has stood.
        self._noticed: dict[Hashable, dict[str, float]] = {}

    async def run(self) -> None:
        try:
            while True:
                self._start("reading the folder", self._look_round)
                self._start("emptying the bin", self._empty_the_bin)
                await asyncio.sleep(self._seconds)
        finally:
            for task in (tasks := list(self._tasks.values())):
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    def is_failing(self, subscription: Subscription) -> bool:
        return subscription.identity in self._rests

    def _start(self, what: str, work: Callable[[], Awaitable[None]], key: Hashable = None) -> None:
        """Unless it is under way, or resting. Nothing waits for it."""
        if (key := key or what) not in self._tasks and self._rests.get(key, (0, 0))[1] <= time.monotonic():
            self._tasks[key] = asyncio.create_task(self._attempt(what, work, key))

    async def _attempt(self, what: str, work: Callable[[], Awaitable[None]], key: Hashable) -> None:
        try:
            await work()
            self._rests.pop(key, None)
        except Exception as error:
            rest = min(2 * self._rests.get(key, (self._seconds, 0))[0], _LONGEST_REST)
            self._rests[key] = rest, time.monotonic() + rest
            is_foreseen = isinstance(error, BadInput | HTTPException | OSError)
            cause = printable(str(error))
            _log.warning("Failed in %s, and will try again in %g s: %s", what, rest, cause, exc_info=not is_foreseen)
        finally:
            del self._tasks[key]

    async def _empty_the_bin(self) -> None:
        await asyncio.to_thread(self._site.data.empty_the_bin, self._site.limits.days_in_the_bin)
        await asyncio.sleep(3600)

    async def _look_round(self) -> None:
        site = self._site
        watched: dict[Room, list[Subscription]] = {room: [] for room in site.data.rooms("open", kinds=("campaigns",))}
        for subscription in await asyncio.to_thread(site.links.subscriptions):
            if subscription.channel in site.channels.templates:
                watched.setdefault(subscription.room, []).append(subscription)
        live = {subscription.identity for subscriptions in watched.values() for subscription in subscriptions}
        self._noticed = {identity: self._noticed[identity] for identity in live & self._noticed.keys()}
        for room, subscriptions in watched.items():
            self._start(f"looking at {room.id}", partial(self._look_at, room, subscriptions), room)

    async def _look_at(self, room: Room, subscriptions: list[Subscription]) -> None:
        site = self._site
        if site.is_deleted(room):
            return
        overview = await site.overview(room, Priority.CHORE)
        if overview.awaits_advisor:
            site.prompt_advisor(room)
        if (due := overview.statuses[Chair("gm")].due) and due.timestamp() <= time.time():
            self._start(f"resolving the turn of {room.id}", partial(self._resolve, room))
        for subscription in subscriptions:
            self._consider(subscription, overview)

    async def _resolve(self, room: Room) -> None:
        try:
            if await self._site.ask(room, Campaign.resolve_if_due):
                _log.info("Resolved the turn of %s at its deadline", room.id)
        finally:
            self._site.note_change(room)

    def _consider(self, subscription: Subscription, overview: Overview) -> None:
        """When a message goes depends on the seat's own news alone, so its timing tells nothing of others' moves."""
        room, chair, now = subscription.room, subscription.chair, time.monotonic()
        news, earlier = _WELCOME | overview.news_for(chair, time.time()), self._noticed.get(subscription.identity, {})
        noticed = {key: earlier.get(key, now) for key in news if key not in subscription.told}
        self._noticed[subscription.identity] = noticed
        is_ripe = any(now - since >= self._site.channels.wait for since in noticed.values())
        if is_ripe or (not noticed and subscription.told != news.keys()):
            tell = partial(self._tell, subscription, overview.statuses[Chair("gm")].title, news)
            self._start(f"sending news of {room.id} by {subscription.channel}", tell, subscription.identity)

    async def _tell(self, subscription: Subscription, title: str, news: dict[str, str]) -> None:
        site, room, chair = self._site, subscription.room, subscription.chair
        if await asyncio.to_thread(site.links.subscription, room, chair) != subscription:
            return
        if lines := list(dict.fromkeys(text for key, text in news.items() if key not in subscription.told)):
            # The link holds no token. The front page finds the one that the browser has.
            query = urlencode({"table": f"{room.kind}/{room.id}", "seat": chair.name})
            lines += [f"{site.address}/?{query}"] if site.address else []
            heading = printable(f"{title[:100]} ({chair.name or 'game master'})").replace("@", "\uff20")  # No pings.
            address = site.channels.address(subscription.channel, subscription.recipient)
            await site.messengers.run(channels.send, address, heading, "\n".join(lines))
        await asyncio.to_thread(site.links.note_told, subscription, news)
        self._noticed.pop(subscription.identity, None)
