"""The game master's corrections to the world, checked as a campaign file is."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from pydantic import BaseModel

from fracas.errors import BadInput, Fault, FieldPath, dotted, unknown
from fracas.fan_council_campaign.storage.store import Store
from fracas.fan_council_campaign.world.hexes import hex_code
from fracas.fan_council_campaign.world.ledger import Posting
from fracas.fan_council_campaign.world.loading import load_world
from fracas.fan_council_campaign.world.state import World
from fracas.files.documents import Document, check_nesting
from fracas.files.paths import holder_of, parse_path, parse_value
from fracas.names import meant
from fracas.rulesets.fan_council.rules.arithmetic import plain

#: The value that takes a field or an entry out.
NOTHING = "none"

_SIGNED = re.compile(r"[-+]\s*\d{1,12}(\.\d{1,12})?")
#: These hold modifiers, whose sign is part of the value.
_MODIFIERS = ("options", "spread", "strength", "amount", "tracks")


def typed_value(text: str) -> object:
    """As TOML reads it, but that `+10` keeps its sign."""
    text = text.strip().replace("\u2212", "-")
    return text if _SIGNED.fullmatch(text) else parse_value(text)


def corrected(world: World, changes: Mapping[str, object]) -> tuple[World, list[str]]:
    """The world as it would be, and a line of the game master's log for each field."""
    if not changes:
        raise BadInput("give at least one PATH=VALUE, such as factions.ardent.rp=40")
    check_nesting(list(changes.values()), "")
    data, paths = world.data(), []
    for text, value in changes.items():
        paths.append(path := _settled(parse_path(text), world))
        if path[0] in ("turn", "ruleset"):
            raise BadInput(Fault("cannot be changed; `undo` goes back a turn", path))
        holder, key = holder_of(data, path)
        if isinstance(value, str) and _SIGNED.fullmatch(value):
            holder[key] = _shifted(world, path, value)
        elif value is not None and value != NOTHING:
            holder[key] = json.loads(json.dumps(value, default=str))
        elif isinstance(holder, dict) and holder.get(key) is None:
            raise BadInput(Fault("is not set, so it cannot be taken out", path))
        else:
            del holder[key]
    _end_alliances(world, data)
    changed = load_world(Document("", "", data), _no_files)
    return changed, [_line(path, world, changed) for path in paths]


def _line(path: FieldPath, before: World, after: World) -> str:
    """Anything may stand in empty space, so a slip in a hex's number can only be pointed out."""
    value = _at(after, path)
    is_adrift = path[-1] == "hex" and isinstance(value, str) and value not in after.hexes
    return f"{dotted(path)}: from {_shown(_at(before, path))} to {_shown(value)}" + ", in empty space" * is_adrift


def correct(store: Store, changes: Mapping[str, object], reason: str, number: int | None = None) -> list[str]:
    """Change the world as the next turn opens. A correction that is being made again has its `number`."""
    before = store.present()
    after, lines = corrected(before, changes)
    logged = [f"Corrected {line}" + f" ({reason})" * bool(reason) for line in lines]
    number = number or store.add_correction(before.turn, changes, reason)
    store.apply_correction(number, after, logged, list(_postings(before, after)))
    return lines


def correct_again(store: Store) -> None:
    """Make the corrections that an undo set aside, or say why not."""
    turn = store.current.number
    for correction in store.corrections(turn, applied=False):
        try:
            if correction.changes is None:
                raise BadInput("the first release of Fracas kept only its words")
            correct(store, correction.changes, correction.reason, correction.number)
        except BadInput as error:
            store.give_notice(turn, f"Not made again: {'; '.join(correction.lines)}. Cause: {error}", public=False)


def _settled(path: FieldPath, world: World) -> FieldPath:
    """The path with each name as the campaign spells it. A slip in a name must not make a new entry."""
    path = _with_dotted_name(("units", *path[1:]) if path[0] == "teams" else path, world)
    if path[0] in ("hexes", "stale") and path[1:]:
        with suppress(ValueError):
            path = path[0], hex_code(path[1]), *path[2:]
    settled: FieldPath = ()
    for key in path:
        node, is_last = _at(world, settled), len(settled) == len(path) - 1
        if settled[:1] == ("options",) or isinstance(key, int):
            pass
        elif isinstance(node, BaseModel):
            key = _known("field", key, type(node).model_fields, settled, "")
        elif isinstance(node, dict) and not is_last:
            kind = "hex" if path[0] in ("hexes", "stale") else "name"
            key = _known(kind, key, node, settled, " (to add one, give its whole table)")
        elif isinstance(node, dict) and len(settled) == 1:
            key = meant(key, node) or key
        settled += (key,)
    return settled


def _known(kind: str, key: str, names: Mapping[str, object], within: FieldPath, advice: str) -> str:
    if (name := meant(key, names)) is None:
        raise BadInput(Fault(unknown(kind, key, names) + advice, (*within, key)))
    return name


def _with_dotted_name(path: FieldPath, world: World) -> FieldPath:
    """A name may hold dots without quotes, as it does in a fact."""
    entries = _at(world, path[:1])
    for end in range(3, len(path) + 1):
        if isinstance(entries, dict) and (name := ".".join(map(str, path[1:end]))) in entries:
            return path[0], name, *path[end:]
    return path


def _at(world: World, path: FieldPath) -> Any:
    """A field's value, though it be the default, or None."""
    node: Any = world
    for key in path:
        if isinstance(node, list):
            place = int(key) - 1 if isinstance(key, str) and key.isdecimal() else key
            node = dict(enumerate(node)).get(place) if isinstance(place, int) else None
        else:
            node = dict(node).get(key) if isinstance(node, BaseModel | dict) else None
    return node


def _shifted(world: World, path: FieldPath, text: str) -> object:
    """`+10` adds to an amount, and `-10` takes from it."""
    number, before = Fraction("".join(text.split())), _at(world, path)
    if path[0] == "units" and path[-2:-1] == ("tokens",):
        before = before or 0
    if set(_MODIFIERS) & {path[0], *path[2:]}:
        return plain(number)
    if isinstance(before, bool) or not isinstance(before, int | Fraction):
        raise BadInput(Fault(f"holds no number that {text} could change; give its value without a sign", path))
    return plain(before + number)


def _end_alliances(world: World, data: dict[str, Any]) -> None:
    """An ally need be named on one side only, so one that is struck out on one side would come back."""
    factions = data["factions"] if isinstance(data.get("factions"), dict) else {}
    tables = {name: table for name, table in factions.items() if isinstance(table, dict)}
    allies = {name: table["allies"] for name, table in tables.items() if isinstance(table.get("allies"), list)}
    for name, faction in world.factions.items():
        kept = {meant(str(ally), world.factions) for ally in allies.get(name, ())}
        for former in set(faction.allies) - kept:
            if name in allies.get(former, ()):
                allies[former].remove(name)


def _holdings(world: World) -> Counter[tuple[str, str, str]]:
    """By faction, book and unit."""
    held: Any = Counter()
    for name, faction in world.factions.items():
        held.update({(name, "rp", ""): faction.rp, (name, "salvage", ""): faction.salvage})
    for name, unit in world.units.items():
        held[unit.faction, "fp", name] = unit.fp
        held.update({(unit.faction, token.value, name): number for token, number in unit.tokens.items()})
    return Counter(held)


def _postings(before: World, after: World) -> Iterator[Posting]:
    changes = _holdings(after)
    changes.subtract(_holdings(before))
    for (faction, book, unit), amount in changes.items():
        if amount:
            reason = f"{unit}: correction by the game master" if unit else "Correction by the game master"
            yield Posting(faction, book, Fraction(amount), "FC-R108", reason)


def _shown(value: object) -> str:
    def written(part: Any) -> object:
        return part.model_dump(mode="json", exclude_defaults=True) if isinstance(part, BaseModel) else plain(part)

    return "nothing" if value is None else json.dumps(value, default=written, ensure_ascii=False)


def _no_files(name: str) -> bytes:
    raise BadInput("a correction reads no file")
