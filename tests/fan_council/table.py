"""Short ways to set a fight up and to roll its dice. Red attacks blue."""

import fracas
from fracas.engine import NO_ORDER
from fracas.engine.referee import Referee, TypedDice
from fracas.scenarios.loading import battle_of


def red(fp, type="ground", **fields):
    return {"side": "red", "fp": fp, "type": type, **fields}


def blue(fp, type="ground", **fields):
    return {"side": "blue", "fp": fp, "type": type, **fields}


def scenario(order, units=None, *, events=False, options=None, red=None, blue=None, **fields):
    """With no initiative, and no critical events unless they are asked for."""
    return {
        "ruleset": "fan-council",
        "order": order,
        "attacker": "red",
        "defender": "blue",
        "options": {"initiative": False, "critical_events": 3 if events else 0, **(options or {})},
        "sides": {"red": red or {}, "blue": blue or {}},
        "units": units or {},
        **fields,
    }


def faces(rolls):
    """A number is a total of 2d6; a list is faces as they are."""
    return [face for roll in rolls for face in (roll if isinstance(roll, list) else (roll // 2, roll - roll // 2))]


def story(data, *rolls, seat=None):
    return fracas.run(data, dice=faces(rolls), seat=seat)


def fight(data, *rolls):
    """The facts. Every roll must be used, so the rolls also check the dice order."""
    return story(data, *rolls).facts


def picked(facts, *names):
    return tuple(facts[name] for name in names)


def left(facts):
    return picked(facts, "sides.red.fp", "sides.blue.fp")


def text(told):
    return "\n".join(event.text for event in told.events)


class Players(Referee):
    """Gives typed answers to the decisions whose prompts hold these words, in turn."""

    def __init__(self, battle, rolls, answers):
        super().__init__(battle, TypedDice(faces(rolls)))
        self.answers = list(answers)

    def decide(self, decision):
        if decision.order is NO_ORDER and self.answers and self.answers[0][0] in decision.prompt:
            return decision.understand(self.answers.pop(0)[1])
        return decision.unattended()


def play(data, rolls, *answers):
    battle = battle_of(fracas.load(data))
    battle.fight(table := Players(battle, rolls, answers))
    table.dice.check_all_used()
    assert table.answers == []
    return {name: fact(table) for name, fact in battle.facts().items()}
