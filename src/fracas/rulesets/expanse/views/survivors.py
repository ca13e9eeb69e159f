"""The scenario for a next fight, between the ships that were not destroyed."""

from itertools import combinations
from typing import Any

from fracas.engine import Position, carried_over
from fracas.rulesets.expanse.rules.standing import (
    ANYBODY,
    active_enemies,
    band_between,
    hull_category,
    is_active,
    is_hidden_from,
    lock_on,
)
from fracas.rulesets.expanse.rules.state import Attack, Fleet, Ship
from fracas.rulesets.expanse.rules.terms import REACTOR, SIZES, Band, Status
from fracas.rulesets.expanse.scenario.fields import Scenario, ShipSpec

FLYING = Status.ACTIVE, Status.ESCAPED, Status.NOT_ARRIVED, Status.UNDETECTED


def survivors(p: Position, scenario: Scenario, fleet: Fleet, rounds: int) -> dict[str, Any]:
    """Damage, ammo, wounds, ranges, locks, leads and torpedoes carry over. Orders do not."""
    left = [ship for ship in fleet.ships.values() if p[ship.status] != Status.DESTROYED]
    ranges: dict[str, dict[str, Band]] = {}
    for one, other in combinations(left, 2):
        if (band := band_between(p, one, other)) != scenario.range:
            ranges.setdefault(one.name, {})[other.name] = band
    ships = {ship.name: _ship(p, ship, scenario.ships[ship.name], rounds) for ship in left}
    return carried_over(scenario, ranges=ranges, ships=ships)


def _ship(p: Position, ship: Ship, spec: ShipSpec, rounds: int) -> dict[str, Any]:
    lock, hull = lock_on(p, ship), hull_category(p, ship)
    offline = [name for name in ship.weapons if name in p[ship.weapons_offline]]
    return carried_over(
        spec,
        "orders",
        "statuses",
        **ship.effects.as_written(p),
        status=None if p[ship.status] in FLYING else p[ship.status],
        hull=spec.hull if hull == ship.hull else SIZES[max(0, hull)],
        weapons={
            name: carried_over(spec.weapons[name], ammo=p[weapon.ammo] if weapon.ammo else None)
            for name, weapon in ship.weapons.items()
        },
        crew={
            person.name: carried_over(spec.crew[person.name], fortune=p[person.fortune], condition=p[person.condition])
            for person in ship.crew
        },
        losses={kind: p[stacks] for kind, stacks in ship.losses.items() if p[stacks]},
        offline=offline + [REACTOR] * p[ship.reactor_offline],
        repair_progress=p[ship.repair_progress] or None,
        in_flight=[_torpedo(attack) for attack in p[ship.attacks] if attack.flown],
        leads=_leads(p, ship) if is_active(p, ship) and not lock else None,
        holding={"ship": lock.held, "weapon": lock.grappler} if lock and lock.holder == ship.name else None,
        undetected=is_hidden_from(p, ship, ANYBODY) or None,
        arrives=ship.arrives - rounds if ship.arrives > rounds else None,
    )


def _leads(p: Position, ship: Ship) -> dict[str, int]:
    chases = {enemy.name: p[ship.pairs[enemy.name].chase] for enemy in active_enemies(p, ship)}
    return {name: chase.lead for name, chase in chases.items() if chase and ship.name in chase.fleeing}


def _torpedo(attack: Attack) -> dict[str, Any]:
    due = {"lead": attack.lead} if attack.lead else {"arrives": attack.rounds_to_go + 1}
    aim = {key: str(value) for key, value in (("loss", attack.loss), ("system", attack.system)) if value}
    return {"weapon": attack.weapon, "at": attack.at, "launched": str(attack.launched), **due, **aim}
