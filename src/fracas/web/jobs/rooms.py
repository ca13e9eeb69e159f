"""Work on a game's or a campaign's file, which a worker keeps open from one job to the next."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from fracas.campaign.campaign import Campaign
from fracas.errors import BadInput
from fracas.games.game import Game
from fracas.reports import Format, Reportable
from fracas.web.workers import each_result

#: What a room holds.
Saved = TypeVar("Saved", Game, Campaign)

_KEPT_OPEN = {Game: 64, Campaign: 4}
#: By type and path, each with its file's stamp. The one used longest ago comes first.
_open: defaultdict[type, dict[Path, tuple[Any, object]]] = defaultdict(dict)


def call(
    kind: type[Game | Campaign],
    path: Path,
    checks: Iterable[Callable[[Any], None]],
    job: Callable[..., object],
    given: Iterable[object] = (),
    named: Mapping[str, object] = {},
) -> Iterator[Any]:
    """The results of a job, if none of the checks refuses it."""
    kept = _open[kind]
    saved, stamp = kept.pop(path, (None, None))
    if saved and stamp != _stamp(path):  # Somebody else has written it, and may have put a backup in its place.
        saved.close()
        saved = None
    saved = saved or kind.open(path)
    try:
        for check in checks:
            check(saved)
        yield from each_result(job(saved, *given, **named))
    finally:
        kept[path] = saved, _stamp(path)
        if len(kept) > _KEPT_OPEN[kind]:
            kept.pop(next(iter(kept)))[0].close()


def _stamp(path: Path) -> object:
    with suppress(OSError):
        found = path.stat()
        return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
    return None


def data(saved: Saved, make: Callable[..., Any], /, *given: object, **named: object) -> dict[str, Any]:
    return dict(make(saved, *given, **named).to_dict())


def report(saved: Saved, format: Format, make: Callable[..., Reportable], *given: object) -> str:
    return make(saved, *given).report(format)


def seats(saved: Game | Campaign) -> tuple[str, ...]:
    return saved.seats if isinstance(saved, Game) else saved.factions


def contents(path: Path) -> bytes:
    """Through SQLite, so that no write can tear the copy."""
    with _settled(path) as file:
        return file.serialize()


def settle(path: Path) -> None:
    with suppress(BadInput), _settled(path):
        pass


@contextmanager
def _settled(path: Path) -> Iterator[sqlite3.Connection]:
    """The first read of a file rolls back any write that was cut short."""
    try:
        with closing(sqlite3.connect(path)) as file:
            file.execute("PRAGMA schema_version")
            yield file
    except sqlite3.Error as error:
        raise BadInput(f"the file cannot be read: {error}") from None
