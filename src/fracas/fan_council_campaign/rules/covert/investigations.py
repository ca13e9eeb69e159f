"""What an Investigation finds: who was behind something (FC-119), or the way to a pirate base (FC-126)."""

from fracas.fan_council_campaign.orders.order import Order
from fracas.fan_council_campaign.rules.covert.false_reports import Forger
from fracas.fan_council_campaign.rules.turn import Turn
from fracas.fan_council_campaign.world.knowledge import factions_known
from fracas.fan_council_campaign.world.pieces import Lead, Mystery

NOTHING_OF_USE = "the prisoners know nothing of use"


def investigate(t: Turn, order: Order, forger: Forger, *, partial: bool, false: bool) -> str:
    """A false finding closes the matter just as a true one does, or the next Investigation would show it up."""
    faction = t.world.factions[order.faction]
    if "pirate" in order.target.casefold() or t.world.is_pirate(order.target):
        leads = [lead for lead in faction.leads if lead.stage in ("prisoners", "cluster")]
        if not (lead := min(leads, key=lambda lead: lead.stage != "cluster", default=None)):
            return "there are no pirate prisoners to question"
        return (_hint if partial else _follow)(t, order, lead, forger, false=false)
    mysteries = [mystery for mystery in faction.mysteries if order.hex in ("", mystery.hex)]
    if not mysteries:
        return "nothing comes to light"
    mystery = mysteries[-1]
    if not partial:
        faction.mysteries.remove(mystery)
    suspects = _suspects(t, order, mystery, forger, 1 + partial, false=false)
    return f"{' or '.join(suspects)} was behind {mystery.deed}, in turn {mystery.turn}"


def _suspects(t: Turn, order: Order, mystery: Mystery, forger: Forger, number: int, *, false: bool) -> list[str]:
    """In alphabetical order, which does not say who is guilty (FC-R133)."""
    innocent = [name for name in factions_known(t.world, order.faction) if name not in (order.faction, mystery.culprit)]
    suspects = [] if false and len(innocent) >= number else [mystery.culprit]
    while innocent and len(suspects) < number:
        suspects.append(forger.any_of(innocent))
        innocent.remove(suspects[-1])
    return sorted(suspects)


def _base_hex(t: Turn, lead: Lead) -> str | None:
    return base.hex if (base := t.world.bases.get(lead.base or "")) else None


def _follow(t: Turn, order: Order, lead: Lead, forger: Forger, *, false: bool) -> str:
    """The first success gives a cluster of hexes, and the second the hex."""
    where, grid = _base_hex(t, lead), t.world.grid
    if where is None or (false and lead.stage == "prisoners"):
        t.world.factions[order.faction].leads.remove(lead)
        return NOTHING_OF_USE
    if lead.stage == "prisoners":
        lead.stage, lead.cluster = "cluster", t.pick(grid.within(where, 1), "FC-126", "The middle of the cluster")
        return f"the pirates' base is in one of {' '.join(sorted(grid.within(lead.cluster, 1)))}"
    if false and lead.cluster:
        where = forger.any_of([name for name in grid.within(lead.cluster, 1) if name != where])
    lead.stage = "hex"
    return f"the pirates' base is at {where}; an Exploration can uncover it"


def _hint(t: Turn, order: Order, lead: Lead, forger: Forger, *, false: bool) -> str:
    """A partial success leads no further: it says whether the prisoners are worth the trouble, or rules out a hex."""
    where = _base_hex(t, lead)
    if lead.stage == "cluster" and where:
        cluster = t.world.grid.within(lead.cluster or where, 1)
        return f"the pirates' base is not at {forger.any_of([name for name in cluster if false or name != where])}"
    return "the prisoners seem to know of a base" if bool(where) != false else "the prisoners seem to know of no base"
