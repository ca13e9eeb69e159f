"""Units and weapons as tables to read, with or without a table to play on."""

from collections.abc import Iterable, Mapping

from fracas.engine import Block, Note, Position, Sheet
from fracas.rulesets.infinite_frontiers.rules.attack import attack_pool, attack_roll
from fracas.rulesets.infinite_frontiers.rules.damage import blow_of
from fracas.rulesets.infinite_frontiers.rules.morale import morale_difficulty, morale_pool
from fracas.rulesets.infinite_frontiers.rules.off_table import Firing, standing_marks
from fracas.rulesets.infinite_frontiers.rules.pools import chances_of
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


def attack_sums(p: Position, firing: Firing) -> list[Block]:
    attacker, weapon, rows = firing.attacker, firing.weapon, []
    for mark in standing_marks(p, firing):
        chance = chances_of(attack_roll(p, attacker, weapon, mark))(mark.difficulty.total)
        wounds = blow_of(p, attacker, weapon, mark.unit, mark.readings).wounds
        rows.append((mark.unit.name, str(mark.difficulty), f"{chance:.1%}", str(wounds)))
    pool = f"{attack_pool(p, attacker, weapon)}{', before effects' * attacker.has_effects}"
    return [
        Sheet("Targets", ("Target", "Difficulty", "Hit, if alone", "Damage a hit"), tuple(rows)),
        Note(f"{attacker.name} attacks with its {weapon.name} and a pool of {pool}."),
    ]


def morale_sums(p: Position, unit: Unit, fallen: int) -> Note:
    pool = f"{morale_pool(p, unit)}{', before effects' * unit.has_effects}"
    return Note(f"{unit.name} checks morale at difficulty {morale_difficulty(p, unit, fallen)} with a pool of {pool}.")
