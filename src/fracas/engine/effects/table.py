"""The adapter that applies effects in front of any table. A scenario with no effects is fought without it."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from itertools import groupby
from typing import Any, TypeVar

from fracas.engine.asks import YesOrNo
from fracas.engine.catalogue import ROLL_CHANGES, roll_name
from fracas.engine.dice import Dice, Faces, Modifier, Roll
from fracas.engine.effects import triggers
from fracas.engine.effects.carriers import Act, Carrier, Using
from fracas.engine.effects.fields import Effect
from fracas.engine.effects.in_force import Applying, InForce, Subject
from fracas.engine.effects.rolls import Altered, Handful, Retold, Settled, altered, ignores_order, on_dice
from fracas.engine.events import EVERYONE, Audience, fill
from fracas.engine.relay import Relay
from fracas.engine.state import Part, Position, Tally
from fracas.engine.table import Board, Call, Table, query, step
from fracas.engine.wording import words

T = TypeVar("T")
Item = TypeVar("Item")

#: No seat has this name, so it knows only what everybody does.
_SPECTATOR = ""
#: The rule, the seat and the purpose of a roll.
_About = tuple[str, str | None, str]


class UseEffect(YesOrNo):
    applying: Applying
    cited: str
    asked: str

    def seat(self) -> str:
        return self.asked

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


def _additions(used: Iterable[Applying]) -> Iterator[Applying]:
    """These effects, without their changes to the dice."""
    for each in used:
        plain = {key: Effect.model_fields[key].default for key in ROLL_CHANGES if key != "add"}
        yield each._replace(named=each.named._replace(effect=each.named.effect.model_copy(update=plain)))


class Affected(Relay):
    def __init__(self, table: Board, in_force: InForce, act: Act) -> None:
        super().__init__(table)
        self.in_force, self.act = in_force, act
        #: For a retelling: who is being told, and the last roll that had effects, with those and who made it.
        self._audience = EVERYONE
        self._last: tuple[Roll[Any], list[Applying], Act] | None = None
        #: The effects on the latest roll of each name.
        self._used: dict[str, list[Applying]] = {}

    @property
    def listening(self) -> bool:  # type: ignore[override]
        return self.table.listening

    def changes(self, *rolls: str) -> bool:
        return any(kind in ("roll", "on") and name.split()[0] in rolls for kind, name in self.in_force.subjects)

    def heard_by(self, audience: Callable[[], Audience]) -> AbstractContextManager[None]:
        return self._heard_by(audience()) if self.listening else self.table.heard_by(audience)

    @contextmanager
    def _heard_by(self, audience: Audience) -> Iterator[None]:
        around, self._audience = self._audience, audience
        try:
            with self.table.heard_by(lambda: audience):
                yield
        finally:
            self._audience = around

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

    def begin_round(self, number: int, *, is_under_way: bool = False) -> None:
        triggers.begin_round(self, number, is_under_way)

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
        seat = (me and hooks.seat_of(me)) or applying.seat
        if (effect.optional or effect.cost) and seat and not self.ask(UseEffect(applying, rule, seat)):
            return False
        for cost, amount in effect.cost.items():
            hooks.pay(self, me, cost, amount)
        if effect.uses and (part := applying.owner.used):
            used = dict(self[part])
            self[part] = tuple(sorted((used | {applying.key: used.get(applying.key, 0) + 1}).items()))
        return True

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        """A field `repeats` names an earlier roll of the same rule or step, whose additions this one keeps."""
        name = roll_name(self.in_force.declared, rule, fields)
        applying = self._applying(("roll", name), seat)
        # A roll that may have to be made again, such as one on a table, cannot be stopped half-way.
        late = [each for each in applying if each.waits_for_faces and type(roll).stands is Roll.stands]
        self._used[name] = used = [each for each in applying if each not in late and self.is_used(each, rule)]
        used, is_pool = [*_additions(self._used.get(str(fields.get("repeats")), ())), *used], roll.is_pool
        roll = altered(roll, [each.named for each in (*used, *late)]) if used or late else roll
        if isinstance(roll, Altered) and self.attended:
            # To be asked for other dice is to learn of the effect, so the game master throws for a seat that may not.
            changing = (each for each in (*used, *late) if on_dice(each.named.effect, is_pool))
            seat = seat if all(self.in_force.audience(self, each).includes(seat) for each in changing) else None
        if isinstance(roll, Altered) and (late or (self.attended and not roll.is_one_throw)):
            roll = self._by_hand(roll, used, late, (rule, seat, fill(what, fields) if self.attended else ""))
        self._last = (roll, used, self.act) if used or late else None
        return self.table.roll(roll, rule, seat, what, **fields)

    def _by_hand(self, roll: Altered[T], used: list[Applying], late: list[Applying], about: _About) -> Roll[T]:
        """Throw the dice and then their rerolls, as a person would. Late effects that are taken up join `used`."""
        first, spotted = self._throw(roll, [not die.shows for die in roll.each], about, "{what}, {dice}"), roll.reroll
        for each in late:
            staying = set(first).difference(*(other.named.effect.reroll for other in used))
            if staying.intersection(each.named.effect.reroll) and self.is_used(each, about[0]):
                used.append(each)
        roll = roll.rerolling([each.named for each in used])
        if not self.attended:
            return roll.given(first, spotted)
        again = self._throw(roll, [face in roll.reroll for face in first], about, "{what}, rerolling {dice}")
        faces = tuple(die.shows or new or old for die, new, old in zip(roll.each, again, first, strict=True))
        if roll.stands(faces):
            return Settled(Dice(0), roll, faces)
        self.tell(about[0], "{shown}", shown=roll.show(faces))
        return self._by_hand(roll, used, late, about)

    def _throw(self, roll: Altered[Any], which: list[bool], about: _About, template: str) -> Faces:
        """These of its dice, each kind by itself. The others give 0."""
        (rule, seat, what), faces = about, list[int]()
        for sides, alike in groupby(zip(roll.each, which, strict=True), lambda pair: pair[0].sides):
            wanted = [is_wanted for _, is_wanted in alike]
            dice, spotted = Dice(sum(wanted), sides), frozenset(range(1, sides + 1)) if self.attended else roll.reroll
            handful = Handful(dice, ignores_order(roll.base), spotted, roll)
            thrown = iter(self.table.roll(handful, rule, seat, template, what=what, dice=dice) if dice.number else ())
            faces += [next(thrown) if is_wanted else 0 for is_wanted in wanted]
        return tuple(faces)

    def additions(self, rule: str, seat: str | None, /, **fields: object) -> tuple[Modifier, ...]:
        applying = self._applying(("roll", roll_name(self.in_force.declared, rule, fields)), seat)
        used = [each.named for each in applying if each.named.effect.add and self.is_used(each, rule)]
        return tuple(Modifier(effect.add, name) for name, effect, _ in used)

    def retell(self, roll: Roll[Any], rule: str, seat: str | None, what: str, /, **fields: object) -> None:
        if self._last and self.listening:
            (made, used, act), seats = self._last, self._audience.seats
            seats = frozenset([_SPECTATOR]) if seats is None else seats
            known = [each.named for each in used if all(self.in_force.is_known(self, each, act, s) for s in seats)]
            roll = Retold.of(roll, made, known)
        self.table.retell(roll, rule, seat, what, **fields)

    def _under(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return Under(function, self.in_force, self.act)

    def call_step(self, call: Call) -> Any:
        return self.table.call_step(call._replace(function=self._under(call.function)))

    def lastly(self, fills: Collection[Tally[Any]], step: Callable[..., None], *args: object) -> None:
        if self.in_force.reads_facts:
            # A condition may read what the step fills, or what changes after it, so odds cannot put it off.
            super().lastly(fills, step, *args)
        else:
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
