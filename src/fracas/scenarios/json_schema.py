"""JSON Schema for a rule set's scenarios."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from fracas.engine import registry


class _WithShorthand(GenerateJsonSchema):
    """Pydantic describes only the long form of a field that a validator expands, and editors would flag the short."""

    def function_before_schema(self, schema: Any) -> JsonSchemaValue:
        long_form = super().function_before_schema(schema)
        is_plain_number = schema["schema"]["type"] in ("int", "float")
        is_unknown_field_marker = schema["schema"]["type"] == "model-fields"
        if is_plain_number or is_unknown_field_marker or schema.get("json_schema_input_schema"):
            return long_form
        return {"anyOf": [long_form, {"description": "A short form: see the game's manual."}]}


def json_schema(ruleset: str) -> dict[str, Any]:
    name = registry.ruleset_id(ruleset)
    found = registry.ruleset(name)
    schema: dict[str, Any] = found.model.model_json_schema(schema_generator=_WithShorthand)
    schema["properties"]["ruleset"]["const"] = name
    return {"$schema": _WithShorthand.schema_dialect, **schema, "title": f"{found.catalogue.title} scenario"}
