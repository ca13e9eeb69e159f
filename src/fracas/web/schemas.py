"""Finding one's way about a rule set's JSON Schema."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from fracas.errors import FieldPath
from fracas.scenarios.json_schema import json_schema

Schema = Mapping[str, Any]

_JSON_TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", int: "integer", float: "number"}


class Schemas:
    """The schema of a whole scenario, and those of its parts."""

    def __init__(self, root: Schema) -> None:
        self.root = root
        keys = {key: self.shape(field).get("propertyNames", {}) for key, field in root["properties"].items()}
        #: The scenario's table for each kind of name: `weapons` for a weapon.
        self.tables: dict[str, str] = {kind: key for key in keys if (kind := self.hint(keys[key], "x-introduces"))}

    def _variants(self, schema: Schema) -> Iterator[Schema]:
        yield schema
        if "$ref" in schema:
            yield from self._variants(self.root["$defs"][schema["$ref"].rpartition("/")[2]])
        for inner in schema.get("anyOf", ()):
            yield from self._variants(inner)

    def hint(self, schema: Schema, key: str) -> Any:
        return next((variant[key] for variant in self._variants(schema) if key in variant), None)

    def forms(self, schema: Schema) -> Iterator[Schema]:
        """Each way that a field may be written."""
        for variant in self._variants(schema):
            kinds = variant.get("type", [])
            yield from ({**variant, "type": kind} for kind in listed(kinds) if kind != "null")

    def shape(self, schema: Schema, value: object = None) -> Schema:
        """The form that a value is written in or, for no value, the longest."""
        forms = sorted(self.forms(schema), key=lambda form: form["type"] not in ("object", "array"))
        if value is not None:
            wanted = _JSON_TYPES.get(type(value))
            forms = [f for f in forms if f["type"] == wanted or (f["type"], wanted) == ("number", "integer")]
        return forms[0] if forms else {}

    def inner(self, schema: Schema, key: str | int | None = None) -> Schema:
        """Of a table's field, or of any entry of a list or a map."""
        shape = self.shape(schema)
        inner = shape.get("properties", {}).get(key) or shape.get("items") or shape.get("additionalProperties")
        return inner if isinstance(inner, dict) else {}

    def at(self, path: FieldPath) -> Schema:
        schema = self.root
        for key in path:
            schema = self.inner(schema, key)
        return schema

    def kind_of_name(self, schema: Schema) -> str:
        return self.hint(schema, "x-introduces") or self.hint(schema, "x-refers-to") or ""

    def field_with(self, schema: Schema, hint: str, value: object) -> str:
        """The first of a table's fields that has this hint."""
        fields = self.shape(schema).get("properties", {})
        return next((key for key in fields if fields[key].get(hint) == value), "")

    def inherited(self, schema: Schema, entry: Mapping[str, Any], data: Mapping[str, Any]) -> dict[str, Any]:
        """What an entry gets from the one that it names as its pattern, as a unit does from its profile."""
        key, fields, seen = self.field_with(schema, "x-inherits", True), dict[str, Any](), []
        patterns = table_at(data, self.tables.get(self.kind_of_name(self.inner(schema, key)), ""))
        while key and (name := str(entry.get(key))) in patterns and name not in seen:
            seen.append(name)
            entry = table_at(patterns, name)
            fields = entry | fields
        return fields


@cache
def schemas_of(ruleset: str) -> Schemas:
    return Schemas(json_schema(ruleset))


def listed(value: object) -> list[Any]:
    """One name may stand for a list of one."""
    return value if isinstance(value, list) else [] if value is None else [value]


def table_at(data: Any, *path: str | int) -> dict[str, Any]:
    """The table at a path in data that may have faults, or an empty one."""
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}
