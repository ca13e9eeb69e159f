"""Section 3.1: each side arranges its stacks, and the attacker says who comes."""

from fracas.engine import Board, Decision, Position, step, words
from fracas.rulesets.medium_frontier import doctrine
from fracas.rulesets.medium_frontier.fuel import in_tanks
from fracas.rulesets.medium_frontier.legality import (
    STACK_LIMIT,
    Move,
    Objection,
    after_move,
    against_move,
    against_taking_fuel,
    free_name,
    moved,
    room_for_stacks,
    unit_name,
)
from fracas.rulesets.medium_frontier.manoeuvres import choose_tanks, jettison, suffer
from fracas.rulesets.medium_frontier.orders import Combat, void
from fracas.rulesets.medium_frontier.scenario import Place
from fracas.rulesets.medium_frontier.scene import Scene
from fracas.rulesets.medium_frontier.state import FACTORY, Card, Stack, put

_DONE, _BY_HAND = "done", "move"
#: Far more than any arrangement takes. It ends the phase for a program that would shuffle cards for ever.
_MOST_MOVES = 100


@step("MF-19")
def form_stacks(t: Board, combat: Combat) -> None:
    """The attacker forms first, and the defender once he has seen the result."""
    t.subheading("MF-19", "The forces gather")
    for player in combat.sides.players:
        _form_as_ordered(t, combat, player)
        if not combat.is_scripted(t, player):
            _form_freely(t, combat, player)
        _shed_as_ordered(t, combat, player)
        if t.attended and not combat.is_scripted(t, player):  # Doctrine throws nothing away.
            _shed_freely(t, combat, player)
        _void_idle_orders(t, combat, player)
        _commit(t, combat, player)


def _form_as_ordered(t: Board, combat: Combat, player: str) -> None:
    moves = [move for move in combat.orders(t, player).form if combat.turn.slots[move.source].owner == player]
    objections = _objections_to(combat.scene(t), player, moves)
    for move in moves:
        if objection := objections.get(move):
            void(t, player, f"form {move.target}", objection, ("form", move.target))
        else:
            _carry_out(t, combat.scene(t), move)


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


def _carry_out(t: Board, scene: Scene, move: Move) -> None:
    put(t, *moved(scene, move))
    template = (
        "{player} moves {cargo} from {move.source} to {move.target}"
        if scene.stack(move.target).at
        else "{player} splits {move.target} off from {move.source}, with {cargo}"
    )
    t.tell("MF-R7", template, player=scene.owner(move.source), move=move, cargo=_cargo(move))


def _cargo(move: Move) -> str:
    return words([*move.cards, *([in_tanks(move.fuel)] if move.fuel else [])])


def _form_freely(t: Board, combat: Combat, player: str) -> None:
    for _ in range(_MOST_MOVES):
        scene = combat.scene(t)
        if not _movable(scene, player) or (choice := _choose_forming(t, combat, scene, player)) == _DONE:
            return
        if move := choice if isinstance(choice, Move) else _choose_by_hand(t, scene, player):
            _carry_out(t, scene, move)


def _destinations(scene: Scene, source: Stack) -> list[str]:
    beside = [s.name for s in scene.stacks if s.owner == source.owner and s.at is source.at and s is not source]
    return beside + list(filter(None, [free_name(scene, source.owner)]))


def _movable(scene: Scene, player: str) -> list[Stack]:
    return [stack for stack in scene.stacks if stack.owner == player and _destinations(scene, stack)]


def _choose_forming(t: Board, combat: Combat, scene: Scene, player: str) -> Move | str:
    def options() -> list[Move | str]:
        merges = [
            Move(stack.name, target, stack.cards, stack.fuel)
            for stack in _movable(scene, player)
            for target in _destinations(scene, stack)
            if scene.stack(target).at
        ]
        return [_DONE, *doctrine.sensible_splits(t, combat, player), *merges, _BY_HAND]

    def spell(choice: Move | str) -> str:
        if isinstance(choice, str):
            return choice
        if scene.stack(choice.target).at:
            return f"merge {choice.source} into {choice.target}"
        return f"split {', '.join(card.name for card in choice.cards)} fuel {words(choice.fuel)}"

    def label(choice: Move | str) -> str:
        if isinstance(choice, str):
            return "Keep the stacks as they are" if choice == _DONE else "Move one card, or some fuel"
        if scene.stack(choice.target).at:
            return f"Merge {choice.source} into {choice.target}"
        return f"Split off from {choice.source}: {_cargo(choice)} (mass {moved(scene, choice)[1].mass})"

    return t.decide(
        Decision(
            "MF-19",
            player,
            "How do you arrange your stacks?",
            options,
            doctrine=lambda: doctrine.split(t, combat, player) or _DONE,
            spell=spell,
            label=label,
        )
    )


def _choose_piece(t: Board, player: str, prompt: str, stacks: list[Stack], verb: str, dump: str) -> Card | Stack | None:
    """A card, a stack (meaning its fuel) or nothing."""
    pieces: list[Card | Stack | None] = [None]
    for stack in stacks:
        pieces += [*stack.cards, stack] if stack.fuel else stack.cards

    def label(piece: Card | Stack | None) -> str:
        if isinstance(piece, Stack):
            return f"{dump} fuel from {piece.name}"
        return f"{verb} {piece.name}" if piece else "Nothing"

    def spell(piece: Card | Stack | None) -> str:
        return f"{piece.name}.fuel" if isinstance(piece, Stack) else words(piece)

    return t.decide(Decision("MF-R7", player, prompt, lambda: pieces, lambda: None, spell=spell, label=label))


def _choose_by_hand(t: Board, scene: Scene, player: str) -> Move | None:
    piece = _choose_piece(t, player, "What do you move?", _movable(scene, player), "Move", "Move")
    source = scene.holder(piece) if isinstance(piece, Card) else piece
    if source is None:
        return None
    targets = _destinations(scene, source)
    target = t.decide(
        Decision(
            "MF-R7",
            player,
            "Into which stack?",
            options=lambda: targets,
            doctrine=lambda: targets[-1],
            label=lambda name: name if scene.stack(name).at else f"A new stack, {name}",
        )
    )
    if isinstance(piece, Card):
        return Move(source.name, target, (piece,))
    tanks = choose_tanks(t, "MF-R7", source, f"How much fuel goes from {source.name} to {target}?")
    return Move(source.name, target, fuel=tanks) if tanks else None


def _shed_as_ordered(t: Board, combat: Combat, player: str) -> None:
    orders = combat.orders(t, player)
    # Fuel goes first, since discarding a last card would take it all.
    for name, tanks in orders.jettison.items():
        if combat.turn.slots[name].owner == player:
            stack = combat.turn.stack(t, name)
            if objection := _against_joining(t, combat, stack) or against_taking_fuel(stack, tanks):
                void(t, player, f"jettison from {name}", objection, ("jettison", name))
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
        void(t, card.owner, f"discard {card.name}", Objection("MF-R7", "it is already lost"))
    elif objection := _against_joining(t, combat, stack):
        void(t, card.owner, f"discard {card.name}", objection, ("discard",))
    else:
        suffer(t, stack, stack.losing([card]), "MF-R7", "{stack} discards {card}", card=card)


def _void_idle_orders(t: Board, combat: Combat, player: str) -> None:
    orders = combat.orders(t, player)
    for stack in combat.turn.stacks_of(t, player) if orders.miss or orders.thruster else ():
        if objection := _against_joining(t, combat, stack):
            if stack.name in orders.miss:
                void(t, player, f"miss with {stack.name}", objection, ("miss",))
            if stack.name in orders.thruster:
                void(t, player, f"choose a thruster for {stack.name}", objection, ("thruster", stack.name))


def _shed_freely(t: Board, combat: Combat, player: str) -> None:
    for _ in range(_MOST_MOVES):
        stacks = [stack for stack in combat.turn.stacks_of(t, player) if not _against_joining(t, combat, stack)]
        prompt = "Do you discard a card or jettison fuel?"
        piece = _choose_piece(t, player, prompt, stacks, "Discard", "Jettison") if stacks else None
        if piece is None:
            return
        if isinstance(piece, Card):
            _discard(t, combat, piece)
        else:
            jettison(t, piece, choose_tanks(t, "MF-20", piece, f"How much does {piece.name} jettison?"))


def _commit(t: Board, combat: Combat, player: str) -> None:
    """MF-8: all the defender's units there fight. MF-9: the attacker brings those that he likes."""
    scene = combat.scene(t)
    units = scene.in_reach(player)
    if player == combat.sides.defender:
        t.tell("MF-8", "{player} defends with {units}", player=player, units=list(map(unit_name, units)))
        if FACTORY in units and FACTORY in combat.orders(t, player).stay_out:
            objection = Objection("MF-8", "all the defender's units fight", (FACTORY,))
            void(t, player, "keep the factory out", objection, ("stay_out",))
    else:
        everyone, units = units, [unit for unit in units if unit not in combat.orders(t, player).stay_out]
        for unit in tuple(units):
            if len(units) > 1 and not _joins(t, combat, unit):
                units.remove(unit)
        _tell_arrival(t, scene, units, [unit for unit in everyone if unit not in units])
    t[combat.turn.now.involved] += tuple(units)


def _joins(t: Board, combat: Combat, unit: str) -> bool:
    attacker = combat.sides.attacker
    return t.decide(
        Decision(
            "MF-9",
            attacker,
            f"Does {unit_name(unit)} take part?",
            options=lambda: (True, False),
            doctrine=lambda: doctrine.joins(t, combat, unit),
            order=combat.orders(t, attacker).by_script(attacker, True),
        )
    )


def _tell_arrival(t: Board, scene: Scene, units: list[str], left_out: list[str]) -> None:
    player = scene.sides.attacker
    overhead = [u for u in units if u != FACTORY and scene.sides.at is Place.SITE and not scene.stack(u).landed]
    if here := [unit_name(unit) for unit in units if unit not in overhead]:
        t.tell("MF-9", "{player} attacks with {units}", player=player, units=here)
    if overhead:
        t.tell("MF-10", "{player} brings {units} over the site from the adjacent space", player=player, units=overhead)
    if left_out:
        t.tell("MF-9", "{player} keeps {units} out of it", player=player, units=list(map(unit_name, left_out)))
