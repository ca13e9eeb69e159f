"""Whether a force, supplies or a message can get from one hex to another. Every rule that sends one asks here."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from fracas.campaign.network import Network
from fracas.campaign.pieces import Hex
from fracas.campaign.world import World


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

    def blockade_on(self, faction: str | None, hexes: Iterable[str]) -> Barrier | None:
        """Nothing moves in, out or through (FC-28). A force may still roll to get by: see `rules.flights`."""
        for name in hexes:
            if blockader := self.blockader(faction, name):
                return Barrier("FC-28", f"{blockader} blockades {name}")
        return None

    def for_supplies(self, faction: str | None, start: str, end: str) -> Barrier | None:
        """FP, parts or tokens that are made at one world for another. They go round whatever lies between."""
        if start == end:
            return None
        return self.blockade_on(faction, (start, end)) or self.for_signal(start, end)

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
