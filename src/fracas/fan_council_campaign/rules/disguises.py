"""What disinformation does for a turn: cover names, delayed news and scapegoats (FC-119, FC-R132, FC-R133)."""

from collections.abc import Mapping
from itertools import count

from fracas.fan_council_campaign.orders import ATTACKS, Order
from fracas.fan_council_campaign.rules.secrecy import blamed, is_thinly_framed, leave_mystery
from fracas.fan_council_campaign.turn import Turn
from fracas.rulesets.fan_council.rules.terms import Order as Operation


def deceive(t: Turn, order: Order, *, partial: bool) -> None:
    if order.kind == Operation.DISSEMINATE_FOREIGN_DISINFORMATION:
        t.framed.setdefault(order.faction, []).append(order.target)
        t.flimsy.update([(order.faction, order.target)] * partial)
        if order.notes:
            t.announce("FC-119", f"It is said of {order.target}: {order.notes}")
            leave_mystery(t, order.target, f'the rumour "{order.notes}"', order.faction, exposed=partial)
    elif order.hex:
        t.delayed.append((order.hex, order.faction))
        t.flimsy.update([(order.faction, order.hex)] * partial)
    elif t.is_own(order.target, order.faction):
        names = [name for name in _force_of(t, order) if not partial or name not in t.disguised]
        t.disguised.update(names)
        t.flimsy -= {(order.faction, name) for name in names}
        t.flimsy.update((order.faction, name) for name in names if partial)


def _force_of(t: Turn, order: Order) -> list[str]:
    """The named unit, and all that its faction sends to the same hex. A team that lies low goes alone."""
    in_the_open = {
        name: given.hex
        for name, given in t.order_of.items()
        if given.faction == order.faction and (given.kind in ATTACKS or not t.world.units[name].is_team)
    }
    if not (where := in_the_open.get(order.target)):
        return [order.target]
    return [name for name, hex in in_the_open.items() if hex == where]


def put_on(t: Turn) -> None:
    """Disguised units go by cover names until the fighting is over, so that no rule can let a true name slip."""
    covers = {}
    flimsy = {name for _, name in t.flimsy}
    for name in sorted(t.disguised):
        chance = t.turn_dice.invention(f"cover/{t.order_of[name].hex if name in t.order_of else ''}").random
        numbers = (1000 + attempt + int(chance() * 9000) for attempt in count())
        unused = (f"Unmarked {number}" for number in numbers)
        covers[name] = cover = next(n for n in unused if n not in t.world.covers and n not in t.world.units)
        t.world.covers[cover] = name
        t.flimsy.update([(t.world.units[name].faction, cover)] * (name in flimsy))
        t.inform(t.world.units[name].faction, "FC-119", f"{name} goes as {cover} this turn")
    _rename(t, covers)


def take_off(t: Turn) -> None:
    """Each faction that has met a disguised force is left to wonder whose it was."""
    covers = {cover: t.world.covers[cover] for cover in sorted(t.disguised) if cover in t.world.units}
    for witness, faction in t.world.factions.items():
        met = {}
        for cover in (cover for cover in covers if cover in faction.sightings):
            seen, owner = faction.sightings[cover], t.world.units[cover].faction
            if seen.faction is None:
                met[seen.hex or "", owner] = cover
        for (where, owner), cover in met.items():
            seeming = blamed(t, owner, witness)
            if seeming != owner and not is_thinly_framed(t, owner, witness):
                t.inform(witness, "FC-119", f"The unmarked force at {where} leaves signs that point to {seeming}")
            leave_mystery(
                t, witness, f"the unmarked force at {where}", owner, where, exposed=(owner, cover) in t.flimsy
            )
    _rename(t, covers)
    t.disguised.clear()


def _rename(t: Turn, names: Mapping[str, str]) -> None:
    if not names:
        return
    world = t.world

    def new(name: str) -> str:
        return names.get(name, name)

    owners = {name: world.units[name].faction for name in names}
    t.books.rename(new)
    t.rename_units(new)
    for order in t.orders:
        order.unit, order.quarry = new(order.unit), new(order.quarry)
        if owners.get(order.target) == order.faction and order.kind != Operation.DISSEMINATE_DOMESTIC_DISINFORMATION:
            order.target = new(order.target)
    world.traces = {new(name): traces for name, traces in world.traces.items()}
    for vip in world.vips.values():
        vip.unit = vip.unit and new(vip.unit)
    for invasion in world.invasions:
        invasion.units = list(map(new, invasion.units))
    for recon in world.recons:
        recon.by = list(map(new, recon.by))
