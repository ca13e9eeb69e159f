"""The questions that a unit's turn puts to its seat, when no orders answer them."""

import re
from collections.abc import Iterable, Sequence
from typing import TypeVar

from fracas.engine import Ask, Board, Position, YesOrNo, counted
from fracas.errors import IllegalAnswer
from fracas.names import respelt
from fracas.rulesets.degree_skirmish.rules.actions import END_TURN, MAX_INVESTED, ROLLED, Action, Verb, parse, spell
from fracas.rulesets.degree_skirmish.rules.awareness import awareness_of
from fracas.rulesets.degree_skirmish.rules.legality import Obstacle, affordable, cost_of, legal_actions
from fracas.rulesets.degree_skirmish.rules.points import Points, lands_next_turn, spend
from fracas.rulesets.degree_skirmish.rules.prospects import Prospects
from fracas.rulesets.degree_skirmish.rules.state import HeldAction, OpenTurn, Setting, Unit, World
from fracas.rulesets.degree_skirmish.rules.terms import Flavor, replaced

T = TypeVar("T")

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


def choose_action(t: Board, world: World, unit: Unit, turn: OpenTurn) -> Action:
    """An action and then, if it is rolled for, the APs and the OPs to put into it."""
    prospects, aps, chosen = Prospects(t, world, unit), turn.aps, turn.chosen
    resumed = chosen and affordable(t, world, unit, chosen, aps)
    action = resumed if isinstance(resumed, Action) else t.ask(ChooseAction(unit, prospects, aps, world))
    if not (flavor := ROLLED.get(action.verb)):
        return action
    if action.invest is None:
        t[unit.turn] = replaced(turn, chosen=action)
        action = replaced(action, invest=t.ask(Invest(unit, prospects, aps, action)))
    if action.ops is None and t[unit.ops].fitting(flavor):
        t[unit.turn] = replaced(turn, chosen=action)
        action = replaced(action, ops=t.ask(SpendOps(unit, prospects, action)))
    return action


class TurnAsk(Ask[T]):
    unit: Unit
    prospects: Prospects

    def seat(self) -> str:
        return self.unit.seat

    def _spelt(self, action: Action) -> str:
        has_choice = len(self.unit.build.weapons) > 1
        return spell(action if has_choice else action._replace(weapon=""), self.prospects.space)


class Abort(TurnAsk[bool], YesOrNo):
    rule = "DS-7"
    held: HeldAction

    def prompt(self, p: Position) -> str:
        order, owed = self._spelt(self.held.action), counted(self.held.owed, "AP")
        return f'{self.unit.name} is in the middle of "{order}", with {owed} still to pay. Go on?'

    def spell(self, aborts: bool) -> str:
        return "abort" if aborts else "continue"

    def label(self, p: Position, aborts: bool) -> str:
        return "Abort it, losing the APs paid" if aborts else "Go on with it"


class ChooseAction(TurnAsk[Action]):
    rule = "DS-3"
    hint = "an action, such as: attack UNIT weapon=W invest=1 ops=1"
    aps: Points
    world: World

    def prompt(self, p: Position) -> str:
        return f"What does {self.unit.name} do? APs left: {self.aps}."

    def options(self, p: Position) -> Sequence[Action]:
        return legal_actions(p, self.world, self.unit, self.aps)

    def spell(self, action: Action) -> str:
        return self._spelt(action)

    def parse(self, p: Position, text: str) -> Action:
        return _typed_action(p, self.world, self.unit, self.aps, text)

    def label(self, p: Position, action: Action) -> str:
        if action.verb is Verb.ATTACK:
            weapon = self.unit.build.weapons[action.weapon]
            return f"Attack {action.target} with {weapon.name} ({weapon.degree}°)"
        if action.goal:
            cost = cost_of(p, self.world, self.unit, action)
            return f"Move to {p[self.world.map].label(action.goal)} ({counted(cost, 'AP')})"
        if action.verb is Verb.POSITION:
            return f"Take a position: +1 {action.target}"
        return f"Board {action.target}" if action.verb is Verb.BOARD else _LABELS[action.verb]

    def chance(self, p: Position, action: Action) -> float | None:
        return self.prospects.chance(action)

    def pieces(self, action: Action) -> tuple[str, ...]:
        """Each location is a shape on the board, named by its label."""
        if action.goal:
            return (self.prospects.space.label(action.goal),)
        return (action.target,) if action.verb in (Verb.ATTACK, Verb.BOARD) else ()


class Invest(TurnAsk[int]):
    rule = "DS-5"
    hint = "a number of APs"
    aps: Points
    action: Action

    @property
    def fitting(self) -> int:
        return self.aps.fitting(self.action.flavor)

    def prompt(self, p: Position) -> str:
        question = f"How many more APs does {self.unit.name} invest in its {self.action.flavor}, for +1 each?"
        return f"{question} It has {self.fitting - 1} to hand."

    def options(self, p: Position) -> Sequence[int]:
        return range(self.fitting + 2)

    def shortlist(self, p: Position, suggested: Iterable[int]) -> Sequence[int]:
        return sorted({*self.options(p), *suggested})

    def parse(self, p: Position, text: str) -> int:
        if not re.fullmatch(r"\+?\d{1,6}", text) or int(text) > MAX_INVESTED:
            raise IllegalAnswer(f"give a whole number from 0 to {MAX_INVESTED}", self.rule)
        return int(text)

    def label(self, p: Position, more: int) -> str:
        is_late = lands_later(self.prospects.setting, self.aps, self.action.flavor, more)
        return f"+{more}" + ", landing in a later turn" * is_late

    def chance(self, p: Position, more: int) -> float | None:
        return self.prospects.chance(self.action._replace(invest=more))


def lands_later(setting: Setting, aps: Points, flavor: Flavor, invested: int) -> bool:
    if invested >= aps.fitting(flavor):
        return True
    return lands_next_turn(setting.options, invested, spend(aps, flavor, 1 + invested))


class SpendOps(TurnAsk[int]):
    rule = "DS-R2"
    question = "How many OPs does {unit} spend on its {action.flavor}, for +1 each?"
    action: Action

    def options(self, p: Position) -> Sequence[int]:
        return range(min(p[self.unit.ops].fitting(self.action.flavor), MAX_INVESTED) + 1)

    def label(self, p: Position, ops: int) -> str:
        return counted(ops, "OP")

    def chance(self, p: Position, ops: int) -> float | None:
        return self.prospects.chance(self.action._replace(ops=ops))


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
