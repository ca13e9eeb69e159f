"""Tables that play a battle in ways that doctrine never would."""

from random import Random

from fracas.engine import NO_ORDER
from fracas.engine.referee import Referee, SeededDice

MOST_QUESTIONS = 50_000


class Stopped(Exception):
    pass


class RandomPlay(Referee):
    """Takes open decisions at random, checking each as a menu would use it. `tape` records faces and answers."""

    def __init__(self, battle, seed, tape=(), stop_at=None):
        super().__init__(battle.state.start(), dice=self)
        self.battle, self.seed, self.stop_at = battle, seed, stop_at
        self.recorded, self.tape = list(tape), []

    def _next(self, fresh):
        place = len(self.tape)
        assert place < MOST_QUESTIONS, "the battle does not end"
        if place == self.stop_at:
            raise Stopped
        self.tape.append(
            self.recorded[place] if place < len(self.recorded) else fresh(self.seed * MOST_QUESTIONS + place)
        )
        return self.tape[-1]

    def faces(self, throw):
        assert throw.seat is None or throw.seat in self.battle.seats
        return self._next(lambda seed: SeededDice(seed).faces(throw))

    def decide(self, decision):
        assert decision.seat in self.battle.seats
        if decision.order is not NO_ORDER:
            assert decision.understand(decision.spell(decision.order)) == decision.order, decision.prompt
            return decision.order
        return decision.understand(self._next(lambda seed: self._choose(decision, Random(seed))))

    def _choose(self, decision, random):
        options = list(decision.options())
        spelt = [decision.spell(option) for option in options]
        assert options, f"a dead end at: {decision.prompt}"
        assert len(set(spelt)) == len(spelt), f"two options are spelt alike: {spelt}"
        advised = decision.doctrine()
        assert decision.understand(decision.spell(advised)) == advised, f"doctrine is illegal at: {decision.prompt}"
        choice = random.choice([*options, advised])
        assert decision.label is None or decision.label(choice)
        assert decision.chance is None or 0 <= (decision.chance(choice) or 0) <= 1 + 1e-9
        assert self.battle.view(self, decision.seat)
        return decision.spell(choice)

    def together(self, choose, items):
        before = self.snapshot().values, len(self.events)
        choices = super().together(choose, items)
        assert (self.snapshot().values, len(self.events)) == before, "a simultaneous choice rolled, wrote or told"
        return choices

    def play(self):
        self.battle.fight(self)
        return self

    def transcript(self):
        return [(event.rule, event.text, event.dice, event.audience) for event in self.events], self.snapshot().values
