"""What pirates make of how a faction met their last raid (FC-125, FC-126)."""

from fracas.engine import Check, counted
from fracas.fan_council_campaign.operations import Fought
from fracas.fan_council_campaign.pieces import Lead, Reputation
from fracas.fan_council_campaign.rules.forces import Party
from fracas.fan_council_campaign.turn import Turn
from fracas.rulesets.fan_council.rules.forces import TYPES_IN, Force, raiding_forces
from fracas.rulesets.fan_council.rules.tables import TWO_D6
from fracas.rulesets.fan_council.rules.terms import MUSTERING_RAIDS

#: Each as its modifier on the incursion roll, and the turns that it lasts.
DEFEATED, UNDEFENDED, OVERRUN = (-1, 2), (1, 2), (3, 4)


def judge_raid(t: Turn, where: str, defenders: Party, outcome: Fought) -> None:
    op = outcome.op
    if defenders.faction not in t.world.factions:
        return
    force = raiding_forces(op.scenario)[1] if op.scenario.order in MUSTERING_RAIDS else Force.FLEET
    present = [piece for piece in op.defender.roster if piece.condition.initial.present]
    guards = [piece for piece in present if piece.type in TYPES_IN[force]]
    # A band that misses its jump, or turns away, has met nobody and leaves no prisoners.
    fought = any(outcome.of(side.damage) for side in op.sides)
    routed, stand = outcome.of(op.defender.retreated), any(outcome.of(piece.condition).present for piece in guards)
    if guards and (routed or not stand):
        verdict = OVERRUN
    elif fought and not outcome.succeeded and not outcome.continues:
        verdict = DEFEATED
        _question_prisoners(t, where, defenders.faction)
    elif not present or (outcome.succeeded and not guards and force != Force.FLEET):
        verdict = UNDEFENDED
    else:
        return
    amount, turns = verdict
    t.world.factions[defenders.faction].reputation.append(
        Reputation(amount=amount, until=t.number + turns, since=t.number)
    )
    t.inform(
        defenders.faction,
        "FC-125",
        f"{defenders.faction}'s incursion roll is at {amount:+} for {counted(turns, 'turn')}",
    )


def _question_prisoners(t: Turn, where: str, name: str) -> None:
    """Not every band knows the way to a base. Only an Investigation tells whether this one did (FC-126)."""
    pirates, faction = t.world.pirates, t.world.factions[name]
    assert pirates
    if any(lead.stage == "prisoners" and lead.base for lead in faction.leads):
        return
    unsought = [key for key in pirates.bases if all(lead.base != key for lead in faction.leads)]
    nearest = min(unsought, key=lambda key: t.world.grid.distance(where, pirates.bases[key].hex), default=None)
    knows = t.roll(
        Check(TWO_D6, needs=pirates.lead_on, passes="yes", fails="no"),
        "FC-126",
        None,
        "Do the prisoners know of a base?",
    )
    faction.leads = [*(lead for lead in faction.leads if lead.base), Lead(base=nearest if knows else None)]
