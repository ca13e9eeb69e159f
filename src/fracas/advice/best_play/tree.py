"""Every way that a small battle can go: a graph of its rolls and open decisions, in which equal positions are one.

A step knows only what it has read and been told. So two battles are in the same position if their parts are equal and
their open steps have heard the same. To go on from a position, only its innermost step is run again.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, NamedTuple, TypeVar, cast

from fracas.advice.playouts import open_choices
from fracas.analysis.budget import Budget, OverBudget
from fracas.engine import Battle, Decision, Part, Roll, Table, Tally
from fracas.engine.dice import chances
from fracas.engine.moments import Moment, meaning
from fracas.engine.referee import SingleBoard
from fracas.engine.resuming import resume
from fracas.engine.state import Snapshot
from fracas.engine.table import Call

T = TypeVar("T")
Item = TypeVar("Item")
Values = tuple[Any, ...]

_MOST_FORKS = 45


class Wanted(NamedTuple):
    """The decision that advice is asked on. It is open, whatever the orders say."""

    rule: str
    seat: str
    answers: Sequence[str]


@dataclass(eq=False, slots=True)
class _Place:
    """How far one run of a step has come."""

    call: Call
    caller: "_Place | None"
    #: Each answer that it has had, with the parts as they then were. The first stands for its beginning.
    heard: tuple[tuple[Any, Values], ...]
    onward: "dict[object, _Place]" = field(default_factory=dict)


@dataclass(eq=False, slots=True)
class Node:
    """A roll, a decision or, with no `place`, an ending."""

    values: Values
    place: _Place | None = None
    #: The readings, or the choices with doctrine's first.
    answers: Sequence[Any] = ()
    chances: Sequence[float] = ()
    seat: str = ""
    spellings: Sequence[str] = ()
    #: The same for all the decisions that are taken at once, in secret.
    secret: object = None
    is_wanted: bool = False
    #: Whether the wanted decision is still to come.
    is_early: bool = False
    after: "dict[int, Node]" = field(default_factory=dict)


class Tree:
    """It grows as it is walked. Orders stand, and so do a scenario's premises. With a `seat`, only its orders do."""

    def __init__(
        self,
        battle: Battle,
        seat: str | None,
        tallies: Collection[Tally[Any]],
        budget: Budget,
        wanted: Wanted | None = None,
    ) -> None:
        self.battle, self.seat, self.wanted, self._budget = battle, seat, wanted, budget
        self.tallies = {*tallies, *battle.state.read_by_rules}
        self.is_early = wanted is not None
        self._nodes: dict[object, Node] = {}

    def root(self, moment: Moment) -> Node:
        """Raises `OverBudget` if one battle shows that there is no hope of following them all."""
        fight = Call(lambda t: resume(self.battle.fight, t, moment))
        root = node = self._run(_Place(fight, None, ()), None, None, moment.snapshot.values)
        random = Random(0)
        for _ in range(_MOST_FORKS):
            if not node.place:
                return root
            node = self.after(node, random.choices(range(len(node.chances)), node.chances)[0] if node.chances else 0)
        raise OverBudget

    def after(self, node: Node, branch: int) -> Node:
        """Where one of its answers leads. Raises `OverBudget`."""
        if branch not in node.after:
            assert node.place
            self._budget.spend()
            self.is_early = node.is_early and not node.is_wanted
            key = node.spellings[branch] if node.spellings else branch
            node.after[branch] = self._run(node.place, key, node.answers[branch], node.values)
        return node.after[branch]

    def decision_at(self, node: Node) -> Decision[Any]:
        """It is made again, since to keep each one would take most of the memory."""
        assert node.place
        *before, (answer, values) = node.place.heard
        self.is_early = node.is_early
        try:
            _Explorer(self, replace(node.place, heard=tuple(before), onward={}), None, answer, values).finish()
        except _Forked as forked:
            assert forked.decision
            return forked.decision
        raise AssertionError("a step went another way on the same answers")

    def _run(self, place: _Place, key: object, answer: object, values: Values) -> Node:
        """Give a step its answer, and go on to the next fork, through whatever steps return on the way."""
        passed = []
        while True:
            table = _Explorer(self, place, key, answer, values)
            try:
                answer = table.finish()
            except _Forked as forked:
                node = forked.node
                node = self._nodes.setdefault((node.place, node.values, node.is_early), node)
                break
            values, key = tuple(table.values), (type(answer), answer)
            if known := self._nodes.get(returned := (place.caller, key, values)):
                node = known
                break
            passed.append(returned)
            if place.caller is None:
                node = Node(values)
                break
            place = place.caller
        self._nodes.update(dict.fromkeys(passed, node))
        return node


class _Forked(BaseException):
    def __init__(self, node: Node, decision: Decision[Any] | None = None) -> None:
        self.node, self.decision = node, decision


class _Again(NamedTuple):
    """What a loop returns to go on with its next pass, having forgotten all but these."""

    key: object
    call: Call


class _Explorer(SingleBoard):
    """Runs one step: on what it has heard before, then on one new answer, and then until the battle forks."""

    memoises = True

    def __init__(self, tree: Tree, place: _Place, key: object, answer: object, values: Values) -> None:
        self._tree, self.players, self._place, self._key = tree, tree.battle, place, key
        self._heard = (*place.heard, (answer, values))
        self._due, self._secret = 0, None
        self._next_answer()

    def finish(self) -> Any:
        result = self._place.call.run(self)
        if isinstance(result, _Again):
            assert self._place.caller
            return self._enter(self._place.caller, result.key, result.call)
        return result

    def _enter(self, caller: _Place, key: object, call: Call) -> Any:
        start = caller.onward.setdefault((Call, key), _Place(call, caller, ()))
        inner = _Explorer(self._tree, start, None, None, tuple(self.values))
        result, self.values = inner.finish(), inner.values
        return result

    def _next_answer(self) -> Any:
        answer, values = self._heard[self._due]
        self.values, self._reads = list(values), list[object]()
        self._due += 1
        return answer

    def _here(self) -> _Place:
        onward, key = self._place.onward, (self._key, *self._reads)
        return onward.get(key) or onward.setdefault(key, _Place(self._place.call, self._place.caller, self._heard))

    def _hear(self, place: _Place, key: object, answer: T) -> T:
        self._place, self._key, self._heard = place, key, (*self._heard, (answer, tuple(self.values)))
        self._next_answer()
        return answer

    def __getitem__(self, part: Part[T], /) -> T:
        value: T = self.values[part.index]
        self._reads.append(value)
        return value

    def __setitem__(self, part: Part[T], value: T, /) -> None:
        if not isinstance(part, Tally) or part in self._tree.tallies:
            self.values[part.index] = value

    def keeps(self, tally: Tally[Any]) -> bool:
        return tally in self._tree.tallies

    def add(self, tally: Tally[int], amount: int = 1) -> None:
        self[tally] = self.values[tally.index] + amount

    def call_query(self, call: Call) -> Any:
        self._reads.append(result := call.run(Snapshot(self.values)))
        return result

    def call_step(self, call: Call) -> Any:
        if self._secret:
            return call.run(self)
        if self._due < len(self._heard):
            return self._next_answer()
        result = self._enter(place := self._here(), None, call)
        return self._hear(place, (type(result), result), result)

    call_rule = call_step

    def each(self, rule: Callable[[Table, T, Item], T], state: T, items: Iterable[Item]) -> T:
        return cast(T, self.call_step(Call(_each, (rule, state, tuple(items)))))

    def repeat(self, rule: Callable[[Table, T], T], state: T, until: Callable[[T], bool]) -> T:
        return cast(T, self.call_step(Call(_repeat, (rule, state, until, 0))))

    def together(self, choose: Callable[[Item], T], items: Iterable[Item]) -> list[T]:
        around = self._secret
        self._secret = around or (self._place.caller, self._due)  # type: ignore[assignment]
        choices, self._secret = super().together(choose, items), around
        return choices

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        if len(table := chances(roll)) == 1:
            return cast(T, table[0][0])
        if self._due < len(self._heard):
            return cast(T, self._next_answer())
        raise _Forked(Node(tuple(self.values), self._here(), *zip(*table, strict=True)))

    def decide(self, decision: Decision[T]) -> T:
        if self._due < len(self._heard):
            return cast(T, self._next_answer())
        tree, wanted = self._tree, self._tree.wanted
        if wanted and tree.is_early and (decision.rule, decision.seat) == wanted[:2]:
            choices, is_wanted = {text: meaning(text, decision) for text in wanted.answers}, True
        else:
            choices, is_wanted = open_choices(decision, tree.seat), False
            # While a recorded result lies ahead, the decision was taken without knowing it.
            if len(choices) == 1 or tree.battle.without_hindsight(Snapshot(self.values)):
                return self._hear(self._here(), *next(iter(choices.items())))
        node = Node(tuple(self.values), self._here(), tuple(choices.values()), (), decision.seat, tuple(choices))
        node.secret, node.is_wanted, node.is_early = self._secret, is_wanted, tree.is_early
        raise _Forked(node, decision)


def _each(t: Table, rule: Callable[[Table, T, Item], T], state: T, items: tuple[Item, ...]) -> object:
    if not items:
        return state
    state = rule(t, state, items[0])
    return _Again((len(items), state), Call(_each, (rule, state, items[1:])))


def _repeat(t: Table, rule: Callable[[Table, T], T], state: T, until: Callable[[T], bool], passes: int) -> object:
    if until(state):
        return state
    state = rule(t, state)
    return _Again((passes, state), Call(_repeat, (rule, state, until, passes + 1)))
