"""Short ways to set up a skirmish and to fight it with chosen dice and answers."""

import fracas
from fracas.engine import NO_ORDER
from fracas.engine.referee import Referee, TypedDice
from fracas.scenarios.loading import battle_of

_TOP_LEVEL = {"rounds", "initiative", "engagement", "options", "field", "locations", "sides"}
_TOP_LEVEL |= {"house_rules", "traits", "statuses", "resume", "doctrines"}
#: In an override of a unit's fields: leave its turns to doctrine or to a player.
FREE = None


def unit(side, location, *orders, **fields):
    """A unit that does nothing but these orders, in round 1. `orders=FREE` gives it none."""
    data = {"side": side, "location": location, "orders": {"1": list(orders), "each": []}} | fields
    return {key: value for key, value in data.items() if value is not None}


def red(location, *orders, **fields):
    return unit("red", location, *orders, **fields)


def blue(location, *orders, **fields):
    return unit("blue", location, *orders, **fields)


def skirmish(**given):
    """Units by name, and any top-level fields. It lasts one round, in the order written, unless told otherwise."""
    units = {name: data for name, data in given.items() if name not in _TOP_LEVEL}
    data = {"ruleset": "degree-skirmish", "rounds": 1, "initiative": list(units), "units": units}
    data |= {key: value for key, value in given.items() if key in _TOP_LEVEL}
    return {key: value for key, value in data.items() if value is not None}


class Facts(dict):
    """A story's facts, with `units.` left off, and its text."""

    def __init__(self, facts, events):
        super().__init__({name.removeprefix("units."): value for name, value in facts.items()})
        self.text = "\n".join(event.text for event in events)
        self.skipped = [event.text for event in events if event.kind == "skipped"]

    def of(self, *names):
        return tuple(self[name] for name in names)


def fight(*dice, seat=None, **given):
    """Every die must be used, so a test also checks how many rolls are made."""
    story = fracas.run(skirmish(**given), dice=dice, seat=seat)
    return Facts(story.facts, story.events)


def chances(fact, **given):
    return {outcome.value: outcome.p for outcome in fracas.odds(skirmish(**given), [fact], exact=True).facts[fact]}


class Paused(Exception):
    pass


class Player(Referee):
    """Types these answers to the open decisions, and stops at the first that is left over: `pending`."""

    def __init__(self, data, answers=(), dice=()):
        self.battle = battle_of(fracas.load(data))
        super().__init__(self.battle, TypedDice(dice))
        self.answers, self.pending = list(answers), None

    def decide(self, decision):
        if decision.order is not NO_ORDER:
            return decision.order
        if not self.answers:
            self.pending = decision
            raise Paused
        return decision.understand(self.answers.pop(0))

    def play(self):
        try:
            self.battle.fight(self)
        except Paused:
            assert self.pending
        return self

    @property
    def facts(self):
        return Facts({name: fact(self) for name, fact in self.battle.facts().items()}, self.events)

    @property
    def menu(self):
        return [self.pending.spell(option) for option in self.pending.options()]

    @property
    def advice(self):
        return self.pending.spell(self.pending.doctrine())


def play(*answers, dice=(), **given):
    return Player(skirmish(**given), answers, dice).play()
