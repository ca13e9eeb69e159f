"""A unit's rolls as its seat can work them out. Menus and the built-in player both go by these."""

from functools import lru_cache

from fracas.engine import Position
from fracas.rulesets.degree_skirmish.rules.actions import Action, Verb
from fracas.rulesets.degree_skirmish.rules.knowledge import Contact, Picture
from fracas.rulesets.degree_skirmish.rules.levels import cover, skill_level, standing_mods
from fracas.rulesets.degree_skirmish.rules.rolls import D10, Level, Terms, best_face
from fracas.rulesets.degree_skirmish.rules.state import Setting, Unit, Weapon, World
from fracas.rulesets.degree_skirmish.rules.terms import NO_FOOTING, NO_MODS, SENSORS, Flavor, Footing, Mods
from fracas.rulesets.degree_skirmish.rules.terrain import known_ground

_ATTACK, _DEFENSE = Flavor.ATTACK, Flavor.DEFENSE


class Prospects:
    """Its public members tell nothing that is hidden from the unit's seat."""

    __slots__ = ("_p", "_world", "me", "picture")

    def __init__(self, p: Position, world: World, picture: Picture, unit: Unit) -> None:
        self._p, self._world, self.picture, self.me = p, world, picture, picture.friend(unit.name)

    def weapons(self) -> list[Weapon]:
        """Those that it can attack with."""
        return self.me.unit.build.working_weapons(self.me.body)

    def mods(self, flavor: Flavor) -> Terms:
        me = self.me
        natural = known_ground(self.picture, me.spot) if me.spot else NO_MODS
        return standing_mods(flavor, me.footing, natural, me.finds or NO_MODS, me.unit.mods)

    def skill_level(self, flavor: Flavor) -> int:
        unit = self.me.unit
        sensors = unit.build.system(self.me.body, SENSORS)
        return skill_level(self.picture.setting, unit, flavor, self.mods(flavor), sensors).total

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

    def target_of(self, action: Action) -> Contact:
        enemy = self.picture.contact(action.target)
        assert enemy
        return enemy

    def level(self, action: Action) -> int:
        """Of a rolled action, before anything is put into it."""
        return self._attack_level(action) if action.verb is Verb.ATTACK else self.skill_level(action.flavor)

    def _attack_level(self, action: Action) -> int:
        weapon = self.me.unit.build.weapons[action.weapon]
        return Level(weapon.degree, self.mods(_ATTACK)).total + self.cover_of(self.target_of(action))

    def chance(self, action: Action) -> float | None:
        """An attack's chance to hit."""
        if action.verb is not Verb.ATTACK:
            return None
        level = self._attack_level(action) + (action.invest or 0) + (action.ops or 0)
        return best_face(level, self.picture.setting.options.one_always_hits) / D10.sides


@lru_cache(maxsize=1 << 10)
def _seen_cover(setting: Setting, natural: Mods, footing: Footing, defensive_points: int) -> int:
    mods = standing_mods(_DEFENSE, footing, natural, NO_MODS, NO_MODS)
    return Level(0, cover(setting, mods, defensive_points)).total
