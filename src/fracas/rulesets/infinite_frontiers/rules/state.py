"""Who fights and with what, and the parts of them that change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from fracas.engine import Ask, Effects, Part, Position, Table, Tally
from fracas.rulesets.infinite_frontiers.rules.measures import Point
from fracas.rulesets.infinite_frontiers.rules.orders import Order, Verb
from fracas.rulesets.infinite_frontiers.rules.terms import Attribute, Band, Overwatch, Soak
from fracas.rulesets.infinite_frontiers.scenario.fields import FixedDice, Options

NOBODY = "none"
#: IF-17
SPRINT_AP = 2
#: IF-23: reactions cost double.
REACTION_MARKUP = 2

#: What the conditions of effects may read of an attack, by name.
Readings = tuple[tuple[str, object], ...]


class UnitState(StrEnum):
    STEADY = "steady"
    RESOLVE = "resolve"
    SHAKEN = "shaken"
    BROKEN = "broken"
    FLED = "fled"
    DEFEATED = "defeated"


GONE = frozenset({UnitState.FLED, UnitState.DEFEATED})
ABLE = frozenset({UnitState.STEADY, UnitState.RESOLVE, UnitState.SHAKEN})


class Nerve(StrEnum):
    """How a morale check came out."""

    NONE = "none"
    CRITICAL_SUCCESS = "critical-success"
    SUCCESS = "success"
    FAILURE = "failure"
    CRITICAL_FAILURE = "critical-failure"


class Attributes(NamedTuple):
    mind: int
    body: int
    spirit: int

    @property
    def hp(self) -> int:
        return self.mind + self.body + self.spirit

    def less(self, loss: "Attributes") -> "Attributes":
        return Attributes(self.mind - loss.mind, self.body - loss.body, self.spirit - loss.spirit)


class Shock(NamedTuple):
    """What this turn has done to a unit. Once it has checked morale, its losses are no longer counted."""

    lost: int = 0
    checked: bool = False


class Score(NamedTuple):
    """What a unit, or a kind of weapon, has done in the battle."""

    attacks: Tally[int]
    hits: Tally[int]
    damage_dealt: Tally[int]
    kills: Tally[int]


@dataclass(frozen=True, eq=False)
class Weapon:
    name: str
    effects: Effects
    damage: int
    range: Band
    shots: int
    apen: int
    type: str | None
    attribute: Attribute
    talent: str
    indirect: bool
    ap_cost: int
    score: Score

    @property
    def most_targets(self) -> int:
        """IF-31, IF-R12: Shots 0 still allows one."""
        return self.shots or 1


@dataclass(frozen=True, eq=False)
class Unit:
    name: str
    side: str
    effects: Effects
    options: Options
    full: Attributes
    armor: int
    talents: Mapping[str, int]
    specializations: Mapping[str, int]
    weapons: Mapping[str, Weapon]
    radius: float
    height: float
    vp: int
    #: The followers that the scenario lists, whether or not they are now in the squad.
    squad: tuple[str, ...]
    fixed_dice: FixedDice
    plans: tuple[tuple[Order, ...], ...] | None
    react: tuple[Order, ...] | None
    soak: tuple[Soak, ...] | None

    attributes: Part[Attributes]
    state: Part[UnitState]
    #: Whether its state ends with the turn under way.
    fading: Part[bool]
    shock: Part[Shock]
    in_hand: Part[str | None]
    at: Part[Point]
    ap: Part[int]
    #: Its die plus bonuses while it is yet to act this round, and otherwise 0.
    rank: Part[int]
    leader: Part[str | None]
    #: The actions that it has taken in this turn, its own or another's.
    used: Part[frozenset[Verb]]
    in_cover: Part[bool]
    on_overwatch: Part[bool]
    fell_this_round: Part[bool]

    score: Score
    morale: Tally[Nerve]
    initiative: Tally[int]
    ap_spent: Tally[int]
    reactions: Tally[int]

    def talent(self, name: str) -> int:
        return self.talents.get(name, 0)

    def plan(self, round_number: int) -> tuple[Order, ...] | None:
        return self.plans[min(round_number, len(self.plans)) - 1] if self.plans else None

    @cached_property
    def prices(self) -> Mapping[Verb | Weapon, int]:
        """Before effects. A weapon stands for an Attack with it, and a sprint for what it adds to a Move."""
        return {
            Verb.MOVE: self.options.move_ap,
            Verb.SPRINT: SPRINT_AP,
            Verb.COVER: self.options.cover_ap,
            Verb.OVERWATCH: self.options.overwatch_ap,
            Verb.INTERACT: self.options.interact_ap,
            **{weapon: weapon.ap_cost for weapon in self.weapons.values()},
        }

    @cached_property
    def cheapest_listed_price(self) -> int:
        return min(price for action, price in self.prices.items() if action is not Verb.SPRINT)

    @cached_property
    def markup_on_overwatch(self) -> int:
        """IF-R9: Overwatch makes reactions no cheaper, unless an option says so."""
        return 1 if self.options.overwatch is Overwatch.DISCOUNT else REACTION_MARKUP

    @cached_property
    def has_effects(self) -> bool:
        """Whether the scenario has any trait, status or house rule. It is known once every piece has been made."""
        return self.effects.in_force is not None


def is_present(p: Position, unit: Unit) -> bool:
    return p[unit.state] not in GONE


def is_able(p: Position, unit: Unit) -> bool:
    """Whether it is there and not Broken."""
    return p[unit.state] in ABLE


def weapon_in_hand(p: Position, unit: Unit) -> Weapon | None:
    return unit.weapons.get(p[unit.in_hand] or "")


def working_attributes(p: Position, unit: Unit) -> Attributes:
    """IF-R15: wounds lower pools and Move at once."""
    return p[unit.attributes] if unit.options.wounds_shrink else unit.full


class PickUnit(Ask[Unit]):
    """A side's choice of one of its own units."""

    units: Sequence[Unit]

    def seat(self) -> str:
        return self.units[0].side

    def options(self, p: Position) -> Sequence[Unit]:
        return self.units


def happens_to(t: Table, unit: Unit, event: str) -> None:
    """Set off the triggers of an event that concerns one unit alone."""
    with t.acting(unit):
        t.happens(event)
