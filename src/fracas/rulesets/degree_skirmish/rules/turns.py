"""Section 7.2: a unit's turn, and how its actions are paid for, held and carried."""

from functools import lru_cache

from fracas.engine import Board, Narrator, Position, counted, narration, only, query, shortcut, step
from fracas.rulesets.degree_skirmish.rules.actions import END_TURN, Action, Verb, spell
from fracas.rulesets.degree_skirmish.rules.choices import Abort, choose_action
from fracas.rulesets.degree_skirmish.rules.landing import land
from fracas.rulesets.degree_skirmish.rules.legality import Obstacle, affordable, cost_of, ready
from fracas.rulesets.degree_skirmish.rules.points import Points, lands_next_turn, spend
from fracas.rulesets.degree_skirmish.rules.prospects import Prospects
from fracas.rulesets.degree_skirmish.rules.state import HeldAction, OpenTurn, Orders, Setting, Unit, World, whereabouts
from fracas.rulesets.degree_skirmish.rules.statistics import tell_changes
from fracas.rulesets.degree_skirmish.rules.telling import among_allies, noticing
from fracas.rulesets.degree_skirmish.rules.terms import ACTIVE, replaced
from fracas.rulesets.degree_skirmish.rules.vehicles import fresh_aps
from fracas.rulesets.degree_skirmish.scenario.fields import MAX_APS

_CANNOT = '{unit} cannot "{action}": {cause}'


@step("DS-R7")
def act_once(t: Board, world: World, unit: Unit, orders: Orders | None) -> bool:
    """Begin the unit's turn if need be, and take one action. True if the turn goes on."""
    if _can_act(t, world, unit):
        if not t[unit.turn]:
            _begin_turn(t, world, unit)
        if (turn := t[unit.turn]) and _next_action(t, world, unit, turn, orders):
            return True
    t[unit.turn] = None
    return False


@shortcut(lambda t, world, unit: None)
def call_up(t: Board, world: World, unit: Unit) -> None:
    """No rule asks whose turn it is, so it is noted only for those who watch."""
    if not _can_act(t, world, unit):
        return
    if t[world.acting] != unit.name:
        with t.heard_by(only):
            t.subheading("DS-R7", "{unit} ({side})", unit=unit, side=unit.side)
    t[world.acting], t[unit.last_turn] = unit.name, t[world.round]


@query
def _can_act(p: Position, world: World, unit: Unit) -> bool:
    return p[unit.status] is ACTIVE and whereabouts(p, world, unit) is not None


@step("DS-2", "DS-R4")
def _begin_turn(t: Board, world: World, unit: Unit) -> None:
    """APs come back, and defensive points lapse."""
    if (body := t[unit.body]).defensive_points:
        t[unit.body] = replaced(body, defensive_points=0)
    t[unit.turn] = _turn_under_effects(t, world, unit) if unit.effects.in_force else OpenTurn(fresh_aps(t, world, unit))


def _turn_under_effects(t: Board, world: World, unit: Unit) -> OpenTurn | None:
    with noticing(t, world, "DS-R27"), t.acting(unit):
        t.happens("turn")
    if t[unit.status] is not ACTIVE:
        return None
    aps = fresh_aps(t, world, unit)
    tell_changes(t, world, unit, "aps", aps.vanilla)
    return OpenTurn(aps._replace(vanilla=max(0, min(unit.effects.stat(t, "aps", aps.vanilla), MAX_APS))))


def _next_action(t: Board, world: World, unit: Unit, turn: OpenTurn, orders: Orders | None) -> bool:
    if held := t[unit.held]:
        if orders is None:
            aborts = t.ask(Abort(unit, Prospects(t, world, unit), held))
        else:
            aborts = bool(orders) and orders[0].verb is Verb.ABORT
        t[unit.held] = None
        if not aborts:
            goes_on = _go_on(t, world, unit, turn, held, ordered=orders is not None)
            if orders and not goes_on:
                _skip_the_rest(t, world, unit, orders)
            return goes_on
        _tell(t, world, unit, "DS-7", '{unit} gives up "{action}", and the APs paid for it', held.action)
    if orders is not None:
        return _follow(t, world, unit, turn, orders)
    if not any(turn.aps) or (action := choose_action(t, world, unit, turn)).verb is END_TURN.verb:
        return False
    return _begin(t, world, unit, turn, action, turn.orders_done)


def _follow(t: Board, world: World, unit: Unit, turn: OpenTurn, orders: Orders) -> bool:
    """Carry out the next order that is possible. Those before it are skipped at no cost."""
    for done, order in enumerate(orders[turn.orders_done :], start=turn.orders_done + 1):
        if order.verb is Verb.END:
            break
        if order.verb is Verb.ABORT:
            continue
        action = affordable(t, world, unit, order, turn.aps, ordered=True)
        if isinstance(action, Obstacle):
            _tell_impossible(t, world, unit, _CANNOT, order, action)
        elif _begin(t, world, unit, turn, action, done):
            return True
        else:
            _skip_the_rest(t, world, unit, orders[done:])
            break
    return False


def _skip_the_rest(t: Board, world: World, unit: Unit, orders: Orders) -> None:
    for order in orders:
        _tell_impossible(t, world, unit, _CANNOT, order, Obstacle("a held action has ended its turn", "DS-R9"))


def _begin(t: Board, world: World, unit: Unit, turn: OpenTurn, action: Action, orders_done: int) -> bool:
    if unit.effects.in_force and action.goal and (here := t[unit.location]):
        tell_changes(t, world, unit, "move-cost", t[world.map].move_cost(here, action.goal))
    paid = _pay(world.setting, turn.aps, turn.has_paid, action, cost_of(t, world, unit, action), orders_done)
    if isinstance(paid, HeldAction):
        return _hold(t, world, unit, paid)
    t[unit.turn] = paid
    land(t, world, unit, action)
    return True


@lru_cache(maxsize=1 << 12)
def _pay(
    setting: Setting, aps: Points, has_paid: bool, action: Action, cost: int, orders_done: int
) -> OpenTurn | HeldAction:
    """A new action is held if it cannot be paid in full (DS-R9), or if it takes the whole turn (DS-R8)."""
    if cost > (fitting := aps.fitting(action.flavor)):
        # Only one AP is carried over from a turn that was partly spent on something else (DS-9).
        return HeldAction(action, cost - (1 if has_paid else fitting))
    left = spend(aps, action.flavor, cost)
    if lands_next_turn(setting.options, action.invest or 0, left):
        return HeldAction(action, 0)
    return OpenTurn(left, True, orders_done)


def _go_on(t: Board, world: World, unit: Unit, turn: OpenTurn, held: HeldAction, ordered: bool) -> bool:
    """A held action is paid for first, and has no outcome until it is (DS-7, DS-9)."""
    action, owed = held
    if owed > (fitting := turn.aps.fitting(action.flavor)):
        return _hold(t, world, unit, HeldAction(action, owed - fitting))
    t[unit.turn] = OpenTurn(spend(turn.aps, action.flavor, owed), turn.has_paid or owed > 0)
    found = ready(t, world, unit, action, ordered)
    if isinstance(found, Obstacle):
        _tell_impossible(t, world, unit, '{unit} loses the APs paid for "{action}": {cause}', action, found)
    else:
        land(t, world, unit, found)
    return True


def _hold(t: Board, world: World, unit: Unit, held: HeldAction) -> bool:
    t[unit.held] = held
    if held.owed:
        told = '{unit} works on "{action}", with {owed} still to pay'
        _tell(t, world, unit, "DS-9", told, held.action, owed=counted(held.owed, "AP"))
    else:
        _tell(t, world, unit, "DS-6", '{unit} takes its time over "{action}", which lands next turn', held.action)
    return False


@narration
def _tell(t: Narrator, /, world: World, unit: Unit, rule: str, template: str, action: Action, **fields: object) -> None:
    with among_allies(t, world, unit.side):
        t.tell(rule, template, unit=unit, action=spell(action, t[world.map]), **fields)


@narration
def _tell_impossible(t: Narrator, world: World, unit: Unit, template: str, action: Action, obstacle: Obstacle) -> None:
    with among_allies(t, world, unit.side):
        t.skip(obstacle.rule, template, unit=unit, action=spell(action, t[world.map]), cause=obstacle.cause)
