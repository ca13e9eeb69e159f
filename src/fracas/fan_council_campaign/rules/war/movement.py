"""A force under way, hex by hex, past blockades and through others' space (FC-28, FC-110 to FC-112).

Moves, reserves, withdrawals and pirate bands all fly by these rules.
"""

from dataclasses import dataclass, field

from fracas.engine import Check, Modifier
from fracas.fan_council_campaign.orders.checks.marches import crossed, hostile_limit
from fracas.fan_council_campaign.orders.order import (
    AGAINST_A_BLOCKADE,
    ATTACKS,
    RESERVES,
    SUPPORT,
    Command,
    Mode,
    Operation,
    Order,
)
from fracas.fan_council_campaign.rules.operations import Engagement, conduct
from fracas.fan_council_campaign.rules.turn import Turn, choice
from fracas.fan_council_campaign.rules.war.fights import fight, rounds_left
from fracas.fan_council_campaign.rules.war.forces import Party, fleet_of, garrison, lapse_blockade, strength
from fracas.fan_council_campaign.world.knowledge import identity, sighting
from fracas.fan_council_campaign.world.pieces import Unit
from fracas.fan_council_campaign.world.routes import Barrier
from fracas.fan_council_campaign.world.terms import Passage
from fracas.fan_council_campaign.world.values import shown
from fracas.rulesets.fan_council.rules.endings import conclude
from fracas.rulesets.fan_council.rules.interdiction import pirate_transit
from fracas.rulesets.fan_council.rules.tables import TWO_D6
from fracas.rulesets.fan_council.rules.terms import (
    GROUND_TYPES,
    NAVAL_TYPES,
    RAIDS,
    UNDER_THEIR_OWN_POWER,
    UnitOrder,
    UnitType,
)

DISCOVERY_NEEDS, WATCHFUL = 11, 2

_ROLL_THEIR_OWN_TRANSIT = (*RAIDS, Operation.BATTLE, Operation.TRIAL)


@dataclass
class Convoy:
    """Units of one faction with the same order and the same flight plan."""

    orders: list[Order]
    start: str
    #: What it flies for, which names its dice.
    purpose: str = "move"
    #: Whether it leaves a fight, which needs nobody's leave, and whether it does so from outside the blockade.
    withdraws: bool = False
    outside: bool = False
    #: The last hex in which it could stop.
    end: str = ""
    hostile_hexes: int = 0
    #: The answer of each ally that has been asked.
    granted: dict[str, bool] = field(default_factory=dict)

    @property
    def lead(self) -> Order:
        return self.orders[0]

    @property
    def faction(self) -> str:
        return self.lead.faction

    def scope(self, t: Turn) -> str:
        return f"{self.start}/{self.purpose}/{self.party(t).side(t)}/{self.lead.unit}"

    def units(self, t: Turn) -> dict[str, Unit]:
        return {order.unit: t.world.units[order.unit] for order in self.orders if t.is_own(order.unit, self.faction)}

    def party(self, t: Turn) -> Party:
        """Stockpiles and hulks are cargo: they share the convoy's fate, and do not fight for it."""
        fit = (name for name, unit in self.units(t).items() if unit.type != UnitType.STOCKPILE and not unit.is_hulk)
        return Party(self.faction, {name: {} for name in fit}, self.orders)

    def plan(self) -> str:
        fights = self.lead.kind in (*ATTACKS, *SUPPORT, *RESERVES, Command.HUNTING)
        return f"flight plan {' '.join((self.start, *self.lead.path))}, {'' if fights else 'not '}moving to fight"


def convoys_of(t: Turn, orders: list[Order], purpose: str) -> list[Convoy]:
    convoys: dict[tuple[object, ...], Convoy] = {}
    for order in orders:
        start = t.world.units[order.unit].hex
        key = order.faction, start, order.path, order.kind, order.mode, order.against, order.uses_a_pirate_point
        convoys.setdefault(key, Convoy([], start, purpose)).orders.append(order)
    return list(convoys.values())


def fly(t: Turn, convoy: Convoy) -> Barrier | None:
    """Leaves in `convoy.end` how far it gets, and gives what stopped it."""
    lead, scope, convoy.end = convoy.lead, convoy.scope(t), convoy.start
    declared = len(crossed(t.routes, lead, convoy.start))
    t.roll_for(scope)
    for step, name in enumerate((convoy.start, *lead.path)):
        arriving = step == len(lead.path)
        if (step or not convoy.outside) and not passes_blockade(t, convoy, scope, name, arriving=arriving):
            return Barrier("FC-113", f"the blockade of {name} {'keeps it out' if step else 'holds it in'}")
        must_ask = step < declared and (step or not convoy.withdraws)
        if must_ask and (barrier := _crossing(t, convoy, scope, name, leaving=not arriving)):
            return barrier
        if step and not arriving and any(t.ambushes.get(order.unit) == name for order in convoy.orders):
            convoy.end = name
            return Barrier("FC-109", f"it is ambushed at {name}")
        owner = t.routes.foreign_owner(convoy.faction, name)
        if arriving or owner is None or convoy.granted.get(owner):
            convoy.end = name
    return None


def comes_to_fight_the_blockade(t: Turn, order: Order) -> bool:
    """Such a force meets the blockade at the edge of the hex, and gets no further while that stands (FC-R119)."""
    blockader = t.routes.blockader(order.faction, order.hex)
    return bool(blockader and order.path) and order.kind in AGAINST_A_BLOCKADE and order.against in ("", blockader)


def passes_blockade(t: Turn, convoy: Convoy, scope: str, name: str, *, arriving: bool) -> bool:
    """Nothing moves in, out or through, but by running it or by a pirate point (FC-28, FC-29)."""
    lead, blockader = convoy.lead, t.routes.blockader(convoy.faction, name)
    if blockader is None or lead.mode == Mode.IMPROVED_CLANDESTINE:
        return True
    if arriving and comes_to_fight_the_blockade(t, lead):
        return True
    if not lead.uses_a_pirate_point:
        if lead.kind != Operation.BLOCKADE_RUNNING:
            return False
        parties = convoy.party(t), garrison(t, name, blockader, [convoy.faction])
        return fight(t, f"{scope}/run/{name}", Operation.BLOCKADE_RUNNING, name, parties).succeeded
    if arriving and lead.kind in _ROLL_THEIR_OWN_TRANSIT and blockader == (lead.against or t.world.at(name).owner):
        return True
    return _slips_through(t, convoy, scope, name, blockader) or _is_let_through(t, convoy, scope, name, blockader)


def _slips_through(t: Turn, convoy: Convoy, scope: str, name: str, blockader: str) -> bool:
    data = {"order": "battle", "attacker": convoy.faction, "defender": blockader, "hex": {"blockade": True}}
    engagement = Engagement(f"{scope}/transit/{name}", data)
    engagement.play = lambda board, b: conclude(board, b.op, b.op.attacker if pirate_transit(board, b.op) else None)
    through = conduct(t, engagement).succeeded
    outcome = "succeeds" if through else "fails"
    t.inform(convoy.faction, "FC-28", f"The pirate transit of {convoy.lead.unit} at {name} {outcome}")
    return through


def _crossing(t: Turn, convoy: Convoy, scope: str, name: str, *, leaving: bool) -> Barrier | None:
    """Whether the hex's owner stops it. Only a hex that it leaves counts against its order's limit (FC-110)."""
    owner, mode = t.routes.foreign_owner(convoy.faction, name), convoy.lead.mode
    if owner is None or mode == Mode.IMPROVED_CLANDESTINE:
        return None
    if mode == Mode.CLANDESTINE:
        if not _is_discovered(t, convoy, name, owner):
            return None
    elif name != convoy.start and t.world.seen_by(convoy.faction, name).owner != owner:
        return Barrier("FC-111", f"it meets unexpected pickets at {name}, and an undeclared move fails")
    elif mode != Mode.HOSTILE and t.world.are_friends(convoy.faction, owner) and _is_granted(t, convoy, scope, owner):
        return None
    convoy.hostile_hexes += leaving
    if (most := hostile_limit(convoy.lead)) is not None and convoy.hostile_hexes > most:
        return Barrier("FC-110", f"its movement at {name} has become hostile, which its order does not allow")
    return None if _is_let_through(t, convoy, scope, name, owner) else Barrier("FC-110", f"it is intercepted at {name}")


def _is_discovered(t: Turn, convoy: Convoy, name: str, owner: str) -> bool:
    """FC-112."""
    watchers = (unit for key, unit in t.units_at(name).items() if unit.faction == owner and key not in t.under_way)
    mobile = any(unit.moves in UNDER_THEIR_OWN_POWER and not unit.is_team for unit in watchers)
    blockaded = bool(t.world.at(name).blockade)
    modifiers = Modifier(WATCHFUL * mobile, "mobile unit"), Modifier(WATCHFUL * blockaded, "blockade")
    roll = Check(TWO_D6, modifiers, needs=DISCOVERY_NEEDS, passes="discovered", fails="unseen")
    found = t.roll(roll, "FC-112", None, f"{owner} watches {name} for {convoy.lead.unit}")
    t.confide(convoy.faction, "FC-112", f"{convoy.lead.unit} {'is discovered at' if found else 'slips through'} {name}")
    return found


def _standing_answer(t: Turn, owner: str, mover: str) -> Passage | None:
    """FC-R117. What is said for all is not said of allies."""
    answers = t.world.factions[owner].passage
    return answers.get(mover) or (None if t.world.are_friends(owner, mover) else answers.get("all"))


def _is_granted(t: Turn, convoy: Convoy, scope: str, ally: str) -> bool:
    """An ally is told everything, in private. If it denies the move, that becomes hostile (FC-111)."""
    if ally not in convoy.granted:
        units = convoy.units(t)
        listed = "; ".join(identity(name, unit) for name, unit in units.items())
        request = f"{convoy.faction} asks {ally} for passage: {listed}; {convoy.plan()}"
        answer: str = _standing_answer(t, ally, convoy.faction) or Passage.ALLOW
        if answer == Passage.ASK:
            labels = {"allow": "Allow it", "deny": "Deny it, which makes it hostile movement"}
            answer = t.put(f"{scope}/grant/{ally}", choice("FC-111", ally, "Do you allow it?", labels), request)
        convoy.granted[ally] = granted = answer == Passage.ALLOW
        t.inform((ally, convoy.faction), "FC-111", f"{request}. {'Allowed' if granted else 'Denied'}")
        t.world.factions[ally].sightings |= {n: sighting(t.number, u, convoy.lead.path[-1]) for n, u in units.items()}
    return convoy.granted[ally]


def notice_of(t: Turn, convoy: Convoy, name: str) -> str:
    """The thread gives the flight plan, the total FP and whether it means to fight, and no more (FC-110)."""
    mover, total = convoy.party(t).side(t), strength(convoy.units(t).values())
    return f"Hostile movement by {mover} at {t.world.label(name)}: {shown(total)} FP, {convoy.plan()}"


def _is_let_through(t: Turn, convoy: Convoy, scope: str, name: str, owner: str) -> bool:
    notice, pickets = notice_of(t, convoy, name), garrison(t, name, owner, [convoy.faction])
    # A disguise must not be seen through by the answer that stands for the true mover.
    answer: str = _standing_answer(t, owner, convoy.party(t).side(t)) or Passage.ASK
    if not (fleet := fleet_of(t, pickets)):
        answer = Passage.ALLOW
    elif answer == Passage.ASK:
        labels = {"allow": "Let it pass", "intercept": f"Intercept it with your {shown(fleet)} FP there"}
        usual = "intercept" if fleet >= strength(convoy.units(t).values()) else "allow"
        answer = t.put(f"{scope}/intercept/{name}", choice("FC-110", owner, "Do you intercept?", labels, usual), notice)
    reply = "lets it pass" if answer == Passage.ALLOW else "intercepts"
    t.post((owner, convoy.faction), "FC-110", f"{notice}. {owner} {reply}")
    return answer == Passage.ALLOW or _breaks_through(t, convoy, scope, name, pickets)


def _breaks_through(t: Turn, convoy: Convoy, scope: str, name: str, pickets: Party) -> bool:
    """An interception is an interdiction to be broken (FC-R117). A reserve, yet to be called, does not try."""
    party = convoy.party(t)
    pickets.units = {key: fields for key, fields in pickets.units.items() if t.world.units[key].type in NAVAL_TYPES}
    armed = strength((t.world.units[key] for key in party.units), (*GROUND_TYPES, *NAVAL_TYPES))
    if convoy.lead.kind in RESERVES or not armed or not rounds_left(t, name, (party, pickets)):
        return False
    outcome = fight(t, f"{scope}/fight/{name}", Operation.BREAK_INTERDICTION, name, (party, pickets), "Interception")
    return outcome.succeeded and bool(convoy.units(t))


def move(t: Turn) -> None:
    for order in t.given(Command.LIFT_BLOCKADE):
        t.world.charted(order.hex).blockade = None
        t.post((order.faction, t.world.at(order.hex).owner), "FC-113", f"The blockade of {order.hex} is lifted")
    moving = [order for order in t.orders if order.path and order.kind not in RESERVES and order not in t.void]
    convoys = convoys_of(t, moving, "move")
    t.under_way.update(order.unit for order in moving)
    for order in t.given(UnitOrder.PATROL):
        if order.target:
            t.patrols.setdefault(order.target, []).append(order.unit)
    for name in t.world.hexes:
        lapse_blockade(t, name)
    t.at_once(convoys, _set_out)
    for convoy in convoys:
        for name in convoy.units(t):
            t.books.move(name, convoy.end)
            verb = "stays at" if convoy.end == convoy.start else "moves to"
            t.inform(convoy.faction, "FC-R103", f"{name} {verb} {t.world.label(convoy.end)}")
    t.under_way.clear()
    t.ambushes.clear()
    for names in t.patrols.values():
        names[:] = [name for name in names if t.order_of[name] not in t.void]


def _set_out(t: Turn, convoy: Convoy) -> None:
    if barrier := fly(t, convoy):
        for order in convoy.orders:
            t.cancel(order, *barrier)
