"""Traits, statuses and house rules. Each figure comes from arithmetic or icepool."""

import math
from fractions import Fraction as F
from importlib.metadata import EntryPoint

import pytest
from icepool import d

import fracas
from fracas.engine import Dice, Successes, Total, registry
from fracas.engine.dice import chances
from fracas.engine.effects.fields import Effect
from fracas.engine.effects.rolls import Named, altered

ANN, BOB = "archers.ann.wounds", "archers.bob.wounds"
SHOT = {"roll": "AR-1"}
SURE = SHOT | {"set": 6}


@pytest.fixture(autouse=True)
def archery_is_installed(monkeypatch):
    added = {"archery": "RULESET", "undeclared": "UNDECLARED"}
    points = {name: EntryPoint(name, f"tests.engine.archery:{key}", "fracas.rulesets") for name, key in added.items()}
    installed = registry._entry_points() | points
    monkeypatch.setattr(registry, "_entry_points", lambda: installed)


def duel(*effects, ann=(), bob=(), **fields):
    """Ann carries the effects."""
    archers = {"ann": {"traits": ["gift"]} | dict(ann), "bob": dict(bob)}
    return {"ruleset": "archery", "archers": archers, "traits": {"gift": {"effects": list(effects)}}} | fields


def status(*effects):
    return {"shaken": {"effects": list(effects)}}


@pytest.mark.parametrize(
    ("roll", "effect", "expected"),
    [
        (Total(Dice(3)), {"dice": 1, "keep": 3}, d(6).highest(4, 3)),
        (Total(Dice(2)), {"dice": 2, "keep_worst": 2, "add": -1}, d(6).lowest(4, 2) - 1),
        (Total(Dice(3)), {"sides": 8, "only": 1}, d(8) + 2 @ d(6)),
        (Total(Dice(3)), {"set": 6, "only": 2}, d(6) + 12),
        (Total(Dice(12)), {"reroll": [1, 2], "sides": 10}, 12 @ d(10).reroll([1, 2], depth=1)),
        (Total(Dice(2)), {"dice": -5}, d(6)),
        (Successes(Dice(20), on=5), {"add": 2, "reroll": [1]}, 22 @ (d(6).reroll([1], depth=1) >= 5)),
    ],
)
def test_a_changed_roll_has_icepools_chances(roll, effect, expected):
    changed = altered(roll, [Named("gift", Effect(roll="AR-1", **effect), ())])
    assert dict(chances(changed)) == pytest.approx({value: float(expected.probability(value)) for value in expected})


@pytest.mark.parametrize(
    ("scenario", "fact", "mean"),
    [
        (duel(SHOT | {"add": 1}), BOB, F(1, 2)),
        (duel(SHOT | {"add": 1}), ANN, F(1, 3)),
        (duel(SHOT | {"add": -1, "against": True}), ANN, F(1, 6)),
        (duel(SHOT | {"reroll": [1, 2, 3, 4]}, ann={"arrows": 2}), BOB, 2 * F(5, 9)),
        (duel(SHOT | {"dice": 1, "keep": 1, "sides": 8, "only": 1}), BOB, 1 - F(1, 2) * F(2, 3)),
        (duel(SURE | {"uses": 2}, ann={"arrows": 3}, rounds=2), BOB, 2 + F(4, 3)),
        # A limited reroll waits for a die that shows its face.
        (duel(SHOT | {"reroll": [1], "uses": 1}, ann={"arrows": 2}), BOB, F(2, 3) + F(11, 36) * F(1, 3)),
        (duel(SHOT | {"reroll": [1], "cost": {"luck": 1}}, ann={"luck": 1}), "archers.ann.luck", F(5, 6)),
        (duel(SHOT | {"reroll": [1]}, SHOT | {"reroll": [1, 2], "uses": 1}, rounds=2), BOB, F(8, 9) - F(1, 108)),
        (duel(SHOT | {"dice": 1, "keep": 1}, SHOT | {"reroll": [1], "uses": 1}), BOB, 1 - F(11, 18) ** 2),
        (duel(SURE | {"uses": 1, "per": "round"}, ann={"arrows": 2}, rounds=2), BOB, 2 + F(2, 3)),
        (duel(SURE | {"cost": {"luck": 2}}, ann={"arrows": 3, "luck": 5}), BOB, 2 + F(1, 3)),
        (duel(SURE | {"when": "round % 3 == 0"}, rounds=3), BOB, 1 + F(2, 3)),
        (duel(SURE | {"when": "range == 3 and other.luck > me.arrows"}, bob={"luck": 2}), BOB, 1),
        (duel(SURE | {"when": "me.wounds > 0"}, rounds=2), BOB, F(1, 3) + F(1, 3) + F(2, 3) * F(1, 3)),
        (duel(SHOT | {"set": 1, "uses": 2}, persists=True), BOB, 1),
        (duel({"stat": "arrows", "add": 2}), BOB, 1),
        (duel(house_rules=[SURE | {"seat": "Bob", "uses": 1}], rounds=2), ANN, F(4, 3)),
        (duel(SHOT | {"add": 1}, bob={"stands_in": "wood"}, places={"wood": {"traits": "gift"}}), ANN, F(1, 2)),
        (
            duel(
                {"on": "hit", "to": "other", "status": "shaken", "rounds": 1},
                statuses=status({"forbid": "shoot"}),
                rounds=2,
            ),
            ANN,
            2 * F(2, 3) * F(1, 3),
        ),
        (
            duel({"on": "round", "chance": "1/4", "status": "shaken"}, statuses=status(SURE), rounds=2),
            BOB,
            F(1, 4) + F(3, 4) * F(1, 3) + F(7, 16) + F(9, 16) * F(1, 3),
        ),
        (duel(ann={"statuses": {"name": "shaken", "rounds": 2}}, statuses=status(SURE), rounds=3), BOB, F(7, 3)),
        # A wound is a hit, so this trigger would feed itself for ever.
        (duel({"on": "hit", "to": "other", "inflicts": {"wounds": 1}}), BOB, F(2, 3)),
        (duel(house_rules=[{"wins": "ann", "when": "archers.bob.wounds > 0"}], rounds=2), BOB, F(5, 9)),
    ],
)
def test_the_mean_holds_at_every_table(scenario, fact, mean):
    scenario = fracas.load(scenario)
    assert fracas.odds(scenario, [fact], exact=True).mean(fact) == pytest.approx(float(mean))
    refereed = [fracas.run(scenario, seed=seed).facts[fact] for seed in range(300)]
    assert sum(refereed) / 300 == pytest.approx(mean, abs=4 / math.sqrt(300))
    for trials in 300, 3000:
        sampled = fracas.odds(scenario, [fact], trials=trials, seed=1).mean(fact)
        assert sampled == pytest.approx(mean, abs=4 / math.sqrt(trials))


def test_the_report_names_each_effect_and_shows_every_die():
    scenario = duel(SHOT | {"reroll": [1]}, house_rules=[{"name": "Tailwind", "seat": "ann", "add": 1} | SHOT])
    events = fracas.run(scenario, dice=[1, 4, 2]).events
    assert [event.dice for event in events if event.dice] == [(1,), (4,), (2,)]
    assert "4 +1 Tailwind = 5, needing 5: success [gift: rerolls 1]" in events[2].text


def test_a_reroll_is_offered_once_the_die_is_seen_and_may_be_declined():
    def played(answer):
        game = fracas.Game.create(duel(SHOT | {"reroll": [1, 2, 3, 4, 5, 6], "optional": True}), seed=1)
        assert sum(bool(event.dice) for event in game.story("ann").events) == 1
        game.act("ann", game.pending("ann").id, answer)
        return " ".join(event.text for event in game.story("ann").events)

    assert "rerolling 1d6" in played("yes")
    assert "reroll" not in played("no")


@pytest.mark.parametrize(
    ("example", "rule", "said"),
    [
        ("frigates-at-vesta", {"roll": "evasion", "add": 1}, 'did you mean "EX-34"'),
        ("frigates-at-vesta", {"roll": "EX-23", "add": 1}, "EX-23 has no roll"),
        ("frigates-at-vesta", {"roll": "EX-38", "add": 1, "when": 'range == "clsoe"'}, 'did you mean "close"'),
        ("frigates-at-vesta", {"roll": "EX-38", "add": 1, "when": 'me.status == "cripled"'}, 'mean "crippled"'),
        ("frigates-at-vesta", {"wins": "crew", "when": "me.hits_taken > 0"}, "no piece's own"),
        ("raid-over-ceres", {"wins": "white", "when": 'factory.state == "intcat"'}, 'did you mean "intact"'),
    ],
)
def test_a_house_rule_that_could_never_apply_is_refused(example, rule, said):
    with pytest.raises(fracas.BadInput, match=said):
        fracas.load(example, set={"house_rules": rule})


def test_a_keyword_of_an_opponent_that_is_not_there_is_no_word():
    rule = {"name": "Zeal", "roll": "EX-3", "add": 1, "when": 'other.status != "active"'}
    assert "+1 Zeal" in fracas.run(fracas.load("faulty-system", set={"house_rules": rule}), seed=1).report()


def test_a_house_rule_decides_the_battle():
    rule = {"name": "First blood", "wins": "Ann", "when": "archers.bob.wounds > 0"}
    story = fracas.run(duel(house_rules=[rule], rounds=9), dice=[6, 1])
    assert story.facts["winner"] == "ann"
    assert "First blood" in story.report("text")


def test_a_person_chooses_whether_to_pay_and_the_game_resumes(tmp_path):
    path = tmp_path / "duel.fracas"
    scenario = duel(SURE | {"cost": {"luck": 1}}, ann={"arrows": 2, "luck": 2})
    game = fracas.Game.create(scenario, path, seed=1)
    game.act("ann", game.pending("ann").id, "yes")
    game = fracas.Game.open(path)
    assert "for 1 luck" in game.pending("ann").prompt
    game.act("ann", game.pending("ann").id, "no")
    assert game.story(None).facts["archers.ann.luck"] == 1


def test_a_hidden_pieces_traits_and_statuses_stay_secret():
    def seen_by_bob(*effects, **ann):
        game = fracas.Game.create(duel(*effects, ann={"is_hidden": True} | ann, statuses=status()), seed=1)
        return game.view("bob").to_dict(), [event.text for event in game.story("bob").events], game.story("bob").facts

    assert seen_by_bob({"on": "round", "status": "shaken"}) == seen_by_bob(traits=[])


def test_a_rule_set_that_declares_nothing_takes_changes_to_its_dice():
    def scenario(**rule):
        return {"ruleset": "undeclared", "archers": {"ann": {}, "bob": {}}, "house_rules": [rule]}

    odds = fracas.odds(scenario(roll="AR-1", seat="ann", sides=8), [ANN, BOB], exact=True)
    assert (odds.mean(ANN), odds.mean(BOB)) == pytest.approx((1 / 3, 1 / 2))
    with pytest.raises(fracas.BadInput, match="has no event"):
        fracas.load(scenario(on="hit", inflicts={"wounds": 1}))
    assert not fracas.load(scenario(roll="ar-1", sides=8)).warnings
    unarmed = fracas.load(scenario(roll="AR-1", sides=8), set={"archers.*.arrows": 0})
    assert "may do nothing" in unarmed.warnings[0].cause


@pytest.mark.parametrize(
    ("effect", "key", "said"),
    [
        ({"add": 1}, None, "should have just one of roll"),
        ({"roll": "AR-2", "add": 1}, "roll", 'did you mean "AR-1"'),
        (SHOT, None, "does nothing"),
        (SHOT | {"add": 1, "rounds": 2}, None, "rounds would do nothing"),
        (SHOT | {"dice": 11}, "dice", "at most 10 dice"),
        (SHOT | {"set": 7}, "set", "no face"),
        (SURE | {"seat": "anne"}, "seat", 'did you mean "ann"'),
        (SURE | {"when": "me.wonds > 0"}, "when", 'did you mean "me.wounds"'),
        (SURE | {"when": '"gfit" in other.traits'}, "when", 'did you mean "gift"'),
        (SURE | {"cost": {"lukc": 1}}, "cost", 'did you mean "luck"'),
        ({"on": "hit", "status": "dazed"}, "status", "unknown status"),
    ],
)
def test_a_faulty_effect_is_refused_at_its_field(effect, key, said):
    with pytest.raises(fracas.BadInput) as refusal:
        fracas.load(duel(effect))
    (fault,) = refusal.value.faults
    assert fault.field == ("traits", "gift", "effects", 0, *[key] * bool(key))
    assert said in fault.cause
