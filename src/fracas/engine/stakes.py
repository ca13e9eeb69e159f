"""What a battle means to its players: what can be won and lost, what they aim for, and what they would ask.

It is all worked out from facts, so it holds wherever facts do, and a seat learns nothing by it that it may not know.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from fracas.engine.events import Event, Kind
from fracas.engine.expressions import NOBODY
from fracas.engine.state import Position
from fracas.engine.table import query
from fracas.engine.wording import words

if TYPE_CHECKING:
    from fracas.engine.ruleset import Battle, Fact, Value

#: Facts' values, by name.
Values = Mapping[str, Any]

UNFINISHED, DRAWN, NO_WINNER = "unfinished", "drawn", "no winner"
# So that 0.1 + 0.2 and 0.3 are one outcome.
_DECIMALS = 9


class Formula(NamedTuple):
    """A value that is worked out from these facts."""

    names: tuple[str, ...]
    work: Callable[[Values], "Value"]

    @classmethod
    def of(cls, name: str, read: Callable[[Any], "Value"] = lambda value: value) -> "Formula":
        return cls((name,), lambda values: read(values[name]))

    def read(self, facts: Mapping[str, "Fact"], p: Position) -> "Value":
        # All are read, even where the first settles it, since a fact must read its tallies at every ending.
        value = self.work({name: _value_of(p, facts[name]) for name in self.names})
        return round(value, _DECIMALS) + 0.0 if isinstance(value, float) else value


@query
def _value_of(p: Position, fact: "Fact") -> "Value":
    return fact(p)


class Stake(NamedTuple):
    """Something that a side can lose or gain."""

    #: Its key under `[worth]`.
    name: str
    side: str
    worth: float
    fact: str
    #: How much of it is lost, given that fact's value: 1 is all of it, and a gain is below 0.
    lost: Callable[[Any], float]
    is_piece: bool = True


class Clause(NamedTuple):
    """Part of the sentence that odds lead with. Its chance, or its mean, goes between the two texts."""

    before: str
    formula: Formula
    after: str = " of the time"


class Stakes:
    """These defaults serve any rule set."""

    #: What winning is worth, beside the pieces.
    victory: float = 1
    #: The rules whose decisions declare an attack that the scenario could do without.
    attack_rules: tuple[str, ...] = ()

    def __init__(self, battle: "Battle") -> None:
        self._battle = battle
        self.sides = sides_of(battle)

    def at_stake(self) -> Iterable[Stake]:
        """The pieces, and whatever else counts but victory, each at its usual worth."""
        return ()

    def goal(self, side: str) -> str:
        """What advice aims for, as an expression, when neither `--goal` nor `[worth]` says."""
        return f"winner={side}"

    def no_winner(self) -> Formula:
        """What to call an ending that nobody has won. Its work is given only those facts that the asker may know."""
        return Formula((), lambda values: NO_WINNER)

    def defeat(self, side: str) -> Formula:
        """What decided a battle, in a few words. There should be few different answers.

        It is asked of every battle that this side does not win. An empty text leaves it to `no_winner`.
        """
        leading = [line for line in self._battle.headlines() if isinstance(self.at_start(line.fact), str | bool)]
        others = [line for line in leading if line.fact != "winner"][:2]

        def cause(values: Values) -> str:
            details = (f"{label}: {words(values[fact])}" for fact, label in others)
            return "; ".join([NO_WINNER if values["winner"] == NOBODY else f"{values['winner']} wins", *details])

        return Formula(("winner", *(line.fact for line in others)), cause)

    def answer(self) -> Sequence[Clause]:
        """The answer to the players' usual question, if that is more than who wins."""
        return ()

    def first(self, events: Iterable[Event]) -> str:
        """Who went first, where no fact named `first` says."""
        return next((event.seat for event in events if event.kind is Kind.ROLL and event.seat), NOBODY)

    def at_start(self, fact: str) -> Any:
        return self._facts[fact](self._start)

    @cached_property
    def _facts(self) -> Mapping[str, "Fact"]:
        return self._battle.facts()

    @cached_property
    def _start(self) -> Position:
        return self._battle.state.start()

    def goal_of(self, side: str) -> str:
        """Whoever has said what things are worth has said what to aim for."""
        return f"advantage.{side}" if self._battle.worth else self.goal(side)

    @cached_property
    def valued(self) -> list[Stake]:
        """Everything at stake, at the worth that the scenario gives it."""
        victories = (
            Stake("victory", side, self.victory, "winner", _gain_if(side), is_piece=False) for side in self.sides
        )
        stakes = (*self.at_stake(), *victories)
        return [stake._replace(worth=self._battle.worth.get(stake.name, stake.worth)) for stake in stakes]


def sides_of(battle: "Battle") -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(battle.side_of, battle.seats)))


def _gain_if(side: str) -> Callable[[str], float]:
    return lambda winner: -(winner == side)
