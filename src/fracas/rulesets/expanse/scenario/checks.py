"""Everything that the rules forbid from the start."""

from collections.abc import Iterable

from fracas.engine import Context
from fracas.errors import FieldPath
from fracas.files.text import squashed
from fracas.rulesets.expanse.rules.terms import (
    FLIGHT_TIME,
    HARDEST_BURN,
    MOST_STACKS,
    NORMAL_LOSSES,
    REACTOR,
    REPAIRABLE,
    STUNTS,
    TORPEDOES,
    Guided,
    Loss,
    Stunt,
    WeaponType,
    band_of_lead,
)
from fracas.rulesets.expanse.scenario.fields import THE_TARGET, USUAL_ROUNDS, Orders, Scenario, ShotOrder, StuntOrder

MAX_WEAPONS_IN_ALL = 300
#: In rough units of effort, which come to a few seconds for one battle.
MAX_WORK = 150_000
MAX_FAULTS = 200


def check(scenario: Scenario, context: Context) -> None:
    _check_sides(scenario, context)
    _check_ranges(scenario, context)
    _check_size(scenario, context)
    locked: set[str] = set()
    for name in scenario.ships:
        _ShipCheck(name, scenario, context).check(locked)


def _check_sides(scenario: Scenario, context: Context) -> None:
    if len({scenario.side_of(name) for name in scenario.ships}) < 2:
        context.fault(("ships",), "a fight needs ships on at least two sides", "EX-R3")
    for name, spec in scenario.ships.items():
        if scenario.side_of(name) == "none":
            field = ("ships", name, "side") if spec.side else ("ships", name)
            context.fault(field, 'a side cannot be named "none", which is the winner of a drawn fight')


def _check_ranges(scenario: Scenario, context: Context) -> None:
    for one, bands in scenario.ranges.items():
        context.known(("ranges", one), "ship", one, scenario.ships)
        for other, band in bands.items():
            field, reverse = ("ranges", one, other), scenario.ranges.get(other, {}).get(one, band)
            if one == other:
                context.fault(field, "a ship has no range to itself", "EX-R6")
            elif context.known(field, "ship", other, scenario.ships) and one > other and reverse != band:
                context.fault(field, f"one pair has two bands: {band} here, {reverse} the other way round", "EX-R6")


def _check_size(scenario: Scenario, context: Context) -> None:
    """Each round, every ship weighs every ship and weapon. Torpedoes that are being outrun can pile up."""
    ships, rounds = scenario.ships.values(), scenario.rounds or USUAL_ROUNDS
    weapons = [weapon.type for ship in ships for weapon in ship.weapons.values()]
    if (armament := len(weapons) + sum(len(ship.in_flight) for ship in ships)) > MAX_WEAPONS_IN_ALL:
        context.fault(("ships",), f"has {armament:,} weapons and flying torpedoes; the most is {MAX_WEAPONS_IN_ALL}")
        return
    each_round = len(ships) * (len(ships) + armament) + 15 * armament + 10 * sum(len(ship.crew) for ship in ships)
    piling = 10 * sum(kind in TORPEDOES for kind in weapons) * any(orders.outrun for orders in scenario.all_orders())
    if (most := next(n for n in range(rounds, -1, -1) if n * (each_round + n * piling) <= MAX_WORK)) < rounds:
        context.fault(("rounds",), f"should be at most {most:,} for a fight of this size, not {rounds:,}")


def _repeats(keys: Iterable[object]) -> list[int]:
    """The places of the keys that have come before."""
    listed = list(keys)
    return [place for place, key in enumerate(listed) if key in listed[:place]]


class _ShipCheck:
    def __init__(self, name: str, scenario: Scenario, context: Context) -> None:
        self.name, self.scenario, self.context = name, scenario, context
        self.spec = scenario.ships[name]
        self.field: FieldPath = ("ships", name)
        self.rounds = scenario.rounds or USUAL_ROUNDS

    def check(self, locked: set[str]) -> None:
        self._weapons()
        self._losses()
        self._crew()
        self._torpedoes()
        self._hold(locked)
        self._leads()
        if self.spec.arrives > self.rounds:
            self.context.warn((*self.field, "arrives"), f"the fight stops after round {self.rounds}, before it arrives")
        standing = self.spec.orders
        self._orders((*self.field, "orders"), standing, standing.target)
        for number, orders in standing.round.items():
            if len(self.context.faults) > MAX_FAULTS:
                return
            field = *self.field, "orders", "round", str(number)
            self._orders(field, orders, orders.target or standing.target)
            if number > self.rounds:
                self.context.warn(field, f"the fight stops after round {self.rounds}, before these orders")

    def _weapons(self) -> None:
        for name, weapon in self.spec.weapons.items():
            field = *self.field, "weapons", name
            if squashed(name) == REACTOR:
                self.context.fault(field, 'a weapon cannot be named "reactor"', "EX-R17")
            if weapon.damage and weapon.type is WeaponType.GRAPPLER:
                self.context.fault((*field, "damage"), "a grappler does no damage", "EX-25")

    def _losses(self) -> None:
        for kind in NORMAL_LOSSES:
            if not 0 <= (count := getattr(self.spec.losses, kind)) <= MOST_STACKS:
                cause = f"should be from 0 to {MOST_STACKS}, not {count}"
                self.context.fault((*self.field, "losses", kind.value), cause, "EX-40")
        self._systems((*self.field, "offline"), self.spec.offline)

    def _systems(self, field: FieldPath, names: Iterable[str]) -> None:
        for place, name in enumerate(names):
            self.context.known((*field, place), "system", name, [*self.spec.weapons, REACTOR], "EX-R17")

    def _crew(self) -> None:
        posted = [(name, role) for name, person in self.spec.crew.items() for role in dict.fromkeys(person.role or ())]
        for place in _repeats(role for _, role in posted):
            name, role = posted[place]
            self.context.fault((*self.field, "crew", name, "role"), f"two people have the role of {role}", "EX-2")
        headcount, named = self.spec.headcount, len(self.spec.crew)
        if headcount is not None and headcount < max(1, named):
            least = f"the {named} named crew" if named > 1 else "1"
            self.context.fault((*self.field, "headcount"), f"should be at least {least}, not {headcount}", "EX-R21")

    def _torpedoes(self) -> None:
        for place, torpedo in enumerate(self.spec.in_flight):
            field = *self.field, "in_flight", place
            self._shot(field, torpedo, None)
            self._present((*field, "at"), torpedo.at)
            if (weapon := self.spec.weapons.get(torpedo.weapon)) and weapon.type not in TORPEDOES:
                self.context.fault((*field, "weapon"), f"only torpedoes stay in flight, not a {weapon.type}", "EX-31")
            elif torpedo.lead:
                if "arrives" in torpedo.model_fields_set:
                    self.context.fault((*field, "arrives"), "a torpedo that is being outrun has no timetable", "EX-R13")
            elif not (flight := FLIGHT_TIME[torpedo.launched]):
                self.context.fault((*field, "launched"), "a torpedo from close range has already arrived", "EX-31")
            elif torpedo.arrives > flight:
                cause = f"a torpedo already flying from {torpedo.launched} range arrives by round {flight}"
                self.context.fault((*field, "arrives"), cause, "EX-31")

    def _hold(self, locked: set[str]) -> None:
        if not (hold := self.spec.holding):
            return
        field, grapplers = (*self.field, "holding"), self.spec.working_grapplers()
        self._enemy(field, hold.ship)
        for name in self.name, hold.ship:
            self._present(field, name)
            if name in locked:
                self.context.fault(field, f"{name} can be in one lock at most", "EX-R19")
            locked.add(name)
        if not grapplers:
            self.context.fault(field, "it has no working grappler to hold a ship with", "EX-25")
        elif hold.weapon:
            self.context.known((*field, "weapon"), "working grappler", hold.weapon, grapplers, "EX-25")

    def _leads(self) -> None:
        ships = self.scenario.ships
        is_locked = self.spec.holding or any(each.holding and each.holding.ship == self.name for each in ships.values())
        for name, lead in self.spec.leads.items():
            field, band = (*self.field, "leads", name), self.scenario.stated_band(self.name, name)
            self._enemy(field, name, "flee from")
            self._present(field, self.name)
            self._present(field, name)
            if is_locked:
                self.context.fault(field, f"{self.name} cannot flee while it is locked to another ship", "EX-R19")
            elif band not in (None, band_of_lead(lead)):
                self.context.fault(field, f"a lead of {lead} is {band_of_lead(lead)} range, not {band}", "EX-R8")
            elif name in ships and ships[name].leads.get(self.name, lead) != lead:
                self.context.fault(field, "two ships that flee each other share one lead", "EX-R8")

    def _present(self, field: FieldPath, name: str) -> None:
        if (spec := self.scenario.ships.get(name)) and spec.arrives > 1:
            self.context.fault(field, f"{name} does not arrive until round {spec.arrives}")
        elif spec and spec.undetected:
            self.context.fault(field, f"{name} is undetected, so it is not yet in the fight", "EX-R26")
        elif spec and spec.status != "active":
            self.context.fault(field, f"{name} is {spec.status}, and out of the fight", "EX-R3")

    def _enemy(self, field: FieldPath, name: str | None, act: str = "aim at") -> None:
        if name is None or not self.context.known(field, "ship", name, self.scenario.ships):
            return
        if self.scenario.side_of(name) == self.scenario.side_of(self.name):
            self.context.fault(field, f"cannot {act} {name}, which is on its own side", "EX-R10")

    def _orders(self, field: FieldPath, orders: Orders, target: str | None) -> None:
        self._enemy((*field, "target"), orders.target)
        self._movement(field, orders)
        self._stunts((*field, "stunts"), orders.stunts or ())
        shots = orders.fire or ()
        for place, shot in enumerate(shots):
            self._shot((*field, "fire", place), shot, target)
        for place in _repeats(shot.weapon for shot in shots):
            cause = f"{shots[place].weapon} is listed twice, but a weapon fires once a round"
            self.context.fault((*field, "fire", place), cause, "EX-R10")
        self._upkeep(field, orders)

    def _movement(self, field: FieldPath, orders: Orders) -> None:
        for key, g in ("maneuver_g", orders.maneuver_g), ("evasion_g", orders.evasion_g):
            if not 0 <= (g or 0) <= HARDEST_BURN:
                self.context.fault((*field, key), f"a burn should be from 0 to {HARDEST_BURN}, not {g}", "EX-17")
        for name in orders.range or ():
            if name == self.name:
                self.context.fault((*field, "range", name), "a ship has no range to itself", "EX-R6")
            elif name != THE_TARGET:
                self.context.known((*field, "range", name), "ship", name, self.scenario.ships)

    def _upkeep(self, field: FieldPath, orders: Orders) -> None:
        for place, kind in enumerate(orders.losses or ()):
            if kind not in NORMAL_LOSSES:
                cause = f"{kind} is a serious loss: use serious and serious_at"
                self.context.fault((*field, "losses", place), cause, "EX-42")
        self._systems((*field, "serious"), orders.serious or ())
        for place, kind in enumerate(orders.repair or ()):
            if kind not in REPAIRABLE:
                self.context.fault((*field, "repair", place), f"cannot repair {kind} losses in combat", "EX-53")
        compartments = dict.fromkeys(person.compartment for person in self.spec.crew.values())
        for place, name in enumerate(orders.collateral or ()):
            self.context.known((*field, "collateral", place), "compartment", name, compartments, "EX-R20")
        if orders.collateral and self.scenario.options.compartments != "chosen":
            self.context.warn((*field, "collateral"), 'does nothing without options.compartments = "chosen"', "EX-R20")
        if orders.lurk and not self.spec.undetected:
            self.context.warn((*field, "lurk"), "does nothing without undetected = true", "EX-R26")
        if orders.fortune and not self.scenario.options.fortune_on_dice:
            self.context.warn((*field, "fortune"), "does nothing without options.fortune_on_dice", "EX-R1")

    def _stunts(self, field: FieldPath, stunts: tuple[StuntOrder, ...]) -> None:
        for place, order in enumerate(stunts):
            self._stunt((*field, place), order)
        for place in _repeats((order.stunt, order.stunt is Stunt.GUIDANCE and order.test) for order in stunts):
            cause = f"{stunts[place].stunt} is repeated; a stunt is bought once a round"
            self.context.fault((*field, place), cause, "EX-R4")

    def _stunt(self, field: FieldPath, order: StuntOrder) -> None:
        stunt, terms = order.stunt, STUNTS[order.stunt]
        self._enemy((*field, "at"), order.at)
        if order.sp is not None and order.sp < terms.cost:
            self.context.fault((*field, "sp"), f"{stunt} costs at least {terms.cost} SP, not {order.sp}", terms.rule)
        if stunt is Stunt.GUIDANCE and not order.test:
            self.context.fault(field, f"guidance needs a test: one of {', '.join(Guided)}", terms.rule)
        if stunt is Stunt.MULTI_TARGETING and all(w.type is not WeaponType.PDC for w in self.spec.weapons.values()):
            self.context.fault(field, "multi-targeting needs a PDC, and the ship has none", terms.rule)
        if order.test and stunt is not Stunt.GUIDANCE:
            self.context.warn((*field, "test"), f"does nothing for {stunt}", terms.rule)
        if order.at and not terms.aimed:
            self.context.warn((*field, "at"), f"does nothing for {stunt}", terms.rule)

    def _shot(self, field: FieldPath, shot: ShotOrder, target: str | None) -> None:
        self._enemy((*field, "at"), shot.at)
        known = self.context.known(field, "weapon", shot.weapon, self.spec.weapons)
        if known and shot.loss and self.spec.weapons[shot.weapon].type is WeaponType.GRAPPLER:
            self.context.fault((*field, "loss"), "a grappler does no damage, so it cannot be targeted", "EX-24")
        if shot.system and shot.loss is not Loss.WEAPON_OFFLINE:
            self.context.warn((*field, "system"), 'does nothing without loss = "weapon-offline"', "EX-24")
        if shot.system:
            self.context.known((*field, "system"), "enemy weapon", shot.system, self._weapons_of(shot.at or target))

    def _weapons_of(self, victim: str | None) -> list[str]:
        """The weapons of this ship or, if it could be any enemy, of them all."""
        ships, side = self.scenario.ships, self.scenario.side_of(self.name)
        victims = [victim] if victim in ships else [name for name in ships if self.scenario.side_of(name) != side]
        return list(dict.fromkeys(weapon for name in victims for weapon in ships[name].weapons))
