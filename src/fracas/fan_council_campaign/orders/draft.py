"""One faction's sheet under review: what the faction knows, and what its earlier rows have used up."""

from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cached_property

from fracas.errors import unknown
from fracas.fan_council_campaign.orders.forms import FIELDS
from fracas.fan_council_campaign.orders.order import Kind, Order
from fracas.fan_council_campaign.world.knowledge import factions_known
from fracas.fan_council_campaign.world.names import signed, unsigned
from fracas.fan_council_campaign.world.pieces import Hex, Unit
from fracas.fan_council_campaign.world.routes import Barrier, Production, Routes
from fracas.fan_council_campaign.world.state import World
from fracas.fan_council_campaign.world.terms import Facility
from fracas.fan_council_campaign.world.values import to_hundredths
from fracas.names import folded, meant
from fracas.rulesets.fan_council.rules.terms import caption


class Refusal(Exception):
    """A row cannot stand."""

    def __init__(self, column: str, cause: str, rule: str) -> None:
        super().__init__(cause)
        self.column, self.cause, self.rule = column, cause, rule


def refuse_if_barred(barrier: Barrier | None, so: str, column: str = "target") -> None:
    if barrier:
        raise Refusal(column, f"{barrier.cause}, so {so}", barrier.rule)


def one_of(column: str, kind: str, text: str, names: Iterable[str], rule: str) -> str:
    names = list(map(str, names))
    if not text:
        raise Refusal(column, f"name the {kind}" + f": {', '.join(names)}" * (0 < len(names) <= 14), rule)
    if (name := meant(text, names)) is None:
        raise Refusal(column, unknown(kind, text, names), rule)
    return name


#: For each kind of order, what settles and prices a row, or raises `Refusal`.
Checks = dict[Kind, Callable[["Draft", Order], None]]


class Draft:
    def __init__(self, world: World, faction: str, units: dict[str, Unit]) -> None:
        self.world, self.name, self.units = world, faction, dict(units)
        self.faction = world.factions[faction]
        self.costs = world.options.costs
        self.routes = Routes(world, faction)
        #: By row, each field that was given and would have had no effect.
        self.idle: list[tuple[int, Refusal]] = []
        #: By hex, attack and option, what a side has settled on, and in which row.
        self.side_terms: dict[tuple[object, ...], tuple[int, object]] = {}
        #: The covert orders so far, by their kind and their target.
        self.targets: dict[tuple[str, str, str], list[Order]] = {}
        #: The rows accepted so far.
        self.orders: list[Order] = []
        #: Where each unit that moves will end.
        self.destinations: dict[str, str] = {}
        self.salvage_left = self.faction.salvage
        self._booked: Counter[tuple[str, Facility]] = Counter()
        self._claims: dict[tuple[object, ...], int] = {}

    @cached_property
    def territory(self) -> dict[str, Hex]:
        return self.world.territory(self.name)

    @cached_property
    def others(self) -> list[str]:
        return [name for name in factions_known(self.world, self.name) if name != self.name]

    @cached_property
    def production(self) -> Production:
        return Production(self.routes, self.name)

    @cached_property
    def _units_by_spelling(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for name in self.units:
            for key in self._spellings(name):
                index.setdefault(key, []).append(name)
        return index

    def set_unit(self, name: str, unit: Unit | None) -> None:
        """As a row has left it for the later ones. None takes it off the rolls."""
        if unit is not None:
            self.units[name] = unit
        else:
            del self.units[name]
        for key in self._spellings(name):
            alike = [other for other in self._units_by_spelling.get(key, ()) if other != name]
            self._units_by_spelling[key] = alike + [name] * (unit is not None)

    def _spellings(self, name: str) -> set[str]:
        return {folded(name), folded(unsigned(name, self.name))}

    def own_unit(self, text: str) -> str | None:
        if text in self.units:
            return text
        alike = self._units_by_spelling.get(folded(text), [])
        exact = [name for name in alike if name != signed(name, self.name)] if len(alike) > 1 else alike
        return exact[0] if len(exact) == 1 else None

    def knows_unit(self, text: str) -> bool:
        """Whether it is the name of one of the faction's units, or of one that it has seen."""
        return bool(self.own_unit(text)) or text in self.faction.sightings or text in self.world.public

    def map(self, name: str) -> Hex:
        return self.world.seen_by(self.name, name)

    def unit_of(self, order: Order, rule: str) -> Unit:
        if not order.unit:
            raise Refusal("unit", f"{caption(order.kind)} needs a unit", rule)
        return self.units[order.unit]

    def unit_beside(self, order: Order, rule: str) -> Unit:
        """Settle the target as another of the faction's units in the same hex."""
        where = self.units[order.unit].hex
        beside = (name for name, unit in self.units.items() if unit.hex == where and name != order.unit)
        order.target = one_of("target", "unit in that hex", self.own_unit(order.target) or order.target, beside, rule)
        return self.units[order.target]

    def other_faction(self, order: Order, rule: str) -> str:
        """Settle the target as a faction."""
        if meant(order.target, self.world.factions) == self.name:
            raise Refusal("target", "should be another faction", rule)
        order.target = one_of("target", "faction", order.target, self.others, rule)
        return order.target

    def own_hex(self, order: Order, rule: str) -> Hex:
        if not order.hex:
            raise Refusal("target", f"{caption(order.kind)} needs one of your hexes", rule)
        if order.hex not in self.territory:
            raise Refusal("target", f"{order.hex} is not yours", rule)
        return self.territory[order.hex]

    def discard(self, order: Order, field: str, cause: str, rule: str = "") -> None:
        """Take out a field or an option that would have no effect, if the row gives it.

        That refuses a sheet which is being submitted. One that was accepted earlier is carried out without it.
        """
        if field in FIELDS:
            given = getattr(order, field)
            setattr(order, field, getattr(Order, field))
        else:
            given = order.options.pop(field, None) is not None
        if given:
            self.refuse_if_new(order, Refusal(FIELDS.get(field, "options"), cause, rule or "FC-R112"))

    def refuse_if_new(self, order: Order, refusal: Refusal) -> None:
        """For a row that would have no effect. A sheet that was accepted earlier is still carried out."""
        self.idle.append((order.row, refusal))

    def claim(self, order: Order, *what: object, cause: str, rule: str, column: str = "order") -> None:
        """Something that only one row of a sheet may do."""
        if (row := self._claims.setdefault(what, order.row)) != order.row:
            raise Refusal(column, f"{cause}, and row {row} has done so", rule)

    def claim_unit(self, order: Order) -> None:
        cause = f"a sheet gives {order.unit} one order"
        self.claim(order, "unit", order.unit, cause=cause, rule="FC-R112", column="unit")

    def book(self, name: str, facility: Facility, rule: str) -> str:
        """Take a facility for the turn: the one in this hex, or else a free one, by choice not isolated."""
        among = [name] if name else (place for place in self.territory if self.territory[place].working(facility))
        among = sorted(among, key=lambda place: self.routes.isolation(self.name, place) is not None)
        for place in among:
            if place in self.territory and self._booked[place, facility] < self.territory[place].working(facility):
                self._booked[place, facility] += 1
                return place
        where = f" at {name}" * bool(name)
        raise Refusal("target", f"you have no working {facility.upper()}{where} that is free this turn", rule)

    def pay_for_fp(self, order: Order, fp: Fraction, price: Fraction) -> None:
        """Banked salvage pays for FP one for one, and is used first (FC-R111)."""
        order.salvage = min(fp, self.salvage_left)
        self.salvage_left -= order.salvage
        order.cost = to_hundredths((fp - order.salvage) * price)
