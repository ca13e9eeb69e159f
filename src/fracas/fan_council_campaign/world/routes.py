"""Whether a force, supplies or a message can get from one hex to another. Every rule that sends one asks here."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from fracas.engine import possessive
from fracas.fan_council_campaign.world.hexes import HexGrid, position
from fracas.fan_council_campaign.world.pieces import Hex
from fracas.fan_council_campaign.world.state import World
from fracas.fan_council_campaign.world.terms import Facility
from fracas.rulesets.fan_council.rules.terms import Interdicted

#: FC-101
HPG_RANGE, IC_RANGE, DAMAGED_RANGE = 2, 4, 1
TERRA = "(terra)"


class Network:
    """Each faction's ICs are one network, and so is the Terra hex (FC-R105)."""

    def __init__(self, world: World, hexes: Mapping[str, Hex] | None = None) -> None:
        self._silenced = {name for name in world.factions if world.is_interdicted(name)}
        hexes = world.hexes if hexes is None else hexes
        stations = [(name, hex.owner) for name, hex in hexes.items() if hex.owner and hex.working(Facility.IC)]
        self._peers = _peers(world.grid, stations + ([(world.terra, TERRA)] if world.terra else []))

    def links(self, one: str, other: str, *, despite: Collection[str] = ()) -> bool:
        """IC to IC, or through one other network (FC-103). An interdicted faction links nothing (FC-R104)."""
        silenced = self._silenced.difference(despite)
        if one in silenced or other in silenced:
            return False
        ours, theirs = self._peers.get(one, set()), self._peers.get(other, set())
        return other in ours or bool((ours & theirs) - silenced)


def _peers(grid: HexGrid, stations: list[tuple[str, str]]) -> dict[str, set[str]]:
    """Stations are sorted into squares one range wide, so that each is measured only against those nearby."""
    squares: dict[tuple[int, int], list[tuple[str, str]]] = {}
    peers: dict[str, set[str]] = {}
    for name, owner in stations:
        column, row = (number // IC_RANGE for number in position(name))
        for square in ((column + across, row + down) for across in (-1, 0, 1) for down in (-1, 0, 1)):
            for other, theirs in squares.get(square, ()):
                if theirs != owner and grid.distance(name, other) <= IC_RANGE:
                    peers.setdefault(owner, set()).add(theirs)
                    peers.setdefault(theirs, set()).add(owner)
        squares.setdefault((column, row), []).append((name, owner))
    return peers


def hpg_range(hex: Hex) -> int:
    """FC-101."""
    if hex.working(Facility.IC):
        return IC_RANGE
    return hex.working(Facility.HPG) and (DAMAGED_RANGE if hex.hpg_damaged else HPG_RANGE)


def handicap(world: World, network: Network, spy: str, target: str | None) -> Interdicted:
    """FC-63 as the campaign stands. A cut link counts as the target's interdiction (FC-103, FC-R111)."""
    own, theirs = world.is_interdicted(spy), False
    if target is None or target == spy or target not in world.factions:
        own = own and target is not None and target != spy
    else:
        # The provider may waive the -2 (FC-105). A link that only an interdiction cuts is not counted twice.
        interdicted = world.is_interdicted(target) and spy not in world.factions[target].waived_for
        theirs = interdicted or not (network.links(spy, target, despite=(spy, target)) or world.is_pirate(target))
    if own:
        return Interdicted.BOTH if theirs else Interdicted.SELF
    return Interdicted.TARGET if theirs else Interdicted.NONE


class Barrier(NamedTuple):
    """What stands in the way."""

    rule: str
    cause: str


class Routes:
    """Each question gives the first barrier, or None if the way is open.

    With a seat it answers from that seat's map, so that refusing an order gives nothing away.
    """

    def __init__(self, world: World, seat: str | None = None) -> None:
        self.world, self._seat = world, seat

    @cached_property
    def network(self) -> Network:
        """As it stands when first asked for."""
        return Network(self.world)

    def _at(self, name: str) -> Hex:
        return self.world.seen_by(self._seat, name)

    def blockader(self, faction: str | None, name: str) -> str | None:
        """Who seals the hex against this faction. A blockade opens to no other faction, not even an ally (FC-28)."""
        blockader = self._at(name).blockade
        return None if blockader == faction else blockader

    def foreign_owner(self, faction: str, name: str) -> str | None:
        """Whose leave the faction needs to pass through the hex (FC-110, FC-111)."""
        owner = self._at(name).owner
        return None if owner == faction else owner

    def blockade_on(self, faction: str | None, hexes: Iterable[str]) -> Barrier | None:
        """Nothing moves in, out or through (FC-28). A force may still roll to get by: see `rules.war.movement`."""
        for name in hexes:
            if blockader := self.blockader(faction, name):
                return Barrier("FC-28", f"{blockader} blockades {name}")
        return None

    def hostile_space_on(self, faction: str, hexes: Iterable[str]) -> Barrier | None:
        """For a force that may make no hostile movement (FC-110)."""
        for name in hexes:
            if (owner := self.foreign_owner(faction, name)) and not self.world.are_friends(faction, owner):
                return Barrier("FC-110", f"{name} is {possessive(owner)}, and this order allows no hostile movement")
        return None

    def for_patrol(self, faction: str, start: str, end: str) -> Barrier | None:
        """A patrol comes and goes between its two hexes undeclared, so both must be open to it (FC-R121)."""
        return self.hostile_space_on(faction, (start, end)) or self.blockade_on(faction, (start, end))

    def flight_plan(self, faction: str, start: str, end: str) -> tuple[str, ...]:
        """A shortest way, by choice round blockades and others' space."""
        grid, barred_by = self.world.grid, (self.blockader, self.foreign_owner)
        return grid.route(start, end, lambda name: any(bars(faction, name) for bars in barred_by))

    def for_signal(self, *hexes: str) -> Barrier | None:
        """Worlds work together only while each has HPG service (FC-102, FC-105)."""
        for name in hexes:
            if self.world.is_interdicted(owner := self.world.at(name).owner):
                return Barrier("FC-105", f"{owner} is interdicted, so {name} has no HPG service")
            if not self.world.is_connected(name):
                return Barrier("FC-102", f"{name} has no working HPG")
        return None

    def isolation(self, faction: str | None, name: str) -> Barrier | None:
        """Why a world can neither send work to others nor take theirs (FC-R130)."""
        return self.blockade_on(faction, [name]) or self.for_signal(name)

    def for_message(self, sender: str, receiver: str) -> Barrier | None:
        """Words, offers and RP between nations (FC-103, FC-R104)."""
        for name in sender, receiver:
            if self.world.is_interdicted(name):
                return Barrier("FC-105", f"{name} is interdicted")
        if not self.network.links(sender, receiver):
            return Barrier("FC-103", f"no IC link joins {sender} and {receiver}")
        return None


class Production:
    """Worlds pool their output. One that is isolated has only its own."""

    def __init__(self, routes: Routes, faction: str) -> None:
        industry, worlds, factories = routes.world.options.industry, Counter[str](), Counter[str]()
        self._source: dict[str, str] = {}
        for name, place in routes.world.territory(faction).items():
            self._source[name] = source = name if routes.isolation(faction, name) else "pool"
            worlds[source] += bool(place.world)
            factories[source] += place.working(Facility.MF) + place.working(Facility.SY)
        self._left = {key: industry.world_fp * worlds[key] + industry.factory_fp * factories[key] for key in worlds}

    def left_for(self, name: str) -> Fraction:
        return self._left[self._source[name]]

    def use(self, name: str, fp: Fraction) -> None:
        self._left[self._source[name]] -= fp
