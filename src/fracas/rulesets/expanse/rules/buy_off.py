"""Buying damage off with losses, or being taken out (EX-42, EX-R16)."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from fracas.engine import (
    NO_ORDER,
    Board,
    Dice,
    Keyword,
    NoOrder,
    Position,
    Table,
    Total,
    ordered,
    query,
    remembered,
    rule,
    shortcut,
)
from fracas.rulesets.expanse.rules.asks import ShipAsk
from fracas.rulesets.expanse.rules.exits import leave_fight
from fracas.rulesets.expanse.rules.losses import take_conditions, take_serious_loss
from fracas.rulesets.expanse.rules.standing import is_active, is_armed, room_for_losses
from fracas.rulesets.expanse.rules.state import Ship
from fracas.rulesets.expanse.rules.terms import Fate, Status


class Reserves(NamedTuple):
    """What a ship can still give up to buy damage off."""

    #: Normal stacks that it can take, counted no further than one hit could use.
    room: int
    has_system: bool
    #: The damage at which its doctrine would sooner take a serious loss.
    serious_at: int | None


class Toll(NamedTuple):
    """The losses that a ship still owes for a hit, and what they leave of it."""

    conditions: int = 0
    serious: bool = False
    damage: int = 0
    dice_left: int = 0


class BuyOff(Keyword):
    CONDITIONS = "conditions"
    SERIOUS = "serious"
    NOTHING = "nothing"


_LABELS = {
    BuyOff.CONDITIONS: "1d6, for two normal losses",
    BuyOff.SERIOUS: "2d6, for the reactor or a weapon offline",
    BuyOff.NOTHING: "Nothing more: be taken out",
}


class SeriousAt(ShipAsk[int | None]):
    """At how much damage would it sooner take a serious loss? Only doctrine is consulted: people choose die by die."""

    rule = "EX-42"

    def options(self, p: Position) -> Sequence[int | None]:
        return None, *range(1, 13)


class BuyDamageOff(ShipAsk[BuyOff]):
    rule = "EX-42"
    question = "{ship}: {damage} damage is left. What does it buy off?"

    damage: int
    dice_left: int
    reserves: Reserves

    def options(self, p: Position) -> list[BuyOff]:
        conditions = self.dice_left > 0 and self.reserves.room >= 2
        serious = self.dice_left >= 2 and self.reserves.has_system
        return [BuyOff.CONDITIONS] * conditions + [BuyOff.SERIOUS] * serious + [BuyOff.NOTHING]

    def by_threshold(self, p: Position, serious_at: int | None) -> BuyOff:
        options = self.options(p)
        wanted = self.reserves.room < 4 or (serious_at is not None and self.damage >= serious_at)
        return BuyOff.SERIOUS if wanted and BuyOff.SERIOUS in options else options[0]

    def order(self, p: Position) -> BuyOff | NoOrder:
        serious_at = self.ship.orders.serious_at
        return NO_ORDER if serious_at is None else self.by_threshold(p, serious_at)

    def label(self, p: Position, price: BuyOff) -> str:
        return _LABELS[price]


class Finish(ShipAsk[Fate]):
    rule = "EX-50"
    question = "{ship}: what becomes of {victim}?"

    victim: Ship

    def options(self, p: Position) -> Sequence[Fate]:
        return tuple(Fate)

    def order(self, p: Position) -> Fate | NoOrder:
        return ordered(self.ship.orders.finish)


def reserves_of(t: Board, ship: Ship) -> Reserves:
    return Reserves(*_spare(t, ship), t.consult(SeriousAt(ship)))


@query
@remembered
def _spare(p: Position, ship: Ship) -> tuple[int, bool]:
    room = min(sum(room_for_losses(p, ship).values()), max(4, 2 * ship.options.buy_off_dice))
    return room, not p[ship.reactor_offline] or is_armed(p, ship)


def _bargain(t: Table, ship: Ship, owing: Toll, reserves: Reserves, pay: Callable[[BuyOff], bool]) -> Toll:
    """Buy dice one at a time, as far as the first serious loss, which changes what else can be given up.

    `pay` takes each price before its dice are rolled, and says whether the ship is still there to roll them.
    """
    damage, dice_left, serious = owing.damage, owing.dice_left, False
    while damage > 0 and not serious:
        if (choice := t.ask(BuyDamageOff(ship, damage, dice_left, reserves))) is BuyOff.NOTHING or not pay(choice):
            return Toll(damage=1)
        serious, reserves = choice is BuyOff.SERIOUS, reserves._replace(room=reserves.room - 2)
        dice, what = 1 + serious, "Buy-off by {ship}, with {damage} damage left"
        with t.acting(ship):
            damage -= t.roll(Total(Dice(dice)), "EX-42", ship.side, what, ship=ship, damage=damage)
        dice_left -= dice
    if damage <= 0 < owing.damage:
        t.tell("EX-42", "{ship} has bought it all off, and fights on", ship=ship)
    # With no dice left it no longer matters how much damage is, and equal tolls merge.
    return Toll(damage=damage, dice_left=dice_left) if damage > 0 and dice_left else Toll(damage=int(damage > 0))


@rule("EX-42", "EX-R16")
def on_credit(t: Table, ship: Ship, owing: Toll, reserves: Reserves) -> Toll:
    """A buy-off whose losses are taken afterwards. The odds are the same, and one table serves every position."""
    prices: list[BuyOff] = []

    def owe(price: BuyOff) -> bool:
        prices.append(price)
        return True

    left = _bargain(t, ship, owing, reserves, owe)
    return left._replace(conditions=2 * prices.count(BuyOff.CONDITIONS), serious=BuyOff.SERIOUS in prices)


def _pay_now(t: Board, ship: Ship, price: BuyOff) -> bool:
    if price is BuyOff.SERIOUS:
        take_serious_loss(t, ship)
    else:
        take_conditions(t, ship, 2)
    return is_active(t, ship)


def _pay_later(t: Board, ship: Ship, owing: Toll) -> Toll:
    return on_credit(t, ship, owing, reserves_of(t, ship))


@shortcut(_pay_later, without=("EX-42",), only_when_tabulating=True)
def _buy_off(t: Board, ship: Ship, owing: Toll) -> Toll:
    return _bargain(t, ship, owing, reserves_of(t, ship), partial(_pay_now, t, ship))


def settle(t: Board, ship: Ship, attacker: Ship, toll: Toll) -> None:
    """Take the losses that are owed, and buy off what damage is left or be taken out."""
    if toll.conditions:
        take_conditions(t, ship, toll.conditions)
    if toll.serious:
        take_serious_loss(t, ship)
    if not toll.damage or not is_active(t, ship):
        return
    if toll.dice_left:
        settle(t, ship, attacker, _buy_off(t, ship, toll))
    else:
        _take_out(t, ship, attacker)


def _take_out(t: Board, ship: Ship, attacker: Ship) -> None:
    fate = t.ask(Finish(attacker, ship))
    template = "Damage remains: {attacker} takes {ship} out, and it is {fate}"
    t.tell("EX-50", template, ship=ship, fate=fate, attacker=attacker)
    leave_fight(t, ship, Status(fate))
    with t.acting(attacker, on=ship):
        t.happens("take-out")
