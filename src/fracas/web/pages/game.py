"""A game's page. It arrives empty, since only its script knows the token, and fills itself from these fragments."""

import re
from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from fracas.analysis.story import items_of
from fracas.engine import Block, Drawing, Note, registry
from fracas.reports import Entry
from fracas.reports.formats import document_of
from fracas.web.access import AtGame, Guest, Playing, RunningGame
from fracas.web.jobs import playing, reckoning
from fracas.web.links import chairs_for
from fracas.web.pages.rendering import Part, page, render, streamed
from fracas.web.snapshots import game as snapshots
from fracas.web.snapshots.game import Snapshot

ODDS_SECONDS = 6
ADVICE_SECONDS = 4
EVENTS_SHOWN = 150
EVENTS_REPEATED = 3

router = APIRouter()


@router.get("/games/{id}")
def game_page(request: Request, id: str) -> Response:
    return page(request, "game")


@router.get("/fragments/games/{id}")
async def game_fragment(
    guest: AtGame, after: str | None = None, at: Annotated[int | None, Query(ge=0)] = None, whole: bool = False
) -> dict[str, Any]:
    snapshot = await snapshots.look(guest, after)
    return {"state": snapshot.state, "html": await run_in_threadpool(_regions, guest, snapshot, at, whole)}


def _regions(guest: Guest, snapshot: Snapshot, at: int | None, whole: bool) -> str:
    state, events = snapshot.state, snapshot.story.events
    at = None if at is None or at >= len(events) or state.outdated else at
    scene, sheets = _split(snapshot.board if at is None else guest.game.view(guest.seat, at)._blocks)
    told = events[:at]
    recent = told if whole else told[-EVENTS_SHOWN:]
    log = [item for item in items_of(recent) if not isinstance(item, Drawing)]
    known = state.ruleset in registry.ruleset_ids()
    return render(
        "parts/game",
        game=state,
        rules=registry.ruleset(state.ruleset).catalogue.title if known else state.ruleset,
        scene=scene,
        sheets=sheets,
        log=log,
        latest=[item for item in log if isinstance(item, Entry)][-EVENTS_REPEATED:],
        earlier=len(told) - len(recent),
        winner=snapshot.story.facts.get("winner"),
        closing=[block for block in snapshot.story._closing if not isinstance(block, Drawing)],
        verbs=re.findall(r"(\w+) X,Y", state.question.hint) if state.question else [],
    )


def _split(board: Sequence[Block]) -> tuple[Sequence[Block], Sequence[Block]]:
    """What stands beside the question, and what goes below: the first drawing if there is one, or else all."""
    drawing = next((place for place, block in enumerate(board) if isinstance(block, Drawing)), len(board))
    if all(isinstance(block, Note) for block in board[:drawing]) or drawing == len(board):
        return board[: drawing + 1], board[drawing + 1 :]
    return [board[drawing]], [*board[:drawing], *board[drawing + 1 :]]


@router.post("/fragments/games/{id}/odds")
async def game_odds_fragment(guest: AtGame) -> Response:
    results = guest.site.analysts.stream(reckoning.refine_game, guest.site.path(guest.room), guest.seat, ODDS_SECONDS)
    return streamed(results, lambda found: render("parts/reckoning", found=found))


@router.post("/fragments/games/{id}/advice")
async def advice_fragment(guest: Playing) -> Part:
    path = guest.site.path(guest.room)
    advice = await guest.site.referees.run(playing.advice, path, guest.seat, seconds=ADVICE_SECONDS)
    return Part(html=render("parts/advice", advice=advice, asked=guest.seat is not None))


@router.get("/fragments/games/{id}/luck")
async def luck_fragment(guest: AtGame) -> Part:
    luck = await guest.site.analysts.run(playing.luck, guest.site.path(guest.room), guest.seat)
    return Part(html=render("parts/document", document=document_of(luck)))


@router.get("/fragments/games/{id}/overrides")
def overrides_fragment(guest: RunningGame) -> Part:
    return Part(html=render("parts/overrides", parts=guest.game.parts(), rolls=guest.game.rolls()))


@router.get("/fragments/games/{id}/links")
def links_fragment(guest: RunningGame) -> Part:
    return links_of(guest)


def links_of(guest: Guest) -> Part:
    chairs = chairs_for(guest.site.seats(guest.room))
    return Part(html=render("parts/links", chairs=chairs, live=guest.site.links.chairs(guest.room)))
