"""Step 6: ships may roll over, and then each hit is rolled against the hull and bought off."""

from functools import lru_cache
from typing import NamedTuple

from fracas.engine import (
    NO_ORDER,
    Board,
    Dice,
    Modifier,
    NoOrder,
    Position,
    Table,
    Total,
    YesOrNo,
    query,
    remembered,
    rule,
    shortcut,
    step,
)
from fracas.rulesets.expanse.rules.asks import ShipAsk
from fracas.rulesets.expanse.rules.buy_off import Reserves, Toll, on_credit, reserves_of, settle
from fracas.rulesets.expanse.rules.exits import leave_fight
from fracas.rulesets.expanse.rules.grapples import lock_together
from fracas.rulesets.expanse.rules.losses import take_conditions, take_named_loss
from fracas.rulesets.expanse.rules.rolls import HullRoll, Strike
from fracas.rulesets.expanse.rules.standing import (
    attacks_on,
    hits_on,
    hull_category,
    is_active,
    lock_on,
    sp_on,
    without,
)
from fracas.rulesets.expanse.rules.state import Fleet, Hit, Ship, Ships, Weapon
from fracas.rulesets.expanse.rules.terms import SERIOUS_LOSSES, TINY, Damage, Loss, Status, Stunt, WeaponType


class Blow(NamedTuple):
    damage: Damage
    weapons_losses: int
    perceived_weakness: bool
    targeted: bool
    by: Ship
    weapon: Weapon | None


class Hull(NamedTuple):
    category: int
    evasive_dice: int
    losses: int


@step("EX-38")
def attack_damage(t: Board, fleet: Fleet, ships: Ships) -> None:
    t.subheading("EX-38", "Attack damage")
    for roll_over, _ in t.offer(map(RollOver, ships)):
        t.tell("EX-51", "{ship} rolls over, and is out of the fight", ship=roll_over.ship)
        leave_fight(t, roll_over.ship, Status.ROLLED_OVER)
    for attacker in fleet.ships.values():
        _land_hits(t, attacker)


class RollOver(ShipAsk[bool], YesOrNo):
    """EX-51, EX-R22: declared before any damage. Hits on the ship are dropped, and its own still land."""

    rule, betrays_orders = "EX-51", True

    def arises(self, p: Position) -> bool:
        ship = self.ship
        return is_active(p, ship) and (ship.orders.roll_over == 0 or _is_in_danger(p, ship))

    def prompt(self, p: Position) -> str:
        dice = _dice_about_to_land(p, self.ship)
        return f"{self.ship.name}: roll over" + (f", with hits of {dice}d6 about to land?" if dice else "?")

    def order(self, p: Position) -> bool | NoOrder:
        limit = self.ship.orders.roll_over
        return NO_ORDER if limit is None else _dice_about_to_land(p, self.ship) >= limit


@query
def _is_in_danger(p: Position, ship: Ship) -> bool:
    """A person is asked only where giving up could be in mind."""
    is_hurt = p[ship.reactor_offline] or p[ship.weapons_offline]
    return bool(is_hurt or attacks_on(p, ship) or lock_on(p, ship) or _dice_about_to_land(p, ship))


@query
def _dice_about_to_land(p: Position, ship: Ship) -> int:
    return sum([hit.damage.dice for _, hit in hits_on(p, ship)])


@step("EX-R15")
def _land_hits(t: Board, attacker: Ship) -> None:
    if hits := t[attacker.hits]:
        t[attacker.hits] = ()
    for hit in hits:
        _land(t, attacker, hit)


@step("EX-38", "EX-R15")
def _land(t: Board, attacker: Ship, hit: Hit) -> None:
    ship = attacker.fleet.ships[hit.at]
    if not is_active(t, ship):
        template = "{attacker}'s {weapon} is dropped: {ship} is already out of the fight"
        t.tell("EX-R15", template, attacker=attacker, weapon=hit.weapon or "Set-Up", ship=ship)
    elif hit.weapon and not hit.damage.dice:
        lock_together(t, attacker, hit.weapon, ship)
    else:
        _strike(t, attacker, hit, ship)


def _strike(t: Board, attacker: Ship, hit: Hit, ship: Ship) -> None:
    weapon = attacker.weapons.get(hit.weapon or "")
    for stunt in (used := _stunts_for(t, attacker, bool(hit.loss))):
        t[attacker.stunts] = without(t[attacker.stunts], stunt)
    weakness = Stunt.PERCEIVED_WEAKNESS in used  # EX-11
    blow, hull = Blow(hit.damage, hit.weapons_losses, weakness, bool(hit.loss), attacker, weapon), _hull(t, ship)
    if weapon and weapon.type is WeaponType.PLASMA_TORPEDO:
        hull = _scorch(t, ship, hull)
    t.tell("EX-38", "{attacker}'s {weapon} strikes {ship}", attacker=attacker, weapon=hit.weapon or "Set-Up", ship=ship)
    if hit.loss:
        _strike_system(t, ship, _penetrate(t, ship, blow, hull), hit.loss, hit.system)
    else:
        settle(t, ship, attacker, _toll_of(t, ship, blow, hull))
    if Stunt.PRECISE_HIT in used and is_active(t, ship):
        t.tell("EX-12", "The Precise Hit costs {ship} one more loss", ship=ship)
        take_conditions(t, ship, 1)
    with t.acting(attacker, on=ship, using=weapon):
        t.happens("hit")


@query
def _stunts_for(p: Position, ship: Ship, is_targeted: bool) -> tuple[Stunt, ...]:
    """EX-R4: each goes on the first hit that can use it."""
    usable = (Stunt.PERCEIVED_WEAKNESS,) if is_targeted else (Stunt.PERCEIVED_WEAKNESS, Stunt.PRECISE_HIT)
    return tuple([stunt for stunt in usable if sp_on(p[ship.stunts], stunt)])


@query
@remembered
def _hull(p: Position, ship: Ship) -> Hull:
    """EX-10, EX-44."""
    return Hull(hull_category(p, ship), sp_on(p[ship.stunts], Stunt.EVASIVE_ACTION) // 3, p[ship.losses[Loss.HULL]])


def _scorch(t: Board, ship: Ship, hull: Hull) -> Hull:
    """EX-30."""
    if ship.options.plasma == "lasting" and hull.category >= TINY:
        t[ship.scorched] += 1
    return hull._replace(category=hull.category - 1)


@lru_cache(maxsize=1024)
def _damage_roll(blow: Blow) -> Total:
    modifiers = Modifier(blow.damage.bonus, "weapon"), Modifier(-blow.weapons_losses, "Weapons loss")
    return Total(Dice(blow.damage.dice + blow.perceived_weakness), modifiers)


@lru_cache(maxsize=1 << 13)
def _hull_roll(ship: Ship, blow: Blow, hull: Hull, damage: int = 0) -> HullRoll:
    modifiers = Modifier(ship.plating, "plating"), Modifier(-hull.losses, "Hull loss")
    return HullRoll.of(hull.category, hull.evasive_dice, modifiers, blow.targeted, damage)


def _as_one_strike(t: Table, ship: Ship, blow: Blow, hull: Hull) -> int:
    return t.roll(Strike.of(_damage_roll(blow), _hull_roll(ship, blow, hull)), "EX-38", None, "Damage past the hull")


@shortcut(_as_one_strike, without=("EX-38", "EX-39"), only_when_tabulating=True)
@rule("EX-38", "EX-24")
def _penetrate(t: Table, ship: Ship, blow: Blow, hull: Hull) -> int:
    """The damage that gets past the hull."""
    what = "Damage, with Perceived Weakness" if blow.perceived_weakness else "Damage"
    with t.acting(blow.by, on=ship, using=blow.weapon):
        damage = t.roll(_damage_roll(blow), "EX-38", blow.by.side, what)
    roll = _hull_roll(ship, blow, hull, damage)
    what = "Hull of {ship}" + ", a category down from plasma" * (hull.category < ship.hull)
    with t.acting(ship, on=blow.by, using=blow.weapon):
        return t.roll(roll, "EX-39", ship.side, what + ", with Evasive Action" * bool(hull.evasive_dice), ship=ship)


def _strike_system(t: Board, ship: Ship, damage: int, loss: Loss, system: str | None) -> None:
    """EX-24, EX-R18: a targeted attack causes its one loss and nothing else."""
    if not damage:
        return
    if loss in SERIOUS_LOSSES and ship.options.targeted_serious == "earned":
        what = "To cause a serious loss, the {damage} damage must exceed"
        with t.acting(ship):
            threshold = t.roll(Total(Dice(1)), "EX-R18", ship.side, what, damage=damage)
        if damage <= threshold:
            take_conditions(t, ship, 2)
            return
    take_named_loss(t, ship, loss, system)


def _toll_in_one_table(t: Board, ship: Ship, blow: Blow, hull: Hull) -> Toll:
    return _weather(t, ship, blow, hull, reserves_of(t, ship))


@shortcut(_toll_in_one_table, without=("EX-42",), only_when_tabulating=True)
def _toll_of(t: Board, ship: Ship, blow: Blow, hull: Hull) -> Toll:
    return Toll(damage=_penetrate(t, ship, blow, hull), dice_left=ship.options.buy_off_dice)


@rule("EX-38")
def _weather(t: Table, ship: Ship, blow: Blow, hull: Hull, reserves: Reserves) -> Toll:
    damage = _penetrate(t, ship, blow, hull)
    return on_credit(t, ship, Toll(damage=damage, dice_left=ship.options.buy_off_dice), reserves)
