"""What each side has in hand during one exchange. All FP here are in quarters."""

from dataclasses import dataclass
from typing import NamedTuple

from fracas.engine import Part, State, Tally
from fracas.rulesets.fan_council.rules.tables import CriticalEvent, Row


class Captures(NamedTuple):
    quarters: int = 0
    boardings: int = 0


class Threat(NamedTuple):
    """What a side's blow does to the enemy besides damage, if the side survives."""

    disrupts: bool = False
    drives_off: bool = False


class Aftereffects(NamedTuple):
    """A side's events that act only once the damage is done."""

    events: frozenset[CriticalEvent] = frozenset()
    vip_captured: bool = False
    #: In odds: how many more it has drawn, known so far only to be among these.
    unread: int = 0
    among: tuple[CriticalEvent, ...] = ()


@dataclass(frozen=True, eq=False)
class Fighting:
    """Each part is reset as soon as it has served, so that equal battles merge."""

    #: Each unit's FP in the fight, in loss order.
    line: Part[tuple[int, ...]]
    row: Part[Row | None]
    #: How many checks for critical events it has earned.
    checks: Part[int]
    #: How much of its FP it deals, events included.
    percent: Part[int | None]
    captures: Part[Captures]
    threat: Part[Threat]
    last_stand: Part[bool]
    aftereffects: Part[Aftereffects]
    #: Damage on its way to this side, and then the damage that it took.
    damage: Part[int]
    #: Its damage and captures.
    lost: Part[int]
    #: The places of its units that came through with FP still in the fight.
    survivors: Part[tuple[int, ...]]
    repair: Part[int]
    loots: Part[bool]
    demoted: Part[bool]
    #: For the story alone: the places of its units that were damaged.
    damaged: Tally[tuple[int, ...]]

    @classmethod
    def of(cls, state: State, key: str) -> "Fighting":
        return cls(
            line=state.part(f"{key}.line", ()),
            row=state.part(f"{key}.row", None),
            checks=state.part(f"{key}.checks", 0),
            percent=state.part(f"{key}.percent", None),
            captures=state.part(f"{key}.captures", Captures()),
            threat=state.part(f"{key}.threat", Threat()),
            last_stand=state.part(f"{key}.last_stand", False),
            aftereffects=state.part(f"{key}.aftereffects", Aftereffects()),
            damage=state.part(f"{key}.damage", 0),
            lost=state.part(f"{key}.lost", 0),
            survivors=state.part(f"{key}.survivors", ()),
            repair=state.part(f"{key}.repair", 0),
            loots=state.part(f"{key}.loots", False),
            demoted=state.part(f"{key}.demoted", False),
            damaged=state.tally(f"{key}.damaged", ()),
        )
