"""A game as a seat, the game master or a spectator sees it."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import Concatenate, ParamSpec, TypeVar

from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from fracas.analysis.story import Story
from fracas.engine import Block
from fracas.games.entries import Player
from fracas.games.game import Game
from fracas.games.questions import Question, Stale
from fracas.games.undoing import UndoRequest
from fracas.web.access import Guest
from fracas.web.links import Role
from fracas.web.news import tag_of

P = ParamSpec("P")
T = TypeVar("T")


class Seat(BaseModel):
    name: str
    player: Player
    typed_dice: bool


class GameState(BaseModel):
    ruleset: str
    title: str
    role: Role
    seat: str | None = Field(description="Yours, if your role is seat")
    seats: list[Seat]
    gm_typed_dice: bool = Field(description="Whether the game master types in the dice that belong to no seat")
    commitment: str
    over: bool
    outdated: bool = Field(description="Whether today's rules cannot replay it")
    notice: str
    waiting_for: list[str | None] = Field(description="null is the game master")
    question: Question | None
    revision: int = Field(description="What an undo must quote")
    undo_request: UndoRequest | None
    events: int = Field(description="How many there are in your story")
    tag: str = Field(default="", description="Changes whenever what you can see does")


@dataclass(frozen=True)
class Snapshot:
    state: GameState
    story: Story
    board: tuple[Block, ...]

    @property
    def tag(self) -> str:
        return self.state.tag


def _snapshot(guest: Guest) -> Snapshot:
    guest.check_still_welcome()
    game, seat = guest.game, guest.seat
    outdated, typed, story = game.outdated, game.typed_dice, game.story(seat)
    state = GameState(
        ruleset=game.ruleset,
        title=game.title,
        role=guest.chair.role,
        seat=guest.chair.name or None,
        seats=[Seat(name=name, player=player, typed_dice=name in typed) for name, player in game.players.items()],
        gm_typed_dice=None in typed,
        commitment=game.commitment,
        over=game.over,
        outdated=outdated,
        notice=game.notice,
        waiting_for=[] if outdated else list(game.waiting_for),
        question=None if outdated else game.pending(seat),
        revision=game.revision(seat),
        undo_request=game.undo_request,
        events=len(story.events),
    )
    board = story._opening if outdated else _board(game, seat, story, state)
    state.tag = tag_of(state.model_dump_json(), board, story.events[-1:])
    return Snapshot(state, story, board)


def _board(game: Game, seat: str | None, story: Story, state: GameState) -> tuple[Block, ...]:
    """The story of an unfinished game closes with a note, any notice and the board, which is slow to draw twice."""
    return game.view(seat)._blocks if state.over else story._closing[1 + bool(state.notice) :]


async def look(guest: Guest, after: str | None) -> Snapshot:
    """With `after`, it waits for a snapshot that has another tag."""
    snapshot = await guest.site.news.look(guest.room, guest.chair, partial(_snapshot, guest), after)
    if any(seat.player == "advisor" for seat in snapshot.state.seats):
        guest.site.prompt_advisor(guest.room)  # The server may have been stopped in its turn.
    return snapshot


async def change(
    guest: Guest, move: Callable[Concatenate[Game, P], T], /, *arguments: P.args, **keywords: P.kwargs
) -> T:
    """Call a method of `Game` on the guest's game, and tell the room."""
    result = await run_in_threadpool(lambda: move(guest.game, *arguments, **keywords))
    changed(guest)
    return result


def changed(guest: Guest) -> None:
    guest.site.news.announce(guest.room)
    guest.site.prompt_advisor(guest.room)


@asynccontextmanager
async def unchanged_since(guest: Guest, tag: str) -> AsyncIterator[None]:
    """For a move that the library would gladly make twice."""
    async with guest.site.one_at_a_time(guest.room):
        if (await look(guest, None)).tag != tag:
            raise Stale("the game has moved on since that was asked for")
        yield
