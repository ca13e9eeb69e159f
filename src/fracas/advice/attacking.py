"""Sets attacking beside not attacking, where the rules have no such decision: the fight against no fight at all."""

from collections.abc import Mapping

from fracas.advice.goals import Goal, Scores
from fracas.advice.outlook import Outlook
from fracas.advice.ranking import scores
from fracas.analysis.workers import Jobs
from fracas.games.questions import Option, Question

FIGHT, HOLD = "yes", "no"


def whether_to_fight(seat: str) -> Question:
    options = Option(answer=FIGHT, label="Attack"), Option(answer=HOLD, label="Do not attack")
    return Question(
        id=1, seat=seat, kind="decision", rule="", prompt="Do you attack?", options=options, default=FIGHT, decline=HOLD
    )


def fight_and_peace(outlook: Outlook, goal: Goal, seed: int, trials: int | None, jobs: Jobs) -> Mapping[str, Scores]:
    """Without a fight, everything stays as it starts."""
    fight = scores(outlook, [FIGHT], FIGHT, goal, seed, trials, jobs)[FIGHT]
    peace, battles = goal.reader(outlook)(outlook.facts, outlook.bookmark.moment), len(fight.endings)
    return {FIGHT: fight, HOLD: fight._replace(endings=[peace._replace(defeat=0)] * battles, is_fixed=True)}
