"""What a rule set says about its pieces, so that a force can live in a file of its own."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from fracas.engine.scenario import Context

Data = dict[str, Any]
#: What can be done for a force between two battles.
Care = Literal["rest", "repair", "reload"]


class Recovery(NamedTuple):
    """What one kind of care does to a piece. Fields are dotted paths in its table, where `*` is any name."""

    #: Fields that record harm. They go back to their defaults.
    clears: tuple[str, ...] = ()
    #: Fields that get used up. They go back to what they were before the piece's first battle.
    refills: tuple[str, ...] = ()
    #: The values of its `status` that it is brought back from.
    revives: tuple[str, ...] = ()


class Placing(NamedTuple):
    """For a game in which two pieces cannot stand in one place."""

    #: A piece's field that says where it stands.
    key: str
    #: Takes the scenario's model and some pieces. Gives each a free place, as near as may be to the one that it has.
    spread: Callable[[Any, Sequence[str], Context], Mapping[str, object]]


@dataclass(frozen=True)
class ForceFormat:
    """A rule set that has one of these takes force files, `count` and `game survivors --side`.

    The keys of the tables that it names must be marked with `Defines`, and the fields that name them with `RefersTo`.
    """

    #: The scenario's table of pieces.
    pieces: str
    #: A piece's field that names its side.
    side: str = "side"
    #: Whether a piece that names no side is one by itself. Its copies are then one side, of its name.
    names_own_side: bool = False
    #: Other tables that pieces draw on, such as weapons.
    shared: tuple[str, ...] = ()
    #: Fields that list files for the pieces to draw on. A force's are added to the scenario's.
    sheets: tuple[str, ...] = ()
    #: Fields that list files which hold pieces themselves. The model's `completed` reads them.
    rosters: tuple[str, ...] = ()
    #: A piece's fields that mean nothing in another battle, such as its place. Survivors leave them behind.
    of_one_battle: tuple[str, ...] = ()
    #: A piece's lists of other pieces, such as its squad. Survivors keep them, less the lost.
    comrades: tuple[str, ...] = ()
    #: A piece's lists or tables of what it carries, for `fracas points` to price.
    equipment: tuple[str, ...] = ("weapons",)
    #: The most pieces in a force that `fracas points` draws.
    most_drawn: int = 10
    recovery: Mapping[Care, Recovery] = field(default_factory=dict)
    placing: Placing | None = None
    #: A piece that any force can be attacked by, with no side. `fracas check` sets it against a force.
    sparring_partner: Data = field(default_factory=dict)
    #: What else a scenario needs for a plain attack by the first of these sides on the second.
    arena: Callable[[str, str], Data] = lambda first, second: {}

    @property
    def definitions(self) -> tuple[str, ...]:
        """The tables that two forces may have in common."""
        return (*self.shared, "traits", "statuses")
