"""A campaign as a faction, the game master or the public sees it."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import BaseModel, Field

from fracas.fan_council_campaign.campaign import Campaign
from fracas.games.questions import Question
from fracas.reports import Item, document_of
from fracas.web.links import Chair, Role
from fracas.web.news import tag_of


class CampaignState(BaseModel):
    title: str
    role: Role
    seat: str | None = Field(description="Your faction, if your role is seat")
    turn: int = Field(description="The next to be resolved")
    resolved: list[int] = Field(description="The turns that have reports")
    deadline: str
    due: datetime | None = Field(description="When the turn resolves by itself")
    every_days: float | None = Field(description="From that deadline to the next")
    commitment: str
    own_commitment: str | None = Field(description="For a faction, to the dice that it alone is shown")
    factions: list[str]
    submitted: list[str]
    absent: list[str] = Field(description="The players' factions that have yet to submit")
    begun: bool = Field(description="Whether the turn has stopped part-way, with its sheets locked")
    waiting_for: list[str | None] = Field(description="Told to the game master alone, who is null")
    questions: list[Question]
    sheets: dict[str, int] = Field(description="The version of your sheet or, for the game master, of everybody's")
    notices: list[str] = Field(description="Undos, corrections and void orders that you should know of")
    void_orders: list[str] = Field(description="Submitted rows that can no longer stand")
    tag: str = Field(default="", description="Changes whenever what you can see does")


@dataclass(frozen=True)
class Snapshot:
    state: CampaignState
    situation: tuple[Item, ...]


def snapshot_of(campaign: Campaign, chair: Chair) -> Snapshot:
    seat = chair.seat(Campaign.PUBLIC)
    known, due = campaign.factions_known(seat), campaign.due
    state = CampaignState(
        title=campaign.title,
        role=chair.role,
        seat=chair.name or None,
        turn=campaign.turn,
        resolved=list(campaign.resolved),
        deadline=campaign.deadline,
        due=due.time if due else None,
        every_days=due.every_days if due else None,
        commitment=campaign.commitment,
        own_commitment=campaign.commitment_for(chair.name) if chair.name else None,
        factions=list(known),
        submitted=[name for name in campaign.submitted if name in known],
        absent=[name for name in campaign.absent if name in known],
        begun=campaign.begun,
        waiting_for=list(campaign.waiting_for) if seat is None else [],
        sheets={name: version for name, version in campaign.sheet_versions.items() if seat in (None, name)},
        notices=campaign.notices(seat),
        void_orders=list(map(str, campaign.void_orders(seat))),
        questions=campaign.pending(seat),
    )
    situation = tuple(document_of(campaign.situation(seat)).items)
    state.tag = tag_of(state.model_dump_json(), situation)
    return Snapshot(state, situation)


def campaign_state(campaign: Campaign, chair: Chair) -> CampaignState:
    return snapshot_of(campaign, chair).state
