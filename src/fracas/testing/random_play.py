"""A table that plays a battle in ways that doctrine never would."""

from collections.abc import Callable, Iterable
from random import Random
from typing import Any, Self, TypeVar

from fracas.engine import NO_ORDER, Battle, Decision
from fracas.engine.dice import Faces
from fracas.engine.referee import Referee, SeededDice, Throw

T = TypeVar("T")
Item = TypeVar("Item")

MOST_QUESTIONS = 50_000


class Stopped(Exception):
    pass


class RandomPlay(Referee):
    """Takes open decisions at random, checking each as a menu would use it. `tape` records faces and answers."""

    def __init__(self, battle: Battle, seed: int, tape: Iterable[Any] = (), stop_at: int | None = None) -> None:
        super().__init__(battle, dice=self)
        self.battle, self.seed, self.stop_at = battle, seed, stop_at
        self.recorded = list(tape)
        self.tape: list[Any] = []

    def play(self) -> Self:
        self.battle.fight(self)
        return self

    def transcript(self) -> object:
        return [(event.rule, event.text, event.dice, event.audience) for event in self.events], self.snapshot().values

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
        if place == self.stop_at:
            raise Stopped
        answer: T = self.recorded[place] if place < len(self.recorded) else fresh(self.seed * MOST_QUESTIONS + place)
        self.tape.append(answer)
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
