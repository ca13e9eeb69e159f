"""The scenario for a next battle: all but the defeated, with their wounds and no orders."""

from typing import Any

from fracas.engine import Position, carried_over
from fracas.rulesets.infinite_frontiers.rules.state import Unit, UnitState, is_present
from fracas.rulesets.infinite_frontiers.scenario.forces import Forces


def living(p: Position, forces: Forces) -> list[Unit]:
    return [unit for unit in forces.units.values() if p[unit.state] is not UnitState.DEFEATED]


def survivors(p: Position, forces: Forces) -> dict[str, Any]:
    units = {unit.name: _unit(p, unit, forces) for unit in living(p, forces)}
    return carried_over(forces.scenario, "roster", "profiles", "sides") | {"units": units}


def _unit(p: Position, unit: Unit, forces: Forces) -> dict[str, Any]:
    """One that fled has had time to rally."""
    return carried_over(
        forces.entries[unit.name].model,
        *("profile", "squad", "initiative", "plan", "react", "statuses"),
        **unit.effects.as_written(p),
        wounds={name: points for name, points in unit.full.less(p[unit.attributes])._asdict().items() if points},
        state=p[unit.state] if is_present(p, unit) else UnitState.STEADY,
        weapons=sorted(unit.weapons, key=lambda name: name != p[unit.in_hand]),
    )
