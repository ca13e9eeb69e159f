"""Morale checks, and the states that they leave behind."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import comb
from typing import ClassVar, NamedTuple

from fracas.engine import Board, Dice, Modifier, Position, Roll, Table, Tally, counted, query, rule, step
from fracas.rulesets.infinite_frontiers.rules.game import Game
from fracas.rulesets.infinite_frontiers.rules.geometry.sight import in_sight
from fracas.rulesets.infinite_frontiers.rules.measures import within
from fracas.rulesets.infinite_frontiers.rules.pools import BASE, SUCCESS_ON, Sum, mood_dice, summed
from fracas.rulesets.infinite_frontiers.rules.squads import leave_squad
from fracas.rulesets.infinite_frontiers.rules.state import (
    Nerve,
    Shock,
    Unit,
    UnitState,
    happens_to,
    is_able,
    is_present,
    working_attributes,
)
from fracas.rulesets.infinite_frontiers.rules.terms import Broken, MoraleThreshold

#: IF-45: a friend's fall counts within this many inches.
FRIENDS_WITHIN = 12

_CONSEQUENCES = {
    Nerve.SUCCESS: (None, "IF-47", "{unit} holds"),
    Nerve.CRITICAL_SUCCESS: (UnitState.RESOLVE, "IF-48", "{unit} gains Resolve until the end of its next turn"),
    Nerve.FAILURE: (UnitState.SHAKEN, "IF-49", "{unit} is Shaken until the end of its next turn"),
    Nerve.CRITICAL_FAILURE: (UnitState.BROKEN, "IF-50", "{unit} is Broken: it cannot attack, and will retreat"),
}


class MoraleResult(NamedTuple):
    nerve: Nerve
    successes: int


@dataclass(frozen=True)
class MoraleRoll(Roll[MoraleResult]):
    """IF-R17: a wide margin either way is critical, and so is a failure with 1s on half the dice."""

    difficulty: int
    critical_margin: int
    ones_break: bool
    modifiers: tuple[Modifier, ...] = field(default=(), compare=False)
    is_pool: ClassVar[bool] = True
    fewest_dice: ClassVar[int] = 0

    def condense(self, faces: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sorted(SUCCESS_ON if face >= SUCCESS_ON else min(face, 2) for face in faces))

    def _result(self, successes: int, ones: int) -> MoraleResult:
        margin = successes - self.difficulty
        if margin >= 0:
            return MoraleResult(Nerve.CRITICAL_SUCCESS if margin >= self.critical_margin else Nerve.SUCCESS, successes)
        panics = self.ones_break and ones > 0 and 2 * ones >= self.dice.number
        return MoraleResult(
            Nerve.CRITICAL_FAILURE if panics or -margin >= self.critical_margin else Nerve.FAILURE, successes
        )

    def read(self, faces: tuple[int, ...]) -> MoraleResult:
        return self._result(sum(face >= SUCCESS_ON for face in faces), faces.count(1))

    def weights(self) -> Iterable[tuple[MoraleResult, float]]:
        number, sides = self.dice
        good, middling = sides - SUCCESS_ON + 1, SUCCESS_ON - 2
        for successes in range(number + 1):
            for ones in range((rest := number - successes) + 1):
                ways = comb(number, successes) * good**successes * comb(rest, ones) * middling ** (rest - ones)
                yield self._result(successes, ones), ways / sides**number

    def show(self, faces: tuple[int, ...]) -> str:
        nerve, successes = self.read(faces)
        why = "" if nerve is self._result(successes, 0).nerve else ", as half the dice or more show 1"
        thrown = ",".join(map(str, faces)) or "no dice"
        return f"{thrown}: {counted(successes, 'success', 'successes')}, a {nerve.replace('-', ' ')}{why}"


@query
def must_check(p: Position, unit: Unit) -> bool:
    """IF-44, IF-R16: once a turn, when its losses reach half its hit points. IF-R19: never if Broken."""
    if not (lost := p[unit.shock].lost) or not is_able(p, unit):
        return False
    by_full = unit.options.morale_threshold is MoraleThreshold.FULL
    return 2 * lost >= (unit.full.hp if by_full else p[unit.attributes].hp + lost)


@query
def morale_pool(p: Position, unit: Unit) -> Sum:
    """IF-46"""
    return summed(
        Modifier(working_attributes(p, unit).spirit, "Spirit"),
        Modifier(unit.talent("willpower"), "willpower"),
        Modifier(unit.specializations.get("morale", 0), "morale"),
        mood_dice(p[unit.state]),
    )


def morale_difficulty(p: Position, unit: Unit, fallen: int) -> Sum:
    """IF-45"""
    friends = Modifier(fallen, "fallen friend" if fallen == 1 else "fallen friends")
    return summed(Modifier(1, BASE), friends, *unit.effects.changes(p, "morale_difficulty", 1 + fallen))


def morale_roll(unit: Unit, pool: Sum, needed: Sum) -> MoraleRoll:
    return MoraleRoll(Dice(pool.total), needed.total, unit.options.critical_margin, unit.options.ones_break, pool.terms)


def _roll_morale(t: Table, unit: Unit, pool: Sum, needed: Sum) -> MoraleResult:
    template = "{unit} checks morale at difficulty {needed} with a pool of {pool}"
    with t.acting(unit):
        return t.roll(
            morale_roll(unit, pool, needed), "IF-44", unit.side, template, unit=unit, needed=needed, pool=pool
        )


@rule("IF-44")
def _nerve(t: Table, unit: Unit, pool: Sum, needed: Sum) -> Nerve:
    """A rule of its own, so that odds do not branch on the successes."""
    return _roll_morale(t, unit, pool, needed).nerve


@step("IF-44")
def check_morale(t: Board, unit: Unit, fallen: int, record: Tally[int] | None = None) -> None:
    """IF-R18: a new result replaces the old, but a plain success changes nothing."""
    pool, needed = morale_pool(t, unit), morale_difficulty(t, unit, fallen)
    if record:
        nerve, t[record] = _roll_morale(t, unit, pool, needed)
    else:
        nerve = _nerve(t, unit, pool, needed)
    t[unit.morale], t[unit.shock] = nerve, Shock(checked=True)
    state, rule_id, outcome = _CONSEQUENCES[nerve]
    if state:
        t[unit.state], t[unit.fading] = state, False
    t.tell(rule_id, outcome, unit=unit)


def start_fading(t: Board, unit: Unit) -> None:
    """IF-R18, IF-R19: a state that a unit brings into its own turn ends with that turn."""
    state = t[unit.state]
    rallies = state is UnitState.BROKEN and unit.options.broken is Broken.ONE_TURN
    t[unit.fading] = rallies or state in (UnitState.RESOLVE, UnitState.SHAKEN)


def recover(t: Board, unit: Unit) -> None:
    if t[unit.fading] and is_present(t, unit):
        t[unit.state], t[unit.fading] = UnitState.STEADY, False
        t.tell("IF-R18", "{unit} is steady again", unit=unit)


@step("IF-44")
def check_morale_if_due(t: Board, game: Game, unit: Unit) -> None:
    if not must_check(t, unit):
        return
    check_morale(t, unit, _fallen_friends(t, game, unit))
    if t[unit.state] is UnitState.BROKEN:
        t[unit.in_cover] = t[unit.on_overwatch] = False
        leave_squad(t, game, unit)
    happens_to(t, unit, "morale")


@query
def _fallen_friends(p: Position, game: Game, unit: Unit) -> int:
    """IF-45: those defeated this round, measured and seen where they fell."""
    here = game.figure(p, unit)
    fallen = [game.figure(p, friend) for friend in game.sides[unit.side].units if p[friend.fell_this_round]]
    return sum(within(FRIENDS_WITHIN, here, there) and in_sight(game.ground, here, there) for there in fallen)
