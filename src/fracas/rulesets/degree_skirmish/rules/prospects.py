"""A unit's rolls as its seat can work them out. Menus and the built-in player both go by these."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from fracas.engine import Position, Roll, foresee
from fracas.rulesets.degree_skirmish.rules.actions import Action, Verb
from fracas.rulesets.degree_skirmish.rules.knowledge import Contact, Picture
from fracas.rulesets.degree_skirmish.rules.levels import cover, skill_level, standing_mods
from fracas.rulesets.degree_skirmish.rules.maps import Spot
from fracas.rulesets.degree_skirmish.rules.rolls import Level, Terms, chance_of, d10, plain_level
from fracas.rulesets.degree_skirmish.rules.state import Setting, Unit, Weapon, World
from fracas.rulesets.degree_skirmish.rules.statistics import damage_of, reach_of
from fracas.rulesets.degree_skirmish.rules.terms import NO_FOOTING, NO_MODS, SENSORS, Flavor, Footing, Mods
from fracas.rulesets.degree_skirmish.rules.terrain import known_ground

_ATTACK, _DEFENSE = Flavor.ATTACK, Flavor.DEFENSE
_SKILL_ROLLS = {Flavor.DEFENSE: "DS-R4", Flavor.RECON: "DS-28", Flavor.EVASION: "DS-34"}


class Prospects:
    """Its public members tell nothing that is hidden from the unit's seat, and allow for the effects that are not.

    Where an effect changes the dice, a level is that at which a plain d10 would succeed about as often.
    """

    __slots__ = ("_ground", "_has_effects", "_p", "_world", "me", "picture")

    def __init__(self, p: Position, world: World, picture: Picture, unit: Unit) -> None:
        self._p, self._world, self.picture, self.me = p, world, picture, picture.friend(unit.name)
        self._ground = known_ground(picture, self.me.spot) if self.me.spot else NO_MODS
        self._has_effects = unit.effects.in_force is not None

    def allows(self, verb: Verb) -> bool:
        """Whether no effect forbids it. For an attack, that is up to `can_attack`."""
        return not self._has_effects or verb is Verb.ATTACK or not self.me.unit.effects.forbidden_by(self._p, verb)

    def weapons(self) -> list[Weapon]:
        """Those that work, each with the range that it has now."""
        unit = self.me.unit
        working = unit.build.working_weapons(self.me.body)
        return self._as_ranged(unit, working, None) if self._has_effects else working

    def weapons_of(self, enemy: Contact) -> list[Weapon]:
        """The same of an enemy, if it is Revealed."""
        working = enemy.looks.build.working_weapons(enemy.looks.body) if enemy.looks else []
        return self._as_ranged(self._unit(enemy), working, self.me.unit.seat) if self._has_effects else working

    def _as_ranged(self, unit: Unit, weapons: list[Weapon], known_to: str | None) -> list[Weapon]:
        span = self.picture.space.span
        return [replace(weapon, span=span(reach_of(self._p, unit, weapon, known_to))) for weapon in weapons]

    def can_attack(self, enemy: Contact, weapon: Weapon, distance: int) -> bool:
        """With one of its `weapons`."""
        if distance > weapon.span or not self._has_effects:
            return distance <= weapon.span
        return not self.me.unit.effects.forbidden_by(self._p, Verb.ATTACK, self._unit(enemy), weapon, distance=distance)

    def is_threatened(self, enemy: Contact, weapon: Weapon, distance: int) -> bool:
        """By one of the `weapons_of` an enemy."""
        if distance > weapon.span or not self._has_effects:
            return distance <= weapon.span
        effects = self._unit(enemy).effects
        return not effects.forbidden_by(self._p, Verb.ATTACK, self.me.unit, weapon, **self._readings(enemy))

    def _unit(self, enemy: Contact) -> Unit:
        return self._world.units[enemy.name]

    def _readings(self, enemy: Contact) -> dict[str, Any]:
        distance = self.picture.space.distance(self.me.spot or enemy.spot, enemy.spot)
        return {"distance": distance, "known_to": self.me.unit.seat}

    def mods(self, flavor: Flavor) -> Terms:
        me = self.me
        return standing_mods(flavor, me.footing, self._ground, me.finds or NO_MODS, me.unit.mods)

    def skill_level(self, flavor: Flavor) -> int:
        unit = self.me.unit
        sensors = unit.build.system(self.me.body, SENSORS)
        level = skill_level(self.picture.setting, unit, flavor, self.mods(flavor), sensors)
        if not self._has_effects:
            return level.total
        roll = d10(level, self.picture.setting)
        return plain_level(foresee(self._p, roll, _SKILL_ROLLS[flavor], unit, known_to=unit.seat))

    def cover(self) -> int:
        """What it adds to the level of attacks on it: 0 or less, as a rule."""
        me = self.me
        return (
            0
            if me.aboard
            else Level(0, cover(self.picture.setting, self.mods(_DEFENSE), me.body.defensive_points)).total
        )

    def cover_of(self, enemy: Contact) -> int:
        """The same of an enemy, as far as it is seen. Its finds and OPs may take more."""
        setting, natural = self.picture.setting, known_ground(self.picture, enemy.spot)
        if looks := enemy.looks:
            return _seen_cover(setting, natural, looks.footing, looks.body.defensive_points)
        return _seen_cover(setting, natural, NO_FOOTING, 0) - setting.options.concealment

    def attack_level(self, weapon: Weapon, enemy: Contact, by_the_book: int) -> int:
        return plain_level(self._attack(weapon, enemy, by_the_book)) if self._has_effects else by_the_book

    def _attack(self, weapon: Weapon, enemy: Contact, level: int) -> Roll[int]:
        roll = d10(Level(level), self.picture.setting)
        return foresee(self._p, roll, "DS-4", self.me.unit, self._unit(enemy), weapon, **self._readings(enemy))

    def threat_level(self, weapon: Weapon | None, enemy: Contact, by_the_book: int) -> int:
        """Of an enemy's attack on it."""
        if not self._has_effects:
            return by_the_book
        roll, attacker = d10(Level(by_the_book), self.picture.setting), self._unit(enemy)
        return plain_level(foresee(self._p, roll, "DS-4", attacker, self.me.unit, weapon, **self._readings(enemy)))

    def damage(self, weapon: Weapon, enemy: Contact, face: int) -> int:
        """What a hit with this face would do."""
        if not self._has_effects:
            return face
        return damage_of(self._p, self.me.unit, weapon, self._unit(enemy), face, **self._readings(enemy))

    def danger_at(self, spot: Spot) -> int:
        """The degree of a location's hazard, with the harm that entering it would set off."""
        unit, site = self.me.unit, self.picture.setting.sites.get(spot)
        triggers = unit.effects.triggers(self._p, "enter", using=site, known_to=unit.seat) if self._has_effects else ()
        return known_ground(self.picture, spot).hazard + sum(sum(each.inflicts.values()) for each in triggers)

    def target_of(self, action: Action) -> Contact:
        enemy = self.picture.contact(action.target)
        assert enemy
        return enemy

    def level(self, action: Action) -> int:
        """Of a rolled action, before anything is put into it."""
        if action.verb is not Verb.ATTACK:
            return self.skill_level(action.flavor)
        return self.attack_level(*self._by_the_book(action, 0))

    def chance(self, action: Action) -> float | None:
        """An attack's chance to hit."""
        if action.verb is not Verb.ATTACK:
            return None
        return chance_of(self._attack(*self._by_the_book(action, (action.invest or 0) + (action.ops or 0))))

    def _by_the_book(self, attack: Action, effort: int) -> tuple[Weapon, Contact, int]:
        weapon, enemy = self.me.unit.build.weapons[attack.weapon], self.target_of(attack)
        return weapon, enemy, Level(weapon.degree, self.mods(_ATTACK)).total + self.cover_of(enemy) + effort


@lru_cache(maxsize=1 << 10)
def _seen_cover(setting: Setting, natural: Mods, footing: Footing, defensive_points: int) -> int:
    mods = standing_mods(_DEFENSE, footing, natural, NO_MODS, NO_MODS)
    return Level(0, cover(setting, mods, defensive_points)).total
