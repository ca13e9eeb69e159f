from random import Random

import pytest

import fracas
from fracas import engine as e
from fracas.advice.best_play.minimax import Solver, maximin
from fracas.advice.best_play.tree import Tree, Wanted
from fracas.advice.playouts import open_choices
from fracas.analysis.budget import Budget
from fracas.analysis.measures import Vocabulary
from fracas.engine.dice import chances
from fracas.engine.moments import Moment
from fracas.engine.referee import SingleBoard
from fracas.scenarios.loading import battle_of


class Unscripted(Exception):
    pass


class Scripted(SingleBoard):
    def __init__(self, battle, script):
        super().__init__(battle)
        self.script = list(script)

    def roll(self, roll, rule, seat, what, /, **fields):
        if not self.script:
            raise Unscripted(None, chances(roll))
        return self.script.pop(0)

    def decide(self, decision):
        if not self.script:
            raise Unscripted(decision.seat, list(open_choices(decision, None).values()))
        return self.script.pop(0)


def brute_force(battle, side, worth, script=()):
    """Fights every battle that can be from its start, with no merging and no pruning."""
    try:
        battle.fight(table := Scripted(battle, script))
    except Unscripted as fork:
        seat, branches = fork.args
        if seat is None:
            return sum(p * brute_force(battle, side, worth, (*script, reading)) for reading, p in branches)
        return (max if seat == side else min)(brute_force(battle, side, worth, (*script, each)) for each in branches)
    return worth(table)


def pick(t, seat, among):
    return t.decide(e.Decision("T-1", seat, "Which?", lambda: among, lambda: among[0]))


@e.rule()
def stumble(t, place, sides):
    return (place + t.roll(e.Total(e.Dice(1, sides)), "T-2", None, "")) % 7


@e.step()
def take_turn(t, place, seat):
    t[place] = (t[place] * 2 + pick(t, seat, (0, 1, 3))) % 7
    if t[place] % 3 == 0:
        t[place] = t.each(stumble, t[place], (2,) * (1 + t[place] // 6))


class Game(e.Battle):
    seats = ("us", "them")

    def __init__(self, play):
        self.state, self.play = e.State(), play
        self.place = self.state.part("place", 1)

    def fight(self, t):
        self.play(t, self.place)

    def facts(self):
        return {}

    def view(self, p, seat):
        return ()

    def solved(self, worth, wanted=None):
        solver = Solver(Tree(self, None, (), Budget(20_000), wanted), "us", lambda p: [worth(p)])
        return solver, solver.tree.root(Moment.start(self.state))


@pytest.mark.parametrize("seed", range(12))
def test_best_play_agrees_with_brute_force(seed):
    random = Random(seed)
    turns, prizes = random.choices(Game.seats, k=3), [random.randint(0, 5) for _ in range(7)]

    def play(t, place):
        take_turn(t, place, "us")
        remembered = t[place] % 2  # Two battles with equal parts are not alike if a step remembers otherwise.
        for seat in turns:
            take_turn(t, place, seat)
        t[place] = (t[place] + remembered) % 7

    game = Game(play)

    def worth(p):
        return prizes[p[game.place]]

    solver, root = game.solved(worth, Wanted("T-1", "us", ("0", "1", "3")))
    endings = solver.endings(root)
    assert sum(endings.values()) == pytest.approx(1)
    assert sum(p * prizes[node.values[0]] for node, p in endings.items()) == pytest.approx(
        brute_force(game, "us", worth)
    )
    for answer, (figures, _, _) in solver.by_answer(root).items():
        assert figures[0] == pytest.approx(brute_force(game, "us", worth, (int(answer),)))


def test_equal_positions_are_solved_once():
    game = Game(lambda t, place: [take_turn(t, place, seat) for seat in Game.seats * 8])
    solver, root = game.solved(lambda p: p[game.place])
    assert sum(solver.endings(root).values()) == pytest.approx(1)


@pytest.mark.parametrize("order", [("us", "them"), ("them", "us")])
def test_choices_made_at_once_are_mixed_and_neither_side_sees_the_others(order):
    def play(t, place):
        hands = dict(zip(order, t.together(lambda seat: pick(t, seat, (1, 2)), order), strict=True))
        t[place] = hands["us"] if hands["us"] == hands["them"] else 0

    game = Game(play)
    solver, root = game.solved(lambda p: p[game.place], Wanted("T-1", "us", ("1", "2")))
    found = solver.by_answer(root)
    assert [found[answer][0][0] for answer in "12"] == pytest.approx([2 / 3, 2 / 3])
    assert [found[answer][1] for answer in "12"] == pytest.approx([2 / 3, 1 / 3])
    assert {node.values[0]: p for node, p in solver.endings(root).items()} == pytest.approx(
        {0: 4 / 9, 1: 4 / 9, 2: 1 / 9}
    )


def test_no_answer_beats_a_mix():
    random = Random(1)
    for _ in range(50):
        rows = [[random.randint(-3, 3) for _ in range(4)] for _ in range(random.randint(1, 5))]
        columns = list(zip(*rows, strict=True))
        ours, theirs = maximin(rows), maximin([[-payoff for payoff in column] for column in columns])
        at_least = min(sum(map(float.__mul__, ours, column)) for column in columns)
        assert at_least == pytest.approx(max(sum(map(float.__mul__, theirs, row)) for row in rows), abs=1e-9)


def test_endless_luck_is_followed_until_it_no_longer_counts():
    def play(t, place):
        t[place] = t.repeat(lambda t, _: t.roll(e.Total(e.Dice(1, 3)), "T-2", None, ""), 3, lambda face: face < 3)

    game = Game(play)
    solver, root = game.solved(lambda p: p[game.place])
    assert list(solver.endings(root).values()) == pytest.approx([0.5, 0.5], abs=1e-10)


@pytest.mark.parametrize("worth", [0.5, 4, 20])
def test_a_real_fight_is_solved_as_by_brute_force(worth):
    gun = {"rad_hard": 3, "raygun": True}
    stacks = {
        "gunship": {"owner": "red", "cards": {"laser": gun}},
        "boat": {"owner": "green", "cards": {"maser": gun, "hull": {"rad_hard": 2}}},
    }
    scenario = fracas.load({"ruleset": "medium-frontier", "phasing": "red", "stacks": stacks, "worth": {"hull": worth}})
    battle = battle_of(scenario)
    best = fracas.odds(scenario, "advantage.red", best_play=True).mean("advantage.red")
    assert best == pytest.approx(brute_force(battle, "red", Vocabulary.of(battle).fact("advantage.red")))


def test_with_everything_ordered_best_play_is_the_plain_odds(cli):
    found = cli("odds", "raid-over-ceres", "--best-play", "--fact", "winner", "--json").json()
    assert {each["value"]: each["p"] for each in found["facts"]["winner"]}["orange"] == pytest.approx(15 / 128)


@pytest.mark.parametrize(
    ("name", "message"),
    [("taking-a-prize", "too many ways"), ("airlock-duel", "secret"), ("claim-jump-on-hygiea", "two sides")],
)
def test_what_cannot_be_solved_is_refused(name, message):
    with pytest.raises(fracas.BadInput, match=message):
        fracas.odds(name, best_play=True)


# Only a missile can hurt the refinery, and doctrine does not think it worth the drill.
DRILL = {
    "ruleset": "medium-frontier",
    "phasing": "red",
    "stacks": {
        "miner": {
            "owner": "red",
            "fuel": 4,
            "cards": {
                "drill": {"mass": 1, "rad_hard": 6, "thrust": 5, "consumption": 4},
                "crew": {"mass": 1, "rad_hard": 4, "crew": True},
            },
        },
        "barge": {"owner": "green", "cards": {"refinery": {"mass": 3, "rad_hard": 7}}},
    },
}


@pytest.mark.parametrize("play", ["best", "doctrine"])
def test_advice_finds_a_plan_of_several_steps(play, monkeypatch):
    if play == "doctrine":
        monkeypatch.setattr("fracas.advice.search.solved_scores", lambda *arguments: None)
    assert fracas.odds(DRILL, "winner").p("winner", "red") == 0
    advice = fracas.advise(DRILL, goal="winner=red", trials=100, seed=1)
    assert (advice.play, advice.answer) == (play, "split drill fuel 3")
    assert any(step.startswith("Ram barge") for step in advice.steps)
    assert advice.choices[0].estimate.low > 0.1
    assert advice.plan == advice.to_dict()["plan"]
    assert all(word in advice.plan for word in ("drill", "ram barge", "wins", "crew"))
    assert "Plan: split off" in advice.report()


def test_medium_frontiers_expert_does_not_buy_a_card_with_infamy():
    stacks = {
        "barge": {"owner": "red", "cards": {"ore": {"rad_hard": 3, "mass": 3}}},
        "gunship": {"owner": "green", "cards": {"laser": {"rad_hard": 3, "raygun": True}}},
    }
    fight = {"ruleset": "medium-frontier", "phasing": "red", "stacks": stacks}
    standard, expert, best = (
        fracas.odds(fight | {"doctrines": {"green": name}}, "advantage.green", best_play=is_best).mean(
            "advantage.green"
        )
        for name, is_best in (("standard", False), ("expert", False), ("standard", True))
    )
    assert standard < expert == pytest.approx(best)
