"""A small rule set with what games must handle: secrets, simultaneous choices, free answers and hidden rolls.

Each round both sides stake chips from a secret purse, at once. The higher stake swings at the other, who may flinch.
"""

from dataclasses import dataclass
from typing import NamedTuple

from fracas.engine import (
    NO_ORDER,
    Battle,
    Check,
    Decision,
    Dice,
    Headline,
    Keyword,
    Model,
    Modifier,
    Note,
    Part,
    RuleSet,
    ScenarioModel,
    Sheet,
    State,
    Successes,
    only,
    rule,
    step,
)
from fracas.errors import IllegalAnswer

#: Tests change these, as a later version of the rules might.
RULES = {"needs": 7, "damage": 1, "stands": "{who} stands {stance}", "boasts": False, "taunts": False}


class Stance(Keyword):
    OPEN = "open"
    GUARDED = "guarded"


class Body(NamedTuple):
    health: int
    stance: Stance = Stance.OPEN
    scars: tuple[int, ...] = ()


class Side(Model):
    health: int = 3
    purse: int = 6
    password: str = ""
    stake: int | None = None


class Scenario(ScenarioModel):
    sides: dict[str, Side]


@dataclass(frozen=True, eq=False)
class Player:
    name: str
    sheet: Side
    body: Part[Body]
    purse: Part[int]


def stake(t, player):
    purse = t[player.purse]

    def parse(text):
        if not (text.isascii() and text.isdecimal()) or int(text) > purse:
            raise IllegalAnswer(f"a stake is from 0 to the {purse} in your purse", "BL-1")
        return int(text)

    ordered = NO_ORDER if player.sheet.stake is None else min(player.sheet.stake, purse)
    prompt = f"How many chips, {player.sheet.password}?"
    options = range(min(purse, 2) + 1)
    return t.decide(
        Decision(
            "BL-1", player.name, prompt, lambda: options, lambda: options[-1], ordered, parse=parse, hint="a number"
        )
    )


@rule("BL-3")
def swing(t, body, striker, bonus):
    check = Check(Dice(2), (Modifier(bonus, "stake"),), needs=RULES["needs"])
    if not t.roll(check, "BL-3", striker.name, "{who} swings", who=striker):
        return body
    t.roll(Successes(Dice(2), on=5), "BL-3", None, "The crowd")
    return body._replace(health=body.health - RULES["damage"])


@step("BL-2")
def pose(t, player):
    t.decide(Decision("BL-2", player.name, "Breathe?", lambda: ["in"], lambda: "in"))
    stance = t.decide(Decision("BL-2", player.name, "Which stance?", lambda: Stance, lambda: Stance.OPEN))
    t[player.body] = t[player.body]._replace(stance=stance)
    t.tell("BL-2", RULES["stands"], who=player, stance=stance)


@step("BL-3")
def strike(t, striker, victim, lead):
    body = t[victim.body]
    if RULES["boasts"]:
        t.tell("BL-3", "{who} boasts", who=striker)
    if RULES["taunts"]:
        t.decide(Decision("BL-5", striker.name, "Taunt?", lambda: (True, False), lambda: False))
    aim = Decision(
        "BL-3",
        striker.name,
        "Swing?",
        lambda: (True, False),
        lambda: True,
        label=lambda yes: "Swing hard" if yes else "Hold back",
        chance=lambda yes: 0.5 if yes else None,
    )
    if t.decide(aim):
        t[victim.body] = swing(t, body, striker, lead)
        t.tell("BL-3", "{who} has {health} left", who=victim, health=t[victim.body].health)


@step("BL-1")
def fight_round(t, players):
    t.subheading("BL-1", "Stakes")
    stakes = t.together(lambda player: stake(t, player), players)
    for player, chips in zip(players, stakes, strict=True):
        t[player.purse] -= chips
        with t.heard_by(lambda player=player: only(player.name)):
            t.tell("BL-1", "{word} keeps {chips}", word=player.sheet.password, chips=t[player.purse])
    striker, victim = players if stakes[0] >= stakes[1] else players[::-1]
    t.subheading("BL-2", "Blows")
    pose(t, striker)
    strike(t, striker, victim, abs(stakes[0] - stakes[1]))
    with t.heard_by(only):
        t.roll(Check(Dice(1), needs=4), "BL-4", victim.name, "An omen for {word}", word=victim.sheet.password)


class Bluff(Battle):
    def __init__(self, scenario):
        self.state, self.seats, self.rounds = State(), tuple(scenario.sides), scenario.rounds or 3
        part = self.state.part
        self.players = tuple(
            Player(name, side, part(f"{name}.body", Body(side.health)), part(f"{name}.purse", side.purse))
            for name, side in scenario.sides.items()
        )

    def fight(self, t):
        for number in range(1, self.rounds + 1):
            t.heading("BL-1", "Round {number}", number=number)
            fight_round(t, self.players)
            if self.winner(t) != "none":
                return

    def winner(self, p):
        left = [player.name for player in self.players if p[player.body].health > 0]
        return left[0] if len(left) == 1 else "none"

    def facts(self):
        facts = {"winner": self.winner}
        for player in self.players:
            facts[f"{player.name}.health"] = lambda p, player=player: p[player.body].health
            facts[f"{player.name}.purse"] = lambda p, player=player: p[player.purse]
        return facts

    def headlines(self):
        return [Headline("winner", "Winner")]

    def known_facts(self, p, seat):
        return [name for name in self.facts() if not name.endswith(".purse") or name == f"{seat}.purse"]

    def view(self, p, seat):
        rows = tuple(
            (one.name, str(p[one.body].health), str(p[one.purse]) if seat in (None, one.name) else "?")
            for one in self.players
        )
        return [Sheet("Sides", ("Name", "Health", "Purse"), rows)]

    def summary(self, p, seat):
        return [Note(f"Winner: {self.winner(p)}."), *self.view(p, seat)]

    def survivors(self, p):
        sides = {one.name: {"health": p[one.body].health, "purse": p[one.purse]} for one in self.players}
        return {"ruleset": "bluff", "sides": sides}


RULESET = RuleSet("tests.games", Scenario, lambda scenario, context: Bluff(scenario))

DUEL = {"ruleset": "bluff", "title": "Duel", "sides": {"red": {"password": "ruby"}, "blue": {"password": "sapphire"}}}
