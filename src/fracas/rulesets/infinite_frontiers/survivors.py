"""The scenario for a next battle: those who are left, with their wounds and no orders."""

from typing import TYPE_CHECKING, Any

from fracas.engine import Position
from fracas.rulesets.infinite_frontiers.forces import Forces
from fracas.rulesets.infinite_frontiers.state import Unit, is_present

if TYPE_CHECKING:
    from fracas.rulesets.infinite_frontiers.game import Game

_NOT_CARRIED_OVER = {"profile", "squad", "initiative", "plan", "react"}


def _survivors(p: Position, forces: Forces) -> dict[str, Any]:
    data = forces.scenario.model_dump(
        mode="json", exclude_defaults=True, exclude={"roster", "profiles", "units", "sides"}
    )
    left = {name: _unit(p, unit, forces) for name, unit in forces.units.items() if is_present(p, unit)}
    return data | {"ruleset": "infinite-frontiers", "units": left}


def _unit(p: Position, unit: Unit, forces: Forces) -> dict[str, Any]:
    data = forces.entries[unit.name].model.model_dump(mode="json", exclude_defaults=True, exclude=_NOT_CARRIED_OVER)
    wounds = {name: points for name, points in unit.full.less(p[unit.attributes])._asdict().items() if points}
    weapons = sorted(unit.weapons, key=lambda name: name != p[unit.in_hand])
    return data | {"wounds": wounds, "state": str(p[unit.state]), "weapons": weapons}


def survivors_of_short_form(p: Position, forces: Forces) -> dict[str, Any]:
    data = _survivors(p, forces)
    if attack := data.get("attack"):
        attack["targets"] = [target for target in attack["targets"] if target["unit"] in data["units"]]
    return data


def survivors_on_table(p: Position, game: "Game", forces: Forces, squads: dict[str, list[str]]) -> dict[str, Any]:
    """Everybody stands where it stood, and items lie where they were carried to."""
    data = _survivors(p, forces)
    for name, unit in data["units"].items():
        unit |= {"at": list(p[game.units[name].at]), "squad": squads[name]}
    for name, objective in game.objectives.items():
        data["objectives"][name]["at"] = list(game.marker(p, objective)[:2])
    return data
