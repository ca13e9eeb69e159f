"""What a rule set sees of effects: each piece's own, and the few questions that the engine asks back."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar, cast

from fracas.engine.dice import Modifier, Roll
from fracas.engine.events import EVERYONE, Audience
from fracas.engine.state import Part, Position
from fracas.errors import FieldPath

if TYPE_CHECKING:
    from fracas.engine.effects.fields import Effect, HasTraits
    from fracas.engine.effects.in_force import InForce
    from fracas.engine.table import Board

T = TypeVar("T")
Number = TypeVar("Number", int, float, Fraction)


class Held(NamedTuple):
    """A status, and the rounds that it still lasts, counting this one. None is to the battle's end."""

    status: str
    rounds: int | None


#: How often each limited effect has been used.
Used = tuple[tuple[str, int], ...]


class Carrier(Protocol):
    """A piece, a weapon or terrain that can carry traits."""

    @property
    def effects(self) -> "Effects": ...


class Act(NamedTuple):
    """Who is doing something, to whom and with what."""

    actor: Carrier | None = None
    target: Carrier | None = None
    using: tuple[Carrier, ...] = ()
    #: What else a condition may read here, such as the range.
    readings: tuple[tuple[str, object], ...] = ()
    #: The triggers that have led to it. None of them goes off again, so that every chain ends.
    chain: frozenset[str] = frozenset()

    @classmethod
    def of(cls, actor: Carrier | None, on: Carrier | None, using: "Using", readings: Mapping[str, object]) -> "Act":
        return cls(actor, on, tuple(filter(None, using if isinstance(using, tuple) else [using])), (*readings.items(),))

    @property
    def is_blind(self) -> bool:
        """Whether the actor does not know that its target is there."""
        return ("blindly", True) in self.readings

    @property
    def known_to(self) -> str | None:
        """For a forecast: the seat that makes it, and so goes only by the effects that it may know of."""
        return cast(str | None, dict(self.readings).get("known_to"))

    @property
    def targets_gear(self) -> tuple[Carrier, ...]:
        """What is used against the actor, as the weapon is that it defends against."""
        sides = [piece.effects.side for piece in (self.actor, self.target) if piece]
        return tuple(each for each in self.using if len(set(sides)) == 2 and each.effects.side == sides[1])

    @property
    def actors_gear(self) -> tuple[Carrier, ...]:
        return tuple(each for each in self.using if each not in self.targets_gear)


Using = Carrier | tuple[Carrier | None, ...] | None


@dataclass(eq=False, repr=False)
class Effects:
    """All that changes the rules for one carrier. `Context.effects_of` makes it.

    In a scenario with no effects, each method gives its plain answer at once.
    """

    path: FieldPath
    name: str
    side: str | None
    spec: "HasTraits"
    #: Whether it is terrain, or a force, whose traits count for the pieces in it.
    is_place: bool = False
    in_force: "InForce | None" = None
    traits: tuple[str, ...] = ()
    statuses: Part[tuple[Held, ...]] | None = None
    used: Part[Used] | None = None
    #: For a piece that can change hands: its side now.
    holder: Callable[[Position], str] | None = None

    @property
    def dotted(self) -> str:
        """Its path, as the names of its parts and facts begin."""
        return ".".join(map(str, self.path))

    @property
    def is_piece(self) -> bool:
        """Whether it can hold statuses. A group of pieces may be both a piece and their place."""
        return hasattr(self.spec, "statuses")

    def side_now(self, p: Position) -> str | None:
        return self.holder(p) if self.holder else self.side

    def fixed(self, stat: str, base: Number) -> Number:
        """A statistic that stays the same for the whole battle, for use while setting up."""
        return (
            base + sum(amount for amount, _ in self.in_force.fixed_changes(self, stat, base)) if self.in_force else base
        )

    def stat(self, p: Position, stat: str, base: Number) -> Number:
        """A statistic as it stands now."""
        return base + sum(amount for amount, _ in self.changes(p, stat, base)) if self.in_force else base

    def changes(
        self, p: Position, stat: str, base: Number, on: Carrier | None = None, using: Using = None, **readings: object
    ) -> tuple[Modifier, ...]:
        """What each effect adds to a statistic now, by name, for a roll to itemise."""
        if not self.in_force:
            return ()
        return self.in_force.changes(self.in_force.bearing_on(p, self, ("stat", stat), on, using, readings), base)

    def forbidden_by(
        self, p: Position, action: str, on: Carrier | None = None, using: Using = None, **readings: object
    ) -> str | None:
        """The name of whatever forbids it this action now."""
        found = self.in_force.bearing_on(p, self, ("forbid", action), on, using, readings) if self.in_force else ()
        return found[0].name if found else None

    def triggers(
        self, p: Position, event: str, on: Carrier | None = None, using: Using = None, **readings: object
    ) -> list["Effect"]:
        """Those that this event would set off if it happened now, for doctrine to weigh."""
        found = self.in_force.bearing_on(p, self, ("on", event), on, using, readings) if self.in_force else ()
        return [named.effect for named in found]

    def decreed_winner(self, p: Position) -> str | None:
        """The side that a house rule has given the battle to."""
        verdict = p[self.in_force.decided] if self.in_force and self.in_force.decided else None
        return verdict[0] if verdict else None

    def held(self, p: Position) -> tuple[Held, ...]:
        return p[self.statuses] if self.statuses else ()

    def as_written(self, p: Position) -> dict[str, Any]:
        """Its traits and its present statuses, as scenario data."""
        statuses = [{"name": status, "rounds": rounds} if rounds else status for status, rounds in self.held(p)]
        return {key: value for key, value in (("traits", list(self.traits)), ("statuses", statuses)) if value}


def foresee(
    p: Position,
    roll: Roll[T],
    name: str,
    actor: Carrier | None,
    on: Carrier | None = None,
    using: Using = None,
    **readings: object,
) -> Roll[T]:
    """The roll of this name as effects would change it if it were made now, for doctrine and for menus' chances.

    With `known_to=SEAT`, here and in `Effects`' methods, effects that are hidden from that seat are left out.
    """
    in_force = piece.effects.in_force if (piece := actor or on) else None
    return in_force.foreseen(p, roll, name, Act.of(actor, on, using, readings)) if in_force else roll


class EffectHooks:
    """How effects reach into one battle. Subclass it for what the rule set's catalogue declares."""

    #: Whether a force acts as one, `using` its pieces. Each is then `me` to its own effects, and no effect stacks.
    acts_in_groups = False

    def carriers(self) -> Iterable[Carrier]:
        """Every piece, weapon and place that has `effects`."""
        return ()

    def readings(self, carrier: Any) -> Mapping[str, object | Callable[[Position], object]]:
        """What a condition may read of it, besides the fields of its table and the facts under its path."""
        return {}

    def relations(self) -> Mapping[str, Callable[[Position, Any, Any], object]]:
        """Readings that follow from any piece and its opponent, such as the range, so that no rule need pass them."""
        return {}

    def is_present(self, p: Position, piece: Any) -> bool:
        """Whether it is in the fight, so that a round's start can set off its triggers."""
        return True

    def places_of(self, p: Position, piece: Any) -> Iterable[Carrier]:
        """The terrain that it stands in, or the force that it belongs to. Their traits count as its own."""
        return ()

    def audience(self, p: Position, carrier: Any) -> Audience:
        """Who may know its traits and statuses."""
        return EVERYONE

    def seat_of(self, piece: Any) -> str | None:
        """Who chooses whether to use its effects, if not its side."""
        return None

    def can_pay(self, p: Position, piece: Any, cost: str, amount: int) -> bool:
        return False

    def pay(self, t: "Board", piece: Any, cost: str, amount: int) -> None:
        raise NotImplementedError

    def inflict(self, t: "Board", piece: Any, harm: str, amount: int) -> None:
        raise NotImplementedError
