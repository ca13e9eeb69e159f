"""How traits and house rules reach a fleet. `rules-effects.toml` lists what they can name."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from fracas.engine import Audience, Board, Carrier, EffectHooks, Position
from fracas.rulesets.expanse.rules.crew import standing_crew
from fracas.rulesets.expanse.rules.losses import take_conditions, take_serious_loss
from fracas.rulesets.expanse.rules.standing import audience_of, band_between, is_active, working_systems
from fracas.rulesets.expanse.rules.state import Fleet, Person, Ship


class FleetHooks(EffectHooks):
    def __init__(self, fleet: Fleet) -> None:
        self._fleet = fleet

    def carriers(self) -> Iterator[Carrier]:
        for ship in self._fleet.ships.values():
            yield ship
            yield from ship.weapons.values()
            yield from ship.crew

    def readings(self, carrier: Carrier) -> Mapping[str, object]:
        return {"role": tuple(map(str, carrier.roles))} if isinstance(carrier, Person) else {}

    def relations(self) -> Mapping[str, Callable[[Position, Any, Any], object]]:
        return {"range": band_between}

    def audience(self, p: Position, carrier: Carrier) -> Audience:
        return audience_of(p, self._fleet.ships[str(carrier.effects.path[1])])

    def is_present(self, p: Position, ship: Ship) -> bool:
        return is_active(p, ship)

    def can_pay(self, p: Position, ship: Ship, cost: str, amount: int) -> bool:
        return any(p[person.fortune] >= amount for person in standing_crew(p, ship))

    def pay(self, t: Board, ship: Ship, cost: str, amount: int) -> None:
        """The one cost is Fortune, and whoever has most of it pays."""
        payer = max(standing_crew(t, ship), key=lambda person: t[person.fortune])
        t[payer.fortune] -= amount

    def inflict(self, t: Board, ship: Ship, harm: str, amount: int) -> None:
        if harm == "losses":
            take_conditions(t, ship, amount)
        else:
            for _ in range(min(amount, len(working_systems(t, ship)))):
                take_serious_loss(t, ship)
