"""What a unit can see and work out when it has a choice to make. Menus and the built-in players go by nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from fracas.engine import Position, Roll, foresee, query, total_of
from fracas.rulesets.degree_skirmish.rules.actions import Action, Verb
from fracas.rulesets.degree_skirmish.rules.awareness import awareness_among
from fracas.rulesets.degree_skirmish.rules.knowledge import Friend, contacts_of, friends_of, outlook, overlooks, visible
from fracas.rulesets.degree_skirmish.rules.levels import cover, cover_of, skill_level, standing_mods
from fracas.rulesets.degree_skirmish.rules.maps import Spot
from fracas.rulesets.degree_skirmish.rules.rolls import Level, chance_of, d10, plain_level
from fracas.rulesets.degree_skirmish.rules.state import (
    Body,
    Build,
    Setting,
    Side,
    Unit,
    Units,
    Viewpoint,
    Weapon,
    World,
    outermost,
    standing_at,
    whereabouts,
)
from fracas.rulesets.degree_skirmish.rules.statistics import damage_of, reach_of
from fracas.rulesets.degree_skirmish.rules.terms import ACTIVE, NO_FOOTING, NO_MODS, REVEALED, Flavor, Footing, Mods
from fracas.rulesets.degree_skirmish.rules.terrain import ground, natural_mods

_ATTACK, _DEFENSE = Flavor.ATTACK, Flavor.DEFENSE
_SKILL_ROLLS = {Flavor.DEFENSE: "DS-R4", Flavor.RECON: "DS-28", Flavor.EVASION: "DS-34"}


@dataclass(frozen=True, eq=False, slots=True)
class Sighting:
    """An enemy that stands in sight. Unless it is Revealed, it shows no body, points, weapons or positions."""

    name: str
    spot: Spot
    body: Body | None
    points: int
    weapons: tuple[Weapon, ...]
    footing: Footing
    #: What is seen to be added to its attacks, and to attacks on it. Its finds and OPs may change both.
    aim: int
    cover: int


@lru_cache(maxsize=1 << 13)
def _sighting(
    setting: Setting, enemy: Unit, spot: Spot, natural: Mods, body: Body | None, footing: Footing
) -> Sighting:
    aim = total_of(standing_mods(_ATTACK, footing, natural, NO_MODS, NO_MODS))
    defense = standing_mods(_DEFENSE, footing, natural, NO_MODS, NO_MODS)
    shelter = total_of(cover(setting, defense, body.defensive_points if body else 0))
    if not body:
        return Sighting(enemy.name, spot, None, 0, (), footing, aim, shelter - setting.options.concealment)
    body = visible(body)
    return Sighting(enemy.name, spot, body, body.points, enemy.build.working_weapons(body), footing, aim, shelter)


@query
def _spots_of(p: Position, side: Side) -> tuple[Spot, ...]:
    return tuple([spot for unit in side.units if (spot := standing_at(p, unit))])


class Prospects:
    """Its public members tell nothing that is hidden from the unit's seat, and allow for the effects that it knows of.

    Where one changes the dice, a level is that at which a plain d10 would succeed about as often.
    """

    #: The enemies, once they have been listed.
    _in_sight: Sequence[Sighting] = ()

    def __init__(self, p: Position, world: World, unit: Unit, viewpoint: Viewpoint | None = None) -> None:
        self._p, self._world, self._viewpoint = p, world, viewpoint or outlook(world, unit)
        self.setting, self.space, self.unit, self._in_force = world.setting, p[world.map], unit, unit.effects.in_force
        self.here: Spot = whereabouts(p, world, unit)  # type: ignore[assignment]  # Nobody who is absent has a choice.
        self.body, self.footing, self.finds = p[unit.body], p[unit.footing], p[unit.finds]
        self.aboard, self.ground = p[unit.aboard], ground(p, world, self.here)
        weapons = unit.build.working_weapons(self.body)
        #: Those that work, each with the range that it has now.
        self.weapons = self._as_ranged(unit, weapons, None) if self._in_force else weapons
        #: What is added to its attacks.
        self.aim = total_of(standing_mods(_ATTACK, self.footing, self.ground, self.finds, unit.mods))

    def danger_at(self, spot: Spot) -> int:
        """The degree of a location's hazard, with the harm that entering it would set off.

        A location that is out of sight is taken to be as it was at the start.
        """
        p, world, site = self._p, self._world, self.setting.sites.get(spot)
        is_unseen = site and site.anthropic and not overlooks(p, world, self._viewpoint, spot)
        natural = natural_mods(self.setting, self.space, spot, 0) if is_unseen else ground(p, world, spot)
        triggers = self.unit.effects.triggers(p, "enter", using=site, known_to=self.unit.seat)
        return natural.hazard + sum([sum(each.inflicts.values()) for each in triggers])

    def vehicle(self) -> tuple[Build, Body]:
        """The one that it is aboard."""
        vehicle = outermost(self._p, self._world, self.unit)
        return vehicle.build, self._p[vehicle.body]

    def friends(self) -> tuple[Friend, ...]:
        """Its whole side, itself and the fallen too."""
        return friends_of(self._p, self._world, self._viewpoint)

    def friendly_spots(self) -> tuple[Spot, ...]:
        """Where each unit of its side stands, but for passengers."""
        return _spots_of(self._p, self._world.sides[self.unit.side])

    def enemies(self) -> list[Sighting]:
        self._in_sight = self._sightings(self._world.sides[self.unit.side].enemies)
        return self._in_sight

    def enemies_met(self) -> int:
        """How many are in sight, the fallen too."""
        return len(contacts_of(self._p, self._world, self._viewpoint))

    def enemy(self, name: str) -> Sighting | None:
        for seen in self._in_sight:
            if seen.name == name:
                return seen
        enemy = self._world.units.get(name)
        return found[0] if enemy and enemy.side != self.unit.side and (found := self._sightings((enemy,))) else None

    def _sightings(self, enemies: Units) -> list[Sighting]:
        p, world, eyes, found = self._p, self._world, self._viewpoint.eyes, []
        for enemy in enemies:
            seen = p[enemy.status] is ACTIVE and awareness_among(p, world, enemy, eyes)
            if seen and (spot := p[enemy.location]):
                body, footing = (p[enemy.body], p[enemy.footing]) if seen is REVEALED else (None, NO_FOOTING)
                found.append(_sighting(self.setting, enemy, spot, ground(p, world, spot), body, footing))
        return found

    def cover(self) -> int:
        """What it adds to the level of attacks on it: 0 or less, as a rule."""
        return total_of(cover_of(self._p, self._world, self.unit))

    def level(self, action: Action) -> int:
        """Of a rolled action, before anything is put into it."""
        if not action.target:
            return self.skill_level(action.flavor)
        return self.attack_level(self.unit.build.weapons[action.weapon], self.target_of(action))

    def target_of(self, action: Action) -> Sighting:
        enemy = self.enemy(action.target)
        assert enemy
        return enemy

    def chance(self, action: Action) -> float | None:
        """An attack's chance to hit."""
        if action.verb is not Verb.ATTACK:
            return None
        weapon, enemy = self.unit.build.weapons[action.weapon], self.target_of(action)
        level = weapon.degree + self.aim + enemy.cover + (action.invest or 0) + (action.ops or 0)
        return chance_of(self._attack(level, self.unit, self._unit(enemy), weapon, enemy))

    def allows(self, verb: Verb) -> bool:
        """Whether no effect forbids it. For an attack, that is up to `can_attack`."""
        return not self._in_force or verb is Verb.ATTACK or not self.unit.effects.forbidden_by(self._p, verb)

    def skill_level(self, flavor: Flavor) -> int:
        level = skill_level(self._p, self._world, self.unit, flavor)
        if not self._in_force:
            return level.total
        roll = d10(level, self.setting)
        return plain_level(foresee(self._p, roll, _SKILL_ROLLS[flavor], self.unit, known_to=self.unit.seat))

    def can_attack(self, weapon: Weapon, enemy: Sighting, distance: int) -> bool:
        if distance > weapon.span or not self._in_force:
            return distance <= weapon.span
        return not self.unit.effects.forbidden_by(self._p, Verb.ATTACK, self._unit(enemy), weapon, distance=distance)

    def attack_level(self, weapon: Weapon, enemy: Sighting) -> int:
        level = weapon.degree + self.aim + enemy.cover
        if not self._in_force:
            return level
        return plain_level(self._attack(level, self.unit, self._unit(enemy), weapon, enemy))

    def damage(self, weapon: Weapon, enemy: Sighting, face: int) -> int:
        """What a hit with this face would do."""
        return damage_of(self._p, self.unit, weapon, self._unit(enemy), face, **self._readings(enemy))

    def weapons_of(self, enemy: Sighting) -> tuple[Weapon, ...]:
        return self._as_ranged(self._unit(enemy), enemy.weapons, self.unit.seat) if self._in_force else enemy.weapons

    def is_threatened(self, weapon: Weapon, enemy: Sighting, distance: int) -> bool:
        """By one of the `weapons_of` an enemy."""
        if distance > weapon.span or not self._in_force:
            return distance <= weapon.span
        effects = self._unit(enemy).effects
        return not effects.forbidden_by(self._p, Verb.ATTACK, self.unit, weapon, **self._readings(enemy))

    def threat_level(self, weapon: Weapon | None, enemy: Sighting, by_the_book: int) -> int:
        """Of an enemy's attack on it."""
        if not self._in_force:
            return by_the_book
        return plain_level(self._attack(by_the_book, self._unit(enemy), self.unit, weapon, enemy))

    def _attack(self, level: int, by: Unit, on: Unit, weapon: Weapon | None, enemy: Sighting) -> Roll[int]:
        return foresee(self._p, d10(Level(level), self.setting), "DS-4", by, on, weapon, **self._readings(enemy))

    def _as_ranged(self, unit: Unit, weapons: tuple[Weapon, ...], known_to: str | None) -> tuple[Weapon, ...]:
        return tuple(replace(each, span=self.space.span(reach_of(self._p, unit, each, known_to))) for each in weapons)

    def _unit(self, enemy: Sighting) -> Unit:
        return self._world.units[enemy.name]

    def _readings(self, enemy: Sighting) -> dict[str, Any]:
        return {"distance": self.space.distance(self.here, enemy.spot), "known_to": self.unit.seat}
