"""A campaign's page. Like a game's, it arrives empty and fills itself from fragments."""

from typing import Any

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool

from fracas.campaign.campaign import Campaign
from fracas.engine import Drawing
from fracas.reports.formats import document_of
from fracas.web.access import AtCampaign, Commanding, RunningCampaign
from fracas.web.pages.game import links_of
from fracas.web.pages.rendering import Part, page, render
from fracas.web.snapshots.campaign import faction_of, look

router = APIRouter()


@router.get("/campaigns")
def new_campaign_page(request: Request) -> Response:
    return page(request, "new-campaign")


@router.get("/campaigns/{id}")
def campaign_page(request: Request, id: str) -> Response:
    return page(request, "campaign", columns=Campaign.COLUMNS, orders=Campaign.ORDERS)


@router.get("/fragments/campaigns/{id}")
async def campaign_fragment(guest: AtCampaign, after: str | None = None) -> dict[str, Any]:
    snapshot = await look(guest, after)
    chart = [item for item in snapshot.situation if isinstance(item, Drawing)]
    affairs = [item for item in snapshot.situation if not isinstance(item, Drawing)]
    html = await run_in_threadpool(render, "parts/campaign", campaign=snapshot.state, chart=chart, affairs=affairs)
    return {"state": snapshot.state, "html": html}


@router.get("/fragments/campaigns/{id}/report")
def report_fragment(guest: AtCampaign, turn: int | None = None) -> Part:
    return Part(html=render("parts/document", document=document_of(guest.campaign.report(guest.seat, turn))))


@router.get("/fragments/campaigns/{id}/desk")
def desk_fragment(guest: Commanding, faction: str | None = None, suggest: bool = False) -> dict[str, Any]:
    """What the order editor starts from: the rows submitted, or those that the computer would give."""
    faction, campaign = faction_of(guest, faction), guest.campaign
    rows = campaign.computer_orders(faction) if suggest else campaign.orders(faction)
    with campaign._world() as world:
        units = {name: f"{unit.type} at {unit.hex}" for name, unit in world.units_of(faction).items()}
    return {"rows": rows, "units": units}


@router.get("/fragments/campaigns/{id}/links")
def campaign_links_fragment(guest: RunningCampaign) -> Part:
    return links_of(guest)
