"""A game on a table."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from fracas.engine import Battle, Block, Board, Doctrine, Fact, Headline, Position, State, too_few_sides
from fracas.rulesets.infinite_frontiers.doctrine.evaluation import chance_of_winning
from fracas.rulesets.infinite_frontiers.doctrine.expert.answers import expert
from fracas.rulesets.infinite_frontiers.doctrine.standard import standard
from fracas.rulesets.infinite_frontiers.rules.game import Game
from fracas.rulesets.infinite_frontiers.rules.mission import decide_on_points
from fracas.rulesets.infinite_frontiers.rules.sequence import play_round
from fracas.rulesets.infinite_frontiers.rules.squads import formed_up
from fracas.rulesets.infinite_frontiers.rules.table_effects import TableHooks
from fracas.rulesets.infinite_frontiers.scenario.forces import Forces
from fracas.rulesets.infinite_frontiers.views import facts, sheets
from fracas.rulesets.infinite_frontiers.views.drawing import draw
from fracas.rulesets.infinite_frontiers.views.regrouping import places_after
from fracas.rulesets.infinite_frontiers.views.situation import result, situation
from fracas.rulesets.infinite_frontiers.views.stakes import MissionStakes
from fracas.rulesets.infinite_frontiers.views.survivors import living, survivors


class Skirmish(Battle):
    doctrine = standard

    def __init__(self, state: State, game: Game, forces: Forces) -> None:
        self.state, self.game, self._forces = state, game, forces
        self.seats, self.effect_hooks = tuple(game.sides), TableHooks(game, forces.weapons.values())

    def fight(self, t: Board) -> None:
        game = self.game
        for number in range(1, game.rounds + 1):
            is_over = play_round(t, game, number)
            t.show("IF-R22", lambda: draw(t, game, f"The table after round {t[game.round]}"))
            if is_over:
                return
        decide_on_points(t, game)

    def doctrines(self) -> Mapping[str, Doctrine]:
        return {"standard": standard, "expert": expert}

    def chance_of_winning(self, p: Position, seat: str) -> float:
        return chance_of_winning(p, self.game, seat)

    def facts(self) -> Mapping[str, Fact]:
        return facts.on_a_table(self.game, self._forces.weapons.values())

    def implied(self) -> Mapping[str, object]:
        return self._forces.statistics()

    def stakes(self) -> MissionStakes:
        return MissionStakes(self, self.game.units.values())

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
        return [*situation(p, self.game), *sheets.skills(units), *sheets.weapons(units)]

    def summary(self, p: Position, seat: str | None) -> Sequence[Block]:
        return result(p, self.game)

    def survivors(self, p: Position) -> dict[str, Any]:
        data, places = survivors(p, self._forces), places_after(p, self.game)
        for unit in living(p, self._forces):
            squad = [follower.name for follower in formed_up(p, self.game, unit)]
            data["units"][unit.name] |= {"at": list(places[unit.name]), "squad": squad}
        for name, objective in self.game.objectives.items():
            data["objectives"][name]["at"] = list(self.game.marker(p, objective).point)
        return data

    def no_fight_left(self, p: Position) -> str | None:
        return too_few_sides(unit.side for unit in living(p, self._forces))
