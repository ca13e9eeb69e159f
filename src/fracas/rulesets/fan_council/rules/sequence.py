"""An operation from start to end."""

from collections.abc import Callable, Mapping

from fracas.engine import Board
from fracas.rulesets.fan_council.rules import aftermath, engagements, guerillas, minor_operations, pirates, raids
from fracas.rulesets.fan_council.rules.horrors import face_the_horrors
from fracas.rulesets.fan_council.rules.interdiction import weigh_the_honors_of_war
from fracas.rulesets.fan_council.rules.missions import rally
from fracas.rulesets.fan_council.rules.state import Operation
from fracas.rulesets.fan_council.rules.tables import MISSIONS
from fracas.rulesets.fan_council.rules.terms import FIGHTS, RAIDS, SHIPS, Order, UnitType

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
    Order.BLOCKADE_RUNNING: minor_operations.run_blockade,
    Order.COMMERCE_DISRUPTION: minor_operations.disrupt_commerce,
    Order.BOARDING: minor_operations.boarding,
    Order.SCUTTLE_WRECK: minor_operations.scuttle_wreck,
    Order.TOKEN_STRIKE: minor_operations.token_strike,
    Order.GUERILLA_HUNT: guerillas.hunt_guerillas,
    Order.CASTLE_ASSAULT: guerillas.assault_castle,
    **dict.fromkeys(MISSIONS, minor_operations.lone_mission),
}


def carry_out(t: Board, op: Operation) -> None:
    if op.terrain.effects.in_force:
        op.rely_on(t, "FC-R37")
    weigh_the_honors_of_war(t, op)
    PROCEDURES[op.scenario.order](t, op)
    aftermath.stand_easy(t, op)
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
    for unit in op.units:
        if unit.type in SHIPS:
            aftermath.survey_wreck(t, op, unit)
    t.lastly((op.havoc,), face_the_horrors, op)
