"""What a game means to its players: the mission on a table, and the target or the nerve in the short forms."""

from collections.abc import Iterable, Sequence

from fracas.engine import Battle, Clause, Formula, Stake, Stakes
from fracas.engine.events import Event, Kind
from fracas.engine.expressions import NOBODY
from fracas.engine.stakes import DRAWN, Values
from fracas.rulesets.infinite_frontiers.rules.state import ABLE, GONE, Unit, UnitState


class ForceStakes(Stakes):
    """A unit is worth its VP."""

    def __init__(self, battle: Battle, units: Iterable[Unit]) -> None:
        super().__init__(battle)
        self._units = list(units)

    def at_stake(self) -> Iterable[Stake]:
        return (Stake(unit.name, unit.side, unit.vp, _state(unit), GONE.__contains__) for unit in self._units)


class MissionStakes(ForceStakes):
    victory = 10

    def no_winner(self) -> Formula:
        """IF-R21: the last round ends the game, whoever is left."""
        return Formula((), lambda values: DRAWN)

    def defeat(self, side: str) -> Formula:
        def lost_by(values: Values, loser: str) -> int:
            return sum(unit.vp for unit in self._units if unit.side == loser and values[_state(unit)] in GONE)

        def cause(values: Values) -> str:
            states = [values[_state(unit)] for unit in self._units if unit.side == side]
            if GONE.issuperset(states):
                return "routed: at least half fled" if 2 * states.count(UnitState.FLED) >= len(states) else "wiped out"
            if (winner := values["winner"]) == NOBODY:
                return "level on VP"
            on_casualties = lost_by(values, side) - lost_by(values, winner)
            on_objectives = values[f"sides.{winner}.vp"] - values[f"sides.{side}.vp"] - on_casualties
            return f"outscored, mostly on {'objectives' if on_objectives > on_casualties else 'casualties'}"

        return Formula((*map(_state, self._units), *(f"sides.{each}.vp" for each in self.sides)), cause)

    def first(self, events: Iterable[Event]) -> str:
        """IF-7: the side that takes the first turn."""
        turns = (event for event in events if event.kind is Kind.SUBHEADING and event.rule == "IF-7")
        return next((str(event.fields["side"]) for event in turns), NOBODY)


class AttackStakes(ForceStakes):
    """The attacker is the first of its units, and the rest are the targets."""

    def goal(self, side: str) -> str:
        """Nobody wins a single attack."""
        damage = f"`units.{self._units[0].name}.damage_dealt`"
        return damage if side == self._units[0].side else f"-{damage}"

    def answer(self) -> Sequence[Clause]:
        name, targets = self._units[0].name, self._units[1:]
        downed = Formula(tuple(map(_state, targets)), lambda values: UnitState.DEFEATED in values.values())
        return [
            Clause(f"{name} hits", Formula.of(f"units.{name}.hits", bool)),
            Clause(f"defeats {targets[0].name if len(targets) == 1 else 'at least one target'}", downed, ""),
        ]


class CheckStakes(ForceStakes):
    def answer(self) -> Sequence[Clause]:
        return [
            Clause(f"{unit.name} stays in the fight", Formula.of(_state(unit), ABLE.__contains__))
            for unit in self._units
        ]


def _state(unit: Unit) -> str:
    return f"units.{unit.name}.state"
