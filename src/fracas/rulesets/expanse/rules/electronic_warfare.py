"""Step 3: one opposed test among all ships, for a bonus to defense or attack."""

from collections.abc import Sequence

from fracas.engine import (
    NO_ORDER,
    Board,
    Modifier,
    NoOrder,
    Position,
    YesOrNo,
    query,
    step,
)
from fracas.rulesets.expanse.rules.asks import ShipAsk
from fracas.rulesets.expanse.rules.crew import contend, guidance, skill
from fracas.rulesets.expanse.rules.rolls import THREE_DICE, Entrant, Test, margin_and_drama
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
    joining = t.together(lambda ship: _joins(t, ship, ships), ships)
    if not (entrants := [_entrant(t, ship) for ship, joins in zip(ships, joining, strict=True) if joins]):
        return
    t.subheading("EX-21", "Electronic warfare")
    if victory := contend(t, Role.SENSORS, entrants, "EX-21", "Electronic warfare by {ship}"):
        winner, drama = victory
        sharing = tuple(
            ship for ship in ships if ship is winner or (ship.options.ew_shared and ship.side == winner.side)
        )
        _divide_bonus(t, winner, (drama + 1) // 2, sharing)
    else:
        t.tell("EX-21", "Nobody gains an electronic edge")


def _joins(t: Board, ship: Ship, ships: Ships) -> bool:
    """Staying out can only help an ally to win, so a lone ship is not asked."""
    is_alone = not any(ally in ships for ally in ship.allies)
    if ship.effects.forbidden_by(t, "electronic-warfare"):
        return False
    return (is_alone and ship.orders.ew is None) or t.ask(JoinWarfare(ship))


@query
def _entrant(p: Position, ship: Ship) -> Entrant:
    sensors = Modifier(sensors_of(p, ship, p[ship.posture].blinded), "Sensors")
    modifiers = *skill(p, ship, Role.SENSORS), sensors, guidance(p, ship, Guided.EW)
    return Entrant(
        ship,
        Test(THREE_DICE, margin_and_drama, modifiers, EW_TN),
        ship.skills[Role.SENSORS],
        ship.officers.get(Role.SENSORS),
    )


@step("EX-22")
def _divide_bonus(t: Board, winner: Ship, bonus: int, sharing: Ships) -> None:
    defense = t.ask(DivideBonus(winner, bonus))
    whose = " for its whole side" if len(sharing) > 1 else ""
    t.tell("EX-22", "{ship} wins: {shares}{whose}", ship=winner, shares=_shares(defense, bonus - defense), whose=whose)
    for ship in sharing:
        t[ship.posture] = t[ship.posture]._replace(ew_defense=defense, ew_attack=bonus - defense)


def _shares(defense: int, attack: int) -> str:
    shares = (defense, "to its defenses"), (attack, "to the TN to evade its attacks")
    return " and ".join(f"+{share} {use}" for share, use in shares if share)
