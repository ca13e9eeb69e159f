"""Movement through foreign space and blockades (FC-110 to FC-113). Everybody moves at once."""

from dataclasses import dataclass, field

from fracas.campaign.knowledge import identity, sighting
from fracas.campaign.operations import Engagement, conduct
from fracas.campaign.orders import ATTACKS, RESERVES, SUPPORT, Command, Mode, Order
from fracas.campaign.pieces import Unit
from fracas.campaign.rules.fights import Party, fight
from fracas.campaign.rules.forces import fleet_of, garrison, strength
from fracas.campaign.terms import Passage
from fracas.campaign.turn import Turn, choice
from fracas.campaign.values import shown
from fracas.campaign.vetting.marches import crossed, hostile_limit
from fracas.engine import Check, Modifier
from fracas.rulesets.fan_council.interdiction import pirate_transit
from fracas.rulesets.fan_council.rounds import conclude
from fracas.rulesets.fan_council.tables import TWO_D6
from fracas.rulesets.fan_council.terms import GROUND_TYPES, NAVAL_TYPES, Movement, UnitOrder, UnitType
from fracas.rulesets.fan_council.terms import Order as Operation

DISCOVERY_NEEDS, WATCHFUL = 11, 2

_AGAINST_A_BLOCKADE = (Operation.NAVAL_ENGAGEMENT, Operation.BREAK_INTERDICTION, Operation.BLOCKADE)
_BY_PIRATE_POINT = (Operation.NAVAL_RECON, Operation.PLANNED_NAVAL_ENGAGEMENT)


@dataclass
class Convoy:
    """Units of one faction with the same order and the same flight plan."""

    orders: list[Order]
    start: str
    #: The last hex in which it could stop.
    end: str
    hostile_hexes: int = 0
    #: The answer of each ally that has been asked.
    granted: dict[str, bool] = field(default_factory=dict)

    @property
    def lead(self) -> Order:
        return self.orders[0]

    @property
    def faction(self) -> str:
        return self.lead.faction

    @property
    def scope(self) -> str:
        return f"{self.start}/move/{self.faction}/{self.lead.unit}"

    def units(self, t: Turn) -> dict[str, Unit]:
        return {order.unit: t.world.units[order.unit] for order in self.orders if t.is_own(order.unit, self.faction)}

    def plan(self) -> str:
        fights = self.lead.kind in (*ATTACKS, *SUPPORT, Command.HUNTING)
        return f"flight plan {' '.join((self.start, *self.lead.path))}, {'' if fights else 'not '}moving to fight"


def move(t: Turn) -> None:
    for order in t.given(Command.LIFT_BLOCKADE):
        t.world.charted(order.hex).blockade = None
    convoys: dict[tuple[object, ...], Convoy] = {}
    for order in t.orders:
        if order.path and order.kind not in RESERVES and order not in t.void:
            start = t.world.units[order.unit].hex
            key = order.faction, start, order.path, order.kind, order.mode, "pirate_transit" in order.options
            convoys.setdefault(key, Convoy([], start, start)).orders.append(order)
    # Those who leave are under way, and are not there to stop anybody.
    t.withdrawals |= {order.unit: convoy.start for convoy in convoys.values() for order in convoy.orders}
    for order in t.given(UnitOrder.PATROL):
        if order.target:
            t.patrols.setdefault(order.target, []).append(order.unit)
    lapse_blockades(t)
    t.at_once(convoys.values(), _fly)
    for convoy in convoys.values():
        for name in convoy.units(t):
            t.books.move(name, convoy.end)
            t.inform(
                convoy.faction,
                "FC-R103",
                f"{name} {'stays at' if convoy.end == convoy.start else 'moves to'} {t.world.label(convoy.end)}",
            )
    t.withdrawals.clear()
    t.patrols = {
        where: [name for name in names if t.order_of[name] not in t.void] for where, names in t.patrols.items()
    }


def lapse_blockades(t: Turn) -> None:
    """A blockade lasts while its faction keeps a naval force there (FC-113)."""
    for name, place in t.world.hexes.items():
        if place.blockade:
            staying = (u for key, u in t.units_at(name).items() if key not in t.withdrawals and not u.is_hulk)
            if not strength((unit for unit in staying if unit.faction == place.blockade), NAVAL_TYPES):
                place.blockade = None


def _fly(t: Turn, convoy: Convoy) -> None:
    lead, transit = convoy.lead, crossed(convoy.lead)
    t.roll_for(convoy.scope)
    if not _passes_blockade(t, convoy, convoy.start):
        return _halt(t, convoy, "FC-113", f"the blockade of {convoy.start} holds it in")
    for step, name in enumerate(lead.path):
        if not _passes_blockade(t, convoy, name, arriving=step == len(lead.path) - 1):
            return _halt(t, convoy, "FC-113", f"the blockade of {name} keeps it out")
        if step < len(transit) and (why := _crossing(t, convoy, name)):
            return _halt(t, convoy, *why)
        if name != lead.path[-1] and any(t.ambushes.get(order.unit) == name for order in convoy.orders):
            convoy.end = name
            return _halt(t, convoy, "FC-109", f"it is ambushed at {name}")
        owner = t.world.at(name).owner
        if owner in (None, convoy.faction) or convoy.granted.get(owner or ""):
            convoy.end = name
    convoy.end = lead.path[-1]
    return None


def _halt(t: Turn, convoy: Convoy, rule: str, why: str) -> None:
    for order in convoy.orders:
        t.cancel(order, rule, why)


def _passes_blockade(t: Turn, convoy: Convoy, name: str, *, arriving: bool = False) -> bool:
    """Nothing moves in, out or through, but by running it or by a pirate point (FC-28, FC-29)."""
    lead, blockader = convoy.lead, t.world.at(name).blockade
    if blockader is None or blockader == convoy.faction or lead.mode == Mode.IMPROVED_CLANDESTINE:
        return True
    if arriving and lead.kind in _AGAINST_A_BLOCKADE:
        return True
    if lead.kind == Operation.BLOCKADE_RUNNING:
        parties = _party(t, convoy), garrison(t, name, blockader, [convoy.faction])
        return fight(t, f"{convoy.scope}/run/{name}", Operation.BLOCKADE_RUNNING, name, parties).succeeded
    if "pirate_transit" not in lead.options and lead.kind not in _BY_PIRATE_POINT:
        return False
    if arriving and lead.kind in ATTACKS and blockader == (lead.against or t.world.at(name).owner):
        return True  # The operation rolls its own transit.
    return _slips_through(t, convoy, name, blockader) or _is_let_through(t, convoy, name, blockader)


def _slips_through(t: Turn, convoy: Convoy, name: str, blockader: str) -> bool:
    data = {"order": "battle", "attacker": convoy.faction, "defender": blockader, "hex": {"blockade": True}}
    engagement = Engagement(f"{convoy.scope}/transit/{name}", data)
    engagement.play = lambda board, b: conclude(board, b.op, b.op.attacker if pirate_transit(board, b.op) else None)
    through = conduct(t, engagement).succeeded
    t.inform(convoy.faction, "FC-28", f"The pirate transit at {name} {'succeeds' if through else 'fails'}")
    return through


def _crossing(t: Turn, convoy: Convoy, name: str) -> tuple[str, str] | None:
    """The rule and the reason, if the hex's owner stops it."""
    owner, mode = t.world.at(name).owner, convoy.lead.mode
    if owner is None or owner == convoy.faction or mode == Mode.IMPROVED_CLANDESTINE:
        return None
    if mode == Mode.CLANDESTINE:
        if not _is_discovered(t, convoy, name, owner):
            return None
    elif t.world.seen_by(convoy.faction, name).owner != owner:
        return "FC-111", f"it meets unexpected pickets at {name}, and an undeclared move fails"
    elif mode != Mode.HOSTILE and t.world.are_friends(convoy.faction, owner) and _is_granted(t, convoy, owner):
        return None
    convoy.hostile_hexes += 1
    if (most := hostile_limit(convoy.lead)) is not None and convoy.hostile_hexes > most:
        return "FC-110", f"its movement at {name} has become hostile, which its order does not allow"
    return None if _is_let_through(t, convoy, name, owner) else ("FC-110", f"it is intercepted at {name}")


def _is_discovered(t: Turn, convoy: Convoy, name: str, owner: str) -> bool:
    """FC-112."""
    watchers = (unit for key, unit in t.units_at(name).items() if unit.faction == owner and key not in t.withdrawals)
    mobile = any(unit.moves not in (Movement.STATIC, Movement.TRANSPORTED) and not unit.is_team for unit in watchers)
    modifiers = (
        Modifier(WATCHFUL * mobile, "mobile unit"),
        Modifier(WATCHFUL * bool(t.world.at(name).blockade), "blockade"),
    )
    roll = Check(TWO_D6, modifiers, needs=DISCOVERY_NEEDS, passes="discovered", fails="unseen")
    found = t.roll(roll, "FC-112", None, f"{owner} watches {name} for {convoy.lead.unit}")
    t.confide(convoy.faction, "FC-112", f"{convoy.lead.unit} {'is discovered at' if found else 'slips through'} {name}")
    return found


def _standing_answer(t: Turn, owner: str, mover: str) -> Passage | None:
    """FC-R117. What is said for all is not said of allies."""
    answers = t.world.factions[owner].passage
    return answers.get(mover) or (None if t.world.are_friends(owner, mover) else answers.get("all"))


def _is_granted(t: Turn, convoy: Convoy, ally: str) -> bool:
    """An ally is told everything, in private. If it denies the move, that becomes hostile (FC-111)."""
    if ally not in convoy.granted:
        units = convoy.units(t)
        listed = "; ".join(identity(name, unit) for name, unit in units.items())
        request = f"{convoy.faction} asks {ally} for passage: {listed}; {convoy.plan()}"
        answer: str = _standing_answer(t, ally, convoy.faction) or Passage.ALLOW
        if answer == Passage.ASK:
            labels = {"allow": "Allow it", "deny": "Deny it, which makes it hostile movement"}
            answer = t.put(f"{convoy.scope}/grant/{ally}", choice("FC-111", ally, "Do you allow it?", labels), request)
        convoy.granted[ally] = granted = answer == Passage.ALLOW
        t.inform((ally, convoy.faction), "FC-111", f"{request}. {'Allowed' if granted else 'Denied'}")
        t.world.factions[ally].sightings |= {n: sighting(t.number, u, convoy.lead.path[-1]) for n, u in units.items()}
    return convoy.granted[ally]


def _is_let_through(t: Turn, convoy: Convoy, name: str, owner: str) -> bool:
    """The thread gives the flight plan, the total FP and whether it means to fight, and no more (FC-110)."""
    total = strength(convoy.units(t).values())
    mover = _party(t, convoy).side(t)
    notice = f"Hostile movement by {mover} at {t.world.label(name)}: {shown(total)} FP, {convoy.plan()}"
    pickets = garrison(t, name, owner, [convoy.faction])
    answer: str = _standing_answer(t, owner, convoy.faction) or Passage.ASK
    if not (fleet := fleet_of(t, pickets)):
        answer = Passage.ALLOW
    elif answer == Passage.ASK:
        labels = {"allow": "Let it pass", "intercept": f"Intercept it with your {shown(fleet)} FP there"}
        decision = choice("FC-110", owner, "Do you intercept?", labels, "intercept" if fleet >= total else "allow")
        answer = t.put(f"{convoy.scope}/intercept/{name}", decision, notice)
    t.post(
        (owner, convoy.faction),
        "FC-110",
        f"{notice}. {owner} {'lets it pass' if answer == Passage.ALLOW else 'intercepts'}",
    )
    return answer == Passage.ALLOW or _breaks_through(t, convoy, name, pickets)


def _party(t: Turn, convoy: Convoy) -> Party:
    """Stockpiles and hulks are cargo: they share the convoy's fate, and do not fight for it."""
    units = convoy.units(t)
    fit = (name for name, unit in units.items() if unit.type != UnitType.STOCKPILE and not unit.is_hulk)
    return Party(convoy.faction, {name: {} for name in fit}, convoy.orders)


def _breaks_through(t: Turn, convoy: Convoy, name: str, pickets: Party) -> bool:
    """An interception is an interdiction to be broken (FC-R117)."""
    party = _party(t, convoy)
    if not strength((t.world.units[key] for key in party.units), (*GROUND_TYPES, *NAVAL_TYPES)):
        return False
    pickets.units = {key: fields for key, fields in pickets.units.items() if t.world.units[key].type in NAVAL_TYPES}
    outcome = fight(t, f"{convoy.scope}/fight/{name}", Operation.BREAK_INTERDICTION, name, (party, pickets))
    return outcome.succeeded and bool(convoy.units(t))
