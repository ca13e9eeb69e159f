"""A game's page. It arrives empty, since only its script knows the token, and fills itself from these fragments."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

import fracas
from fracas.analysis.story import items_of
from fracas.engine import Block, Drawing, Note, registry
from fracas.games.game import Game
from fracas.web.access import AtGame, Playing, RunningGame
from fracas.web.jobs import odds
from fracas.web.links import Chair
from fracas.web.pages.rendering import Fragment, Regions, document_html, page, render, streamed
from fracas.web.snapshots.game import GameState, Snapshot, game_state, snapshot_of
from fracas.web.workers import only

ODDS_SECONDS = 6
ADVICE_SECONDS = 4
EVENTS_SHOWN = 150
ALTERNATIVES_OFFERED = 8

router = APIRouter()


@router.get("/games/{id}")
def game_page(request: Request, id: str) -> Response:
    return page(request, "game")


@router.get("/fragments/games/{id}")
async def game_fragment(
    guest: AtGame, after: str | None = None, at: Annotated[int | None, Query(ge=0)] = None, whole: bool = False
) -> Regions[GameState]:
    regions = await guest.look(partial(_regions, chair=guest.chair, after=after, at=at, whole=whole), after)
    if regions.state.has_an_advisor:
        guest.site.prompt_advisor(guest.room)
    return regions.unless_seen(after)


def _regions(game: Game, chair: Chair, after: str | None, at: int | None, whole: bool) -> Regions[GameState]:
    snapshot = snapshot_of(game, chair)
    return Regions(snapshot.state, "" if snapshot.state.tag == after else _drawn(game, chair, snapshot, at, whole))


def _drawn(game: Game, chair: Chair, snapshot: Snapshot, at: int | None, whole: bool) -> str:
    state, events = snapshot.state, snapshot.story.events
    at = None if at is None or at >= len(events) or state.outdated else at
    scene, sheets = _split(snapshot.board if at is None else game.view(chair.seat(Game.SPECTATOR), at).blocks)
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
        earlier=len(told) - len(recent),
        closing=[block for block in snapshot.story.closing if not isinstance(block, Drawing)],
    )


def _split(board: Sequence[Block]) -> tuple[Sequence[Block], Sequence[Block]]:
    """What stands beside the question, and what goes below: the first drawing if there is one, or else all."""
    drawing = next((place for place, block in enumerate(board) if isinstance(block, Drawing)), len(board))
    if all(isinstance(block, Note) for block in board[:drawing]) or drawing == len(board):
        return board[: drawing + 1], board[drawing + 1 :]
    return [board[drawing]], [*board[:drawing], *board[drawing + 1 :]]


@router.post("/fragments/games/{id}/odds")
async def game_odds_fragment(guest: AtGame) -> Response:
    results = guest.consult(odds.refine_game, guest.seat, ODDS_SECONDS)
    return streamed(results, lambda found: render("parts/odds", found=found))


@router.post("/fragments/games/{id}/advice")
async def advice_fragment(guest: Playing) -> Response:
    results = guest.consult(fracas.advise, seat=guest.seat, seconds=ADVICE_SECONDS)
    return streamed(results, lambda advice: render("parts/advice", advice=advice, asked=guest.seat is not None))


@router.get("/fragments/games/{id}/luck")
async def luck_fragment(guest: AtGame) -> Fragment:
    return Fragment(html=await only(guest.consult(document_html, Game.luck, guest.seat)))


@router.get("/fragments/games/{id}/more")
async def more_fragment(guest: AtGame) -> Fragment:
    state = await guest.ask(game_state, guest.chair)
    return Fragment(html=render("parts/game-more", game=state, days=guest.site.limits.days_in_the_bin))


@router.get("/fragments/games/{id}/orders")
async def orders_fragment(guest: Playing) -> Fragment:
    return await guest.ask(_orders, guest.chair)


def _orders(game: Game, chair: Chair) -> Fragment:
    with game.held_still():
        seat = chair.seat(Game.SPECTATOR)
        state, topics, facts = game_state(game, chair), game.topics(seat), game.view(seat).facts
    return Fragment(html=render("parts/orders", game=state, topics=topics, facts=facts, most=ALTERNATIVES_OFFERED))


@router.get("/fragments/games/{id}/overrides")
async def overrides_fragment(guest: RunningGame) -> Fragment:
    return await guest.ask(_overrides, guest.chair)


def _overrides(game: Game, chair: Chair) -> Fragment:
    tag, parts = game_state(game, chair).tag, {} if game.over else game.parts()
    return Fragment(html=render("parts/overrides", tag=tag, parts=parts, rolls=game.rolls()))


@router.get("/fragments/games/{id}/takes-back")
async def takes_back(guest: RunningGame, roll: int | None = None) -> dict[str, str]:
    """How much play an override of this roll would take back or, without one, an undo."""
    rewind = await (guest.ask(Game.undo_takes_back, None) if roll is None else guest.ask(Game.takes_back, roll))
    return {"warning": str(rewind)}
