"""Dice that nobody can foresee without a secret, and that anybody can check with it."""

import hashlib
import hmac
import secrets
from collections.abc import Iterator
from itertools import count, islice
from random import Random

from fracas.engine.dice import Dice, Faces
from fracas.engine.referee import Throw

_WORD_BYTES = 4
_WORDS = 1 << 8 * _WORD_BYTES


def new_secret() -> str:
    return secrets.token_hex(32)


def commitment(secret: str, terms: str) -> str:
    """What is published before play. It gives away neither the secret nor the terms, and fits no others."""
    return hashlib.sha256(f"{secret}\n{terms}".encode()).hexdigest()


def keyed(secret: str, message: str) -> bytes:
    return hmac.digest(secret.encode(), message.encode(), "sha256")


class DiceStream:
    """The endless dice of one name under one secret. Streams of different names tell nothing of each other."""

    def __init__(self, secret: str, name: str) -> None:
        self._words = self._endless_words(secret, name)

    @staticmethod
    def _endless_words(secret: str, name: str) -> Iterator[int]:
        for number in count():
            block = keyed(secret, f"dice\n{name}\n{number}")
            for start in range(0, len(block), _WORD_BYTES):
                yield int.from_bytes(block[start : start + _WORD_BYTES], "big")

    def draw(self, dice: Dice) -> Faces:
        # The last few words would favour the low faces, so they are passed over.
        fair = (word for word in self._words if word < _WORDS - _WORDS % dice.sides)
        return tuple(1 + word % dice.sides for word in islice(fair, dice.number))

    def faces(self, throw: Throw) -> Faces:
        return self.draw(throw.roll.dice)


class SeedStream:
    """The dice that `fracas run` rolls with a seed, from any place on."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed)
        self._drawn: list[float] = []

    def draw(self, dice: Dice, place: int) -> Faces:
        end = place + dice.number
        self._drawn += (self._random.random() for _ in range(end - len(self._drawn)))
        return tuple(1 + int(uniform * dice.sides) for uniform in self._drawn[place:end])
