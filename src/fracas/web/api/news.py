"""Whose turn it is, and being told."""

from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, Depends
from pydantic import BaseModel, Field

from fracas.errors import BadInput
from fracas.web.access import Admission, Guest, for_players
from fracas.web.api.bodies import Body, Short
from fracas.web.links import Kind
from fracas.web.snapshots.status import Status


class Notifications(BaseModel):
    channels: dict[str, str] = Field(description="Those that the server's keeper allows, with what each asks for")
    channel: str | None = Field(description="Yours. Where it goes is never shown")
    failing: bool = Field(description="Whether the last message could not be delivered. It is being tried again")


class Recipient(Body):
    channel: Short
    to: Short = Field(description="What that channel asks for")


def router_for(kind: Kind) -> APIRouter:
    router, noun, player = APIRouter(), kind.removesuffix("s"), Depends(for_players(kind))

    @router.get("/status", name=f"get_{noun}_status")
    async def status(guest: Annotated[Guest[Any], Depends(Admission(kind))]) -> Status:
        """Whose turn it is, in brief."""
        statuses = (await guest.site.overview(guest.room)).statuses
        if guest.chair not in statuses:
            raise BadInput(f"{guest.chair.name} has no seat here at present")
        return statuses[guest.chair]

    @router.get("/notifications", name=f"get_{noun}_notifications")
    def notifications(guest: Annotated[Guest[Any], player]) -> Notifications:
        """How you can be told of your turn, a deadline or a report, and whether you are."""
        site, own = guest.site, guest.site.links.subscription(guest.room, guest.chair)
        if not own or own.channel not in site.channels.templates:
            return Notifications(channels=site.channels.wanted(), channel=None, failing=False)
        return Notifications(channels=site.channels.wanted(), channel=own.channel, failing=site.watcher.is_failing(own))

    @router.post("/notifications", name=f"start_{noun}_notifications", status_code=HTTPStatus.NO_CONTENT)
    def subscribe(body: Recipient, guest: Annotated[Guest[Any], player]) -> None:
        """Ask to be told. It lasts until your link is replaced."""
        guest.site.channels.address(body.channel, body.to)
        guest.site.links.subscribe(guest.token, body.channel, body.to)

    @router.delete("/notifications", name=f"stop_{noun}_notifications", status_code=HTTPStatus.NO_CONTENT)
    def unsubscribe(guest: Annotated[Guest[Any], player]) -> None:
        """Stop being told. The server forgets where."""
        guest.site.links.subscribe(guest.token, None, None)

    return router
