"""The adapter that applies effects in front of any table. A scenario with no effects is fought without it."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from typing import Any, TypeVar

from fracas.engine.asks import YesOrNo
from fracas.engine.catalogue import roll_name
from fracas.engine.dice import Dice, Faces, Roll
from fracas.engine.effects import triggers
from fracas.engine.effects.carriers import Act, Carrier, Using
from fracas.engine.effects.in_force import Applying, InForce, Subject
from fracas.engine.effects.rolls import Altered, Handful, Named, Settled, altered, ignores_order
from fracas.engine.events import fill
from fracas.engine.relay import Relay
from fracas.engine.state import Part, Position, Tally
from fracas.engine.table import Board, Call, Table, query, step
from fracas.engine.wording import words

T = TypeVar("T")
Item = TypeVar("Item")


class UseEffect(YesOrNo):
    applying: Applying
    cited: str

    def seat(self) -> str:
        return str(self.applying.seat)

    def cites(self) -> str:
        return self.cited

    def prompt(self, p: Position) -> str:
        named, _, me, _, _ = self.applying
        price = words([f"{amount} {cost}" for cost, amount in named.effect.cost.items()])
        return (
            f"{me.effects.name if me else self.seat()}: use {named.name}{f', for {price}' * bool(named.effect.cost)}?"
        )


@dataclass(frozen=True)
class Under:
    """A rule or a step under effects. Who is acting is part of it, and so of every memo's key."""

    function: Callable[..., Any]
    in_force: InForce
    act: Act

    @property
    def __name__(self) -> str:
        return self.function.__name__

    def __call__(self, table: Board, /, *args: object, **kwargs: object) -> Any:
        return self.function(Affected(table, self.in_force, self.act), *args, **kwargs)


@query
def _applying(p: Position, in_force: InForce, subject: Subject, act: Act, seat: str | None) -> tuple[Applying, ...]:
    return in_force.applying(p, subject, act, seat)


class Affected(Relay):
    def __init__(self, table: Board, in_force: InForce, act: Act) -> None:
        super().__init__(table)
        self.in_force, self.act = in_force, act
        #: For a retelling: the last roll's effects, and its faces if it took several throws.
        self._last: tuple[list[Named], Faces | None] = ([], None)

    @property
    def listening(self) -> bool:  # type: ignore[override]
        return self.table.listening

    def changes(self, *rolls: str) -> bool:
        return any(kind == "roll" and name.split()[0] in rolls for kind, name in self.in_force.subjects)

    @contextmanager
    def acting(
        self, actor: Carrier | None, on: Carrier | None = None, using: Using = None, **readings: object
    ) -> Iterator[None]:
        around, self.act = self.act, Act.of(actor, on, using, readings)._replace(chain=self.act.chain)
        try:
            yield
        finally:
            self.act = around

    def happens(self, event: str) -> None:
        for applying in self._applying(("on", event), None):
            triggers.go_off(self, applying, self.in_force.declared["on"][event].rule)

    def begin_round(self, number: int) -> None:
        triggers.begin_round(self, number)

    def end_round(self) -> bool:
        return triggers.end_round(self)

    def _applying(self, subject: Subject, seat: str | None) -> tuple[Applying, ...]:
        if subject not in self.in_force.subjects:
            return ()
        if self.in_force.reads_parts:
            return _applying(self, self.in_force, subject, self.act, seat)
        return self.in_force.applying(self, subject, self.act, seat)

    def is_used(self, applying: Applying, rule: str) -> bool:
        """Ask its owner if need be, and take its cost and one of its uses."""
        effect, me, hooks = applying.named.effect, applying.me, self.in_force.hooks
        if not all(hooks.can_pay(self, me, cost, amount) for cost, amount in effect.cost.items()):
            return False
        if (effect.optional or effect.cost) and applying.seat and not self.ask(UseEffect(applying, rule)):
            return False
        for cost, amount in effect.cost.items():
            hooks.pay(self, me, cost, amount)
        if effect.uses and (part := applying.owner.used):
            used = dict(self[part])
            self[part] = tuple(sorted((used | {applying.key: used.get(applying.key, 0) + 1}).items()))
        return True

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        applying = self._applying(("roll", roll_name(self.in_force.declared, rule, fields)), seat)
        effects = [each.named for each in applying if self.is_used(each, rule)]
        roll, self._last = altered(roll, effects) if effects else roll, (effects, None)
        if isinstance(roll, Altered) and self.attended and not roll.is_one_throw:
            while not roll.stands(faces := self._throw(roll, rule, seat, fill(what, fields))):
                self.tell(rule, "{shown}", shown=roll.show(faces))
            roll, self._last = Settled(Dice(0), roll, faces), (effects, faces)
        return self.table.roll(roll, rule, seat, what, **fields)

    def _throw(self, roll: Altered[Any], rule: str, seat: str | None, what: str) -> Faces:
        """Dice of each kind by themselves, and then their rerolls, as a person would throw them."""

        def handful(dice: Dice, template: str) -> Faces:
            thrown = Handful(dice, ignores_order(roll.base), roll)
            return self.table.roll(thrown, rule, seat, template, what=what, dice=dice) if dice.number else ()

        faces: list[int] = []
        for die, alike in groupby(roll.each):
            number = len(list(alike))
            if die.shows:
                faces += [die.shows] * number
                continue
            first = handful(Dice(number, die.sides), "{what}, {dice}")
            again = iter(
                handful(Dice(sum(face in roll.reroll for face in first), die.sides), "{what}, rerolling {dice}")
            )
            faces += [next(again) if face in roll.reroll else face for face in first]
        return tuple(faces)

    def retell(self, roll: Roll[Any], rule: str, seat: str | None, what: str, /, **fields: object) -> None:
        effects, faces = self._last
        if effects:
            # Whoever gets only a partial account may not know whose traits were at work.
            roll = altered(roll, [named._replace(name="effect") for named in effects])
        self.table.retell(roll if faces is None else Settled(Dice(0), roll, faces), rule, seat, what, **fields)

    def _under(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return Under(function, self.in_force, self.act)

    def call_step(self, call: Call) -> Any:
        return self.table.call_step(call._replace(function=self._under(call.function)))

    def lastly(self, fills: Collection[Tally[Any]], step: Callable[..., None], *args: object) -> None:
        self.table.lastly(fills, self._under(step), *args)

    # A tabulated rule cannot read parts. Where effects must, odds take rules as steps, which merge nearly as well.

    def call_rule(self, call: Call) -> Any:
        if self.attended:
            return call.run(self)
        return (self.table.call_step if self.in_force.reads_parts else self.table.call_rule)(
            call._replace(function=self._under(call.function))
        )

    def each(self, rule: Callable[[Table, T, Item], T], state: T, items: Iterable[Item]) -> T:
        if self.attended:
            return Table.each(self, rule, state, items)
        if not self.in_force.reads_parts:
            return self.table.each(self._under(rule), state, items)
        loops = self._open_loop(state)
        for item in items:
            _pass_through(self, loops, rule, None, item)
        return self._close_loop(state)

    def repeat(self, rule: Callable[[Table, T], T], state: T, until: Callable[[T], bool]) -> T:
        if self.attended:
            return Table.repeat(self, rule, state, until)
        if not self.in_force.reads_parts:
            return self.table.repeat(self._under(rule), state, until)
        loops = self._open_loop(state)
        is_done = until(state)
        while not is_done:
            is_done = _pass_through(self, loops, rule, until)
        return self._close_loop(state)

    def _open_loop(self, state: object) -> Part[tuple[Any, ...]]:
        self[self.in_force.loops] += (state,)
        return self.in_force.loops

    def _close_loop(self, like: T) -> T:
        *outer, state = self[self.in_force.loops]
        self[self.in_force.loops] = tuple(outer)
        closed: T = state
        return closed


@step()
def _pass_through(
    t: Board, loops: Part[tuple[Any, ...]], rule: Callable[..., Any], until: Callable[[Any], bool] | None, *item: object
) -> bool:
    """A loop's state is kept in a part, so that equal states merge between passes."""
    *outer, state = t[loops]
    t[loops] = (*outer, state := rule(t, state, *item))
    return until is not None and until(state)
