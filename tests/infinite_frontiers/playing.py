"""Small scenarios, played with the dice and answers that a test asks for."""

import pytest

import fracas
from fracas.engine import NO_ORDER
from fracas.engine.referee import Referee
from fracas.scenarios.loading import battle_of

WEAPONS = {
    "rifle": {"damage": 3, "range": "long"},
    "pistol": {"damage": 3, "range": "close"},
    "cannon": {"damage": 6, "range": "long", "shots": 3},
    "doom": {"damage": 99, "range": "long", "shots": 3},
    "mortar": {"damage": 3, "range": "long", "indirect": True},
    "axe": {"damage": 3, "range": "melee"},
}
HIT, MISS = 99, 0
PANIC, FAIL, PASS, HEROIC = (1,) * 9, (2,) * 9, (5,) + (2,) * 9, (6,) * 9


def unit(side, x, y, *plan, **fields):
    """A unit with a rifle and 3 AP that does only what it is told. A field of None is left out."""
    usual = {"side": side, "at": [x, y], "weapons": ["rifle"], "initiative": 3, "plan": list(plan), "react": []}
    return {name: value for name, value in (usual | fields).items() if value is not None}


def red(x, y, *plan, **fields):
    return unit("red", x, y, *plan, **({"initiative": 6} | fields))


def blue(x, y, *plan, **fields):
    return unit("blue", x, y, *plan, **fields)


def scenario(units, options=(), **tables):
    """One round, and no Losing Player unless the options bring one back."""
    usual = {"ruleset": "infinite-frontiers", "rounds": 1, "weapons": WEAPONS, "units": units}
    return usual | {"options": {"losing_cap": 0, **dict(options)}, **tables}


class Rigged(Referee):
    """Attacks get the given successes and then miss; morale passes; other dice are given or show 1.

    `answers` are typed, in order, at the decisions of their rule that have no order.
    """

    def __init__(self, data, successes=(), morale=(), dice=(), answers=()):
        self.battle = battle_of(fracas.load(data))
        super().__init__(self.battle, self)
        self._successes, self._morale, self._dice = iter(successes), iter(morale), iter(dice)
        self._answers = {rule: list(texts) for rule, texts in dict(answers).items()}
        self.battle.fight(self)
        self.facts = {name: fact(self) for name, fact in self.battle.facts().items()}

    def faces(self, throw):
        number = throw.roll.dice.number
        if throw.rule == "IF-40":
            return ((6,) * next(self._successes, MISS) + (2,) * number)[:number]
        if throw.rule == "IF-44":
            return next(self._morale, PASS)[:number]
        return tuple(next(self._dice, 1) for _ in range(number))

    def decide(self, decision):
        if decision.order is NO_ORDER and self._answers.get(decision.rule):
            answer = self._answers[decision.rule].pop(0)
            return decision.understand(answer(self, decision) if callable(answer) else answer)
        return decision.unattended()

    def of(self, name, *facts):
        values = tuple(self.facts[f"units.{name}.{fact}"] for fact in facts)
        return values if len(values) > 1 else values[0]

    def told(self, rule):
        return [event.text for event in self.events if event.rule == rule and event.kind != "heading"]

    def turns(self):
        return [text.split()[0].removesuffix("'s") for text in self.told("IF-7")]

    def difficulties(self):
        return [event.fields["needed"].total for event in self.events if event.rule == "IF-34"]

    def pools(self):
        return [len(event.dice) for event in self.events if event.rule == "IF-40" and event.roll]


def play(units, options=(), successes=(), morale=(), dice=(), answers=(), **tables):
    return Rigged(scenario(units, options, **tables), successes, morale, dice, answers)


def refusal(data):
    with pytest.raises(fracas.BadInput) as raised:
        fracas.load(data)
    return str(raised.value)
