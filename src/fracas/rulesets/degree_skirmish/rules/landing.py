"""What each action does when it lands."""

from collections.abc import Callable

from fracas.engine import Board, Narrator, counted, narration, step
from fracas.rulesets.degree_skirmish.rules.actions import Action, Verb
from fracas.rulesets.degree_skirmish.rules.attacks import attack
from fracas.rulesets.degree_skirmish.rules.awareness import after_evading, after_moving, after_recon
from fracas.rulesets.degree_skirmish.rules.casualties import fall
from fracas.rulesets.degree_skirmish.rules.knowledge import ALL, ALLY, OUTSIDE
from fracas.rulesets.degree_skirmish.rules.levels import effort, skill_level
from fracas.rulesets.degree_skirmish.rules.points import spend
from fracas.rulesets.degree_skirmish.rules.rolls import D10, SUCCESS, Glimpse, Level, Terms, d10, verdict
from fracas.rulesets.degree_skirmish.rules.state import Unit, World, outermost, passengers
from fracas.rulesets.degree_skirmish.rules.telling import glimpsed_by, noticing, seen_by, tell_of
from fracas.rulesets.degree_skirmish.rules.terms import ACTIVE, NO_FOOTING, NO_MODS, Status, replaced
from fracas.rulesets.degree_skirmish.rules.terrain import explore
from fracas.rulesets.degree_skirmish.rules.vehicles import board, get_out


@step("DS-3")
def land(t: Board, world: World, unit: Unit, action: Action) -> None:
    rule, carry_out = _LANDINGS[action.verb]
    with noticing(t, world, rule), t.acting(unit):
        carry_out(t, world, unit, action)


def _put_in(t: Board, unit: Unit, action: Action) -> Terms:
    """Spend the OPs that an action calls for, or as many as are left, and use up the game master's mod (DS-R17)."""
    if ops := action.ops and min(action.ops, t[unit.ops].fitting(action.flavor)):
        t[unit.ops] = spend(t[unit.ops], action.flavor, ops)
    if given := t[unit.next_mod]:
        t[unit.next_mod] = 0
    return effort(action.invest or 0, ops or 0, action.mod + given)


def _roll_skill(t: Board, world: World, unit: Unit, action: Action, rule: str, what: str) -> int:
    degree, mods, _ = skill_level(t, world, unit, action.flavor)
    roll = d10(Level(degree, mods + _put_in(t, unit, action)), world.setting)
    with seen_by(t, world, unit, ALL):
        success = t.roll(roll, rule, unit.seat, what, unit=unit)
    _retell_skill(t, world, unit, success, rule, what)
    return success


@narration
def _retell_skill(t: Narrator, world: World, unit: Unit, success: int, rule: str, what: str) -> None:
    with glimpsed_by(t, world, unit, OUTSIDE, ALLY):
        t.retell(Glimpse(D10, None, verdict(success, SUCCESS)), rule, unit.seat, what, unit=unit)


def _attack(t: Board, world: World, unit: Unit, action: Action) -> None:
    attack(t, world, unit, action, _put_in(t, unit, action))


def _defend(t: Board, world: World, unit: Unit, action: Action) -> None:
    if degree := _roll_skill(t, world, unit, action, "DS-R4", "{unit} defends"):
        points = t[unit.body].defensive_points + degree
        t[unit.body] = replaced(t[unit.body], defensive_points=points)
        tell_of(t, world, unit, OUTSIDE, "DS-R4", "{unit} has {points}", points=counted(points, "defensive point"))


def _recon(t: Board, world: World, unit: Unit, action: Action) -> None:
    if (degree := _roll_skill(t, world, unit, action, "DS-28", "{unit} scouts")) and (here := t[unit.location]):
        after_recon(t, world, unit, here, degree)


def _evade(t: Board, world: World, unit: Unit, action: Action) -> None:
    if _roll_skill(t, world, unit, action, "DS-34", "{unit} tries to evade") and (here := t[unit.location]):
        after_evading(t, world, unit, here)


def _move(t: Board, world: World, unit: Unit, action: Action) -> None:
    """Positions and finds are left behind."""
    start, end = t[unit.location], action.goal
    assert start and end
    t[unit.location], t[unit.footing] = end, NO_FOOTING
    for mover in unit, *passengers(t, world, unit):
        t[mover.finds] = NO_MODS
    tell_of(t, world, unit, ALLY, "DS-31", "{unit} moves to {spot}", spot=t[world.map].label(end))
    after_moving(t, world, unit, start, end)
    with t.acting(unit, using=world.setting.sites.get(end)):
        t.happens("enter")
    if t[unit.status] is ACTIVE:
        explore(t, world, unit)


def _position(t: Board, world: World, unit: Unit, action: Action) -> None:
    mod = getattr(t[unit.footing], action.target) + 1
    t[unit.footing] = replaced(t[unit.footing], **{action.target: mod})
    tell_of(t, world, unit, OUTSIDE, "DS-33", "{unit} takes a position: {mod:+} {kind}", mod=mod, kind=action.target)


def _search(t: Board, world: World, unit: Unit, action: Action) -> None:
    if any(t[unit.footing]):
        tell_of(t, world, unit, OUTSIDE, "DS-33", "{unit} gives up its position")
    t[unit.footing] = NO_FOOTING
    explore(t, world, unit)


def _board(t: Board, world: World, unit: Unit, action: Action) -> None:
    board(t, world, unit, world.units[action.target])


def _dismount(t: Board, world: World, unit: Unit, action: Action) -> None:
    get_out(t, world, unit, outermost(t, world, unit))


def _leave(t: Board, world: World, unit: Unit, action: Action) -> None:
    fall(t, world, unit, Status.WITHDRAWN if action.verb is Verb.WITHDRAW else Status.SURRENDERED)


#: For each verb: the rule by which it changes what enemies see, and what it does.
_LANDINGS: dict[Verb, tuple[str, Callable[[Board, World, Unit, Action], None]]] = {
    Verb.ATTACK: ("DS-R15", _attack),
    Verb.DEFEND: ("DS-R12", _defend),
    Verb.RECON: ("DS-R13", _recon),
    Verb.EVADE: ("DS-R13", _evade),
    Verb.MOVE: ("DS-R14", _move),
    Verb.POSITION: ("DS-R12", _position),
    Verb.SEARCH: ("DS-R12", _search),
    Verb.BOARD: ("DS-R12", _board),
    Verb.DISMOUNT: ("DS-R12", _dismount),
    Verb.WITHDRAW: ("DS-R12", _leave),
    Verb.SURRENDER: ("DS-R12", _leave),
}
