"""Stages a fight with chosen dice, so that a test names only the rolls that it is about."""

import fracas
from fracas.engine import NO_ORDER
from fracas.engine.referee import Referee
from fracas.scenarios.loading import battle_of

PASS, FAIL = (6, 5, 4), (1, 1, 1)
RAIL_GUN = {"keel": "rail-gun"}
TORPEDO = {"tube": "torpedo"}
PDCS = {"fore": "pdc", "aft": "pdc"}


def sp(count):
    """Command dice that earn so many SP."""
    return PASS if count == 1 else (6, 6, count - 1)


def ship(size="large", *, orders=(), **fields):
    """One that leaves electronic warfare and repairs alone unless it is told otherwise."""
    return {"size": size, "orders": {"ew": "off", "repair": []} | dict(orders)} | fields


def scenario(*, rounds=1, range="close", doctrine="by-the-book", options=(), ranges=(), **ships):
    settings = {"rounds": rounds, "range": range, "doctrine": doctrine, "options": dict(options)}
    return {"ruleset": "expanse", **settings, "ranges": dict(ranges), "ships": {"red": ship(), "blue": ship()} | ships}


class Staged(Referee):
    """`rolls` and `answers` are queues, keyed by words in a roll's name or in a prompt. Other dice show ones."""

    def __init__(self, data, rolls, answers):
        self.battle = battle_of(fracas.load(data))
        super().__init__(self.battle, dice=self)
        self.rolls = {key: list(queue) if isinstance(queue, list) else [queue] for key, queue in rolls.items()}
        self.answers = {key: list(queue) if isinstance(queue, list) else [queue] for key, queue in answers.items()}
        self.asked = []
        self.battle.fight(self)
        assert not any([*self.rolls.values(), *self.answers.values()]), (self.rolls, self.answers, self.lines())
        self.facts = {name: fact(self) for name, fact in self.battle.facts().items()}

    def faces(self, throw):
        queue = next((queue for key, queue in self.rolls.items() if key in throw.what and queue), None)
        faces = queue.pop(0) if queue else (1,) * throw.roll.dice.number
        assert len(faces) == throw.roll.dice.number, f"{throw.what} is rolled on {throw.roll.dice}"
        return faces

    def decide(self, decision):
        if decision.order is NO_ORDER:
            self.asked.append(decision)
            for key, queue in self.answers.items():
                if key in decision.prompt and queue:
                    return decision.understand(queue.pop(0))
        return decision.unattended()

    def lines(self, words="", seat=None):
        return [event.text for event in self.events if words in event.text and event.audience.includes(seat)]

    def rolled(self, words):
        return [event.roll for event in self.events if event.roll and words in event.text.partition(":")[0]]

    def tns(self, words):
        return [roll.needs for roll in self.rolled(words)]

    def bonuses(self, words):
        return [sum(amount for amount, _ in roll.modifiers) for roll in self.rolled(words)]

    def of(self, name, fact):
        return self.facts[f"ships.{name}.{fact}"]


def fight(rolls=(), answers=(), **fields):
    return Staged(scenario(**fields), dict(rolls), dict(answers))
