"""An undetected ship (EX-R26). Until it strikes or is found, only its side and the game master hear of it."""

from collections.abc import Sequence

from fracas.engine import Board, Modifier, NoOrder, Position, ordered, step
from fracas.rulesets.expanse.rules.asks import ShipAsk
from fracas.rulesets.expanse.rules.crew import skill
from fracas.rulesets.expanse.rules.rolls import THREE_DICE, Test, success
from fracas.rulesets.expanse.rules.standing import active_enemies, audience_of, band_between, sensors_of
from fracas.rulesets.expanse.rules.state import Ship
from fracas.rulesets.expanse.rules.terms import BANDS, DISTANCE, Lurk, Role, Status

SWEEP_TN = 11
#: Added to that for each band beyond Close.
PER_BAND = 2

_LABELS = {
    Lurk.STRIKE: "Strike: join the fight now, with surprise",
    Lurk.CLOSE: "Creep a band closer, and risk being found",
    Lurk.WAIT: "Lie still, and risk being found",
}


class StayHidden(ShipAsk[Lurk]):
    rule = "EX-R26"
    question = "{ship} is undetected: what does it do?"

    def options(self, p: Position) -> Sequence[Lurk]:
        return tuple(Lurk)

    def order(self, p: Position) -> Lurk | NoOrder:
        return ordered(self.ship.orders.lurk)

    def label(self, p: Position, choice: Lurk) -> str:
        return _LABELS[choice]


@step("EX-R26")
def lurk(t: Board, ship: Ship) -> None:
    if t[ship.status] != Status.UNDETECTED:
        return
    with t.heard_by(lambda: audience_of(t, ship)):
        if (choice := t.ask(StayHidden(ship))) is Lurk.CLOSE:
            _creep(t, ship)
        enemies = () if choice is Lurk.STRIKE else active_enemies(t, ship)
        finder = next((enemy for enemy in enemies if _sweeps(t, enemy, ship)), None)
    if finder:
        t[ship.status] = Status.ACTIVE
        t.tell("EX-R26", "{finder} detects {ship}, of {side}", finder=finder, ship=ship, side=ship.side)
    elif choice is Lurk.STRIKE:
        t[ship.status], t[ship.posture] = Status.ACTIVE, t[ship.posture]._replace(surprise=ship.options.surprise)
        t.tell("EX-R26", "{ship}, of {side}, strikes from hiding", ship=ship, side=ship.side)


@step("EX-R26")
def _creep(t: Board, ship: Ship) -> None:
    t.tell("EX-R26", "{ship} creeps closer, unseen", ship=ship)
    for other in ship.fleet.ships.values():
        if other is not ship:
            t[ship.pairs[other.name].range] = BANDS[max(0, DISTANCE[band_between(t, ship, other)] - 1)]


@step("EX-R26")
def _sweeps(t: Board, ship: Ship, quarry: Ship) -> bool:
    """The game master rolls it, since the roll itself would give the secret away."""
    modifiers = *skill(t, ship, Role.SENSORS), Modifier(sensors_of(t, ship), "Sensors")
    distance = Modifier(PER_BAND * DISTANCE[band_between(t, ship, quarry)], "range")
    concealment = quarry.effects.changes(t, "concealment", 0, ship)
    test = Test(THREE_DICE, success, modifiers, SWEEP_TN, (distance, *concealment))
    with t.acting(ship, on=quarry, using=ship.officers.get(Role.SENSORS)):
        return t.roll(test, "EX-R26", None, "Sweep by {ship} for {quarry}", ship=ship, quarry=quarry)
