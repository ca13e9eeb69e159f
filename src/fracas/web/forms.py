"""A form for any rule set, laid out from its JSON Schema and the scenario so far."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from fracas.errors import BadInput, FieldPath, dotted
from fracas.files.paths import parse_value

Schema = Mapping[str, Any]
#: How to read what is typed: as it stands, as a TOML value, or as several of either between commas.
Reading = Literal["text", "value", "texts", "values"]

MAX_FIELDS = 8_000

_JSON_TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", int: "integer", float: "number"}
_BLANKS = {"object": "{}", "array": "[]", "string": '""', "boolean": "true"}
_NOTHING: tuple[object, ...] = (None, "", [], {})


@dataclass
class Field:
    path: FieldPath
    label: str
    #: A `table` has fixed fields, a `map` has names of the user's choosing, and an `absent` one can be added.
    kind: Literal["box", "table", "map", "list", "absent"]
    note: str = ""
    required: bool = False
    written: bool = False
    #: Whether it is an entry of a map or a list.
    is_entry: bool = False
    children: list["Field"] = field(default_factory=list)
    #: The value that a new entry, or an absent table, begins with.
    blank: str = "{}"
    text: str = ""
    default: str = ""
    reading: Reading = "value"
    choices: list[str] = field(default_factory=list)
    #: A rule set's hint: `sheet` for names of files, and `sheet-row` for a name from one of them.
    format: str = ""
    #: In a map, the field by which a new entry can name a sheet's row.
    row_field: str = ""

    @property
    def dotted(self) -> str:
        return dotted(self.path)


def form_for(schema: Schema, data: Mapping[str, Any]) -> Field:
    form = _Layout(schema).field((), schema, data)
    form.children = [child for child in form.children if child.path != ("ruleset",)]
    form.children.sort(key=lambda child: child.path == ("options",))  # Who fights matters more than house rules.
    return form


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


class _Layout:
    def __init__(self, schema: Schema) -> None:
        self._definitions, self._room = schema.get("$defs", {}), MAX_FIELDS

    def field(self, path: FieldPath, schema: Schema, value: Any, *, is_entry: bool = False) -> Field:
        self._room -= 1
        if self._room < 0:
            raise BadInput(f"the form is limited to {MAX_FIELDS:,} fields; edit this scenario as text")
        shape, note = self._shape(schema, value), schema.get("description", "")
        label = _label(path, is_entry)
        found = Field(path, label, self._kind(shape), note, written=value is not None, is_entry=is_entry)
        if found.kind == "box":
            self._fill_box(found, schema, shape, value)
        elif value is None and (len(path) > 1 or (found.kind == "table" and schema.get("default", {}) is None)):
            found.kind, found.blank = "absent", _BLANKS[shape["type"]]
        elif found.kind == "table":
            found.children = list(self._fields(path, shape, value or {}))
        else:
            self._fill_entries(found, shape, value or {})
        return found

    def _forms(self, schema: Schema) -> Iterator[Schema]:
        """Each way that a field may be written."""
        if "$ref" in schema:
            yield from self._forms(self._definitions[schema["$ref"].rpartition("/")[2]])
        elif "anyOf" in schema:
            yield from (form for inner in schema["anyOf"] for form in self._forms(inner))
        elif isinstance(schema.get("type"), list):
            yield from ({**schema, "type": kind} for kind in schema["type"])
        elif schema.get("type", "null") != "null":
            yield schema

    def _shape(self, schema: Schema, value: object = None) -> Schema:
        """The form that a value is written in or, for no value, the longest."""
        forms = sorted(self._forms(schema), key=lambda form: form["type"] not in ("object", "array"))
        if value is not None:
            wanted = _JSON_TYPES.get(type(value))
            forms = [f for f in forms if f["type"] == wanted or (f["type"], wanted) == ("number", "integer")]
        return forms[0] if forms else {}

    def _kind(self, shape: Schema) -> Literal["box", "table", "map", "list"]:
        if shape.get("type") == "object":
            return "table" if "properties" in shape else "map"
        return "list" if self._shape(_inner(shape)).get("type") == "object" else "box"

    def _fields(self, path: FieldPath, shape: Schema, table: Mapping[str, Any]) -> Iterator[Field]:
        """A key that the rules do not know is shown too, so that it can be cleared."""
        for key in dict.fromkeys([*shape["properties"], *table]):
            child = self.field((*path, key), shape["properties"].get(key, {}), table.get(key))
            child.required = key in shape.get("required", ())
            yield child

    def _fill_entries(self, found: Field, shape: Schema, entries: Any) -> None:
        inner = self._shape(_inner(shape))
        keyed = entries.items() if isinstance(entries, dict) else enumerate(entries)
        found.children = [self.field((*found.path, key), _inner(shape), one, is_entry=True) for key, one in keyed]
        found.blank = inline(inner["enum"][0]) if "enum" in inner else _BLANKS.get(inner.get("type", ""), "0")
        fields = inner.get("properties", {})
        naming = (key for key in fields if fields[key].get("format") == "sheet-row")
        found.row_field = next((key for key in naming if self._shape(fields[key]).get("type") == "string"), "")

    def _fill_box(self, found: Field, schema: Schema, shape: Schema, value: object) -> None:
        kinds = {form["type"] for form in self._forms(schema)}
        if shape.get("type") == "array":
            found.reading = "texts" if self._shape(_inner(shape)).get("type") == "string" else "values"
        elif "array" in kinds and isinstance(value, str) and "," not in value:
            found.reading, value = "texts", [value]
        elif shape.get("type") == "string" and kinds.isdisjoint({"number", "integer"}):
            found.reading = "text"
        found.text = "" if value is None else _typed(value, found.reading)
        found.default = _typed(default, found.reading) if (default := schema.get("default")) not in _NOTHING else ""
        found.format = schema.get("format", "")
        if "enum" in shape or kinds == {"boolean"}:
            found.choices = [_typed(choice, found.reading) for choice in shape.get("enum", (True, False))]


def _inner(shape: Schema) -> Schema:
    inner = shape.get("items") or shape.get("additionalProperties")
    return inner if isinstance(inner, dict) else {}


def _label(path: FieldPath, is_entry: bool) -> str:
    key = path[-1] if path else ""
    if isinstance(key, int):
        return str(key + 1)
    return key if is_entry else key.replace("_", " ").capitalize()
