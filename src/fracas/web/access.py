"""Who is asking. A route learns its seat from the token alone, never from a parameter."""

import secrets
from collections.abc import AsyncGenerator, Callable
from dataclasses import dataclass, replace
from functools import partial
from http import HTTPStatus
from typing import Annotated, Any, Concatenate, Generic, ParamSpec, TypeVar

from fastapi import Depends, Header, Path, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from fracas.fan_council_campaign.campaign import Campaign
from fracas.games.game import Game
from fracas.web import snapshots
from fracas.web.guard import address_of, came_through_a_proxy
from fracas.web.jobs import rooms
from fracas.web.jobs.rooms import Saved
from fracas.web.links import Chair, Kind, Room
from fracas.web.news import Seen
from fracas.web.site import Site
from fracas.web.workers import Priority, Workers, only

P = ParamSpec("P")
T = TypeVar("T")

_Credentials = HTTPAuthorizationCredentials | None
_token = HTTPBearer(scheme_name="token", description="What follows # in a seat's link", auto_error=False)
_key = HTTPBearer(scheme_name="key", description="What `fracas serve --host` prints", auto_error=False)
_CHALLENGE = {"WWW-Authenticate": "Bearer"}


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site)]


@dataclass(frozen=True)
class Guest(Generic[Saved]):
    """Somebody with a link. Jobs are functions of the game or campaign, and run in a worker that has it open."""

    site: Site
    room: Room
    token: str
    chair: Chair
    #: Each raises `Stale` if the room is no longer as the guest saw it.
    checks: tuple[Callable[[Any], None], ...] = ()

    @property
    def onlooker(self) -> str:
        """The library's seat for those who know only what is public."""
        return Game.SPECTATOR if self.room.kind == "games" else Campaign.PUBLIC

    @property
    def seat(self) -> str | None:
        return self.chair.seat(self.onlooker)

    def provided(self, check: Callable[[Saved], None]) -> "Guest[Saved]":
        return replace(self, checks=(*self.checks, check))

    def having_seen(self, tag: str) -> "Guest[Saved]":
        return self.provided(partial(snapshots.check_tag, chair=self.chair, tag=tag))

    async def ask(self, job: Callable[Concatenate[Saved, P], T], /, *given: P.args, **named: P.kwargs) -> T:
        result: T = await only(self._results(self.site.room_workers, job, given, named))
        return result

    async def change(self, job: Callable[Concatenate[Saved, P], T], /, *given: P.args, **named: P.kwargs) -> T:
        """As `ask`, and the room is told."""
        try:
            result: T = await only(self._results(self.site.room_workers, job, given, named, Priority.MOVE))
            return result
        finally:  # A job that was cut short may have been saved all the same.
            self.site.note_change(self.room)

    def consult(self, job: Callable[..., Any], /, *given: object, **named: object) -> AsyncGenerator[Any, None]:
        """The results of a long job that changes nothing, such as odds. Play goes on meanwhile."""
        return self._results(self.site.advisors, job, given, named)

    async def look(self, job: partial[Seen], after: str | None) -> Seen:
        """With `after`, it waits until the job finds something with another tag."""
        readmit = partial(run_in_threadpool, _admit, self.site, self.room, self.token)  # A link may be revoked.
        return await self.site.news.look(self.room, self.chair, job, after, self.ask, readmit)

    def _results(
        self, workers: Workers, job: Callable[..., Any], given: Any, named: Any, priority: Priority = Priority.PAGE
    ) -> AsyncGenerator[Any, None]:
        work = partial(rooms.call, self.room.kind, self.site.path(self.room), self.checks, job, *given, **named)
        return workers.results(self.room, work, priority)


def _admit(site: Site, room: Room, token: str, *, even_if_deleted: bool = False) -> Guest[Any]:
    if not (chair := site.links.chair_of(room, token)):
        cause = "this link is incomplete, or has been revoked; the game master can give you a new one"
        raise HTTPException(HTTPStatus.UNAUTHORIZED, cause, _CHALLENGE)
    if site.is_deleted(room) and not even_if_deleted:
        is_archived = site.data.place_of(room) == "archived"
        who = "the server's keeper" if is_archived or Chair("gm") not in site.links.chairs(room) else "the game master"
        cause = f"{who} has {'archived' if is_archived else 'deleted'} this {room.kind.removesuffix('s')}"
        raise HTTPException(HTTPStatus.UNAUTHORIZED, cause, _CHALLENGE)
    return Guest(site, room, token, chair)


class Admission:
    """Admits those with a link to a room of this kind, in one of these roles."""

    def __init__(self, kind: Kind, *roles: str, refusal: str = "", even_if_deleted: bool = False) -> None:
        self._kind, self._roles, self._refusal, self._even_if_deleted = kind, roles, refusal, even_if_deleted

    def __call__(
        self,
        id: Annotated[str, Path()],
        site: TheSite,
        credentials: Annotated[_Credentials, Depends(_token)],
        if_match: Annotated[str | None, Header(description="A state's tag; if it is past, you get 409")] = None,
    ) -> Guest[Any]:
        token = credentials.credentials if credentials else ""
        guest = _admit(site, Room(self._kind, id), token, even_if_deleted=self._even_if_deleted)
        if self._roles and guest.chair.role not in self._roles:
            raise HTTPException(HTTPStatus.FORBIDDEN, self._refusal)
        return guest if if_match is None else guest.having_seen(if_match.strip('"'))


def for_players(kind: Kind) -> Admission:
    return Admission(kind, "seat", "gm", refusal="spectators can only watch")


def for_the_gm(kind: Kind, *, even_if_deleted: bool = False) -> Admission:
    return Admission(kind, "gm", refusal="only the game master can do that", even_if_deleted=even_if_deleted)


async def _host(request: Request, site: TheSite, credentials: Annotated[_Credentials, Depends(_key)]) -> Site:
    given = credentials.credentials if credentials else ""
    if site.key and not secrets.compare_digest(given.encode(), site.key.encode()):
        cause = "starting a game here takes the key that the server's keeper has"
        raise HTTPException(HTTPStatus.UNAUTHORIZED, cause, _CHALLENGE)
    if not site.key and came_through_a_proxy(request.scope):
        cause = "this server has no key, so games cannot be started through a proxy; start it with --public-url"
        raise HTTPException(HTTPStatus.FORBIDDEN, cause)
    site.openings.spend(address_of(request.scope))
    return site


#: The site, for somebody who may start a game in it.
AsHost = Annotated[Site, Depends(_host)]
AtGame = Annotated[Guest[Game], Depends(Admission("games"))]
Playing = Annotated[Guest[Game], Depends(for_players("games"))]
RunningGame = Annotated[Guest[Game], Depends(for_the_gm("games"))]
AtCampaign = Annotated[Guest[Campaign], Depends(Admission("campaigns"))]
Commanding = Annotated[Guest[Campaign], Depends(for_players("campaigns"))]
RunningCampaign = Annotated[Guest[Campaign], Depends(for_the_gm("campaigns"))]
