"""What a battle means to the table: above all, whether the party comes out of it."""

from collections import Counter
from collections.abc import Iterable, Sequence

from fracas.engine import Battle, Clause, Formula, Stake, Stakes
from fracas.engine.events import Event, Kind
from fracas.engine.expressions import NOBODY
from fracas.engine.stakes import DRAWN, UNFINISHED, Values
from fracas.rulesets.expanse.rules.state import Fleet, Ship
from fracas.rulesets.expanse.rules.terms import STILL_TO_BEAT, TAKEN_OUT, Status

_SHIP, _PERSON = 10, 5
_FATES = {
    Status.ROLLED_OVER: "gave up",
    Status.ESCAPED: "fled",
    Status.HELPLESS: "left helpless",
    Status.UNDETECTED: "stayed hidden",
}


class FleetStakes(Stakes):
    victory = 10

    def __init__(self, battle: Battle, fleet: Fleet) -> None:
        super().__init__(battle)
        self._ships = list(fleet.ships.values())

    def at_stake(self) -> Iterable[Stake]:
        for ship in self._ships:
            yield Stake(ship.name, ship.side, _SHIP, _of(ship, "status"), _is_lost)
            for person in ship.crew:
                yield Stake(person.name, ship.side, _PERSON, _of(ship, f"crew.{person.name}.lost"), float)

    def goal(self, side: str) -> str:
        """A victory that costs the party its lives is not what they came for."""
        return f"advantage.{side}" if any(ship.crew for ship in self._of_side(side)) else super().goal(side)

    def no_winner(self) -> Formula:
        statuses = tuple(_of(ship, "status") for ship in self._ships)
        return Formula(
            statuses, lambda v: UNFINISHED if any(v.get(name) in STILL_TO_BEAT for name in statuses) else DRAWN
        )

    def defeat(self, side: str) -> Formula:
        ours = self._of_side(side)
        hits = [_of(ship, "hits_taken") for ship in self._ships if ship.side != side]

        def cause(values: Values) -> str:
            fates = Counter(values[_of(ship, "status")] for ship in ours)
            if fates[Status.ACTIVE] or fates[Status.NOT_ARRIVED]:
                return ""
            fate = max(sorted(fates), key=fates.__getitem__)
            how = "mostly " * (len(fates) > 1) + _FATES.get(fate, str(fate))
            if values["winner"] == NOBODY:
                return f"{how}, with no winner"
            if not any(values[name] for name in hits):
                return f"{how} without landing a hit"
            is_disarmed = all(ship.weapons and all(values[name] for name in _offline(ship)) for ship in ours)
            return f"{how} with every weapon offline" if is_disarmed else f"{how} while trading hits"

        return Formula((*hits, *(name for ship in ours for name in (_of(ship, "status"), *_offline(ship)))), cause)

    def answer(self) -> Sequence[Clause]:
        return [clause for side in self.sides for clause in self._fate_of_the_party(side)]

    def _fate_of_the_party(self, side: str) -> list[Clause]:
        crewed = [ship for ship in self._of_side(side) if ship.crew]
        lost, party = tuple(_of(ship, "crew_lost") for ship in crewed), [p.name for ship in crewed for p in ship.crew]
        anybody = Formula(lost, lambda values: any(values.values()))
        if len(party) < 2:
            return [Clause(f"{name} is lost with the ship or taken out", anybody) for name in party]
        everybody = Formula(lost, lambda values: sum(values.values()) == len(party))
        return [Clause(f"{side} loses its whole party", everybody), Clause("at least one of them", anybody, "")]

    def first(self, events: Iterable[Event]) -> str:
        """Fire is simultaneous (EX-R2), so it is the side whose hit is resolved first."""
        return super().first(event for event in events if event.kind is Kind.ROLL and event.rule == "EX-38")

    def _of_side(self, side: str) -> list[Ship]:
        return [ship for ship in self._ships if ship.side == side]


def _of(ship: Ship, fact: str) -> str:
    return f"ships.{ship.name}.{fact}"


def _offline(ship: Ship) -> list[str]:
    return [_of(ship, f"weapons.{name}.offline") for name in ship.weapons]


def _is_lost(status: Status) -> bool:
    return status in (*TAKEN_OUT, Status.ROLLED_OVER)
