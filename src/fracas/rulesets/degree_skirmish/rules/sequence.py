"""The sequence of play (DS-19)."""

from fracas.engine import Board, Position, query, step
from fracas.rulesets.degree_skirmish.rules.deployment import arriving, deploy, enter
from fracas.rulesets.degree_skirmish.rules.endings import count_hold, is_over
from fracas.rulesets.degree_skirmish.rules.engagement import Opening, engage
from fracas.rulesets.degree_skirmish.rules.environment import environment_attacks, finish_attack
from fracas.rulesets.degree_skirmish.rules.initiative import keep_order, roll_initiative
from fracas.rulesets.degree_skirmish.rules.state import Orders, Unit, World
from fracas.rulesets.degree_skirmish.rules.telling import noticing
from fracas.rulesets.degree_skirmish.rules.turns import act_once, call_up
from fracas.rulesets.degree_skirmish.rules.vehicles import split_spare_points
from fracas.rulesets.degree_skirmish.scenario.options import Turns


@step("DS-20")
def open_battle(t: Board, world: World) -> None:
    t.heading("DS-20", "Before the battle")
    _resume_effects(t, world)
    for unit in world.units.values():
        if unit.spec.spare_points:
            split_spare_points(t, world, unit)
    deploy(t, world, engage(t, world) if world.rolls_engagement else Opening())
    if world.rolls_initiative:
        roll_initiative(t, world)
    for unit in world.units.values():
        if unit.spec.resume.attacked_at or unit.spec.resume.damage:
            finish_attack(t, world, unit)


def _resume_effects(t: Board, world: World) -> None:
    if world.resume.round:
        t.begin_round(world.resume.round, is_under_way=True)
    if in_force := next(iter(world.units.values())).effects.in_force:
        for part, used in in_force.parts_with(world.resume.uses):
            t[part] = used


@step("DS-19")
def begin_round(t: Board, world: World, number: int) -> None:
    t[world.round] = number
    t.heading("DS-19", "Round {number}", number=number)
    if number > 1 and (newcomers := arriving(world, number)):
        enter(t, world, newcomers)
        if world.rolls_initiative and world.setting.options.reroll_initiative:
            roll_initiative(t, world)
    if number > 1 or not world.resume.round:
        with noticing(t, world, "DS-R27"):
            t.begin_round((world.resume.round or 1) + number - 1)


@step("DS-19")
def fight_round(t: Board, world: World, number: int) -> None:
    _take_turns(t, world, number)
    t[world.acting] = None
    if world.rolls_initiative:
        keep_order(t, world)
    if not is_over(t, world):
        environment_attacks(t, world)
        if world.setting.objective and not is_over(t, world):
            count_hold(t, world)


@step("DS-R7")
def _take_turns(t: Board, world: World, number: int) -> None:
    """In the order of initiative, until every AP is used or one side is left."""
    take = _whole_turn if world.setting.options.turns is Turns.WHOLE else act_once
    order = (world.units[name] for name in t[world.initiative])
    waiting = [unit for unit in order if number > 1 or not unit.spec.resume.has_acted]
    while waiting and not is_over(t, world):
        unit = waiting.pop(0)
        call_up(t, world, unit)
        if take(t, world, unit, unit.orders_for(number)):
            waiting.append(unit)


@step("DS-R7", "DS-R10")
def _whole_turn(t: Board, world: World, unit: Unit, orders: Orders | None) -> bool:
    while act_once(t, world, unit, orders):
        if (orders is None and _is_spent(t, unit)) or is_over(t, world):
            t[unit.turn] = None
            break
    return False


@query
def _is_spent(p: Position, unit: Unit) -> bool:
    return not (turn := p[unit.turn]) or not any(turn.aps)
