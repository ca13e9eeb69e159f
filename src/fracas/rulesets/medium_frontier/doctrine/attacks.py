"""Doctrine for rams and ground attacks."""

from functools import lru_cache
from typing import NamedTuple

from fracas.engine import Position
from fracas.rulesets.medium_frontier.doctrine.appraisal import NOTHING, Appraisal, Outlook, Prices, appraise, outlook
from fracas.rulesets.medium_frontier.rules.burns import legal_burns
from fracas.rulesets.medium_frontier.rules.damage import chance_to_hit, chance_to_wreck, endings, fighters
from fracas.rulesets.medium_frontier.rules.forecast import Forecast
from fracas.rulesets.medium_frontier.rules.fuel import after_burning
from fracas.rulesets.medium_frontier.rules.ground import ChooseAssault, Evade
from fracas.rulesets.medium_frontier.rules.legality import assault_targets, ready_weapons
from fracas.rulesets.medium_frontier.rules.ramming import ChooseRam, Miss
from fracas.rulesets.medium_frontier.rules.state import FACTORY, NONE, Attack, Stack

#: The share of a target that one good ram is expected to leave no second ram.
_FIRST_HELPING = 0.75
_PAST_INTERCEPTORS = 0.75
#: Losing this often, and more often than winning, is probably losing.
_BAD_ODDS = 1 / 3


class Plan(NamedTuple):
    gain: float = 0.0
    target: str = NONE


def best_ram(view: Appraisal, stack: Stack, thruster: str | None = None) -> Plan:
    """The ram whose likely damage most outweighs its cost, if any does."""
    if stack.crew or not stack.cards or view.is_needed(stack, stack.cards) or view.scene.limits.forbids("ram", stack):
        return Plan()
    targets = view.scene.units(view.scene.sides.opponent(stack.owner))
    plans = (Plan(_ram_gain(view, stack, target, thruster), target) for target in targets)
    return max((Plan(), *plans), key=lambda plan: plan.gain)


def _ram_gain(view: Appraisal, stack: Stack, target: str, thruster: str | None) -> float:
    scene, turn = view.scene, view.scene.turn
    if not (burns := legal_burns(turn, stack, scene.demand(stack, target, thruster))):
        return 0.0
    missile = after_burning(stack, burns[0].steps, turn.options.fuel_track)
    harm = max(view.ram_harm(missile, target), _interception(view, missile, target))
    loss = view.worth(stack)
    if scene.destination(Attack(stack.name, target, scene.course(stack, target))):
        loss -= view.after_blow(missile, view.forecast.recoil(missile, scene.stack(target)), view.worth)
    return harm * _chance_to_arrive(view, missile, target) * _share_left(view, target) - loss - view.infamy


def _interception(view: Appraisal, missile: Stack, target: str) -> float:
    """A ram on the factory or on crew is met as if it were sure to succeed."""
    ram = view.scene.ram_by(target)
    if not ram or not (ram.at == FACTORY or view.scene.stack(ram.at).crew):
        return 0.0
    enemy = view.scene.stack(target)
    if (threat := view.threat(enemy)) < NOTHING:
        return 0.0
    stake = view.factory_worth if ram.at == FACTORY else view.worth(view.scene.stack(ram.at))
    return stake * (1 - view.after_blow(enemy, view.forecast.blow(missile, target), view.threat) / threat)


def _chance_to_arrive(view: Appraisal, missile: Stack, target: str) -> float:
    """Roughly. A beam is as likely as not to try for its hardest card, and a defender with fuel may intercept."""
    enemy, chance = view.scene.sides.opponent(missile.owner), 1.0
    if weapons := _weapons(view, enemy):
        hardest = max(missile.cards, key=lambda card: view.forecast.rad_hard(card, missile))
        chance -= max(chance_to_hit(view.forecast, weapon, 0, hardest, missile) for weapon in weapons) / 2
    if enemy == view.scene.sides.defender and any(s.tanks and s.name != target for s in view.scene.fighting(enemy)):
        chance *= _PAST_INTERCEPTORS
    return chance


@lru_cache(maxsize=1 << 6)
def _weapons(view: Appraisal, player: str) -> tuple[str, ...]:
    return tuple(ready_weapons(view.scene, player))


def _share_left(view: Appraisal, target: str) -> float:
    share = 1.0
    for ram in view.scene.rams:
        if ram.at == target:
            blow = view.forecast.blow(view.scene.stack(ram.by), target)
            wrecks = chance_to_wreck(blow, view.forecast) if target == FACTORY else 1
            share *= 1 - wrecks * _FIRST_HELPING
    return share


def best_assault(view: Appraisal, stack: Stack) -> Plan:
    best = Plan()
    for target in assault_targets(view.scene, stack):
        harm, loss = view.assault_harms(stack, target)
        if harm - loss - view.infamy > best.gain + NOTHING:
            best = Plan(harm - loss - view.infamy, target)
    return best


@lru_cache(maxsize=1 << 12)
def chosen_ram(known: Outlook, stack: Stack, thruster: str | None = None) -> str:
    view = appraise(known)
    ram = best_ram(view, stack, thruster)
    return ram.target if ram.gain > best_assault(view, stack).gain else NONE


def ram_target(prices: Prices, p: Position, ask: ChooseRam) -> str:
    if (orders := ask.orders(p)).counts_on(ask.stack):
        return NONE
    return chosen_ram(outlook(p, ask.combat, ask.seat(), prices), ask.stack, orders.thruster.get(ask.stack.name))


def misses(prices: Prices, p: Position, ask: Miss) -> bool:
    """A hit gains nothing if it cannot hurt, or if its target has done its worst and is bound to crash."""
    view, stack, target = appraise(outlook(p, ask.combat, ask.seat(), prices)), ask.stack, ask.target
    reply = view.scene.ram_by(target)
    if reply and reply.pending and reply.at == stack.name:
        return view.value(view.scene.stack(target), foresight=1) < NOTHING
    return view.ram_harm(stack, target) < NOTHING


def assault_target(prices: Prices, p: Position, ask: ChooseAssault) -> str:
    return best_assault(appraise(outlook(p, ask.combat, ask.seat(), prices)), ask.stack).target


def evades(p: Position, ask: Evade) -> bool:
    if ask.must_jettison or ask.orders(p).attacks_with(ask.stack):
        return False
    turn, forecast = ask.combat.turn, ask.combat.forecast(p)
    return any(_probably_loses(ask.stack, turn.stack(p, hunter), turn.solar, forecast) for hunter in ask.hunters)


def _probably_loses(stack: Stack, hunter: Stack, solar: int, forecast: Forecast) -> bool:
    ends = endings(stack, hunter, solar, forecast)
    loses = sum(end.chance for end in ends if not fighters(end.ours.cards, solar))
    wins = sum(end.chance for end in ends if fighters(end.ours.cards, solar) and not end.theirs.cards)
    return loses > max(wins, _BAD_ODDS)
