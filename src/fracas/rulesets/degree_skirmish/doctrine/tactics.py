"""What a unit does next. Each tactic gives an action or passes, and the first that no effect forbids is taken."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from fracas.rulesets.degree_skirmish.doctrine.estimates import (
    Priority,
    Shot,
    best_shot,
    expected,
    threat_level,
    toughness,
)
from fracas.rulesets.degree_skirmish.rules.actions import END_TURN, Action, Verb
from fracas.rulesets.degree_skirmish.rules.knowledge import Contact, Friend, Picture
from fracas.rulesets.degree_skirmish.rules.maps import MOVE_COST, Spot
from fracas.rulesets.degree_skirmish.rules.points import Points
from fracas.rulesets.degree_skirmish.rules.prospects import Prospects
from fracas.rulesets.degree_skirmish.rules.terms import ACTIVE, LIFE_SUPPORT, MOST_MOD, PROPULSION, Flavor
from fracas.rulesets.degree_skirmish.rules.terrain import known_ground
from fracas.rulesets.degree_skirmish.scenario.fields import Terrain, TerrainEffect

#: How many more attacks a unit expects to make from a position.
_HORIZON = 3
#: It is outgunned when it expects to take this many times the damage that it does.
_OUTGUNNED = 2
#: The least that a search must be expected to add, where a position would add 1.
_WORTH_SEARCHING = 0.9

DEFEND, RECON, EVADE = Action(Verb.DEFEND), Action(Verb.RECON), Action(Verb.EVADE)
TAKE_AIM, DIG_IN = Action(Verb.POSITION, "offense"), Action(Verb.POSITION, "defense")


class Situation(NamedTuple):
    prospects: Prospects
    picture: Picture
    me: Friend
    here: Spot
    aps: Points
    #: The enemies that are seen and still stand, each with its distance.
    enemies: list[tuple[int, Contact]]
    shot: Shot | None

    @property
    def movement_aps(self) -> int:
        return self.aps.vanilla + self.aps.movement

    @property
    def can_move(self) -> bool:
        mobile = self.me.unit.build.system(self.me.body, PROPULSION) != 0
        return (
            mobile and self.movement_aps > 0 and self.picture.space.has_locations and self.prospects.allows(Verb.MOVE)
        )

    @property
    def may_give_up(self) -> bool:
        options = self.picture.setting.options
        return options.withdrawal or options.surrender

    @property
    def in_melee(self) -> bool:
        return any(not distance for distance, _ in self.enemies)


Tactic = Callable[[Situation], Action | None]


def next_action(
    prospects: Prospects, aps: Points, tactics: Iterable[Tactic], priority: Priority | None = None
) -> Action:
    picture, me = prospects.picture, prospects.me
    assert me.spot
    enemies = _enemies_from(picture, me.spot)
    now = Situation(
        prospects, picture, me, me.spot, aps, enemies, best_shot(prospects, enemies, priority) if enemies else None
    )
    if me.aboard:
        return _as_passenger(now, picture.friend(me.aboard)) if prospects.allows(Verb.DISMOUNT) else END_TURN
    for tactic in tactics:
        if (action := tactic(now)) and prospects.allows(action.verb):
            return action
    return END_TURN


def _enemies_from(picture: Picture, spot: Spot) -> list[tuple[int, Contact]]:
    distance = picture.space.distance
    return [(distance(spot, enemy.spot), enemy) for enemy in picture.contacts if enemy.standing]


def _as_passenger(now: Situation, vehicle: Friend) -> Action:
    """Get out to fight, or if the vehicle cannot, unless the air outside would kill."""
    build = vehicle.unit.build
    useless = not build.working_weapons(vehicle.body) or build.system(vehicle.body, PROPULSION) == 0
    can_breathe = not (now.me.unit.wet and now.picture.setting.field.adverse)
    wanted = now.shot or (useless and now.enemies and now.me.unit.build.weapons)
    return Action(Verb.DISMOUNT) if wanted and can_breathe and now.movement_aps else END_TURN


def flee_if_routed(now: Situation) -> Action | None:
    """A side that has lost half its units, and sees twice its number, leaves if it may."""
    if not now.may_give_up:
        return None
    left = sum(friend.status is ACTIVE for friend in now.picture.friends)
    return _give_up(now) if 2 * left <= len(now.picture.friends) and len(now.enemies) >= 2 * left else None


def _flee_if_dying(now: Situation) -> Action | None:
    return (
        _give_up(now) if now.may_give_up and now.me.body.hp == 1 < now.me.unit.spec.hp and _is_outgunned(now) else None
    )


def _give_up(now: Situation) -> Action | None:
    """DS-R23, DS-R24."""
    options, space = now.picture.setting.options, now.picture.space
    mobile = now.me.unit.build.system(now.me.body, PROPULSION) != 0
    if options.withdrawal and mobile and now.movement_aps and not now.in_melee:
        if space.is_edge(now.here):
            return Action(Verb.WITHDRAW)
        edges = [spot for spot in space.spots() if space.is_edge(spot)]
        way_out = min(edges, key=lambda spot: space.distance(now.here, spot) - _nearest_enemy(now, spot))
        return _toward(now, way_out)
    return Action(Verb.SURRENDER) if options.surrender else None


def _nearest_enemy(now: Situation, spot: Spot) -> int:
    return min((now.picture.space.distance(spot, enemy.spot) for _, enemy in now.enemies), default=0)


def leave_hazard(now: Situation) -> Action | None:
    """Step to safe ground, unless that would lose the only shot, the objective or the way forward."""
    picture, here = now.picture, now.here
    if not known_ground(picture, here).hazard and not (now.me.finds and now.me.finds.hazard):
        return None
    if not now.can_move or here == picture.setting.objective or (now.shot and now.movement_aps < MOVE_COST):
        return None
    space = picture.space
    safe = [spot for spot in space.neighbors(here) if not now.prospects.danger_at(spot)]
    if now.shot:
        safe = [spot for spot in safe if best_shot(now.prospects, _enemies_from(picture, spot))]
    elif goal := _destination(now):
        safe = [spot for spot in safe if space.distance(spot, goal) <= space.distance(here, goal)]
    if not safe:
        return None
    return Action(Verb.MOVE, goal=min(safe, key=lambda spot: (space.move_cost(here, spot), -_nearest_enemy(now, spot))))


def take_shelter(now: Situation) -> Action | None:
    """One that has no weapon, or that the air hurts more than it hurts the enemy, boards a vehicle that is Present."""
    picture, unit = now.picture, now.me.unit
    chokes = unit.wet and picture.setting.field.adverse > (now.shot.level if now.shot else 0)
    if unit.build.mechanized or not now.movement_aps or not (chokes or (now.enemies and not unit.build.weapons)):
        return None
    for friend in picture.friends:
        build, stands_here = friend.unit.build, friend.status is ACTIVE and friend.spot == now.here
        fits = build.system(friend.body, LIFE_SUPPORT) if chokes else build.mechanized
        if fits and stands_here and not friend.aboard:
            return Action(Verb.BOARD, friend.unit.name)
    return None


def take_objective(now: Situation) -> Action | None:
    """The friend that is nearest makes for it (DS-R25), but first shoots at any enemy that is seen there."""
    goal, distance = now.picture.setting.objective, now.picture.space.distance
    if not goal or goal == now.here or not now.can_move:
        return None
    if now.shot and any(enemy.spot == goal for _, enemy in now.enemies):
        return None
    standing = (friend.spot for friend in now.picture.friends if friend.status is ACTIVE and not friend.aboard)
    nearest = min(distance(spot, goal) for spot in standing if spot)
    return _toward(now, goal) if distance(now.here, goal) == nearest else None


def scout_for_free(now: Situation) -> Action | None:
    return RECON if now.aps.recon else None


def _protect_itself(now: Situation) -> Action | None:
    """Outgunned, it gives its last vanilla AP to whichever of defense and evasion it is better at."""
    if now.aps.vanilla != 1 or now.me.body.defensive_points or not now.enemies:
        return None
    if (not now.shot and _destination(now) and now.can_move) or not _is_outgunned(now):
        return None
    defense = now.prospects.skill_level(Flavor.DEFENSE)
    evasion = 0 if now.in_melee else now.prospects.skill_level(Flavor.EVASION)
    if max(defense, evasion) < max(1, now.shot.level - 1 if now.shot else 0):
        return None
    return EVADE if evasion > defense else DEFEND


def _is_outgunned(now: Situation) -> bool:
    """The fire of the enemies in sight, shared among the friends on the field, against its own."""
    picture, shelter = now.picture, now.prospects.cover()
    levels = (threat_level(now.prospects, enemy, distance) for distance, enemy in now.enemies)
    incoming = sum(expected(level + shelter) for level in levels if level is not None)
    friends = sum(1 for friend in picture.friends if friend.status is ACTIVE and friend.spot and not friend.aboard)
    return incoming / friends > _OUTGUNNED * (expected(now.shot.level) if now.shot else 0)


def _fight(now: Situation) -> Action | None:
    """Attack, after taking a position if the attacks to come would gain more than this one loses."""
    if not (shot := now.shot):
        return None
    aps, footing, may_position = now.aps, now.me.footing, now.prospects.allows(Verb.POSITION)
    if may_position and footing.offense < MOST_MOD and now.movement_aps:
        left = toughness(shot.target)
        gain = _HORIZON * (expected(max(shot.level, 0) + 1) - expected(shot.level))
        can_finish = shot.level > left
        if aps.movement or (gain > expected(shot.level) and not can_finish):
            return search_for(now, TerrainEffect.ATTACK) or TAKE_AIM
    if may_position and aps.movement and footing.defense < MOST_MOD:
        return DIG_IN
    return Action(Verb.ATTACK, shot.target.name, shot.weapon.name) if aps.vanilla or aps.attack else None


def search_for(now: Situation, wanted: TerrainEffect) -> Action | None:
    """Finds add to positions, but searching gives positions up: so it comes first, where the ground is rich enough."""
    field, finds = now.picture.setting.field, now.me.finds
    if field.terrain is not Terrain.RANDOM or field.terrain_effect is not wanted or any(now.me.footing) or not finds:
        return None
    gain = expected(field.terrain_degree, MOST_MOD - getattr(finds, wanted))
    return Action(Verb.SEARCH) if gain >= _WORTH_SEARCHING and now.prospects.allows(Verb.SEARCH) else None


def _destination(now: Situation) -> Spot | None:
    """The objective or, for an armed unit, the nearest enemy that is out of its reach."""
    if objective := now.picture.setting.objective:
        return None if objective == now.here else objective
    weapons = now.prospects.weapons()
    if not weapons or not now.enemies:
        return None
    distance, enemy = min(now.enemies, key=lambda seen: seen[0])
    return enemy.spot if distance > min(weapon.span for weapon in weapons) else None


def close_in(now: Situation) -> Action | None:
    goal = None if now.shot or not now.can_move else _destination(now)
    return _toward(now, goal) if goal else None


def _toward(now: Situation, goal: Spot) -> Action:
    space, here = now.picture.space, now.here

    def effort(spot: Spot) -> tuple[int, int, int]:
        aps = MOVE_COST * space.distance(spot, goal) + space.move_cost(here, spot)
        return aps, now.prospects.danger_at(spot), abs(spot.x - goal.x) + abs(spot.y - goal.y)

    return Action(Verb.MOVE, goal=min(space.neighbors(here), key=effort))


def look_around(now: Situation) -> Action | None:
    """With nothing to shoot at, it scouts, unless it is seen to be in danger and cannot answer."""
    if not now.aps.vanilla or now.shot:
        return None
    if now.enemies and _is_outgunned(now):
        dug_in = now.me.footing.defense >= MOST_MOD
        return DEFEND if dug_in else search_for(now, TerrainEffect.DEFENSE) or DIG_IN
    return search_for(now, TerrainEffect.RECON) or RECON


def use_what_is_left(now: Situation) -> Action | None:
    """Flavored APs are lost if they are not used."""
    aps, footing = now.aps, now.me.footing
    if aps.movement and min(footing) < MOST_MOD:
        return TAKE_AIM if footing.offense < MOST_MOD else DIG_IN
    if aps.defense:
        return DEFEND
    return EVADE if aps.evasion and not now.in_melee else None


USUAL_TACTICS: tuple[Tactic, ...] = (
    flee_if_routed,
    _flee_if_dying,
    scout_for_free,
    take_shelter,
    leave_hazard,
    take_objective,
    _protect_itself,
    _fight,
    close_in,
    look_around,
    use_what_is_left,
)
