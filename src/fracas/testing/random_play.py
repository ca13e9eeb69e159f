"""Tables that play a battle in ways that doctrine never would."""

import math
from collections.abc import Callable, Iterable
from random import Random
from typing import Any, Self, TypeVar

from fracas.engine import NO_ORDER, Battle, Decision
from fracas.engine.dice import Faces
from fracas.engine.moments import Moment
from fracas.engine.pausing import PausingReferee, Pending
from fracas.engine.referee import Referee, SeededDice, Throw
from fracas.engine.throws import Thrown

T = TypeVar("T")
Item = TypeVar("Item")

MOST_QUESTIONS = 50_000


class RandomPlay(Referee):
    """Takes open decisions at random, checking each as a menu would use it. `tape` records faces and answers."""

    def __init__(self, battle: Battle, seed: int) -> None:
        super().__init__(battle, dice=self)
        self.battle, self.seed = battle, seed
        self.tape: list[Any] = []

    def play(self) -> Self:
        self.battle.fight(self)
        return self

    def faces(self, throw: Throw) -> Faces:
        assert throw.seat is None or throw.seat in self.battle.seats, f"{throw.seat} rolls, but is no seat"
        return self._next(lambda seed: SeededDice(seed).faces(throw))

    def decide(self, decision: Decision[T]) -> T:
        assert decision.seat in self.battle.seats, f"{decision.seat} decides, but is no seat"
        if decision.order is not NO_ORDER:
            assert decision.understand(decision.spell(decision.order)) == decision.order, decision.prompt
            return decision.order
        return decision.understand(self._next(lambda seed: self._choose(decision, Random(seed))))

    def together(self, choose: Callable[[Item], T], items: Iterable[Item]) -> list[T]:
        before = self.snapshot().values, len(self.events)
        choices = super().together(choose, items)
        assert (self.snapshot().values, len(self.events)) == before, "a simultaneous choice rolled, wrote or told"
        return choices

    def _next(self, fresh: Callable[[int], T]) -> T:
        place = len(self.tape)
        assert place < MOST_QUESTIONS, "the battle does not end"
        self.tape.append(answer := fresh(self.seed * MOST_QUESTIONS + place))
        return answer

    def _choose(self, decision: Decision[T], random: Random) -> str:
        options = list(decision.options())
        spelt = [decision.spell(option) for option in options]
        assert options, f"a dead end at: {decision.prompt}"
        assert len(set(spelt)) == len(spelt), f"two options are spelt alike: {spelt}"
        advised = decision.doctrine()
        assert decision.understand(decision.spell(advised)) == advised, f"doctrine is illegal at: {decision.prompt}"
        choice = random.choice([*options, advised])
        assert decision.label is None or decision.label(choice), f"an option has no label at: {decision.prompt}"
        assert decision.chance is None or 0 <= (decision.chance(choice) or 0) <= 1 + 1e-9, decision.prompt
        assert self.battle.view(self, decision.seat), f"{decision.seat} sees nothing at: {decision.prompt}"
        return decision.spell(choice)


class PausingPlay(PausingReferee):
    """Answers at random, but always alike in one place, and waits at the question with the number `stop`."""

    def __init__(self, battle: Battle, seed: int, moment: Moment | None = None, stop: float = math.inf) -> None:
        super().__init__(battle, moment)
        self._seed, self._stop = seed, stop
        #: The numbers of the questions that it has answered.
        self.places: list[int] = []

    def reply(self, pending: Pending) -> str | Thrown | None:
        if (place := int(pending.key.partition(".")[0])) >= self._stop:
            return None
        self.places.append(place)
        random = Random(f"{self._seed}/{pending.key}")
        if isinstance(wanted := pending.wanted, Throw):
            return Thrown(wanted.roll.dice, SeededDice(random.getrandbits(32)).faces(wanted))
        return wanted.spell(random.choice(list(wanted.options())))

    def transcript(self) -> list[object]:
        return [(event.rule, event.text, event.dice, event.audience) for event in self.events]
