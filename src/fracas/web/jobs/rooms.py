"""Work on a game's or a campaign's file, which a worker keeps open from one job to the next."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from fracas.fan_council_campaign.campaign import Campaign
from fracas.fan_council_campaign.storage.migration import FORMAT
from fracas.games.database import Database
from fracas.games.game import Game
from fracas.games.store import GAME
from fracas.reports import Format, Reportable
from fracas.web.links import Kind, Room

#: What a room holds.
Saved = TypeVar("Saved", Game, Campaign)

# Each catches up with whatever has been written to its file, or put in its place.
_opened: dict[Kind, Callable[[Path], object]] = {
    "games": lru_cache(32)(Game.open),
    "campaigns": lru_cache(4)(Campaign.open),
}


def call(
    kind: Kind,
    path: Path,
    checks: Iterable[Callable[[Any], None]],
    job: Callable[..., object],
    /,
    *given: object,
    **named: object,
) -> object:
    """What a job gives, if none of the checks refuses it."""
    saved = _opened[kind](path)
    for check in checks:
        check(saved)
    return job(saved, *given, **named)


def data(saved: Saved, make: Callable[..., Any], /, *given: object, **named: object) -> dict[str, Any]:
    return dict(make(saved, *given, **named).to_dict())


def report(saved: Saved, format: Format, make: Callable[..., Reportable], *given: object) -> str:
    return make(saved, *given).report(format)


def seats(saved: Game | Campaign) -> tuple[str, ...]:
    return saved.seats if isinstance(saved, Game) else saved.factions


def contents(room: Room, path: Path) -> bytes:
    """The file need not hold a game that can still be played."""
    return Database.open(path, GAME if room.kind == "games" else FORMAT).contents()
