"""What a unit does next. Each tactic gives an action or passes, and the first that no effect forbids is taken."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from fracas.rulesets.degree_skirmish.doctrine.estimates import Priority, best_shot, expected, threat_level, toughness
from fracas.rulesets.degree_skirmish.rules.actions import END_TURN, Action, Verb
from fracas.rulesets.degree_skirmish.rules.maps import MOVE_COST, Map, Spot
from fracas.rulesets.degree_skirmish.rules.points import Points
from fracas.rulesets.degree_skirmish.rules.prospects import Prospects
from fracas.rulesets.degree_skirmish.rules.state import Setting
from fracas.rulesets.degree_skirmish.rules.terms import ACTIVE, LIFE_SUPPORT, MOST_MOD, PROPULSION, Flavor
from fracas.rulesets.degree_skirmish.scenario.fields import Terrain, TerrainEffect

#: How many more attacks a unit expects to make from a position.
_HORIZON = 3
#: It is outgunned when it expects to take this many times the damage that it does.
_OUTGUNNED = 2
#: The least that a search must be expected to add, where a position would add 1.
_WORTH_SEARCHING = 0.9

DEFEND, RECON, EVADE = map(Action, (Verb.DEFEND, Verb.RECON, Verb.EVADE))
TAKE_AIM, DIG_IN = Action(Verb.POSITION, "offense"), Action(Verb.POSITION, "defense")


class Situation:
    """A unit, with the APs that it has left, the enemies that it sees and its best shot at them."""

    __slots__ = "aps", "enemies", "me", "movement_aps", "shot"

    def __init__(self, me: Prospects, aps: Points, priority: Priority | None = None) -> None:
        self.me, self.aps, self.movement_aps = me, aps, aps.vanilla + aps.movement
        self.enemies = me.enemies()
        self.shot = best_shot(me, me.here, self.enemies, priority)

    @property
    def is_mobile(self) -> bool:
        return self.movement_aps > 0 and self.me.unit.build.system(self.me.body, PROPULSION) != 0

    @property
    def can_move(self) -> bool:
        return self.is_mobile and self.me.space.has_locations and self.me.allows(Verb.MOVE)

    @property
    def in_melee(self) -> bool:
        return self.me.space.count_at(self.me.here, [enemy.spot for enemy in self.enemies]) > 0

    def nearest_enemy(self, spot: Spot) -> int:
        return min([self.me.space.distance(spot, enemy.spot) for enemy in self.enemies], default=0)


Tactic = Callable[[Situation], Action | None]


def next_action(now: Situation, tactics: Iterable[Tactic]) -> Action:
    if now.me.aboard:
        return _as_passenger(now) if now.me.allows(Verb.DISMOUNT) else END_TURN
    for tactic in tactics:
        if (action := tactic(now)) and now.me.allows(action.verb):
            return action
    return END_TURN


def _as_passenger(now: Situation) -> Action:
    """Get out to fight, or if the vehicle cannot, unless the air outside would kill."""
    me = now.me
    if not now.enemies or not now.movement_aps or (me.unit.wet and me.setting.field.adverse):
        return END_TURN
    build, body = me.vehicle()
    useless = not build.working_weapons(body) or build.system(body, PROPULSION) == 0
    return Action(Verb.DISMOUNT) if now.shot or (useless and me.unit.build.weapons) else END_TURN


def flee_if_routed(now: Situation) -> Action | None:
    """A side that has lost half its units, and sees twice its number, leaves if it may."""
    friends = now.me.friends()
    left = sum(friend.status is ACTIVE for friend in friends)
    return _give_up(now) if 2 * left <= len(friends) and len(now.enemies) >= 2 * left else None


def _flee_if_dying(now: Situation) -> Action | None:
    return _give_up(now) if now.me.body.hp == 1 < now.me.unit.spec.hp and _is_outgunned(now) else None


def _give_up(now: Situation) -> Action | None:
    """DS-R23, DS-R24."""
    options, space, here = now.me.setting.options, now.me.space, now.me.here
    if options.withdrawal and now.is_mobile and not now.in_melee:
        if space.is_edge(here):
            return Action(Verb.WITHDRAW)
        edges = [spot for spot in space.spots() if space.is_edge(spot)]
        return toward(now, min(edges, key=lambda spot: space.distance(here, spot) - now.nearest_enemy(spot)))
    return Action(Verb.SURRENDER) if options.surrender else None


def leave_hazard(now: Situation) -> Action | None:
    """Step to safe ground, unless that would lose the only shot, the objective or the way forward."""
    me = now.me
    if not me.ground.hazard and not me.finds.hazard:
        return None
    space, here = me.space, me.here
    if not now.can_move or here == me.setting.objective or (now.shot and now.movement_aps < MOVE_COST):
        return None
    safe = [spot for spot in space.neighbors(here) if not me.danger_at(spot)]
    if now.shot:
        safe = [spot for spot in safe if best_shot(me, spot, now.enemies)]
    elif goal := _destination(now):
        safe = [spot for spot in safe if space.distance(spot, goal) <= space.distance(here, goal)]
    if not safe:
        return None
    return Action(Verb.MOVE, goal=min(safe, key=lambda spot: (space.move_cost(here, spot), -now.nearest_enemy(spot))))


def take_shelter(now: Situation) -> Action | None:
    """One that has no weapon, or that the air hurts more than it hurts the enemy, boards a vehicle that is Present."""
    me, unit = now.me, now.me.unit
    chokes = unit.wet and me.setting.field.adverse > max(0, now.shot.level if now.shot else 0)
    if not (chokes or (now.enemies and not unit.build.weapons)) or unit.build.mechanized or not now.movement_aps:
        return None
    for friend in me.friends():
        build, stands_here = friend.unit.build, friend.status is ACTIVE and friend.spot == me.here
        fits = build.system(friend.body, LIFE_SUPPORT) if chokes else build.mechanized
        if fits and stands_here and not friend.aboard:
            return Action(Verb.BOARD, friend.unit.name)
    return None


def take_objective(now: Situation) -> Action | None:
    """The friend that is nearest makes for it (DS-R25), but first shoots at any enemy that is seen there."""
    me, goal, distance = now.me, now.me.setting.objective, now.me.space.distance
    if not goal or goal == me.here or not now.can_move:
        return None
    if now.shot and any(enemy.spot == goal for enemy in now.enemies):
        return None
    nearest = min(distance(spot, goal) for spot in me.friendly_spots())
    return toward(now, goal) if distance(me.here, goal) == nearest else None


def scout_for_free(now: Situation) -> Action | None:
    return RECON if now.aps.recon else None


def _protect_itself(now: Situation) -> Action | None:
    """Outgunned, it gives its last vanilla AP to whichever of defense and evasion it is better at."""
    if now.aps.vanilla != 1 or now.me.body.defensive_points or not now.enemies:
        return None
    if (not now.shot and _destination(now) and now.can_move) or not _is_outgunned(now):
        return None
    defense = now.me.skill_level(Flavor.DEFENSE)
    evasion = 0 if now.in_melee else now.me.skill_level(Flavor.EVASION)
    if max(defense, evasion) < max(1, now.shot.level - 1 if now.shot else 0):
        return None
    return EVADE if evasion > defense else DEFEND


def _is_outgunned(now: Situation) -> bool:
    """The fire of the enemies in sight, shared among the friends on the field, against its own."""
    me, incoming, cover = now.me, 0.0, now.me.cover()
    for enemy in now.enemies:
        if (level := threat_level(me, enemy)) is not None:
            incoming += expected(level + cover)
    bearable = _OUTGUNNED * expected(now.shot.level) if now.shot else 0
    return incoming > bearable and incoming / len(me.friendly_spots()) > bearable


def _fight(now: Situation) -> Action | None:
    """Attack, after taking a position if the attacks to come would gain more than this one loses."""
    if not (shot := now.shot):
        return None
    aps, footing, may_position = now.aps, now.me.footing, now.me.allows(TAKE_AIM.verb)
    if may_position and footing.offense < MOST_MOD and now.movement_aps:
        gain = _HORIZON * (expected(max(shot.level, 0) + 1) - expected(shot.level))
        can_finish = shot.level > toughness(shot.target)
        if aps.movement or (gain > expected(shot.level) and not can_finish):
            return search_for(now, TerrainEffect.ATTACK) or TAKE_AIM
    if may_position and aps.movement and footing.defense < MOST_MOD:
        return DIG_IN
    return Action(Verb.ATTACK, shot.target.name, shot.weapon.name) if aps.vanilla or aps.attack else None


def search_for(now: Situation, wanted: TerrainEffect) -> Action | None:
    """Finds add to positions, but searching gives positions up: so it comes first, where the ground is rich enough."""
    field = now.me.setting.field
    if field.terrain_effect is not wanted or field.terrain is not Terrain.RANDOM or any(now.me.footing):
        return None
    gain = expected(field.terrain_degree, MOST_MOD - getattr(now.me.finds, wanted))
    return Action(Verb.SEARCH) if gain >= _WORTH_SEARCHING and now.me.allows(Verb.SEARCH) else None


def _destination(now: Situation) -> Spot | None:
    """The objective or, for an armed unit, the nearest enemy that is out of its reach."""
    me = now.me
    if objective := me.setting.objective:
        return None if objective == me.here else objective
    if not me.weapons or not now.enemies:
        return None
    distances = [me.space.distance(me.here, enemy.spot) for enemy in now.enemies]
    nearest = min(distances)
    return now.enemies[distances.index(nearest)].spot if nearest > min([each.span for each in me.weapons]) else None


def close_in(now: Situation) -> Action | None:
    goal = None if now.shot else _destination(now)
    return toward(now, goal) if goal and now.can_move else None


def toward(now: Situation, goal: Spot) -> Action:
    """By the step that leaves the fewest APs to pay, and then by the safest."""
    steps = _cheapest_steps(now.me.space, now.me.here, goal)
    return Action(Verb.MOVE, goal=min(steps, key=now.me.danger_at) if steps[1:] else steps[0])


@lru_cache(maxsize=1 << 12)
def _cheapest_steps(space: Map, here: Spot, goal: Spot) -> list[Spot]:
    """The straightest first."""
    aps = {spot: MOVE_COST * space.distance(spot, goal) + space.move_cost(here, spot) for spot in space.neighbors(here)}
    cheapest = [spot for spot in aps if aps[spot] == min(aps.values())]
    return sorted(cheapest, key=lambda spot: abs(spot.x - goal.x) + abs(spot.y - goal.y))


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


@lru_cache(maxsize=16)
def usual_tactics(setting: Setting) -> tuple[Tactic, ...]:
    return (
        *[flee_if_routed, _flee_if_dying] * (setting.options.withdrawal or setting.options.surrender),
        scout_for_free,
        take_shelter,
        leave_hazard,
        *[take_objective] * bool(setting.objective),
        _protect_itself,
        _fight,
        close_in,
        look_around,
        use_what_is_left,
    )
