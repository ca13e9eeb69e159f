"""From a checked scenario to ships and their parts."""

from dataclasses import replace
from itertools import combinations, product

from fracas.engine import Context, Effects, HasTraits, Part, State
from fracas.rulesets.expanse.rules.state import Attack, Chase, Fleet, Lock, Pair, Person, Posture, Ship, Weapon
from fracas.rulesets.expanse.rules.terms import (
    DAMAGE,
    FLIGHT_TIME,
    NORMAL_LOSSES,
    OPTIMUM_CREW,
    REACTOR,
    SIZES,
    SKILL_OF,
    Band,
    Condition,
    Damage,
    Role,
    Status,
    band_of_lead,
)
from fracas.rulesets.expanse.scenario.fields import PersonSpec, Scenario, ShipSpec, TorpedoSpec, WeaponSpec


def muster(scenario: Scenario, state: State, context: Context) -> Fleet:
    locks = _locks(scenario)
    chased = any(torpedo.lead for spec in scenario.ships.values() for torpedo in spec.in_flight)
    outrunning = chased or any(orders.outrun for orders in scenario.all_orders())
    fleet = Fleet(scenario.options, _pairs(scenario, locks, state), state.part("locks", locks), outrunning)
    fleet.ships.update({name: _ship(name, scenario, fleet, state, context) for name in scenario.ships})
    return fleet


def special_rounds(usual: Fleet, scenario: Scenario) -> dict[int, Fleet]:
    """The fleet in each round that has orders of its own."""
    numbers = {number for spec in scenario.ships.values() for number in spec.orders.round}
    return {number: _in_round(usual, scenario, number) for number in numbers}


def _in_round(usual: Fleet, scenario: Scenario, number: int) -> Fleet:
    fleet = replace(usual, ships={})
    for name, ship in usual.ships.items():
        fleet.ships[name] = replace(ship, fleet=fleet, orders=scenario.ships[name].orders.in_round(number))
    return fleet


def _locks(scenario: Scenario) -> tuple[Lock, ...]:
    holders = ((name, spec, spec.holding) for name, spec in scenario.ships.items() if spec.holding)
    return tuple(Lock(name, hold.weapon or spec.working_grapplers()[0], hold.ship) for name, spec, hold in holders)


def _pairs(scenario: Scenario, locks: tuple[Lock, ...], state: State) -> dict[tuple[str, str], Pair]:
    bodies = {name: (name,) for name in scenario.ships} | {
        name: (lock.holder, lock.held) for lock in locks for name in (lock.holder, lock.held)
    }
    pairs = {}
    for one, other in combinations(scenario.ships, 2):
        band, chase = _gap(scenario, bodies[one], bodies[other])
        pair = Pair(state.part(f"ranges.{one}.{other}", band), state.part(f"chases.{one}.{other}", chase))
        pairs[one, other] = pairs[other, one] = pair
    return pairs


def _gap(scenario: Scenario, ours: tuple[str, ...], theirs: tuple[str, ...]) -> tuple[Band, Chase | None]:
    """Between two ships or locks. A held ship is wherever its holder is (EX-R19), and a lead sets the band (EX-R8)."""
    if ours == theirs:
        return Band.CLOSE, None
    both_ways = [*product(ours, theirs), *product(theirs, ours)]
    leads = {one: scenario.ships[one].leads[other] for one, other in both_ways if other in scenario.ships[one].leads}
    if leads:
        return band_of_lead(lead := min(leads.values())), Chase(lead, frozenset(leads))
    return scenario.stated_band(ours[0], theirs[0]) or scenario.range, None


def _ship(name: str, scenario: Scenario, fleet: Fleet, state: State, context: Context) -> Ship:
    spec, path = scenario.ships[name], f"ships.{name}"
    side = scenario.side_of(name)

    def effects_of(carried: HasTraits, *keys: str) -> Effects:
        return context.effects_of(state, ("ships", name, *keys), carried, side)

    effects = effects_of(spec)
    weapons = {key: _weapon(weapon, state, effects_of(weapon, "weapons", key)) for key, weapon in spec.weapons.items()}
    return Ship(
        name=name,
        side=side,
        fleet=fleet,
        orders=spec.orders,
        doctrine=spec.doctrine,
        size=SIZES.index(spec.size),
        hull=SIZES.index(spec.hull or spec.size),
        plating=effects.fixed("plating", spec.plating),
        sensors=spec.sensors,
        competence=spec.competence,
        skills={role: _skill(spec, role, skill) for role, skill in SKILL_OF.items()},
        set_up_bonus=_skill(spec, Role.CAPTAIN, "set_up_bonus"),
        headcount=_headcount(spec),
        juice=spec.juice,
        arrives=spec.arrives,
        starts_undetected=spec.undetected,
        weapons=weapons,
        crew=tuple(_person(person, state, effects_of(person, "crew", key)) for key, person in spec.crew.items()),
        effects=effects,
        status=state.part(f"{path}.status", _first_status(spec)),
        losses={kind: state.part(f"{path}.losses.{kind}", getattr(spec.losses, kind)) for kind in NORMAL_LOSSES},
        reactor_offline=state.part(f"{path}.losses.reactor_offline", REACTOR in spec.offline),
        weapons_offline=state.part(f"{path}.weapons_offline", frozenset(spec.offline) - {REACTOR}),
        scorched=state.part(f"{path}.scorched", 0),
        repaired=state.part(f"{path}.repaired", ()),
        repair_progress=state.part(f"{path}.repair_progress", spec.repair_progress),
        target=state.part(f"{path}.target", None),
        outwitted=state.part(f"{path}.outwitted", 0),
        sp=state.part(f"{path}.sp", 0),
        stunts=state.part(f"{path}.stunts", ()),
        posture=state.part(f"{path}.posture", Posture()),
        attacks=state.part(f"{path}.attacks", _flying(spec, weapons, scenario)),
        hits=state.part(f"{path}.hits", ()),
        hits_taken=state.tally(f"{path}.hits_taken", 0),
    )


def _skill(spec: ShipSpec, role: Role, name: str) -> int:
    """EX-R25: the person's own, or the ship's, or the crew's competence."""
    holders = (*(person for person in spec.crew.values() if role in (person.role or ())), spec)
    return next((int(skill) for each in holders if (skill := getattr(each, name)) is not None), spec.competence)


def _headcount(spec: ShipSpec) -> int:
    return spec.headcount or max(OPTIMUM_CREW[SIZES.index(spec.size)], len(spec.crew))


def _first_status(spec: ShipSpec) -> Status:
    if Status(spec.status) is not Status.ACTIVE:
        return Status(spec.status)
    if _headcount(spec) == sum(person.condition is Condition.TAKEN_OUT for person in spec.crew.values()):
        return Status.HELPLESS
    if spec.arrives > 1:
        return Status.NOT_ARRIVED
    return Status.UNDETECTED if spec.undetected else Status.ACTIVE


def _weapon(spec: WeaponSpec, state: State, effects: Effects) -> Weapon:
    damage = Damage.parse(spec.damage) if spec.damage else DAMAGE[spec.type]
    ammo: Part[int | None] | None = None if spec.ammo is None else state.part(f"{effects.dotted}.ammo", spec.ammo)
    return Weapon(effects.name, spec.type, damage, ammo, effects)


def _person(spec: PersonSpec, state: State, effects: Effects) -> Person:
    path = effects.dotted
    fortune, condition = state.part(f"{path}.fortune", spec.fortune), state.part(f"{path}.condition", spec.condition)
    roles = tuple(dict.fromkeys(spec.role or ()))
    return Person(effects.name, roles, spec.stamina, spec.toughness, spec.compartment, fortune, condition, effects)


def _flying(spec: ShipSpec, weapons: dict[str, Weapon], scenario: Scenario) -> tuple[Attack, ...]:
    def attack(torpedo: TorpedoSpec) -> Attack:
        flown = 1 if torpedo.lead else FLIGHT_TIME[torpedo.launched] + 1 - torpedo.arrives
        shot = Attack(torpedo.weapon, torpedo.at, weapons[torpedo.weapon].damage, torpedo.loss, torpedo.system)
        return shot._replace(launched=torpedo.launched, flown=flown, lead=torpedo.lead)

    return tuple(attack(each) for each in spec.in_flight if _first_status(scenario.ships[each.at]) is Status.ACTIVE)
