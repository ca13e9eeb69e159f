"""A turn's dice. docs/campaign-dice.md tells players how to check them, and must agree with this.

Each roll is drawn from a secret that can be shown to exactly those who hear the roll, and under a name that they know.
"""

import hashlib
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fracas.engine import Audience
from fracas.engine.dice import Faces
from fracas.engine.referee import Throw
from fracas.fan_council_campaign.world.values import Chance
from fracas.games.stream import DiceStream, commitment, keyed

#: In an audience, this makes an event part of a thread, which turns public at the end of the next turn (FC-127).
THREAD = "(thread)"


class Origin(NamedTuple):
    """Where a roll's dice came from."""

    #: The two factions that share its secret, which may be one twice. Empty for the open secret, None for the sealed.
    holders: Sequence[str] | None
    name: str
    sides: int


class TurnDice:
    """All comes from the sealed secret, which would betray a false report, and so stays with the game master.

    `factions` are those that were given a commitment of their own. A turn with None cannot be checked roll by roll: its
    dice come from a seed, or it began in format 1, and each matter simply draws from a stream.
    """

    def __init__(self, secret: str, turn: int, factions: Iterable[str] | None = None) -> None:
        self.sealed, self.open, self._turn = secret, keyed(secret, f"open\n{turn}").hex(), turn
        self.factions = None if factions is None else dict.fromkeys(sorted(factions))
        self._streams: dict[tuple[str, bool], DiceStream] = {}
        self._counts: Counter[tuple[object, ...]] = Counter()
        self._drawn: dict[tuple[str, str, Faces], deque[Origin]] = defaultdict(deque)

    @property
    def commitment(self) -> str:
        return commitment(self.open, f"turn {self._turn}")

    def secret(self, holders: Sequence[str] | None) -> str:
        if holders:
            return keyed(self.sealed, "\n".join(("shared", *sorted(holders)))).hex()
        return self.sealed if holders is None else self.open

    def secrets_of(self, faction: str | None) -> list[str]:
        """The secret that it shares with each faction, itself among them, in an order that does not say with whom."""
        if faction is None or not self.factions or faction not in self.factions:
            return []
        return sorted(self.secret((faction, other)) for other in self.factions)

    def commitment_for(self, faction: str | None) -> str | None:
        secrets = self.secrets_of(faction)
        return hashlib.sha256("\n".join(secrets).encode()).hexdigest() if secrets else None

    def faces(self, scope: str, throw: Throw, audience: Audience, thread: str = "") -> Faces:
        """Dice for a matter. With the title of a `thread`, they are rolled in the open, whatever the audience."""
        dice = throw.roll.dice
        if self.factions is None:
            return self.stream(scope, in_the_open=bool(thread)).draw(dice)
        holders = () if thread else self._holders(audience)
        # A scope may name a disguised raider's owner, so only the sealed rolls go by it.
        matter = thread or (scope if holders is None else throw.what)
        self._counts[holders, matter] += 1
        origin = Origin(holders, f"{self._turn}/{matter}/{self._counts[holders, matter]}", dice.sides)
        faces = DiceStream(self.secret(holders), origin.name).draw(dice)
        self._drawn[throw.rule, throw.what, faces].append(origin)
        return faces

    def _holders(self, audience: Audience) -> tuple[str, ...] | None:
        if audience.seats is None or THREAD in audience.seats:
            return ()
        hearers = sorted(seat for seat in audience.seats if seat in (self.factions or ()))
        return tuple((hearers * 2)[:2]) or None

    def claim(self, rule: str, what: str, faces: Faces) -> Origin | None:
        """The origin of the next roll to be written down, unless its dice were not drawn here."""
        drawn = self._drawn.get((rule, what, faces))
        return drawn.popleft() if drawn else None

    def stream(self, scope: str, *, in_the_open: bool = False) -> DiceStream:
        if (key := (scope, in_the_open)) not in self._streams:
            self._streams[key] = DiceStream(self.open if in_the_open else self.sealed, f"{self._turn}/{scope}")
        return self._streams[key]

    def invention(self, scope: str) -> Chance:
        return Chance(keyed(self.sealed, f"invention\n{self._turn}/{scope}"))
