"""What can be done with any rule set's roll: typing it in as a total, and adding a modifier to it."""

from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from fracas.engine.dice import Dice, Faces, Modifier, Roll, SumRoll
from fracas.errors import IllegalAnswer

_MOST_THROWS_TRIED = 6**4


class Thrown(NamedTuple):
    """How some dice fell, and what the game master has added to them."""

    dice: Dice
    #: One for each die, or only their total.
    faces: Faces
    modifiers: tuple[Modifier, ...] = ()

    def as_made(self, roll: Roll[Any]) -> Roll[Any]:
        """The roll with those additions. Raises `IllegalAnswer` if this is no throw of it."""
        if self.dice != roll.dice or not can_show(roll, self.faces):
            raise IllegalAnswer(f"that roll is made with {roll.dice}")
        for modifier in self.modifiers:
            if not (changed := roll.plus(modifier)):
                raise IllegalAnswer("that roll is not a sum, so it takes no modifier; change its faces instead")
            roll = changed
        return roll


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
