"""What traits and house rules make of a combat as it stands, as a value that rules, menus and doctrine all read."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple, cast

from fracas.engine import Carrier, Modifier, Part, Position, Tally, itemised, total_of
from fracas.engine.effects.carriers import Act
from fracas.engine.effects.in_force import InForce, Subject
from fracas.engine.effects.rolls import Named
from fracas.rulesets.medium_frontier.rules.state import FACTORY, NONE, Card, Cards, PlayerTurn, Sides, Stack

BEAM_AT_CARD, BEAM_AT_FUEL, RAM_AT_STACK, RAM_AT_FACTORY = "MF-37", "MF-38", "MF-42", "MF-44"
FIGHT, STORM = "MF-49", "MF-52"
FACTORY_RAD_HARD = 8  # MF-44

Changes = tuple[Named, ...]


class Parties(NamedTuple):
    """Who does something, to whom, and the cards that have a part in it: the arguments of `Table.acting`."""

    actor: Carrier | None = None
    on: Carrier | None = None
    using: Cards = ()


_NOBODY = Parties()


def parties(p: Position, turn: PlayerTurn, by: str, at: str = "") -> Parties:
    """Where a stack acts or is attacked as a whole, each of its cards has a part."""
    if not turn.affected:
        return _NOBODY
    cards = tuple(card for name in (by, at) if name in turn.slots for card in turn.stack(p, name).cards)
    return Parties(turn.piece(p, by), turn.piece(p, at) if at else None, cards)


class Blow(NamedTuple):
    """What a stack brings to a collision."""

    mass: int
    extra: tuple[Modifier, ...] = ()
    #: The effects on the die.
    changes: Changes = ()

    @property
    def force(self) -> int:
        return self.mass + total_of(self.extra)


class _Key(NamedTuple):
    subject: Subject
    by: str
    at: str


#: Each effect, with the name of the card or stack that it comes from.
_Sourced = tuple[tuple[str, Named], ...]


@dataclass(frozen=True, eq=False)
class Forecast:
    """It also answers for a stack that is only supposed, such as a missile not yet split off, by the cards in it."""

    _effects: Mapping[_Key, _Sourced]
    #: The stack that each card is in. A stack is in itself.
    _homes: Mapping[str, str]

    def on(self, subject: Subject, by: str, at: str = "", within: Stack | None = None) -> Changes:
        """`within` is the stack of the piece that acts, if that may differ from the one on the table."""
        if not self._effects:
            return ()
        found = self._effects.get(_Key(subject, by, at), ())
        if within is None:
            return tuple(named for _, named in found)
        home, held = self._homes.get(by), {within.name, *(card.name for card in within.cards)}
        return tuple(named for source, named in found if source in held or self._homes.get(source) != home)

    def _on_stack(self, subject: Subject, stack: Stack, at: str = "") -> Changes:
        if not (self._effects and stack.cards):
            return ()
        return self.on(subject, self._homes.get(stack.cards[0].name, stack.name), at, stack)

    def on_roll(self, rule: str, by: str, at: str) -> Changes:
        return self.on(("roll", rule), by, at)

    def rad_hard(self, card: Card, stack: Stack) -> int:
        if not self._effects:
            return card.rad_hard
        return _changed(card.rad_hard, self.on(("stat", "rad-hard"), card.name, within=stack))

    @property
    def factory_rad_hard(self) -> int:
        return _changed(FACTORY_RAD_HARD, self.on(("stat", "rad-hard"), FACTORY))

    def blow(self, stack: Stack, target: str) -> Blow:
        if not self._effects:
            return Blow(stack.mass)
        die = self._on_stack(("roll", RAM_AT_FACTORY if target == FACTORY else RAM_AT_STACK), stack, target)
        return Blow(stack.mass, InForce.changes(self._on_stack(("stat", "ram-mass"), stack), stack.mass), die)

    def recoil(self, rammer: Stack, target: Stack) -> Blow:
        """MF-42: the target strikes back with its own mass, on the rammer's die."""
        return self.blow(target, rammer.name)._replace(changes=self.blow(rammer, target.name).changes)

    def boosts(self, stack: Stack) -> tuple[Modifier, ...]:
        return InForce.changes(changes, 0) if (changes := self._on_stack(("stat", "acceleration"), stack)) else ()

    def forbids(self, action: str, piece: Stack | str) -> str | None:
        """The name of whatever forbids a stack, a raygun or the factory this action."""
        subject = "forbid", action
        found = self.on(subject, piece) if isinstance(piece, str) else self._on_stack(subject, piece)
        return found[0].name if found else None


PLAIN = Forecast({}, {})


def _changed(base: int, changes: Changes) -> int:
    return base + total_of(InForce.changes(changes, base)) if changes else base


_ACTIONS = "ram", "ground-attack", "evade", "capture", "beam"
_LIMITS = (("stat", "acceleration"), *(("forbid", action) for action in _ACTIONS))
_ROLLS = BEAM_AT_CARD, BEAM_AT_FUEL, RAM_AT_STACK, RAM_AT_FACTORY, FIGHT, STORM
_DAMAGE = (("stat", "rad-hard"), ("stat", "ram-mass"), *(("roll", rule) for rule in _ROLLS))


def forecast_limits(p: Position, turn: PlayerTurn, sides: Sides) -> Forecast:
    """What pieces may not do, and how fast they fly."""
    return _forecast(p, turn, sides, _LIMITS) if turn.affected else PLAIN


def forecast_damage(p: Position, turn: PlayerTurn, sides: Sides) -> Forecast:
    """Every attack that either side might make, which is too much work to put in each scene."""
    return _forecast(p, turn, sides, _DAMAGE) if turn.affected else PLAIN


def _forecast(p: Position, turn: PlayerTurn, sides: Sides, subjects: Iterable[Subject]) -> Forecast:
    in_force = turn.players[turn.phasing].effects.in_force
    named = tuple(subject for subject in subjects if subject in turn.affected)
    # While orders are rehearsed, effects are not yet in force.
    if not (named and in_force and in_force.carriers):
        return PLAIN
    return _worked_out(turn, in_force, sides, named, tuple(p[part] for part in _readable_parts(turn)))


@lru_cache(maxsize=1 << 4)
def _readable_parts(turn: PlayerTurn) -> tuple[Part[Any], ...]:
    """All that an effect can depend on. Declared attacks are not, so one forecast serves until a piece changes."""
    declared = set(vars(turn.now).values()) - {turn.now.sides}
    parts = (part for part in turn.state.parts if part not in declared)
    return tuple(part for part in parts if not isinstance(part, Tally) or part in turn.state.read_by_rules)


@lru_cache(maxsize=1 << 10)
def _worked_out(
    turn: PlayerTurn, in_force: InForce, sides: Sides, subjects: tuple[Subject, ...], values: tuple[object, ...]
) -> Forecast:
    p = cast(Position, dict(zip(_readable_parts(turn), values, strict=True)))
    stacks = turn.stacks_of(p, *sides.players)
    cards = [card for stack in stacks for card in stack.cards]
    sources = {stack.slot.effects: stack.name for stack in stacks}
    sources |= {carrier.effects: card.name for card in cards for carrier in (card, card.shared)}
    forces = [[stack for stack in stacks if stack.owner == player] for player in sides.players]
    entries = []
    for subject in subjects:
        for by, at in _pairs(subject, forces, has_factory=p[turn.factory].owner != NONE):
            if found := in_force.applying(p, subject, Act(*parties(p, turn, by, at))):
                entries.append((_Key(subject, by, at), tuple((sources.get(e.owner, ""), e.named) for e in found)))
    homes = tuple((name, stack.name) for stack in stacks for name in (stack.name, *(c.name for c in stack.cards)))
    return _shared(tuple(entries), homes) if entries else PLAIN


@lru_cache(maxsize=1 << 10)
def _shared(entries: tuple[tuple[_Key, _Sourced], ...], homes: tuple[tuple[str, str], ...]) -> Forecast:
    """Equal forecasts are one object, so that what doctrine has worked out for one serves the next battle too."""
    return Forecast(dict(entries), dict(homes))


def _pairs(subject: Subject, forces: list[list[Stack]], *, has_factory: bool) -> Iterator[tuple[str, str]]:
    """Each piece that the subject concerns, with each target that it could have."""
    factory = [FACTORY] * has_factory
    for ours, theirs in forces, forces[::-1]:
        stacks, enemies = [stack.name for stack in ours], [stack.name for stack in theirs]
        cards = [card for stack in ours for card in stack.cards]
        weapons = [card.name for card in cards if card.raygun] + factory
        troops = [card.name for card in cards if card.crew or card.buggy]
        pairs = {
            BEAM_AT_CARD: (weapons, [card.name for stack in theirs for card in stack.cards]),
            BEAM_AT_FUEL: (weapons, enemies),
            RAM_AT_STACK: (stacks, enemies),
            RAM_AT_FACTORY: (stacks, factory),
            FIGHT: (troops, enemies),
            STORM: (troops, factory),
            "rad-hard": ([card.name for card in cards] + factory, [""]),
            "beam": (weapons, [""]),
        }
        yield from product(*pairs.get(subject[1], (stacks, [""])))


class Hardness(NamedTuple):
    """A radiation hardness, itemised for the report."""

    printed: int
    changes: tuple[Modifier, ...]

    @classmethod
    def of(cls, p: Position, piece: Carrier) -> "Hardness":
        printed = piece.rad_hard if isinstance(piece, Card) else FACTORY_RAD_HARD
        return cls(printed, piece.effects.changes(p, "rad-hard", printed))

    @property
    def total(self) -> int:
        return self.printed + total_of(self.changes)

    def __str__(self) -> str:
        return f"{self.printed}{itemised(self.changes)}"
