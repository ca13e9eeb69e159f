"""The sequence of play on a table."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from fracas.engine import Battle, Block, Board, Fact, Headline, Position, State, step, too_few_sides
from fracas.rulesets.infinite_frontiers import facts, sheets, view
from fracas.rulesets.infinite_frontiers.drawing import draw
from fracas.rulesets.infinite_frontiers.forces import Forces
from fracas.rulesets.infinite_frontiers.game import Game
from fracas.rulesets.infinite_frontiers.initiative import next_to_act, roll_initiative
from fracas.rulesets.infinite_frontiers.losing_player import assess_losing_player
from fracas.rulesets.infinite_frontiers.mission import decide_on_points, score_held_objectives
from fracas.rulesets.infinite_frontiers.regrouping import places_after
from fracas.rulesets.infinite_frontiers.squads import formed_up, introduce_squads, rebuild_squad
from fracas.rulesets.infinite_frontiers.survivors import living, survivors
from fracas.rulesets.infinite_frontiers.turns import take_turn


class Skirmish(Battle):
    def __init__(self, state: State, game: Game, forces: Forces) -> None:
        self.state, self.game, self._forces = state, game, forces
        self.seats = tuple(game.sides)

    def fight(self, t: Board) -> None:
        game = self.game
        for number in range(1, game.rounds + 1):
            t.heading("IF-1", "Round {number}", number=number)
            t[game.round], t[game.traces] = number, ()
            if number == 1:
                introduce_squads(t, game)
            roll_initiative(t, game)
            while _play_a_turn(t, game):
                pass
            if not game.is_won(t):
                _end_round(t, game)
            t.show("IF-R22", lambda: draw(t, game, f"The table after round {t[game.round]}"))
            if game.is_won(t):
                return
        decide_on_points(t, game)

    def facts(self) -> Mapping[str, Fact]:
        return facts.on_a_table(self.game, self._forces.weapons.values())

    def implied(self) -> Mapping[str, object]:
        return self._forces.statistics()

    def headlines(self) -> Sequence[Headline]:
        headlines = [Headline("winner", "Winner")]
        for side in self.seats:
            headlines += [
                Headline(f"sides.{side}.vp", f"VP of {side}"),
                Headline(f"sides.{side}.units", f"{side} left"),
            ]
        return headlines + [Headline(f"objectives.{name}.holder", f"Who has {name}") for name in self.game.objectives]

    def known_facts(self, p: Position, seat: str) -> Iterable[str]:
        return self.facts()

    def view(self, p: Position, seat: str | None) -> Sequence[Block]:
        units = self.game.units.values()
        return [*view.situation(p, self.game), *sheets.skills(units), *sheets.weapons(units)]

    def summary(self, p: Position, seat: str | None) -> Sequence[Block]:
        return view.result(p, self.game)

    def survivors(self, p: Position) -> dict[str, Any]:
        data, places = survivors(p, self._forces), places_after(p, self.game)
        for unit in living(p, self._forces):
            squad = [follower.name for follower in formed_up(p, self.game, unit)]
            data["units"][unit.name] |= {"at": list(places[unit.name]), "squad": squad}
        for name, objective in self.game.objectives.items():
            data["objectives"][name]["at"] = list(self.game.marker(p, objective)[:2])
        return data

    def no_fight_left(self, p: Position) -> str | None:
        return too_few_sides(unit.side for unit in living(p, self._forces))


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
    if t.listening:
        t.tell("IF-R21", "VP: {scores}", scores=[f"{name} {t[side.vp]}" for name, side in game.sides.items()])
