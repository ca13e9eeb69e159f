"""Any roll, with effects on its dice. Its chances are worked out from how it reads faces, so they cannot disagree."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations_with_replacement, product
from math import factorial, prod
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

from fracas.engine.dice import Dice, Faces, Modifier, Roll, chances
from fracas.engine.effects.fields import Effect
from fracas.engine.wording import counted, words
from fracas.errors import BadInput, Fault, FieldPath

T = TypeVar("T")

#: Throws that a roll tells apart. More would take seconds to weigh.
MOST_THROWS = 300_000


class Named(NamedTuple):
    """An effect, with the name of its trait, status or house rule, and its place in the scenario."""

    name: str
    effect: Effect
    field: FieldPath


class Die(NamedTuple):
    sides: int
    #: The face that it is set to. It is then not thrown.
    shows: int | None = None
    #: The faces that it is known not to show.
    avoids: frozenset[int] = frozenset()


class _TooManyThrows(Exception):
    pass


@dataclass(frozen=True)
class Altered(Roll[T]):
    """Reads as `base` does, on the dice that are kept."""

    base: Roll[T]
    each: tuple[Die, ...]
    reroll: frozenset[int]
    #: 1 to keep the highest dice, and -1 the lowest.
    keeps: int
    notes: str = field(compare=False)

    @property
    def hopes(self) -> int:  # type: ignore[override]
        return self.base.hopes

    @property
    def modifiers(self) -> tuple[Modifier, ...]:
        return tuple(getattr(self.base, "modifiers", ()))

    @property
    def is_one_throw(self) -> bool:
        return not self.reroll and set(self.each) <= {Die(self.dice.sides)}

    def kept(self, faces: Faces) -> Faces:
        """In the order that they fell."""
        best = sorted(range(len(faces)), key=lambda place: -self.keeps * faces[place])[: self.base.dice.number]
        return tuple(faces[place] for place in sorted(best))

    def read(self, faces: Faces) -> T:
        return self.base.read(self.kept(faces))

    def counted(self, faces: Faces) -> Faces:
        return self.base.counted(self.kept(faces))

    def plus(self, modifier: Modifier) -> Self | None:
        return replace(self, base=base) if (base := self.base.plus(modifier)) else None

    def stands(self, faces: Faces) -> bool:
        return self.base.stands(self.kept(faces))

    def show(self, faces: Faces) -> str:
        thrown = f"{','.join(map(str, faces))}, keeping " if len(faces) > self.base.dice.number else ""
        return thrown + self.base.show(self.kept(faces)) + (f" [{self.notes}]" if self.notes else "")

    def weights(self) -> Iterable[tuple[T, float]]:
        base, throws = self.base, {Faces(): 1.0}
        drops, sorts = len(self.each) > base.dice.number, ignores_order(base)
        for die in self.each:
            before, throws = throws, defaultdict(float)
            if len(before) * die.sides > MOST_THROWS:
                raise _TooManyThrows
            for (faces, chance), (face, share) in product(before.items(), self._faces_of(die)):
                more = (*faces, face)
                gist = (self.kept(tuple(sorted(more))) if sorts else more) if drops else base.condense(more)
                throws[gist] += chance * share
        return [(self.read(faces), chance) for faces, chance in throws.items() if self.stands(faces)]

    def _faces_of(self, die: Die) -> list[tuple[int, float]]:
        if die.shows:
            return [(die.shows, 1.0)]
        faces = [face for face in range(1, die.sides + 1) if face not in die.avoids]
        again = len(self.reroll.intersection(faces)) / len(faces)
        return [(face, (again + (face not in self.reroll)) / len(faces)) for face in faces]

    def rerolling(self, effects: Sequence[Named]) -> Self:
        """With only these effects' rerolls."""
        return replace(self, reroll=_rerolled(effects), notes=_notes(effects, self.base.is_pool))

    def given(self, first: Faces, spotted: frozenset[int]) -> Self:
        """The rest of the roll, once it is known which dice show a spotted face. The others are 0 in `first`."""
        each = (
            die if die.shows or face in self.reroll else Die(die.sides, face) if face else die._replace(avoids=spotted)
            for die, face in zip(self.each, first, strict=True)
        )
        return replace(self, each=tuple(each), reroll=frozenset())


def _rerolled(effects: Sequence[Named]) -> frozenset[int]:
    return frozenset(face for _, effect, _ in effects for face in effect.reroll)


def ignores_order(roll: Roll[Any]) -> bool:
    return roll.condense((1, 1, 2)) == roll.condense((1, 2, 1)) == roll.condense((2, 1, 1))


def _with_additions(roll: Roll[T], effects: Sequence[Named]) -> Roll[T]:
    for name, effect, path in effects:
        if effect.add and not roll.is_pool:
            if not (more := roll.plus(Modifier(effect.add, name))):
                raise BadInput(Fault("that roll is not a sum, so nothing can be added to it", (*path, "add")))
            roll = more
    return roll


def _notes(effects: Sequence[Named], is_pool: bool) -> str:
    return "; ".join(f"{name}: {what}" for name, effect, _ in effects if (what := on_dice(effect, is_pool)))


def altered(roll: Roll[T], effects: Sequence[Named]) -> Roll[T]:
    """Raises `BadInput` if the roll cannot take them."""
    roll = _with_additions(roll, effects)
    if not (notes := _notes(effects, roll.is_pool)):
        return roll
    number = roll.dice.number + sum(effect.dice + effect.add * roll.is_pool for _, effect, _ in effects)
    each = [Die(roll.dice.sides)] * max(min(roll.fewest_dice, roll.dice.number), number)
    kept, keeps = len(each), roll.hopes or 1
    for _, effect, _ in effects:
        each[: effect.only] = [Die(effect.sides or die.sides, effect.set or die.shows) for die in each[: effect.only]]
        if limit := effect.keep or effect.keep_worst:
            kept, keeps = min(len(each), max(limit, roll.fewest_dice)), (roll.hopes or 1) * (1 if effect.keep else -1)
    sides = max((die.sides for die in each), default=roll.dice.sides)
    base = replace(roll, dice=Dice(kept, sides))
    return _checked(Altered(Dice(len(each), sides), base, tuple(each), _rerolled(effects), keeps, notes), effects[-1])


def _checked(roll: Altered[T], last: Named) -> Altered[T]:
    try:
        if chances(roll):
            return roll
    except _TooManyThrows:
        raise BadInput(Fault(f"makes a roll of {roll.dice}, which is too many dice of that kind", last.field)) from None
    except (ArithmeticError, LookupError, ValueError):
        pass
    raise BadInput(Fault(f"makes a roll of {roll.dice}, which the rules cannot read", last.field))


def on_dice(effect: Effect, is_pool: bool) -> str:
    """What it does to the dice."""
    more, which = effect.dice + effect.add * is_pool, counted(effect.only, "die", "dice") if effect.only else "dice"
    changes = (
        more and f"{more:+} {'die' if abs(more) == 1 else 'dice'}",
        effect.sides and f"{which} of {effect.sides} sides",
        effect.set and f"{which} set to {effect.set}",
        effect.reroll and f"rerolls {words(effect.reroll)}",
        effect.keep and f"keeps the best {effect.keep}",
        effect.keep_worst and f"keeps the worst {effect.keep_worst}",
    )
    return ", ".join(change for change in changes if isinstance(change, str))


@dataclass(frozen=True)
class Handful(Roll[Faces]):
    """Some of an altered roll's dice, thrown by themselves, as dice of another kind and rerolls must be."""

    is_sorted: bool
    #: The faces that matter. Any other reads as 0, which keeps the odds of a pool quick.
    spotted: frozenset[int]
    part_of: Roll[Any] = field(compare=False)

    @property
    def hopes(self) -> int:  # type: ignore[override]
        return self.part_of.hopes

    def read(self, faces: Faces) -> Faces:
        seen = tuple(face * (face in self.spotted) for face in faces)
        return tuple(sorted(seen, reverse=True)) if self.is_sorted else seen

    def show(self, faces: Faces) -> str:
        return ",".join(map(str, faces))

    def weights(self) -> Iterable[tuple[Faces, float]]:
        number, sides = self.dice
        ways = Counter(face * (face in self.spotted) for face in range(1, sides + 1))
        faces = sorted(ways, reverse=True)
        for hand in combinations_with_replacement(faces, number) if self.is_sorted else product(faces, repeat=number):
            orders = prod(map(factorial, Counter(hand).values())) if self.is_sorted else 1
            yield hand, prod(ways[face] for face in hand) / orders


@dataclass(frozen=True)
class Settled(Roll[T]):
    """An altered roll whose dice are all down. It throws none, and tells what they come to."""

    roll: Roll[T]
    faces: Faces
    hopes: ClassVar[int] = 0

    @property
    def modifiers(self) -> tuple[Modifier, ...]:
        return tuple(getattr(self.roll, "modifiers", ()))

    def read(self, faces: Faces) -> T:
        return self.roll.read(self.faces)

    def counted(self, faces: Faces) -> Faces:
        return self.roll.counted(self.faces)

    def show(self, faces: Faces) -> str:
        return self.roll.show(self.faces)


@dataclass(frozen=True)
class Retold(Roll[T]):
    """A partial account of a roll: the faces that counted, and the effects that its audience may know of."""

    account: Roll[T]
    made: Roll[Any]
    notes: str

    @classmethod
    def of(cls, account: Roll[T], made: Roll[Any], known: Sequence[Named]) -> "Retold[T]":
        return cls(account.dice, _with_additions(account, known), made, _notes(known, made.is_pool))

    @property
    def hopes(self) -> int:  # type: ignore[override]
        return self.account.hopes

    @property
    def modifiers(self) -> tuple[Modifier, ...]:
        return tuple(getattr(self.account, "modifiers", ()))

    def counted(self, faces: Faces) -> Faces:
        return self.made.counted(faces)

    def read(self, faces: Faces) -> T:
        return self.account.read(faces)

    def show(self, faces: Faces) -> str:
        return self.account.show(faces) + (f" [{self.notes}]" if self.notes else "")
