"""A player that plays to win, by weights that self-play has found. What is not here, it does as `standard` does."""

from functools import partial

from fracas.engine import Doctrine, Position
from fracas.engine.weights import Weights
from fracas.rulesets.degree_skirmish.doctrine import tactics
from fracas.rulesets.degree_skirmish.doctrine.estimates import toughness
from fracas.rulesets.degree_skirmish.doctrine.race import Race, firepower
from fracas.rulesets.degree_skirmish.doctrine.standard import standard
from fracas.rulesets.degree_skirmish.doctrine.tactics import DEFEND, DIG_IN, RECON, TAKE_AIM, Situation
from fracas.rulesets.degree_skirmish.rules.actions import END_TURN, Action, Verb
from fracas.rulesets.degree_skirmish.rules.choices import ChooseAction
from fracas.rulesets.degree_skirmish.rules.maps import Spot
from fracas.rulesets.degree_skirmish.rules.prospects import Sighting
from fracas.rulesets.degree_skirmish.rules.rolls import D10
from fracas.rulesets.degree_skirmish.rules.terms import ACTIVE, MOST_MOD, Flavor
from fracas.rulesets.degree_skirmish.scenario.fields import TerrainEffect
from fracas.rulesets.degree_skirmish.scenario.options import DefenseMods

#: An enemy on the objective counts this many times over.
_HOLDER = 5
#: That of an enemy that is only Concealed.
_USUAL_FIREPOWER = 1.5
#: It waits for no more rounds than this. Longer would win a little more, but two experts would never meet.
_PATIENCE = 6


class Expert:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def action(self, p: Position, asked: ChooseAction) -> Action:
        setting = asked.world.setting
        is_early = p[asked.world.round] <= min(_PATIENCE, (setting.rounds + 1) // 2)
        in_order = (
            *[tactics.flee_if_routed] * (setting.options.withdrawal or setting.options.surrender),
            tactics.scout_for_free,
            tactics.take_shelter,
            tactics.leave_hazard,
            self.fight,
            tactics.take_objective,
            _prepare,
            *[_lie_in_wait] * is_early,
            tactics.close_in,
            tactics.look_around,
            tactics.use_what_is_left,
        )
        now = Situation(asked.prospects, asked.aps, partial(self.priority, setting.objective))
        return tactics.next_action(now, in_order)

    def priority(self, objective: Spot | None, enemy: Sighting) -> float:
        """The more harm an enemy can do, the sooner it should fall."""
        harm = firepower(enemy.weapons) if enemy.body else _USUAL_FIREPOWER
        return float((0.3 + harm) ** self.weights["danger"]) * (_HOLDER if enemy.spot == objective else 1)

    def fight(self, now: Situation) -> Action | None:
        """Whichever action gains the most APs, where an attack is 1."""
        if not (shot := now.shot):
            return None
        weights, race, aps, footing = self.weights, Race(now), now.aps, now.me.footing
        left, gains = toughness(shot.target), dict[Action, float]()
        if now.movement_aps and footing.offense < MOST_MOD:
            gains[TAKE_AIM] = weights["aim"] * race.by_aiming(shot.level, left)
        if now.movement_aps and footing.defense < MOST_MOD and _cover_helps(now):
            gains[DIG_IN] = weights["dig"] * race.by_digging_in()
        if not (gains and aps.movement):
            if aps.vanilla == 1 and not aps.attack and not now.me.body.defensive_points:
                gains[DEFEND] = weights["defend"] * race.by_defending()
            if aps.vanilla and not shot.target.body:
                gains[RECON] = weights["recon"] * now.me.skill_level(Flavor.RECON) / D10.sides * len(race.friends)
            if aps.vanilla or aps.attack:
                kills = max(0, min(shot.level, D10.sides) - left + 1) / D10.sides
                gains[Action(Verb.ATTACK, shot.target.name, shot.weapon.name)] = 1 + weights["finish"] * kills
        allowed = [action for action in gains if now.me.allows(action.verb)]
        best = max(allowed, key=gains.__getitem__, default=None)
        return (best == TAKE_AIM and tactics.search_for(now, TerrainEffect.ATTACK)) or best


def _prepare(now: Situation) -> Action | None:
    """With no enemy in sight, it takes its positions before it looks for one."""
    is_on_its_way = now.me.setting.objective not in (None, now.me.here)
    return None if now.enemies or is_on_its_way else _take_position(now)


def _lie_in_wait(now: Situation) -> Action | None:
    """With no shot, it lets enemies of short reach spend the APs of closing in, unless its side is outshot."""
    me, distance = now.me, now.me.space.distance
    if now.shot or not now.enemies or me.setting.objective or me.setting.field.adverse:
        return None
    spots = me.friendly_spots()
    theirs = [firepower(me.weapons_of(each), min([distance(at, each.spot) for at in spots])) for each in now.enemies]
    ours = [
        firepower(friend.unit.build.working_weapons(friend.body), now.nearest_enemy(friend.spot))
        for friend in me.friends()
        if friend.spot and friend.status is ACTIVE and not friend.aboard
    ]
    if all(theirs) or sum(theirs) > sum(ours):
        return None
    return _take_position(now) or (RECON if now.aps.vanilla else END_TURN)


def _cover_helps(now: Situation) -> bool:
    """Not while an enemy has the objective to itself, and can win by sitting still."""
    setting = now.me.setting
    if any(each.spot == setting.objective for each in now.enemies) and setting.objective not in now.me.friendly_spots():
        return False
    return setting.options.defense_mods is not DefenseMods.ROLLS


def _take_position(now: Situation) -> Action | None:
    footing = now.me.footing
    if not now.movement_aps:
        return None
    if footing.defense < MOST_MOD and _cover_helps(now):
        return tactics.search_for(now, TerrainEffect.DEFENSE) or tactics.search_for(now, TerrainEffect.ATTACK) or DIG_IN
    return TAKE_AIM if footing.offense < MOST_MOD and now.me.weapons else None


def expert_with(weights: Weights) -> Doctrine:
    doctrine = Doctrine(like=standard)
    doctrine.answers(ChooseAction)(Expert(weights).action)
    return doctrine
