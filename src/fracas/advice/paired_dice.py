"""Dice that give every choice the same luck, so that the difference between two shows in fewer battles."""

from collections import Counter
from collections.abc import Mapping
from hashlib import blake2b
from typing import TypeVar

from fracas.engine.dice import Roll, chances
from fracas.engine.events import first_named
from fracas.engine.referee import draw

T = TypeVar("T")


class PairedDice:
    """Luck goes by the round, the rule and who rolls, so one roll more or less upsets no others.

    If they are `loaded`, every reading is as likely as any other, so that long shots come off.
    """

    def __init__(self, seed: str, *, loaded: bool = False) -> None:
        self._seed, self._loaded = seed, loaded
        self._rolled = Counter[str]()
        self.round = 0

    def read(self, roll: Roll[T], rule: str, seat: str | None, fields: Mapping[str, object]) -> T:
        kind = f"{self.round}/{rule}/{seat}/{first_named(fields)}"
        self._rolled[kind] += 1
        digest = blake2b(f"{self._seed}/{kind}/{self._rolled[kind]}".encode(), digest_size=6).digest()
        luck = int.from_bytes(digest) / 2**48
        if self._loaded:
            readings: list[T] = [reading for reading, chance in chances(roll) if chance]
            return readings[int(luck * len(readings))]
        return draw(roll, luck)
