import csv
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest
import tomli_w

import fracas
from fracas.analysis.measures import Vocabulary
from fracas.scenarios.loading import battle_of

RAID = "raid-over-ceres"
EXAMPLES = [RAID, "frigates-at-vesta", "fan-council-invasion", "fan-council-spy", "rifle-shot", "ridge-patrol"]
INVASION = {
    "ruleset": "fan-council",
    "order": "invasion",
    "attacker": "davion",
    "defender": "kurita",
    "units": {
        "guards": {"side": "davion", "fp": 72},
        "escort": {"side": "davion", "type": "aero", "fp": 8},
        "garrison": {"side": "kurita", "fp": 9},
        "patrol": {"side": "kurita", "type": "aero", "fp": 6},
    },
}
DIVE = {
    "ruleset": "medium-frontier",
    "phasing": "orange",
    "site": {"size": 6},
    "factory": {"owner": "white"},
    "stacks": {
        "A": {"owner": "orange", "at": "space", "cards": {"mirror": {"mass": 1, "rad_hard": 3}}},
        "B": {
            "owner": "orange",
            "at": "space",
            "fuel": 2.5,
            "cards": {
                "drill": {"mass": 1, "rad_hard": 4, "thrust": 5, "consumption": 4, "supports": ["reactor"]},
                "reactor": {"mass": 1, "rad_hard": 4},
            },
        },
    },
    "combats": {
        "raid": {
            "scripted": True,
            "ram": {"B": "factory"},
            "beams": [{"by": "factory", "at": card} for card in ("reactor", "mirror")],
        }
    },
}


def every_ending(scenario, faces=(), p=1.0):
    """Each way that the dice can fall, with its chance, through `run` alone."""
    try:
        yield fracas.run(scenario, dice=faces).facts, p
    except fracas.BadInput as refusal:
        sides = int(re.search(r"still needs its \d*[dD](\d+)", str(refusal))[1])
        for face in range(1, sides + 1):
            yield from every_ending(scenario, (*faces, face), p / sides)


@pytest.fixture(scope="module")
def endings():
    return list(every_ending(fracas.load(DIVE)))


def test_causes_agree_with_every_fall_of_the_dice_and_each_replays(endings):
    def cause(facts):
        return facts["winner"] != "orange" and ("some cards" if facts["cards.mirror.alive"] else "every card")

    scenario, truth = fracas.load(DIVE), Counter()
    for facts, p in endings:
        truth[cause(facts)] += p
    del truth[False]
    found = fracas.why(scenario, seat="orange", seed=1)
    replayed = {cause(fracas.run(scenario, seed=each.seed).facts): each for each in found.causes}
    assert found.method == "exact"
    assert len(truth) == len(found.causes) > 1
    assert {name: each.estimate.value for name, each in replayed.items()} == pytest.approx(truth)
    assert all(name in each.cause for name, each in replayed.items())
    assert sum(each.share for each in found.causes) == pytest.approx(1)


def test_an_overwhelming_invasion_mostly_fails_before_landing():
    found = fracas.why(INVASION, seat="davion", trials=300, seed=1)
    first = found.causes[0]
    assert (first.cause, first.share > 0.7) == ("beaten before landing", True)
    assert sum(each.estimate.value for each in found.causes) == pytest.approx(1 - found.p("winner", "davion"))
    facts = fracas.run(INVASION, seed=first.seed).facts
    assert (facts["winner"], facts["landed"]) == ("kurita", False)


@pytest.mark.parametrize("name", [*EXAMPLES, "salvage-run"])
def test_run_replays_each_record(name):
    scenario = fracas.load(name)
    for record in fracas.battles(scenario, trials=2, seed=1):
        facts = fracas.run(scenario, seed=record["seed"]).facts
        assert {name: record[name] for name in facts} == facts
        assert record["first"] in (*scenario.seats, *scenario.data.get("units", ()), "none")
        # A keyword that a fact ends with is never refused as a slip.
        for fact in (fact for fact, value in facts.items() if isinstance(value, str)):
            assert Vocabulary.of(battle_of(scenario)).formula(f"{fact}={facts[fact]}").work(facts) is True


@pytest.mark.parametrize("name", ["fan-council-invasion", "salvage-run"])
def test_either_side_may_go_first(name):
    firsts = {record["first"] for record in fracas.battles(name, "winner", trials=4, seed=2)}
    assert len(firsts - {"none"}) > 1


def test_records_come_as_they_are_fought_and_in_one_order():
    endless = list(islice(fracas.battles(DIVE, "winner", trials=10**9, seed=1), 50))
    with ThreadPoolExecutor(3) as pool:
        assert list(fracas.battles(DIVE, "winner", trials=50, seed=1, jobs=pool)) == endless
    kept = list(fracas.battles(DIVE, "winner", given="winner=orange", trials=50, seed=1))
    assert kept == [record for record in endless if record["winner"] == "orange"] != []


def test_the_odds_that_are_printed_are_those_of_the_rows(cli, tmp_path):
    file, asked = tmp_path / "battles.csv", ("odds", RAID, "--trials", 40, "--seed", 1, "--jobs", 1)
    printed = cli(*asked, "--battles", file, "--why", "--json").json()
    rows = list(csv.DictReader(written := file.read_text().splitlines()))
    assert Counter(row["winner"] for row in rows) == {
        o["value"]: round(o["p"] * 40) for o in printed["facts"]["winner"]
    }
    assert {str(cause["seed"]) for cause in printed["why"]} <= {row["seed"] for row in rows}
    assert "--force" in cli(*asked, "--battles", file).err
    assert cli(*asked, "--battles", file, "--force", "--given", "cards_lost.white > 9").status == 2
    assert file.read_text().splitlines() == written


def test_a_name_in_a_row_is_no_formula(cli, tmp_path):
    (scenario := tmp_path / "dive.toml").write_text(tomli_w.dumps(DIVE).replace("white", "=white"))
    cli("odds", scenario, "--trials", 9, "--seed", 1, "--fact", "winner", "--battles", file := tmp_path / "b.csv")
    assert ",'=white" in file.read_text()
    assert ",=white" not in file.read_text()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--battles", "1000"], "--trials"),
        (["--battles", "b.csv", "--exact"], "--exact"),
        (["--fact", "factory.state=destoyed"], 'did you mean "destroyed"'),
        (["--why", "--by-round"], "--by-round"),
        (["--why", "--as", "ornge"], 'did you mean "orange"'),
        (["--set", "worth.drll=2"], 'worth.drll: unknown piece "drll"; did you mean "drill"'),
    ],
)
def test_a_bad_request_is_refused(flags, message, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert message in cli("odds", RAID, *flags).err
    assert not list(tmp_path.iterdir())


def test_the_party_is_lost_with_its_ship():
    gunboat = {"size": "huge", "orders": {"finish": "destroyed"}, "weapons": {"a": "rail-gun", "b": "rail-gun"}}
    skiff = fracas.load("frigates-at-vesta").data["ships"]
    crew = next(ship["crew"] for ship in skiff.values() if "crew" in ship)
    ships = {"gunboat": gunboat, "skiff": {"size": "small", "crew": crew}}
    scenario = fracas.load({"ruleset": "expanse", "range": "close", "rounds": 2, "ships": ships})
    odds = fracas.odds(scenario, [line.fact for line in battle_of(scenario).headlines()], trials=100, seed=1)
    destroyed = odds.p("ships.skiff.status", "destroyed")
    assert 0 < destroyed <= odds.p("ships.skiff.crew_lost", len(crew))
    assert float(re.search(r"whole party about ([\d.]+)%", odds.answer)[1]) >= round(100 * destroyed, 1)
    assert "ships.skiff.crew_taken_out" not in odds.facts


@pytest.mark.parametrize(
    ("name", "rounds"), [("frigates-at-vesta", 1), ("ridge-patrol", 1), ("fan-council-invasion", 1)]
)
def test_an_unfinished_fight_is_called_that(name, rounds):
    odds = fracas.odds(fracas.load(name, set={"rounds": rounds}), ["winner", "result"], trials=20, seed=1)
    assert odds.p("result", "unfinished") == odds.p("winner", "none") > 0
    assert "unfinished" in odds.to_dict()["answer"]
    assert "none" not in odds.report()


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_game_answers_its_usual_question_and_has_a_goal(name):
    battle = battle_of(scenario := fracas.load(name))
    odds = fracas.odds(scenario, [line.fact for line in battle.headlines()], trials=4, seed=1)
    assert odds.answer.startswith(f"Here {battle.stakes().answer()[0].before}")
    for side in battle.stakes().sides:
        assert Vocabulary.of(battle).measure(battle.stakes().goal_of(side)).names


def test_advantage_adds_up_what_each_side_loses(endings):
    scenario = fracas.load(DIVE, set={"worth.drill": 4, "worth.Factory": 10, "worth.infamy": 2})
    truth = sum(
        p * (10 * (f["factory.state"] == "destroyed") - 4 * (not f["cards.drill.alive"]))
        - p
        * (
            (not f["cards.reactor.alive"])
            + (not f["cards.mirror.alive"])
            + 2 * (f["infamy.orange"] - f["infamy.white"])
        )
        for f, p in endings
    )
    odds = fracas.odds(scenario, ["advantage.*", "worth_lost.white", "factory.state"])
    assert (odds.mean("advantage.orange"), odds.mean("advantage.white")) == pytest.approx((truth, -truth))
    assert odds.mean("worth_lost.white") == pytest.approx(10 * odds.p("factory.state", "destroyed"))


def test_whether_to_attack_turns_on_what_things_are_worth():
    cheap, dear = (fracas.advise(fracas.load(DIVE, set={"worth.factory": n}), attack=True) for n in (1, 100))
    assert (cheap.goal, cheap.answer, dear.answer) == ("advantage.orange", "no", "yes")
    assert {choice.answer: choice.estimate.value for choice in dear.choices}["no"] == 0
    assert dear.comparison in dear.report("markdown").replace("\\", "")


def test_a_fight_is_set_beside_no_fight():
    verdicts = [fracas.advise(INVASION, attack=True, seat=seat, trials=30, seed=1) for seat in (None, "kurita")]
    assert [(each.seat, each.answer) for each in verdicts] == [("davion", "yes"), ("kurita", "no")]
    peace = verdicts[0].choices[1]
    assert (peace.estimate.low, peace.estimate.high, peace.trials) == (0, 0, None)


def test_a_seats_totals_leave_out_what_it_cannot_see():
    seen = fracas.odds("ridge-patrol", "worth_lost.swarm", seat="marines", trials=4, seed=1)
    assert (
        seen.mean("worth_lost.swarm")
        == 0
        < fracas.odds("ridge-patrol", "worth_lost.swarm", trials=4, seed=1).mean("worth_lost.swarm")
    )
    with pytest.raises(fracas.BadInput, match="unknown fact"):
        fracas.odds("ridge-patrol", "cause.marines", seat="marines")


@pytest.mark.parametrize("name", ["airlock-duel", "fan-council-battle"])
def test_seeing_every_enemy_does_not_tell_a_seat_that_there_are_no_more(name):
    scenario = fracas.load(name)
    game = fracas.Game.create(scenario, players=dict.fromkeys(scenario.seats, "computer"), seed=1)
    first, second = scenario.seats
    assert "overcome" not in fracas.odds(game, seat=second).answer
    assert fracas.odds(game, f"cause.{first}").facts
    with pytest.raises(fracas.BadInput, match="unknown fact"):
        fracas.odds(game, f"cause.{first}", seat=second)


def test_worth_goes_on_with_the_survivors():
    scenario = fracas.load(RAID, set={"worth.laser": 2, "worth.sail": 3})
    game = fracas.Game.create(scenario, players=dict.fromkeys(scenario.seats, "computer"), seed=1)
    left = {
        card: worth for card, worth in scenario.data["worth"].items() if game.story(None).facts[f"cards.{card}.alive"]
    }
    assert game.sequel().data["worth"] == left == {"laser": 2}
