"""The mods on each kind of roll. The referee and the built-in player add them up in the same way."""

from functools import lru_cache

from fracas.engine import Position, query, remembered
from fracas.rulesets.degree_skirmish.rules.knowledge import ALL, ALLY, NAME, OUTSIDE
from fracas.rulesets.degree_skirmish.rules.rolls import Level, Term, Terms, terms
from fracas.rulesets.degree_skirmish.rules.state import Setting, Unit, Weapon, World, whereabouts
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


def against_friends(setting: Setting, weapon: Weapon) -> int:
    """What a precision weapon's degree loses against its own side (DS-50, DS-R21)."""
    if weapon.precision is None:
        return 0
    if setting.options.precision is Precision.PENALTY:
        return -weapon.precision
    return min(0, weapon.precision - weapon.degree)


@lru_cache(maxsize=1 << 10)
def effort(invested: int, ops: int, given: int) -> Terms:
    """Invested APs and OPs add 1 each (DS-5, DS-R2)."""
    return (Term(invested, "invested", is_invested=True),) * bool(invested) + terms((ops, "OPs"), (given, "GM"))


@query
def mods_of(p: Position, world: World, unit: Unit, flavor: Flavor) -> Terms:
    natural = ground(p, world, whereabouts(p, world, unit))
    return standing_mods(flavor, p[unit.footing], natural, p[unit.finds], unit.mods)


@query
@remembered
def cover_of(p: Position, world: World, unit: Unit) -> Terms:
    """A passenger has none (DS-R19)."""
    if p[unit.aboard]:
        return ()
    points = p[unit.body].defensive_points if world.setting.options.defend is Defend.MOD else 0
    return cover(world.setting, mods_of(p, world, unit, Flavor.DEFENSE), points)


@query
@remembered
def skill_level(p: Position, world: World, unit: Unit, flavor: Flavor) -> Level:
    """The level of a defense, recon or evasion, before anything is put into it."""
    mods = mods_of(p, world, unit, flavor)
    if flavor is Flavor.DEFENSE and world.setting.options.defense_mods is DefenseMods.INCOMING:
        mods = ()
    if flavor is Flavor.RECON and SENSORS in unit.build.systems:
        mods += terms((sensor_mod(unit.build.system(p[unit.body], SENSORS)), SENSORS))
    return Level(getattr(unit.spec, flavor), mods)
