"""Help for a scenario's fields. It reaches the browser's builder, and editors, through the JSON Schema."""

from typing import Any

from pydantic import Field


def about(text: str, default: Any = ..., *, rule: str = "", unset: str = "", **more: Any) -> Any:
    """A pydantic `Field` with a line of help. `unset` says in words what stands for a default of None."""
    hints = more.pop("json_schema_extra", {}) | {"x-rule": rule, "x-unset": unset}
    description = f"{text} [{rule}]" if rule else text
    return Field(default, description=description, json_schema_extra={k: v for k, v in hints.items() if v}, **more)


def common(text: str, default: Any = ..., **more: Any) -> Any:
    """A field that most fights use. The builder puts it first, and on its piece's card."""
    return about(text, default, json_schema_extra=more.pop("json_schema_extra", {}) | {"x-common": True}, **more)
