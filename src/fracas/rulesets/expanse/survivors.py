"""The scenario for a next fight, between the ships that are still flying."""

from itertools import combinations
from typing import Any

from fracas.engine import Position, as_written
from fracas.rulesets.expanse.scenario import Scenario, ShipSpec
from fracas.rulesets.expanse.standing import active_enemies, band_between, hull_category, is_active, lock_on
from fracas.rulesets.expanse.state import Attack, Fleet, Ship
from fracas.rulesets.expanse.terms import FLIGHT_TIME, REACTOR, SIZES, Band, Status

_FLYING = Status.ACTIVE, Status.ESCAPED, Status.NOT_ARRIVED


def survivors(p: Position, scenario: Scenario, fleet: Fleet, rounds: int) -> dict[str, Any]:
    """Damage, ammo, wounds, ranges, locks, leads and torpedoes carry over. Orders do not."""
    left = [ship for ship in fleet.ships.values() if p[ship.status] in _FLYING]
    data = _without(as_written(scenario), "ships", "ranges")
    for one, other in combinations(left, 2):
        if (band := band_between(p, one, other)) != scenario.range:
            data.setdefault("ranges", {}).setdefault(one.name, {})[other.name] = str(band)
    return data | {"ships": {ship.name: _ship(p, ship, scenario.ships[ship.name], rounds) for ship in left}}


def _without(table: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in table.items() if key not in keys}


def _ship(p: Position, ship: Ship, spec: ShipSpec, rounds: int) -> dict[str, Any]:
    lock = lock_on(p, ship)
    changed = {
        "losses": {str(kind): p[stacks] for kind, stacks in ship.losses.items() if p[stacks]},
        "offline": [name for name in ship.weapons if name in p[ship.weapons_offline]]
        + [REACTOR] * p[ship.reactor_offline],
        "repair_progress": p[ship.repair_progress],
        "in_flight": [_torpedo(attack) for attack in p[ship.attacks] if attack.flown],
        "leads": {} if lock else _leads(p, ship),
        "holding": {"ship": lock.held, "weapon": lock.grappler} if lock and lock.holder == ship.name else None,
        "arrives": None if is_active(p, ship) or ship.arrives <= rounds else ship.arrives - rounds,
    }
    data = _without(as_written(spec), "orders", *changed)
    if (hull := hull_category(p, ship)) != ship.hull:
        data["hull"] = str(SIZES[max(0, hull)])
    for name, weapon in ship.weapons.items():
        if weapon.ammo:
            data["weapons"][name]["ammo"] = p[weapon.ammo]
    for person in ship.crew:
        data["crew"][person.name] |= {"fortune": p[person.fortune], "condition": str(p[person.condition])}
    return data | {key: value for key, value in changed.items() if value}


def _leads(p: Position, ship: Ship) -> dict[str, int]:
    chases = {enemy.name: p[ship.pair_with(enemy).chase] for enemy in active_enemies(p, ship)}
    return {name: chase.lead for name, chase in chases.items() if chase and ship.name in chase.fleeing}


def _torpedo(attack: Attack) -> dict[str, Any]:
    launched = attack.launched or Band.CLOSE
    due = {"lead": attack.lead} if attack.lead else {"arrives": FLIGHT_TIME[launched] + 1 - attack.flown}
    aim = {key: str(value) for key, value in (("loss", attack.loss), ("system", attack.system)) if value}
    return {"weapon": attack.weapon, "at": attack.at, "launched": str(launched), **due, **aim}
