"""A campaign's page. Like a game's, it arrives empty and fills itself from fragments."""

from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response

from fracas.campaign.campaign import Campaign
from fracas.engine import Drawing
from fracas.web.access import AtCampaign, Commanding
from fracas.web.api.campaigns import faction_of
from fracas.web.links import Chair
from fracas.web.pages.rendering import Part, Regions, document_html, page, render
from fracas.web.snapshots.campaign import CampaignState, snapshot_of

router = APIRouter()


@router.get("/campaigns")
def new_campaign_page(request: Request) -> Response:
    return page(request, "new-campaign")


@router.get("/campaigns/{id}")
def campaign_page(request: Request, id: str) -> Response:
    return page(request, "campaign", columns=Campaign.COLUMNS, orders=Campaign.ORDERS)


@router.get("/fragments/campaigns/{id}")
async def campaign_fragment(guest: AtCampaign, after: str | None = None) -> Regions[CampaignState]:
    return await guest.look(partial(_regions, chair=guest.chair, after=after), after)


def _regions(campaign: Campaign, chair: Chair, after: str | None) -> Regions[CampaignState]:
    snapshot = snapshot_of(campaign, chair)
    if snapshot.state.tag == after:
        return Regions(snapshot.state, "")
    chart = [item for item in snapshot.situation if isinstance(item, Drawing)]
    affairs = [item for item in snapshot.situation if not isinstance(item, Drawing)]
    return Regions(snapshot.state, render("parts/campaign", campaign=snapshot.state, chart=chart, affairs=affairs))


@router.get("/fragments/campaigns/{id}/report")
async def report_fragment(guest: AtCampaign, turn: int | None = None) -> Part:
    return Part(html=await guest.ask(document_html, Campaign.report, guest.seat, turn))


@router.get("/fragments/campaigns/{id}/desk")
async def desk_fragment(guest: Commanding, faction: str | None = None, suggest: bool = False) -> dict[str, Any]:
    """What the order editor starts from: the rows submitted, or those that the computer would give."""
    return await guest.ask(_sheet, faction_of(guest, faction), suggest)


def _sheet(campaign: Campaign, faction: str, suggest: bool) -> dict[str, Any]:
    rows = campaign.computer_orders(faction) if suggest else campaign.orders(faction)
    return {"rows": rows, "units": campaign.units(faction)}
