"""What a faction learns of those who act against it in secret (FC-118, FC-119, FC-R115)."""

from fracas.campaign.orders import Order, caption
from fracas.campaign.pieces import Mystery
from fracas.campaign.turn import Turn
from fracas.engine import Check, Modifier
from fracas.rulesets.fan_council.tables import TWO_D6
from fracas.rulesets.fan_council.terms import Order as Operation

MYSTERIES_KEPT = 10
CLUE_NEEDS, VIGILANCE = 10, 2


def vigilance(t: Turn, faction: str | None) -> Order | None:
    """Its Counterintelligence order, if it has one."""
    return next(
        (order for order in t.given(Operation.COUNTERINTELLIGENCE_OPERATIONS) if order.faction == faction), None
    )


def blamed(t: Turn, culprit: str, victim: str | None) -> str:
    """Who seems to have done it: a faction that the culprit has framed, unless that is the victim (FC-119)."""
    return scapegoat if (scapegoat := t.framed.get(culprit)) and scapegoat != victim else culprit


def leave_mystery(t: Turn, victim: str | None, deed: str, culprit: str) -> None:
    if victim in t.world.factions and victim != culprit:
        faction = t.world.factions[str(victim)]
        faction.mysteries = [*faction.mysteries, Mystery(turn=t.number, deed=deed, culprit=culprit)][-MYSTERIES_KEPT:]


def leave_clue(t: Turn, order: Order, victim: str | None) -> None:
    """Passive intelligence may notice a failed attempt. Counterintelligence notices more, and names who tried."""
    if victim is None or victim == order.faction or victim not in t.world.factions:
        return
    watchful = vigilance(t, victim) is not None
    roll = Check(
        TWO_D6,
        (Modifier(VIGILANCE * watchful, "counterintelligence"),),
        needs=CLUE_NEEDS,
        passes="a clue",
        fails="none",
    )
    if t.roll(roll, "FC-119", None, f"Passive intelligence for {victim}"):
        deed = f"{caption(order.kind)} against {order.target or order.hex}"
        t.inform(
            victim,
            "FC-119",
            f"{victim} finds that {blamed(t, order.faction, victim) if watchful else 'somebody'} has tried {deed}",
        )
        leave_mystery(t, victim, deed, order.faction)
