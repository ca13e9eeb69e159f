"""A campaign as a faction, the game master or the public sees it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus

from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from fracas.campaign.resolving import CampaignQuestion
from fracas.errors import BadInput
from fracas.games.questions import Stale
from fracas.reports import Item
from fracas.reports.formats import document_of
from fracas.web.access import Guest
from fracas.web.links import Role
from fracas.web.news import tag_of


class CampaignState(BaseModel):
    title: str
    role: Role
    seat: str | None = Field(description="Your faction, if your role is seat")
    turn: int = Field(description="The next to be resolved")
    resolved: list[int] = Field(description="The turns that have reports")
    deadline: str
    commitment: str
    factions: list[str]
    submitted: list[str]
    absent: list[str] = Field(description="The players' factions that have yet to submit")
    begun: bool = Field(description="Whether the turn has stopped part-way, with its sheets locked")
    waiting_for: list[str | None] = Field(description="Told to the game master alone, who is null")
    questions: list[CampaignQuestion]
    tag: str = Field(default="", description="Changes whenever what you can see does")


@dataclass(frozen=True)
class Snapshot:
    state: CampaignState
    situation: tuple[Item, ...]

    @property
    def tag(self) -> str:
        return self.state.tag


def _snapshot(guest: Guest) -> Snapshot:
    guest.check_still_welcome()
    campaign, seat = guest.campaign, guest.seat
    with campaign._at_hand() as store:
        resolved = [turn.number for turn in store.turns()[:-1]]
    state = CampaignState(
        title=campaign.title,
        role=guest.chair.role,
        seat=guest.chair.name or None,
        turn=campaign.turn,
        resolved=resolved,
        deadline=campaign.deadline,
        commitment=campaign.commitment,
        factions=list(campaign.factions),
        submitted=list(campaign.submitted),
        absent=list(campaign.absent),
        begun=campaign.begun,
        waiting_for=list(campaign.waiting_for) if seat is None else [],
        questions=campaign.pending(seat),
    )
    situation = tuple(document_of(campaign.situation(seat)).items)
    state.tag = tag_of(state.model_dump_json(), situation)
    return Snapshot(state, situation)


async def look(guest: Guest, after: str | None) -> Snapshot:
    return await guest.site.news.look(guest.room, guest.chair, partial(_snapshot, guest), after)


def faction_of(guest: Guest, named: str | None) -> str:
    """Whose orders are meant. The game master may handle anybody's."""
    if guest.chair.role == "gm":
        if named is None:
            raise BadInput("the game master must name a faction")
        return named
    if named not in (None, guest.chair.name):
        raise HTTPException(HTTPStatus.FORBIDDEN, "only the game master can handle another faction's orders")
    return guest.chair.name


@asynccontextmanager
async def changing(guest: Guest, *, turn: int | None = None, begun: bool | None = None) -> AsyncIterator[None]:
    """One change at a time, and only if the campaign still stands where the guest saw it."""
    async with guest.site.one_at_a_time(guest.room):
        now, is_begun = await run_in_threadpool(lambda: (guest.campaign.turn, guest.campaign.begun))
        if turn not in (None, now) or begun not in (None, is_begun):
            raise Stale(f"the campaign has moved on since that was asked for; it is at turn {now}")
        yield
    guest.site.news.announce(guest.room)
