"""A scenario as the builder shows it: its form, its pieces by side, what can be added, and its table."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from fracas.engine import Context, Sketch, registry
from fracas.engine.effects.library import library_of
from fracas.engine.forces import Data, ForceFormat
from fracas.errors import Fault
from fracas.names import folded
from fracas.scenarios.drafts import assembled, sketch_of
from fracas.scenarios.ready_made import ready_made
from fracas.web.forms import Field, Layout
from fracas.web.schemas import listed, schemas_of, table_at

_FEWEST_SIDES = 2


class Side(NamedTuple):
    #: Empty for the pieces that have none.
    name: str
    pieces: list[Field]


class Offer(NamedTuple):
    name: str
    text: str
    #: Whether the scenario has it already.
    is_own: bool = False


class Builder:
    """It is made in a worker and sent back, so it keeps only plain data."""

    def __init__(self, data: Data, context: Context, implied: Mapping[str, Any]) -> None:
        """Raises `BadInput` if the scenario can have no form."""
        self.ruleset_id = registry.ruleset_id(str(data.get("ruleset", "")))
        ruleset, kit = registry.ruleset(self.ruleset_id), ready_made(self.ruleset_id)
        forces, schemas = ruleset.forces, schemas_of(self.ruleset_id)
        self.reads_sheets = bool(schemas.field_with(schemas.root, "format", "sheet"))
        self.game = ruleset.catalogue.title
        self.whole = assembled(data, ruleset, context)
        self.sketch: Sketch | None = sketch_of(self.whole, ruleset, context)
        self.offers = _offers(kit.shelves, library_of(ruleset.package).traits, self.whole)
        layout = Layout(schemas, self.offers, _without_copies(data, self.whole, forces), implied)
        self.form, self.names = layout.form(data), layout.names
        pieces = self.form.child(forces.pieces) if forces else None
        #: The table of pieces, if they are shown by side.
        self.pieces = pieces if pieces and pieces.shelf else None
        self.side_field = forces.side if forces else ""
        self.sides: list[Side] = []
        if forces and self.pieces:
            kind = schemas.kind_of_name(schemas.at((forces.pieces, "", forces.side)))
            heading = (box for box in self.form.children if box.kind == "box" and box.naming == kind)
            self.sides = _sides(self.pieces, forces, [box.text or box.default for box in heading], kit.sides)
        named = [folded(side.name) for side in self.sides]
        self.next_side = next((name for name in kit.sides[len(named) :] if folded(name) not in named), "")

    def is_to_do(self, fault: Fault) -> bool:
        """Whether it says only that a side has nothing to fight with as yet, as in a blank fight."""
        if not self.pieces or not any(all(map(_is_empty, side.pieces)) for side in self.sides[:_FEWEST_SIDES]):
            return False
        empty = (piece.path for piece in self.pieces.children if _is_empty(piece))
        table = self.form.child(str(fault.field[0])) if fault.field else None
        return fault.field in (self.pieces.path, *empty) or bool(table and table.kind == "map" and not table.written)

    def is_drawn(self, field: Field) -> bool:
        return bool(self.sketch and any(token.field == field.path for token in self.sketch.tokens))

    def colour_of(self, side: str | None) -> int | None:
        return next((place for place, one in enumerate(self.sides) if folded(one.name) == folded(side or "")), None)


def _without_copies(data: Data, whole: Data, forces: ForceFormat | None) -> Data:
    """One card stands for all of a counted piece, but for the copies that have something of their own."""
    if not forces:
        return whole
    written, pieces = table_at(data, forces.pieces), table_at(whole, forces.pieces)
    counted = {name for name in written if "count" in table_at(written, name)}
    shown = {name: pieces[name] for name in pieces if name in written or name.rpartition("-")[0] not in counted}
    return whole | {forces.pieces: shown}


def _sides(pieces: Field, forces: ForceFormat, named: list[str], usual: list[str]) -> list[Side]:
    """Those that the scenario's own fields name, such as its attacker, come first."""
    sides = {folded(name): Side(name, []) for name in named if name}
    for piece in pieces.children:
        box = piece.child(forces.side)
        name = (box and (box.text or box.default)) or (piece.label if forces.names_own_side else "")
        sides.setdefault(folded(name), Side(name.strip(), [])).pieces.append(piece)
    for name in usual if "" not in sides else ():
        if len(sides) < _FEWEST_SIDES:
            sides.setdefault(folded(name), Side(name, []))
    # The second side stays second, even if it is the first to get a piece.
    is_usual = all(side.name in usual for side in sides.values())
    return sorted(sides.values(), key=lambda side: usual.index(side.name) if is_usual else 0)


def _is_empty(piece: Field) -> bool:
    """As a stack is that has no cards."""
    return any(child.is_contents and not child.children for child in piece.children)


def _offers(shelves: Mapping[str, Data], traits: Mapping[str, Any], whole: Data) -> dict[str, list[Offer]]:
    offers = {}
    for shelf, entries in shelves.items():
        own = table_at(whole, shelf)
        offers[shelf] = [Offer(name, _summary(own[name]), is_own=True) for name in own]
        offers[shelf] += [Offer(name, _summary(entry)) for name, entry in entries.items()]
    own = table_at(whole, "traits")
    offers["traits"] = [Offer(name, str(table_at(own, name).get("text", "")), is_own=True) for name in own]
    offers["traits"] += [Offer(name, trait.text) for name, trait in traits.items()]
    return offers


def _summary(entry: object) -> str:
    if not isinstance(entry, dict):
        return str(entry)
    return " · ".join(filter(None, (_figure(key.replace("_", " "), value) for key, value in entry.items())))


def _figure(label: str, value: object) -> str:
    if isinstance(value, bool):
        return label if value else f"not {label}"
    if isinstance(value, dict):
        names = (f"{key} {inner}" if isinstance(inner, int) else key for key, inner in value.items())
        return f"{label}: {', '.join(names)}"
    if isinstance(value, int | float):
        return f"{label} {value}"
    words = [word for word in listed(value) if isinstance(word, str)]
    return ", ".join(words) if isinstance(value, list) else f"{label} {value}"
