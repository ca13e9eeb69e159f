"""Initiative: a die for each unit gives its AP and its place in the order of turns."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import factorial, prod
from typing import NamedTuple

from fracas.engine import (
    NO_ORDER,
    Ask,
    Board,
    Dice,
    Modifier,
    Narrator,
    NoOrder,
    Pick,
    Position,
    Roll,
    Table,
    narration,
    query,
    rule,
    shortcut,
    step,
)
from fracas.rulesets.infinite_frontiers.rules.game import Game, Side, on_table
from fracas.rulesets.infinite_frontiers.rules.pools import summed
from fracas.rulesets.infinite_frontiers.rules.squads import members, squad_name
from fracas.rulesets.infinite_frontiers.rules.state import PickUnit, Unit
from fracas.rulesets.infinite_frontiers.rules.terms import OrderBy

# More dice than this are rolled in several handfuls, since a table of all their results would be too long.
_HANDFUL = 12
_MOST_DICE_A_UNIT = 10


@dataclass(frozen=True)
class Hand(Roll[tuple[int, ...]]):
    """Reads as its faces, best first."""

    def read(self, faces: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sorted(faces, reverse=True))

    def condense(self, faces: tuple[int, ...]) -> tuple[int, ...]:
        return self.read(faces)

    def weights(self) -> Iterable[tuple[tuple[int, ...], float]]:
        for hand in combinations_with_replacement(range(self.dice.sides, 0, -1), self.dice.number):
            yield hand, factorial(len(hand)) / prod(map(factorial, Counter(hand).values()))

    def show(self, faces: tuple[int, ...]) -> str:
        return ",".join(map(str, faces))


@dataclass(frozen=True)
class TieBreak(Pick[str]):
    """IF-R3: one die shared equally among the sides, low faces to the earliest. Faces left over are rolled again."""

    def show(self, faces: tuple[int, ...]) -> str:
        return f"{faces[0]}: {self.read(faces) + ' first' if self.stands(faces) else 'roll again'}"


class InitiativePool(NamedTuple):
    """How many dice a side rolls, and the units that take one."""

    side: Side
    dice: int
    takers: tuple[Unit, ...]


@query
def _pool_of(p: Position, game: Game, side: Side) -> InitiativePool:
    """IF-R4: followers add a die to the roll but take none. A unit whose die is fixed does neither."""
    rolling = [unit for unit in on_table(p, side.units) if not unit.fixed_dice.in_round(p[game.round])]
    takers = tuple(unit for unit in rolling if not p[unit.leader])
    dice = sum(min(_MOST_DICE_A_UNIT, max(0, unit.effects.stat(p, "initiative_dice", 1))) for unit in rolling)
    return InitiativePool(side, max(dice, len(takers)), takers)


@step("IF-1", "IF-26")
def roll_initiative(t: Board, game: Game) -> None:
    t.subheading("IF-1", "Initiative")
    _roll_at_once(t, game)


def _roll_side_by_side(t: Board, game: Game) -> None:
    """With nobody to keep the assignments from, a step for each side saves branching on all the dice at once."""
    for side in game.sides.values():
        _take_dice(t, game, (side,))


@shortcut(_roll_side_by_side)
def _roll_at_once(t: Board, game: Game) -> None:
    _take_dice(t, game, tuple(game.sides.values()))


@step("IF-1")
def _take_dice(t: Board, game: Game, sides: tuple[Side, ...]) -> None:
    _hand_out(t, game, sides, _roll_and_assign(t, tuple(_pool_of(t, game, side) for side in sides)))


@rule("IF-1", "IF-2")
def _roll_and_assign(t: Table, pools: tuple[InitiativePool, ...]) -> tuple[tuple[Unit, int], ...]:
    """IF-R2: the sides roll in file order. Then they all assign their dice at once."""
    hands = [(pool, _roll_hand(t, pool)) for pool in pools]
    return tuple(pair for pairs in t.together(lambda hand: _assign(t, *hand), hands) for pair in pairs)


def _roll_hand(t: Table, pool: InitiativePool) -> tuple[int, ...]:
    side, faces = pool.side, list[int]()
    while handful := min(_HANDFUL, pool.dice - len(faces)):
        faces += t.roll(Hand(Dice(handful)), "IF-1", side.name, "Initiative for {side}", side=side)
    return tuple(sorted(faces, reverse=True))


@rule("IF-2")
def _assign(t: Table, pool: InitiativePool, hand: tuple[int, ...]) -> tuple[tuple[Unit, int], ...]:
    waiting, assigned = list(pool.takers), []
    for place, die in enumerate(hand):
        if not waiting:
            break
        if taker := waiting[0] if die == hand[-1] else t.ask(AssignDie(pool.side, tuple(waiting), hand[place:])):
            waiting.remove(taker)
            assigned.append((taker, die))
    return tuple(assigned)


class AssignDie(Ask[Unit | None]):
    """IF-2: who takes the best of the dice that are left. With dice to spare, it may go unused."""

    rule = "IF-2"
    side: Side
    waiting: tuple[Unit, ...]
    dice: tuple[int, ...]

    def seat(self) -> str:
        return self.side.name

    def prompt(self, p: Position) -> str:
        return f"Your dice are {','.join(map(str, self.dice))}. Who takes the {self.dice[0]}?"

    def options(self, p: Position) -> Sequence[Unit | None]:
        return (*self.waiting, None) if len(self.dice) > len(self.waiting) else self.waiting

    def order(self, p: Position) -> Unit | NoOrder:
        return _by_priority(self.side, self.waiting)

    def spell(self, unit: Unit | None) -> str:
        return unit.name if unit else "-"

    def label(self, p: Position, unit: Unit | None) -> str:
        return f"{unit.name} has {self.dice[0]} AP" if unit else f"Leave the {self.dice[0]} unused"


def _by_priority(side: Side, units: Sequence[Unit]) -> Unit | NoOrder:
    return next((unit for unit in side.priority if unit in units), NO_ORDER)


@step("IF-3")
def _hand_out(t: Board, game: Game, sides: tuple[Side, ...], assigned: tuple[tuple[Unit, int], ...]) -> None:
    """IF-R4: a follower takes its Leader's place in the order, and as many AP unless the squad shares them."""
    rolled = dict(assigned)
    for side in sides:
        dice = {head: head.fixed_dice.in_round(t[game.round]) or rolled[head] for head in heads(t, side)}
        for head, die in dice.items():
            rank = _changed(t, head, "initiative", die, at_least=1)
            for unit in members(t, game, head):
                t[unit.rank] = t[unit.initiative] = rank
                t[unit.ap] = 0 if game.shares_ap and unit is not head else _changed(t, unit, "ap", rank, at_least=0)
        _tell_ap(t, game, side)


def _changed(t: Board, unit: Unit, stat: str, die: int, at_least: int) -> int:
    if not (changes := unit.effects.changes(t, stat, die)):
        return die
    total = summed(Modifier(die, "die"), *changes, at_least=at_least)
    t.tell("IF-1", "{unit}'s {stat} is {total}", unit=unit, stat="AP" if stat == "ap" else stat, total=total)
    return total.total


@narration
def _tell_ap(t: Narrator, game: Game, side: Side) -> None:
    if shares := [f"{squad_name(t, game, head)} {t[head.ap]}" for head in heads(t, side)]:
        t.tell("IF-2", "AP for {side}: {shares}", side=side, shares=shares)


def heads(p: Position, side: Side) -> list[Unit]:
    """Those who take turns of their own, Leaders and units that are alone."""
    return [unit for unit in on_table(p, side.units) if not p[unit.leader]]


@query
def _contenders(p: Position, game: Game) -> tuple[Unit, ...]:
    """IF-7, IF-15: of those yet to act (IF-11), the ones with most AP. IF-8: of them, those of the largest sides."""
    waiting = [unit for side in game.sides.values() for unit in side.units if p[unit.rank] and not p[unit.leader]]
    by_unspent = game.options.order_by is OrderBy.UNSPENT
    ranks = [p[unit.ap if by_unspent else unit.rank] for unit in waiting]
    highest = max(ranks, default=0)
    tied = [unit for unit, rank in zip(waiting, ranks, strict=True) if rank == highest]
    if not tied or tied[0].side == tied[-1].side:
        return tuple(tied)
    sizes = {name: len(on_table(p, side.units)) for name, side in game.sides.items()}
    largest = max(sizes[unit.side] for unit in tied)
    return tuple(unit for unit in tied if sizes[unit.side] == largest)


@step("IF-7", "IF-8")
def next_to_act(t: Board, game: Game) -> Unit | None:
    """IF-R3: the order is worked out afresh before each turn."""
    contenders = _contenders(t, game)
    sides = tuple(dict.fromkeys(unit.side for unit in contenders))
    if len(sides) > 1:
        faces = tuple(side for side in sides for _ in range(6 // len(sides)))
        sides = (t.roll(TieBreak(Dice(1), faces), "IF-8", None, "{sides} tie for the next turn", sides=sides),)
    own = [unit for unit in contenders if unit.side in sides]
    return t.ask(GoNext(own, game.sides[sides[0]])) if own else None


class GoNext(PickUnit):
    rule = "IF-8"
    question = "{units} are level. Who goes next?"
    side: Side

    def order(self, p: Position) -> Unit | NoOrder:
        return _by_priority(self.side, self.units)
