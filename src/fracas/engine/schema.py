"""The types of a scenario's fields."""

import re
import unicodedata
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cache, lru_cache
from typing import Annotated, Any, NamedTuple, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetJsonSchemaHandler,
    PlainValidator,
    WithJsonSchema,
    model_validator,
)

from fracas.engine.wording import words
from fracas.files.text import squashed

MAX_NUMBER = 1_000_000
MAX_ROUNDS = 1_000
MAX_NAME_LENGTH = 100


class Keyword(StrEnum):
    """An enumerated value, written in kebab-case. `Rail Gun` and `rail_gun` are `rail-gun` too."""

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        return next((word for word in cls if isinstance(value, str) and squashed(word) == squashed(value)), None)


class UnknownField(NamedTuple):
    """Stands in for the value of a key that a model lacks, to carry the model's keys into the error."""

    known: tuple[str, ...]


class Model(BaseModel):
    """A table in a scenario. Expand shorthand with `short_for` or its like: unions make poor errors."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _mark_unknown_fields(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        known = _keys_of(cls)
        if data.keys() <= known.keys():
            return data
        marker = UnknownField(tuple(known))
        return {key: value if key in known else marker for key, value in data.items()}


@cache
def _keys_of(model: type[Model]) -> dict[str, None]:
    return dict.fromkeys(field.alias or name for name, field in model.model_fields.items())


def _not_a_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError(f"should be a number, not {str(value).lower()}")
    return value


def exact_number(value: object) -> Fraction:
    """Read `2`, `2.5`, `"1/3"` or `"2 2/3"`."""
    return _exact(str(value).strip())


@lru_cache(maxsize=1 << 10)
def _exact(text: str) -> Fraction:
    try:
        if mixed := re.fullmatch(r"(-?)(\d{1,9})\s+(\d{1,9}/\d{1,9})", text):
            number = (int(mixed[2]) + Fraction(mixed[3])) * (-1 if mixed[1] else 1)
        elif re.fullmatch(r"[-+]?(\d{1,20}(\.\d{0,20})?|\.\d{1,20}|\d{1,9}/\d{1,9})([eE][-+]?\d\d?)?", text):
            number = _unrounded(text)
        else:
            raise ValueError(text)
    except (ValueError, ZeroDivisionError):
        raise ValueError(f'should be a number such as 2, 2.5 or "2 2/3", not "{text[:40]}"') from None
    if abs(number) > MAX_NUMBER:
        raise ValueError(f"should be no larger than {MAX_NUMBER:,}")
    return number


def _unrounded(text: str) -> Fraction:
    """A spreadsheet or a program writes two thirds as 0.666666667, and three of those must not come to more than 2."""
    number, places = Fraction(text), re.search(r"\.(\d{8,})$", text)
    if not places:
        return number
    simple = number.limit_denominator(100)
    return simple if abs(simple - number) < Fraction(1, 10 ** min(len(places[1]), 12)) else number


def _not_negative(number: Fraction) -> Fraction:
    if number < 0:
        raise ValueError(f"should be at least 0, not {words(number)}")
    return number


@dataclass(frozen=True)
class Shorthand:
    key: str

    def __call__(self, value: object) -> object:
        return {self.key: value} if isinstance(value, str | int | float) else value


def short_for(key: str) -> BeforeValidator:
    """Lets a bare word or number stand for a table with this one key."""
    return BeforeValidator(Shorthand(key))


#: Lets one entry stand for a list of one.
ONE_OR_MORE = BeforeValidator(lambda value: [value] if isinstance(value, str | int | float | dict) else value)


def as_written(value: object) -> Any:
    """A model, or anything in one, as plain data that a file could hold. Fields left at their defaults stay out."""
    if isinstance(value, Model):
        fields = type(value).model_fields
        given = ((name, item) for name, item in value if name in value.model_fields_set and item is not None)
        return {fields[name].alias or name: as_written(item) for name, item in given}
    if isinstance(value, dict):
        return {str(key): as_written(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_written(item) for item in value]
    if isinstance(value, Fraction):
        if value.denominator == 1:
            return int(value)
        return float(value) if 10_000 % value.denominator == 0 else words(value)
    return str(value) if isinstance(value, str) else value


def _name(text: str) -> str:
    if not text.strip() or len(text) > MAX_NAME_LENGTH:
        raise ValueError(f"a name should have 1 to {MAX_NAME_LENGTH} characters")
    if not text.isprintable() and any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
        raise ValueError("a name cannot hold line breaks or control characters")
    return text


@dataclass(frozen=True)
class Introduces:
    """Marks a name that exists by being used, as a side's does: `Annotated[Name, Introduces("side")]`."""

    kind: str

    def __get_pydantic_json_schema__(self, schema: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        return handler(schema) | {"x-introduces": self.kind}


class Defines(Introduces):
    """Marks the keys of a table of things: `dict[Annotated[Name, Defines("ship")], Ship]`."""


@dataclass(frozen=True, init=False)
class RefersTo:
    """Marks a name that means something of one of these kinds, whatever its case and spaces."""

    kinds: tuple[str, ...]

    def __init__(self, *kinds: str) -> None:
        object.__setattr__(self, "kinds", kinds)

    def __get_pydantic_json_schema__(self, schema: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        return handler(schema) | ({"x-refers-to": self.kinds[0]} if self.kinds else {})


#: Marks text, such as an order, in which names of any kind may stand. They follow when the builder renames a piece.
IN_TEXT = RefersTo()


Whole = Annotated[int, Field(ge=-MAX_NUMBER, le=MAX_NUMBER), BeforeValidator(_not_a_boolean)]
Count = Annotated[int, Field(ge=0, le=MAX_NUMBER), BeforeValidator(_not_a_boolean)]
Rounds = Annotated[Whole, Field(ge=1, le=MAX_ROUNDS)]
Number = Annotated[float, Field(ge=-MAX_NUMBER, le=MAX_NUMBER, allow_inf_nan=False), BeforeValidator(_not_a_boolean)]
Exact = Annotated[Fraction, PlainValidator(exact_number), WithJsonSchema({"type": ["number", "string"]})]
Amount = Annotated[Exact, AfterValidator(_not_negative)]
Name = Annotated[str, AfterValidator(_name)]
