"""A turn's dice. Every hex and operation has streams of its own, so that a fight that waits rerolls no other."""

from random import Random

from fracas.games.stream import DiceStream, commitment, keyed


class TurnDice:
    """Rolls that a thread shows come from the open secret, which is published with the threads.

    All others come from the sealed one, which only the game master ever sees: it would betray a false report.
    """

    def __init__(self, secret: str, turn: int) -> None:
        self.sealed, self.open, self._turn = secret, keyed(secret, f"open\n{turn}").hex(), turn
        self._streams: dict[tuple[str, bool], DiceStream] = {}

    @property
    def commitment(self) -> str:
        return commitment(self.open, f"turn {self._turn}")

    def stream(self, scope: str, *, in_the_open: bool = False) -> DiceStream:
        if (key := (scope, in_the_open)) not in self._streams:
            self._streams[key] = DiceStream(self.open if in_the_open else self.sealed, f"{self._turn}/{scope}")
        return self._streams[key]

    def invention(self, scope: str) -> Random:
        """For what is made up and not rolled. Use only `random()`, which is the same in every Python."""
        return Random(keyed(self.sealed, f"invention\n{self._turn}/{scope}"))
