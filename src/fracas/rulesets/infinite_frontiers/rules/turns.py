"""A turn (IF-R2): one activation of a unit or a whole squad, with the reactions to it."""

from fracas.engine import NO_ORDER, Board, Narrator, NoOrder, Position, narration, query, step
from fracas.rulesets.infinite_frontiers.rules.actions import Action, Actor
from fracas.rulesets.infinite_frontiers.rules.choosing import choose_action
from fracas.rulesets.infinite_frontiers.rules.game import Game
from fracas.rulesets.infinite_frontiers.rules.measures import SLACK
from fracas.rulesets.infinite_frontiers.rules.mission import check_for_a_winner, remove
from fracas.rulesets.infinite_frontiers.rules.morale import recover, start_fading
from fracas.rulesets.infinite_frontiers.rules.movement import arrive, go, retreat
from fracas.rulesets.infinite_frontiers.rules.performing import Provocation, perform
from fracas.rulesets.infinite_frontiers.rules.reactions import offer_reactions
from fracas.rulesets.infinite_frontiers.rules.squads import members, squad_name
from fracas.rulesets.infinite_frontiers.rules.state import (
    PickUnit,
    Shock,
    Unit,
    UnitState,
    happens_to,
    is_able,
    is_present,
)

_UNSHAKEN = Shock()


@step("IF-9", "IF-11")
def take_turn(t: Board, game: Game, head: Unit) -> None:
    """IF-R5: those who began the turn together finish it, even if the squad is disbanded on the way."""
    _announce(t, game, head)
    squad = _begin_turn(t, game, head)
    if _can_act(t, game, head):
        _act(t, Actor(game, head))
    elif is_present(t, head) and not game.is_won(t):
        _run_away(t, game, head)
    waiting = squad[1:]
    while waiting := tuple(unit for unit in waiting if _can_act(t, game, unit)):
        _act(t, Actor(game, unit := t.ask(NextFollower(waiting))))
        waiting = tuple(other for other in waiting if other is not unit)
    _end_turn(t, game, squad)


@narration
def _announce(t: Narrator, game: Game, head: Unit) -> None:
    t.subheading("IF-7", "{who} ({side}), {ap} AP", who=squad_name(t, game, head), side=head.side, ap=t[head.ap])


@step("IF-11")
def _begin_turn(t: Board, game: Game, head: Unit) -> tuple[Unit, ...]:
    """IF-R10: stances end as a unit's next turn starts."""
    squad = members(t, game, head)
    for unit in squad:
        t[unit.rank] = 0
        t[unit.in_cover] = t[unit.on_overwatch] = False
        start_fading(t, unit)
    for unit in squad:
        happens_to(t, unit, "turn")
    return squad


@query
def _can_act(p: Position, game: Game, unit: Unit) -> bool:
    """IF-R19: a unit that breaks stops at once. IF-R21: so does everybody when the game is won."""
    return is_able(p, unit) and not game.is_won(p)


class NextFollower(PickUnit):
    """IF-9: after the Leader, the rest act in any order."""

    rule = "IF-9"
    question = "Which follower acts next?"

    def order(self, p: Position) -> Unit | NoOrder:
        return self.units[0] if self.units[0].plans else NO_ORDER


@step("IF-10", "IF-51")
def _act(t: Board, actor: Actor) -> None:
    """One action after another, an attack like any other, until the unit passes."""
    done = 0
    while True:
        action, done = _next_action(t, actor, done)
        if not action:
            return
        if provocation := perform(t, actor, action, actor.unit.plans is not None):
            offer_reactions(t, actor.game, provocation)


@step("IF-10")
def _next_action(t: Board, actor: Actor, done: int) -> tuple[Action | None, int]:
    if not _can_act(t, actor.game, actor.unit):
        return None, done
    plan = actor.unit.plan(t[actor.game.round])
    action, used_up = choose_action(t, actor, plan and plan[done:])
    return action, done + used_up


@step("IF-50")
def _run_away(t: Board, game: Game, unit: Unit) -> None:
    """IF-R19: the Move is free and can draw reactions, but a unit that reaches the edge is gone before them."""
    move = retreat(t, game, unit)
    if move.goes_anywhere:
        go(t, game, move, "IF-50", "is Broken, and retreats")
        arrive(t, game, [move])
    if not is_present(t, unit) or game.is_won(t):
        return
    if game.ground.overhang(move.path[-1], unit.radius) >= -SLACK:
        t[unit.state] = UnitState.FLED
        t.tell("IF-R19", "{unit} flees the table", unit=unit)
        remove(t, game, unit)
        check_for_a_winner(t, game)
    elif move.goes_anywhere:
        offer_reactions(t, game, Provocation((move,), is_move=True))
    else:
        t.tell("IF-R19", "{unit} is Broken, but has nowhere to run", unit=unit)


@step("IF-R2")
def _end_turn(t: Board, game: Game, squad: tuple[Unit, ...]) -> None:
    if not game.is_won(t):
        for unit in squad:
            recover(t, unit)
            happens_to(t, unit, "turn-end")
    forget_the_turn(t, game)


def forget_the_turn(t: Board, game: Game) -> None:
    for unit in game.units.values():
        t[unit.used], t[unit.shock] = frozenset(), _UNSHAKEN
