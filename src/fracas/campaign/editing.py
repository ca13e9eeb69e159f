"""The game master's corrections to the world, checked as a campaign file is."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from fracas.campaign.founding import found
from fracas.campaign.hexes import hex_code
from fracas.campaign.world import World
from fracas.errors import BadInput, Fault, FieldPath, dotted, unknown
from fracas.files.documents import Document, check_nesting
from fracas.files.paths import holder_of, parse_path

#: The value that takes a field or an entry out.
NOTHING = "none"

_NAMED = ("factions", "units", "vips", "merchants", "recipes")


def corrected(world: World, changes: Mapping[str, object]) -> tuple[World, list[str]]:
    """The world with these fields changed, and a line for the log about each."""
    check_nesting(list(changes.values()), "")
    data, lines = world.data(), []
    for text, value in changes.items():
        path = _settled(parse_path(text), data)
        if path[0] in ("turn", "ruleset"):
            raise BadInput(Fault("cannot be changed; `undo` goes back a turn", path))
        if path[0] in _NAMED and path[2:] and path[1] not in data.get(str(path[0]), {}):
            cause = unknown("name", str(path[1]), data.get(str(path[0]), {}))
            raise BadInput(Fault(f"{cause} (to add one, give its whole table)", path[:2]))
        holder, key = holder_of(data, path)
        before = holder.get(key) if isinstance(holder, dict) else holder[key]
        if value is not None and value != NOTHING:
            holder[key] = value
        elif before is None:
            raise BadInput(Fault("is not set, so it cannot be taken out", path))
        else:
            del holder[key]
        lines.append(f"{dotted(path)}: from {_shown(before)} to {_shown(value)}")
    return found(Document("", "", data), _no_files), lines


def _settled(path: FieldPath, data: dict[str, Any]) -> FieldPath:
    """A hex may lack its zero, and a name may hold dots without quotes, as it does in a fact."""
    if path[0] == "hexes" and path[1:]:
        with suppress(ValueError):
            return "hexes", hex_code(path[1]), *path[2:]
    entries = data.get(str(path[0]))
    for end in range(3, len(path) + 1):
        if isinstance(entries, dict) and (name := ".".join(map(str, path[1:end]))) in entries:
            return path[0], name, *path[end:]
    return path


def _shown(value: object) -> str:
    return "nothing" if value is None or value == NOTHING else json.dumps(value, default=str, ensure_ascii=False)


def _no_files(name: str) -> bytes:
    raise BadInput("a correction reads no file")
