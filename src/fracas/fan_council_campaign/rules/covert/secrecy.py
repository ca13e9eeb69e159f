"""What a faction learns of those who act against it in secret (FC-118, FC-119, FC-R115)."""

from collections.abc import Iterable, Mapping
from itertools import count

from fracas.engine import Check, Modifier
from fracas.fan_council_campaign.orders.order import ATTACKS, Operation, Order
from fracas.fan_council_campaign.rules.turn import Turn
from fracas.fan_council_campaign.world.pieces import Mystery
from fracas.fan_council_campaign.world.routes import handicap
from fracas.rulesets.fan_council.rules.tables import TWO_D6
from fracas.rulesets.fan_council.rules.terms import Interdicted, caption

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
    return next((o for o in t.given(Operation.COUNTERINTELLIGENCE_OPERATIONS) if o.faction == faction), None)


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
            text = f"It comes out that {mystery.culprit} was behind {mystery.deed}, in turn {mystery.turn}"
            t.inform(name, "FC-R133", text)


def leave_clue(t: Turn, order: Order, victim: str | None) -> None:
    """Passive intelligence may notice a failed attempt. Counterintelligence notices more, and names who tried."""
    if victim == order.faction or victim not in t.world.factions:
        return
    watchful = vigilance(t, victim) is not None
    modifiers = (Modifier(VIGILANCE * watchful, "counterintelligence"),)
    roll = Check(TWO_D6, modifiers, needs=CLUE_NEEDS, passes="a clue", fails="none")
    if t.roll(roll, "FC-119", None, f"Passive intelligence for {victim}"):
        act = f"{caption(order.kind)} against {order.target or order.hex}"
        suspect = blamed(t, order.faction, victim) if watchful else "somebody"
        t.inform(victim, "FC-119", f"{victim} finds that {suspect} has tried {act}")
        exposed = watchful and is_thinly_framed(t, order.faction, victim)
        leave_mystery(t, victim, act, order.faction, order.hex, exposed=exposed)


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
        chance = t.turn_dice.invention(f"cover/{t.order_of[name].hex if name in t.order_of else ''}")
        numbers = (chance.any_of(range(1000, 10_000)) + attempt for attempt in count())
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
            exposed = (owner, cover) in t.flimsy
            leave_mystery(t, witness, f"the unmarked force at {where}", owner, where, exposed=exposed)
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
