"""Section 3.1: each side arranges its stacks, and the attacker says who comes."""

from collections.abc import Iterable

from fracas.engine import Board, NoOrder, Position, Teller, narration, step
from fracas.rulesets.medium_frontier.rules.arranging import MOST_MOVES, ChoosePiece, carry_out, form_freely
from fracas.rulesets.medium_frontier.rules.asks import Confirm
from fracas.rulesets.medium_frontier.rules.legality import (
    STACK_LIMIT,
    Move,
    Objection,
    after_move,
    against_move,
    against_taking_fuel,
    room_for_stacks,
    unit_name,
)
from fracas.rulesets.medium_frontier.rules.manoeuvres import Jettison, jettison, suffer
from fracas.rulesets.medium_frontier.rules.orders import Combat
from fracas.rulesets.medium_frontier.rules.scene import Scene
from fracas.rulesets.medium_frontier.rules.state import FACTORY, Card, Stack
from fracas.rulesets.medium_frontier.scenario.fields import Place


@step("MF-19")
def form_stacks(t: Board, combat: Combat) -> None:
    """The attacker forms first, and the defender once he has seen the result."""
    t.subheading("MF-19", "The forces gather")
    for player in combat.sides.players:
        _form_as_ordered(t, combat, player)
        if not combat.is_scripted(t, player):
            form_freely(t, combat, player)
        _shed_as_ordered(t, combat, player)
        _shed_freely(t, combat, player)
        _void_idle_orders(t, combat, player)
        _commit(t, combat, player)


def _form_as_ordered(t: Board, combat: Combat, player: str) -> None:
    moves = [move for move in combat.orders(t, player).form if combat.turn.slots[move.source].owner == player]
    objections = _objections_to(combat.scene(t), player, moves)
    for move in moves:
        if objection := objections.get(move):
            combat.void(t, player, f"form {move.target}", objection, ("form", move.target))
        else:
            carry_out(t, combat.scene(t), move)


def _objections_to(start: Scene, player: str, moves: list[Move]) -> dict[Move, Objection]:
    """Moves are judged in turn, and the limit on stacks at the end, where it undoes the last new stack."""
    scene, objections, founders = start, {}, []
    for move in moves:
        if objection := against_move(scene, move):
            objections[move] = objection
            continue
        if not scene.stack(move.target).at:
            founders.append(move)
        scene = after_move(scene, move)
    if room_for_stacks(scene, player) >= 0 or not founders:
        return objections
    last = founders[-1]
    others = tuple(stack.name for stack in start.stacks if stack.owner == player)
    excess = Objection("MF-19", f"{last.target} would give {player} more than {STACK_LIMIT} stacks", others)
    return {last: excess} | _objections_to(start, player, [move for move in moves if move != last])


def _shed_as_ordered(t: Board, combat: Combat, player: str) -> None:
    orders = combat.orders(t, player)
    # Fuel goes first, since discarding a last card would take it all.
    for name, tanks in orders.jettison.items():
        if combat.turn.slots[name].owner == player:
            stack = combat.turn.stack(t, name)
            if objection := _against_joining(t, combat, stack) or against_taking_fuel(stack, tanks):
                combat.void(t, player, f"jettison from {name}", objection, ("jettison", name))
            else:
                jettison(t, stack, tanks)
    for card in orders.discard:
        if card.owner == player:
            _discard(t, combat, card)


def _against_joining(p: Position, combat: Combat, stack: Stack) -> Objection | None:
    """MF-25: a stack that is out of reach, or ordered to stay out, takes no orders once it is formed."""
    in_reach = stack.at in combat.scene(p).places(stack.owner)
    if stack.at and (not in_reach or stack.name in combat.orders(p, stack.owner).stay_out):
        return Objection("MF-25", f"{stack.name} is not in this combat")
    return None


def _discard(t: Board, combat: Combat, card: Card) -> None:
    if not (stack := combat.scene(t).holder(card)):
        combat.void(t, card.owner, f"discard {card.name}", Objection("MF-R7", "it is already lost"))
    elif objection := _against_joining(t, combat, stack):
        combat.void(t, card.owner, f"discard {card.name}", objection, ("discard",))
    else:
        suffer(t, stack, stack.losing([card]), "MF-R7", "{stack} discards {card}", card=card)


def _void_idle_orders(t: Board, combat: Combat, player: str) -> None:
    orders = combat.orders(t, player)
    for stack in combat.turn.stacks_of(t, player) if orders.miss or orders.thruster else ():
        if objection := _against_joining(t, combat, stack):
            if stack.name in orders.miss:
                combat.void(t, player, f"miss with {stack.name}", objection, ("miss",))
            if stack.name in orders.thruster:
                combat.void(t, player, f"choose a thruster for {stack.name}", objection, ("thruster", stack.name))


class Shed(ChoosePiece):
    question, verbs = "Do you discard a card or jettison fuel?", ("Discard", "Jettison")

    def stacks(self, p: Position) -> Iterable[Stack]:
        return (s for s in self.combat.turn.stacks_of(p, self.player) if not _against_joining(p, self.combat, s))


def _shed_freely(t: Board, combat: Combat, player: str) -> None:
    for _ in range(MOST_MOVES):
        if not (taken := t.offer([Shed(combat, player)])):
            return
        ((_, piece),) = taken
        if isinstance(piece, Card):
            _discard(t, combat, piece)
        else:
            jettison(t, piece, t.ask(Jettison(combat, piece)))


class Join(Confirm):
    rule, declined = "MF-9", True
    unit: str

    def prompt(self, p: Position) -> str:
        return f"Does {unit_name(self.unit)} take part?"

    def order(self, p: Position) -> bool | NoOrder:
        return self.orders(p).by_script(self.player, True)

    def label(self, p: Position, joins: bool) -> str:
        return f"Bring {unit_name(self.unit)}" if joins else f"Keep {unit_name(self.unit)} out of it"

    def pieces(self, joins: bool) -> tuple[str, ...]:
        return (self.unit,)


def _commit(t: Board, combat: Combat, player: str) -> None:
    """MF-8: all the defender's units there fight. MF-9: the attacker brings those that he likes."""
    scene = combat.scene(t)
    units = scene.in_reach(player)
    if player == combat.sides.defender:
        t.tell("MF-8", "{player} defends with {units}", player=player, units=list(map(unit_name, units)))
        if FACTORY in units and FACTORY in combat.orders(t, player).stay_out:
            objection = Objection("MF-8", "all the defender's units fight", (FACTORY,))
            combat.void(t, player, "keep the factory out", objection, ("stay_out",))
    else:
        everyone, units = units, [unit for unit in units if unit not in combat.orders(t, player).stay_out]
        for unit in tuple(units):
            if len(units) > 1 and not t.ask(Join(combat, player, unit)):
                units.remove(unit)
        _tell_arrival(t, scene, units, [unit for unit in everyone if unit not in units])
    t[combat.turn.now.involved] += tuple(units)


@narration
def _tell_arrival(t: Teller, scene: Scene, units: list[str], left_out: list[str]) -> None:
    player = scene.sides.attacker
    overhead = [u for u in units if u != FACTORY and scene.sides.at is Place.SITE and not scene.stack(u).landed]
    if here := [unit_name(unit) for unit in units if unit not in overhead]:
        t.tell("MF-9", "{player} attacks with {units}", player=player, units=here)
    if overhead:
        t.tell("MF-10", "{player} brings {units} over the site from the adjacent space", player=player, units=overhead)
    if left_out:
        t.tell("MF-9", "{player} keeps {units} out of it", player=player, units=list(map(unit_name, left_out)))
