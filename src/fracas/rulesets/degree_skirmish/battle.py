"""The sequence of play."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from random import Random
from typing import Any

from fracas.engine import Battle, Block, Board, Fact, Headline, Position, State, only, retold_to, step, too_few_sides
from fracas.rulesets.degree_skirmish import facts, imagination, survivors, view
from fracas.rulesets.degree_skirmish.deployment import arriving, deploy, enter
from fracas.rulesets.degree_skirmish.drawing import draw
from fracas.rulesets.degree_skirmish.endings import count_hold, is_over
from fracas.rulesets.degree_skirmish.engagement import Outcome, engage
from fracas.rulesets.degree_skirmish.environment import environment_attacks, finish_attack
from fracas.rulesets.degree_skirmish.initiative import close_ranks, roll_initiative
from fracas.rulesets.degree_skirmish.knowledge import picture_for
from fracas.rulesets.degree_skirmish.options import Turns
from fracas.rulesets.degree_skirmish.state import Orders, Unit, World
from fracas.rulesets.degree_skirmish.turns import act_once
from fracas.rulesets.degree_skirmish.vehicles import split_spare_points


class Skirmish(Battle):
    def __init__(self, world: World, state: State) -> None:
        self.world, self.state, self.seats = world, state, tuple(world.viewpoints)

    def fight(self, t: Board) -> None:
        world = self.world
        t.heading("DS-20", "Before the battle")
        _open(t, world)
        for number in range(1, world.setting.rounds + 1):
            if is_over(t, world):
                return
            _play_round(t, world, number)

    def facts(self) -> Mapping[str, Fact]:
        return facts.facts_of(self.world)

    def side_of(self, seat: str) -> str:
        return self.world.viewpoints[seat].side

    def sees_turn(self, seat: str, other: str | None) -> bool:
        """A Fogged enemy's turn is as secret as the rest of it."""
        return seat in self.seats and other in self.seats and self.side_of(seat) == self.side_of(other)

    def headlines(self) -> Sequence[Headline]:
        return facts.headlines(self.world)

    def known_facts(self, p: Position, seat: str) -> Iterable[str]:
        return facts.known_facts(p, self.world, seat)

    def view(self, p: Position, seat: str | None) -> Sequence[Block]:
        return view.view(p, self.world, seat)

    def summary(self, p: Position, seat: str | None) -> Sequence[Block]:
        return view.summary(p, self.world, seat)

    def survivors(self, p: Position) -> dict[str, Any]:
        return survivors.survivors(p, self.world)

    def no_fight_left(self, p: Position) -> str | None:
        return too_few_sides(unit.side for unit in self.world.units.values() if p[unit.status] in survivors.ABLE)

    def imagine(self, p: Position, seat: str, random: Random) -> dict[str, Any]:
        """Scenario data for a battle that goes on from here as this seat knows it, with guesses for the rest."""
        return imagination.imagine(p, self.world, seat, random)


@step("DS-20")
def _open(t: Board, world: World) -> None:
    for unit in world.units.values():
        if unit.spec.spare_points:
            split_spare_points(t, world, unit)
    deploy(t, world, engage(t, world) if world.rolls_engagement else Outcome())
    if world.rolls_initiative:
        roll_initiative(t, world)
    for unit in world.units.values():
        if unit.spec.resume.attacked_at or unit.spec.resume.damage:
            finish_attack(t, world, unit)


@step("DS-19")
def _play_round(t: Board, world: World, number: int) -> None:
    t[world.round] = number
    t.heading("DS-19", "Round {number}", number=number)
    if number > 1 and (newcomers := arriving(world, number)):
        enter(t, world, newcomers)
        if world.rolls_initiative and world.setting.options.reroll_initiative:
            roll_initiative(t, world)
    if t.listening:
        _show_battlespace(t, world)
    _take_turns(t, world, number)
    t[world.acting] = None
    if world.rolls_initiative and not t.attended:
        close_ranks(t, world)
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
    while waiting:
        unit = waiting.pop(0)
        if take(t, world, unit, unit.orders_for(number)):
            waiting.append(unit)
        if is_over(t, world):
            return


@step("DS-R7", "DS-R10")
def _whole_turn(t: Board, world: World, unit: Unit, orders: Orders | None) -> bool:
    while act_once(t, world, unit, orders):
        if is_over(t, world):
            t[unit.turn] = None
            break
    return False


def _show_battlespace(t: Board, world: World) -> None:
    if t[world.map].has_locations:
        for seat in None, *world.viewpoints:
            with t.heard_by(only if seat is None else partial(retold_to, seat)):
                t.show("DS-25", partial(draw, picture_for(t, world, seat), seat))
