"""The built-in player's answer to each decision. `tactics` picks its actions, and `estimates` does its sums."""

from functools import lru_cache

from fracas.engine import Doctrine, Position, remembered
from fracas.rulesets.degree_skirmish.doctrine.estimates import expected, incoming_level, toughness
from fracas.rulesets.degree_skirmish.doctrine.tactics import Situation, next_action, usual_tactics
from fracas.rulesets.degree_skirmish.rules.actions import Action, Verb
from fracas.rulesets.degree_skirmish.rules.attacks import SpendOpsAgainst
from fracas.rulesets.degree_skirmish.rules.choices import Abort, ChooseAction, Invest, SpendOps, lands_later
from fracas.rulesets.degree_skirmish.rules.engagement import AmbushDistance, Bid, ChooseBid
from fracas.rulesets.degree_skirmish.rules.lines import LinePoint, LoseArmor, LosePoint
from fracas.rulesets.degree_skirmish.rules.points import Points
from fracas.rulesets.degree_skirmish.rules.rolls import D10, plain_level
from fracas.rulesets.degree_skirmish.rules.state import Setting, Side
from fracas.rulesets.degree_skirmish.rules.statistics import reach_of
from fracas.rulesets.degree_skirmish.rules.terms import POINTS_PER_AP, PROPULSION, Flavor, Reach
from fracas.rulesets.degree_skirmish.rules.vehicles import SplitPoints

#: What a result keeps of its worth if it comes a turn late.
_PATIENCE = 0.75
#: A roll with no chance is invested up to this level, over several turns if need be.
_WORTH_ROLLING = 2
_LONGEST_WAIT = 10
#: How many degrees of success are of use in each action but an attack.
_USEFUL = {Verb.DEFEND: 4, Verb.RECON: 2, Verb.EVADE: 1}
#: The share of its firepower that a side wants to keep when it picks the distance.
_ENOUGH_FIREPOWER = 0.85

standard = Doctrine()
standard.takes_first(LoseArmor)


@standard.answers(ChooseAction)
def action(p: Position, asked: ChooseAction) -> Action:
    return next_action(Situation(asked.prospects, asked.aps), usual_tactics(asked.prospects.setting))


@standard.answers(Invest)
def investment(p: Position, asked: Invest) -> int:
    me, action = asked.prospects, asked.action
    if useful := _USEFUL.get(action.verb):
        return best_investment(me.setting, asked.aps, action.flavor, me.skill_level(action.flavor), useful)
    enemy = me.target_of(action)
    level = me.attack_level(me.unit.build.weapons[action.weapon], enemy)
    return best_investment(me.setting, asked.aps, action.flavor, level, toughness(enemy))


standard.suggests(Invest)(lambda p, asked: [investment(p, asked)])


@lru_cache(maxsize=1 << 12)
def best_investment(setting: Setting, aps: Points, flavor: Flavor, level: int, useful: int) -> int:
    """As many APs as give the most for each AP spent."""
    if level + aps.fitting(flavor) <= 1:
        return min(_WORTH_ROLLING - level, _LONGEST_WAIT)

    def worth(more: int) -> float:
        patience = _PATIENCE if lands_later(setting, aps, flavor, more) else 1
        return expected(level + more, useful) / (1 + more) * patience

    return max(range(aps.fitting(flavor)), key=worth)


@standard.answers(SpendOps)
def ops_to_spend(p: Position, asked: SpendOps) -> int:
    """OPs of the action's own flavor; on an attack also all but one of those that could stop an enemy's."""
    ops, action = p[asked.unit.ops], asked.action
    spare: int = getattr(ops, action.flavor)
    if action.verb is Verb.ATTACK:
        spare += max(0, ops.vanilla + ops.entangled - (not ops.defense))
    return spare and max(0, min(spare, D10.sides - asked.prospects.level(action) - (action.invest or 0)))


@standard.answers(Abort)
def aborts(p: Position, asked: Abort) -> bool:
    """It gives up an action that could no longer land."""
    me, action = asked.prospects, asked.held.action
    if action.verb is not Verb.ATTACK:
        return not me.allows(action.verb)
    if not (enemy := me.enemy(action.target)):
        return True
    distance = me.space.distance(me.here, enemy.spot)
    return not any(me.can_attack(each, enemy, distance) for each in me.weapons if action.weapon in ("", each.name))


@standard.answers(SpendOpsAgainst)
def ops_against(p: Position, asked: SpendOpsAgainst) -> int:
    """Enough OPs that the hit could no longer kill."""
    me, build = asked.prospects(p), asked.victim.build
    behind = sum(me.body.back_armor) + sum([build.system(me.body, name) or 0 for name in build.back_systems])
    lethal = me.body.points - behind
    return max(0, min(incoming_level(me, asked.incoming) + me.cover() - lethal + 1, asked.most))


@standard.answers(LosePoint)
def point_to_lose(p: Position, asked: LosePoint) -> LinePoint:
    """A system works until its last point goes, so the fullest can best spare one."""
    return max(asked.options(p), key=lambda kind: (kind.field == "front_ops", asked.points.count(kind)))


@standard.answers(SplitPoints)
def split(p: Position, asked: SplitPoints) -> int:
    """It tops propulsion up to a whole AP, and to the two that pay for a move if it can. The rest goes in front."""
    if asked.use != PROPULSION:
        return asked.spare
    has = asked.unit.build.system(p[asked.unit.body], PROPULSION) or 0
    wanted = max(2 * POINTS_PER_AP - has, has % POINTS_PER_AP)
    return wanted if wanted <= asked.spare else has % POINTS_PER_AP


@standard.answers(ChooseBid)
def best_bid(p: Position, asked: ChooseBid) -> Bid:
    return _best_bid(p, asked.setting, asked.seat(), asked.able)


@remembered
def _best_bid(p: Position, setting: Setting, seat: str, able: tuple[Bid, ...]) -> Bid:
    return max(able, key=lambda bid: plain_level(bid.roll(p, setting, seat)))


@standard.answers(AmbushDistance)
def ambush_distance(p: Position, asked: AmbushDistance) -> Reach:
    return _ambush_distance(p, asked.side)


@remembered
def _ambush_distance(p: Position, side: Side) -> Reach:
    """The greatest distance at which the side still has nearly all its firepower."""
    reaches = list(Reach)
    arms = [
        [(reaches.index(reach_of(p, unit, each, side.name)), each.degree) for each in unit.build.weapons.values()]
        for unit in side.units
    ]
    firepower = [
        sum(max((expected(degree) for reach, degree in weapons if reach >= rank), default=0) for weapons in arms)
        for rank in range(len(reaches))
    ]
    enough = _ENOUGH_FIREPOWER * firepower[0]
    return [reach for reach, power in zip(reaches, firepower, strict=True) if power >= enough][-1]
