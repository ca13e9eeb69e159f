"""Whether a force, supplies or a message can get from one hex to another. Every rule that sends one asks here."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from fracas.fan_council_campaign.network import Network
from fracas.fan_council_campaign.orders import ATTACKS, OF_INVASION_TYPE, RESERVES, SUPPORT, Command, Order
from fracas.fan_council_campaign.pieces import Hex
from fracas.fan_council_campaign.world import World
from fracas.names import meant
from fracas.rulesets.fan_council.rules.terms import Order as Operation

#: The attacks in which no fleet fights back, so that its one chance is to intercept them.
_UNOPPOSED = (Operation.TOKEN_STRIKE, Operation.SCUTTLE_WRECK)


class Barrier(NamedTuple):
    """What stands in the way."""

    rule: str
    cause: str


class Routes:
    """Each question gives the first barrier, or None if the way is open.

    With a seat it answers from that seat's map, so that refusing an order gives nothing away.
    """

    def __init__(self, world: World, seat: str | None = None) -> None:
        self._world, self._seat = world, seat

    @cached_property
    def network(self) -> Network:
        """As it stands when first asked for."""
        return Network(self._world)

    def _at(self, name: str) -> Hex:
        return self._world.seen_by(self._seat, name)

    def blockader(self, faction: str | None, name: str) -> str | None:
        """Who seals the hex against this faction. A blockade opens to no other faction, not even an ally (FC-28)."""
        blockader = self._at(name).blockade
        return None if blockader == faction else blockader

    def foreign_owner(self, faction: str, name: str) -> str | None:
        """Whose leave the faction needs to pass through the hex (FC-110, FC-111)."""
        owner = self._at(name).owner
        return None if owner == faction else owner

    def foe_of(self, order: Order) -> str | None:
        """Whom a force has come to fight: its quarry's faction, that of the ship it names, or the one it is against."""
        world = self._world
        if quarry := world.units.get(order.quarry):
            return quarry.faction
        known = world.public | world.factions[order.faction].sightings if order.target else {}
        ship = meant(order.target, known)
        return (known[ship].faction if ship else None) or order.against or None

    def blockade_on(self, faction: str | None, hexes: Iterable[str]) -> Barrier | None:
        """Nothing moves in, out or through (FC-28). A force may still roll to get by: see `rules.flights`."""
        for name in hexes:
            if blockader := self.blockader(faction, name):
                return Barrier("FC-28", f"{blockader} blockades {name}")
        return None

    def hostile_space_on(self, faction: str, hexes: Iterable[str]) -> Barrier | None:
        """For a force that may make no hostile movement (FC-110)."""
        for name in hexes:
            if (owner := self.foreign_owner(faction, name)) and not self._world.are_friends(faction, owner):
                return Barrier("FC-110", f"{name} is {owner}'s, and this order allows no hostile movement")
        return None

    def for_patrol(self, faction: str, start: str, end: str) -> Barrier | None:
        """A patrol comes and goes between its two hexes undeclared, so both must be open to it (FC-R121)."""
        return self.hostile_space_on(faction, (start, end)) or self.blockade_on(faction, (start, end))

    def is_barred(self, faction: str, name: str) -> bool:
        """Whether a flight plan had better go round the hex."""
        return bool(self.blockader(faction, name) or self.foreign_owner(faction, name))

    def for_signal(self, *hexes: str) -> Barrier | None:
        """Worlds work together only while each has HPG service (FC-102, FC-105)."""
        for name in hexes:
            if self._world.is_interdicted(owner := self._world.at(name).owner):
                return Barrier("FC-105", f"{owner} is interdicted, so {name} has no HPG service")
            if not self._world.is_connected(name):
                return Barrier("FC-102", f"{name} has no working HPG")
        return None

    def for_message(self, sender: str, receiver: str) -> Barrier | None:
        """Words, offers and RP between nations (FC-103, FC-R104)."""
        for name in sender, receiver:
            if self._world.is_interdicted(name):
                return Barrier("FC-105", f"{name} is interdicted")
        if not self.network.links(sender, receiver):
            return Barrier("FC-103", f"no IC link joins {sender} and {receiver}")
        return None


def crossed(routes: Routes, order: Order, start: str) -> tuple[str, ...]:
    """The hexes in which a force must declare itself: each that it leaves, and the last unless it fights the owner."""
    owner = routes.foreign_owner(order.faction, order.path[-1])
    if order.kind in (*SUPPORT, *RESERVES):
        declares_the_last = not routes.hostile_space_on(order.faction, order.path[-1:])
    elif order.kind in (*ATTACKS, Command.HUNTING) and order.kind not in _UNOPPOSED:
        declares_the_last = routes.foe_of(order) not in (None, owner)
    else:
        declares_the_last = True
    return start, *(order.path if declares_the_last else order.path[:-1])


def hostile_limit(order: Order) -> int | None:
    """The most hostile hexes that a force may leave on its way to carry out an order (FC-110)."""
    if order.kind in OF_INVASION_TYPE:
        return 0
    return 1 if order.kind in (*ATTACKS, *SUPPORT, Command.OFFENSIVE_READY_RESERVE) else None
