"""Short ways to write a scenario. Red is phasing and blue defends; both are scripted unless a test says not."""

from pathlib import Path

import pytest

import fracas
from fracas.engine import NO_ORDER
from fracas.engine.referee import Referee, TypedDice
from fracas.scenarios.loading import battle_of

SHEETS = Path(__file__).parent / "sheets"
WORKBOOK = [str(SHEETS / f"{name}.csv") for name in ("robonauts", "reactors", "generators", "radiators")]
SITE = {"site": {"size": 3}}
FACTORY = {**SITE, "factory": {"owner": "blue"}}


def card(rad_hard=5, mass=1, **fields):
    return {"rad_hard": rad_hard, "mass": mass, **fields}


def crew(rad_hard=4, **fields):
    return card(rad_hard, crew=True, **fields)


def raygun(rad_hard=5, **fields):
    return card(rad_hard, raygun=True, **fields)


def buggy(rad_hard=5, **fields):
    return card(rad_hard, buggy=True, **fields)


def stack(owner, fuel=0, at=None, **cards):
    return {"owner": owner, "fuel": fuel, "cards": cards} | ({"at": at} if at else {})


def red(fuel=0, at=None, **cards):
    return stack("red", fuel, at, **cards)


def blue(fuel=0, at=None, **cards):
    return stack("blue", fuel, at, **cards)


def beams(*shots):
    """`beams("laser>hull")`"""
    return [dict(zip(("by", "at"), shot.split(">"), strict=True)) for shot in shots]


def turn(stacks, combats, **fields):
    scripted = {name: {"scripted": True} | orders for name, orders in combats.items()}
    return {"ruleset": "medium-frontier", "phasing": "red", "stacks": stacks, "combats": scripted, **fields}


def combat(stacks, orders=None, **fields):
    return turn(stacks, {"main": orders or {}}, **fields)


def unscripted(stacks, orders=None, **fields):
    return combat(stacks, {"scripted": False} | (orders or {}), **fields)


def facts(scenario, *dice):
    """Fails unless the battle rolls exactly these dice."""
    return fracas.run(scenario, dice=dice).facts


def lost(scenario, *dice):
    return {
        name.split(".")[1] for name, alive in facts(scenario, *dice).items() if name.endswith("alive") and not alive
    }


def told(scenario, rule, seed=1):
    return [event.text for event in fracas.run(scenario, seed=seed).events if event.rule == rule]


def refusal(scenario):
    with pytest.raises(fracas.BadInput) as error:
        fracas.load(scenario)
    return str(error.value)


class People(Referee):
    """Gives each typed answer to the first open decision whose prompt holds its cue. Doctrine answers the rest."""

    def __init__(self, scenario, answers, dice=()):
        self.battle = battle_of(fracas.load(scenario))
        super().__init__(self.battle, TypedDice(dice))
        self.answers, self.asked = list(answers), []
        self.battle.fight(self)
        assert not self.answers, f"never asked: {self.answers}"
        self.dice.check_all_used()
        self.facts = {name: fact(self) for name, fact in self.battle.facts().items()}

    def decide(self, decision):
        if decision.order is not NO_ORDER:
            return decision.order
        self.asked.append((decision.seat, decision.prompt, [decision.spell(option) for option in decision.options()]))
        if self.answers and self.answers[0][0] in decision.prompt:
            return decision.understand(self.answers.pop(0)[1])
        return decision.doctrine()
