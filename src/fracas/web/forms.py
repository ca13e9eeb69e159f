"""A form for any rule set, laid out from its JSON Schema and the scenario so far."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from fracas.errors import BadInput, FieldPath, dotted
from fracas.files.paths import parse_value
from fracas.web.schemas import Schema, Schemas, listed, table_at

#: How to read what is typed: as it stands, as a TOML value, or as several of either between commas.
Reading = Literal["text", "value", "texts", "values"]
#: A `table` has fixed fields, a `map` has names of the user's choosing, and an `absent` one can be added.
#: `names` are picked from a shelf, as traits are.
Kind = Literal["box", "names", "table", "map", "list", "absent"]

MAX_FIELDS = 8_000

_BLANKS = {"object": "{}", "array": "[]", "string": '""', "boolean": "true"}
_NOTHING: tuple[object, ...] = (None, "", [], {})


@dataclass
class Field:
    path: FieldPath
    label: str
    kind: Kind
    note: str = ""
    rule: str = ""
    common: bool = False
    required: bool = False
    written: bool = False
    #: Whether it is an entry of a map or a list.
    is_entry: bool = False
    children: list["Field"] = field(default_factory=list)
    #: The value that a new entry, or an absent table, begins with.
    blank: str = "{}"
    text: str = ""
    #: What it is while it is not written: as a value or, failing that, in words.
    default: str = ""
    unset: str = ""
    #: Whether that value comes from a profile, a sheet or a force.
    is_implied: bool = False
    reading: Reading = "value"
    choices: list[str] = field(default_factory=list)
    #: The kind of thing that it names, and for `names` those that it holds.
    naming: str = ""
    names: list[str] = field(default_factory=list)
    #: A rule set's hint: `sheet` for names of files, and `sheet-row` for a name from one of them.
    format: str = ""
    #: What its entries are picked from. A map that has one shows them as cards.
    shelf: str = ""
    #: Whether they are all that there is to its piece, as a stack's cards are.
    is_contents: bool = False
    #: Changes that write it out in full, which must come before any change inside it.
    spelling_out: list[tuple[str, FieldPath, str, Reading]] = field(default_factory=list)

    @property
    def dotted(self) -> str:
        return dotted(self.path)

    def child(self, key: str) -> "Field | None":
        return next((child for child in self.children if child.path[-1] == key), None)


def read_typed(typed: str, reading: Reading) -> object:
    if reading == "text":
        return typed
    if reading == "value" or typed.lstrip().startswith("["):
        return parse_value(typed)
    items = [item.strip() for item in typed.split(",") if item.strip()]
    return items if reading == "texts" else list(map(parse_value, items))


def _typed(value: object, reading: Reading) -> str:
    """The plainest writing that reads back as this value."""
    plain = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    return plain if plain and repr(read_typed(plain, reading)) == repr(value) else inline(value)


def inline(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{dotted((key,))} = {inline(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    return json.dumps(value, default=str, ensure_ascii=False)


class Layout:
    """`whole` is the scenario with what its forces and rosters give, and `implied` has figures that its rules do."""

    def __init__(
        self, schemas: Schemas, shelves: Collection[str], whole: Mapping[str, Any], implied: Mapping[str, Any]
    ) -> None:
        self._schemas, self._shelves, self._whole, self._implied = schemas, shelves, whole, implied
        self._room = MAX_FIELDS
        #: The names that the form has met, by kind, for its boxes to suggest.
        self.names: dict[str, dict[str, None]] = defaultdict(dict)

    def form(self, data: Mapping[str, Any]) -> Field:
        form = self._field((), self._schemas.root, data, self._whole)
        form.children = [child for child in form.children if child.path != ("ruleset",)]
        form.children.sort(key=lambda child: child.path == ("options",))  # Who fights matters more than house rules.
        return form

    def _field(self, path: FieldPath, schema: Schema, value: Any, given: Any, *, is_entry: bool = False) -> Field:
        """`given` is what it holds all the same if it is not written."""
        self._room -= 1
        if self._room < 0:
            raise BadInput(f"the form is limited to {MAX_FIELDS:,} fields; edit this scenario as text")
        found = _described(path, schema, is_entry)
        found.written = value is not None
        if value is None and len(path) > 2 and not is_entry and isinstance(given, dict | list):
            found.spelling_out.append(("default", path, inline(given), "value"))
        if (key := self._schemas.hint(schema, "x-short-for")) and not isinstance(value or given, dict):
            if not is_entry and not isinstance(value, dict):
                return self._short_form(found, schema, key, value, given)
            if not isinstance(value, dict):
                found.spelling_out.append(("expand", path, key, "text"))
                value, given = (None, {key: given}) if value is None else ({key: value}, None)
        shape = self._schemas.shape(schema, value)
        found.kind = self._kind(shape)
        is_missing = value is None and not given and not is_entry
        if shelf := self._shelf_of_names(schema, value):
            found.kind, found.shelf = "names", shelf
            found.names = list(map(str, listed(given if value is None else value)))
        elif found.kind == "box":
            self._fill_box(found, schema, shape, value, given)
        elif is_missing and self._is_absent(found, schema):
            found.kind, found.blank = "absent", _BLANKS[shape["type"]]
        elif found.kind == "table":
            found.children = list(self._fields(path, shape, value or {}, table_at(given)))
        else:
            self._fill_entries(found, shape, value, given)
        return found

    def _kind(self, shape: Schema) -> Kind:
        if shape.get("type") == "object":
            return "table" if "properties" in shape else "map"
        return "list" if self._schemas.shape(self._schemas.inner(shape)).get("type") == "object" else "box"

    @staticmethod
    def _is_absent(found: Field, schema: Schema) -> bool:
        is_optional = found.kind == "table" and schema.get("default", {}) is None
        return is_optional or (len(found.path) > 1 and not found.common)

    def _shelf_of_names(self, schema: Schema, value: object) -> str:
        is_list = self._schemas.shape(schema).get("type") == "array"
        table = self._schemas.tables.get(self._schemas.kind_of_name(self._schemas.inner(schema)), "") if is_list else ""
        is_plain = all(isinstance(name, str) for name in listed(value))
        return table if table in self._shelves and is_plain and (schema.get("x-common") or table == "traits") else ""

    def _short_form(self, found: Field, schema: Schema, key: str, value: object, given: object) -> Field:
        """A box for the one figure that most people want, such as APs of no flavor."""
        default = table_at(schema, "default")
        inner = {**self._schemas.inner(schema, key), "default": default.get(key)}
        self._fill_box(found, inner, self._schemas.shape(inner, value), value, given)
        found.spelling_out += [("default", found.path, inline(default), "value"), ("expand", found.path, key, "text")]
        return found

    def _fields(
        self, path: FieldPath, shape: Schema, table: Mapping[str, Any], given: dict[str, Any]
    ) -> Iterator[Field]:
        """A key that the rules do not know is shown too, so that it can be cleared."""
        given = self._schemas.inherited(shape, given | dict(table), self._whole) | given
        implied = table_at(self._implied, *path)
        pattern = self._schemas.field_with(shape, "x-inherits", True)
        has_row = pattern in table and shape["properties"][pattern].get("format") == "sheet-row"
        for key in dict.fromkeys([*shape["properties"], *table]):
            schema, figure = shape["properties"].get(key, {}), implied.get(key)
            if has_row:  # The sheet has the last word on what is left out, and not the model.
                schema = {**schema, "default": None}
            is_figure = isinstance(figure, int | float | str)
            child = self._field((*path, key), schema, table.get(key), given.get(key, figure if is_figure else None))
            child.required = key in shape.get("required", ())
            yield child

    def _fill_entries(self, found: Field, shape: Schema, entries: Any, given: Any) -> None:
        schemas, schema = self._schemas, self._schemas.inner(shape)
        written, others = (dict(enumerate(one)) if isinstance(one, list) else one or {} for one in (entries, given))
        others = others if isinstance(others, dict) and (entries is None or len(found.path) == 1) else {}
        for key in dict.fromkeys([*written, *others]):
            found.children.append(
                self._field((*found.path, key), schema, written.get(key), others.get(key), is_entry=True)
            )
        if kind := schemas.hint(shape.get("propertyNames", {}), "x-introduces"):
            self.names[kind] |= dict.fromkeys(str(child.path[-1]) for child in found.children)
        inner = schemas.shape(schema)
        found.naming = schemas.kind_of_name(shape.get("propertyNames", {}))
        found.blank = inline(inner["enum"][0]) if "enum" in inner else _BLANKS.get(inner.get("type", ""), "0")
        row_field = schemas.field_with(schema, "format", "sheet-row")
        has_rows = row_field and schemas.shape(schemas.inner(schema, row_field)).get("type") == "string"
        if found.kind == "map" and (has_rows or (found.common and found.path[-1] in self._shelves)):
            found.shelf, found.is_contents = str(found.path[-1]), bool(has_rows)

    def _fill_box(self, found: Field, schema: Schema, shape: Schema, value: object, given: object) -> None:
        schemas = self._schemas
        kinds = {form["type"] for form in schemas.forms(schema)}
        if shape.get("type") == "array":
            found.reading = "texts" if schemas.shape(schemas.inner(shape)).get("type") == "string" else "values"
        elif "array" in kinds and isinstance(value, str) and "," not in value:
            found.reading, value = "texts", [value]
        elif shape.get("type") == "string" and kinds.isdisjoint({"number", "integer"}):
            found.reading = "text"
        found.text = "" if value is None else _typed(value, found.reading)
        found.is_implied = value is None and given is not None
        if (default := given if found.is_implied else schema.get("default")) not in _NOTHING:
            found.default = default if isinstance(default, str) else _typed(default, found.reading)
        found.format, found.naming = schema.get("format", ""), schemas.kind_of_name(schema)
        if schemas.hint(schema, "x-introduces") and (name := found.text or found.default):
            self.names[found.naming][name] = None
        if "enum" in shape or kinds == {"boolean"}:
            found.choices = [_typed(choice, found.reading) for choice in shape.get("enum", (True, False))]


def _described(path: FieldPath, schema: Schema, is_entry: bool) -> Field:
    key, rule = path[-1] if path else "", schema.get("x-rule", "")
    if isinstance(key, int):
        return Field(path, str(key + 1), "box", is_entry=True)
    label = key if is_entry else schema.get("title") or key.replace("_", " ").capitalize()
    note = schema.get("description", "").removesuffix(f" [{rule}]")
    is_common, unset = schema.get("x-common", False), schema.get("x-unset", "")
    return Field(path, label, "box", note, rule, is_common, is_entry=is_entry, unset=unset)
