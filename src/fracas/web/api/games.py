"""Starting a game, looking at it and playing it."""

from functools import partial
from http import HTTPStatus
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

import fracas
from fracas.engine.topics import Topic
from fracas.games.entries import Player, Span
from fracas.games.game import Game
from fracas.games.questions import Option
from fracas.games.standing import Lasting, StandingAnswer
from fracas.reports import Format
from fracas.web.access import AsHost, AtGame, Playing
from fracas.web.api.bodies import After, Body, OddsAsked, Public, ScenarioBody, Short, report_of
from fracas.web.api.rooms import Opened, open_room
from fracas.web.jobs import playing, rooms
from fracas.web.links import Room
from fracas.web.snapshots.game import GameState, game_state
from fracas.web.workers import only

MAX_ADVICE_SECONDS = 30

router = APIRouter()


class NewGame(ScenarioBody):
    players: dict[Short, Player] = Field({}, description="A seat is a person unless named here")
    game_master: Literal["person", "computer"] = Field("person", description="Who takes the choices left to one")
    level: Short | None = Field(None, description="How the computer plays: standard or expert")
    typed_dice: list[Short | None] = Field([], description="Seats that type in their dice; null is the game master")
    seed: int | None = Field(None, description="In place of a committed secret")
    stir: bool = Field(False, description="Each person first gives words to stir into the dice")


class Trial(Body):
    answer: str


class Answer(Trial):
    question: int = Field(description="The id of the question being answered")
    words: str = Field("", description="To stir into the dice")
    lasts: Lasting | None = Field(None, description="Make it a standing answer, for so long")
    condition: str = Field("", description="Make it a standing answer while this holds")


class Standing(Body):
    topic: Short = Field(description="A question's topic, or the id of its rule")
    answers: list[str] = Field(description="The first that is legal is given; `doctrine` and `ask` are always legal")
    subjects: list[str] = Field([], description="Only for questions that have all of these")
    condition: str = Field("", description="Only while this holds")
    lasts: Lasting = "always"


class StandingChange(Body):
    give: list[Standing] = Field([], description="Each replaces any for the same questions, condition and time")
    withdraw: list[int] = Field([], description="By their ids, in the game's state")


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
    begin = partial(playing.begin, upload=body.upload, **body.model_dump(exclude={*ScenarioBody.model_fields}))
    opened = await open_room(site, "games", begin)
    if "advisor" in body.players.values():
        site.prompt_advisor(Room("games", opened.id))
    return opened


@router.get("/{id}")
async def get_game(guest: AtGame, after: After = None) -> GameState:
    """Where the game stands, and what it asks of you."""
    state = await guest.look(partial(game_state, chair=guest.chair), after)
    if state.has_an_advisor:
        guest.site.prompt_advisor(guest.room)
    return state


@router.get("/{id}/view")
async def get_view(
    guest: AtGame, at: Annotated[int | None, Query(description="After this many events of your story")] = None
) -> dict[str, Any]:
    """The facts that you know, and the board as notes, sheets and drawings."""
    return await guest.ask(rooms.data, Game.view, guest.seat, at)


@router.get("/{id}/story")
async def get_story(guest: AtGame) -> dict[str, Any]:
    """The facts and events that you know, as `fracas report --json` gives them."""
    return await guest.ask(rooms.data, Game.story, guest.seat)


@router.get("/{id}/report", response_class=Response)
async def get_report(guest: AtGame, format: Format = "text", public: Public = False) -> Response:
    """Your story, written up."""
    return await report_of(guest, format, Game.story, guest.onlooker if public else guest.seat)


@router.post("/{id}/preview")
async def preview_answer(body: Trial, guest: Playing) -> Option:
    """What an answer would mean, without giving it."""
    return await guest.ask(Game.preview, guest.seat, body.answer)


@router.post("/{id}/answer")
async def answer_question(body: Answer, guest: Playing) -> Receipt:
    """Answer your question. A second answer to it gets 409."""
    return Receipt(receipt=await guest.change(Game.act, guest.seat, **body.model_dump()))


@router.get("/{id}/topics")
async def list_topics(guest: Playing) -> tuple[Topic, ...]:
    """The questions that a round is likely to bring you."""
    return await guest.ask(Game.topics, guest.seat)


@router.post("/{id}/standing-answers")
async def change_standing_answers(body: StandingChange, guest: Playing) -> Receipt:
    """Give standing answers and withdraw others, at any time. If a new one answers your question, play goes on."""
    given = [StandingAnswer(**each.model_dump()) for each in body.give]
    return Receipt(receipt=await guest.change(Game.stand, guest.seat, *given, withdraw=body.withdraw))


@router.post("/{id}/delegate", status_code=HTTPStatus.NO_CONTENT)
async def delegate(body: Delegation, guest: Playing) -> None:
    """Let doctrine play for you to the end of the step, the round or the battle."""
    await guest.change(Game.delegate, guest.seat, body.question, body.span)


@router.post("/{id}/undo")
async def undo(body: Undo, guest: Playing) -> Undone:
    """Take back your last move or, as the game master, anybody's."""
    return Undone(undone=await guest.change(Game.undo, guest.seat, body.revision))


@router.post("/{id}/consent")
async def consent(body: Consent, guest: Playing) -> Undone:
    """Allow or refuse another seat's undo."""
    return Undone(undone=await guest.change(Game.consent, guest.seat, body.agrees, to=body.to))


@router.post("/{id}/odds")
async def game_odds(body: OddsAsked, guest: AtGame) -> dict[str, Any]:
    """The odds from here, as you know the position."""
    return dict(await only(guest.consult(rooms.data, fracas.odds, seat=guest.seat, **body.model_dump())))


@router.post("/{id}/advice")
async def advise(body: AdviceAsked, guest: Playing) -> dict[str, Any]:
    """Your choices, best first, as `fracas advise --json` gives them."""
    return dict(await only(guest.consult(rooms.data, fracas.advise, seat=guest.seat, **body.model_dump())))
