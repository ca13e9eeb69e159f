"""Sections 3.2 and 3.5: rams, from their declaration to the craters."""

from fracas.engine import Board, Decision, Total, step
from fracas.rulesets.medium_frontier import doctrine
from fracas.rulesets.medium_frontier.burns import legal_burns
from fracas.rulesets.medium_frontier.damage import RAM_DIE, ram_at_factory, ram_chance, rammed
from fracas.rulesets.medium_frontier.fuel import after_burning
from fracas.rulesets.medium_frontier.legality import against_burn, against_ram, can_burn_if_lighter, unit_name
from fracas.rulesets.medium_frontier.manoeuvres import Phase, half_burn, offer_jettison, suffer
from fracas.rulesets.medium_frontier.orders import Combat, void
from fracas.rulesets.medium_frontier.results import destroy_factory, take_blame
from fracas.rulesets.medium_frontier.scene import Scene, attack_by, next_attack, settled
from fracas.rulesets.medium_frontier.state import FACTORY, NONE, Attack, Course, Stack, Turn, put

_SETTING_OUT = {
    Course.DIRECT: "{player} sends {stack} to ram {target}",
    Course.INTERCEPT: "{player} sends {stack} to ram {target} on its way down",
    Course.LIFT_OFF: "{player} launches {stack} to ram {target} in space",
}


@step("MF-21")
def declare_rams(t: Board, combat: Combat) -> None:
    """The attacker declares all of his, and then the defender."""
    phase = Phase(t, "MF-21", "Rams are declared")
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
        void(t, stack.owner, f"ram {unit_name(target)} with {name}", objection, ("ram", name))
    else:
        _set_out(t, combat, stack, target)


def _choose_target(t: Board, combat: Combat, stack: Stack) -> str:
    turn, scene = combat.turn, combat.scene(t)
    demands = {
        target: combat.demand(t, scene, stack, target)
        for target in scene.units(combat.sides.opponent(stack.owner))
        if not against_ram(scene, stack, target)
    }
    if not (targets := [target for target, demand in demands.items() if can_burn_if_lighter(turn, stack, demand)]):
        return NONE

    def chance(target: str) -> float | None:
        if target == NONE or not (burns := legal_burns(turn, stack, demands[target])):
            return None
        return ram_chance(scene, after_burning(stack, burns[0].steps, turn.options.fuel_track).mass, target)

    def label(target: str) -> str:
        if target == NONE:
            return "Do not ram"
        crashes = not scene.destination(Attack(stack.name, target, scene.course(stack, target)))
        return f"Ram {unit_name(target)}" + ", lifting off" * demands[target].lift_off + ", and crash" * crashes

    return t.decide(
        Decision(
            "MF-21",
            stack.owner,
            f"What does {stack.name} ram?",
            options=lambda: (NONE, *targets),
            doctrine=lambda: doctrine.ram_target(t, combat, stack),
            label=label,
            chance=chance,
        )
    )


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


def _drop_lapsed(t: Board, turn: Turn) -> None:
    """MF-R12: a ram lapses when either party is gone. MF-65: a rammer that is only damaged flies on."""
    for ram in t[turn.now.rams]:
        if ram.pending and (gone := [unit for unit in (ram.by, ram.at) if _is_gone(t, turn, unit)]):
            template = "{ram.by}'s ram on {target} comes to nothing: {gone} is gone"
            t.tell("MF-R12", template, ram=ram, target=unit_name(ram.at), gone=unit_name(gone[0]))
            t[turn.now.rams] = settled(t[turn.now.rams], ram.by)


def _is_gone(t: Board, turn: Turn, unit: str) -> bool:
    return t[turn.factory].owner == NONE if unit == FACTORY else not t[turn.slots[unit].load].cards


def _misses(t: Board, combat: Combat, name: str, target: str) -> bool:
    """MF-41: the rammer may turn aside before the roll. Either way, his ram is then spent."""
    turn, owner = combat.turn, combat.turn.slots[name].owner
    orders = combat.orders(t, owner)
    misses = t.decide(
        Decision(
            "MF-41",
            owner,
            f"Does {name} hit {unit_name(target)}, or miss on purpose?",
            options=lambda: (False, True),
            doctrine=lambda: doctrine.misses(t, combat, name, target),
            order=orders.yes_if(name in orders.miss, owner),
            spell=lambda miss: "miss" if miss else "hit",
            chance=lambda miss: None if miss else ram_chance(combat.scene(t), turn.stack(t, name).mass, target),
        )
    )
    if misses:
        t.tell("MF-41", "{stack} misses {target} on purpose", stack=name, target=unit_name(target))
    t[turn.now.rams] = settled(t[turn.now.rams], name)
    return misses


@step("MF-44")
def _strike_factory(t: Board, combat: Combat, name: str) -> None:
    stack = offer_jettison(t, combat, combat.turn.stack(t, name), "it hits the factory")
    if t.roll(ram_at_factory(stack.mass), "MF-44", stack.owner, "{stack} rams the factory", stack=stack):
        destroy_factory(t, combat.turn)


@step("MF-42")
def _collide(t: Board, combat: Combat, name: str, target_name: str) -> None:
    """One roll serves both, and each adds the mass that the other had before the crash."""
    rammer, target = (offer_jettison(t, combat, combat.turn.stack(t, n), "the collision") for n in (name, target_name))
    what = "{rammer} rams {target}, and one die serves for both"
    face = t.roll(Total(RAM_DIE), "MF-42", rammer.owner, what, rammer=rammer, target=target)
    for stack, other in (rammer, target), (target, rammer):
        result = face + other.mass
        template = "{stack} suffers {face} +{other.mass} for {other}'s mass = {result}, and loses {losses}"
        suffer(t, stack, rammed(stack, result), "MF-43", template, face=face, other=other, result=result)
    if t.listening:
        _tell_if_flying_on(t, combat, target)


def _tell_if_flying_on(t: Board, combat: Combat, before: Stack) -> None:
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
    elif stack.landed:
        t.tell("MF-R11", "{stack} falls back safely to the site", stack=stack)
