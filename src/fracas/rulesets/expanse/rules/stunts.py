"""Spending stunt points, in step 1 or later in the round (EX-3, EX-4)."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache

from fracas.engine import NO_ORDER, Board, Narrator, NoOrder, Position, narration, step
from fracas.rulesets.expanse.rules.asks import ShipAsk
from fracas.rulesets.expanse.rules.standing import active_enemies, active_ships, is_active, sp_on
from fracas.rulesets.expanse.rules.state import Fleet, Purchase, Ship, Ships, Stunts
from fracas.rulesets.expanse.rules.terms import STEP_OF_TEST, STUNTS, Guided, Stunt

LAST_STEP = 7
STEP_NAMES = {2: "maneuvers", 3: "electronic warfare", 4: "attacks", 5: "defenses", 6: "damage", 7: "damage control"}
#: What a ship has bought, and the SP that it holds back.
Basket = tuple[Stunts, int]
HOLD, DONE = "hold", "done"


class BuyStunt(ShipAsk[Purchase | str]):
    rule = "EX-3"
    declined = DONE

    offers: Stunts = ()
    sp: int = 0
    step_number: int = 1

    def prompt(self, p: Position) -> str:
        when = f" before {STEP_NAMES[self.step_number]}" if self.step_number > 1 else ""
        return f"{self.ship.name}: spend {self.sp} SP{when}?"

    def options(self, p: Position) -> list[Purchase | str]:
        return [*self.offers, HOLD, DONE] if self.step_number < LAST_STEP else [*self.offers, DONE]

    def written(self, p: Position) -> Purchase | None:
        """The first ordered stunt on offer, at the most that its order allows."""
        for order in self.ship.orders.stunts or ():
            terms, target = STUNTS[order.stunt], p[self.ship.target]
            at = (order.at or target) if terms.aimed else None
            wanted = Purchase(order.stunt, 0, at, order.test if order.stunt is Stunt.GUIDANCE else None)
            if wanted in self.offers:
                return wanted._replace(sp=terms.prices(min(self.sp, order.sp or self.sp))[-1])
        return None

    def order(self, p: Position) -> Purchase | str | NoOrder:
        if purchase := self.written(p):
            return purchase._replace(sp=0)
        return NO_ORDER if self.ship.orders.stunts is None else DONE

    def spell(self, choice: Purchase | str) -> str:
        return choice if isinstance(choice, str) else _spelt(choice)

    def label(self, p: Position, choice: Purchase | str) -> str:
        if isinstance(choice, str):
            return "Hold them for a later step" if choice == HOLD else "Spend no more this round"
        terms = STUNTS[choice.stunt]
        return f"{_told(choice._replace(sp=terms.cost))} ({terms.cost}{'+' * bool(terms.increment)} SP)"


class PayForStunt(ShipAsk[int]):
    offer: Purchase
    sp: int
    buying: BuyStunt

    def cites(self) -> str:
        return STUNTS[self.offer.stunt].rule

    def prompt(self, p: Position) -> str:
        return f"{self.ship.name}: how many SP on {_spelt(self.offer)}?"

    def options(self, p: Position) -> Sequence[int]:
        return STUNTS[self.offer.stunt].prices(self.sp)

    def order(self, p: Position) -> int | NoOrder:
        written = self.buying.written(p)
        return written.sp if written and written._replace(sp=0) == self.offer else NO_ORDER


def spend_sp(t: Board, ships: Iterable[Ship], before_step: int) -> None:
    t.in_secret(_shopper(before_step), _buy, ships)


def spend_held_sp(t: Board, fleet: Fleet, before_step: int) -> None:
    """Only people hold SP back: orders and doctrine spend them in step 1."""
    if t.attended and any(t[ship.sp] for ship in fleet.ships.values()):
        spend_sp(t, [ship for ship in active_ships(t, fleet) if t[ship.sp]], before_step)


def forget_stunts(t: Board, ships: Ships) -> None:
    """EX-4: SP, and what they bought, last one round."""
    for ship in ships:
        t[ship.sp], t[ship.stunts] = 0, ()


@cache
def _shopper(step_number: int) -> Callable[[Board, Ship], Basket]:
    def shop(t: Board, ship: Ship) -> Basket:
        sp = t[ship.sp]
        bought: Stunts = ()
        while sp and (offers := offers_to(ship, active_enemies(t, ship), sp, t[ship.stunts] + bought, step_number)):
            choice = t.ask(buying := BuyStunt(ship, offers, sp, step_number))
            if isinstance(choice, str):
                return bought, sp if choice == HOLD else 0
            price = t.ask(PayForStunt(ship, choice, sp, buying))
            bought += (Purchase(choice.stunt, price, choice.at, choice.test),)
            sp -= price
        return bought, 0

    return shop


@lru_cache(maxsize=4096)
def offers_to(ship: Ship, enemies: Ships, sp: int, bought: Stunts, step_number: int) -> Stunts:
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


def _spelt(offer: Purchase) -> str:
    return offer.stunt + (f" {offer.test}" if offer.test else "") + (f" at {offer.at}" if offer.at else "")


def _buy(t: Board, ship: Ship, basket: Basket) -> None:
    bought, held = basket
    _tell_of(t, ship, bought)
    t[ship.sp] = held
    for purchase in bought:
        t[ship.stunts] += (purchase,)
        if purchase.at and purchase.stunt is not Stunt.SET_UP:
            _hamper(t, ship.fleet.ships[purchase.at], purchase.stunt, purchase.sp)


@step("EX-6", "EX-9")
def _hamper(t: Board, victim: Ship, stunt: Stunt, sp: int) -> None:
    if stunt is Stunt.TACTICS:
        t[victim.outwitted] += sp // 2
    else:
        posture = t[victim.posture]
        t[victim.posture] = posture._replace(blinded=posture.blinded + sp)


@narration
def _tell_of(t: Narrator, ship: Ship, stunts: Iterable[Purchase]) -> None:
    for order in ship.orders.stunts or ():
        if order.at and t[ship.sp] and not is_active(t, ship.fleet.ships[order.at]):
            template = "{ship} passes over {stunt}: {at} is not active"
            t.skip_order(ship.side, "EX-R4", template, ship=ship, stunt=order.stunt, at=order.at)
    for purchase in stunts:
        cited = STUNTS[purchase.stunt].rule
        t.tell(cited, "{ship} spends {sp} SP on {what}", ship=ship, sp=purchase.sp, what=_told(purchase))


def _told(purchase: Purchase) -> str:
    terms = STUNTS[purchase.stunt]
    aim = f" against {purchase.at}" if purchase.at else f" for {purchase.test}" if purchase.test else ""
    return f"{terms.title}{aim}: {terms.effect.format(purchase.sp // (terms.increment or 1))}"
