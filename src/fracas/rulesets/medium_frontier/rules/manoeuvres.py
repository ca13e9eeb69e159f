"""Spending and losing: burns, jettisoned fuel and lost cards, as every phase does and tells them."""

from collections.abc import Sequence
from fractions import Fraction

from fracas.engine import Board, Narrator, Position, Teller, counted, itemised, narration, words
from fracas.engine.schema import exact_number
from fracas.errors import IllegalAnswer
from fracas.rulesets.medium_frontier.rules.asks import PlayerAsk, StackAsk
from fracas.rulesets.medium_frontier.rules.burns import Burn, Demand, legal_burns
from fracas.rulesets.medium_frontier.rules.forecast import Hardness, parties
from fracas.rulesets.medium_frontier.rules.fuel import after_burning, in_tanks, steps_in
from fracas.rulesets.medium_frontier.rules.legality import against_taking_fuel, fuel_amounts, thruster_name
from fracas.rulesets.medium_frontier.rules.orders import Combat
from fracas.rulesets.medium_frontier.rules.state import NO_FUEL, Cards, PlayerTurn, Stack, put


class Subheading:
    """A subheading that is told only once something happens under it."""

    def __init__(self, t: Teller, rule: str, title: str) -> None:
        self._t, self._rule, self._title, self._open = t, rule, title, False

    def open(self) -> None:
        if not self._open:
            self._t.subheading(self._rule, self._title)
        self._open = True


def typed_tanks(text: str, stack: Stack, rule: str) -> Fraction:
    try:
        tanks = exact_number(text)
    except ValueError as error:
        raise IllegalAnswer(f"the tanks {error}", rule) from None
    if tanks < 0:
        raise IllegalAnswer("the tanks should be at least 0", rule)
    if objection := against_taking_fuel(stack, tanks):
        raise IllegalAnswer(objection.cause, objection.rule)
    return tanks


class ChooseTanks(StackAsk[Fraction]):
    """Any amount of a stack's fuel."""

    hint = "tanks, such as 2 or 1/3"

    def allows(self, tanks: Fraction) -> bool:
        return True

    def is_searched(self, tanks: Fraction) -> bool:
        """Every amount, before every roll, would make even the smallest fight too large to solve."""
        return False

    def options(self, p: Position) -> Sequence[Fraction]:
        return list(filter(self.allows, fuel_amounts(self.stack)))

    def parse(self, p: Position, text: str) -> Fraction:
        if not self.allows(tanks := typed_tanks(text, self.stack, self.rule)):
            raise IllegalAnswer(f"the tanks should leave {self.stack.name} able to go on", self.rule)
        return tanks

    def label(self, p: Position, tanks: Fraction) -> str:
        return in_tanks(tanks)


class Jettison(ChooseTanks):
    """MF-20: once stacks are formed, dumping fuel is the only free action."""

    rule, declined = "MF-20", NO_FUEL
    before: str = ""
    #: The burn that it must still be able to make.
    demand: Demand | None = None

    def prompt(self, p: Position) -> str:
        when = f" before {self.before}? It has {in_tanks(self.stack.fuel)}." if self.before else "?"
        return f"How much does {self.stack.name} jettison{when}"

    def arises(self, p: Position) -> bool:
        return bool(self.stack.fuel) and super().arises(p)

    def allows(self, tanks: Fraction) -> bool:
        return not self.demand or bool(legal_burns(self.combat.turn, self.stack.losing(tanks=tanks), self.demand))


class Lighten(Jettison):
    """The same, for a stack that is too heavy for its burn and cannot keep it all."""


class ChooseTanker(PlayerAsk[Stack | None]):
    """MF-20: before rolls that concern every stack, a player is asked about them all at once."""

    rule, question, declined = "MF-20", "Do you jettison fuel before {before}?", None
    before: str
    done: tuple[str, ...]

    def options(self, p: Position) -> Sequence[Stack | None]:
        stacks = self.combat.scene(p).fighting(self.player)
        return None, *(stack for stack in stacks if stack.fuel and stack.name not in self.done)

    def is_searched(self, stack: Stack | None) -> bool:
        return False

    def label(self, p: Position, stack: Stack | None) -> str:
        return f"Jettison from {stack.name}" if stack else "Keep it all"


class ChooseThruster(StackAsk[Burn]):
    rule, question = "MF-R3", "Which thruster does {stack} use?"
    burns: Sequence[Burn]

    def options(self, p: Position) -> Sequence[Burn]:
        return self.burns

    def spell(self, burn: Burn) -> str:
        return burn.thruster

    def pieces(self, burn: Burn) -> tuple[str, ...]:
        return self.stack.name, burn.thruster

    def label(self, p: Position, burn: Burn) -> str:
        return f"Burn {counted(burn.steps, 'fuel step')} on {thruster_name(burn.thruster)}"


def jettison(t: Board, stack: Stack, tanks: Fraction) -> Stack:
    if not tanks:
        return stack
    put(t, lighter := stack.losing(tanks=tanks))
    template = "{stack} jettisons {dumped}, and has {left} left"
    t.tell("MF-20", template, stack=stack, dumped=in_tanks(tanks), left=in_tanks(lighter.fuel))
    return lighter


def offer_jettison(t: Board, combat: Combat, stack: Stack, before: str, demand: Demand | None = None) -> Stack:
    for _, tanks in t.offer([Jettison(combat, stack, before, demand)]):
        return jettison(t, stack, tanks)
    return stack


def offer_jettisons(t: Board, combat: Combat, player: str, before: str) -> None:
    done: tuple[str, ...] = ()
    while taken := t.offer([ChooseTanker(combat, player, before, done)]):
        ((_, stack),) = taken
        offer_jettison(t, combat, stack, before)
        done += (stack.name,)


def half_burn(t: Board, combat: Combat, stack: Stack, demand: Demand, *, ordered: bool) -> None:
    """MF-22, MF-29: pay for a ram or an evasion. One that is ordered is flown in the cheapest way."""
    turn = combat.turn
    if not legal_burns(turn, stack, demand):
        stack = jettison(t, stack, t.ask(Lighten(combat, stack, "its burn", demand)))
    elif not ordered:
        stack = offer_jettison(t, combat, stack, "its burn", demand)
    burns = legal_burns(turn, stack, demand)
    burn = burns[0] if ordered else t.ask(ChooseThruster(combat, stack, burns))
    put(t, after := after_burning(stack, burn.steps, turn.options.fuel_track))
    _tell_burn(t, turn, stack, after, burn, demand)
    t.add(stack.slot.burned, burn.steps)
    with t.acting(*parties(t, turn, stack.name)):
        t.happens("burn")


def strikes(t: Board, turn: PlayerTurn, by: str, at: str, attack: str) -> None:
    """Set off the triggers that wait for a ram or a ground attack to hit. They may change any piece."""
    with t.acting(*parties(t, turn, by, at), attack=attack):
        t.happens("hit")


@narration
def _tell_burn(t: Teller, turn: PlayerTurn, stack: Stack, after: Stack, burn: Burn, demand: Demand) -> None:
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
    template = "That takes {burn.steps} of its {held}, leaving {fuel} and a total mass of {after.mass}"
    held = counted(steps_in(stack, turn.options.fuel_track), "fuel step")
    t.tell("MF-R1", template, burn=burn, held=held, fuel=in_tanks(after.fuel), after=after)


def supported(name: str, supports: Cards) -> str:
    return f"{name} (supported by {words(supports)})" if supports else name


def _losses(p: Position, before: Stack, after: Stack) -> str:
    """What a stack has lost, in words."""
    cards = [f"{card.name} (rad-hard {Hardness.of(p, card)})" for card in before.cards if card not in after.cards]
    if before.fuel == after.fuel or not after.cards:
        return words(cards)
    return words([*cards, f"{in_tanks(before.fuel - after.fuel)} of fuel" if after.fuel else "all its fuel"])


@narration
def tell_hardness(t: Narrator, rule: str, *stacks: Stack) -> None:
    """Before damage that is not rolled card by card, which would otherwise leave a card's survival unexplained."""
    for card in (card for stack in stacks for card in stack.cards):
        if (hardness := Hardness.of(t, card)).changes:
            t.tell(rule, "{card} has rad-hard {hardness} = {hardness.total}", card=card, hardness=hardness)


def suffer(t: Board, before: Stack, after: Stack, rule: str, template: str, /, **fields: object) -> None:
    """Put a damaged stack on the table and say so. The template may use `stack` and `losses`."""
    _tell_losses(t, before, after, rule, template, **fields)
    put(t, after)


@narration
def _tell_losses(t: Narrator, before: Stack, after: Stack, rule: str, template: str, /, **fields: object) -> None:
    t.tell(rule, template, stack=before, losses=_losses(t, before, after), **fields)
    if not after.cards:
        fuel = ", fuel and all" if before.fuel else ""
        t.tell("MF-64", "That was its last card: {stack} is gone{fuel}", stack=before, fuel=fuel)
