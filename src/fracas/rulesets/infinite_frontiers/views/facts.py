"""The facts that a battle ends in, and those that odds lead with."""

from collections.abc import Iterable
from functools import partial
from operator import attrgetter
from typing import Any

from fracas.engine import Fact, Headline, Part, Position, fact_of
from fracas.rulesets.infinite_frontiers.rules.game import Game
from fracas.rulesets.infinite_frontiers.rules.off_table import Firing, Workings
from fracas.rulesets.infinite_frontiers.rules.squads import followers
from fracas.rulesets.infinite_frontiers.rules.state import NOBODY, Unit, Weapon, is_present
from fracas.rulesets.infinite_frontiers.scenario.forces import Forces

_LEFT = ("mind", "body", "spirit", "hp")


def _by_name(*parts: Part[Any]) -> dict[str, Fact]:
    return {part.name: fact_of(part) for part in parts}


def _of_forces(units: Iterable[Unit], weapons: Iterable[Weapon]) -> dict[str, Fact]:
    """Those that exist with or without a table."""
    facts: dict[str, Fact] = {}
    for unit in units:
        facts |= {f"units.{unit.name}.{name}": fact_of(unit.attributes, attrgetter(name)) for name in _LEFT}
        facts |= _by_name(unit.state, unit.morale, *unit.score)
    return facts | _by_name(*(tally for weapon in weapons for tally in weapon.score))


def on_a_table(game: Game, weapons: Iterable[Weapon]) -> dict[str, Fact]:
    holders = [objective.holder for objective in game.objectives.values()]
    facts = {"winner": fact_of(game.winner), "rounds": fact_of(game.round)} | _by_name(*holders)
    for name, side in game.sides.items():
        facts |= _by_name(side.vp, side.bonus_ap)
        facts |= {f"sides.{name}.units": partial(_left, side.units), f"sides.{name}.hp": partial(_hp_left, side.units)}
    for name, unit in game.units.items():
        facts |= _of_forces([unit], ())
        facts |= {f"units.{name}.{axis}": partial(_coordinate, game, unit, axis) for axis in "xyz"}
        facts |= _by_name(unit.initiative, unit.ap_spent, unit.reactions)
        facts[f"units.{name}.squad"] = partial(_squad, game, unit)
    return facts | _of_forces((), weapons)


def off_table(forces: Forces, workings: Workings) -> dict[str, Fact]:
    sums = _by_name(workings.pool, workings.successes, *dict(workings.difficulties).values())
    return {"winner": lambda p: NOBODY, **_of_forces(forces.units.values(), forces.weapons.values()), **sums}


def headlines(game: Game) -> list[Headline]:
    found = [Headline("winner", "Winner")]
    for side in game.sides:
        found += [Headline(f"sides.{side}.vp", f"VP of {side}"), Headline(f"sides.{side}.units", f"{side} left")]
    return found + [Headline(f"objectives.{name}.holder", f"Who has {name}") for name in game.objectives]


def attack_headlines(firing: Firing, repeat: int) -> list[Headline]:
    attacks, hits, damage, _ = firing.attacker.score
    found = [Headline(hits.name, "Hits"), Headline(damage.name, "Damage")]
    if repeat > 1:
        found.append(Headline(attacks.name, "Attacks made"))
    return found + [Headline(unit.state.name, f"State of {unit.name}") for unit, *_ in firing.targets]


def _left(units: Iterable[Unit], p: Position) -> int:
    return sum(is_present(p, unit) for unit in units)


def _hp_left(units: Iterable[Unit], p: Position) -> int:
    return sum(p[unit.attributes].hp for unit in units if is_present(p, unit))


def _coordinate(game: Game, unit: Unit, axis: str, p: Position) -> float:
    return round(float(getattr(game.figure(p, unit), axis)), 2)


def _squad(game: Game, unit: Unit, p: Position) -> str:
    return unit.name if followers(p, game, unit) else p[unit.leader] or NOBODY
