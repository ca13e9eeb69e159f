"""Whether today's rules still come to a moment, and how to change its parts so that the open steps know of it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any, NoReturn, TypeVar, cast

from fracas.engine.decisions import NO_ORDER, Decision, pieces_in
from fracas.engine.dice import Roll
from fracas.engine.moments import UNREAD, Did, Mark, Moment, question_name, step_name
from fracas.engine.referee import SingleBoard
from fracas.engine.resuming import Misfit, OpenStep, Resumer
from fracas.engine.ruleset import Battle
from fracas.engine.state import Part
from fracas.engine.table import Board, Call
from fracas.engine.throws import Thrown
from fracas.errors import BadInput

T = TypeVar("T")
Item = TypeVar("Item")

#: How a rule fails in a position that cannot arise.
RULES_FAIL = (ArithmeticError, AssertionError, AttributeError, LookupError, StopIteration, TypeError, ValueError)

_STEPS = Did.BEGAN, Did.FINISHED
_EDITS_PER_MARK = 8


class _Halted(BaseException):
    pass


class _Halt(SingleBoard):
    """A table that stops at the first thing that is new."""

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> NoReturn:
        raise _Halted

    def decide(self, decision: Decision[T]) -> NoReturn:
        raise _Halted

    def together(self, choose: Callable[[Item], T], items: Iterable[Item]) -> NoReturn:
        for item in items:
            with suppress(_Halted):
                choose(item)
        raise _Halted

    def call_step(self, call: Call) -> Any:
        if not isinstance(call.function, OpenStep):
            raise _Halted
        return call.run(self)


@dataclass
class Fit:
    """What was seen while the open steps ran up to a moment."""

    #: The moment, with its answers read.
    moment: Moment
    #: The pieces that each step was called for.
    pieces: list[tuple[str, ...]] = field(default_factory=list)


class _Inspector(Resumer):
    def __init__(self, table: Board, fit: Fit, began: int, doubts: bool, choices: dict[int, object]) -> None:
        super().__init__(table, fit.moment, began)
        self._fit, self._doubts, self._choices = fit, doubts, choices

    def for_inner_step(self, table: Board, began: int) -> Resumer:
        return _Inspector(table, self._fit, began, self._doubts, self._choices)

    def run(self, call: Call) -> Any:
        try:
            return super().run(call)
        except RULES_FAIL:
            if self.is_behind:
                raise Misfit(self.due) from None
            raise

    def reading(self, mark: Mark, roll: Roll[T]) -> T:
        thrown = cast(Thrown, mark.reply)
        with suppress(BadInput):
            if not self._doubts or thrown.as_made(roll).read(thrown.faces) == mark.result:
                return cast(T, mark.result)
        raise Misfit(self.due - 1)

    def choice(self, mark: Mark, decision: Decision[T]) -> T:
        is_order = decision.order is not NO_ORDER and decision.spell(decision.order) == mark.reply
        try:
            unread = mark._replace(result=UNREAD) if self._doubts else mark
            choice = cast(T, decision.order) if is_order else super().choice(unread, decision)
        except BadInput:
            raise Misfit(self.due - 1) from None
        self._choices[id(mark)] = choice
        return choice

    def call_step(self, call: Call) -> Any:
        if self.is_behind:
            self._fit.pieces.append(pieces_in(tuple(arg for arg in call.args if not isinstance(arg, str))))
        with self._noting(Did.FINISHED, step_name(call.function), lambda: (None, None)):
            return super().call_step(call)

    def decide(self, decision: Decision[T]) -> T:
        def by_doctrine() -> tuple[T, str]:
            return (choice := decision.unattended()), decision.spell(choice)

        with self._noting(Did.DECIDED, question_name(decision.rule, decision.seat), by_doctrine):
            return super().decide(decision)

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        def on_ones() -> tuple[T, Thrown]:
            return roll.read(faces := (1,) * roll.dice.number), Thrown(roll.dice, faces)

        with self._noting(Did.ROLLED, question_name(rule, seat), on_ones):
            return super().roll(roll, rule, seat, what, **fields)

    @contextmanager
    def _noting(
        self, did: Did, name: str, stand_in: Callable[[], tuple[object, str | Thrown | None]]
    ) -> Iterator[None]:
        due = self.due
        try:
            yield
        except Misfit as misfit:
            if misfit.fitting == due == self.due and self.is_behind and not misfit.instead:
                result, reply = stand_in()
                misfit.instead = self.moment.trail[due - 1]._replace(did=did, name=name, result=result, reply=reply)
            raise


def fit(battle: Battle, moment: Moment, *, doubts: bool = True) -> Fit:
    """Run the open steps up to a moment, or raise `Misfit`.

    With `doubts`, each answer must still be legal, and each throw must still read as it did.
    """
    found, choices = Fit(moment), dict[int, object]()
    if not moment.is_over:
        with suppress(_Halted):
            _Inspector(_Halt(battle, moment.snapshot), found, 0, doubts, choices).run(Call(battle.fight))
    if doubts and any(id(mark) not in choices for mark in moment.chosen):
        raise Misfit(len(moment.trail))

    def read(marks: tuple[Mark, ...]) -> tuple[Mark, ...]:
        return tuple(mark._replace(result=choices[id(mark)]) if id(mark) in choices else mark for mark in marks)

    return replace(found, moment=replace(moment, trail=read(moment.trail), chosen=read(moment.chosen)))


class StartsAgain(Exception):
    """An open step must start again. `moment` is the last that today's rules come to."""

    def __init__(self, moment: Moment) -> None:
        self.moment = moment


def mended(battle: Battle, moment: Moment, has_step: Callable[[str], bool]) -> Moment:
    """A stored moment as today's rules would have come to it. Raises `StartsAgain`.

    A step may have been renamed. Whatever has been added or removed before a step that has run is passed over, since
    that step is history, and the parts are as it left them.
    """
    trail = list(moment.trail)
    for edits_left in reversed(range(_EDITS_PER_MARK * len(trail))):
        try:
            return fit(battle, Moment(tuple(trail))).moment
        except Misfit as misfit:
            place, instead = misfit.fitting, misfit.instead
        ahead = trail[place:]
        if not (edits_left and instead and any(mark.did in _STEPS for mark in ahead)):
            break
        is_new = all(mark.name != instead.name for mark in ahead)
        is_gone = (old := trail[place]).did in _STEPS and not has_step(old.name)
        if is_gone and is_new and instead.did is Did.FINISHED:
            trail = [mark._replace(name=instead.name) if mark.name == old.name else mark for mark in trail]
        elif is_new:
            trail.insert(place, instead)
        elif old.did is not Did.BEGAN:
            del trail[place]
        else:
            break
    raise StartsAgain(fit(battle, Moment(tuple(trail)).cut(place), doubts=False).moment)


def changed(
    battle: Battle, moment: Moment, changes: Mapping[Part[Any], object], *, doubts: bool, may_ask_anew: bool = False
) -> Moment:
    """A moment with other values in some parts. Raises `Misfit` if the open steps cannot take them.

    An open step may hold an old value in a variable, so the change reaches as far back as the trail still fits.
    With `may_ask_anew`, the question that it waits for may give way to another.
    """
    if not changes:
        return moment
    last, pieces = len(moment.trail) - 1, fit(battle, moment, doubts=False).pieces
    for since in range(min(map(moment.unchanged_since, changes)), last + 1):
        trial = moment.with_parts(changes, since)
        try:
            try:
                found = fit(battle, trial, doubts=doubts)
            except Misfit as misfit:
                if not (may_ask_anew and since < last == misfit.fitting and trial.trail[last].did is Did.WAITED):
                    raise
                found = fit(battle, Moment(trial.trail[:last], is_told=True), doubts=doubts)
        except (Misfit, *RULES_FAIL):
            continue
        if found.pieces == pieces:
            return found.moment
    raise Misfit(last)


class Overwritten(Exception):
    """An open step has written a part from what it knew before the part was changed."""


class Watcher(Resumer):
    """Resumes a moment in which one part has been changed, and raises `Overwritten` if the change is lost."""

    def __init__(self, table: Board, moment: Moment, began: int, part: Part[Any], old: object) -> None:
        super().__init__(table, moment, began)
        self._part, self._old, self._holds_old = part, old, False

    def for_inner_step(self, table: Board, began: int) -> Resumer:
        return Watcher(table, self.moment, began, self._part, self._old)

    def __getitem__(self, part: Part[T], /) -> T:
        value = super().__getitem__(part)
        if part is self._part:
            self._holds_old = self.is_behind and value == self._old
        return value

    def __setitem__(self, part: Part[T], value: T, /) -> None:
        if part is self._part:
            if self._holds_old and not self.is_behind:
                raise Overwritten
            self._holds_old = self.is_behind and value == self._old
        super().__setitem__(part, value)
