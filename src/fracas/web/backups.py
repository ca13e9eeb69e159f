"""A data folder as one ZIP file. Each file in it is whole, whatever the server is doing meanwhile."""

import os
import re
import sqlite3
import tempfile
import time
import zipfile
import zlib
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from fracas.errors import BadInput, Fault
from fracas.fan_council_campaign.campaign import Campaign
from fracas.files.writing import check_replaceable, drafted, write_file
from fracas.games.database import MAX_FILE_BYTES
from fracas.web.folder import CHANNELS_FILE, KEY_FILE, LINKS_FILE, Damaged, Folder, locked, move
from fracas.web.links import Room

_SETTINGS = CHANNELS_FILE, KEY_FILE
_ROOM = re.compile(r"((archive|deleted)/)?(games|campaigns)/[^/\\:]+\.fracas")
#: SQLite's header counts writes, so it differs between copies of the same thing.
_HEADER_BYTES = 100


class Summary(NamedTuple):
    rooms: list[Room]
    notes: list[str]


def back_up(folder: Folder, file: Path, *, replace: bool = False) -> Summary:
    check_replaceable(file, replace=replace)
    summary = Summary([], [])
    with drafted(file, private=True, replace=replace) as draft, draft.open("wb") as stream:
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            for room in folder.rooms():
                if found := _read_room(folder, room, summary.notes):
                    archive.writestr(found[0].relative_to(folder.root).as_posix(), found[1])
                    summary.rooms.append(room)
            # Last, so that it has the links of every room above.
            with locked(folder.root / LINKS_FILE, alone=False) as links:
                archive.writestr(LINKS_FILE, links.serialize())
            for name in _SETTINGS:
                with suppress(FileNotFoundError):
                    archive.writestr(name, (folder.root / name).read_bytes())
        stream.flush()
        os.fsync(stream.fileno())
    return summary


def _read_room(folder: Folder, room: Room, notes: list[str]) -> tuple[Path, bytes] | None:
    """Wherever it is, since it may be deleted or archived at this very moment."""
    while place := folder.place_of(room):
        path = folder.path(room, place)
        try:
            if path.stat().st_size:
                with locked(path, alone=False) as connection:
                    return path, connection.serialize()
        except Damaged:
            pass
        except (BadInput, FileNotFoundError):
            if path.exists():
                raise
            continue
        notes.append(f"{path} is damaged.")
        return path, path.read_bytes()
    return None


def restore(file: Path, root: Path, differing: Literal["refuse", "keep", "replace"] = "refuse") -> Summary:
    """`differing` says what becomes of rooms that are there, but not as the backup has them."""
    with tempfile.TemporaryDirectory() as scratch:
        _unpack(file, Path(scratch))
        try:
            backup = Folder(Path(scratch))
        except BadInput as error:
            raise BadInput(Fault(f"its list of links {error.faults[0].cause}", file=str(file))) from None
        return _restore(backup, Folder(root), differing)


def _unpack(file: Path, to: Path) -> None:
    try:
        with zipfile.ZipFile(file) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            strangers = [
                m for m in members if not (m.filename in (LINKS_FILE, *_SETTINGS) or _ROOM.fullmatch(m.filename))
            ]
            if strangers or LINKS_FILE not in archive.namelist() or any(m.file_size > MAX_FILE_BYTES for m in members):
                raise zipfile.BadZipFile
            archive.extractall(to, members)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError):
        raise BadInput(Fault("is not a Fracas backup, or is damaged; nothing was changed", file=str(file))) from None


def _restore(backup: Folder, folder: Folder, differing: str) -> Summary:
    saved = {room: backup.path(room, backup.place_of(room) or "open") for room in backup.rooms()}
    present = ((room, _read_room(folder, room, [])) for room in saved)
    same = {room: now[1][_HEADER_BYTES:] == saved[room].read_bytes()[_HEADER_BYTES:] for room, now in present if now}
    changed = {room for room in same if not same[room]}
    if changed and differing == "refuse":
        cause = f"{', '.join(sorted(room.id for room in changed))} changed after the backup, so nothing was restored"
        advice = "--missing restores only what is gone, and --force takes these back too"
        raise BadInput(Fault(f"{cause}; {advice}", file=str(folder.root)))
    rooms = [room for room in saved if room not in changed or differing == "replace"]
    notes = [f"{room.id} has changed since, and is left as it is." for room in sorted(changed.difference(rooms))]
    folder.links.adopt(backup.links, list(saved))  # First, so that no room is ever without its links.
    aside = folder.root / "replaced" / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.getpid()}"
    for room in rooms:
        if not same.get(room):
            notes += lift_past_deadline(room, saved[room])
        if not (place := folder.place_of(room)):
            write_file(folder.root / saved[room].relative_to(backup.root), saved[room].read_bytes(), private=True)
            continue
        if room in changed:
            _replace(folder.path(room, place), saved[room], kept := aside / room.kind / saved[room].name)
            notes.append(f"{room.id} is taken back. Its later state is in {kept}")
        if place != "open" and backup.place_of(room) == "open":
            notes += lift_past_deadline(room, folder.path(room, place))
            move(folder.path(room, place), folder.path(room))
    for name in _SETTINGS:
        if (backup.root / name).exists() and not (folder.root / name).exists():
            write_file(folder.root / name, (backup.root / name).read_bytes(), private=True)
    return Summary(rooms, notes)


def lift_past_deadline(room: Room, path: Path) -> list[str]:
    """The turn would otherwise resolve at once, before anybody could send their orders."""
    if room.kind != "campaigns":
        return []
    with suppress(BadInput), Campaign.open(path) as campaign:
        if (due := campaign.due) and due.time.timestamp() <= time.time():
            campaign.set_due(None)
            return [f"The deadline of {room.id} has passed, and is lifted. Its game master can set another."]
    return []


def _replace(path: Path, saved: Path, kept: Path) -> None:
    """Under one lock, so that every move that was acknowledged is in the file that is kept."""
    kept.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(Damaged), closing(sqlite3.connect(saved)) as source, locked(path) as target:
        write_file(kept, target.serialize(), private=True)
        return source.backup(target)
    path.replace(kept)
    return write_file(path, saved.read_bytes(), private=True)
