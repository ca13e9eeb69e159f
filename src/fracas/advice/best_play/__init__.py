"""Odds and advice in a battle that is small enough to be solved."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from fracas.advice.best_play.minimax import Figures, Play, Solver, likeliest
from fracas.advice.best_play.tree import Tree, Wanted
from fracas.advice.game_odds import rest_of_game
from fracas.advice.goals import Ending, Goal
from fracas.advice.plans import first_few, step_in_words
from fracas.advice.scores import Scores
from fracas.advice.situation import Situation
from fracas.analysis.budget import NEGLIGIBLE, Budget, OverBudget, Progress
from fracas.analysis.inquiry import Reading, Weights, inquire
from fracas.analysis.results import Odds, kept_weight, weighed
from fracas.engine import Position
from fracas.engine.state import Snapshot, tallies_read_by
from fracas.errors import BadInput, TooLarge

#: The branches of rolls and decisions that `--best-play` may follow.
MOST_BRANCHES = 200_000

_TOO_LARGE = (
    "this battle can go too many ways to be solved for best play. Try fewer pieces or rounds (--set rounds=1), "
    "give orders for some decisions, or leave out --best-play and have the experts fight it ([doctrines])"
)
_TOO_SECRET = "best play cannot be worked out where even who fights is secret; leave out --best-play"
_TOO_MANY = "best play needs two sides; with more, --as SEAT gives that seat's odds if all the others unite against it"


def best_play_odds(
    situation: Situation, facts: Iterable[str] | None, given: Iterable[str], progress: Progress | None
) -> Odds:
    battle, seat = situation.battle, situation.seat
    if not all(
        Situation(situation.standpoint, viewer).certain for viewer in (battle.seats if seat is None else [seat])
    ):
        raise BadInput(_TOO_SECRET)
    aim = _aims(situation)
    side = next(iter(aim))
    inquiry = inquire(rest_of_game(situation), facts, given)._replace(answers=True)
    readings, weights = inquiry.readings(), Weights()
    aims = [(situation.vocabulary.formula(text), 1 if whose == side else -1) for whose, text in aim.items()]

    def figures(p: Position) -> Figures:
        return [sum(sign * float(formula.read(situation.facts, p)) for formula, sign in aims)]

    solver = _solver(situation, side, figures, Budget(MOST_BRANCHES, progress=progress), readings.values())
    try:
        assert situation.certain
        endings = solver.endings(solver.tree.root(situation.certain))
    except (OverBudget, RecursionError):
        raise TooLarge(_TOO_LARGE) from None
    for name, reading in readings.items():
        total = weights[name] = {}
        for node, chance in endings.items():
            key = type(value := reading(Snapshot(node.values))), value
            total[key] = total.get(key, 0) + chance
    found, left_out = weighed(inquiry, weights, None), 1 - sum(endings.values())
    known = (
        f"as {seat or 'a spectator'} knows it"
        if seat is not None
        else "with nothing hidden but choices that are made at once"
    )
    return replace(
        found,
        unresolved=min(1.0, left_out / kept_weight(weights)) if left_out > NEGLIGIBLE / 10 else 0.0,
        _remark=f"Both sides play their best for {' against '.join(aim.values())}, {known}. {found._remark}".strip(),
    )


def _aims(situation: Situation) -> dict[str, str]:
    """The goal of each of two sides, with the seat's first. Among more, only the seat's counts."""
    stakes, seat = situation.battle.stakes(), situation.seat
    sides = sorted(stakes.sides, key=lambda side: not (seat and side == situation.battle.side_of(seat)))
    if len(sides) > 2 and not seat:
        raise BadInput(_TOO_MANY)
    return {side: stakes.goal_of(side) for side in sides[: 1 if sides[2:] else 2]}


def _solver(
    situation: Situation,
    side: str,
    figures: Callable[[Position], Figures],
    budget: Budget,
    readings: Iterable[Reading] = (),
    wanted: Wanted | None = None,
) -> Solver:
    tallies = {tally for reading in (figures, *readings) for tally in tallies_read_by(reading)}
    return Solver(Tree(situation.battle, situation.seat, tallies, budget, wanted), side, figures)


def solved_scores(situation: Situation, answers: Sequence[str], goal: Goal, work: float) -> Mapping[str, Scores] | None:
    """What each answer is sure of, however well the others play against the goal."""
    if not (situation.certain and (pending := situation.standpoint.pending)):
        return None

    def figures(p: Position) -> Figures:
        ending = goal.ending(situation.facts, p)
        return goal.direction * ending.result, *ending

    solver = _solver(situation, goal.side, figures, Budget(work), wanted=Wanted(*pending, answers))
    if goal.is_chance:
        solver.limits = min(0, goal.direction), max(0, goal.direction)
    try:
        solved = solver.by_answer(solver.tree.root(situation.certain))
    except (OverBudget, RecursionError):
        return None
    return {
        answer: Scores([Ending(*found[1:-1])], exact=True, steps=first_few(_steps(solver, play)), share=share)
        for answer, (found, share, play) in solved.items()
    }


def _steps(solver: Solver, play: Play | None) -> Iterator[str]:
    """What the seat goes on to do before the first roll, if the others answer their best."""
    wanted = solver.tree.wanted
    while play and wanted:
        for node, branch in play.picks:
            if node.seat == wanted.seat and not node.is_wanted:
                yield step_in_words(solver.tree.decision_at(node), node.answers[branch], is_usual=not branch)
        play = likeliest(solver.played[play.leads_to]) if play.leads_to in solver.played else None
