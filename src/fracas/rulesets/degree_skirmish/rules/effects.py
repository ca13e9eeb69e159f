"""How traits and house rules reach a skirmish (DS-R27). `rules-effects.toml` lists what they can name."""

from collections.abc import Iterable, Mapping
from functools import partial

from fracas.engine import EVERYONE, Audience, Board, Carrier, EffectHooks, Position, only
from fracas.rulesets.degree_skirmish.rules.environment import harm_by_effect
from fracas.rulesets.degree_skirmish.rules.knowledge import OUTSIDE
from fracas.rulesets.degree_skirmish.rules.maps import MapKind
from fracas.rulesets.degree_skirmish.rules.points import spend
from fracas.rulesets.degree_skirmish.rules.state import Site, Unit, Weapon, World, standing_at, whereabouts
from fracas.rulesets.degree_skirmish.rules.telling import seats_knowing
from fracas.rulesets.degree_skirmish.rules.terms import ACTIVE, Flavor


class SkirmishHooks(EffectHooks):
    def __init__(self, world: World) -> None:
        self._world = world

    def carriers(self) -> Iterable[Carrier]:
        for unit in self._world.units.values():
            yield unit
            yield from unit.build.weapons.values()
        yield from self._world.setting.sites.values()

    def readings(self, carrier: Unit | Weapon | Site) -> Mapping[str, object]:
        if not isinstance(carrier, Unit):
            return {"range": carrier.reach} if isinstance(carrier, Weapon) else {}
        return {
            "wet": carrier.wet,
            "mechanized": carrier.build.mechanized,
            "aboard": lambda p: p[carrier.aboard] or "",
            "location": partial(self._location, carrier),
        }

    def _location(self, unit: Unit, p: Position) -> int | str:
        """A number on a line and a word elsewhere, even before it is placed, so that conditions can compare it."""
        space, spot = self._world.map.initial, whereabouts(p, self._world, unit)
        if space.kind is MapKind.LINE:
            return spot.x if spot else 0
        return space.label(spot) if spot else "none"

    def is_present(self, p: Position, unit: Unit) -> bool:
        return p[unit.status] is ACTIVE and whereabouts(p, self._world, unit) is not None

    def places_of(self, p: Position, unit: Unit) -> Iterable[Carrier]:
        spot, sites = standing_at(p, unit), self._world.setting.sites
        return [sites[spot]] if spot and spot in sites else []

    def audience(self, p: Position, carrier: Unit | Weapon | Site) -> Audience:
        if isinstance(carrier, Site):
            return only() if carrier.is_secret else EVERYONE
        unit = self._world.units[str(carrier.effects.path[1])]
        return only(*seats_knowing(p, self._world, unit, OUTSIDE))

    def seat_of(self, unit: Unit) -> str:
        return unit.seat

    def can_pay(self, p: Position, unit: Unit, cost: str, amount: int) -> bool:
        return p[unit.ops].vanilla + p[unit.ops].entangled >= amount

    def pay(self, t: Board, unit: Unit, cost: str, amount: int) -> None:
        """The one cost is OPs of the kinds that fit anything."""
        t[unit.ops] = spend(t[unit.ops], Flavor.ENTANGLED, amount)

    def inflict(self, t: Board, unit: Unit, harm: str, amount: int) -> None:
        harm_by_effect(t, self._world, unit, harm, amount)
