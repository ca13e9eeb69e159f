"""The scenario for a next fight, between the ships that are still flying."""

from itertools import combinations
from typing import Any

from fracas.engine import Position
from fracas.rulesets.expanse.scenario import Scenario, ShipSpec
from fracas.rulesets.expanse.standing import band_between, hull_category, is_active, lock_on
from fracas.rulesets.expanse.state import Attack, Fleet, Ship
from fracas.rulesets.expanse.terms import FLIGHT_TIME, REACTOR, SIZES, Band, Status

_FLYING = Status.ACTIVE, Status.ESCAPED, Status.NOT_ARRIVED


def next_scenario(p: Position, scenario: Scenario, fleet: Fleet, rounds: int) -> dict[str, Any]:
    """Damage, ammo, wounds, ranges, locks and torpedoes carry over. Orders were for the last fight, and do not."""
    left = [ship for ship in fleet.ships.values() if p[ship.status] in _FLYING]
    data = scenario.model_dump(mode="json", exclude_defaults=True, exclude={"ships", "ranges"})
    for one, other in combinations(left, 2):
        if (band := band_between(p, one, other)) != scenario.range:
            data.setdefault("ranges", {}).setdefault(one.name, {})[other.name] = str(band)
    return data | {"ships": {ship.name: _ship(p, ship, scenario.ships[ship.name], rounds) for ship in left}}


def _ship(p: Position, ship: Ship, spec: ShipSpec, rounds: int) -> dict[str, Any]:
    lock = lock_on(p, ship)
    changed = {
        "losses": {str(kind): p[stacks] for kind, stacks in ship.losses.items() if p[stacks]},
        "offline": [name for name in ship.weapons if name in p[ship.weapons_offline]]
        + [REACTOR] * p[ship.reactor_offline],
        "repair_progress": p[ship.repair_progress],
        "in_flight": [_torpedo(attack) for attack in p[ship.attacks] if attack.launched],
        "holding": {"ship": lock.held, "weapon": lock.grappler} if lock and lock.holder == ship.name else None,
        "arrives": None if is_active(p, ship) or ship.arrives <= rounds else ship.arrives - rounds,
    }
    data = spec.model_dump(mode="json", exclude_defaults=True, exclude={"orders", *changed})
    if (hull := hull_category(p, ship)) != ship.hull:
        data["hull"] = str(SIZES[max(0, hull)])
    for name, weapon in ship.weapons.items():
        if weapon.ammo:
            data["weapons"][name]["ammo"] = p[weapon.ammo]
    for person in ship.crew:
        data["crew"][person.name] |= {"fortune": p[person.fortune], "condition": str(p[person.condition])}
    return data | {key: value for key, value in changed.items() if value}


def _torpedo(attack: Attack) -> dict[str, Any]:
    """A torpedo that was being outrun goes back on a timetable, and arrives at once."""
    launched = Band.LONG if attack.launched == Band.LONG else Band.MEDIUM
    arrives = 1 if attack.lead is not None else FLIGHT_TIME[launched] + 1 - max(1, attack.flown)
    aim = {key: str(value) for key, value in (("loss", attack.loss), ("system", attack.system)) if value}
    return {"weapon": attack.weapon, "at": attack.at, "launched": str(launched), "arrives": arrives, **aim}
