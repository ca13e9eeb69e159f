"""Triggers going off, statuses coming and going, and house rules that decide the battle."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, cast

from fracas.engine.dice import Dice, Faces, Roll
from fracas.engine.effects.carriers import Act, Carrier, Effects, Held
from fracas.engine.effects.conditions import Roles
from fracas.engine.effects.in_force import ROUND, Applying, InForce
from fracas.engine.events import Audience, only, retold_to
from fracas.engine.narration import narration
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
    if chance := effect.chance:
        roll, what = GoesOff(Dice(1, chance.denominator), chance.numerator), "Does {name} take effect on {piece}?"
        with t.heard_by(lambda: _knowing_both(t, applying, piece)):
            if not t.table.roll(roll, rule, None, what, name=name, piece=piece.effects.name):
                return
    if not t.is_used(applying, rule):
        return
    if effect.removes and _remove(t, piece.effects, effect.removes):
        _tell(t, applying, piece, rule, "is no longer {status}", status=effect.removes)
    if effect.status and _give(t, piece.effects, Held(effect.status, rounds := effect.rounds)):
        lasting = "" if not rounds else " for this round" if rounds == 1 else f" for {counted(rounds, 'round')}"
        _tell(t, applying, piece, rule, "is {status}{lasting}", status=effect.status, lasting=lasting)
    for harm, amount in effect.inflicts.items():
        _tell(t, applying, piece, rule, t.in_force.declared["inflicts"][harm].told, amount=amount, harm=harm)
    t.act = t.act._replace(chain=t.act.chain | {dotted(applying.named.field)})
    for harm, amount in effect.inflicts.items():
        hooks.inflict(t, piece, harm, amount)


def _knowing_both(t: "Affected", applying: Applying, piece: Carrier) -> Audience:
    """Who may know both of the piece and of the effect that goes off on it."""
    one, other = t.in_force.hooks.audience(t, piece), t.in_force.audience(t, applying)
    return other if one.seats is None else one if other.seats is None else only(*one.seats & other.seats)


@narration
def _tell(t: "Affected", /, applying: Applying, piece: Carrier, rule: str, result: str, **fields: object) -> None:
    """Those who know only of the piece hear what becomes of it, and not why."""
    knowing, of_piece = _knowing_both(t, applying, piece), t.in_force.hooks.audience(t, piece).seats
    told = "{name}: {piece} " + result
    with t.heard_by(lambda: knowing):
        t.tell(rule, told, name=applying.named.name, piece=piece.effects.name, **fields)
    if rest := [seat for seat in (t.in_force.sides if of_piece is None else of_piece) if not knowing.includes(seat)]:
        with t.heard_by(lambda: retold_to(*rest)):
            t.tell(rule, told, name="Something unseen", piece=piece.effects.name, **fields)


def _give(t: Board, effects: Effects, new: Held) -> bool:
    """A status does not stack: the longer of two stands. True if that changes anything."""
    if not effects.statuses:
        return False
    held = dict(t[effects.statuses])
    if new.status in held and ((left := held[new.status]) is None or left >= (new.rounds or left + 1)):
        return False
    t[effects.statuses] = tuple(Held(*each) for each in sorted((held | {new.status: new.rounds}).items()))
    return True


def _remove(t: Board, effects: Effects, status: str) -> bool:
    """True if it was held. Its uses come back with it, if it is given again."""
    if not effects.statuses or status not in dict(t[effects.statuses]):
        return False
    t[effects.statuses] = tuple(held for held in t[effects.statuses] if held.status != status)
    if effects.used:
        own = dotted(("statuses", status)) + "."
        t[effects.used] = tuple(use for use in t[effects.used] if not use[0].startswith(own))
    return True


def begin_round(t: "Affected", number: int, is_under_way: bool) -> None:
    if t.in_force.round:
        t[t.in_force.round] = number
    for piece in t.in_force.sided() if ("on", ROUND) in t.in_force.subjects and not is_under_way else ():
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
            if rounds == 1 and _remove(t, effects, status):
                rule = in_force.declared["on"][ROUND].rule
                t.tell(rule, "{piece} is no longer {status}", piece=effects.name, status=status)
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
