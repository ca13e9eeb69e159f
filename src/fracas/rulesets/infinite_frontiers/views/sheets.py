"""Units and weapons as tables to read, with or without a table to play on."""

from collections.abc import Iterable, Mapping

from fracas.engine import Position, Sheet
from fracas.rulesets.infinite_frontiers.rules.state import Nerve, Unit, Weapon

ATTRIBUTES = "Mind/Body/Spirit"


def attributes(p: Position, unit: Unit) -> str:
    left = "/".join(map(str, p[unit.attributes]))
    return left if p[unit.attributes] == unit.full else f"{left} of {'/'.join(map(str, unit.full))}"


def carried(p: Position, unit: Unit) -> str:
    """The weapon in hand, with the others in brackets."""
    others = [name for name in unit.weapons if name != p[unit.in_hand]]
    return (p[unit.in_hand] or "unarmed") + (f" ({', '.join(others)})" if others else "")


def _skills(unit: Unit) -> str:
    return "; ".join(filter(None, map(_rated, (unit.talents, unit.specializations))))


def _rated(ratings: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {points}" for name, points in ratings.items() if points)


def profiles(p: Position, title: str, units: Iterable[Unit]) -> Sheet:
    rows = [(u.name, attributes(p, u), str(u.armor), _skills(u), carried(p, u), str(p[u.state])) for u in units]
    return Sheet(title, ("Unit", ATTRIBUTES, "Armor", "Skills", "Weapons", "State"), tuple(rows))


def skills(units: Iterable[Unit]) -> list[Sheet]:
    """Units with the same Talents and Specializations share a row."""
    alike: dict[str, list[str]] = {}
    for unit in units:
        alike.setdefault(_skills(unit), []).append(unit.name)
    rows = [(", ".join(names), shared) for shared, names in alike.items() if shared]
    return [Sheet("Skills", ("Units", "Talents; Specializations"), tuple(rows))] if rows else []


def weapons(units: Iterable[Unit]) -> list[Sheet]:
    in_use = dict.fromkeys(weapon for unit in units for weapon in unit.weapons.values())
    rows = [(w.name, str(w.damage), str(w.range), str(w.shots), str(w.apen), str(w.ap_cost), _pool(w)) for w in in_use]
    return [Sheet("Weapons", ("Weapon", "Damage", "Range", "Shots", "APen", "AP", "Pool"), tuple(rows))] if rows else []


def _pool(weapon: Weapon) -> str:
    sources = " + ".join(filter(None, (weapon.attribute.capitalize(), weapon.talent, weapon.type)))
    return sources + (", indirect" if weapon.indirect else "")


def outcome(p: Position, units: Iterable[Unit], title: str = "Outcome") -> Sheet:
    rows = [
        (
            unit.name,
            str(p[unit.state]),
            attributes(p, unit),
            "" if p[unit.morale] is Nerve.NONE else p[unit.morale].replace("-", " "),
            *(str(p[tally]) for tally in unit.score),
        )
        for unit in units
    ]
    return Sheet(title, ("Unit", "State", ATTRIBUTES, "Morale", "Attacks", "Hits", "Damage", "Kills"), tuple(rows))
