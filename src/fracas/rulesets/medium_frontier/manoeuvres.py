"""Spending and losing: burns, jettisoned fuel and lost cards, as every phase does and tells them."""

from collections.abc import Callable
from fractions import Fraction

from fracas.engine import Board, Decision, counted, itemised, words
from fracas.engine.schema import exact_number
from fracas.errors import IllegalAnswer
from fracas.rulesets.medium_frontier.burns import Burn, Demand, legal_burns
from fracas.rulesets.medium_frontier.fuel import after_burning, in_tanks, steps_in
from fracas.rulesets.medium_frontier.legality import against_taking_fuel, fuel_amounts, thruster_name
from fracas.rulesets.medium_frontier.orders import Combat
from fracas.rulesets.medium_frontier.state import Cards, Stack, put


class Phase:
    """A subheading that is told only once something happens under it."""

    def __init__(self, t: Board, rule: str, title: str) -> None:
        self._t, self._rule, self._title, self._open = t, rule, title, False

    def open(self) -> None:
        if not self._open:
            self._t.subheading(self._rule, self._title)
        self._open = True


def choose_tanks(
    t: Board, rule: str, stack: Stack, prompt: str, allowed: Callable[[Fraction], bool] = lambda _: True
) -> Fraction:
    """Ask for any amount of a stack's fuel. Doctrine gives up as little as it may."""

    def parse(text: str) -> Fraction:
        try:
            tanks = exact_number(text)
        except ValueError as error:
            raise IllegalAnswer(f"the tanks {error}", rule) from None
        if objection := against_taking_fuel(stack, tanks):
            raise IllegalAnswer(objection.cause, objection.rule)
        if tanks < 0 or not allowed(tanks):
            raise IllegalAnswer(f"the tanks should be at least 0, and leave {stack.name} able to go on", rule)
        return tanks

    return t.decide(
        Decision(
            rule,
            stack.owner,
            prompt,
            options=lambda: filter(allowed, fuel_amounts(stack)),
            doctrine=lambda: Fraction(0) if allowed(Fraction(0)) else next(filter(allowed, fuel_amounts(stack))),
            label=in_tanks,
            parse=parse,
            hint="tanks, such as 2 or 1/3",
        )
    )


def jettison(t: Board, stack: Stack, tanks: Fraction) -> Stack:
    if not tanks:
        return stack
    put(t, lighter := stack.losing(tanks=tanks))
    template = "{stack} jettisons {dumped}, and has {left} left"
    t.tell("MF-20", template, stack=stack, dumped=in_tanks(tanks), left=in_tanks(lighter.fuel))
    return lighter


def offer_jettison(
    t: Board, combat: Combat, stack: Stack, before: str, allowed: Callable[[Fraction], bool] = lambda _: True
) -> Stack:
    """MF-20: once stacks are formed, dumping fuel is the only free action."""
    if not (t.attended and stack.fuel) or combat.is_scripted(t, stack.owner):
        return stack
    prompt = f"How much does {stack.name} jettison before {before}? It has {in_tanks(stack.fuel)}."
    return jettison(t, stack, choose_tanks(t, "MF-20", stack, prompt, allowed))


def offer_jettisons(t: Board, combat: Combat, player: str, before: str) -> None:
    """MF-20: before rolls that concern every stack, a player is asked about them all at once."""
    if not t.attended or combat.is_scripted(t, player):
        return
    stacks = [stack for stack in combat.scene(t).fighting(player) if stack.fuel]
    while stacks and (stack := _choose_tanker(t, player, tuple(stacks), before)):
        offer_jettison(t, combat, stack, before)
        stacks.remove(stack)


def _choose_tanker(t: Board, player: str, stacks: tuple[Stack, ...], before: str) -> Stack | None:
    return t.decide(
        Decision(
            "MF-20",
            player,
            f"Do you jettison fuel before {before}?",
            options=lambda: (None, *stacks),
            doctrine=lambda: None,
            label=lambda stack: f"Jettison from {stack.name}" if stack else "Keep it all",
        )
    )


def half_burn(t: Board, combat: Combat, stack: Stack, demand: Demand, *, ordered: bool) -> None:
    """MF-22, MF-29: pay for a ram or an evasion. One that is ordered is flown in the cheapest way."""
    turn = combat.turn
    if not ordered:
        full = stack
        stack = offer_jettison(
            t, combat, full, "its burn", lambda tanks: bool(legal_burns(turn, full.losing(tanks=tanks), demand))
        )
    burns = legal_burns(turn, stack, demand)
    burn = burns[0] if ordered or len(burns) == 1 else _choose_burn(t, stack, burns)
    put(t, after := after_burning(stack, burn.steps, turn.options.fuel_track))
    if t.listening:
        _tell_burn(t, stack, burn, demand)
        template = "That takes {burn.steps} of its {held}, leaving {fuel} and a total mass of {after.mass}"
        held = counted(steps_in(stack, turn.options.fuel_track), "fuel step")
        t.tell("MF-R1", template, burn=burn, held=held, fuel=in_tanks(after.fuel), after=after)
    t.add(stack.slot.burned, burn.steps)


def _tell_burn(t: Board, stack: Stack, burn: Burn, demand: Demand) -> None:
    t.tell(
        "MF-24" if demand.lift_off else "MF-22",
        "{stack} {burns} on {engine}: thrust {burn.thrust}{modifiers}, needing {demand.acceleration}",
        stack=stack,
        burns="lifts off and half-burns" if demand.lift_off else "half-burns",
        engine=supported(thruster_name(burn.thruster), burn.supports),
        burn=burn,
        modifiers=f"{terms} = {burn.acceleration}" if (terms := itemised(burn.modifiers)) else "",
        demand=demand,
    )


def _choose_burn(t: Board, stack: Stack, burns: list[Burn]) -> Burn:
    return t.decide(
        Decision(
            "MF-R3",
            stack.owner,
            f"Which thruster does {stack.name} use?",
            options=lambda: burns,
            doctrine=lambda: burns[0],
            spell=lambda burn: burn.thruster,
            label=lambda burn: f"{thruster_name(burn.thruster)}, for {counted(burn.steps, 'fuel step')}",
        )
    )


def supported(name: str, supports: Cards) -> str:
    return f"{name} (supported by {words(supports)})" if supports else name


def losses(before: Stack, after: Stack) -> str:
    """What a stack has lost, in words."""
    cards = [f"{card.name} (rad-hard {card.rad_hard})" for card in before.cards if card not in after.cards]
    if before.fuel == after.fuel or not after.cards:
        return words(cards)
    return words([*cards, f"{in_tanks(before.fuel - after.fuel)} of fuel" if after.fuel else "all its fuel"])


def suffer(t: Board, before: Stack, after: Stack, rule: str, template: str, /, **fields: object) -> None:
    """Put a damaged stack on the table and say so. The template may use `stack` and `losses`."""
    put(t, after)
    if t.listening:
        t.tell(rule, template, stack=before, losses=losses(before, after), **fields)
        if not after.cards:
            fuel = ", fuel and all" if before.fuel else ""
            t.tell("MF-64", "That was its last card: {stack} is gone{fuel}", stack=before, fuel=fuel)
