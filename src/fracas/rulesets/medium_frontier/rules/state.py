"""The pieces of a turn, and the parts of them that change."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from fracas.engine import Block, Board, Carrier, Effects, Keyword, Part, Position, State, Tally
from fracas.rulesets.medium_frontier.scenario.fields import Options, Place

FACTORY, NONE, CHEMICAL = "factory", "none", "chemical"
NO_FUEL = Fraction(0)


@dataclass(frozen=True, eq=False)
class Bearer:
    """Something that matters here only for its traits."""

    effects: Effects


@dataclass(frozen=True, eq=False, kw_only=True)
class Card:
    #: Namesakes have their owner's name in front, as `red-crew` has, or else their first stack's.
    name: str
    written_name: str
    first_stack: str
    owner: str
    effects: Effects
    #: The traits that it gives its whole stack.
    shared: Bearer
    #: Its name in a card sheet, if it came from one.
    title: str = ""
    mass: int = 0
    rad_hard: int = 0
    thrust: int | None = None
    consumption: Fraction = Fraction(0)
    afterburn: int | None = None
    thrust_mod: int = 0
    fuel_mod: Fraction = Fraction(1)
    solar: bool = False
    crew: bool = False
    raygun: bool = False
    buggy: bool = False
    #: The names that can meet each of its needs. None leaves them to be found, from the fields below.
    supports: tuple[tuple[str, ...], ...] | None = None
    #: The types of generator or reactor that it is.
    types: frozenset[str] = frozenset()
    #: For each generator or reactor that it needs, the types that will do.
    requires: tuple[frozenset[str], ...] = ()
    therms: int = 0
    cooling: int = 0


Cards = tuple[Card, ...]


class Load(NamedTuple):
    """Where a stack is and what it holds. It is nowhere if it is gone, or not yet formed."""

    at: Place | None = None
    cards: tuple[str, ...] = ()
    fuel: Fraction = NO_FUEL


@dataclass(frozen=True, eq=False)
class Slot:
    """A name that a stack has or may come to have."""

    name: str
    owner: str
    load: Part[Load]
    burned: Tally[int]
    #: Kept for stacks that people and doctrine form, which the scenario does not name.
    spare: bool
    effects: Effects


class Stack(NamedTuple):
    """A load with its cards looked up, as the rules read it."""

    slot: Slot
    at: Place | None = None
    cards: Cards = ()
    fuel: Fraction = NO_FUEL

    @property
    def name(self) -> str:
        return self.slot.name

    @property
    def owner(self) -> str:
        return self.slot.owner

    @property
    def landed(self) -> bool:
        return self.at is Place.SITE

    @property
    def crew(self) -> Cards:
        return tuple(card for card in self.cards if card.crew)

    @property
    def dry_mass(self) -> int:
        return max(1, sum(card.mass for card in self.cards))

    @property
    def tanks(self) -> int:
        return self.fuel.numerator // self.fuel.denominator

    @property
    def mass(self) -> int:
        """MF-63: only full tanks count."""
        return self.dry_mass + self.tanks

    def holding(self, cards: Cards, fuel: Fraction) -> "Stack":
        """MF-R7: fuel alone keeps a stack in being, but with neither cards nor fuel it is gone."""
        return Stack(self.slot, self.at, cards, fuel) if cards or fuel else Stack(self.slot)

    def losing(self, cards: Collection[Card] = (), tanks: Fraction | int = 0) -> "Stack":
        """MF-64: the fuel goes with the last card."""
        left = tuple(card for card in self.cards if card not in cards)
        if self.cards and not left:
            return Stack(self.slot)
        return self.holding(left, max(NO_FUEL, self.fuel - tanks) if tanks else self.fuel)


class FactoryState(Keyword):
    NONE = "none"
    INTACT = "intact"
    DESTROYED = "destroyed"
    CAPTURED = "captured"
    BUILT = "built"


class Factory(NamedTuple):
    state: FactoryState = FactoryState.NONE
    owner: str = NONE
    cubes: int = 0


class Course(Keyword):
    """How a rammer gets to its target."""

    DIRECT = "direct"
    LIFT_OFF = "lift-off"
    INTERCEPT = "intercept"


class Attack(NamedTuple):
    """A ram or a ground attack, by a stack, at a stack or the factory."""

    by: str
    at: str
    course: Course = Course.DIRECT
    pending: bool = True


class Beam(NamedTuple):
    """By a raygun or the factory; at a card, a stack (meaning its fuel) or the factory."""

    by: str
    at: str


class Scorch(NamedTuple):
    """What the beams rolled so far will do, once they have all been rolled."""

    cards: frozenset[str] = frozenset()
    #: Points against each stack's fuel.
    fuel: tuple[tuple[str, int], ...] = ()
    #: The beams that did harm, if a trigger waits for them.
    hits: tuple[Beam, ...] = ()


class Sides(NamedTuple):
    """MF-7: a combat is between two players, and whoever declares it is the attacker."""

    attacker: str
    defender: str
    at: Place

    @property
    def players(self) -> tuple[str, str]:
        return self.attacker, self.defender

    def opponent(self, player: str) -> str:
        return self.defender if player == self.attacker else self.attacker


class CombatResult(NamedTuple):
    fought: bool = False
    winner: str = NONE
    blame: str = NONE


class Progress(Keyword):
    """How far the phasing player's action has come."""

    UNDECLARED = "undeclared"
    DECLARED = "declared"
    STOPPED = "stopped"
    DONE = "done"


@dataclass(frozen=True, eq=False)
class Action:
    claim_jump: bool
    at: Place
    needs: Cards

    @property
    def name(self) -> str:
        return "claim jump" if self.claim_jump else "action"


@dataclass(frozen=True, eq=False)
class Player:
    name: str
    stacks_elsewhere: int
    infamy: Part[int]
    water: Part[int]
    #: False leaves all to doctrine, as advice does for the players whose orders it may not know.
    under_orders: Part[bool]
    slots: tuple[Slot, ...]
    effects: Effects


class Site(NamedTuple):
    size: int
    liftoff: Fraction
    effects: Effects


@dataclass(frozen=True, eq=False)
class Fighting:
    """The parts that last for one combat."""

    sides: Part[Sides | None]
    involved: Part[tuple[str, ...]]
    rams: Part[tuple[Attack, ...]]
    assaults: Part[tuple[Attack, ...]]
    evaders: Part[tuple[str, ...]]
    beams: Part[tuple[Beam, ...]]
    scorch: Part[Scorch]
    blame: Part[str]


#: Makes a picture of the table under a title, for the story.
Draw = Callable[[Position, "PlayerTurn", str], Block]


@dataclass(frozen=True, eq=False, kw_only=True)
class PlayerTurn:
    """Everything on the table but the players' combat orders."""

    state: State
    options: Options
    phasing: str
    solar: int
    site: Site | None
    end_at: int | None
    action: Action | None
    players: Mapping[str, Player]
    cards: Mapping[str, Card]
    slots: Mapping[str, Slot]
    factory: Part[Factory]
    claim: Part[str]
    track: Part[int]
    progress: Part[Progress]
    attacked: Part[frozenset[Place]]
    locked: Part[frozenset[str]]
    combats_begun: Part[int]
    #: Whether a house rule has given a player the battle.
    is_over: Part[bool]
    winner: Tally[str]
    draw: Draw
    now: Fighting
    #: The factory that stands at the start, and the one that a claim jump would build.
    old_factory: Bearer | None
    new_factory: Bearer | None
    #: What the scenario's effects name, such as `("roll", "MF-37")`. Most scenarios have none.
    affected: frozenset[tuple[str, str]]

    @property
    def factories(self) -> list[Bearer]:
        return [factory for factory in (self.old_factory, self.new_factory) if factory]

    def piece(self, p: Position, name: str) -> Carrier:
        """A card, a stack or the factory, as effects see it."""
        if name == FACTORY:
            return self.factories[-1 if p[self.factory].state is FactoryState.BUILT else 0]
        return self.cards.get(name) or self.slots[name]

    def stack(self, p: Position, name: str) -> Stack:
        slot = self.slots[name]
        at, cards, fuel = p[slot.load]
        return Stack(slot, at, tuple(map(self.cards.__getitem__, cards)), fuel)

    def stacks_of(self, p: Position, *players: str) -> tuple[Stack, ...]:
        slots = (slot for player in players for slot in self.players[player].slots)
        return tuple(self.stack(p, slot.name) for slot in slots if p[slot.load].at)


def card_called(cards: Mapping[str, Card], name: str, *owners: str, stack: str = "") -> list[Card]:
    """The card with this very name or else these players' namesakes, of which one that began in this stack wins."""
    if name in cards:
        return [cards[name]]
    namesakes = [card for card in cards.values() if card.owner in owners and card.written_name == name]
    return [card for card in namesakes if card.first_stack == stack] or namesakes


def fuel_of(stack: str) -> str:
    """A stack's fuel, as orders, answers and the drawing name it."""
    return f"{stack}.fuel"


def put(t: Board, *stacks: Stack) -> None:
    for stack in stacks:
        t[stack.slot.load] = Load(stack.at, tuple(card.name for card in stack.cards), stack.fuel)
