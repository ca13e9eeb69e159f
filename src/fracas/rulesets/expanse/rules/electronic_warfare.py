"""Step 3: one opposed test among all ships, for a bonus to defense or attack."""

from collections.abc import Sequence
from functools import partial
from itertools import compress

from fracas.engine import (
    NO_ORDER,
    Board,
    Modifier,
    NoOrder,
    Position,
    Teller,
    YesOrNo,
    narration,
    query,
    remembered,
    step,
)
from fracas.rulesets.expanse.rules.asks import ShipAsk
from fracas.rulesets.expanse.rules.crew import contend, entrant, guidance, skill
from fracas.rulesets.expanse.rules.rolls import Entrant
from fracas.rulesets.expanse.rules.standing import sensors_of
from fracas.rulesets.expanse.rules.state import Ship, Ships
from fracas.rulesets.expanse.rules.terms import Guided, Role, Warfare

EW_TN = 11


class JoinWarfare(ShipAsk[bool], YesOrNo):
    rule, betrays_orders = "EX-21", True
    question = "{ship}: take part in electronic warfare?"

    def order(self, p: Position) -> bool | NoOrder:
        return NO_ORDER if self.ship.orders.ew is None else self.ship.orders.ew is not Warfare.OFF


class DivideBonus(ShipAsk[int]):
    rule = "EX-22"
    question = "{ship}: how much of its +{bonus} goes to defense, leaving the rest to attack?"

    bonus: int

    def options(self, p: Position) -> Sequence[int]:
        return range(self.bonus + 1)

    def order(self, p: Position) -> int | NoOrder:
        shares = {Warfare.DEFENSE: self.bonus, Warfare.ATTACK: 0, Warfare.SPLIT: (self.bonus + 1) // 2}
        return shares.get(self.ship.orders.ew or Warfare.OFF, NO_ORDER)

    def label(self, p: Position, defense: int) -> str:
        return _shares(defense, self.bonus - defense)


@step("EX-21", "EX-R9")
def electronic_warfare(t: Board, ships: Ships) -> None:
    if not (joining := tuple(compress(ships, t.together(partial(_joins, t, ships), ships)))):
        return
    t.subheading("EX-21", "Electronic warfare")
    entrants = [_entrant(t, ship, joining) for ship in joining]
    if victory := contend(t, Role.SENSORS, entrants, "EX-21", "Electronic warfare by {ship}"):
        winner, drama = victory
        allies = [ally for ally in winner.allies if ally in ships] if winner.options.ew_shared else ()
        _divide_bonus(t, winner, (drama + 1) // 2, (winner, *allies))
    else:
        t.tell("EX-21", "Nobody gains an electronic edge")


def _joins(t: Board, ships: Ships, ship: Ship) -> bool:
    """Staying out can only help an ally to win, so a lone ship is not asked."""
    if ship.effects.forbidden_by(t, "electronic-warfare"):
        return False
    return (ship.orders.ew is None and set(ship.allies).isdisjoint(ships)) or t.ask(JoinWarfare(ship))


@query
@remembered
def _entrant(p: Position, ship: Ship, joining: Ships) -> Entrant:
    sensors = Modifier(sensors_of(p, ship, p[ship.posture].blinded), "Sensors")
    modifiers = *skill(p, ship, Role.SENSORS), sensors, guidance(p, ship, Guided.EW)
    rivals = [other for other in joining if other.side != ship.side]
    return entrant(ship, Role.SENSORS, modifiers, rivals[0] if len(rivals) == 1 else None, EW_TN)


@step("EX-22")
def _divide_bonus(t: Board, winner: Ship, bonus: int, sharing: Ships) -> None:
    defense = t.ask(DivideBonus(winner, bonus))
    _tell_of_victory(t, winner, defense, bonus - defense, len(sharing) > 1)
    for ship in sharing:
        t[ship.posture] = t[ship.posture]._replace(ew_defense=defense, ew_attack=bonus - defense)


@narration
def _tell_of_victory(t: Teller, ship: Ship, defense: int, attack: int, is_shared: bool) -> None:
    whose = " for its whole side" * is_shared
    t.tell("EX-22", "{ship} wins: {shares}{whose}", ship=ship, shares=_shares(defense, attack), whose=whose)


def _shares(defense: int, attack: int) -> str:
    shares = (defense, "to its defenses"), (attack, "to the TN to evade its attacks")
    return " and ".join(f"+{share} {use}" for share, use in shares if share)
