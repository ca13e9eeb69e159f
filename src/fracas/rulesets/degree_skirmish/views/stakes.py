"""What a skirmish means to its players: who wins, and who does not come back."""

from collections.abc import Iterable, Sequence

from fracas.engine import Battle, Clause, Formula, Stake, Stakes
from fracas.engine.expressions import NOBODY
from fracas.engine.stakes import DRAWN, NO_WINNER, UNFINISHED, Values
from fracas.rulesets.degree_skirmish.rules.state import World
from fracas.rulesets.degree_skirmish.rules.terms import Status

_STILL_ITS_OWN = Status.ACTIVE, Status.WITHDRAWN
_GAVE_WAY = Status.WITHDRAWN, Status.SURRENDERED


class SkirmishStakes(Stakes):
    """Every unit is worth 1, since what an enemy cost is a secret."""

    victory = 2

    def __init__(self, battle: Battle, world: World) -> None:
        super().__init__(battle)
        self._world = world

    def at_stake(self) -> Iterable[Stake]:
        for name, unit in self._world.units.items():
            yield Stake(name, unit.side, 1, f"units.{name}.status", lambda status: status not in _STILL_ITS_OWN)

    def no_winner(self) -> Formula:
        standing = tuple(f"sides.{side}.standing" for side in self.sides)

        def ending(values: Values) -> str:
            if any(values.get(name) for name in standing):
                return UNFINISHED
            return DRAWN if all(name in values for name in standing) else NO_WINNER

        return Formula(standing, ending)

    def defeat(self, side: str) -> Formula:
        world, statuses = self._world, self._statuses(side)

        def cause(values: Values) -> str:
            if (winner := values["winner"]) == NOBODY:
                return ""
            if values[f"sides.{side}.standing"]:
                return "the enemy held the objective"
            fate = "withdrew or surrendered" if any(values[name] in _GAVE_WAY for name in statuses) else "wiped out"
            if values.get(f"sides.{winner}.won_engagement") and not values[f"sides.{side}.won_engagement"]:
                return f"{fate} after losing the engagement"
            if not (first := world.units.get(values["first"])):
                return fate
            return f"{fate} though it acted first" if first.side == side else f"{fate} after the enemy acted first"

        engagements = (f"sides.{each}.won_engagement" for each in self.sides)
        return Formula(("first", f"sides.{side}.standing", *statuses, *engagements), cause)

    def answer(self) -> Sequence[Clause]:
        """For the first side in the file, which is the players' as a rule."""
        side = self.sides[0]
        statuses = self._statuses(side)
        # No enemy knows how many stand. Otherwise, being given this answer would tell it that no unit is hidden.
        names = f"sides.{side}.standing", *statuses
        everybody = Formula(names, lambda values: not any(values[name] in _STILL_ITS_OWN for name in statuses))
        anybody = Formula(names, lambda values: not all(values[name] in _STILL_ITS_OWN for name in statuses))
        if len(statuses) == 1:
            return [Clause(f"{self._world.sides[side].units[0].name} is killed or overcome", anybody)]
        return [Clause(f"{side} has every unit killed or overcome", everybody), Clause("at least one", anybody, "")]

    def _statuses(self, side: str) -> tuple[str, ...]:
        return tuple(f"units.{unit.name}.status" for unit in self._world.sides[side].units)
