"""What each pilot means to do in step 2, chosen at once and in secret."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from fracas.engine import NO_ORDER, Board, NoOrder, Position, YesOrNo, ordered
from fracas.rulesets.expanse.rules.asks import Burn, ShipAsk
from fracas.rulesets.expanse.rules.grapples import Bodies, Body
from fracas.rulesets.expanse.rules.standing import band_between, lock_on
from fracas.rulesets.expanse.rules.state import Ship
from fracas.rulesets.expanse.rules.terms import Band, Wish
from fracas.rulesets.expanse.scenario.fields import THE_TARGET

#: The band that it wants, toward each helm that it has a wish for.
Wishes = tuple[tuple[Ship, Band], ...]
_WISHES = tuple(Wish)
_BAND_OF = {Wish(band): band for band in Band}


class Course(NamedTuple):
    body: Body
    flees: bool
    wishes: Wishes
    g: int


class Release(ShipAsk[bool], YesOrNo):
    rule = "EX-R19"
    question = "{ship}: release the grappled ship?"

    def arises(self, p: Position) -> bool:
        return (lock := lock_on(p, self.ship)) is not None and lock.holder == self.ship.name

    def order(self, p: Position) -> bool | NoOrder:
        return ordered(self.ship.orders.release)


class Flee(ShipAsk[bool], YesOrNo):
    rule = "EX-20"
    question = "{ship}: flee?"

    def order(self, p: Position) -> bool | NoOrder:
        return ordered(self.ship.orders.flee)


class SeekRange(ShipAsk[Wish]):
    rule, betrays_orders = "EX-15", True
    question = "{ship}: what range does it want to {other.helm}?"
    declined = Wish.ANY

    other: Body

    def enemy(self) -> Ship | None:
        return next((each for each in self.other.ships if each.side != self.ship.side), None)

    def options(self, p: Position) -> Sequence[Wish]:
        return _WISHES

    def order(self, p: Position) -> Wish | NoOrder:
        """A wish toward either ship of a lock is toward its helm (EX-R19)."""
        if (wishes := self.ship.orders.range) is None:
            return NO_ORDER
        if THE_TARGET in wishes:
            wishes = {p[self.ship.target] or THE_TARGET: wishes[THE_TARGET]}
        named = (wishes.get(each.name, Wish.ANY) for each in (self.other.helm, *self.other.ships))
        return next((wish for wish in named if wish is not Wish.ANY), Wish.ANY)

    def label(self, p: Position, wish: Wish) -> str:
        if wish is Wish.ANY:
            return "Any: do not contest it"
        return f"{'Hold' if Band(wish) == band_between(p, self.ship, self.other.helm) else 'Make for'} {wish} range"


class BurnToManeuver(Burn):
    rule = "EX-17"
    question = "{ship}: how hard a high-G burn, if it moves?"

    wishes: Wishes
    flees: bool

    def order(self, p: Position) -> int | NoOrder:
        return ordered(self.ship.orders.maneuver_g)


def stays_put(t: Board, ship: Ship) -> bool:
    """Whether it is sure to, so that the step costs odds nothing."""
    everybody = Body(ship, tuple(ship.fleet.ships.values()), ship.size)
    return t.declines(Flee(ship), Release(ship), SeekRange(ship, everybody))


def are_hostile(one: Body, other: Body) -> bool:
    # The two ships of a lock are on different sides.
    return one.helm.side != other.helm.side or len(one.ships) + len(other.ships) > 2


@lru_cache(maxsize=1024)
def _foes_of(body: Body, bodies: Bodies) -> Bodies:
    return tuple([other for other in bodies if other != body and are_hostile(body, other)])


def set_course(t: Board, bodies: Bodies, body: Body) -> Course:
    ship, foes = body.helm, _foes_of(body, bodies)
    may_flee = len(body.ships) == 1 and bool(foes or ship.orders.flee)
    flees = may_flee and not ship.effects.forbidden_by(t, "flee") and t.ask(Flee(ship))
    wishes: Wishes = ()
    for other in () if ship.effects.forbidden_by(t, "maneuver") else bodies:
        # Range to an ally matters to no attack, so only an order moves it.
        has_say = not flees if other in foes else ship.orders.range and other is not body
        if has_say and (band := _BAND_OF.get(t.ask(SeekRange(ship, other)))):
            wishes += ((other.helm, band),)
    return Course(body, flees, wishes, t.ask(BurnToManeuver(ship, wishes, flees)) if flees or wishes else 0)
