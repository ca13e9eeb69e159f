"""Ships and the space between them: what never changes, and the parts that do."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from fracas.engine import Effects, Modifier, Part, Tally
from fracas.rulesets.expanse.rules.terms import (
    FLIGHT_TIME,
    TORPEDOES,
    Band,
    Condition,
    Damage,
    DoctrineName,
    Guided,
    Loss,
    Role,
    Status,
    Stunt,
    WeaponType,
)
from fracas.rulesets.expanse.scenario.fields import Options, Orders

Modifiers = tuple[Modifier, ...]


class Purchase(NamedTuple):
    """A stunt, and the SP paid for it."""

    stunt: Stunt
    sp: int = 0
    at: str | None = None
    test: Guided | None = None


Stunts = tuple[Purchase, ...]


class Posture(NamedTuple):
    """What this round has done to a ship's attacks and defenses. It is forgotten after step 5."""

    blinded: int = 0
    #: The ships that have beaten it in a maneuver test.
    outflown_by: frozenset[str] = frozenset()
    ew_defense: int = 0
    ew_attack: int = 0
    pdcs_fired: bool = False
    evasion_g: int = 0
    #: With `defense_rolls = "per-round"`, the totals that it has rolled.
    point_defense: int | None = None
    evasion: int | None = None
    #: From striking out of hiding.
    surprise: int = 0


class Aim(NamedTuple):
    """What an attacker brings to an attack."""

    sensors: int
    weapons_losses: int
    #: Changes to the TN to evade, from stunts, electronic warfare and surprise.
    bonuses: Modifiers


class Attack(NamedTuple):
    """A shot on its way. Only torpedoes outlast the round."""

    #: None for a Set-Up.
    weapon: str | None
    at: str
    damage: Damage
    #: The loss that it is aimed to cause, and for Weapon Offline perhaps the weapon.
    loss: Loss | None = None
    system: str | None = None
    #: For a torpedo: the band at launch, the rounds flown, and the lead of a target that runs from it.
    launched: Band | None = None
    flown: int = 0
    lead: int | None = None
    #: With `torpedo_modifiers = "launch"`, how its launcher stood.
    aim: Aim | None = None

    @property
    def rounds_to_go(self) -> int:
        """By its timetable (EX-31), after the next step 5."""
        return FLIGHT_TIME[self.launched] - self.flown if self.launched else 0

    @property
    def arrives(self) -> bool:
        """Whether the next step 5 is the one that must stop it."""
        return (self.rounds_to_go if self.lead is None else self.lead) <= 0


Salvo = tuple[Attack, ...]


class Hit(NamedTuple):
    """An attack that got past step 5."""

    weapon: str | None
    at: str
    damage: Damage
    weapons_losses: int
    loss: Loss | None
    system: str | None


class Job(NamedTuple):
    """One thing to repair."""

    loss: Loss
    weapon: str | None = None


class Chase(NamedTuple):
    lead: int
    fleeing: frozenset[str]


class Lock(NamedTuple):
    holder: str
    grappler: str
    held: str


@dataclass(frozen=True, eq=False)
class Weapon:
    name: str
    type: WeaponType
    damage: Damage
    #: A weapon with no such part, or with None in it, never runs out.
    ammo: Part[int | None] | None
    effects: Effects

    @cached_property
    def is_torpedo(self) -> bool:
        return self.type in TORPEDOES


@dataclass(frozen=True, eq=False)
class Person:
    name: str
    roles: tuple[Role, ...]
    stamina: int
    toughness: int
    compartment: str
    fortune: Part[int]
    condition: Part[Condition]
    effects: Effects


@dataclass(frozen=True, eq=False)
class Pair:
    """The space between two ships. There is no geometry (EX-R6)."""

    range: Part[Band]
    chase: Part[Chase | None]


@dataclass(frozen=True, eq=False, repr=False)
class Ship:
    """A ship under one round's orders. Its copies for other rounds share its parts."""

    name: str
    side: str
    fleet: "Fleet"
    orders: Orders
    #: None leaves it to its side's.
    doctrine: DoctrineName | None
    size: int
    hull: int
    plating: int
    sensors: int
    competence: int
    skills: Mapping[Role, int]
    set_up_bonus: int
    headcount: int
    juice: bool
    arrives: int
    starts_undetected: bool
    weapons: Mapping[str, Weapon]
    crew: tuple[Person, ...]
    effects: Effects

    status: Part[Status]
    losses: Mapping[Loss, Part[int]]
    reactor_offline: Part[bool]
    weapons_offline: Part[frozenset[str]]
    #: Hull categories lost to `plasma = "lasting"`.
    scorched: Part[int]
    #: The stacks that still count under `loss_cap = "ever"`.
    repaired: Part[tuple[Loss, ...]]
    repair_progress: Part[int]
    #: An active enemy, or None if there is none.
    target: Part[str | None]
    #: What enemy Tactics add to its next command TN.
    outwitted: Part[int]
    sp: Part[int]
    stunts: Part[Stunts]
    posture: Part[Posture]
    #: Its own attacks, oldest first, and then its own hits.
    attacks: Part[Salvo]
    hits: Part[tuple[Hit, ...]]
    hits_taken: Tally[int]

    @cached_property
    def options(self) -> Options:
        return self.fleet.options

    @cached_property
    def enemies(self) -> tuple["Ship", ...]:
        return tuple(ship for ship in self.fleet.ships.values() if ship.side != self.side)

    @cached_property
    def allies(self) -> tuple["Ship", ...]:
        return tuple(ship for ship in self.fleet.ships.values() if ship.side == self.side and ship is not self)

    @cached_property
    def officers(self) -> Mapping[Role | None, Person]:
        return {role: person for person in self.crew for role in person.roles}

    @cached_property
    def pdcs(self) -> frozenset[str]:
        return frozenset(name for name, weapon in self.weapons.items() if weapon.type is WeaponType.PDC)

    @cached_property
    def has_rail_gun(self) -> bool:
        return any(weapon.type is WeaponType.RAIL_GUN for weapon in self.weapons.values())

    @cached_property
    def magazines(self) -> tuple[tuple[str, Part[int | None]], ...]:
        return tuple((name, weapon.ammo) for name, weapon in self.weapons.items() if weapon.ammo)

    @cached_property
    def pairs(self) -> Mapping[str, Pair]:
        """By the other ship's name."""
        return {other: self.fleet.pairs[self.name, other] for other in self.fleet.ships if other != self.name}


Ships = tuple[Ship, ...]


class Shot(NamedTuple):
    """A choice in step 4."""

    weapon: Weapon
    at: Ship
    targeted: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class Fleet:
    """Every ship of every side, in file order. Rounds with the same orders share one fleet, and so its odds."""

    options: Options
    #: Each pair, under both orders of its names.
    pairs: Mapping[tuple[str, str], Pair]
    locks: Part[tuple[Lock, ...]]
    #: Whether any ship starts out running from a torpedo, or is ordered to in any round.
    has_outrunning: bool
    ships: dict[str, Ship] = field(default_factory=dict)

    @cached_property
    def has_grapplers(self) -> bool:
        return any(w.type is WeaponType.GRAPPLER for ship in self.ships.values() for w in ship.weapons.values())
