"""A turn being resolved: the table at which the campaign's rules roll, tell, ask and keep the books."""

import weakref
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from fracas.engine import EVERYONE, Audience, Decision, Pick, only, retold_to
from fracas.engine.dice import Faces
from fracas.engine.referee import Recorder, Throw
from fracas.errors import BadInput, Fault
from fracas.fan_council_campaign.orders.order import Kind, Order
from fracas.fan_council_campaign.rules.dice import THREAD, TurnDice
from fracas.fan_council_campaign.world.ledger import Books
from fracas.fan_council_campaign.world.pieces import Sighting, Unit
from fracas.fan_council_campaign.world.routes import Barrier, Routes
from fracas.fan_council_campaign.world.state import World
from fracas.fan_council_campaign.world.terms import Facility
from fracas.rulesets.fan_council.rules.state import Absent, Atrocities

T = TypeVar("T")

#: The seat of a decision that is the game master's.
GAME_MASTER = "gm"
#: What each seat may read while a question waits. None is the game master.
Briefing = Callable[[], Mapping[str | None, tuple[str, ...]]]


class Waiting(Exception):
    """Somebody must answer before this can go on."""


class Asked(NamedTuple):
    scope: str
    key: str
    seat: str | None
    decision: Decision[Any]
    about: str
    #: The last that the seat has heard of the matter.
    so_far: tuple[str, ...] = ()
    #: What each of the other seats that wait on the answer may read meanwhile, such as a fight's roster.
    watchers: Mapping[str, tuple[str, ...]] = {}


@dataclass
class Toll:
    """What a hex has suffered this turn (FC-116). Damage is in quarters."""

    damage: int = 0
    bloodbath: bool = False
    atrocities: Atrocities = field(default_factory=Atrocities)
    terror: int = 0
    terrorized_before: bool = False
    factions: set[str] = field(default_factory=set)


@dataclass
class Momentum:
    """What a faction carries from one fight in a hex to the next, for the rest of the turn (FC-114)."""

    modifier: int = 0
    initiative: int = 0
    absent: Absent = field(default_factory=Absent)
    leaderless: bool = False
    called_reserves: bool = False
    #: In quarters: its fleet when first attacked, and what that has lost. A quarter ends its interdiction (FC-35).
    fleet: int = 0
    fleet_lost: int = 0
    interdiction_broken: bool = False


@dataclass
class Reserves:
    """How the turn's reserves have fared."""

    #: The orders whose flight plans have been declared, those that were called, and why others were not.
    cleared: set[Order] = field(default_factory=set)
    called: set[Order] = field(default_factory=set)
    idle: dict[Order, str] = field(default_factory=dict)
    #: The units that joined a fight, and those that were still on their way when it ended.
    arrived: set[str] = field(default_factory=set)
    late: list[str] = field(default_factory=list)


class Withdrawal(NamedTuple):
    """How a unit leaves a fight if no friendly hex is next door."""

    verb: str
    #: How far it looks for one, and whether it would rather go back the way it came.
    furthest: int
    retraces: bool = False


class Salvage(NamedTuple):
    """Rolled for, and waiting for whoever ends the turn holding the hex."""

    hex: str
    fp: Fraction
    claimant: str
    source: str


class Wreck(NamedTuple):
    ship: str
    unit: Unit
    enemy: str


class Turn(Recorder):
    """What it is told reaches the game master alone, unless an audience is named."""

    def __init__(self, world: World, dice: TurnDice, answers: Mapping[tuple[str, str], str], *, auto: bool) -> None:
        super().__init__(dice=weakref.proxy(self))  # With no cycle, all that a turn holds goes when it does.
        self.audience, self._scope = only(), "turn"
        self.world, self.number, self.turn_dice, self.auto = world, world.turn, dice, auto
        self.books, self.routes = Books(world), Routes(world)
        #: Recorded answers by scope and key, those of them that the rules refuse, and what is still wanted.
        self.answers, self.answered = answers, {scope for scope, _ in answers}
        self.refused: dict[tuple[str, str], BadInput] = {}
        self.waiting: list[Asked] = []
        #: Units in a fight that is waiting, which no other may use until it is over.
        self.engaged: set[str] = set()

        self.orders: list[Order] = []
        #: Each faction's orders as they were understood, before events changed any.
        self.echoes: dict[str, list[list[str]]] = {}
        #: The rows that were legal when they came, and are so no longer.
        self.passed_over: list[Fault] = []
        self._by_kind: dict[Kind, list[Order]] = {}
        #: Each unit's main order, and its hex as the turn opened.
        self.order_of: dict[str, Order] = {}
        #: The orders whose paths end in each hex.
        self.bound_for: dict[str, list[Order]] = {}
        self.origins = {name: unit.hex for name, unit in world.units.items()}
        self.vip_origins = {name: vip.hex for name, vip in world.vips.items()}
        #: The orders that are spent, or that events have made void.
        self.void: set[Order] = set()
        #: The units that have left their hexes and not yet landed, and how those that leave a fight do so.
        self.under_way: set[str] = set()
        self.withdrawals: dict[str, Withdrawal] = {}
        #: How many of the turn's six rounds have gone by in each hex, and for each unit (FC-R120).
        self.hex_rounds: dict[str, int] = {}
        self.unit_rounds: dict[str, int] = {}
        #: What is settled when the fighting is over. `conquered` gives each lost hex's owner as the turn opened.
        self.salvage: list[Salvage] = []
        self.wrecks: list[Wreck] = []
        self.conquered: dict[str, str] = {}
        self.tolls: dict[str, Toll] = {}
        self.momentum: dict[tuple[str, str], Momentum] = {}
        self.orbitals_left: dict[str, int] = {}
        #: The wrecks and the guerillas that have had their one attempt of the turn.
        self.tried: set[str] = set()
        #: The patrols that cover each hex from next door.
        self.patrols: dict[str, list[str]] = {}
        self.reserves = Reserves()
        #: By hex, the orders that wait to join a fight: reserves, support, strikes and missions.
        self.at_hand: dict[str, list[Order]] = {}
        #: Units whose nationality is concealed, whom each faction has framed, and hexes whose update is delayed.
        self.disguised: set[str] = set()
        self.framed: dict[str, list[str]] = {}
        self.delayed: list[tuple[str, str]] = []
        #: Each faction with each such unit, scapegoat or hex, where its story will not hold (FC-R133).
        self.flimsy: set[tuple[str, str]] = set()
        #: By bare name, all that units are called and their true names; and where hunters lie in wait for one.
        self.spellings: dict[str, dict[str, str]] = {}
        self.ambushes: dict[str, str] = {}
        #: The units that this turn's threads declare.
        self.posted: dict[str, Sighting] = {}
        #: The hexes that have sent unplanned reinforcements.
        self.drained: set[str] = set()
        #: RP that commerce raiders have taken from each hex in this cycle.
        self.disrupted: dict[str, Fraction] = {}

    def take(self, orders: Iterable[Order]) -> None:
        for order in orders:
            self.orders.append(order)
            self.echoes.setdefault(order.faction, []).append(order.echo())
            self._by_kind.setdefault(order.kind, []).append(order)

    def given(self, *kinds: Kind) -> list[Order]:
        """The orders of these kinds that still stand, by faction and row."""
        orders = (order for kind in kinds for order in self._by_kind.get(kind, ()) if order not in self.void)
        standing = (order for order in orders if not order.unit or self.is_own(order.unit, order.faction))
        return sorted(standing, key=lambda order: (order.faction, order.row))

    def is_own(self, name: str, faction: str) -> bool:
        unit = self.world.units.get(name)
        return unit is not None and unit.exists and unit.faction == faction

    def rename_units(self, new: Callable[[str], str]) -> None:
        """In all that the turn keeps by a unit's name from one step to another."""
        self.order_of = {new(name): order for name, order in self.order_of.items()}
        self.origins = {new(name): where for name, where in self.origins.items()}
        self.unit_rounds = {new(name): rounds for name, rounds in self.unit_rounds.items()}
        self.orbitals_left = {new(name): left for name, left in self.orbitals_left.items()}
        self.patrols = {where: list(map(new, names)) for where, names in self.patrols.items()}
        self.reserves.arrived = set(map(new, self.reserves.arrived))
        self.disguised = set(map(new, self.disguised))

    def units_at(self, name: str) -> dict[str, Unit]:
        return self.books.units_at(name)

    def toll(self, name: str) -> Toll:
        return self.tolls.setdefault(name, Toll(terrorized_before=self.world.at(name).terror > 0))

    def roll_for(self, scope: str) -> None:
        """Take the next rolls from this matter's own stream."""
        self._scope = scope

    def faces(self, throw: Throw) -> Faces:
        return self.turn_dice.faces(self._scope, throw, self.audience)

    def pick(self, among: Iterable[T], rule: str, what: str) -> T:
        entries = tuple(among)
        return self.roll(Pick.of(entries, 6), rule, None, what) if entries[1:] else entries[0]

    def among(self, *seats: str | None) -> AbstractContextManager[None]:
        return self.heard_by(lambda: only(*filter(None, seats)))

    def inform(self, seats: str | Iterable[str | None] | None, rule: str, text: str) -> None:
        """Tell these factions, and the game master."""
        self._say(only(*filter(None, [seats] if seats is None or isinstance(seats, str) else seats)), rule, text)

    def confide(self, seat: str, rule: str, text: str) -> None:
        """Tell a faction its own version of what the game master has heard in full."""
        self._say(retold_to(seat), rule, text)

    def post(self, seats: Iterable[str | None], rule: str, text: str) -> None:
        self.inform((*seats, THREAD), rule, text)

    def announce(self, rule: str, text: str) -> None:
        self._say(EVERYONE, rule, text)

    def _say(self, audience: Audience, rule: str, text: str) -> None:
        around, self.audience = self.audience, audience
        self.tell(rule, text)
        self.audience = around

    def section(self, title: str) -> None:
        with self.heard_by(lambda: EVERYONE):
            self.heading("FC-R107", title)

    def cancel(self, order: Order, rule: str, why: str, *, refund: bool = False) -> None:
        self.void.add(order)
        with self.among(order.faction):
            self.skip(rule, f"{order.faction}, row {order.row} ({replace(order, remarks=[])}): {why}")
        if refund:
            self.refund(order, rule, order.cost, order.salvage)

    def refund(self, order: Order, rule: str, rp: Fraction, salvage: Fraction) -> None:
        self.books.pay(order.faction, rp, rule, f"Refund for row {order.row}")
        self.books.bank(order.faction, salvage, rule, f"Refund for row {order.row}")

    def is_barred(self, order: Order, barrier: Barrier | None) -> bool:
        """What cannot get through is never begun, and so is refunded (FC-R130)."""
        if barrier:
            self.cancel(order, *barrier, refund=True)
        return barrier is not None

    def still_works(self, order: Order, where: str, facility: Facility | None) -> bool:
        """What the turn has taken or wrecked does no work, and what was paid for that work is lost."""
        place = self.world.at(where)
        if place.owner != order.faction or (facility and not place.working(facility)):
            self.cancel(order, "FC-R113", f"{where} is lost, or its works are out of service")
            return False
        return True

    def is_unattended(self, seat: str | None) -> bool:
        """Whether doctrine answers for a seat."""
        if seat is None or self.auto:
            return self.auto
        return not self.world.has_a_player(seat)

    def put(self, scope: str, decision: Decision[T], about: str, briefing: Briefing | None = None) -> T:
        """One decision of the campaign's own. Raises `Waiting` if a person has yet to take it."""
        seat = None if decision.seat == GAME_MASTER else decision.seat
        if (text := self.answers.get((scope, ""))) is not None:
            try:
                return decision.understand(text)
            except BadInput as error:
                self.refused[scope, ""] = error
        if self.is_unattended(seat):
            return decision.doctrine()
        lines = briefing() if briefing else {}
        watchers = {other: text for other, text in lines.items() if other is not None and other != seat}
        self.waiting.append(Asked(scope, "", seat, decision, about, lines.get(seat, ()), watchers))
        raise Waiting

    def at_once(self, items: Iterable[T], resolve: Callable[["Turn", T], None]) -> None:
        """Resolve matters that do not depend on each other, so that all their questions are asked together."""
        for item in items:
            with suppress(Waiting):
                resolve(self, item)
        if self.waiting:
            raise Waiting


def choice(rule: str, seat: str, prompt: str, labels: Mapping[str, str], usual: str | None = None) -> Decision[str]:
    """By default doctrine takes the first."""
    return Decision(rule, seat, prompt, labels.keys, lambda: usual or next(iter(labels)), label=labels.__getitem__)


def proposal(rule: str, prompt: str, text: str) -> Decision[str]:
    """Words that Fracas proposes, and that the game master may replace (FC-R108)."""
    accepting = choice(rule, GAME_MASTER, prompt, {text: text})
    hint = "your own words instead"
    return replace(accepting, spell=lambda words: "accept" if words == text else words, label=str, parse=str, hint=hint)
