"""Dice that were rolled on a forum, matched to the rolls that the rules call for."""

from collections import defaultdict, deque
from collections.abc import Iterable

from fracas.engine.dice import Dice, Faces
from fracas.engine.referee import Throw
from fracas.errors import BadInput, Fault
from fracas.files.forum_rolls import PostedRoll


class PostedDice:
    """A roll takes the next posted dice that have its sides: part of one posted roll, or several whole ones."""

    def __init__(self, rolls: Iterable[PostedRoll]) -> None:
        #: The faces that have been taken, in order.
        self.used: list[int] = []
        self._passed_over: list[PostedRoll] = []
        self._waiting: dict[int, deque[Faces]] = defaultdict(deque)
        for sides, faces in rolls:
            self._waiting[sides].append(tuple(faces))

    @property
    def unused(self) -> list[PostedRoll]:
        waiting = (PostedRoll(sides, faces) for sides, rolls in self._waiting.items() for faces in rolls)
        return [*self._passed_over, *waiting]

    def take(self, dice: Dice) -> Faces | None:
        """None if no such dice are left."""
        waiting = self._waiting[dice.sides]
        while waiting:
            faces, count = waiting[0], 1
            while len(faces) < dice.number and count < len(waiting):
                faces, count = faces + waiting[count], count + 1
            if len(faces) == dice.number or (count == 1 and len(faces) > dice.number):
                for _ in range(count):
                    waiting.popleft()
                if spare := faces[dice.number :]:
                    waiting.appendleft(spare)
                self.used += faces[: dice.number]
                return faces[: dice.number]
            self._passed_over.append(PostedRoll(dice.sides, waiting.popleft()))
        return None

    def faces(self, throw: Throw) -> Faces:
        if (faces := self.take(throw.roll.dice)) is None:
            unfit = f", and {', '.join(map(str, self.unused[:5]))} will not do" if self.unused else ""
            cause = f'too few dice: "{throw.what}" still needs its {throw.roll.dice}{unfit}'
            raise BadInput(Fault(cause, ("dice",), throw.rule))
        return faces
