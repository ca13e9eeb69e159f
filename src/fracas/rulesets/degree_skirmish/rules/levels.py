"""The mods on each kind of roll. The referee and the built-in player add them up in the same way."""

from functools import lru_cache

from fracas.engine import Position, query
from fracas.rulesets.degree_skirmish.rules.actions import Action
from fracas.rulesets.degree_skirmish.rules.knowledge import ALL, ALLY, NAME, OUTSIDE
from fracas.rulesets.degree_skirmish.rules.rolls import Level, Term, Terms, terms
from fracas.rulesets.degree_skirmish.rules.state import Setting, Unit, Weapon, World
from fracas.rulesets.degree_skirmish.rules.terms import SENSORS, Flavor, Footing, Mods
from fracas.rulesets.degree_skirmish.rules.terrain import ground
from fracas.rulesets.degree_skirmish.scenario.options import Defend, DefenseMods, Precision

_BLINDED = -2


@lru_cache(maxsize=1 << 12)
def standing_mods(flavor: Flavor, footing: Footing, natural: Mods, finds: Mods, given: Mods) -> Terms:
    """What a unit's position (DS-33), its location, its finds and the game master add to one kind of roll."""
    position = {Flavor.ATTACK: footing.offense, Flavor.DEFENSE: footing.defense}.get(flavor, 0)
    every = (
        Term(position, "position", OUTSIDE),
        Term(getattr(natural, flavor), "terrain", NAME),
        Term(getattr(finds, flavor), "finds", ALL),
        Term(getattr(given, flavor), "GM", ALLY),
    )
    return tuple(term for term in every if term.amount)


@lru_cache(maxsize=1 << 12)
def cover(setting: Setting, defense_mods: Terms, defensive_points: int) -> Terms:
    """What a target's defense mods take from an attack on it (DS-R3), and its Defend rolls if they are mods (DS-R4)."""
    options = setting.options
    mods = () if options.defense_mods is DefenseMods.ROLLS else defense_mods
    if options.defend is Defend.MOD and defensive_points:
        mods += (Term(defensive_points, "defending", OUTSIDE),)
    return tuple(Term(-term.amount, f"target's {term.reason}", term.needs) for term in mods)


def sensor_mod(points: int | None) -> int:
    """DS-16."""
    return 0 if points is None else points or _BLINDED


def skill_level(setting: Setting, unit: Unit, flavor: Flavor, mods: Terms, sensors: int | None) -> Level:
    """The level of a defense, recon or evasion, before anything is put into it."""
    if flavor is Flavor.DEFENSE and setting.options.defense_mods is DefenseMods.INCOMING:
        mods = ()
    if flavor is Flavor.RECON:
        mods += terms((sensor_mod(sensors), SENSORS))
    return Level(getattr(unit.spec, flavor), mods)


def against_friends(setting: Setting, weapon: Weapon) -> int:
    """What a precision weapon's degree loses against its own side (DS-50, DS-R21)."""
    if weapon.precision is None:
        return 0
    if setting.options.precision is Precision.PENALTY:
        return -weapon.precision
    return min(0, weapon.precision - weapon.degree)


def effort(action: Action, ops: int, given: int) -> Terms:
    """Invested APs and OPs add 1 each (DS-5, DS-R2)."""
    invested = (Term(action.invest, "invested", is_invested=True),) if action.invest else ()
    return invested + terms((ops, "OPs"), (action.mod + given, "GM"))


@query
def mods_of(p: Position, world: World, unit: Unit, flavor: Flavor) -> Terms:
    return standing_mods(flavor, p[unit.footing], ground(p, world, p[unit.location]), p[unit.finds], unit.mods)


@query
def cover_of(p: Position, world: World, unit: Unit) -> Terms:
    """A passenger has none (DS-R19)."""
    if p[unit.aboard]:
        return ()
    points = p[unit.body].defensive_points if world.setting.options.defend is Defend.MOD else 0
    return cover(world.setting, mods_of(p, world, unit, Flavor.DEFENSE), points)


@query
def level_of(p: Position, world: World, unit: Unit, flavor: Flavor) -> Level:
    sensors = unit.build.system(p[unit.body], SENSORS) if SENSORS in unit.build.systems else None
    return skill_level(world.setting, unit, flavor, mods_of(p, world, unit, flavor), sensors)
