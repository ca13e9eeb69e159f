"""The built-in player's answer to each decision. `tactics` picks its actions, and `estimates` does its sums."""

from fracas.engine import Doctrine, Position
from fracas.rulesets.degree_skirmish.doctrine.estimates import expected, front_points, incoming_level, toughness
from fracas.rulesets.degree_skirmish.doctrine.tactics import USUAL_TACTICS, next_action
from fracas.rulesets.degree_skirmish.rules.actions import Action, Verb
from fracas.rulesets.degree_skirmish.rules.attacks import SpendOpsAgainst
from fracas.rulesets.degree_skirmish.rules.choices import Abort, ChooseAction, Invest, SpendOps
from fracas.rulesets.degree_skirmish.rules.engagement import AmbushDistance, Bid, ChooseBid
from fracas.rulesets.degree_skirmish.rules.lines import LinePoint, LoseArmor, LosePoint
from fracas.rulesets.degree_skirmish.rules.rolls import D10, plain_level
from fracas.rulesets.degree_skirmish.rules.statistics import reach_of
from fracas.rulesets.degree_skirmish.rules.terms import POINTS_PER_AP, PROPULSION, Reach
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
    return next_action(asked.prospects, asked.aps, USUAL_TACTICS)


@standard.answers(Invest)
def investment(p: Position, asked: Invest) -> int:
    """As many APs as give the most for each AP spent."""
    prospects, action, fitting = asked.prospects, asked.action, asked.fitting
    level, useful = prospects.level(action), _USEFUL.get(action.verb) or toughness(prospects.target_of(action))
    if level + fitting <= 1:
        return min(_WORTH_ROLLING - level, _LONGEST_WAIT)
    best, most = 0, expected(level, useful)
    for more in range(1, fitting):
        worth = expected(level + more, useful) / (1 + more)
        if worth > most and (worth := worth * (_PATIENCE if asked.lands_later(more) else 1)) > most:
            best, most = more, worth
    return best


@standard.suggests(Invest)
def investments(p: Position, asked: Invest) -> list[int]:
    return [investment(p, asked)]


@standard.answers(SpendOps)
def ops_to_spend(p: Position, asked: SpendOps) -> int:
    """OPs of the action's own flavor; on an attack also all but one of those that could stop an enemy's."""
    ops, action = asked.prospects.me.ops, asked.action
    spare: int = getattr(ops, action.flavor)
    if action.verb is Verb.ATTACK:
        spare += max(0, ops.vanilla + ops.entangled - (not ops.defense))
    return max(0, min(spare, D10.sides - asked.prospects.level(action) - (action.invest or 0)))


@standard.answers(Abort)
def aborts(p: Position, asked: Abort) -> bool:
    """It gives up an action that could no longer land."""
    action, picture, here = asked.held.action, asked.prospects.picture, asked.prospects.me.spot
    if action.verb is not Verb.ATTACK or not here:
        return not asked.prospects.allows(action.verb)
    if not (enemy := picture.contact(action.target)) or not enemy.standing:
        return True
    distance = picture.space.distance(here, enemy.spot)
    meant = (weapon for weapon in asked.prospects.weapons() if action.weapon in ("", weapon.name))
    return not any(asked.prospects.can_attack(enemy, weapon, distance) for weapon in meant)


@standard.answers(SpendOpsAgainst)
def ops_against(p: Position, asked: SpendOpsAgainst) -> int:
    """Enough OPs that the hit could no longer kill."""
    prospects, build = asked.prospects(p), asked.victim.build
    level, body = incoming_level(prospects, asked.incoming) + prospects.cover(), prospects.me.body
    shielding = sum(n for name, n in zip(build.systems, body.systems, strict=True) if name not in build.back_systems)
    lethal = front_points(body) + shielding + body.hp
    return max(0, min(level - lethal + 1, asked.most))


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
    return max(asked.able, key=lambda bid: plain_level(bid.roll(p, asked.setting, asked.seat())))


@standard.answers(AmbushDistance)
def ambush_distance(p: Position, asked: AmbushDistance) -> Reach:
    """The greatest distance at which the side still has nearly all its firepower."""
    reaches = list(Reach)
    arms = [
        [(reaches.index(reach_of(p, unit, each, asked.seat())), each.degree) for each in unit.build.weapons.values()]
        for unit in asked.side.units
    ]
    firepower = [
        sum(max((expected(degree) for reach, degree in weapons if reach >= rank), default=0) for weapons in arms)
        for rank in range(len(reaches))
    ]
    enough = _ENOUGH_FIREPOWER * firepower[0]
    return [reach for reach, power in zip(reaches, firepower, strict=True) if power >= enough][-1]
