"""What games and campaigns have in common: links, and a file."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from fracas.errors import BadInput, unknown
from fracas.web.access import Guest, for_the_gm
from fracas.web.api.bodies import Body, Short
from fracas.web.links import Chair, Kind, Role, Room, chairs_for
from fracas.web.site import Site


class Link(BaseModel):
    role: Role
    seat: str | None
    token: str = Field(description="Shown this once: the server keeps only its hash")
    path: str = Field(description="The page to open")


class Opened(BaseModel):
    id: str
    links: list[Link]


class Whose(Body):
    role: Role
    seat: Short | None = Field(None, description="For the role seat")


def issue(site: Site, room: Room, chairs: Iterable[Chair]) -> list[Link]:
    # After the #, a token is never sent in an address, so it reaches no log and no referrer.
    return [
        Link(role=chair.role, seat=chair.name or None, token=token, path=f"/{room.kind}/{room.id}#{token}")
        for chair, token in site.links.issue(room, chairs).items()
    ]


async def opened(site: Site, room: Room, seats: Iterable[str]) -> Opened:
    return Opened(id=room.id, links=await run_in_threadpool(issue, site, room, chairs_for(seats)))


def _chair(guest: Guest, whose: Whose) -> Chair:
    if whose.role != "seat":
        return Chair(whose.role)
    if whose.seat not in (seats := guest.site.seats(guest.room)):
        raise BadInput(unknown("seat", whose.seat or "", seats))
    return Chair("seat", whose.seat or "")


def router_for(kind: Kind) -> APIRouter:
    router, noun, gm = APIRouter(), kind.removesuffix("s"), Depends(for_the_gm(kind))

    @router.post("/links", name=f"reissue_{noun}_link")
    async def reissue(whose: Whose, guest: Annotated[Guest, gm]) -> Link:
        """Make a new link for a seat, the game master or spectators. Its old one stops working."""
        (link,) = await run_in_threadpool(lambda: issue(guest.site, guest.room, [_chair(guest, whose)]))
        guest.site.news.announce(guest.room)
        return link

    @router.delete("/links", name=f"revoke_{noun}_link", status_code=HTTPStatus.NO_CONTENT)
    async def revoke(whose: Annotated[Whose, Query()], guest: Annotated[Guest, gm]) -> None:
        """Stop a link from working."""
        if whose.role == "gm":
            raise BadInput("the game master's link can be replaced, but not revoked: nobody could then make another")
        await run_in_threadpool(lambda: guest.site.links.revoke(guest.room, _chair(guest, whose)))
        guest.site.news.announce(guest.room)

    @router.get("/file", name=f"download_{noun}", response_class=Response)
    def download(guest: Annotated[Guest, gm]) -> Response:
        """The saved file, secrets and all, for the command line."""
        # Through SQLite, so that a move made meanwhile cannot tear the copy.
        with closing(sqlite3.connect(f"{guest.site.path(guest.room).as_uri()}?mode=ro", uri=True)) as file:
            return Response(file.serialize(), media_type="application/vnd.sqlite3")

    @router.delete("", name=f"delete_{noun}", status_code=HTTPStatus.NO_CONTENT)
    async def delete(guest: Annotated[Guest, gm]) -> None:
        """Delete it from the server, with all its links."""
        await run_in_threadpool(guest.site.delete, guest.room)
        guest.site.news.announce(guest.room)

    return router
