"""What a unit can see and work out when it has a choice to make. Menus and the built-in players go by nothing else."""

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
    """Its public members tell nothing that is hidden from the unit's seat."""

    def __init__(self, p: Position, world: World, unit: Unit, viewpoint: Viewpoint) -> None:
        self._p, self._world, self._viewpoint = p, world, viewpoint
        self.setting, self.space, self.unit = world.setting, p[world.map], unit
        self.here: Spot = whereabouts(p, world, unit)  # type: ignore[assignment]  # Nobody who is absent has a choice.
        self.body, self.footing, self.finds = p[unit.body], p[unit.footing], p[unit.finds]
        self.aboard, self.ground = p[unit.aboard], ground(p, world, self.here)
        #: Those that work, each with the range that it has now.
        self.weapons = unit.build.working_weapons(self.body)
        #: What is added to its attacks.
        self.aim = total_of(standing_mods(_ATTACK, self.footing, self.ground, self.finds, unit.mods))

    def ground_at(self, spot: Spot) -> Mods:
        """A location that is out of sight is taken to be as it was at the start."""
        site = self.setting.sites.get(spot)
        if site and site.anthropic and not overlooks(self._p, self._world, self._viewpoint, spot):
            return natural_mods(self.setting, self.space, spot, 0)
        return ground(self._p, self._world, spot)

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
        return self._sightings(self._world.sides[self.unit.side].enemies)

    def enemies_met(self) -> int:
        """How many are in sight, the fallen too."""
        return len(contacts_of(self._p, self._world, self._viewpoint))

    def enemy(self, name: str) -> Sighting | None:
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
        weapon, effort = self.unit.build.weapons[action.weapon], (action.invest or 0) + (action.ops or 0)
        return chance_of(self._attack(weapon, self.target_of(action), effort))

    def _attack(self, weapon: Weapon, enemy: Sighting, effort: int) -> Roll[int]:
        return d10(Level(Prospects.attack_level(self, weapon, enemy) + effort), self.setting)

    # Effects change what follows.

    def allows(self, verb: Verb) -> bool:
        """Whether no effect forbids it. For an attack, that is up to `can_attack`."""
        return True

    def skill_level(self, flavor: Flavor) -> int:
        return skill_level(self._p, self._world, self.unit, flavor).total

    def can_attack(self, weapon: Weapon, enemy: Sighting, distance: int) -> bool:
        return distance <= weapon.span

    def attack_level(self, weapon: Weapon, enemy: Sighting) -> int:
        return weapon.degree + self.aim + enemy.cover

    def damage(self, weapon: Weapon, enemy: Sighting, face: int) -> int:
        """What a hit with this face would do."""
        return face

    def weapons_of(self, enemy: Sighting) -> tuple[Weapon, ...]:
        return enemy.weapons

    def is_threatened(self, weapon: Weapon, enemy: Sighting, distance: int) -> bool:
        """By one of the `weapons_of` an enemy."""
        return distance <= weapon.span

    def threat_level(self, weapon: Weapon | None, enemy: Sighting, by_the_book: int) -> int:
        """Of an enemy's attack on it."""
        return by_the_book

    def danger_at(self, spot: Spot) -> int:
        """The degree of a location's hazard, with the harm that entering it would set off."""
        return self.ground_at(spot).hazard


class _UnderEffects(Prospects):
    """It allows for the effects that its seat knows of.

    Where one changes the dice, a level is that at which a plain d10 would succeed about as often.
    """

    def __init__(self, p: Position, world: World, unit: Unit, viewpoint: Viewpoint) -> None:
        super().__init__(p, world, unit, viewpoint)
        self.weapons = self._as_ranged(unit, self.weapons, None)

    def _as_ranged(self, unit: Unit, weapons: tuple[Weapon, ...], known_to: str | None) -> tuple[Weapon, ...]:
        return tuple(replace(each, span=self.space.span(reach_of(self._p, unit, each, known_to))) for each in weapons)

    def _unit(self, enemy: Sighting) -> Unit:
        return self._world.units[enemy.name]

    def _readings(self, enemy: Sighting) -> dict[str, Any]:
        return {"distance": self.space.distance(self.here, enemy.spot), "known_to": self.unit.seat}

    def _attack(self, weapon: Weapon, enemy: Sighting, effort: int) -> Roll[int]:
        roll = super()._attack(weapon, enemy, effort)
        return foresee(self._p, roll, "DS-4", self.unit, self._unit(enemy), weapon, **self._readings(enemy))

    def allows(self, verb: Verb) -> bool:
        return verb is Verb.ATTACK or not self.unit.effects.forbidden_by(self._p, verb)

    def skill_level(self, flavor: Flavor) -> int:
        roll = d10(skill_level(self._p, self._world, self.unit, flavor), self.setting)
        return plain_level(foresee(self._p, roll, _SKILL_ROLLS[flavor], self.unit, known_to=self.unit.seat))

    def can_attack(self, weapon: Weapon, enemy: Sighting, distance: int) -> bool:
        effects, target = self.unit.effects, self._unit(enemy)
        return distance <= weapon.span and not effects.forbidden_by(
            self._p, Verb.ATTACK, target, weapon, distance=distance
        )

    def attack_level(self, weapon: Weapon, enemy: Sighting) -> int:
        return plain_level(self._attack(weapon, enemy, 0))

    def damage(self, weapon: Weapon, enemy: Sighting, face: int) -> int:
        return damage_of(self._p, self.unit, weapon, self._unit(enemy), face, **self._readings(enemy))

    def weapons_of(self, enemy: Sighting) -> tuple[Weapon, ...]:
        return self._as_ranged(self._unit(enemy), enemy.weapons, self.unit.seat)

    def is_threatened(self, weapon: Weapon, enemy: Sighting, distance: int) -> bool:
        effects = self._unit(enemy).effects
        return distance <= weapon.span and not effects.forbidden_by(
            self._p, Verb.ATTACK, self.unit, weapon, **self._readings(enemy)
        )

    def threat_level(self, weapon: Weapon | None, enemy: Sighting, by_the_book: int) -> int:
        roll = d10(Level(by_the_book), self.setting)
        return plain_level(
            foresee(self._p, roll, "DS-4", self._unit(enemy), self.unit, weapon, **self._readings(enemy))
        )

    def danger_at(self, spot: Spot) -> int:
        site = self.setting.sites.get(spot)
        triggers = self.unit.effects.triggers(self._p, "enter", using=site, known_to=self.unit.seat)
        return super().danger_at(spot) + sum(sum(each.inflicts.values()) for each in triggers)


def prospects_of(p: Position, world: World, unit: Unit, viewpoint: Viewpoint | None = None) -> Prospects:
    kind = _UnderEffects if unit.effects.in_force else Prospects
    return kind(p, world, unit, viewpoint or outlook(world, unit))
