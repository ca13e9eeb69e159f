"""Picking targets and weapons by expected damage."""

from collections.abc import Callable
from functools import lru_cache
from itertools import cycle
from typing import NamedTuple

from fracas.engine import Position
from fracas.engine.effects.fields import Effect
from fracas.rulesets.infinite_frontiers.rules.actions import Actor
from fracas.rulesets.infinite_frontiers.rules.attack import attack_roll
from fracas.rulesets.infinite_frontiers.rules.damage import blow_of, damage_to_defeat, plain_wounds
from fracas.rulesets.infinite_frontiers.rules.measures import Figure
from fracas.rulesets.infinite_frontiers.rules.orders import Order, Verb
from fracas.rulesets.infinite_frontiers.rules.pools import chances_of
from fracas.rulesets.infinite_frontiers.rules.prices import price_of
from fracas.rulesets.infinite_frontiers.rules.state import ABLE, Attributes, Readings, Unit, UnitState, Weapon

#: Hit points that a victory point is worth.
VP_WORTH = 6
#: A weapon that has to be drawn first must be so much the better.
DRAWING_DISCOUNT = 0.8
# Hit points that a status, or a lost AP, is worth.
_HINDRANCE = 1.0

HitWorth = Callable[[Position, Unit, Weapon, Unit, Readings], float]


class Volley(NamedTuple):
    """An attack, with the hit points that it can be expected to be worth."""

    worth: float = 0.0
    targets: tuple[Unit, ...] = ()
    weapon: Weapon | None = None

    @property
    def order(self) -> Order:
        return Order(Verb.ATTACK, tuple(target.name for target in self.targets))

    def first_step(self, p: Position, unit: Unit) -> Order:
        """The attack, or drawing the weapon for it."""
        if self.weapon and self.weapon.name != p[unit.in_hand]:
            return Order(Verb.SWITCH, (self.weapon.name,))
        return self.order


NO_SHOT = Volley()


def hit_worth(p: Position, shooter: Unit, weapon: Weapon, target: Unit, readings: Readings = ()) -> float:
    """Its damage without overkill, and a share of the target's VP that is largest for the last blow."""
    harm = harm_of_a_hit(p, shooter, weapon, target, readings)
    return _worth_of_harm(harm, target, p[target.attributes], p[target.state])


@lru_cache(maxsize=1 << 13)
def _worth_of_harm(harm: float, target: Unit, attributes: Attributes, state: UnitState) -> float:
    needed = damage_to_defeat(attributes, target.options)
    share = min(1.0, harm / needed)
    return share * (needed + share * VP_WORTH * target.vp) * (1 if state in ABLE else 0.3)


def harm_of_a_hit(p: Position, shooter: Unit, weapon: Weapon, target: Unit, readings: Readings = ()) -> float:
    """In hit points, with what its triggers do."""
    if not shooter.has_effects:
        return plain_wounds(weapon, target)
    triggers = shooter.effects.triggers(p, "hit", target, weapon, **dict(readings))
    more = sum(harm_of(p, trigger, target) for trigger in triggers if trigger.to == "other" and not trigger.against)
    return blow_of(p, shooter, weapon, target, readings).wounds + more


def harm_of(p: Position, trigger: Effect, unit: Unit) -> float:
    """What a trigger does to a unit, in hit points. Any status that it does not hold yet is taken to be a hindrance."""
    harms, is_new = trigger.inflicts, bool(trigger.status) and trigger.status not in dict(unit.effects.held(p))
    wounds = harms.get("wounds", 0) + max(0, harms.get("damage", 0) - unit.armor)
    return float(trigger.chance or 1) * (wounds + _HINDRANCE * (is_new + harms.get("ap", 0)))


def best_volley(
    p: Position, actor: Actor, weapon: Weapon, origin: Figure | None = None, worth_of: HitWorth = hit_worth
) -> Volley:
    """The targets to declare from where it stands, or from another place.

    The best target comes first, then the best for the successes that may be left over, and so on.
    """
    unit = actor.unit
    if not (marks := actor.marks(p, weapon, actor.opponents(p), origin or actor.game.figure(p, unit))):
        return NO_SHOT
    hits = [worth_of(p, unit, weapon, mark.unit, mark.readings) for mark in marks]
    # The first target decides what effects make of the roll.
    chances = [chances_of(attack_roll(p, unit, weapon, mark)) for mark in (marks if unit.has_effects else marks[:1])]
    targets, spent, total = list[Unit](), 0, 0.0
    for _ in range(min(weapon.most_targets, len(marks))):
        shots = zip(cycle(chances), marks, hits)
        worths = [chance(spent + mark.difficulty.total) * hit for chance, mark, hit in shots]
        if not (most := max(worths)):
            break
        best = worths.index(most)
        hits[best], chances = 0, [chances[best % len(chances)]]
        targets.append(marks[best].unit)
        spent, total = spent + marks[best].difficulty.total, total + most
    return Volley(total, tuple(targets), weapon)


def price_of_firing(p: Position, unit: Unit, weapon: Weapon) -> int:
    return price_of(p, unit, weapon) + (0 if weapon.name == p[unit.in_hand] else price_of(p, unit, Verb.INTERACT))


def ready_weapons(p: Position, unit: Unit) -> list[Weapon]:
    """Those that it has not yet lost the chance to fire in this turn."""
    if Verb.ATTACK in (used := p[unit.used]):
        return []
    may_switch = Verb.INTERACT not in used and not unit.effects.forbidden_by(p, "interact")
    return [weapon for name, weapon in unit.weapons.items() if may_switch or name == p[unit.in_hand]]


def best_fire(
    p: Position, actor: Actor, ap: int, origin: Figure | None = None, worth_of: HitWorth = hit_worth
) -> Volley:
    """The best attack that so many AP will buy, with whichever weapon."""
    unit, best, most = actor.unit, NO_SHOT, 0.0
    for weapon in ready_weapons(p, unit):
        if price_of_firing(p, unit, weapon) <= ap:
            volley = best_volley(p, actor, weapon, origin, worth_of)
            if (worth := volley.worth * (1 if weapon.name == p[unit.in_hand] else DRAWING_DISCOUNT)) > most:
                best, most = volley, worth
    return best
