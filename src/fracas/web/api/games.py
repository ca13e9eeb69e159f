"""Starting a game, looking at it and playing it."""

from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from fracas.games.entries import Player, Span
from fracas.games.game import Game
from fracas.games.questions import Option
from fracas.reports import Format
from fracas.web.access import AsHost, AtGame, Playing
from fracas.web.api.bodies import After, Body, OddsAsked, ScenarioBody, Short, report_of
from fracas.web.api.rooms import Opened, opened
from fracas.web.jobs import playing, reckoning
from fracas.web.snapshots import game as snapshots
from fracas.web.snapshots.game import GameState

MAX_ADVICE_SECONDS = 30

router = APIRouter()


class NewGame(ScenarioBody):
    players: dict[Short, Player] = Field({}, description="A seat is a person unless named here")
    typed_dice: list[Short | None] = Field([], description="Seats that type in their dice; null is the game master")
    seed: int | None = Field(None, description="In place of a committed secret")
    stir: bool = Field(False, description="Each person first gives words to stir into the dice")


class Trial(Body):
    answer: str


class Answer(Trial):
    question: int = Field(description="The id of the question being answered")
    words: str = Field("", description="To stir into the dice")


class Receipt(BaseModel):
    receipt: str


class Delegation(Body):
    question: int
    span: Span


class Undo(Body):
    revision: int = Field(description="From the game's state, so that one click cannot undo twice")


class Consent(Body):
    to: Short = Field(description="The seat that asks")
    agrees: bool


class Undone(BaseModel):
    undone: bool = Field(description="False while it waits for consent, or if that was refused")


class AdviceAsked(Body):
    goal: Short | None = Field(None, description="A fact or a condition; by default, winning")
    least: bool = Field(False, description="Whether less of the goal is better")
    seconds: float = Field(3, gt=0, le=MAX_ADVICE_SECONDS)


@router.post("", status_code=HTTPStatus.CREATED)
async def create_game(body: NewGame, site: AsHost) -> Opened:
    """Start a game, and get a link for each seat, the game master and spectators."""
    room = await run_in_threadpool(site.new_room, "games")
    seats = await site.referees.run(
        playing.begin, body.upload, site.path(room), body.players, body.typed_dice, body.seed, body.stir
    )
    site.prompt_advisor(room)
    return await opened(site, room, seats)


@router.get("/{id}")
async def get_game(guest: AtGame, after: After = None) -> GameState:
    """Where the game stands, and what it asks of you."""
    return (await snapshots.look(guest, after)).state


@router.get("/{id}/view")
def get_view(
    guest: AtGame, at: Annotated[int | None, Query(description="After this many events of your story")] = None
) -> dict[str, Any]:
    """The facts that you know, and the board as notes, sheets and drawings."""
    return guest.game.view(guest.seat, at).to_dict()


@router.get("/{id}/story")
def get_story(guest: AtGame) -> dict[str, Any]:
    """The facts and events that you know, as `fracas report --json` gives them."""
    return guest.game.story(guest.seat).to_dict()


@router.get("/{id}/report", response_class=Response)
def get_report(guest: AtGame, format: Format = "text") -> Response:
    """Your story, written up."""
    return report_of(guest.game.story(guest.seat), format)


@router.post("/{id}/preview")
def preview_answer(body: Trial, guest: Playing) -> Option:
    """What an answer would mean, without giving it."""
    return guest.game.preview(guest.seat, body.answer)


@router.post("/{id}/answer")
async def answer_question(body: Answer, guest: Playing) -> Receipt:
    """Answer your question. A second answer to it gets 409."""
    receipt = await snapshots.change(guest, Game.act, guest.seat, body.question, body.answer, words=body.words)
    return Receipt(receipt=receipt)


@router.post("/{id}/delegate", status_code=HTTPStatus.NO_CONTENT)
async def delegate(body: Delegation, guest: Playing) -> None:
    """Let doctrine play for you to the end of the step, the round or the battle."""
    if body.span == "battle":
        await guest.site.referees.run(playing.hand_over, guest.site.path(guest.room), guest.seat, body.question)
        snapshots.changed(guest)
    else:
        await snapshots.change(guest, Game.delegate, guest.seat, body.question, body.span)


@router.post("/{id}/undo")
async def undo(body: Undo, guest: Playing) -> Undone:
    """Take back your last move or, as the game master, anybody's."""
    return Undone(undone=await snapshots.change(guest, Game.undo, guest.seat, body.revision))


@router.post("/{id}/consent")
async def consent(body: Consent, guest: Playing) -> Undone:
    """Allow or refuse another seat's undo."""
    return Undone(undone=await snapshots.change(guest, Game.consent, guest.seat, body.agrees, to=body.to))


@router.post("/{id}/odds")
async def game_odds(body: OddsAsked, guest: AtGame) -> dict[str, Any]:
    """The odds from here, as you know the position."""
    path = guest.site.path(guest.room)
    return await guest.site.analysts.run(reckoning.game_odds, path, guest.seat, **body.model_dump())


@router.post("/{id}/advice")
async def advise(body: AdviceAsked, guest: Playing) -> dict[str, Any]:
    """Your choices, best first, as `fracas advise --json` gives them."""
    path = guest.site.path(guest.room)
    return (await guest.site.referees.run(playing.advice, path, guest.seat, **body.model_dump())).to_dict()
