"""What games and campaigns have in common: links, and a file."""

import logging
from collections.abc import Callable, Iterable
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from fracas.errors import BadInput, Fault, unknown
from fracas.web.access import Guest, for_the_gm
from fracas.web.api.bodies import Body, Short
from fracas.web.jobs import rooms
from fracas.web.links import Chair, Kind, Role, Room, chairs_for
from fracas.web.refusals import Problem, problems
from fracas.web.site import Site
from fracas.web.workers import only

_log = logging.getLogger(__name__)


class Link(BaseModel):
    role: Role
    seat: str | None
    token: str = Field(description="Shown this once: the server keeps only its hash")
    path: str = Field(description="The page to open")


class Opened(BaseModel):
    id: str
    links: list[Link]
    warnings: list[Problem] = Field(description="What was passed over in its files, or is doubtful")


class Whose(Body):
    role: Role
    seat: Short | None = Field(None, description="For the role seat")


def issue(site: Site, room: Room, chairs: Iterable[Chair]) -> list[Link]:
    # After the #, a token is never sent in an address, so it reaches no log and no referrer.
    return [
        Link(role=chair.role, seat=chair.name or None, token=token, path=f"/{room.kind}/{room.id}#{token}")
        for chair, token in site.links.issue(room, chairs).items()
    ]


async def open_room(site: Site, kind: Kind, create: Callable[[Path], tuple[Iterable[str], Iterable[Fault]]]) -> Opened:
    """`create` writes the file, in a worker, and gives its seats and any warnings."""
    room = await run_in_threadpool(site.new_room, kind)
    seats, warnings = await only(site.room_workers.results(room, partial(create, site.path(room))))
    links = await run_in_threadpool(issue, site, room, chairs_for(seats))
    _log.info("Started %s", room.id)
    return Opened(id=room.id, links=links, warnings=problems(warnings))


async def _chair(guest: Guest[Any], whose: Whose) -> Chair:
    if whose.role != "seat":
        return Chair(whose.role)
    if whose.seat not in (seats := await guest.ask(rooms.seats)):
        raise BadInput(unknown("seat", whose.seat or "", seats))
    return Chair("seat", whose.seat or "")


def router_for(kind: Kind) -> APIRouter:
    router, noun, gm = APIRouter(), kind.removesuffix("s"), Depends(for_the_gm(kind))

    @router.post("/links", name=f"reissue_{noun}_link")
    async def reissue(whose: Whose, guest: Annotated[Guest[Any], gm]) -> Link:
        """Make a new link for a seat, the game master or spectators. Its old one stops working."""
        (link,) = await run_in_threadpool(issue, guest.site, guest.room, [await _chair(guest, whose)])
        guest.site.news.announce(guest.room)
        return link

    @router.delete("/links", name=f"revoke_{noun}_link", status_code=HTTPStatus.NO_CONTENT)
    async def revoke(whose: Annotated[Whose, Query()], guest: Annotated[Guest[Any], gm]) -> None:
        """Stop a link from working."""
        if whose.role == "gm":
            raise BadInput("the game master's link can be replaced, but not revoked: nobody could then make another")
        await run_in_threadpool(guest.site.links.revoke, guest.room, await _chair(guest, whose))
        guest.site.news.announce(guest.room)

    @router.get("/file", name=f"download_{noun}", response_class=Response)
    async def download(guest: Annotated[Guest[Any], gm]) -> Response:
        """The saved file, secrets and all, for the command line."""
        copy = partial(rooms.contents, guest.room, guest.site.path(guest.room))
        return Response(
            await only(guest.site.room_workers.results(guest.room, copy)), media_type="application/vnd.sqlite3"
        )

    @router.delete("", name=f"delete_{noun}", status_code=HTTPStatus.NO_CONTENT)
    async def delete(guest: Annotated[Guest[Any], gm]) -> None:
        """Delete it from the server. Its links stop working, and after a week it is gone for good."""
        if guest.checks:
            await guest.ask(rooms.seats)  # Any job makes the checks.
        await guest.site.delete(guest.room)

    @router.post("/restore", name=f"restore_{noun}", status_code=HTTPStatus.NO_CONTENT)
    async def restore(guest: Annotated[Guest[Any], Depends(for_the_gm(kind, even_if_deleted=True))]) -> None:
        """Bring it back, with its links, within a week of deleting it."""
        await guest.site.restore(guest.room)

    return router
