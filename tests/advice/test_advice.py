from random import Random

import pytest

import fracas
from fracas.advice import search
from fracas.advice.decisions import decision_in, experts_choice
from fracas.advice.goals import Ending
from fracas.advice.plans import steps_of
from fracas.advice.scores import Scores, verdict_on

# Red may fire its one laser at a soft hull or a hard plate. Green has nothing to answer with.
STANDOFF = {
    "ruleset": "medium-frontier",
    "phasing": "red",
    "stacks": {
        "gunship": {"owner": "red", "cards": {"laser": {"rad_hard": 4, "raygun": True}}},
        "boat": {"owner": "green", "cards": {"hull": {"rad_hard": 2}, "plate": {"rad_hard": 5}}},
    },
}
KILL = "cards_lost.green>=1"


def at_the_beams():
    game = fracas.Game.create(STANDOFF, players={"green": "computer"}, seed=1)
    while "hull" not in str((question := game.pending("red")).options):
        game.act("red", question.id, question.default)
    return game


def aimed_at(advice, card):
    return next(choice for choice in advice.choices if card in choice.answer)


def test_small_decisions_are_weighed_exactly():
    advice = fracas.advise(at_the_beams(), goal=KILL)
    assert (advice.method, advice.play, advice.seat) == ("exact", "best", "red")
    assert advice.choices[0] == aimed_at(advice, "hull")
    assert [aimed_at(advice, card).estimate.value for card in ("hull", "plate")] == pytest.approx([4 / 6, 1 / 6])
    assert not aimed_at(advice, "plate").too_close_to_call


def test_least_turns_the_ranking_round():
    advice = fracas.advise(at_the_beams(), goal="cards_lost.green", least=True)
    assert advice.choices[0].estimate.value == 0
    assert advice.choices[-1] == aimed_at(advice, "hull")
    assert advice.answer == advice.choices[0].answer
    assert "Mean of cards_lost.green, least first" in advice.report()


def test_a_fight_that_is_not_solved_may_still_have_exact_odds_by_doctrine(monkeypatch):
    monkeypatch.setattr("fracas.advice.search.MOST_BRANCHES", 0.1)
    advice = fracas.advise(at_the_beams(), goal=KILL)
    assert (advice.method, advice.play) == ("exact", "doctrine")
    assert aimed_at(advice, "hull").estimate.value == pytest.approx(4 / 6)


@pytest.fixture
def never_exact(monkeypatch):
    monkeypatch.setattr("fracas.advice.search._in_time", lambda *arguments: None)


def test_rollouts_agree_with_the_exact_figures_and_drop_clear_losers(never_exact, monkeypatch):
    monkeypatch.setattr(search, "_takes_no_luck", lambda *arguments: False)  # So that passing is sampled too.
    advice = fracas.advise(at_the_beams(), goal=KILL, trials=400, seed=1)
    best = advice.choices[0]
    assert (advice.method, best, best.trials) == ("simulated", aimed_at(advice, "hull"), 400)
    assert best.estimate.low < 4 / 6 < best.estimate.high
    assert not any(choice.too_close_to_call for choice in advice.choices)
    assert advice.choices[-1].trials < 100
    assert fracas.advise(at_the_beams(), goal=KILL, trials=400, seed=1, jobs=2) == advice


def test_too_few_rollouts_are_too_close_to_call(never_exact):
    advice = fracas.advise(at_the_beams(), goal=KILL, trials=2, seed=1)
    assert all(choice.too_close_to_call for choice in advice.choices)
    assert "too close to call" in advice.report()


def test_with_no_time_the_advice_is_doctrines_and_says_so(never_exact):
    advice = fracas.advise(game := at_the_beams(), seconds=1e-9)
    assert advice.answer == game.pending("red").default
    assert "no time" in advice.report()


def test_a_long_fight_is_judged_by_the_experts_estimate_only_against_the_clock(monkeypatch):
    monkeypatch.setattr(search, "_QUESTIONS_PER_SECOND", 1)
    monkeypatch.setattr(search, "_SHORT_BATTLE", 10)
    seat = fracas.load("taking-a-prize").seats[0]
    asked = {"seat": seat, "goal": f"winner={seat}", "trials": 2, "seed": 1}
    judged = fracas.advise("taking-a-prize", seconds=600, **asked)
    assert (judged.play, judged.grounds) == ("evaluation", "cannot-tell")
    assert judged.choices[0].estimate.value not in (0, 0.5, 1)
    assert fracas.advise("taking-a-prize", **asked).play == "doctrine"


def race(chances, trials, random):
    """The verdict and the intervals, for choices with these true chances. The first is the default."""
    true = {str(place): chance for place, chance in enumerate(chances)}
    field = {answer: Scores([]) for answer in true}

    def run(task):
        return [[Ending(random.random() < true[answer], False) for answer in task[1]] for _ in task[0]]

    search.race(run, field, "0", 1, trials, 1)
    intervals = {answer: found.estimate(True, len(field)) for answer, found in field.items()}
    return verdict_on(field, "0"), all(e.low <= true[a] <= e.high for a, e in intervals.items())


@pytest.mark.parametrize(("choices", "trials"), [(2, 60), (12, 15), (12, 60)])
def test_among_equal_choices_luck_seldom_overrules_doctrine_or_escapes_the_intervals(choices, trials):
    random = Random(1)
    races = [race([0.66] * choices, trials, random) for _ in range(200)]
    assert sum(found.answer != "0" for found, _ in races) <= 8
    assert sum(found.grounds == "cannot-tell" for found, _ in races) >= 185
    assert sum(all_hold for _, all_hold in races) >= 183


def test_a_choice_that_is_better_is_found_among_many():
    random = Random(1)
    assert sum(race([0.4] * 11 + [0.65], 200, random)[0].answer == "11" for _ in range(20)) >= 18


@pytest.mark.parametrize("exactly", [True, False])
def test_an_attack_that_cannot_win_is_not_advised(exactly, request):
    if not exactly:
        request.getfixturevalue("never_exact")
    hard = {"stacks.boat.cards.hull.rad_hard": 30, "stacks.boat.cards.plate.rad_hard": 30}
    game = fracas.Game.create(fracas.load(STANDOFF, set=hard), players={"green": "computer"}, seed=1)
    advice = fracas.advise(game, goal="winner=red", trials=None if exactly else 20, seed=1)
    assert game.pending("red").default == "yes"
    assert (advice.answer, advice.grounds, advice.choices[0].answer) == ("no", "nothing-to-gain", "no")


def test_between_equal_chances_the_one_that_risks_less_is_advised():
    scored = {"a": Scores([Ending(0.2, defeat=0.7)], exact=True), "b": Scores([Ending(0.2, defeat=0.1)], exact=True)}
    found = verdict_on(scored, "a")
    assert (found.answer, found.grounds) == ("b", "safer")


def test_a_seat_that_is_not_a_side_is_shown_its_sides_chance():
    advice = fracas.advise("hold-the-plaza", seat="sniper", trials=2, seed=1)
    assert advice.goal == "winner=militia"
    assert "2 battles, advised, the expert's choice" in " ".join(advice.report("markdown").split())
    assert advice.reason == advice.to_dict()["reason"]
    assert advice.reason.startswith("It is the expert's choice")
    assert fracas.sweep("hold-the-plaza", {"rounds": [1]}, trials=1).measures.count("winner=sniper") == 0


def test_advice_on_a_scenario_weighs_how_to_split_stacks(cli):
    advice = cli("advise", "trouble-at-vesta", "--trials", 8, "--seed", 1, "--jobs", 1, "--json").json()
    assert advice["rule"] == "MF-19"
    assert sum(choice["answer"].startswith("split") for choice in advice["choices"]) > 1


def test_the_advisor_plays_a_seat_to_the_end():
    game = fracas.Game.create(STANDOFF, players={"red": "advisor", "green": "computer"}, advisor=fracas.advisor, seed=1)
    assert game.over


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"seat": "green"}, "green has no decision to take: the game is waiting for red"),
        ({"goal": "cards_lost.gren"}, 'did you mean "cards_lost.green"'),
        ({"goal": "winner"}, "is a word"),
        ({"seconds": 0}, "seconds"),
    ],
)
def test_a_bad_request_is_refused(arguments, message):
    with pytest.raises(fracas.BadInput, match=message):
        fracas.advise(at_the_beams(), **arguments)


def test_a_games_odds_start_from_where_it_stands():
    game = fracas.Game.create(
        "raid-over-ceres", players={"orange": "computer", "white": "computer"}, typed_dice=["orange", "white"]
    )
    assert fracas.odds(game, "winner").p("winner", "orange") == pytest.approx(15 / 128)
    for face in "3544":
        (seat,) = game.waiting_for
        game.act(seat, game.pending(seat).id, face)
    # The missile is down to a mass of 1, and needs an 8.
    assert fracas.odds(game, "winner").p("winner", "orange") == pytest.approx(1 / 8)
    assert fracas.odds(game, "winner", trials=800, seed=1).p("winner", "orange") == pytest.approx(1 / 8, abs=0.04)
    assert fracas.odds(game, "winner", given="factory.state=destroyed").p("winner", "orange") == 1


def test_odds_move_round_by_round_to_the_result(cli, tmp_path):
    story = cli("run", "taking-a-prize", "--seed", 1, "--save", tmp_path / "g.fracas", "--json").json()
    moved = cli(
        "odds", tmp_path / "g.fracas", "--by-round", "--trials", 20, "--fact", "rounds", "--jobs", 1, "--json"
    ).json()
    rounds = story["facts"]["rounds"]
    assert [point["values"]["when"] for point in moved["points"]] == [
        *(f"Round {n + 1}" for n in range(rounds)),
        "The end",
    ]
    assert moved["points"][-1]["estimates"]["rounds"]["value"] == rounds


def test_a_seat_cannot_ask_about_what_it_does_not_know():
    game = fracas.Game.create("ridge-patrol", seed=1)
    seat = game.seats[0]
    hidden = min(game.view(None).facts.keys() - game.view(seat).facts.keys() - {"winner"})
    assert hidden not in fracas.odds(game, seat=seat, trials=1).facts
    with pytest.raises(fracas.BadInput, match="unknown fact") as refusal:
        fracas.odds(game, hidden, seat=seat)
    assert str(refusal.value).count(f'"{hidden}"') == 1


def test_a_choice_that_rolls_no_dice_has_no_interval(never_exact):
    advice = fracas.advise("raid-over-ceres", attack=True, trials=20, seed=1)
    ahead, held = (next(each for each in advice.choices if each.answer == answer) for answer in ("yes", "no"))
    assert (held.estimate.low, held.estimate.high, held.trials) == (0, 0, None)
    assert ahead.estimate.low < ahead.estimate.high


def test_advice_on_attacking_does_not_foresee_a_recorded_megamek_game():
    def going_ahead(lost):
        trial = fracas.load("fan-council-trial", set={"games": [{"lost": lost}]})
        return fracas.advise(trial, attack=True, trials=20, seed=1).to_records()

    assert going_ahead({"wolf": 0, "falcon": 90}) == going_ahead({"wolf": 90, "falcon": 0})


def test_a_plan_does_not_go_on_and_on_with_what_doctrine_would_do_anyway():
    game = fracas.Game.create("kessler-outpost", players={"marines": "computer"}, seed=1)
    for _ in range(6):
        question = game.pending("raiders")
        game.act("raiders", question.id, question.default)
    situation, _ = decision_in(game, "raiders", 1, attack=False)
    steps = steps_of(situation, (experts_choice(situation).answer,))
    assert steps and len(set(steps)) == len(steps) and len("".join(steps)) <= 120
