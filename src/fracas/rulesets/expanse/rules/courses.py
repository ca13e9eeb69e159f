"""What each pilot means to do in step 2, chosen at once and in secret."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fracas.engine import NO_ORDER, Board, NoOrder, Position, YesOrNo, ordered
from fracas.rulesets.expanse.rules.asks import Burn, ShipAsk
from fracas.rulesets.expanse.rules.grapples import Body
from fracas.rulesets.expanse.rules.standing import band_between, lock_on
from fracas.rulesets.expanse.rules.state import Ship
from fracas.rulesets.expanse.rules.terms import Band, Wish
from fracas.rulesets.expanse.scenario.fields import THE_TARGET


class Course(NamedTuple):
    flees: bool
    #: Toward other helms.
    wishes: Mapping[Ship, Band]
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

    def options(self, p: Position) -> Sequence[Wish]:
        return tuple(Wish)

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

    wishes: Mapping[Ship, Band]
    flees: bool

    def order(self, p: Position) -> int | NoOrder:
        return ordered(self.ship.orders.maneuver_g)


def stays_put(t: Board, ship: Ship) -> bool:
    """Whether it is sure to, so that the step costs odds nothing."""
    everybody = Body(ship, tuple(ship.fleet.ships.values()), ship.size)
    return t.declines(Release(ship), Flee(ship), SeekRange(ship, everybody))


def are_hostile(one: Body, other: Body) -> bool:
    # The two ships of a lock are on different sides.
    return one.helm.side != other.helm.side or len(one.ships) + len(other.ships) > 2


def set_course(t: Board, body: Body, bodies: list[Body]) -> Course:
    ship, others = body.helm, [other for other in bodies if other is not body]
    may_flee = len(body.ships) == 1 and (ship.orders.flee or any(are_hostile(body, other) for other in others))
    flees = may_flee and not ship.effects.forbidden_by(t, "flee") and t.ask(Flee(ship))
    wishes = {}
    for other in () if ship.effects.forbidden_by(t, "maneuver") else others:
        # Range to an ally matters to no attack, so only an order moves it.
        has_say = not flees if are_hostile(body, other) else ship.orders.range
        if has_say and (wish := t.ask(SeekRange(ship, other))) is not Wish.ANY:
            wishes[other.helm] = Band(wish)
    return Course(flees, wishes, t.ask(BurnToManeuver(ship, wishes, flees)) if flees or wishes else 0)
