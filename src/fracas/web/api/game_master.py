"""What a game master may do to a game. A seat may also change its own player and dice."""

import base64
from http import HTTPStatus
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from fracas.games.entries import Player
from fracas.games.game import Game
from fracas.web.access import Playing, RunningGame
from fracas.web.api.bodies import Body, Short
from fracas.web.jobs import playing

router = APIRouter()


class Assignment(Body):
    seat: Short | None = Field(None, description="By default your own")
    player: Player | None = None
    typed_dice: bool | None = None


class PartOverride(Body):
    path: Short
    value: str = Field(description="Written as in TOML")
    reason: str = ""


class RollOverride(Body):
    roll: int = Field(description="Its number among the rolls")
    faces: list[int] | None = None
    modifier: int = 0
    reason: str = ""
    tag: str = Field(description="From the game's state, so that one click cannot add a modifier twice")


class Updated(BaseModel):
    notice: str


@router.post("/assign", status_code=HTTPStatus.NO_CONTENT)
async def assign(body: Assignment, guest: Playing) -> None:
    """Change who plays a seat, or how its dice are rolled. A seat may do this for itself."""
    seat = guest.seat if body.seat is None else body.seat
    if guest.seat not in (None, seat):
        raise HTTPException(HTTPStatus.FORBIDDEN, "only the game master can change another seat")
    await guest.change(Game.assign, seat, body.player, typed_dice=body.typed_dice)


@router.get("/parts")
async def list_parts(guest: RunningGame) -> dict[str, str]:
    """Every path that can be overridden, with its value."""
    return await guest.ask(Game.parts)


@router.post("/parts", status_code=HTTPStatus.NO_CONTENT)
async def override_part(body: PartOverride, guest: RunningGame) -> None:
    """Set a part of the position. Every seat whose view changes is told."""
    await guest.change(Game.override, body.path, body.value, body.reason)


@router.get("/rolls")
async def list_rolls(guest: RunningGame) -> list[dict[str, Any]]:
    """Every roll, with its number."""
    return await guest.ask(playing.rolls)


@router.post("/rolls", status_code=HTTPStatus.NO_CONTENT)
async def override_roll(body: RollOverride, guest: RunningGame) -> None:
    """Give a roll other faces, or one more modifier, and play on from it."""
    await guest.having_seen(body.tag).change(
        Game.override_roll, body.roll, faces=body.faces, modifier=body.modifier, reason=body.reason
    )


@router.post("/update")
async def update_game(guest: RunningGame) -> Updated:
    """Save an old game's position under today's rules. Its next move does so anyway."""
    return Updated(notice=await guest.change(Game.update))


@router.get("/survivors")
async def get_survivors(guest: RunningGame) -> dict[str, Any]:
    """The scenario for a next battle between those who are left."""
    return await guest.ask(Game.survivors)


@router.get("/sequel")
async def get_sequel(guest: RunningGame) -> dict[str, Any]:
    """The survivors as a `scenario` with its `files`, and in `no_fight` the reason if they make no battle."""
    sequel = await guest.ask(Game.sequel)
    files = {name: base64.b64encode(content).decode() for name, content in sequel.files.items()}
    return {"scenario": sequel.text, "files": files, "no_fight": sequel.no_fight}
