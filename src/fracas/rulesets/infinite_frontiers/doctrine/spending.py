"""What to spend AP on, and in which order."""

from collections.abc import Sequence

from fracas.engine import Position
from fracas.rulesets.infinite_frontiers.doctrine.manoeuvre import best_move
from fracas.rulesets.infinite_frontiers.doctrine.shooting import best_fire, best_volley, price_of_firing
from fracas.rulesets.infinite_frontiers.rules.actions import Actor, attempt
from fracas.rulesets.infinite_frontiers.rules.difficulty import REACH, reaches
from fracas.rulesets.infinite_frontiers.rules.game import Game
from fracas.rulesets.infinite_frontiers.rules.geometry.ground import touched
from fracas.rulesets.infinite_frontiers.rules.measures import distance, within
from fracas.rulesets.infinite_frontiers.rules.mission import open_objectives
from fracas.rulesets.infinite_frontiers.rules.orders import PASS, Order, Verb
from fracas.rulesets.infinite_frontiers.rules.prices import cheapest_price, price_of
from fracas.rulesets.infinite_frontiers.rules.squads import ap_of, followers, members
from fracas.rulesets.infinite_frontiers.rules.state import Unit, is_able, weapon_in_hand
from fracas.rulesets.infinite_frontiers.rules.terms import Band, Overwatch

# A reaction that is worth fewer hit points than this is not worth the AP, if the unit has its own turn to come.
_POOR_SHOT = 1.0
COVER, OVERWATCH = Order(Verb.COVER), Order(Verb.OVERWATCH)


def next_order(p: Position, actor: Actor) -> Order:
    """Take an objective that is at hand; attack and move, in whichever order gives the better shot; then dig in."""
    if order := grab(p, actor):
        return order
    unit, ap = actor.unit, actor.ap(p)
    volley = best_fire(p, actor, ap)
    move = best_move(p, actor, volley.worth)
    if volley.worth and volley.weapon:
        can_do_both = move and move.price + price_of_firing(p, unit, volley.weapon) <= ap
        if not move or (can_do_both and volley.worth >= move.fire):
            return volley.first_step(p, unit)
    return move.order if move else _with_spare_ap(p, actor)


def grab(p: Position, actor: Actor) -> Order | None:
    game, unit, _ = actor
    here = game.figure(p, unit)
    for goal, marker in open_objectives(p, game).items():
        if not goal.is_held and within(goal.reach, here, marker):
            return Order(Verb.INTERACT, (goal.name,)) if actor.may(p, Verb.INTERACT) else None
    return None


def _with_spare_ap(p: Position, actor: Actor) -> Order:
    """Cover if it can be shot at, a weapon that reaches, and Overwatch if that leaves enough to fire with."""
    game, unit, _ = actor
    if (spare := actor.ap(p) - owed_to_followers(p, actor)) < cheapest_price(p, unit):
        return PASS
    weapon, here = weapon_in_hand(p, unit), game.figure(p, unit)
    nearest = min([distance(here, enemy) for enemy in actor.opponents(p).values()])
    if spare >= price_of(p, unit, Verb.COVER) and nearest <= 1.3 * REACH[Band.LONG] and can_take_cover(p, actor):
        return COVER
    if not weapon:
        return PASS
    if order := longer_weapon(p, actor, nearest, spare):
        return order
    to_fire = price_of(p, unit, weapon) * unit.markup_on_overwatch
    is_of_use = weapon.range is not Band.MELEE or game.options.overwatch is Overwatch.REQUIRED
    if is_of_use and spare >= price_of(p, unit, Verb.OVERWATCH) + to_fire and actor.may(p, Verb.OVERWATCH):
        return OVERWATCH
    return PASS


def longer_weapon(p: Position, actor: Actor, nearest: float, spare: int) -> Order | None:
    """For a unit whose weapon in hand does not reach the nearest enemy."""
    unit, weapon = actor.unit, weapon_in_hand(p, actor.unit)
    if not weapon or reaches(weapon.range, nearest):
        return None
    longest = max(unit.weapons.values(), key=lambda other: REACH[other.range])
    can_draw = spare >= price_of(p, unit, Verb.INTERACT) and actor.may(p, Verb.INTERACT)
    return Order(Verb.SWITCH, (longest.name,)) if can_draw and REACH[longest.range] > REACH[weapon.range] else None


def can_take_cover(p: Position, actor: Actor) -> bool:
    """The usual reasons why not are tried first, since a refusal takes time to word."""
    game, unit, _ = actor
    return bool(not p[unit.in_cover] and touched(game.ground, game.figure(p, unit)) and attempt(p, actor, COVER))


def owed_to_followers(p: Position, actor: Actor) -> int:
    """AP that squadmates who share its AP still need for their attacks."""
    game, unit, _ = actor
    if not game.shares_ap:
        return 0
    mates = followers(p, game, game.units[p[unit.leader] or unit.name])
    later = mates[mates.index(unit) + 1 :] if unit in mates else mates
    return game.options.attack_ap * sum(ap_of(p, game, mate) is ap_of(p, game, unit) for mate in later)


def reaction(p: Position, actor: Actor) -> Order:
    """Return fire, or else take cover, but never with AP that its own turn will need."""
    unit = actor.unit
    weapon, markup, is_yet_to_act = weapon_in_hand(p, unit), actor.markup(p), bool(p[unit.rank])
    to_fire = price_of(p, unit, weapon) if weapon else 0
    spare = actor.ap(p) - is_yet_to_act * (price_of(p, unit, Verb.MOVE) + to_fire)
    if order := grab(p, actor):
        return order
    if weapon and Verb.ATTACK not in p[unit.used] and spare >= markup * to_fire:
        volley = best_volley(p, actor, weapon)
        if volley.worth > _POOR_SHOT * is_yet_to_act:
            return volley.order
    return COVER if spare >= markup * price_of(p, unit, Verb.COVER) and can_take_cover(p, actor) else PASS


def bonus_receiver(p: Position, game: Game, heads: Sequence[Unit]) -> Unit:
    """Where one more AP buys most actions."""

    def worth(head: Unit) -> float:
        spenders = {ap_of(p, game, unit): unit for unit in members(p, game, head) if is_able(p, unit)}
        return sum(_what_an_ap_buys(p, game, unit, p[ap] + 1) for ap, unit in spenders.items())

    return max(heads, key=worth)


def _what_an_ap_buys(p: Position, game: Game, unit: Unit, ap: int) -> float:
    """For a unit that would then have so many: a shot or a move in its turn, or return fire after it."""
    weapon = weapon_in_hand(p, unit)
    to_fire = price_of(p, unit, weapon) if weapon else 0
    if p[unit.rank]:
        return 3 if ap in (to_fire, to_fire + price_of(p, unit, Verb.MOVE)) else 1 if ap < to_fire + 4 else 0.5
    if not weapon or ap > 2 * to_fire:
        return 0.1
    here = game.figure(p, unit)
    to_come = (game.figure(p, enemy) for enemy in game.enemies[unit.side] if p[enemy.rank] > 0)
    has_a_target = any(reaches(weapon.range, distance(here, enemy)) for enemy in to_come)
    return has_a_target * (1.5 if ap == 2 * to_fire else 0.6)
