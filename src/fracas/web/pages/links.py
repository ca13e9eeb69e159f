"""The game master's list of links, for a game or a campaign."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends
from starlette.concurrency import run_in_threadpool

from fracas.web.access import Guest, for_the_gm
from fracas.web.jobs import rooms
from fracas.web.links import Kind, chairs_for
from fracas.web.pages.rendering import Part, render


def router_for(kind: Kind) -> APIRouter:
    router = APIRouter()

    @router.get(f"/fragments/{kind}/{{id}}/links", name=f"links_of_{kind}")
    async def links_fragment(guest: Annotated[Guest[Any], Depends(for_the_gm(kind))]) -> Part:
        chairs = chairs_for(await guest.ask(rooms.seats))
        live = await run_in_threadpool(guest.site.links.chairs, guest.room)
        return Part(html=render("parts/links", chairs=chairs, live=live))

    return router
