"""An operation from start to end."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import Any

from fracas.engine import Battle, Block, Board, Fact, Headline, OddsOf, Part, Position
from fracas.rulesets.fan_council import aftermath, engagements, errands, facts, guerillas, pirates, raids, secrets, view
from fracas.rulesets.fan_council.bonuses import bonus_table
from fracas.rulesets.fan_council.horrors import face_the_horrors
from fracas.rulesets.fan_council.interdiction import weigh_the_honors_of_war
from fracas.rulesets.fan_council.missions import rally
from fracas.rulesets.fan_council.stakes import OperationStakes
from fracas.rulesets.fan_council.state import Operation
from fracas.rulesets.fan_council.survivors import no_fight_left, survivors
from fracas.rulesets.fan_council.tables import MISSIONS
from fracas.rulesets.fan_council.terms import FIGHTS, RAIDS, SHIPS, Order, UnitType

PROCEDURES: Mapping[Order, Callable[[Board, Operation], None]] = {
    Order.BATTLE: engagements.battle,
    Order.TRIAL: engagements.battle,
    Order.INVASION: engagements.invasion,
    Order.NAVAL_ENGAGEMENT: engagements.naval_engagement,
    Order.BLOCKADE: engagements.blockade,
    Order.BREAK_INTERDICTION: engagements.break_interdiction,
    Order.RECON_RAID: raids.raid,
    Order.RESOURCE_RAID: raids.raid,
    Order.DESTROY_RESOURCES_RAID: raids.raid,
    Order.NAVAL_RECON: raids.naval_recon,
    Order.PLANNED_NAVAL_ENGAGEMENT: raids.planned_naval_engagement,
    Order.PIRATE_BASE: pirates.assault_base,
    Order.BLOCKADE_RUNNING: errands.run_blockade,
    Order.COMMERCE_DISRUPTION: errands.disrupt_commerce,
    Order.BOARDING: errands.boarding,
    Order.SCUTTLE_WRECK: errands.scuttle_wreck,
    Order.TOKEN_STRIKE: errands.token_strike,
    Order.GUERILLA_HUNT: guerillas.hunt_guerillas,
    Order.CASTLE_ASSAULT: guerillas.assault_castle,
    **dict.fromkeys(MISSIONS, errands.mission),
}


class FanCouncil(Battle):
    def __init__(self, op: Operation) -> None:
        self.op, self.state, self.seats = op, op.state, (op.attacker.name, op.defender.name)
        self._facts = facts.facts_of(op)
        self._units = (*op.attacker.units, *op.defender.units)

    def fight(self, t: Board) -> None:
        op = self.op
        weigh_the_honors_of_war(t, op)
        PROCEDURES[op.scenario.order](t, op)
        aftermath.stand_easy(t, op)
        self._count_the_cost(t)

    def _count_the_cost(self, t: Board) -> None:
        op = self.op
        if op.scenario.order in FIGHTS:
            t.heading("FC-18", "Aftermath")
        for side in op.sides:
            if op.missions:
                rally(t, op, side)
            if op.scenario.order in FIGHTS and any(unit.type == UnitType.STOCKPILE for unit in side.units):
                aftermath.seize_stockpiles(t, op, side)
        for side in op.sides:
            if t.keeps(side.ransom):
                aftermath.judge_prisoners(t, side)
        t.lastly((op.attacker.salvage, op.defender.salvage), aftermath.claim_salvage, op)
        if op.scenario.order in RAIDS:
            raids.reap(t, op)
        for unit in self._units:
            if unit.type in SHIPS:
                aftermath.survey_wreck(t, unit)
        t.lastly((op.havoc,), face_the_horrors, op)

    def facts(self) -> Mapping[str, Fact]:
        return self._facts

    def stakes(self) -> OperationStakes:
        return OperationStakes(self, self.op)

    def headlines(self) -> Sequence[Headline]:
        return facts.headlines(self.op)

    def known_facts(self, p: Position, seat: str) -> Iterable[str]:
        return secrets.known_facts(p, self.op, seat, self._facts)

    def guess(self, p: Position, seat: str, random: Random) -> Mapping[Part[Any], object]:
        return secrets.guess(p, self.op, seat)

    def view(self, p: Position, seat: str | None) -> Sequence[Block]:
        return view.situation(p, self.op, seat)

    def summary(self, p: Position, seat: str | None) -> Sequence[Block]:
        return view.after_action(p, self.op, seat)

    def survivors(self, p: Position) -> dict[str, Any]:
        return survivors(p, self.op)

    def no_fight_left(self, p: Position) -> str | None:
        return no_fight_left(p, self.op)

    def appendix(self, odds_of: OddsOf) -> Sequence[Block]:
        return [bonus_table(self.op, odds_of)] if self.op.scenario.order in MISSIONS else []
