"""Sections 3.2 and 3.5: rams, from their declaration to the craters."""

from fracas.engine import Board, Narrator, NoOrder, Position, Total, YesOrNo, itemised, narration, step
from fracas.rulesets.medium_frontier.rules.asks import ChooseTarget, StackAsk
from fracas.rulesets.medium_frontier.rules.burns import legal_burns
from fracas.rulesets.medium_frontier.rules.damage import RAM_DIE, ram_at_factory, ram_chance, rammed
from fracas.rulesets.medium_frontier.rules.forecast import Hardness, parties
from fracas.rulesets.medium_frontier.rules.fuel import after_burning
from fracas.rulesets.medium_frontier.rules.legality import against_burn, against_ram, can_burn_if_lighter, unit_name
from fracas.rulesets.medium_frontier.rules.manoeuvres import (
    Subheading,
    half_burn,
    offer_jettison,
    strikes,
    suffer,
    tell_hardness,
)
from fracas.rulesets.medium_frontier.rules.orders import Combat
from fracas.rulesets.medium_frontier.rules.results import destroy_factory, take_blame
from fracas.rulesets.medium_frontier.rules.scene import Scene, attack_by, next_attack, settled
from fracas.rulesets.medium_frontier.rules.state import FACTORY, NONE, Attack, Course, PlayerTurn, Stack, put

_SETTING_OUT = {
    Course.DIRECT: "{player} sends {stack} to ram {target}",
    Course.INTERCEPT: "{player} sends {stack} to ram {target} on its way down",
    Course.LIFT_OFF: "{player} launches {stack} to ram {target} in space",
}


class ChooseRam(ChooseTarget):
    rule, question = "MF-21", "What does {stack} ram?"

    def label(self, p: Position, target: str) -> str:
        if target == NONE:
            return "Do not ram"
        scene = self.combat.scene(p)
        ram = Attack(self.stack.name, target, scene.course(self.stack, target))
        lifts_off, crashes = ram.course is Course.LIFT_OFF, not scene.destination(ram)
        return f"Ram {unit_name(target)} with {self.stack.name}" + ", lifting off" * lifts_off + ", and crash" * crashes

    def chance(self, p: Position, target: str) -> float | None:
        turn, scene, stack = self.combat.turn, self.combat.scene(p), self.stack
        if target == NONE or not (burns := legal_burns(turn, stack, self.combat.demand(p, scene, stack, target))):
            return None
        missile = after_burning(stack, burns[0].steps, turn.options.fuel_track)
        return ram_chance(scene, self.combat.forecast(p), missile, target)


class Miss(StackAsk[bool], YesOrNo):
    """MF-41: the rammer may turn aside before the roll."""

    rule = "MF-41"
    target: str

    def prompt(self, p: Position) -> str:
        return f"Does {self.stack.name} hit {unit_name(self.target)}, or miss on purpose?"

    def order(self, p: Position) -> bool | NoOrder:
        return self.orders(p).yes_if(self.stack.name in self.orders(p).miss, self.seat())

    def spell(self, misses: bool) -> str:
        return "miss" if misses else "hit"

    def chance(self, p: Position, misses: bool) -> float | None:
        return None if misses else ram_chance(self.combat.scene(p), self.combat.forecast(p), self.stack, self.target)


@step("MF-21")
def declare_rams(t: Board, combat: Combat) -> None:
    """The attacker declares all of his, and then the defender."""
    phase = Subheading(t, "MF-21", "Rams are declared")
    for player in combat.sides.players:
        orders = combat.orders(t, player)
        for name, target in orders.ram.items():
            if combat.turn.slots[name].owner == player and target != NONE:
                phase.open()
                _ram_as_ordered(t, combat, name, target)
        for stack in () if player in orders.scripted else combat.scene(t).fighting(player):
            if stack.name not in orders.ram and (target := _choose_target(t, combat, stack)) != NONE:
                phase.open()
                _set_out(t, combat, stack, target)


def _ram_as_ordered(t: Board, combat: Combat, name: str, target: str) -> None:
    scene = combat.scene(t)
    stack = scene.stack(name)
    demand = combat.demand(t, scene, stack, target)
    if objection := against_ram(scene, stack, target) or against_burn(combat.turn, stack, demand):
        combat.void(t, stack.owner, f"ram {unit_name(target)} with {name}", objection, ("ram", name))
    else:
        _set_out(t, combat, stack, target)


def _choose_target(t: Board, combat: Combat, stack: Stack) -> str:
    scene = combat.scene(t)
    targets = [
        target
        for target in scene.units(combat.sides.opponent(stack.owner))
        if not against_ram(scene, stack, target)
        and can_burn_if_lighter(combat.turn, stack, combat.demand(t, scene, stack, target))
    ]
    return t.ask(ChooseRam(combat, stack, targets))


def _set_out(t: Board, combat: Combat, stack: Stack, target: str) -> None:
    scene = combat.scene(t)
    course, demand = scene.course(stack, target), combat.demand(t, scene, stack, target)
    t.tell("MF-21", _SETTING_OUT[course], player=stack.owner, stack=stack, target=unit_name(target))
    t[combat.turn.now.rams] += (Attack(stack.name, target, course),)
    half_burn(t, combat, stack, demand, ordered=stack.name in combat.orders(t, stack.owner).ram)


@step("MF-39", "MF-40")
def resolve_rams(t: Board, combat: Combat) -> None:
    if t[combat.turn.now.rams]:
        t.subheading("MF-39", "The rams strike")
        while _resolve_next(t, combat):
            pass
        come_down(t, combat)


@step("MF-R10")
def _resolve_next(t: Board, combat: Combat) -> bool:
    turn = combat.turn
    _drop_lapsed(t, turn)
    if not (ram := next_attack(t[turn.now.rams])):
        return False
    head_on = any(other.pending and (other.by, other.at) == (ram.at, ram.by) for other in t[turn.now.rams])
    if _misses(t, combat, ram.by, ram.at):
        return True
    take_blame(t, turn, turn.slots[ram.by].owner)  # MF-56
    if head_on and not _misses(t, combat, ram.at, ram.by):
        # MF-R13
        t.tell("MF-47", "{ram.by} and {ram.at} meet head-on, and nothing is left of either", ram=ram)
        put(t, Stack(turn.slots[ram.by]), Stack(turn.slots[ram.at]))
    elif ram.at == FACTORY:
        _strike_factory(t, combat, ram.by)
    else:
        _collide(t, combat, ram.by, ram.at)
    return True


def _drop_lapsed(t: Board, turn: PlayerTurn) -> None:
    """MF-R12: a ram lapses when either party is gone. MF-65: a rammer that is only damaged flies on."""
    for ram in t[turn.now.rams]:
        if ram.pending and (gone := [unit for unit in (ram.by, ram.at) if _is_gone(t, turn, unit)]):
            template = "{ram.by}'s ram on {target} comes to nothing: {gone} is gone"
            t.tell("MF-R12", template, ram=ram, target=unit_name(ram.at), gone=unit_name(gone[0]))
            t[turn.now.rams] = settled(t[turn.now.rams], ram.by)


def _is_gone(t: Board, turn: PlayerTurn, unit: str) -> bool:
    return t[turn.factory].owner == NONE if unit == FACTORY else not t[turn.slots[unit].load].cards


def _misses(t: Board, combat: Combat, name: str, target: str) -> bool:
    """Either way, the ram is then spent."""
    turn = combat.turn
    if misses := t.ask(Miss(combat, turn.stack(t, name), target)):
        t.tell("MF-41", "{stack} misses {target} on purpose", stack=name, target=unit_name(target))
    t[turn.now.rams] = settled(t[turn.now.rams], name)
    return misses


@step("MF-44")
def _strike_factory(t: Board, combat: Combat, name: str) -> None:
    stack = offer_jettison(t, combat, combat.turn.stack(t, name), "it hits the factory")
    turn = combat.turn
    hardness = Hardness.of(t, turn.piece(t, FACTORY))
    roll = ram_at_factory(combat.forecast(t).blow(stack, FACTORY), hardness.total)
    what = "{stack} rams the factory" + " (rad-hard {hardness})" * bool(hardness.changes)
    with t.acting(*parties(t, turn, name, FACTORY)):
        falls = t.roll(roll, "MF-44", stack.owner, what, stack=stack, hardness=hardness)
    strikes(t, turn, name, FACTORY, "ram")
    if falls:
        destroy_factory(t, turn)


@step("MF-42")
def _collide(t: Board, combat: Combat, name: str, target_name: str) -> None:
    """One roll serves both, and each adds the mass that the other had before the crash."""
    rammer, target = (offer_jettison(t, combat, combat.turn.stack(t, n), "the collision") for n in (name, target_name))
    turn, forecast = combat.turn, combat.forecast(t)
    what = "{rammer} rams {target}, and one die serves for both"
    with t.acting(*parties(t, turn, name, target_name)):
        face = t.roll(Total(RAM_DIE), "MF-42", rammer.owner, what, rammer=rammer, target=target)
    strikes(t, turn, name, target_name, "ram")
    tell_hardness(t, "MF-43", rammer, target)
    for struck, other in (name, target), (target_name, rammer):
        stack, blow = turn.stack(t, struck), forecast.blow(other, struck)
        if stack.cards:
            result = face + blow.force
            template = "{stack} suffers {face} +{other.mass} for {other}'s mass{extra} = {result}, and loses {losses}"
            terms = {"face": face, "other": other, "extra": itemised(blow.extra), "result": result}
            suffer(t, stack, rammed(stack, result, forecast), "MF-43", template, **terms)
    _tell_if_flying_on(t, combat, target)


@narration
def _tell_if_flying_on(t: Narrator, combat: Combat, before: Stack) -> None:
    after, ram = combat.turn.stack(t, before.name), attack_by(before.name, t[combat.turn.now.rams])
    if ram and ram.pending and after.cards and after != before:
        template = "What is left of {stack} flies on toward {target}, with a total mass of {stack.mass}"
        t.tell("MF-65", template, stack=after, target=unit_name(ram.at))


@step("MF-45", "MF-46")
def come_down(t: Board, combat: Combat) -> None:
    """Every rammer that is left ends in space or in the ground, whatever became of its target."""
    scene = combat.scene(t)
    for ram in scene.rams:
        if scene.stack(ram.by).cards:
            _end_flight(t, scene, ram)
    t[combat.turn.now.rams] = ()


def _end_flight(t: Board, scene: Scene, ram: Attack) -> None:
    stack, place = scene.stack(ram.by), scene.destination(ram)
    if place is None:
        t.tell("MF-45", "{stack} hits the ground and is destroyed, with {stack.cards}", stack=stack)
        put(t, Stack(stack.slot))
    elif place is not stack.at:
        t.tell("MF-46", "{stack} ends the combat in space", stack=stack)
        put(t, stack._replace(at=place))
        with t.acting(*parties(t, scene.turn, stack.name)):
            t.happens("enter")
    elif stack.landed:
        t.tell("MF-R11", "{stack} falls back safely to the site", stack=stack)
