"""The sequence of play on a table."""

from fracas.engine import Board, Narrator, narration, step
from fracas.rulesets.infinite_frontiers.rules.game import Game
from fracas.rulesets.infinite_frontiers.rules.initiative import next_to_act, roll_initiative
from fracas.rulesets.infinite_frontiers.rules.losing_player import assess_losing_player
from fracas.rulesets.infinite_frontiers.rules.mission import score_held_objectives
from fracas.rulesets.infinite_frontiers.rules.squads import introduce_squads, rebuild_squad
from fracas.rulesets.infinite_frontiers.rules.turns import forget_the_turn, take_turn


def play_round(t: Board, game: Game, number: int) -> bool:
    """Says whether the game is over."""
    t.heading("IF-1", "Round {number}", number=number)
    _begin_round(t, game, number)
    if not game.is_won(t):
        roll_initiative(t, game)
        while _play_a_turn(t, game):
            pass
    if game.is_won(t):
        return True
    _end_round(t, game)
    return t.end_round()


def _begin_round(t: Board, game: Game, number: int) -> None:
    """IF-R25: damage that comes with the round counts for morale as a turn of its own."""
    t[game.round], t[game.traces] = number, ()
    if number == 1:
        introduce_squads(t, game)
    t.begin_round(number)
    if game.has_effects:
        forget_the_turn(t, game)


@step("IF-7", "IF-12")
def _play_a_turn(t: Board, game: Game) -> bool:
    """Says whether the round goes on."""
    if not (head := next_to_act(t, game)):
        return False
    take_turn(t, game, head)
    if game.is_won(t):
        return False
    assess_losing_player(t, game)
    return True


@step("IF-25", "IF-26")
def _end_round(t: Board, game: Game) -> None:
    t.subheading("IF-26", "End of the round")
    for unit in game.units.values():
        t[unit.ap], t[unit.fell_this_round] = 0, False
    for side in game.sides.values():
        t[side.bonuses_this_round] = 0
    for unit in game.units.values():
        if unit.squad:
            rebuild_squad(t, game, unit)
    score_held_objectives(t, game)
    _tell_scores(t, game)


@narration
def _tell_scores(t: Narrator, game: Game) -> None:
    t.tell("IF-R21", "VP: {scores}", scores=[f"{name} {t[side.vp]}" for name, side in game.sides.items()])
