"""The links to a game or a campaign: the game master's list of them, and whether one still works."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends
from starlette.concurrency import run_in_threadpool

from fracas.web.access import Admission, Guest, for_the_gm
from fracas.web.jobs import rooms
from fracas.web.links import Kind, chairs_for
from fracas.web.pages.rendering import Fragment, render


def router_for(kind: Kind) -> APIRouter:
    router = APIRouter()

    @router.get(f"/fragments/{kind}/{{id}}/links", name=f"links_of_{kind}")
    async def links_fragment(guest: Annotated[Guest[Any], Depends(for_the_gm(kind))]) -> Fragment:
        chairs = chairs_for(await guest.ask(rooms.seats))
        live = await run_in_threadpool(guest.site.links.chairs, guest.room)
        return Fragment(html=render("parts/links", chairs=chairs, live=live))

    @router.get(f"/fragments/{kind}/{{id}}/standing", name=f"standing_in_{kind}")
    def standing(guest: Annotated[Guest[Any], Depends(Admission(kind, even_if_deleted=True))]) -> dict[str, str]:
        return {"role": guest.chair.role}

    return router
