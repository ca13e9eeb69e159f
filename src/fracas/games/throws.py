"""What can be done with any rule set's roll: typing it in as a total, and adding a modifier to it."""

from dataclasses import fields, replace
from functools import lru_cache
from itertools import product
from typing import Any, Protocol, cast, runtime_checkable

from fracas.engine import Modifier, Roll, SumRoll
from fracas.engine.dice import Faces

_MOST_THROWS_TRIED = 6**4


@runtime_checkable
class _Adjustable(Protocol):
    """A roll whose modifiers are not simply a field of it says how to take one more."""

    def plus(self, modifier: Modifier) -> Roll[Any]: ...


def modified(roll: Roll[Any], modifier: Modifier) -> Roll[Any] | None:
    """None if it cannot take one, as with a pool whose modifiers have already set its size."""
    if isinstance(roll, _Adjustable):
        return roll.plus(modifier)
    if not any(field.name == "modifiers" and field.compare for field in fields(roll)):
        return None
    summed = cast(SumRoll[Any], roll)
    return replace(summed, modifiers=(*summed.modifiers, modifier))


@lru_cache(maxsize=1024)
def total_will_do(roll: Roll[Any]) -> bool:
    """Whether it reads, and can be shown, as one face that is the total."""
    number, sides = roll.dice
    if number < 2 or type(roll).stands is not Roll.stands:
        return False
    if type(roll).read is SumRoll.read:
        return True
    if sides**number > _MOST_THROWS_TRIED:
        return False
    try:
        roll.show((number,))
        return all(
            roll.read(faces) == roll.read((sum(faces),)) for faces in product(range(1, sides + 1), repeat=number)
        )
    except (LookupError, ValueError):
        return False


def can_show(roll: Roll[Any], faces: Faces) -> bool:
    number, sides = roll.dice
    if len(faces) == number:
        return all(1 <= face <= sides for face in faces)
    return len(faces) == 1 and total_will_do(roll) and number <= faces[0] <= number * sides
