"""What the winner of a Trial carries off, short of the world itself (FC-27, FC-R123)."""

from fracas.fan_council_campaign.names import unsigned
from fracas.fan_council_campaign.orders import Order
from fracas.fan_council_campaign.rules import vips
from fracas.fan_council_campaign.rules.forces import Party
from fracas.fan_council_campaign.terms import Facility, Fate
from fracas.fan_council_campaign.turn import Turn
from fracas.fan_council_campaign.values import ZERO, shown
from fracas.names import meant
from fracas.rulesets.fan_council.rules.terms import Token


def award(t: Turn, claim: Order, winners: Party, loser: str) -> None:
    """The prize was named on trust, so only now is it known whether the loser has it there."""
    takings = _rp, _token, _unit, _vip, _knowledge
    taken = next(filter(None, (take(t, claim, winners, loser) for take in takings)), None)
    news = f"{winners.side(t)} wins {taken}" if taken else f'{loser} has no "{claim.item}" there to give up'
    t.post((*winners.factions(t), loser), "FC-R123", f"The prize of the Trial at {t.world.label(claim.hex)}: {news}")


def _rp(t: Turn, claim: Order, winners: Party, loser: str) -> str | None:
    place = t.world.at(claim.hex)
    if claim.item != "rp" or place.owner != loser or not (rp := min(claim.rp or ZERO, place.rp)):
        return None
    t.books.pay(winners.faction, rp, "FC-R123", f"Won by Trial at {claim.hex}")
    t.books.pay(loser, -rp, "FC-R123", f"Lost by Trial at {claim.hex}")
    return f"{shown(rp)} RP"


def _token(t: Turn, claim: Order, winners: Party, loser: str) -> str | None:
    here = t.units_at(claim.hex)
    if not (kind := meant(claim.item, Token)):
        return None
    giver = next((name for name, unit in here.items() if unit.faction == loser and Token(kind) in unit.tokens), None)
    taker = next((name for name in winners.units if name in here), None)
    if not giver or not taker:
        return None
    t.books.pass_token(giver, taker, Token(kind), "FC-R123", "won by Trial")
    return f"a {kind} token"


def _unit(t: Turn, claim: Order, winners: Party, loser: str) -> str | None:
    """What is left of it. A team is never found."""
    units = {name: unit for name, unit in t.units_at(claim.hex).items() if unit.faction == loser and not unit.is_team}
    if not (name := next((name for name in units if meant(claim.item, {name, unsigned(name, loser)})), None)):
        return None
    t.books.hand_over(name, winners.faction, "FC-R123", "won by Trial")
    t.under_way.discard(name)
    t.withdrawals.pop(name, None)
    winners.units[name] = {}
    return name


def _vip(t: Turn, claim: Order, winners: Party, loser: str) -> str | None:
    """One of the loser's, or one of its captives."""
    if not (name := meant(claim.item, t.world.vips)):
        return None
    vip = t.world.vips[name]
    keeper = vip.held_by if vip.fate == Fate.CAPTIVE else vip.faction if vip.fate == Fate.FREE else None
    if keeper != loser or vips.whereabouts(t, vip) != claim.hex:
        return None
    if vip.faction == winners.faction:
        escorts = (key for key in winners.units if t.is_own(key, vip.faction))
        vip.fate, vip.held_by, vip.unit = Fate.FREE, None, next(escorts, None)
    else:
        vips.remove(t, name, winners.faction)
    return name


def _knowledge(t: Turn, claim: Order, winners: Party, loser: str) -> str | None:
    """A technology or a recipe, which is fought for where the loser has a PF, and which the loser keeps too."""
    place, factions = t.world.at(claim.hex), t.world.factions
    if place.owner != loser or Facility.PF not in place.elements:
        return None
    if name := meant(claim.item, factions[loser].technologies):
        known = factions[winners.faction].technologies
        known += [name] * (name not in known)
    elif name := meant(claim.item, (key for key, recipe in t.world.recipes.items() if loser in recipe.known_by)):
        recipe = t.world.recipes[name]
        recipe.known_by = sorted({*recipe.known_by, winners.faction})
    return name
