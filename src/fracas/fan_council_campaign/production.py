"""What a faction's worlds can do together in a turn, and what one must do alone (FC-102, FC-R113, FC-R130)."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from fracas.fan_council_campaign.orders import Order, Project
from fracas.fan_council_campaign.pieces import Hex
from fracas.fan_council_campaign.routes import Barrier, Routes
from fracas.fan_council_campaign.terms import Facility
from fracas.fan_council_campaign.values import ZERO
from fracas.fan_council_campaign.world import World

_POOL = "pool"


def isolation(routes: Routes, faction: str | None, name: str) -> Barrier | None:
    """Why a world can neither send work to others nor take theirs."""
    return routes.blockade_on(faction, [name]) or routes.for_signal(name)


class Production:
    """Worlds pool their output. One that is isolated has only its own."""

    def __init__(self, world: World, routes: Routes, faction: str, territory: Mapping[str, Hex]) -> None:
        industry = world.options.industry
        self._source = {name: name if isolation(routes, faction, name) else _POOL for name in territory}
        self._left = dict.fromkeys(self._source.values(), ZERO)
        for name, place in territory.items():
            factories = place.working(Facility.MF) + place.working(Facility.SY)
            self._left[self._source[name]] += industry.world_fp * bool(place.world) + industry.factory_fp * factories

    def left_for(self, name: str) -> Fraction:
        return self._left[self._source[name]]

    def use(self, name: str, fp: Fraction) -> None:
        self._left[self._source[name]] -= fp


def barrier_to_research(
    routes: Routes, territory: Mapping[str, Hex], order: Order, partners: Sequence[str]
) -> Barrier | None:
    """An isolated PF works with none of this turn's `partners`, and takes over no project from another PF."""
    begun_at = [name for name, place in territory.items() if place.project == order.item]
    if partners or (begun_at and order.facility not in begun_at):
        sites = (order.facility, *partners)
        return next(filter(None, (isolation(routes, order.faction, name) for name in sites)), None)
    return None


def barrier_to_samples(routes: Routes, order: Order) -> Barrier | None:
    """Identify Agent carries samples from the outbreak to the PF (FC-124)."""
    travels = order.kind == Project.IDENTIFY_AGENT and order.hex != order.facility
    return routes.blockade_on(order.faction, (order.hex, order.facility)) if travels else None
