"""JSON Schema for a rule set's scenarios."""

from typing import Any, get_args

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from fracas.engine import Model, as_written, registry
from fracas.engine.catalogue import Catalogue
from fracas.engine.schema import Shorthand
from fracas.scenarios.assembly import Inclusions
from fracas.scenarios.copies import Counted

_KEYWORDS = {"ge": "minimum", "le": "maximum", "gt": "exclusiveMinimum", "lt": "exclusiveMaximum"}


class _WithShorthand(GenerateJsonSchema):
    """Pydantic describes only the long form of a field that a validator expands, and editors would flag the short."""

    def function_before_schema(self, schema: Any) -> JsonSchemaValue:
        long_form = super().function_before_schema(schema)
        hints = {}
        is_plain_number = schema["schema"]["type"] in ("int", "float")
        is_unknown_field_marker = schema["schema"]["type"] == "model-fields"
        if isinstance(shorthand := schema["function"]["function"], Shorthand):
            hints["x-short-for"] = shorthand.key
        if is_plain_number or is_unknown_field_marker or schema.get("json_schema_input_schema"):
            return long_form | hints
        return {"anyOf": [long_form, {"description": "A short form: see the game's manual."}]} | hints

    def field_title_should_be_set(self, schema: Any) -> bool:
        """So that a field has a title only where its key would be a poor label."""
        return False

    def encode_default(self, dft: Any) -> Any:
        """Our models are built only when first used, and older pydantics cannot write one until then."""
        return as_written(dft) if isinstance(dft, Model) else super().encode_default(dft)


def json_schema(ruleset: str) -> dict[str, Any]:
    name = registry.ruleset_id(ruleset)
    found = registry.ruleset(name)
    schema: dict[str, Any] = found.model.model_json_schema(schema_generator=_WithShorthand)
    schema["properties"]["ruleset"]["const"] = name
    if found.forces:
        _add_forces(schema, found.model, found.forces.pieces)
    _explain_options(schema, found.catalogue)
    _name_bounds(schema)
    return {"$schema": _WithShorthand.schema_dialect, **schema, "title": f"{found.catalogue.title} scenario"}


def _add_forces(schema: dict[str, Any], model: type[Model], table: str) -> None:
    """`forces` and `count` are gone before the rule set's model sees the data."""
    forces = Inclusions.model_json_schema(schema_generator=_WithShorthand)
    schema["properties"] |= forces["properties"]
    schema["$defs"] |= forces["$defs"]
    schema["required"] = [key for key in schema["required"] if key != table]
    piece = get_args(model.model_fields[table].annotation)[1].__name__
    schema["$defs"][piece]["properties"] |= Counted.model_json_schema()["properties"]


def _explain_options(schema: dict[str, Any], catalogue: Catalogue) -> None:
    """Each has its help in the ruling that it switches."""
    table = schema["properties"].get("options", {}).get("$ref", "").rpartition("/")[2]
    options = schema.get("$defs", {}).get(table, {}).get("properties", {})
    for ruling in catalogue.rulings.values():
        for name in options.keys() & ruling.options.keys():
            options[name] |= {"description": f"{ruling.options[name]} [{ruling.id}]", "x-rule": ruling.id}


def _name_bounds(schema: object) -> None:
    """Pydantic writes a bound that follows a validator under its own name for it, which editors do not know."""
    if isinstance(schema, dict):
        for bound, keyword in _KEYWORDS.items():
            if isinstance(schema.get(bound), int | float):
                schema[keyword] = schema.pop(bound)
    for inner in schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ():
        _name_bounds(inner)
