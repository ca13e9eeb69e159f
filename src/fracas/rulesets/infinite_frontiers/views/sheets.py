"""Units, weapons, the sums of a short form and the state of a game, as sheets to read."""

from collections.abc import Iterable, Mapping

from fracas.engine import Block, Note, Position, Sheet, counted
from fracas.rulesets.infinite_frontiers.rules.attack import attack_pool, attack_roll
from fracas.rulesets.infinite_frontiers.rules.damage import blow_of
from fracas.rulesets.infinite_frontiers.rules.game import Game, Side, on_table
from fracas.rulesets.infinite_frontiers.rules.morale import morale_difficulty, morale_pool
from fracas.rulesets.infinite_frontiers.rules.movement import place_of
from fracas.rulesets.infinite_frontiers.rules.off_table import Firing, standing_marks
from fracas.rulesets.infinite_frontiers.rules.pools import chances_of
from fracas.rulesets.infinite_frontiers.rules.squads import ap_of
from fracas.rulesets.infinite_frontiers.rules.state import NOBODY, Nerve, Unit, Weapon

_ATTRIBUTES = "Mind/Body/Spirit"


def attributes(p: Position, unit: Unit) -> str:
    left = "/".join(map(str, p[unit.attributes]))
    return left if p[unit.attributes] == unit.full else f"{left} of {'/'.join(map(str, unit.full))}"


def stances(p: Position, unit: Unit) -> list[str]:
    return [stance for stance, part in (("in cover", unit.in_cover), ("overwatch", unit.on_overwatch)) if p[part]]


def _carried(p: Position, unit: Unit) -> str:
    """The weapon in hand, with the others in brackets."""
    others = [name for name in unit.weapons if name != p[unit.in_hand]]
    return (p[unit.in_hand] or "unarmed") + (f" ({', '.join(others)})" if others else "")


def _skills(unit: Unit) -> str:
    return "; ".join(filter(None, map(_rated, (unit.talents, unit.specializations))))


def _rated(ratings: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {points}" for name, points in ratings.items() if points)


def profiles(p: Position, title: str, units: Iterable[Unit]) -> Sheet:
    rows = [(u.name, attributes(p, u), str(u.armor), _skills(u), _carried(p, u), str(p[u.state])) for u in units]
    return Sheet(title, ("Unit", _ATTRIBUTES, "Armor", "Skills", "Weapons", "State"), tuple(rows))


def _shared_skills(units: Iterable[Unit]) -> list[Sheet]:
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
    return Sheet(title, ("Unit", "State", _ATTRIBUTES, "Morale", "Attacks", "Hits", "Damage", "Kills"), tuple(rows))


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


def situation(p: Position, game: Game) -> list[Block]:
    """Only orders are secret, and they are not shown, so all seats see the same."""
    units, forces = game.units.values(), (_force(p, game, side) for side in game.sides.values())
    return [*forces, *_objectives(p, game), *_shared_skills(units), *weapons(units)]


def _force(p: Position, game: Game, side: Side) -> Sheet:
    columns = ("Unit", "At", "AP", _ATTRIBUTES, "Armor", "Weapons", "State")
    rows = [_row(p, game, unit) for unit in on_table(p, game.units.values()) if unit.side == side.name]
    return Sheet(f"{side.name}: {counted(len(rows), 'unit')}, {p[side.vp]} VP", columns, tuple(rows))


def _row(p: Position, game: Game, unit: Unit) -> tuple[str, ...]:
    ap = f"{p[ap_of(p, game, unit)]}{', to act' if p[unit.rank] else ''}"
    follows = [f"follows {leader}"] if (leader := p[unit.leader]) else []
    state = ", ".join([str(p[unit.state]), *stances(p, unit), *follows])
    place, carried = place_of(game.figure(p, unit)), _carried(p, unit)
    return unit.name, place, ap, attributes(p, unit), str(unit.armor), carried, state


def _objectives(p: Position, game: Game) -> list[Sheet]:
    rows = [
        (name, str(goal.kind), place_of(game.marker(p, goal)), str(goal.vp), p[goal.carrier] or p[goal.holder])
        for name, goal in game.objectives.items()
    ]
    return [Sheet("Objectives", ("Objective", "Kind", "At", "VP", "Holder"), tuple(rows))] if rows else []


def result(p: Position, game: Game) -> list[Block]:
    verdict = "No winner" if p[game.winner] == NOBODY else f"Winner: {p[game.winner]}"
    rows = [
        (name, str(p[side.vp]), f"{len(on_table(p, side.units))} of {len(side.units)}", str(p[side.bonus_ap]))
        for name, side in game.sides.items()
    ]
    return [
        Note(f"{verdict}, after {counted(p[game.round], 'round')}."),
        Sheet("Sides", ("Side", "VP", "Units left", "Bonus AP"), tuple(rows)),
        *_objectives(p, game),
        *(outcome(p, side.units, name) for name, side in game.sides.items()),
    ]
