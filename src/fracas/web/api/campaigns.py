"""Fan Council campaigns."""

from functools import partial
from http import HTTPStatus
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import AwareDatetime, BaseModel, Field
from starlette.exceptions import HTTPException

from fracas.errors import BadInput
from fracas.fan_council_campaign.campaign import Campaign
from fracas.reports import Format
from fracas.web.access import AsHost, AtCampaign, Commanding, Guest, RunningCampaign
from fracas.web.api.bodies import MAX_FILES, After, Body, Content, FileBody, Public, Short, report_of
from fracas.web.api.rooms import Opened, open_room
from fracas.web.jobs import campaigning
from fracas.web.refusals import Problem, problems
from fracas.web.snapshots.campaign import CampaignState, campaign_state

router = APIRouter()

_WHOSE = "For the game master: whose"
_STILL = "The turn that you mean; if it is past, the request gets 409"
Whose = Annotated[str | None, Query(description=_WHOSE)]
WhichTurn = Annotated[int | None, Query(description="By default the last")]


class NewCampaign(Body):
    campaign: Short | None = Field(None, description="Which of the files is the campaign; by default the bundled one")
    files: dict[Short, Content] = Field({}, max_length=MAX_FILES, description="It and its sheets, in base64")


class Orders(Body):
    turn: int = Field(description=_STILL)
    faction: Short | None = Field(None, description=_WHOSE)
    rows: list[dict[Short, str]] | None = Field(None, description="Each by column. Faults count them from 1")
    sheet: FileBody | None = Field(None, description="A CSV, XLSX or ODS file, in place of rows")
    replaces: int | None = Field(None, description="The version that you last saw, or 0; if it is past, you get 409")
    empty: bool = Field(False, description="Whether a sheet with no orders may replace one that has some")


class Understood(BaseModel):
    row: int
    order: str
    mp: float
    rp: float


class OrdersReceipt(BaseModel):
    turn: int
    faction: str
    version: int
    orders: list[Understood]
    mp: float
    rp: float
    warnings: list[Problem]


class Resolution(Body):
    turn: int = Field(description=_STILL)
    auto: bool = Field(False, description="Leave every question to doctrine")
    seed: int | None = Field(None, description="In place of the turn's committed secret")


class Deadline(Body):
    turn: int = Field(description=_STILL)
    due: AwareDatetime | None = Field(description="With its time zone. null lifts the deadline")
    every_days: float | None = Field(None, description="Gives each later turn a deadline too")


class Resolved(BaseModel):
    closed: bool = Field(description="False if the turn has stopped for questions")


class CampaignAnswer(Body):
    question: int
    answer: str = Field("", description="Empty for the default")
    logs: list[Content] = Field([], max_length=MAX_FILES, description="MegaMek's, in base64")
    players: dict[Short, list[Short]] = Field({}, description="Each faction's players or teams in those logs")
    rolls: str | None = Field(None, description="Pasted from the forum")


class Correction(Body):
    changes: dict[Short, str] = Field(description="Values written as in TOML, by path; none takes a field out")
    reason: str = ""
    dry_run: bool = Field(False, description="Only say what would be logged, and which orders would become void")


class TurnUndo(Body):
    turn: int = Field(description=_STILL)
    begun: bool = Field(description="From the campaign's state, so that one click cannot undo twice")
    plan: Short | None = Field(None, description="The token of the plan that was agreed to")


class Notes(BaseModel):
    notes: list[str]


def faction_of(guest: Guest[Campaign], named: str | None) -> str:
    """Whose orders are meant. The game master may handle anybody's."""
    if guest.chair.role == "gm":
        if named is None:
            raise BadInput("the game master must name a faction")
        return named
    if named not in (None, guest.chair.name):
        raise HTTPException(HTTPStatus.FORBIDDEN, "only the game master can handle another faction's orders")
    return guest.chair.name


@router.post("", status_code=HTTPStatus.CREATED)
async def create_campaign(body: NewCampaign, site: AsHost) -> Opened:
    """Start a campaign, and get a link for each faction, the game master and the public."""
    if body.files and body.campaign is None:
        raise BadInput("say which of the files is the campaign")
    return await open_room(site, "campaigns", partial(campaigning.found, name=body.campaign, files=body.files))


@router.get("/{id}")
async def get_campaign(guest: AtCampaign, after: After = None) -> CampaignState:
    """Where the turn stands, and what it asks of you."""
    return await guest.look(partial(campaign_state, chair=guest.chair), after)


@router.get("/{id}/facts")
async def get_campaign_facts(guest: AtCampaign) -> dict[str, Any]:
    """The facts that you know, as `fracas campaign show --json` gives them."""
    return {"facts": await guest.ask(Campaign.facts, guest.seat)}


@router.get("/{id}/map", response_class=Response)
async def get_map(guest: AtCampaign) -> Response:
    """The hex map as you know it, in SVG."""
    return Response(await guest.ask(Campaign.map, guest.seat), media_type="image/svg+xml")


@router.get("/{id}/report", response_class=Response)
async def get_turn_report(
    guest: AtCampaign, turn: WhichTurn = None, format: Format = "text", public: Public = False
) -> Response:
    """A resolved turn, as you know it."""
    return await report_of(guest, format, Campaign.report, guest.onlooker if public else guest.seat, turn)


@router.get("/{id}/dice")
async def get_dice(guest: AtCampaign, turn: WhichTurn = None) -> dict[str, Any]:
    """The rolls that you have heard of, with what checks them."""
    return await guest.ask(Campaign.dice, guest.seat, turn)


@router.get("/{id}/template", response_class=Response)
async def get_template(guest: Commanding, faction: Whose = None, format: Literal["xlsx", "csv"] = "xlsx") -> Response:
    """An order sheet that lists your units, with any orders that you have submitted."""
    sheet = await guest.ask(campaigning.template, faction_of(guest, faction), format)
    return Response(sheet, media_type="application/octet-stream")


@router.get("/{id}/orders")
async def get_orders(guest: Commanding, faction: Whose = None) -> list[dict[str, str]]:
    """The rows that you have submitted for this turn."""
    return await guest.ask(Campaign.orders, faction_of(guest, faction))


@router.post("/{id}/orders")
async def submit_orders(body: Orders, guest: Commanding) -> OrdersReceipt:
    """Hand in orders, in place of any earlier ones. If any row is faulty, nothing is stored."""
    faction = faction_of(guest, body.faction)
    if (body.rows is None) == (body.sheet is None):
        raise BadInput("give either rows or a sheet")
    sheet, name = (body.sheet.content, body.sheet.name) if body.sheet else (body.rows or [], "")
    receipt = await guest.change(
        campaigning.submit, faction, sheet, name, turn=body.turn, replaces=body.replaces, empty=body.empty
    )
    return OrdersReceipt(**receipt.to_dict(), warnings=problems(receipt.warnings))


@router.post("/{id}/answer")
async def answer_turn_question(body: CampaignAnswer, guest: Commanding) -> Notes:
    """Answer one of your questions. A second answer to it gets 409."""
    rolls = None if body.rolls is None else body.rolls.encode(errors="replace")
    warnings = await guest.change(
        Campaign.answer, guest.seat, body.question, body.answer, logs=body.logs, players=body.players, rolls=rolls
    )
    return Notes(notes=warnings)


@router.post("/{id}/resolve")
async def resolve_turn(body: Resolution, guest: RunningCampaign) -> Resolved:
    """For the game master: resolve the turn, or carry on with it once its questions are answered."""
    return Resolved(closed=await guest.change(Campaign.resolve, body.seed, auto=body.auto, turn=body.turn))


@router.post("/{id}/deadline", status_code=HTTPStatus.NO_CONTENT)
async def set_deadline(body: Deadline, guest: RunningCampaign) -> None:
    """For the game master: when the turn is to resolve by itself, leaving every question to doctrine."""
    await guest.change(Campaign.set_due, body.due, every_days=body.every_days, turn=body.turn)


@router.post("/{id}/edit")
async def correct_campaign(body: Correction, guest: RunningCampaign) -> Notes:
    """For the game master: a logged correction."""
    return Notes(notes=await guest.change(Campaign.edit, body.changes, body.reason, typed=True, dry_run=body.dry_run))


@router.get("/{id}/undo")
async def plan_undo(guest: RunningCampaign) -> dict[str, Any]:
    """For the game master: the `turn` that an undo would reopen, what it would do in `lines`, and a `token`."""
    return (await guest.ask(Campaign.undo_plan))._asdict()


@router.post("/{id}/undo", status_code=HTTPStatus.NO_CONTENT)
async def undo_turn(body: TurnUndo, guest: RunningCampaign) -> None:
    """For the game master: reopen a turn that has stopped part-way, or else the last one resolved."""
    is_unchanged = partial(campaigning.check_turn, turn=body.turn, begun=body.begun)
    await guest.provided(is_unchanged).change(campaigning.undo, body.plan)
