"""Two battles that differ only in what a seat cannot know must look the same to that seat (DS-R26)."""

from collections import Counter
from random import Random

import pytest

import fracas
from fracas import IllegalAnswer
from fracas.analysis.story import facts_known_to, heard_by
from fracas.engine import NO_ORDER, Drawing
from fracas.engine.referee import Referee
from fracas.rulesets.degree_skirmish.rules.actions import Action, Verb
from fracas.rulesets.degree_skirmish.rules.points import Points
from fracas.rulesets.degree_skirmish.rules.state import HeldAction
from fracas.rulesets.degree_skirmish.rules.terms import Awareness, Footing, Mods, Status
from fracas.scenarios.loading import battle_of
from tests.conformance.specimens import all_scenarios
from tests.degree_skirmish.specimens import SECRETS
from tests.degree_skirmish.table import FREE, Player, blue, fight, red, skirmish, unit


def as_shown(decision, typed=()):
    """All of a decision that reaches its seat, with the replies to these typed answers."""

    def reply(text):
        try:
            return decision.spell(decision.understand(text))
        except IllegalAnswer as refusal:
            return str(refusal)

    options = list(decision.options())
    described = [
        [show(option) for option in options] for show in (decision.spell, decision.label, decision.chance) if show
    ]
    return decision.prompt, described, decision.spell(decision.doctrine()), [reply(text) for text in typed]


def all_that_is_seen(battle, position, seat):
    """Views hold the drawings, whose every shape, colour and size is compared."""
    seen = battle.view(position, seat), battle.summary(position, seat), facts_known_to(seat, battle, position)
    return (*seen, battle.imagine(position, seat, Random(7)) if seat in battle.seats else None)


class Witness(Referee):
    """Notes all that one seat is shown. Each roll has dice of its own, so that a hidden roll shifts no other."""

    def __init__(self, data, seat, seed):
        self.battle = battle_of(fracas.load(data))
        super().__init__(self.battle, dice=self)
        self.seat, self.seed, self.rolled, self.shown = seat, seed, Counter(), []

    def faces(self, throw):
        self.rolled[throw.what] += 1
        if throw.seat == self.seat:
            self.shown.append((throw.what, throw.roll.dice))
        random = Random(f"{self.seed} {throw.what} {self.rolled[throw.what]}")
        return tuple(random.randint(1, throw.roll.dice.sides) for _ in range(throw.roll.dice.number))

    def decide(self, decision):
        if decision.seat == self.seat and decision.order is NO_ORDER:
            typed = ["attack bo", "attack ghost", "attack ghos", "board ghost", "evade", "move 9"]
            self.shown += [as_shown(decision, typed), all_that_is_seen(self.battle, self, self.seat)]
        return decision.unattended()

    def account(self):
        opening = all_that_is_seen(self.battle, self, self.seat)
        self.battle.fight(self)
        events = [(event.to_dict(), event._block) for event in heard_by(self.seat, self.events)]
        return opening, self.shown, events, all_that_is_seen(self.battle, self, self.seat)


def battle_with(ann=None, bo=None, **more):
    """Ann is short-sighted and free to act. Bo is in her sight, stands her fire all battle, and fires back."""
    ann = red(2, **{"orders": FREE, "attack": 4, "hp": 30, "ops": 3, "mods": {"recon": -10}} | (ann or {}))
    bo = {"orders": {"each": ["attack ann"]}, "attack": 4, "hp": 200, "awareness": "revealed"} | (bo or {})
    return skirmish(ann=ann, bo=blue(5, **bo), rounds=3, initiative=None, field={"terrain": "random"}, **more)


def ghost(location=9, **fields):
    orders = {"1": ["position defense", "defend"], "2": ["move 8"], "3": ["evade", "search"]}
    return blue(location, **{"orders": orders, "hp": 50} | fields)


HIDING = {"awareness": "concealed", "orders": {"each": []}}
TRUCK = {"systems": {"plating": 200}, "orders": {"each": []}}
SHOOTS = {"orders": {"each": ["attack bo"]}}
SHELLS = SHOOTS | {"attack": None, "weapons": {"shell": {"degree": 4, "area": True}}}
WAITS = {"orders": {"each": ["defend"]}}

STORM = [{"name": "Storm", "roll": "DS-4", "add": -1, "when": "round == 2"}]
#: They change the dice and the level, but not the result.
IDLE = [{"add": 3}, {"add": -3}, {"dice": 1, "keep": 1, "when": "round > 9"}]
TRAITS = {
    "traits": {
        "slippery": {"effects": [{"roll": "DS-4", "against": True} | change for change in IDLE]},
        "keen": {"effects": [{"roll": "DS-4"} | change for change in IDLE]},
        "piercing": {"effects": [{"roll": "DS-42 defense", "against": True} | change for change in IDLE]},
        "restless": {"effects": [{"on": "round", "chance": "1/2", "status": "alert", "rounds": 1}]},
        "greedy": {"effects": [{"on": "attack", "status": "alert", "when": 'other.name != "bo"'}]},
    },
    "statuses": {"alert": {"effects": [{"roll": "DS-R4", "add": 1}]}},
    "house_rules": [*STORM, {"name": "Grit", "roll": "DS-R4", "add": 2, "uses": 1}],
}
SNIPES = {"awareness": "concealed", "attack": 10, "aps": 10, "orders": {"each": ["attack ann"] * 10}}
UNSEEN = {"options": {"attack_reveals": "never"}}

PAIRS = {
    "a fogged enemy's traits, statuses and uses": (
        battle_with(**TRAITS),
        battle_with(ghost=ghost(traits=["restless"], statuses=["alert"]), **TRAITS),
    ),
    "a concealed target's traits": (
        battle_with(bo=HIDING, **TRAITS),
        battle_with(bo=HIDING | {"traits": ["slippery", "restless"]}, **TRAITS),
    ),
    "a concealed attacker's traits": (
        battle_with({"hp": 200}, SNIPES, **TRAITS, **UNSEEN),
        battle_with({"hp": 200}, SNIPES | {"traits": ["keen", "piercing"]}, **TRAITS, **UNSEEN),
    ),
    "a trait that a blast would set off on it": (
        battle_with(SHELLS | {"traits": ["greedy", "lucky"]}, **TRAITS),
        battle_with(SHELLS | {"traits": ["greedy", "lucky"]}, ghost=ghost(5, orders={"each": []}), **TRAITS),
    ),
    "a secret location's traits": (
        battle_with(**TRAITS),
        battle_with(locations={3: {"traits": ["restless"], "secret": True}}, **TRAITS),
    ),
    "a fogged enemy's whole existence": (battle_with(), battle_with(ghost=ghost())),
    "where it is and what it has": (battle_with(ghost=ghost()), battle_with(ghost=ghost(7, attack=9, systems={}))),
    "a late arrival": (battle_with(), battle_with(ghost=ghost(arrives=2))),
    "its death in the fog": (
        battle_with(ghost=ghost(), locations={9: {"hazard": 10}}),
        battle_with(ghost=ghost(hp=1, orders={"each": []}), locations={9: {"hazard": 10}}),
    ),
    "its being caught in a blast": (
        battle_with(SHELLS),
        battle_with(SHELLS, ghost=ghost(5, orders={"each": []})),
    ),
    "why an order against it fails": (
        battle_with({"orders": {"each": ["attack ghost"]}}, ghost=ghost()),
        battle_with({"orders": {"each": ["attack ghost"]}}, ghost=ghost(arrives=9)),
    ),
    "its standing unseen in melee": (
        battle_with(bo=HIDING),
        battle_with(bo=HIDING, ghost=ghost(2, awareness="fogged", orders={"each": []})),
    ),
    "a concealed enemy's points, mods and doings": (
        battle_with(bo=HIDING),
        battle_with(
            bo=HIDING
            | {"orders": {"each": ["position defense", "defend", "recon"]}, "aps": 3, "attack": 9}
            | {"front_armor": 4, "back_armor": 3, "ops": 4, "defense_ops": 1, "mods": {"defense": 1}}
        ),
    ),
    "a revealed enemy's OPs, finds and held action": (
        battle_with(WAITS, {"orders": {"each": []}}),
        battle_with(
            WAITS,
            {"orders": {"1": ["search", "attack ann invest=9"], "each": []}, "ops": 4, "front_ops": 2, "recon": 9},
        ),
    ),
    "passengers": (
        battle_with(WAITS, TRUCK),
        battle_with(WAITS, TRUCK, ghost=blue(None, aboard="bo")),
    ),
    "how well the enemy sees you": (
        battle_with({"awareness": "fogged"}, {"orders": {"each": []}}),
        battle_with({"awareness": "revealed"}, {"orders": {"each": []}}),
    ),
}


@pytest.mark.parametrize("seat", ["red", "a spectator"])
@pytest.mark.parametrize("secret", PAIRS)
def test_a_whole_battle_gives_nothing_away(secret, seat):
    one, other = PAIRS[secret]
    for seed in range(4):
        assert Witness(one, seat, seed).account() == Witness(other, seat, seed).account()


@pytest.mark.parametrize("secret", PAIRS)
def test_the_game_master_can_tell_each_pair_apart(secret):
    one, other = PAIRS[secret]
    assert Witness(one, None, 0).account() != Witness(other, None, 0).account()


@pytest.mark.parametrize(("seat", "one", "other"), SECRETS)
def test_the_first_question_gives_nothing_away(seat, one, other):
    tables = [Player(data).play() for data in (one, other)]
    first, second = ((as_shown(t.pending), all_that_is_seen(t.battle, t, seat)) for t in tables)
    assert first == second


class Scrambler(Referee):
    """At each open decision, changes every secret at random and checks that the seat asked sees no change."""

    def __init__(self, battle, seed):
        super().__init__(battle, dice=self)
        self.battle, self.random, self.compared = battle, Random(seed), 0

    def faces(self, throw):
        return tuple(self.random.randint(1, 10) for _ in range(throw.roll.dice.number))

    def decide(self, decision):
        if decision.order is not NO_ORDER:
            return decision.order
        if self.random.random() < 0.3:
            typed = [f'attack "{name}"' for name in self.battle.world.units] + ["evade", "withdraw"]
            before, kept = (
                (as_shown(decision, typed), all_that_is_seen(self.battle, self, decision.seat)),
                self.values[:],
            )
            self._scramble(decision.seat)
            assert (as_shown(decision, typed), all_that_is_seen(self.battle, self, decision.seat)) == before
            self.values[:], self.compared = kept, self.compared + 1
        return self.random.choice([*decision.options(), decision.doctrine(), decision.doctrine()])

    def _scramble(self, seat):
        world, random = self.battle.world, self.random
        side, facts = world.sides[world.viewpoints[seat].side], self.battle.facts()
        for friend in side.units:
            self[friend.awareness] = tuple(random.choice(list(Awareness)) for _ in self[friend.awareness])
        for enemy in side.enemies:
            seen = "fogged" if self[enemy.aboard] else facts[f"units.{enemy.name}.awareness.{side.name}"](self)
            self[enemy.ops], self[enemy.finds] = Points(random.randint(0, 5)), Mods(defense=random.randint(0, 2))
            self[enemy.held] = HeldAction(Action(Verb.DEFEND), 1)
            self[enemy.body] = self[enemy.body]._replace(front_ops=random.randint(0, 3))
            if seen != "revealed":
                self[enemy.body] = self[enemy.body]._replace(hp=random.randint(1, 9), defensive_points=2)
                self[enemy.footing] = Footing(random.randint(0, 2), random.randint(0, 2))
            if seen == "fogged" and self[enemy.location] and self[world.map].has_locations:
                self[enemy.location] = random.choice(self[world.map].spots())
            if seen == "fogged" and sum(self[other.status] is Status.ACTIVE for other in side.enemies) > 1:
                self[enemy.status] = Status.DEAD
        order = [name for name in self[world.initiative] if world.units[name].side == side.name]
        self[world.initiative] = (*order, *(name for name in self[world.initiative] if name not in order))


def test_scrambling_the_secrets_of_any_position_changes_nothing_that_a_seat_sees():
    compared = 0
    for seed, scenario in enumerate(all_scenarios("degree-skirmish")):
        battle = battle_of(scenario)
        battle.fight(table := Scrambler(battle, seed))
        compared += table.compared
    assert compared > 200


def shelled(**ann):
    """Ann is caught in a blast that is aimed at Al. Bo is in plain sight."""
    bo = blue(5, "attack al", weapons={"shell": {"degree": 10, "area": True}}, awareness="revealed")
    return skirmish(bo=bo, al=red(2, hp=30, awareness="revealed"), ann=red(2, hp=30, **ann))


def sniped(**ann):
    return skirmish(bo=blue(5, "attack ann", attack=9, awareness="revealed"), ann=red(2, **ann))


def watched(*orders, **bo):
    return skirmish(ann=red(2, *orders, attack=6, recon=6), bo=blue(**{"location": 6, "awareness": "concealed"} | bo))


@pytest.mark.parametrize(
    ("one", "dice", "other", "other_dice"),
    [
        (shelled(awareness="fogged"), [5, 5], shelled(awareness="revealed"), [5, 5]),
        (sniped(awareness="concealed"), [1, 9, 2], sniped(awareness="revealed"), [1, 9, 2]),
        (watched("attack bo", hp=9), [1, 9, 2], watched("attack bo", mods={"defense": 9}), [1]),
        (watched("attack bo", hp=9), [2], watched("attack bo", back_armor=3, ops=2, defense_ops=1), [2, 1, 4]),
        (watched("recon", ambush=4), [9], watched("recon", orders={"1": ["recon", "evade"]}), [9, 1, 9]),
    ],
)
def test_every_form_of_a_seats_report_gives_nothing_away(one, dice, other, other_dice):
    first, second = fracas.run(one, dice=dice, seat="red"), fracas.run(other, dice=other_dice, seat="red")
    assert first.to_dict() == second.to_dict()
    for form in "text", "html":
        assert first.report(form) == second.report(form)


def test_a_seats_luck_counts_the_attacks_that_it_saw_and_tells_nothing_more():
    games = [fracas.Game.create(shelled(awareness=seen), seed=1) for seen in ("fogged", "revealed")]
    first, second = (game.luck("red").to_dict()["sides"] for game in games)
    assert first == second
    assert next(side["rolls"] for side in first if side["seat"] == "blue") >= 2


def test_a_seat_does_see_what_it_should():
    units = {"ann": red(2), "bo": blue(3, front_armor=2), "cy": blue(6, awareness="concealed"), "di": blue(9)}
    facts = fight(**units, seat="red")
    assert facts.of("bo.front_armor", "cy.location") == (2, 6)
    assert not {"bo.ops", "cy.hp", "di.location", "ann.awareness.blue", "first", "sides.blue.standing"} & set(facts)
    drawing = next(e._block for e in fracas.run(skirmish(**units), seed=1, seat="red").events if e.kind == "figure")
    assert isinstance(drawing, Drawing)
    pieces = {shape.name: (shape.style, shape.side) for shape in drawing.shapes if shape.name in units}
    assert pieces == {"ann": ("piece", 0), "bo": ("piece", 1), "cy": ("faint-piece", 1)}
    assert "B at 6: cy (Concealed)" in drawing.text


def test_a_shot_from_the_fog_shows_as_the_attacker_rises():
    bo = blue(8, "attack ann", "attack ann", "attack ann", aps=3, weapons={"rifle": 4})
    told = fight(2, 9, 9, ann=red(2, awareness="revealed"), bo=bo, seat="red").text.splitlines()
    assert told[-7:] == [
        "ann is taken by surprise",
        "Something unseen attacks ann: a hit",
        "ann loses 2 HPs (1 left)",
        "bo at 8 is now Concealed to red",
        "bo attacks ann: a miss",
        "bo at 8 is now Revealed to red",
        "bo attacks ann with rifle: 9: a miss",
    ]


def test_a_third_side_learns_nothing_of_a_victim_that_it_cannot_see():
    units = {"bo": blue(5, "attack cy", attack=4), "cy": unit("green", 6), "ann": red(4)}
    assert "cy" not in fight(2, **units, seat="red").text


@pytest.mark.parametrize(("location", "shared"), [(3, True), (4, False)])
def test_finds_reach_allied_seats_only_within_close(location, shared):  # DS-38
    units = {"ann": red(2, "search"), "al": red(location, own_seat=True), "bo": blue(1)}
    seats = {seat: fight(1, 2, **units, field={"terrain": "random"}, seat=seat) for seat in ("red", "al", "blue")}
    assert [("+2 attack" in facts.text, "ann.terrain.attack" in facts) for facts in seats.values()] == [
        (True, True),
        (shared, shared),
        (False, False),
    ]
