"""What a rule set gives the engine."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from importlib.resources import files
from random import Random
from typing import Any, Generic, NamedTuple, TypeVar

from fracas.engine.asks import Ask, Doctrine
from fracas.engine.blocks import Block, Note
from fracas.engine.catalogue import Catalogue, read_catalogue
from fracas.engine.effects.carriers import EffectHooks
from fracas.engine.forces import ForceFormat
from fracas.engine.scenario import Context, ScenarioModel
from fracas.engine.sketch import Sketch
from fracas.engine.stakes import Stakes
from fracas.engine.state import Part, Position, State
from fracas.engine.table import Board
from fracas.engine.topics import Topic
from fracas.errors import BadInput

Value = int | float | str | bool
Fact = Callable[[Position], Value]
#: Gives the distributions of these facts, in the scenario with these fields (by dotted path) changed.
OddsOf = Callable[[Mapping[str, object], Sequence[str]], Mapping[str, Mapping[Value, float]]]

T = TypeVar("T")
S = TypeVar("S", bound=ScenarioModel)


def fact_of(part: Part[T], read: Callable[[T], Value] | None = None) -> Fact:
    """The fact that is a part's value, or what `read` makes of it."""
    reader: Callable[[Position], Any] = (lambda p: read(p[part])) if read else lambda p: p[part]
    return reader


class Headline(NamedTuple):
    """A fact that a player cares about, and what they would call it."""

    fact: str
    label: str


class Battle(ABC):
    """A scenario, checked and ready to be fought any number of times. Fighting changes parts, never this.

    A `seat` of None is the game master, who sees all. A seat that is not in `seats` is a spectator.
    """

    state: State
    seats: tuple[str, ...]
    #: The usual built-in player, which answers every `Ask` that has no order.
    doctrine = Doctrine()
    #: By side, the players that the scenario's `[doctrines]` table puts in its place.
    chosen_doctrines: Mapping[str, Doctrine] = {}
    #: How traits and house rules reach its pieces.
    effect_hooks = EffectHooks()
    #: The most battles to sample when nobody says. Odds take fewer by themselves where battles are long.
    usual_trials = 10_000
    #: What the scenario's `[worth]` table says, by the names of its stakes.
    worth: Mapping[str, float] = {}

    @abstractmethod
    def fight(self, t: Board) -> None:
        """The sequence of play, from start to end."""

    @abstractmethod
    def facts(self) -> Mapping[str, Fact]:
        """How to read each fact. Each has a value at every moment, and `winner` is among them."""

    @abstractmethod
    def view(self, p: Position, seat: str | None) -> Sequence[Block]:
        """The forces and the field as a seat knows them, at any moment. Reports open with it."""

    def doctrines(self) -> Mapping[str, Doctrine]:
        """The built-in players that a scenario may choose among, by name."""
        return {"standard": self.doctrine}

    def doctrine_for(self, ask: Ask[Any]) -> Doctrine:
        """Override this where the pieces of one side may follow different doctrines."""
        chosen = self.chosen_doctrines
        return chosen.get(self.side_of(ask.seat()), self.doctrine) if chosen else self.doctrine

    def chance_of_winning(self, p: Position, seat: str) -> float | None:
        """A quick estimate for a seat's side, at any moment, from what the seat may know. None if there is none."""
        return None

    def side_of(self, seat: str) -> str:
        """What `winner` says when this seat has won. A seat may play only a part of its side."""
        return seat

    def sees_turn(self, seat: str, other: str | None) -> bool:
        """Whether a seat may know that the game is waiting for another."""
        return True

    def topics(self, p: Position, seat: str) -> Iterable[Topic]:
        """The questions that a round may put to a seat, from what it knows, so that it can answer them beforehand."""
        return ()

    def headlines(self) -> Sequence[Headline]:
        """The few facts that odds lead with."""
        return [Headline("winner", "Winner")]

    def stakes(self) -> Stakes:
        """What can be won and lost, what players aim for, and how to answer their usual questions."""
        return Stakes(self)

    def known_facts(self, p: Position, seat: str) -> Iterable[str]:
        """The names of the facts that a seat may know."""
        return ["winner"]

    def summary(self, p: Position, seat: str | None) -> Sequence[Block]:
        """How it ended, as a seat knows it. Reports close with it."""
        return [Note(f"Winner: {self.facts()['winner'](p)}."), *self.view(p, seat)]

    def survivors(self, p: Position) -> dict[str, Any]:
        """The scenario data for a next battle between those who are left, damage included."""
        raise BadInput("this rule set does not carry survivors over to another battle")

    def no_fight_left(self, p: Position) -> str | None:
        """Why the survivors make no battle, such as "only red can fight on". None if they do."""
        return None

    def guess(self, p: Position, seat: str, random: Random) -> Mapping[Part[Any], object]:
        """Stand-ins for the parts that hold secrets from a seat, made from what it knows alone.

        Advice plays the battle on with these in place, and with other seats' orders ignored.
        """
        return {}

    def without_hindsight(self, p: Position) -> Mapping[Part[Any], object]:
        """Stand-ins that keep advice from foreseeing a result that the scenario records and that still lies ahead."""
        return {}

    def imagine(self, p: Position, seat: str, random: Random) -> dict[str, Any] | None:
        """Where even who fights is secret: scenario data that picks up from here, as a seat might suppose it."""
        return None

    def implied(self) -> Mapping[str, object]:
        """Statistics that come from a sheet or another field, shaped like the scenario, for `--sensitivity` to try."""
        return {}

    def appendix(self, odds_of: OddsOf) -> Sequence[Block]:
        """Anything more that a player would want beside the odds."""
        return ()


@dataclass(frozen=True)
class RuleSet(Generic[S]):
    """The object behind a `fracas.rulesets` entry point. Its package also holds `rules.toml` and `examples/`."""

    package: str
    model: type[S]
    #: Checks a scenario against the rules, telling the context of every fault, and builds its battle.
    set_up: Callable[[S, Context], Battle]
    forces: ForceFormat | None = None
    #: For a game with a table or a map, which the builder then lets people draw on.
    sketch: Callable[[S, Context], Sketch | None] | None = None

    @cached_property
    def catalogue(self) -> Catalogue:
        return read_catalogue(files(self.package))

    @cached_property
    def option_defaults(self) -> dict[str, str]:
        """Each option's default as it would be typed, or "" where it is a whole table."""
        options = self.model.model_fields.get("options")
        fields = getattr(options.annotation, "model_fields", {}) if options else {}
        return {name: _as_typed(field.get_default(call_default_factory=True)) for name, field in fields.items()}


def _as_typed(value: object) -> str:
    if isinstance(value, Fraction):
        return str(value)
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_as_typed, value))}]"
    return json.dumps(value) if isinstance(value, int | float | str) else ""
