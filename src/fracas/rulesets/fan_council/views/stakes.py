"""What an operation means to its players: whether it succeeds, and what it costs in FP."""

from collections.abc import Iterable, Sequence
from functools import partial

from fracas.engine import Battle, Clause, Formula, Stake, Stakes, counted, words
from fracas.engine.events import Event, Kind
from fracas.engine.expressions import NOBODY
from fracas.engine.stakes import DRAWN, NO_WINNER, UNFINISHED, Values
from fracas.rulesets.fan_council.rules.engagements import BATTLES_IN_AN_INVASION
from fracas.rulesets.fan_council.rules.state import Operation, Side, Unit
from fracas.rulesets.fan_council.rules.tables import MISSIONS
from fracas.rulesets.fan_council.rules.terms import FIGHTS, FOR_THE_GROUND, GROUND_TYPES, RAIDS, Conclusion, Order

_WITH_A_LANDING = *FOR_THE_GROUND, Order.BREAK_INTERDICTION
_ENDINGS = {Conclusion.CONTINUES: UNFINISHED, Conclusion.FAILURE: DRAWN}


class OperationStakes(Stakes):
    """A unit is worth its FP."""

    victory = 10

    def __init__(self, battle: Battle, op: Operation) -> None:
        super().__init__(battle)
        self._op = op

    def at_stake(self) -> Iterable[Stake]:
        for side in self._op.sides:
            for unit in side.roster:
                if whole := self.at_start(_fp(unit)):
                    yield Stake(unit.name, side.name, whole, _fp(unit), partial(_share_lost, whole))

    def no_winner(self) -> Formula:
        return Formula(("outcome",), lambda values: _ENDINGS.get(values.get("outcome", Conclusion.NONE), NO_WINNER))

    def defeat(self, side: str) -> Formula:
        op = self._op
        if op.scenario.order in MISSIONS:
            return Formula(("outcome", "team"), _end_of_a_mission)
        loser = op.attacker if side == op.attacker.name else op.defender
        units = (f"units.{unit.name}.{fact}" for unit in loser.roster for fact in ("fp", "surrendered"))
        battles = ["battles.fought"] * (op.scenario.order == Order.INVASION)
        # No enemy knows a side's FP. Otherwise, being given this fact would tell it that no unit is hidden.
        names = "outcome", "landed", f"sides.{side}.fp", f"sides.{side}.retreated", *units, *battles
        return Formula(names, partial(self._cause, loser))

    def _cause(self, loser: Side, values: Values) -> str:
        op, outcome = self._op, values["outcome"]
        if loser is op.attacker and op.scenario.order in _WITH_A_LANDING and not values["landed"]:
            is_over = outcome != Conclusion.CONTINUES
            return "beaten before landing" if is_over else "unfinished, and still held off before landing"
        if values["winner"] == NOBODY:
            return ""
        if outcome in (Conclusion.CAUGHT, Conclusion.TURNED_BACK):
            return str(outcome).replace("-", " ")
        troops = [unit for unit in loser.roster if unit.type in GROUND_TYPES]
        if troops and all(values[f"units.{unit.name}.surrendered"] for unit in troops):
            return "surrendered"
        if loser.roster and not any(values[_fp(unit)] for unit in loser.roster):
            return "wiped out"
        if troops and not any(values[_fp(unit)] for unit in troops):
            return "lost all its ground forces"
        if values.get("battles.fought") == BATTLES_IN_AN_INVASION:
            return "beaten over three battles"
        if op.scenario.order in RAIDS:
            return "the raid was beaten off" if loser is op.attacker else "the raid got through"
        if values[f"sides.{loser.name}.retreated"]:
            fought = values.get("battles.fought")
            return "retreated or was driven off" + (f" after {counted(fought, 'battle')}" if fought else "")
        return "came off worse in the fighting" if op.scenario.order in FIGHTS else "the attempt went against it"

    def answer(self) -> Sequence[Clause]:
        op = self._op
        if op.scenario.order == Order.PIRATE_BASE and not op.attacker.units:
            return ()
        name = op.attacker.name
        clauses = [Clause(f"{name} succeeds", Formula.of("outcome", lambda end: end == Conclusion.SUCCESS))]
        if op.attacker.roster and op.scenario.order not in MISSIONS:
            whole = self.at_start(left := f"sides.{name}.fp")
            clauses.append(Clause("keeps", Formula.of(left), f" of its {words(whole)} FP on average"))
        return clauses

    def first(self, events: Iterable[Event]) -> str:
        """FC-6: the side without the initiative declares first. Where none is rolled, the attacker does."""
        op = self._op
        told = (event.fields.get("side") for event in events if event.rule == "FC-6" and event.kind is Kind.NOTE)
        return op.defender.name if next(told, None) is op.attacker else op.attacker.name


def _fp(unit: Unit) -> str:
    return f"units.{unit.name}.fp"


def _share_lost(whole: float, left: float) -> float:
    return 1 - left / whole


def _end_of_a_mission(values: Values) -> str:
    return f"the mission: {values['outcome']}" + ("" if values["team"] == NOBODY else f"; the team: {values['team']}")
