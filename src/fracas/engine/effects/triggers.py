"""Triggers going off, statuses coming and going, and house rules that decide the battle."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, cast

from fracas.engine.dice import Dice, Faces, Roll
from fracas.engine.effects.carriers import Act, Carrier, Effects, Held
from fracas.engine.effects.conditions import Roles
from fracas.engine.effects.in_force import ROUND, Applying, InForce
from fracas.engine.state import Position
from fracas.engine.table import Board, query, step
from fracas.engine.wording import counted
from fracas.errors import dotted

if TYPE_CHECKING:
    from fracas.engine.effects.table import Affected


@dataclass(frozen=True)
class GoesOff(Roll[bool]):
    up_to: int
    hopes: ClassVar[int] = 0

    def read(self, faces: Faces) -> bool:
        return faces[0] <= self.up_to

    def show(self, faces: Faces) -> str:
        return f"{faces[0]}, needing {self.up_to} or less: {'it does' if self.read(faces) else 'it does not'}"


@step()
def go_off(board: Board, applying: Applying, rule: str) -> None:
    t, (name, effect, _) = cast("Affected", board), applying.named
    piece, hooks = applying.me if effect.to == "me" else applying.other, t.in_force.hooks
    if not piece or not hooks.is_present(t, piece):
        return
    with t.heard_by(lambda: hooks.audience(t, piece)):
        if chance := effect.chance:
            roll, what = GoesOff(Dice(1, chance.denominator), chance.numerator), "Does {name} take effect on {piece}?"
            if not t.table.roll(roll, rule, None, what, name=name, piece=piece.effects.name):
                return
        if not t.is_used(applying, rule):
            return
        if effect.removes:
            _remove(t, piece.effects, effect.removes, rule, "{name}: {piece} is no longer {status}", name)
        if effect.status:
            _give(t, piece.effects, Held(effect.status, effect.rounds), rule, name)
        for harm, amount in effect.inflicts.items():
            t.tell(
                rule,
                "{name}: {piece} takes {amount} {harm}",
                name=name,
                piece=piece.effects.name,
                amount=amount,
                harm=harm,
            )
    t.act = t.act._replace(chain=t.act.chain | {applying.key})
    for harm, amount in effect.inflicts.items():
        hooks.inflict(t, piece, harm, amount)


def _give(t: "Affected", effects: Effects, new: Held, rule: str, name: str) -> None:
    """A status does not stack: the longer of two stands."""
    if not effects.statuses:
        return
    held = dict(t[effects.statuses])
    if new.status in held and ((left := held[new.status]) is None or left >= (new.rounds or left + 1)):
        return
    t[effects.statuses] = tuple(Held(*each) for each in sorted((held | {new.status: new.rounds}).items()))
    lasting = "" if not new.rounds else " for this round" if new.rounds == 1 else f" for {counted(new.rounds, 'round')}"
    t.tell(
        rule, "{name}: {piece} is {status}{lasting}", name=name, piece=effects.name, status=new.status, lasting=lasting
    )


def _remove(t: "Affected", effects: Effects, status: str, rule: str, template: str, name: str = "") -> None:
    """Its uses come back with it, if it is given again."""
    if effects.statuses and status in dict(t[effects.statuses]):
        t[effects.statuses] = tuple(held for held in t[effects.statuses] if held.status != status)
        if effects.used:
            own = dotted(("statuses", status)) + "."
            t[effects.used] = tuple(use for use in t[effects.used] if not use[0].startswith(own))
        t.tell(rule, template, name=name, piece=effects.name, status=status)


def begin_round(t: "Affected", number: int) -> None:
    if t.in_force.round:
        t[t.in_force.round] = number
    for piece in t.in_force.sided() if ("on", ROUND) in t.in_force.subjects else ():
        _begin_round_of(t, piece)


@step()
def _begin_round_of(t: Board, piece: Carrier) -> None:
    with t.acting(piece):
        t.happens(ROUND)


def end_round(t: "Affected") -> bool:
    is_decided, in_force = decide(t), t.in_force
    for effects in (in_force.house, *in_force.carriers):
        if effects.statuses or effects.used:
            _wear_off(t, effects)
    return is_decided


@step()
def _wear_off(board: Board, effects: Effects) -> None:
    t = cast("Affected", board)
    in_force = t.in_force
    if effects.used and in_force.each_round:
        t[effects.used] = tuple(use for use in t[effects.used] if not use[0].startswith(in_force.each_round))
    if not effects.statuses:
        return
    with t.heard_by(lambda: in_force.hooks.audience(t, in_force.carriers[effects])):
        for status, rounds in t[effects.statuses]:
            if rounds == 1:
                _remove(t, effects, status, in_force.declared["on"][ROUND].rule, "{piece} is no longer {status}")
    t[effects.statuses] = tuple(Held(status, rounds and rounds - 1) for status, rounds in t[effects.statuses])


def decide(t: "Affected") -> bool:
    """Whether a house rule has given a side the battle."""
    if not (decided := t.in_force.decided):
        return False
    t[decided] = verdict = t[decided] or _verdict(t, t.in_force)
    return verdict is not None


@query
def _verdict(p: Position, in_force: InForce) -> tuple[str, str] | None:
    """The first that holds, in the order that they are written."""
    nobody = Roles(None, None, Act())
    wins = ((side, rule.name) for side, rule in in_force.wins if in_force.conditions.holds(p, str(rule.when), nobody))
    return next(wins, None)
