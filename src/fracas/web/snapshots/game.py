"""A game as a seat, the game master or a spectator sees it."""

from dataclasses import dataclass

from pydantic import BaseModel, Field

from fracas.analysis.story import Story
from fracas.engine import Block
from fracas.games.entries import Player
from fracas.games.game import Game
from fracas.games.questions import Question
from fracas.games.standing import StandingAnswer
from fracas.games.undoing import UndoRequest
from fracas.web.links import Chair, Role
from fracas.web.news import tag_of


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
    game_master: Player = Field(description="Who takes the choices that the rules leave to one")
    gm_typed_dice: bool = Field(description="Whether the game master types in the dice that belong to no seat")
    commitment: str
    over: bool
    result: str = Field(description="Who won, as far as you may know")
    outdated: bool = Field(description="Whether today's rules cannot play it on")
    notice: str
    waiting_for: list[str | None] = Field(
        description="null is the game master. A turn that is a secret from you is left out"
    )
    question: Question | None
    standing_answers: tuple[StandingAnswer, ...] = Field(description="Your own")
    revision: int = Field(description="What an undo must quote")
    undo_request: UndoRequest | None
    undo_takes_back: str = Field(description="How much play that request would take back")
    events: int = Field(description="How many there are in your story")
    tag: str = Field(default="", description="Changes whenever what you can see does")

    @property
    def has_an_advisor(self) -> bool:
        return any(seat.player == "advisor" for seat in self.seats)


@dataclass(frozen=True)
class Snapshot:
    state: GameState
    story: Story
    board: tuple[Block, ...]


def snapshot_of(game: Game, chair: Chair) -> Snapshot:
    with game.held_still():
        return _snapshot(game, chair)


def _snapshot(game: Game, chair: Chair) -> Snapshot:
    seat = chair.seat(Game.SPECTATOR)
    outdated, typed, story = game.outdated, game.typed_dice, game.story(seat)
    rewind = None if outdated else game.request_takes_back(seat)
    state = GameState(
        ruleset=game.ruleset,
        title=game.title,
        role=chair.role,
        seat=chair.name or None,
        seats=[Seat(name=name, player=player, typed_dice=name in typed) for name, player in game.players.items()],
        game_master=game.game_master,
        gm_typed_dice=None in typed,
        commitment=game.commitment,
        over=game.over,
        result=game.result(seat),
        outdated=outdated,
        notice=game.notice,
        waiting_for=[] if outdated else list(game.waiting_as_seen_by(seat)),
        question=None if outdated else game.pending(seat),
        standing_answers=game.standing_answers(seat),
        revision=game.revision(seat),
        undo_request=game.undo_request,
        undo_takes_back="" if rewind is None else str(rewind),
        events=len(story.events),
    )
    if outdated:
        board = story.opening
    else:
        # An unfinished game's story closes with a note, any notice and the board, which is slow to draw twice.
        board = game.view(seat).blocks if state.over else story.closing[1 + bool(state.notice) :]
    state.tag = tag_of(state.model_dump_json(), board, story.events[-1:], game.version if seat is None else None)
    return Snapshot(state, story, board)


def game_state(game: Game, chair: Chair) -> GameState:
    return snapshot_of(game, chair).state
