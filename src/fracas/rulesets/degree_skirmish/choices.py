"""The questions that a unit's turn puts to its seat, when no orders answer them."""

import re
from collections.abc import Callable
from functools import partial

from fracas.engine import Board, Decision, Position, counted
from fracas.errors import IllegalAnswer
from fracas.names import respelt
from fracas.rulesets.degree_skirmish import doctrine
from fracas.rulesets.degree_skirmish.actions import END_TURN, MAX_INVESTED, ROLLED, Action, Verb, parse, spell
from fracas.rulesets.degree_skirmish.awareness import awareness_of
from fracas.rulesets.degree_skirmish.knowledge import outlook
from fracas.rulesets.degree_skirmish.legality import Obstacle, affordable, legal_actions
from fracas.rulesets.degree_skirmish.maps import Map
from fracas.rulesets.degree_skirmish.points import Points
from fracas.rulesets.degree_skirmish.state import Held, Turn, Unit, World

_HINT = "an action, such as: attack UNIT weapon=W invest=1 ops=1"
_LABELS = {
    Verb.DEFEND: "Defend",
    Verb.RECON: "Scout for hidden enemies",
    Verb.EVADE: "Evade detection",
    Verb.SEARCH: "Search the terrain, giving up positions",
    Verb.DISMOUNT: "Dismount",
    Verb.WITHDRAW: "Withdraw from the battle (2 APs)",
    Verb.SURRENDER: "Surrender",
    Verb.END: "End the turn",
}


def choose_action(t: Board, world: World, unit: Unit, turn: Turn) -> Action:
    """An action and then, if it is rolled for, the APs and the OPs to put into it."""
    mind = doctrine.Mind(outlook(t, world, unit), unit.name, turn)
    resumed = turn.chosen and affordable(t, world, unit, turn.chosen, turn.aps)
    action = resumed if isinstance(resumed, Action) else t.decide(_which_action(t, world, unit, turn.aps, mind))
    if action.verb not in ROLLED:
        return action
    if action.invest is None:
        _remember(t, unit, turn, action)
        action = action._replace(invest=t.decide(_how_much_to_invest(unit, turn.aps, action, mind)))
    if action.ops is None and (most := mind.me.ops.fitting(action.flavor)):
        _remember(t, unit, turn, action)
        action = action._replace(ops=t.decide(_how_many_ops(unit, most, action, mind)))
    return action


def chooses_to_abort(t: Board, world: World, unit: Unit, turn: Turn, held: Held) -> bool:
    mind = doctrine.Mind(outlook(t, world, unit), unit.name, turn)
    order = _spell(unit, mind.picture.space, held.action)
    return t.decide(
        Decision(
            "DS-7",
            unit.seat,
            f'{unit.name} is in the middle of "{order}", with {counted(held.owed, "AP")} still to pay. Go on?',
            options=lambda: (False, True),
            doctrine=lambda: mind.would_abort(held),
            spell=lambda aborts: "abort" if aborts else "continue",
            label=lambda aborts: "Abort it, losing the APs paid" if aborts else "Go on with it",
        )
    )


def _remember(t: Board, unit: Unit, turn: Turn, action: Action) -> None:
    t[unit.turn] = Turn(turn.aps, turn.has_paid, turn.orders_done, action)


def _which_action(p: Position, world: World, unit: Unit, aps: Points, mind: doctrine.Mind) -> Decision[Action]:
    space = mind.picture.space
    return Decision(
        "DS-3",
        unit.seat,
        f"What does {unit.name} do? APs left: {aps}.",
        options=partial(legal_actions, p, world, unit, aps),
        doctrine=mind.action,
        spell=partial(_spell, unit, space),
        label=partial(_label, mind),
        chance=mind.chance,
        parse=partial(_typed_action, p, world, unit, aps),
        hint=_HINT,
    )


def _how_much_to_invest(unit: Unit, aps: Points, action: Action, mind: doctrine.Mind) -> Decision[int]:
    fitting = aps.fitting(action.flavor)
    return Decision(
        "DS-5",
        unit.seat,
        f"How many more APs does {unit.name} invest in its {action.flavor}, for +1 each? It has {fitting - 1} to hand.",
        options=lambda: sorted({*range(fitting + 2), mind.investment(action)}),
        doctrine=lambda: mind.investment(action),
        label=lambda more: f"+{more}, landing in a later turn" if mind.lands_later(action, more) else f"+{more}",
        chance=lambda more: mind.chance(action._replace(invest=more)),
        parse=_number_up_to(MAX_INVESTED),
        hint="a number of APs",
    )


def _how_many_ops(unit: Unit, most: int, action: Action, mind: doctrine.Mind) -> Decision[int]:
    return Decision(
        "DS-R2",
        unit.seat,
        f"How many OPs does {unit.name} spend on its {action.flavor}, for +1 each?",
        options=lambda: range(min(most, MAX_INVESTED) + 1),
        doctrine=lambda: mind.ops(action),
        label=lambda ops: counted(ops, "OP"),
        chance=lambda ops: mind.chance(action._replace(ops=ops)),
    )


def _number_up_to(most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not re.fullmatch(r"\+?\d{1,6}", text) or int(text) > most:
            raise IllegalAnswer(f"give a whole number from 0 to {most}", "DS-5")
        return int(text)

    return read


def _typed_action(p: Position, world: World, unit: Unit, aps: Points, text: str) -> Action:
    try:
        action = parse(text, p[world.map])
    except ValueError as error:
        raise IllegalAnswer(str(error), "DS-3") from None
    if action.mod or action.surprise:
        raise IllegalAnswer("only the game master gives a mod or declares a surprise", "DS-R17")
    if action.verb is Verb.ABORT:
        raise IllegalAnswer(f"{unit.name} holds no action to abort", "DS-7")
    if action.verb in (Verb.ATTACK, Verb.BOARD):
        # Only among those in sight, or a refusal would spell out a hidden enemy's name.
        known = [one.name for one in world.units.values() if one.side == unit.side or awareness_of(p, world, one, unit)]
        weapon = respelt(action.weapon, unit.build.weapons)
        action = action._replace(target=respelt(action.target, known), weapon=weapon)
    found = action if action == END_TURN else affordable(p, world, unit, action, aps)
    if isinstance(found, Obstacle):
        raise IllegalAnswer(f"{unit.name} cannot {action.verb}: {found.cause}", found.rule)
    return found


def _spell(unit: Unit, space: Map, action: Action) -> str:
    return spell(action if len(unit.build.weapons) > 1 else action._replace(weapon=""), space)


def _label(mind: doctrine.Mind, action: Action) -> str:
    space, here = mind.picture.space, mind.me.spot
    if action.verb is Verb.ATTACK:
        weapon = mind.me.unit.build.weapons[action.weapon]
        return f"Attack {action.target} with {weapon.name} ({weapon.degree}°)"
    if action.goal and here:
        return f"Move to {space.label(action.goal)} ({space.move_cost(here, action.goal)} APs)"
    if action.verb is Verb.POSITION:
        return f"Take a position: +1 {action.target}"
    return f"Board {action.target}" if action.verb is Verb.BOARD else _LABELS[action.verb]
