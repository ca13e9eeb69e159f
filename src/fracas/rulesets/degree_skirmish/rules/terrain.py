"""Section 7.8.1: what the ground gives to those who stand on it, by nature and by luck."""

from functools import lru_cache
from typing import NamedTuple

from fracas.engine import Board, Lookup, Position, Table, rule, step
from fracas.rulesets.degree_skirmish.rules.knowledge import ALL, Picture
from fracas.rulesets.degree_skirmish.rules.maps import Map, Spot
from fracas.rulesets.degree_skirmish.rules.rolls import D10, Level, d10
from fracas.rulesets.degree_skirmish.rules.state import Setting, Unit, World
from fracas.rulesets.degree_skirmish.rules.telling import seen_by
from fracas.rulesets.degree_skirmish.rules.terms import MOST_MOD, NO_MODS, Mods
from fracas.rulesets.degree_skirmish.scenario.fields import Terrain, TerrainEffect
from fracas.rulesets.degree_skirmish.scenario.options import Reading, TerrainSize

#: The axis's mod, by how many steps a location is from its end of the line.
_AXIS = {0: 2, 1: 1, 2: 1}
_AXIS_TERRAIN = Terrain.AXIS


class Find(NamedTuple):
    effect: str
    size: int

    def __str__(self) -> str:
        return f"a {self.size}° hazard" if self.effect == "hazard" else f"{self.size:+} {self.effect}"


def _corrected_row(face: int) -> Find:
    """Table 7.2 gives each effect two rows: +1, then +2."""
    return Find(Mods._fields[(face - 1) // 2], 2 - face % 2)


def _printed_row(face: int) -> Find:
    return {8: Find("evasion", 1), 9: Find("hazard", 2)}.get(face, _corrected_row(face))


_TABLES = {
    Reading.CORRECTED: Lookup(D10, row=_corrected_row, caption=str),
    Reading.AS_PRINTED: Lookup(D10, row=_printed_row, caption=str),
}


@lru_cache(maxsize=1 << 12)
def natural_mods(setting: Setting, space: Map, spot: Spot, subdual: int) -> Mods:
    """A location's own mods (DS-35), which stop once it is subdued (DS-R22), and those of the axis (DS-36)."""
    site = setting.sites.get(spot)
    mods = site.mods if site and not site.is_subdued_by(subdual) else NO_MODS
    if setting.field.terrain is not Terrain.AXIS:
        return mods
    attack, defense = _AXIS.get(spot.x - 1, 0), _AXIS.get(space.width - spot.x, 0)
    if spot.x == space.width and setting.options.axis is Reading.AS_PRINTED:
        attack, defense = attack + defense, 0
    return mods._replace(attack=mods.attack + attack, defense=mods.defense + defense)


def ground(p: Position, world: World, spot: Spot | None) -> Mods:
    setting = world.setting
    if not spot or (spot not in setting.sites and setting.field.terrain is not _AXIS_TERRAIN):
        return NO_MODS
    site = setting.sites.get(spot)
    return natural_mods(setting, p[world.map], spot, p[site.subdual] if site and site.anthropic else 0)


def known_ground(picture: Picture, spot: Spot) -> Mods:
    """A location that is out of sight is taken to be as it was at the start."""
    return natural_mods(picture.setting, picture.space, spot, dict(picture.subdual).get(spot, 0))


@step("DS-37", "DS-38")
def explore(t: Board, world: World, unit: Unit) -> None:
    if world.setting.field.terrain is Terrain.RANDOM:
        with seen_by(t, world, unit, ALL):
            t[unit.finds] = _roll_for_terrain(t, world.setting, unit, t[unit.finds])


@rule("DS-37", "DS-R18")
def _roll_for_terrain(t: Table, setting: Setting, unit: Unit, finds: Mods) -> Mods:
    field, options = setting.field, setting.options
    roll = d10(Level(field.terrain_degree), setting)
    if not (degree := t.roll(roll, "DS-37", unit.seat, "{unit} tries the ground", unit=unit, label="search")):
        return finds
    find = Find(field.terrain_effect.value, degree)
    if field.terrain_effect is TerrainEffect.TABLE:
        table = _TABLES[options.terrain_table]
        find = t.roll(table, "DS-37", unit.seat, "{unit} on Table 7.2", unit=unit, label="table")
        if options.terrain_size is TerrainSize.DEGREE:
            find = find._replace(size=degree)
    total = min(MOST_MOD, getattr(finds, find.effect) + find.size)
    t.tell("DS-38", "{unit} now has {find} here", unit=unit, find=find._replace(size=total))
    return finds._replace(**{find.effect: total})
