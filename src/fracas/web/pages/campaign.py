"""A campaign's page. Like a game's, it arrives empty and fills itself from fragments."""

from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response

from fracas.engine import Drawing
from fracas.fan_council_campaign.campaign import Campaign
from fracas.fan_council_campaign.orders.choices import columns_by_order
from fracas.web.access import AtCampaign, Commanding, RunningCampaign
from fracas.web.api.bodies import Body, Short
from fracas.web.api.campaigns import faction_of
from fracas.web.links import Chair
from fracas.web.pages.rendering import Fragment, Regions, document_html, page, render
from fracas.web.refusals import problems
from fracas.web.snapshots.campaign import CampaignState, campaign_state, snapshot_of

router = APIRouter()


class Unsent(Body):
    faction: Short | None = None
    rows: list[dict[Short, str]]
    #: The row's place and the column of a cell for which choices are wanted.
    cell: tuple[int, Short] | None = None


@router.get("/campaigns")
def new_campaign_page(request: Request) -> Response:
    return page(request, "new-campaign")


@router.get("/campaigns/{id}")
def campaign_page(request: Request, id: str) -> Response:
    return page(request, "campaign", columns=Campaign.COLUMNS, columns_by_order=columns_by_order())


@router.get("/fragments/campaigns/{id}")
async def campaign_fragment(guest: AtCampaign, after: str | None = None) -> Regions[CampaignState]:
    return (await guest.look(partial(_regions, chair=guest.chair, after=after), after)).unless_seen(after)


def _regions(campaign: Campaign, chair: Chair, after: str | None) -> Regions[CampaignState]:
    snapshot = snapshot_of(campaign, chair)
    if snapshot.state.tag == after:
        return Regions(snapshot.state, "")
    chart = [item for item in snapshot.situation if isinstance(item, Drawing)]
    affairs = [item for item in snapshot.situation if not isinstance(item, Drawing)]
    return Regions(snapshot.state, render("parts/campaign", campaign=snapshot.state, chart=chart, affairs=affairs))


@router.get("/fragments/campaigns/{id}/report")
async def report_fragment(guest: AtCampaign, turn: int | None = None, faction: str = "") -> Fragment:
    """The game master may read any faction's."""
    seat = faction if faction and guest.chair.role == "gm" else guest.seat
    return Fragment(html=await guest.ask(document_html, Campaign.report, seat, turn))


@router.get("/fragments/campaigns/{id}/more")
async def more_fragment(guest: RunningCampaign) -> Fragment:
    state = await guest.ask(campaign_state, guest.chair)
    return Fragment(html=render("parts/campaign-more", campaign=state, days=guest.site.limits.days_in_the_bin))


@router.get("/fragments/campaigns/{id}/sheet")
async def sheet_fragment(guest: Commanding, faction: str | None = None) -> dict[str, Any]:
    """What the order editor starts from: the rows submitted, each with its verdict, and the sheets before them."""
    return await guest.ask(_sheet, faction_of(guest, faction))


def _sheet(campaign: Campaign, faction: str) -> dict[str, Any]:
    receipt = campaign.receipt(faction)
    held = receipt.to_dict() if receipt else {"faction": faction, "turn": campaign.turn, "version": 0, "rows": []}
    earlier = [sheet._asdict() for sheet in campaign.sheets(faction)[:-1]]
    return held | {"earlier": earlier}


@router.post("/fragments/campaigns/{id}/preview")
async def preview_fragment(body: Unsent, guest: Commanding) -> dict[str, Any]:
    return await guest.ask(_preview, faction_of(guest, body.faction), body.rows, body.cell)


def _preview(
    campaign: Campaign, faction: str, rows: list[dict[str, str]], cell: tuple[int, str] | None
) -> dict[str, Any]:
    found, offered = campaign.preview(faction, rows), campaign.choices(faction, rows, *cell) if cell else []
    faults = [problem.model_dump() for fault in found["faults"] for problem in problems([fault])]
    return found | {"faults": faults, "choices": [choice._asdict() for choice in offered]}


@router.get("/fragments/campaigns/{id}/suggestion")
async def suggestion_fragment(guest: Commanding, faction: str | None = None) -> dict[str, Any]:
    return {"rows": await guest.ask(Campaign.computer_orders, faction_of(guest, faction))}
