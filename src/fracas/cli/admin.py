"""`fracas admin`, `fracas backup` and `fracas restore`: for a server's keeper, whether or not it is running."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from fracas.cli.output import print_json, warn
from fracas.engine import counted
from fracas.errors import BadInput, unknown
from fracas.fan_council_campaign.campaign import Campaign
from fracas.games.game import Game
from fracas.reports.document import printable
from fracas.web import backups
from fracas.web.folder import Folder, Place, move
from fracas.web.limits import Limits
from fracas.web.links import Chair, Room
from fracas.web.snapshots.status import overview_of

DATA = Path("fracas-data")
Data = Annotated[Path, Parameter(metavar="FOLDER", help="The server's data folder; by default ./fracas-data.")]
Id = Annotated[str, Parameter(help="A game's or a campaign's id, or any link to it.")]

app = App(name="admin", help="Look after a server's games and campaigns.\n\nExample: `fracas admin list`")


@app.command(name="list")
def list_rooms(*, data: Data = DATA, json: Annotated[bool, Parameter(help="Print JSON.")] = False) -> None:
    """List the games and campaigns, the last changed first.

    Example: `fracas admin list --data fracas-data`
    """
    folder = Folder.existing(data)
    rows = [_described(folder, room, place) for room in folder.rooms() if (place := folder.place_of(room))]
    rows.sort(key=lambda row: row["changed"], reverse=True)
    if json:
        return print_json(rows)
    lines = ("{id}  {kind:8}  {place:8}  {changed}  {title}: {status}".format_map(row) for row in rows)
    return print("\n".join(map(printable, lines)) or "There are no games or campaigns.")


def _described(folder: Folder, room: Room, place: Place) -> dict[str, str]:
    path = folder.path(room, place)
    changed = datetime.fromtimestamp(path.stat().st_mtime).isoformat(" ", "minutes")
    try:
        with Game.open(path) if room.kind == "games" else Campaign.open(path) as saved:
            public = overview_of(saved).statuses[Chair("spectator")]  # The keeper may be a player too.
        title, status = public.title, public.status
    except BadInput as error:
        title, status = "Unreadable", error.faults[0].cause
    return {"id": room.id, "kind": room.kind[:-1], "place": place, "changed": changed, "title": title, "status": status}


@app.command
def link(id: Id, /, *, data: Data = DATA) -> None:
    """Make a new link for the game master, to put after the server's address. The old one stops working.

    Example: `fracas admin link ID`
    """
    room = _room(folder := Folder.existing(data), id)
    (token,) = folder.links.issue(room, [Chair("gm")]).values()
    print(f"/{room.kind}/{room.id}#{token}")


@app.command
def archive(id: Id, /, *, data: Data = DATA) -> None:
    """Close a game or a campaign, and keep it for good.

    Example: `fracas admin archive ID`
    """
    room = _move(Folder.existing(data), id, "archived")
    print(f"{room.id} is archived. `fracas admin reopen` brings it back.")


@app.command
def delete(id: Id, /, *, data: Data = DATA) -> None:
    """Delete a game or a campaign. For a week you can bring it back, but its game master cannot.

    Example: `fracas admin delete ID`
    """
    room = _move(folder := Folder.existing(data), id, "deleted")
    folder.links.revoke(room, Chair("gm"))
    print(f"{room.id} is deleted. For {Limits.days_in_the_bin} days, `fracas admin reopen` brings it back.")


@app.command
def reopen(id: Id, /, *, data: Data = DATA) -> None:
    """Bring back what was archived or deleted, with its links.

    Example: `fracas admin reopen ID`
    """
    room = _room(folder := Folder.existing(data), id)
    if (place := folder.place_of(room)) and place != "open":
        warn(*backups.lift_past_deadline(room, folder.path(room, place)))
    _move(folder, id, "open")
    has_gm = Chair("gm") in folder.links.chairs(room)
    print(f"{room.id} is open." + ("" if has_gm else " Its game master needs a new link: see `fracas admin link`."))


@app.command
def key(*, data: Data = DATA) -> None:
    """Print the key that starts games on a server with --public-url.

    Example: `fracas admin key`
    """
    print(Folder.existing(data).key())


def _room(folder: Folder, typed: str) -> Room:
    id, rooms = typed.partition("#")[0].rpartition("/")[2].strip().lower(), {room.id: room for room in folder.rooms()}
    if id not in rooms:
        raise BadInput(f"{unknown('game or campaign', id, rooms)}; see `fracas admin list`")
    return rooms[id]


def _move(folder: Folder, id: str, to: Place) -> Room:
    if (place := folder.place_of(room := _room(folder, id))) and place != to:
        move(folder.path(room, place), folder.path(room, to))
    return room


def backup(
    file: Annotated[Path, Parameter(help="The ZIP file to write. It holds every secret.")],
    /,
    *,
    data: Data = DATA,
    force: Annotated[bool, Parameter(help="Replace the file if it exists.")] = False,
) -> None:
    """Copy a server's games, campaigns and links into one file, even while they are in play.

    Example: `fracas backup club.zip --data fracas-data`
    """
    summary = backups.back_up(Folder.existing(data), file, replace=force)
    warn(*summary.notes)
    print(f"{file} holds {_counts(summary.rooms)}.")


def restore(
    file: Annotated[Path, Parameter(help="What `fracas backup` wrote.")],
    /,
    *,
    data: Data = DATA,
    missing: Annotated[bool, Parameter(help="Restore only what is gone, and leave what has been played on.")] = False,
    force: Annotated[bool, Parameter(help="Take back what has been played on too, keeping a copy.")] = False,
) -> None:
    """Bring back a server's games, campaigns and links. It refuses if that would undo any play.

    Example: `fracas restore club.zip --data fracas-data`
    """
    if missing and force:
        raise BadInput("give --missing or --force, not both")
    summary = backups.restore(file, data, "keep" if missing else "replace" if force else "refuse")
    print(*summary.notes, f"Restored {_counts(summary.rooms)} to {data}.", sep="\n")


def _counts(rooms: list[Room]) -> str:
    games = sum(room.kind == "games" for room in rooms)
    return f"{counted(games, 'game')} and {counted(len(rooms) - games, 'campaign')}"
