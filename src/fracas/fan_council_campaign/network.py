"""The HPG network: who can talk to whom (FC-101, FC-103, FC-R105)."""

from collections.abc import Collection, Mapping

from fracas.fan_council_campaign.hexes import Grid, place
from fracas.fan_council_campaign.pieces import Hex
from fracas.fan_council_campaign.terms import Facility
from fracas.fan_council_campaign.world import World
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


def _peers(grid: Grid, stations: list[tuple[str, str]]) -> dict[str, set[str]]:
    """Stations are sorted into squares one range wide, so that each is measured only against those nearby."""
    squares: dict[tuple[int, int], list[tuple[str, str]]] = {}
    peers: dict[str, set[str]] = {}
    for name, owner in stations:
        column, row = (number // IC_RANGE for number in place(name))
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
