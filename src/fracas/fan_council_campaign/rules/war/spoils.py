"""What the fighting leaves in a hex goes to whoever ends the turn holding it (FC-15, FC-117, FC-R122)."""

from fractions import Fraction

from fracas.engine import Total, possessive
from fracas.fan_council_campaign.orders.order import Operation
from fracas.fan_council_campaign.rules.dice import THREAD
from fracas.fan_council_campaign.rules.turn import Salvage, Turn
from fracas.fan_council_campaign.rules.war.vips import vips_at
from fracas.fan_council_campaign.rules.war.withdrawals import haven, land
from fracas.fan_council_campaign.world.terms import Fate
from fracas.fan_council_campaign.world.values import shown
from fracas.rulesets.fan_council.rules.aftermath import salvage_bonus
from fracas.rulesets.fan_council.rules.tables import TWO_D6


def salvage_unfinished(t: Turn, where: str, kind: Operation, defender: str, pool: Fraction) -> None:
    """A fight that nobody has won still leaves its losses on the field (FC-R122)."""
    if not pool:
        return
    t.roll_for(f"{where}/{kind}/salvage/{defender}")
    with t.among(THREAD, defender, t.world.at(where).owner):
        roll = Total(TWO_D6, (salvage_bonus(kind),))
        percent = t.roll(roll, "FC-15", None, f"Percent salvaged of the {shown(pool)} FP lost at {where}")
    t.salvage.append(Salvage(where, t.world.share(pool, percent), defender, f"{kind.caption} at {where}"))


def end_the_fighting(t: Turn) -> None:
    """Those who leave go, and then what is left is shared out."""
    land(t)
    _evacuate(t)
    for salvage in t.salvage:
        _claim_salvage(t, salvage)
    claim_wrecks(t)
    for where, loser in t.conquered.items():
        _take_over(t, where, loser)
    t.salvage, t.conquered = [], {}


def _claim_salvage(t: Turn, salvage: Salvage) -> None:
    holder = t.world.at(salvage.hex).owner or salvage.claimant
    t.books.bank(holder, salvage.fp, "FC-15", f"Salvage: {salvage.source}")
    if holder != salvage.claimant:
        text = f"{holder} ends the turn holding {t.world.label(salvage.hex)}, and so claims the {shown(salvage.fp)} FP"
        t.post((holder, salvage.claimant), "FC-15", f"{text} of salvage from the {salvage.source}")


def claim_wrecks(t: Turn) -> None:
    """Each stays its owner's unless it lies in a hex that is no friend's."""
    while t.wrecks:
        ship, unit, enemy = t.wrecks.pop(0)
        owner, holder = unit.faction, t.world.at(unit.hex).owner
        if holder and not t.world.are_friends(owner, holder):
            unit.faction = holder
        name = t.books.enlist(f"Wreck of {ship}", unit, "FC-117", "wrecked")
        t.post((holder, owner, enemy), "FC-117", f"The wreck of {ship} lies at {t.world.label(unit.hex)}")
        t.inform(unit.faction, "FC-117", f"{name} is {possessive(unit.faction)} to salvage")


def _take_over(t: Turn, where: str, loser: str) -> None:
    """A hex that is lost takes with it the wrecks and the captives that were kept there."""
    place = t.world.at(where)
    victor = str(place.owner)
    if t.world.are_friends(victor, place.blockade):
        place.blockade = None
    for name, unit in t.units_at(where).items():
        if unit.is_hulk and not t.world.are_friends(victor, unit.faction):
            t.inform((victor, unit.faction), "FC-117", f"{name} changes hands with the hex")
            t.books.hand_over(name, victor, "FC-117", "changes hands with the hex")
    for name, vip in t.world.vips.items():
        if (vip.fate, vip.hex, vip.held_by) == (Fate.CAPTIVE, where, loser) and victor != loser:
            freed = t.world.are_friends(victor, vip.faction)
            vip.fate, vip.held_by = (Fate.FREE, None) if freed else (Fate.CAPTIVE, victor)
            fate = "is set free" if freed else f"is now {possessive(victor)} captive"
            t.inform((victor, loser, vip.faction), "FC-R122", f"{name} {fate}, with the fall of {t.world.label(where)}")


def _evacuate(t: Turn) -> None:
    """A lost world's VIPs leave it, unless a blockade holds them in."""
    for where, loser in t.conquered.items():
        for name, vip in vips_at(t, where).items():
            stranded = vip.faction == loser and not vip.unit and not t.world.are_friends(loser, t.world.at(where).owner)
            if stranded and not t.routes.blockader(loser, where) and (to := haven(t, where, loser)):
                vip.hex = to
                t.inform(loser, "FC-R119", f"{name} escapes to {t.world.label(to)}")
