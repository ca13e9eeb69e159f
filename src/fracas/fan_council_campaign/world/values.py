"""The field types of a campaign file. FP are exact quarters (FC-R1), and RP exact hundredths (FC-R102)."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import floor
from random import Random
from typing import Annotated, TypeVar

from pydantic import ConfigDict, PlainSerializer, PlainValidator

from fracas.engine import Model
from fracas.engine.schema import exact_number
from fracas.fan_council_campaign.world.hexes import hex_code
from fracas.rulesets.fan_council.rules.arithmetic import plain

T = TypeVar("T")
ZERO = Fraction(0)
_LARGEST = 10**12


class WorldModel(Model):
    """A table of the campaign file, which a turn then changes."""

    model_config = ConfigDict(frozen=False)


class Chance(Random):
    """For what is made up and not rolled. It uses only `random()`, which is the same in every Python."""

    def below(self, share: float) -> bool:
        return self.random() < share

    def any_of(self, among: Sequence[T]) -> T:
        return among[int(self.random() * len(among))]


def shown(number: Fraction | int) -> str:
    return str(plain(number))


def to_hundredths(amount: Fraction) -> Fraction:
    """Halves go up."""
    return Fraction(floor(amount * 100 + Fraction(1, 2)), 100)


@lru_cache(maxsize=1 << 12)
def _read(text: str, parts: int, signed: bool) -> Fraction:
    # What a campaign piles up may pass the limit on a scenario's numbers, and must still be read back.
    is_long = text.isascii() and text.removeprefix("-").replace(".", "", 1).isdigit() and len(text) < 17
    number = Fraction(text) if is_long else exact_number(text)
    if abs(number) > _LARGEST:
        raise ValueError(f"should be no larger than {_LARGEST:,}")
    if number < 0 and not signed:
        raise ValueError("should be at least 0")
    if (number * parts).denominator != 1:
        raise ValueError(f"should be in {'quarters, such as 7.25' if parts == 4 else 'hundredths'}, not {text}")
    return number


def amount(value: object, parts: int = 100, signed: bool = False) -> Fraction:
    return _read(str(value), parts, signed)


FP = Annotated[Fraction, PlainValidator(lambda value: amount(value, 4)), PlainSerializer(plain)]
RP = Annotated[Fraction, PlainValidator(lambda value: amount(value)), PlainSerializer(plain)]
Balance = Annotated[Fraction, PlainValidator(lambda value: amount(value, signed=True)), PlainSerializer(plain)]
HexCode = Annotated[str, PlainValidator(hex_code), PlainSerializer(str)]
