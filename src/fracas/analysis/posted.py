"""Finds a battle's dice among the rolls of a forum thread."""

from fracas.engine.posted import PostedDice
from fracas.engine.referee import Referee
from fracas.errors import Fault
from fracas.files.forum_rolls import read_forum_rolls
from fracas.scenarios.loading import Scenario, battle_of


def posted_faces(scenario: Scenario, thread: bytes, file: str) -> tuple[list[int], list[Fault]]:
    """The faces as `run` takes them, and warnings, with one for each roll that the battle has no use for."""
    rolls, warnings = read_forum_rolls(thread, file)
    battle, dice = battle_of(scenario), PostedDice(rolls)
    battle.fight(Referee(battle, dice))
    return dice.used, warnings + [Fault(f"the roll {roll} is not used", file=file) for roll in dice.unused]
