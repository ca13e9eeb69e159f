"""The Losing Player's bonus."""

from fracas.engine import NO_ORDER, Board, Narrator, NoOrder, Position, narration, query, step
from fracas.rulesets.infinite_frontiers.rules.game import Game, Side, on_table
from fracas.rulesets.infinite_frontiers.rules.initiative import heads
from fracas.rulesets.infinite_frontiers.rules.squads import ap_of, head_of, members, squad_name
from fracas.rulesets.infinite_frontiers.rules.state import PickUnit, Unit


@query
def _due_a_bonus(p: Position, game: Game) -> Side | None:
    """IF-13, IF-R7: the one side still on the table with fewest units, and then fewest VP, up to the round's cap."""
    standing = {side: (left, p[side.vp]) for side in game.sides.values() if (left := len(on_table(p, side.units)))}
    worst, *tied = [side for side, score in standing.items() if score == min(standing.values())]
    return worst if not tied and p[worst.bonuses_this_round] < game.options.losing_cap else None


@step("IF-12")
def assess_losing_player(t: Board, game: Game) -> None:
    if side := _due_a_bonus(t, game):
        _give_bonus(t, game, _choose_receiver(t, game, side))
        t.add(side.bonus_ap)


@step("IF-14")
def _choose_receiver(t: Board, game: Game, side: Side) -> Unit:
    return t.ask(GiveBonus(heads(t, side), game))


class GiveBonus(PickUnit):
    rule = "IF-14"
    question = "You are the Losing Player. Who gains 1 AP?"
    game: Game

    def order(self, p: Position) -> Unit | NoOrder:
        listed = on_table(p, self.game.sides[self.seat()].bonus)
        return head_of(p, self.game, listed[0]) if listed else NO_ORDER

    def label(self, p: Position, head: Unit) -> str:
        return f"{squad_name(p, self.game, head)}: {p[head.ap]} AP, {'yet to act' if p[head.rank] else 'has acted'}"


@step("IF-14", "IF-15")
def _give_bonus(t: Board, game: Game, head: Unit) -> None:
    """Every member gains the AP, and rises in the order unless it has had its turn."""
    squad = members(t, game, head)
    for ap in dict.fromkeys(ap_of(t, game, unit) for unit in squad):
        t[ap] += 1
    for unit in squad:
        if t[unit.rank]:
            t[unit.rank] += 1
    t[game.sides[head.side].bonuses_this_round] += 1
    _tell_bonus(t, game, head)


@narration
def _tell_bonus(t: Narrator, game: Game, head: Unit) -> None:
    t.tell("IF-14", "Losing Player: {side} gives 1 AP to {who}", side=head.side, who=squad_name(t, game, head))
