"""The built-in player's answers to the questions of one unit's turn."""

from fracas.rulesets.degree_skirmish.actions import Action, Verb
from fracas.rulesets.degree_skirmish.doctrine.estimates import attack_level, expected, own_level, toughness
from fracas.rulesets.degree_skirmish.doctrine.tactics import next_action
from fracas.rulesets.degree_skirmish.knowledge import Picture
from fracas.rulesets.degree_skirmish.points import lands_next_turn, spend
from fracas.rulesets.degree_skirmish.rolls import D10, best_face
from fracas.rulesets.degree_skirmish.state import Held, Turn

#: What a result keeps of its worth if it comes a turn late.
_PATIENCE = 0.75
#: A roll with no chance is invested up to this level, over several turns if need be.
_WORTH_ROLLING = 2
_LONGEST_WAIT = 10
#: How many degrees of success are of use in each action but an attack.
_USEFUL = {Verb.DEFEND: 4, Verb.RECON: 2, Verb.EVADE: 1}


class Mind:
    __slots__ = ("_aps", "me", "picture")

    def __init__(self, picture: Picture, unit: str, turn: Turn) -> None:
        self.picture, self.me, self._aps = picture, picture.friend(unit), turn.aps

    def action(self) -> Action:
        return next_action(self.picture, self.me, self._aps)

    def investment(self, action: Action) -> int:
        """As many APs as give the most for each AP spent."""
        fitting = self._aps.fitting(action.flavor)
        level, useful = self._prospects(action)
        if level + fitting <= 1:
            return min(_WORTH_ROLLING - level, _LONGEST_WAIT)
        best, most = 0, expected(level, useful)
        for more in range(1, fitting):
            worth = expected(level + more, useful) / (1 + more)
            if worth > most and (worth := worth * (_PATIENCE if self.lands_later(action, more) else 1)) > most:
                best, most = more, worth
        return best

    def ops(self, action: Action) -> int:
        """OPs of the action's own flavor; on an attack also all but one of those that could stop an enemy's."""
        ops, flavor = self.me.ops, action.flavor
        spare: int = getattr(ops, flavor)
        if action.verb is Verb.ATTACK:
            spare += max(0, ops.vanilla + ops.entangled - (not ops.defense))
        level = self._prospects(action)[0] + (action.invest or 0)
        return max(0, min(spare, D10.sides - level))

    def would_abort(self, held: Held) -> bool:
        """It gives up an attack that could no longer land."""
        action = held.action
        if action.verb is not Verb.ATTACK or not self.me.spot:
            return False
        if not (enemy := self.picture.contact(action.target)) or not enemy.standing:
            return True
        distance = self.picture.space.distance(self.me.spot, enemy.spot)
        weapons = self.me.unit.build.working_weapons(self.me.body)
        return not any(action.weapon in ("", weapon.name) and distance <= weapon.span for weapon in weapons)

    def lands_later(self, action: Action, invested: int) -> bool:
        if invested >= self._aps.fitting(action.flavor):
            return True
        return lands_next_turn(self.picture.setting.options, invested, spend(self._aps, action.flavor, 1 + invested))

    def chance(self, action: Action) -> float | None:
        """An attack's chance to hit, as far as the seat can tell."""
        if action.verb is not Verb.ATTACK:
            return None
        level = self._prospects(action)[0] + (action.invest or 0) + (action.ops or 0)
        return best_face(level, self.picture.setting.options.one_always_hits) / D10.sides

    def _prospects(self, action: Action) -> tuple[int, int]:
        """The level of its roll, and how many degrees of success would be of use."""
        if action.verb is not Verb.ATTACK:
            return own_level(self.picture, self.me, action.flavor), _USEFUL[action.verb]
        enemy = self.picture.contact(action.target)
        assert enemy
        return attack_level(self.picture, self.me, self.me.unit.build.weapons[action.weapon], enemy), toughness(enemy)
