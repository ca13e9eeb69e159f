"""Step 1: the captain picks a target, makes the command test, and spends its stunt points."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from fracas.engine import NO_ORDER, Board, Modifier, Position, step
from fracas.engine.dice import Faces
from fracas.rulesets.expanse.choices import ask, skip_order
from fracas.rulesets.expanse.crew import attempt, skill
from fracas.rulesets.expanse.doctrine import doctrine_of
from fracas.rulesets.expanse.rolls import THREE_DICE, Test
from fracas.rulesets.expanse.standing import active_enemies, active_ships, is_active, sp_on
from fracas.rulesets.expanse.state import Fleet, Purchase, Ship, Ships, Stunts
from fracas.rulesets.expanse.terms import STEP_OF_TEST, STUNTS, Guided, Role, Stunt

COMMAND_TN = 11
LAST_STEP = 7
STEP_NAMES = {2: "maneuvers", 3: "electronic warfare", 4: "attacks", 5: "defenses", 6: "damage", 7: "damage control"}


def command(t: Board, ships: Ships) -> None:
    t.subheading("EX-3", "Command")
    _pick_targets(t, ships)
    commanded = [ship for ship in ships if t.attended or _has_use_for_command(ship)]
    for ship in commanded:
        _command_test(t, ship)
    for ship in ships:
        t[ship.outwitted] = 0
    t.in_secret(_shopper(1), _buy, commanded)


def _has_use_for_command(ship: Ship) -> bool:
    return bool(ship.orders.stunts or ship.orders.fortune or doctrine_of(ship).takes_initiative)


def spend_held_sp(t: Board, fleet: Fleet, before_step: int) -> None:
    """Only people hold SP back: orders and doctrine spend them in step 1."""
    if t.attended and any(t[ship.sp] for ship in fleet.ships.values()):
        t.in_secret(_shopper(before_step), _buy, [ship for ship in active_ships(t, fleet) if t[ship.sp]])


def forget_stunts(t: Board, ships: Ships) -> None:
    """EX-4: SP, and what they bought, last one round."""
    for ship in ships:
        t[ship.sp], t[ship.stunts] = 0, ()


def _pick_targets(t: Board, ships: Ships) -> None:
    def choose(ship: Ship) -> Ship | None:
        if not (enemies := [other for other in ships if other.side != ship.side]):
            return None
        order = next((enemy for enemy in enemies if enemy.name == ship.orders.target), NO_ORDER)
        prompt = "which enemy does it face, as its target?"
        return ask(t, ship, "EX-R11", prompt, enemies, lambda: doctrine_of(ship).target(t, ship, enemies), order)

    for ship, target in zip(ships, t.together(choose, ships), strict=True):
        if t.listening and target and len(ship.enemies) > 1 and t[ship.target] != target.name:
            if ship.orders.target not in (None, target.name):
                skip_order(
                    t, ship, "EX-R11", "{ship} cannot target {gone}, which is not active", gone=ship.orders.target
                )
            t.tell("EX-R11", "{ship} turns to face {target}", ship=ship, target=target)
        t[ship.target] = target.name if target else None


def stunt_points(faces: Faces, margin: int) -> int:
    """EX-3: 1 for a success, plus the Drama Die if any two dice match."""
    return 0 if margin < 0 else 1 + faces[2] * (len(set(faces)) < 3)


@step("EX-3", "EX-9")
def _command_test(t: Board, ship: Ship) -> None:
    tactics = Modifier(t[ship.outwitted], "enemy Tactics")
    test = Test(THREE_DICE, stunt_points, skill(t, ship, Role.CAPTAIN), COMMAND_TN, (tactics,))
    t[ship.sp] = sp = attempt(t, ship, Role.CAPTAIN, test, "EX-3", "Command on {ship}")
    if sp > 1:
        t.tell("EX-3", "Doubles give {ship} {sp} SP", ship=ship, sp=sp)


class Basket(NamedTuple):
    stunts: Stunts
    held: int


HOLD, DONE = "hold", "done"


@cache
def _shopper(step_number: int) -> Callable[[Board, Ship], Basket]:
    def shop(t: Board, ship: Ship) -> Basket:
        sp, bought = t[ship.sp], list[Purchase]()
        while sp and (offers := _offers(ship, active_enemies(t, ship), sp, (*t[ship.stunts], *bought), step_number)):
            choice = _choose_stunt(t, ship, offers, sp, step_number)
            if isinstance(choice, str):
                return Basket(tuple(bought), sp if choice == HOLD else 0)
            bought.append(choice)
            sp -= choice.sp
        return Basket(tuple(bought), 0)

    return shop


@lru_cache(maxsize=4096)
def _offers(ship: Ship, enemies: Ships, sp: int, bought: Stunts, step_number: int) -> Stunts:
    """The stunts that can be bought now, each once a round (EX-R4), with the price left open."""
    offers: list[Purchase] = []
    for stunt, terms in STUNTS.items():
        if terms.cost > sp or terms.last_step < step_number or sp_on(bought, stunt):
            continue
        if stunt is Stunt.GUIDANCE:
            tests = (test for test in Guided if STEP_OF_TEST[test] >= step_number and not sp_on(bought, stunt, test))
            offers += [Purchase(stunt, test=test) for test in tests]
        elif terms.aimed:
            offers += [Purchase(stunt, at=enemy.name) for enemy in enemies]
        elif ship.pdcs or stunt is not Stunt.MULTI_TARGETING:
            offers.append(Purchase(stunt))
    return tuple(offers)


def _choose_stunt(t: Board, ship: Ship, offers: Stunts, sp: int, step_number: int) -> Purchase | str:
    doctrine, ordered = doctrine_of(ship), _ordered_stunt(t, ship, offers, sp)
    when = f" before {STEP_NAMES[step_number]}" if step_number > 1 else ""
    options: list[Purchase | str] = [*offers, HOLD, DONE] if step_number < LAST_STEP else [*offers, DONE]
    choice = ask(
        t, ship, "EX-3", f"spend {sp} SP{when}?", options,
        lambda: doctrine.stunt(t, ship, offers, sp) or DONE,
        NO_ORDER if ship.orders.stunts is None else ordered._replace(sp=0) if ordered else DONE,
        spell=_spell, label=_label,
    )  # fmt: skip
    if isinstance(choice, str):
        return choice
    prices = STUNTS[choice.stunt].prices(sp)
    price = ask(
        t, ship, STUNTS[choice.stunt].rule, f"how many SP on {_spell(choice)}?", prices,
        lambda: doctrine.price(t, ship, choice, prices),
        ordered.sp if ordered and ordered._replace(sp=0) == choice else NO_ORDER,
    )  # fmt: skip
    return choice._replace(sp=price)


def _ordered_stunt(p: Position, ship: Ship, offers: Stunts, sp: int) -> Purchase | None:
    """The first ordered stunt on offer, at the most that its order allows."""
    for order in ship.orders.stunts or ():
        terms = STUNTS[order.stunt]
        at = (order.at or p[ship.target]) if terms.aimed else None
        wanted = Purchase(order.stunt, 0, at, order.test if order.stunt is Stunt.GUIDANCE else None)
        if wanted in offers:
            return wanted._replace(sp=terms.prices(min(sp, order.sp or sp))[-1])
    return None


def _spell(choice: Purchase | str) -> str:
    if isinstance(choice, str):
        return choice
    return choice.stunt + (f" {choice.test}" if choice.test else "") + (f" at {choice.at}" if choice.at else "")


def _label(choice: Purchase | str) -> str:
    if isinstance(choice, str):
        return "Hold them for a later step" if choice == HOLD else "Spend no more this round"
    terms = STUNTS[choice.stunt]
    return f"{_told(choice._replace(sp=terms.cost))} ({terms.cost}{'+' * bool(terms.increment)} SP)"


def _buy(t: Board, ship: Ship, basket: Basket) -> None:
    if t.listening:
        _tell_of(t, ship, basket.stunts)
    t[ship.sp] = basket.held
    if basket.stunts:
        t[ship.stunts] += basket.stunts
    for purchase in basket.stunts:
        if purchase.at and purchase.stunt is not Stunt.SET_UP:
            _hamper(t, ship.fleet.ships[purchase.at], purchase.stunt, purchase.sp)


@step("EX-6", "EX-9")
def _hamper(t: Board, victim: Ship, stunt: Stunt, sp: int) -> None:
    if stunt is Stunt.TACTICS:
        t[victim.outwitted] += sp // 2
    else:
        posture = t[victim.posture]
        t[victim.posture] = posture._replace(blinded=posture.blinded + sp)


def _tell_of(t: Board, ship: Ship, stunts: Iterable[Purchase]) -> None:
    for order in ship.orders.stunts or ():
        if order.at and t[ship.sp] and not is_active(t, ship.fleet.ships[order.at]):
            skip_order(
                t, ship, "EX-R4", "{ship} passes over {stunt}: {at} is not active", stunt=order.stunt, at=order.at
            )
    for purchase in stunts:
        cited = STUNTS[purchase.stunt].rule
        t.tell(cited, "{ship} spends {sp} SP on {what}", ship=ship, sp=purchase.sp, what=_told(purchase))


def _told(purchase: Purchase) -> str:
    terms = STUNTS[purchase.stunt]
    aim = f" against {purchase.at}" if purchase.at else f" for {purchase.test}" if purchase.test else ""
    return f"{terms.title}{aim}: {terms.effect.format(purchase.sp // (terms.increment or 1))}"
