"""Step 6: ships may roll over, and then each hit is rolled against the hull and bought off."""

from typing import NamedTuple

from fracas.engine import NO_ORDER, Board, Dice, Keyword, Modifier, Position, Table, Total, query, rule, step
from fracas.rulesets.expanse.choices import ask, confirm, given
from fracas.rulesets.expanse.doctrine import doctrine_of
from fracas.rulesets.expanse.exits import leave_fight
from fracas.rulesets.expanse.grapples import lock_together
from fracas.rulesets.expanse.losses import take_conditions, take_named_loss, take_serious_loss
from fracas.rulesets.expanse.rolls import HullRoll
from fracas.rulesets.expanse.standing import (
    hits_on,
    hull_category,
    is_active,
    lock_on,
    room_for_losses,
    sp_on,
    without,
    working_systems,
)
from fracas.rulesets.expanse.state import Fleet, Hit, Ship, Ships
from fracas.rulesets.expanse.terms import SERIOUS_LOSSES, TINY, Damage, Fate, Loss, Status, Stunt, WeaponType


class Blow(NamedTuple):
    damage: Damage
    weapons_losses: int
    perceived_weakness: bool
    targeted: bool


class Hull(NamedTuple):
    category: int
    evasive_dice: int
    losses: int


class Reserves(NamedTuple):
    """What a ship can still give up to buy damage off."""

    #: Normal stacks that it can take, counted no further than one hit could use.
    room: int
    has_system: bool
    #: The damage at which its doctrine would sooner take a serious loss.
    serious_at: int | None


class Toll(NamedTuple):
    """What a buy-off has cost so far, and what it leaves."""

    conditions: int
    serious: bool
    damage: int
    dice_left: int


class BuyOff(Keyword):
    CONDITIONS = "conditions"
    SERIOUS = "serious"
    NOTHING = "nothing"


_BUY_OFF_LABELS = {
    BuyOff.CONDITIONS: "1d6, for two normal losses",
    BuyOff.SERIOUS: "2d6, for the reactor or a weapon offline",
    BuyOff.NOTHING: "Nothing more: be taken out",
}


@step("EX-38")
def attack_damage(t: Board, fleet: Fleet, ships: Ships) -> None:
    t.subheading("EX-38", "Attack damage")
    _roll_over(t, ships)
    for attacker in fleet.ships.values():
        _land_hits(t, attacker)


def _roll_over(t: Board, ships: Ships) -> None:
    """EX-51, EX-R22: declared before any damage. Hits on the ship are dropped, and its own still land."""

    def choose(ship: Ship) -> bool:
        dice, limit = _dice_about_to_land(t, ship), ship.orders.roll_over
        if not (dice or limit == 0 or lock_on(t, ship)):
            return False
        prompt = f"roll over, with hits of {dice}d6 about to land?" if dice else "roll over?"
        order = None if limit is None else dice >= limit
        return confirm(t, ship, "EX-51", prompt, lambda: doctrine_of(ship).rolls_over(t, ship), order)

    willing = (s for s in ships if t.attended or s.orders.roll_over is not None or doctrine_of(s).takes_initiative)
    asked = [ship for ship in willing if is_active(t, ship)]
    for ship, gives_up in zip(asked, t.together(choose, asked), strict=True):
        if gives_up:
            t.tell("EX-51", "{ship} rolls over, and is out of the fight", ship=ship)
            leave_fight(t, ship, Status.ROLLED_OVER)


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
    weakness = _use_stunt(t, attacker, Stunt.PERCEIVED_WEAKNESS)  # EX-11
    precise = not hit.loss and _use_stunt(t, attacker, Stunt.PRECISE_HIT)
    blow, hull = Blow(hit.damage, hit.weapons_losses, weakness, bool(hit.loss)), _hull(t, ship)
    if hit.weapon and attacker.weapons[hit.weapon].type is WeaponType.PLASMA_TORPEDO:
        hull = _scorch(t, ship, hull)
    t.tell("EX-38", "{attacker}'s {weapon} strikes {ship}", attacker=attacker, weapon=hit.weapon or "Set-Up", ship=ship)
    if hit.loss:
        _strike_system(t, ship, _penetrate(t, ship, attacker.side, blow, hull), hit.loss, hit.system)
    elif (toll := _weather(t, ship, attacker.side, blow, hull, _reserves(t, ship))) != _UNSCATHED:
        _pay(t, ship, attacker, toll)
    if precise and is_active(t, ship):
        t.tell("EX-12", "The Precise Hit costs {ship} one more loss", ship=ship)
        take_conditions(t, ship, 1)


@query
def _has_stunt(p: Position, ship: Ship, stunt: Stunt) -> bool:
    return bool(sp_on(p[ship.stunts], stunt))


def _use_stunt(t: Board, ship: Ship, stunt: Stunt) -> bool:
    """EX-R4: it goes on the first hit that can use it."""
    if bought := _has_stunt(t, ship, stunt):
        t[ship.stunts] = without(t[ship.stunts], stunt)
    return bought


@query
def _hull(p: Position, ship: Ship) -> Hull:
    """EX-10, EX-44."""
    return Hull(hull_category(p, ship), sp_on(p[ship.stunts], Stunt.EVASIVE_ACTION) // 3, p[ship.losses[Loss.HULL]])


def _scorch(t: Board, ship: Ship, hull: Hull) -> Hull:
    """EX-30."""
    if ship.options.plasma == "lasting" and hull.category >= TINY:
        t[ship.scorched] += 1
    return hull._replace(category=hull.category - 1)


@rule("EX-38", "EX-24")
def _penetrate(t: Table, ship: Ship, attacker: str, blow: Blow, hull: Hull) -> int:
    """The damage that gets past the hull."""
    modifiers = Modifier(blow.damage.bonus, "weapon"), Modifier(-blow.weapons_losses, "Weapons loss")
    what = "Damage, with Perceived Weakness" if blow.perceived_weakness else "Damage"
    damage = t.roll(Total(Dice(blow.damage.dice + blow.perceived_weakness), modifiers), "EX-38", attacker, what)
    modifiers = Modifier(ship.plating, "plating"), Modifier(-hull.losses, "Hull loss")
    roll = HullRoll.of(hull.category, hull.evasive_dice, modifiers, blow.targeted, damage)
    what = "Hull of {ship}" + ", a category down from plasma" * (hull.category < ship.hull)
    return t.roll(roll, "EX-39", ship.side, what + ", with Evasive Action" * bool(hull.evasive_dice), ship=ship)


def _strike_system(t: Board, ship: Ship, damage: int, loss: Loss, system: str | None) -> None:
    """EX-24, EX-R18: a targeted attack causes its one loss and nothing else."""
    if not damage:
        return
    if loss in SERIOUS_LOSSES and ship.options.targeted_serious == "earned":
        what = "To cause a serious loss, the {damage} damage must exceed"
        if damage <= t.roll(Total(Dice(1)), "EX-R18", ship.side, what, damage=damage):
            take_conditions(t, ship, 2)
            return
    take_named_loss(t, ship, loss, system)


@query
def _reserves(p: Position, ship: Ship) -> Reserves:
    room = min(sum(room_for_losses(p, ship).values()), max(4, 2 * ship.options.buy_off_dice))
    return Reserves(room, _has_system(p, ship), doctrine_of(ship).serious_at(p, ship))


@query
def _has_system(p: Position, ship: Ship) -> bool:
    return bool(working_systems(p, ship))


_UNSCATHED = Toll(0, False, 0, 0)


@rule("EX-38")
def _weather(t: Table, ship: Ship, attacker: str, blow: Blow, hull: Hull, reserves: Reserves) -> Toll:
    damage = _penetrate(t, ship, attacker, blow, hull)
    return _buy_off(t, ship, damage, ship.options.buy_off_dice, reserves) if damage else _UNSCATHED


@rule("EX-42", "EX-R16")
def _buy_off(t: Table, ship: Ship, damage: int, dice_left: int, reserves: Reserves) -> Toll:
    """Buy dice one at a time, as far as the first serious loss, which changes what else can be given up."""
    conditions, serious = 0, False
    while damage > 0 and not serious:
        choice = _choose_buy_off(t, ship, damage, dice_left, reserves._replace(room=reserves.room - conditions))
        if choice is BuyOff.NOTHING:
            return Toll(conditions, False, 1, 0)
        serious = choice is BuyOff.SERIOUS
        dice, price = (2, "a serious loss") if serious else (1, "two losses")
        conditions, dice_left = conditions + 2 * (not serious), dice_left - dice
        what = "With {damage} to go, {ship} takes {price} to buy off"
        damage -= t.roll(Total(Dice(dice)), "EX-42", ship.side, what, ship=ship, damage=damage, price=price)
    # With no dice left it no longer matters how much damage is, and equal tolls merge.
    if damage <= 0 or not dice_left:
        return Toll(conditions, serious, int(damage > 0), 0)
    return Toll(conditions, serious, damage, dice_left)


def _choose_buy_off(t: Table, ship: Ship, damage: int, dice_left: int, reserves: Reserves) -> BuyOff:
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
        label=_BUY_OFF_LABELS.__getitem__,
    )  # fmt: skip


def _pay(t: Board, ship: Ship, attacker: Ship, toll: Toll) -> None:
    if toll.conditions:
        take_conditions(t, ship, toll.conditions)
    if toll.serious:
        take_serious_loss(t, ship)
    if not toll.damage or not is_active(t, ship):
        return
    if toll.dice_left:
        _pay(t, ship, attacker, _buy_off(t, ship, toll.damage, toll.dice_left, _reserves(t, ship)))
    else:
        _take_out(t, ship, attacker)


def _take_out(t: Board, ship: Ship, attacker: Ship) -> None:
    prompt = f"what becomes of {ship.name}?"
    fate = ask(t, attacker, "EX-50", prompt, tuple(Fate), lambda: Fate.CRIPPLED, given(attacker.orders.finish))
    t.tell(
        "EX-50",
        "Damage remains: {attacker} takes {ship} out, and it is {fate}",
        ship=ship,
        fate=fate,
        attacker=attacker,
    )
    leave_fight(t, ship, Status(fate))
