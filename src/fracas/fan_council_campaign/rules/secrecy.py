"""What a faction learns of those who act against it in secret (FC-118, FC-119, FC-R115)."""

from collections.abc import Iterable

from fracas.engine import Check, Modifier
from fracas.fan_council_campaign.network import handicap
from fracas.fan_council_campaign.orders import Order, caption
from fracas.fan_council_campaign.pieces import Mystery
from fracas.fan_council_campaign.turn import Turn
from fracas.rulesets.fan_council.rules.tables import TWO_D6
from fracas.rulesets.fan_council.rules.terms import Interdicted
from fracas.rulesets.fan_council.rules.terms import Order as Operation

MYSTERIES_KEPT = 10
CLUE_NEEDS, VIGILANCE = 10, 2


def in_secret_order(t: Turn, orders: Iterable[Order]) -> list[Order]:
    """By what they do, and then by lot. Taken by faction, their place in a report would say who gave them."""

    def lot(order: Order) -> float:
        return t.turn_dice.invention(f"lot/{order.kind}/{order.aim}/{order.faction}").random()

    return sorted(orders, key=lambda order: (order.kind, order.aim, order.notes, lot(order)))


def handicap_on(t: Turn, order: Order, victim: str | None) -> Interdicted:
    """FC-63, for the victim's nation or for the one hex that an overload has interdicted (FC-106)."""
    usual, place = handicap(t.world, t.routes.network, order.faction, victim), t.world.at(order.hex)
    if not place.hpg_destroyed or place.interdicted_since is None or place.owner == order.faction:
        return usual
    return Interdicted.BOTH if usual in (Interdicted.SELF, Interdicted.BOTH) else Interdicted.TARGET


def vigilance(t: Turn, faction: str | None) -> Order | None:
    """Its Counterintelligence order, if it has one."""
    return next(
        (order for order in t.given(Operation.COUNTERINTELLIGENCE_OPERATIONS) if order.faction == faction), None
    )


def blamed(t: Turn, culprit: str, victim: str | None) -> str:
    """Who seems to have done it: a faction that the culprit has framed, unless that is the victim (FC-119)."""
    return next((scapegoat for scapegoat in t.framed.get(culprit, ()) if scapegoat != victim), culprit)


def is_thinly_framed(t: Turn, culprit: str, victim: str | None) -> bool:
    """Whether the blame falls on a scapegoat by a story that will not hold (FC-R133)."""
    return (culprit, blamed(t, culprit, victim)) in t.flimsy


def leave_mystery(
    t: Turn, victim: str | None, act: str, culprit: str, where: str = "", *, exposed: bool = False
) -> None:
    """Something for an Investigation to clear up. If it is `exposed`, it comes out by itself in the next turn."""
    if victim in t.world.factions and victim != culprit:
        faction, exposed_in = t.world.factions[str(victim)], t.number + 1 if exposed else None
        mystery = Mystery(turn=t.number, deed=act, culprit=culprit, hex=where or None, exposed_in=exposed_in)
        faction.mysteries = [*faction.mysteries, mystery][-MYSTERIES_KEPT:]


def expose(t: Turn) -> None:
    """Disinformation that only half worked falls apart at the end of the next turn (FC-R133)."""
    for name, faction in t.world.factions.items():
        for mystery in [mystery for mystery in faction.mysteries if mystery.exposed_in == t.number]:
            faction.mysteries.remove(mystery)
            t.inform(
                name,
                "FC-R133",
                f"It comes out that {mystery.culprit} was behind {mystery.deed}, in turn {mystery.turn}",
            )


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
        act = f"{caption(order.kind)} against {order.target or order.hex}"
        t.inform(
            victim,
            "FC-119",
            f"{victim} finds that {blamed(t, order.faction, victim) if watchful else 'somebody'} has tried {act}",
        )
        leave_mystery(
            t, victim, act, order.faction, order.hex, exposed=watchful and is_thinly_framed(t, order.faction, victim)
        )
