"""Buying damage off with losses, or being taken out (EX-42, EX-R16)."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from fracas.engine import NO_ORDER, Board, Dice, Keyword, Position, Table, Total, query, rule
from fracas.rulesets.expanse.choices import ask, given
from fracas.rulesets.expanse.doctrine import doctrine_of
from fracas.rulesets.expanse.exits import leave_fight
from fracas.rulesets.expanse.losses import take_conditions, take_serious_loss
from fracas.rulesets.expanse.rolls import is_tabulating
from fracas.rulesets.expanse.standing import is_active, room_for_losses, working_systems
from fracas.rulesets.expanse.state import Ship
from fracas.rulesets.expanse.terms import Fate, Status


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


@query
def reserves_of(p: Position, ship: Ship) -> Reserves:
    room = min(sum(room_for_losses(p, ship).values()), max(4, 2 * ship.options.buy_off_dice))
    return Reserves(room, _has_system(p, ship), doctrine_of(ship).serious_at(p, ship))


@query
def _has_system(p: Position, ship: Ship) -> bool:
    return bool(working_systems(p, ship))


def _bargain(t: Table, ship: Ship, owing: Toll, reserves: Reserves, pay: Callable[[BuyOff], bool]) -> Toll:
    """Buy dice one at a time, as far as the first serious loss, which changes what else can be given up.

    `pay` takes each price before its dice are rolled, and says whether the ship is still there to roll them.
    """
    damage, dice_left, serious = owing.damage, owing.dice_left, False
    while damage > 0 and not serious:
        if (choice := _choose(t, ship, damage, dice_left, reserves)) is BuyOff.NOTHING or not pay(choice):
            return Toll(damage=1)
        serious, reserves = choice is BuyOff.SERIOUS, reserves._replace(room=reserves.room - 2)
        dice, what = 1 + serious, "Buy-off by {ship}, with {damage} damage left"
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


def _choose(t: Table, ship: Ship, damage: int, dice_left: int, reserves: Reserves) -> BuyOff:
    can_be_serious = dice_left >= 2 and reserves.has_system
    options = [BuyOff.CONDITIONS] * (dice_left > 0 and reserves.room >= 2) + [BuyOff.SERIOUS] * can_be_serious
    options.append(BuyOff.NOTHING)

    def by_threshold(serious_at: int | None) -> BuyOff:
        wanted = reserves.room < 4 or (serious_at is not None and damage >= serious_at)
        return BuyOff.SERIOUS if can_be_serious and wanted else options[0]

    return ask(
        t, ship, "EX-42", f"{damage} damage is left. What does it buy off?", options,
        lambda: by_threshold(reserves.serious_at),
        NO_ORDER if ship.orders.serious_at is None else by_threshold(ship.orders.serious_at),
        label=_LABELS.__getitem__,
    )  # fmt: skip


def settle(t: Board, ship: Ship, attacker: Ship, toll: Toll) -> None:
    """Take the losses that are owed, and buy off what damage is left or be taken out."""
    if toll.conditions:
        take_conditions(t, ship, toll.conditions)
    if toll.serious:
        take_serious_loss(t, ship)
    if not toll.damage or not is_active(t, ship):
        return
    if not toll.dice_left:
        _take_out(t, ship, attacker)
    elif is_tabulating(t):
        settle(t, ship, attacker, on_credit(t, ship, toll, reserves_of(t, ship)))
    else:
        settle(t, ship, attacker, _bargain(t, ship, toll, reserves_of(t, ship), partial(_pay_now, t, ship)))


def _take_out(t: Board, ship: Ship, attacker: Ship) -> None:
    prompt = f"what becomes of {ship.name}?"
    fate = ask(t, attacker, "EX-50", prompt, tuple(Fate), lambda: Fate.CRIPPLED, given(attacker.orders.finish))
    template = "Damage remains: {attacker} takes {ship} out, and it is {fate}"
    t.tell("EX-50", template, ship=ship, fate=fate, attacker=attacker)
    leave_fight(t, ship, Status(fate))
