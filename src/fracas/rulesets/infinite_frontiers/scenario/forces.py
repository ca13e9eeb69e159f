"""From what a scenario and its rosters say of units and weapons to the pieces that fight."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from fracas.engine import Context, State
from fracas.errors import FieldPath
from fracas.rulesets.infinite_frontiers.rules.orders import Order
from fracas.rulesets.infinite_frontiers.rules.state import Attributes, Nerve, Score, Shock, Unit, UnitState, Weapon
from fracas.rulesets.infinite_frontiers.rules.terms import Attribute, Band, StartingState
from fracas.rulesets.infinite_frontiers.scenario.fields import FixedDice, Scenario, UnitModel, WeaponModel, given


@dataclass(frozen=True)
class Entry:
    """A unit as it was written, with its profile's fields filled in."""

    name: str
    model: UnitModel
    #: The profile that each of those fields came from.
    inherited: Mapping[str, str]

    def field(self, name: str, *within: str | int) -> FieldPath:
        """Where a field was written."""
        table = ("profiles", self.inherited[name]) if name in self.inherited else ("units", self.name)
        return (*table, name, *within)

    @property
    def full(self) -> Attributes:
        return Attributes(self.model.mind, self.model.body, self.model.spirit)

    @property
    def attributes(self) -> Attributes:
        return self.full.less(Attributes(*(self.model.wounds.get(attribute, 0) for attribute in Attribute)))


class Orders(NamedTuple):
    plans: tuple[tuple[Order, ...], ...] | None
    react: tuple[Order, ...] | None


@dataclass(frozen=True)
class Forces:
    scenario: Scenario
    entries: Mapping[str, Entry]
    units: dict[str, Unit]
    weapons: dict[str, Weapon]
    state: State

    def statistics(self) -> dict[str, object]:
        """With rosters, profiles and options filled in."""
        units = {
            name: {field: value for field, value in entry.model if isinstance(value, int | float | str)}
            for name, entry in self.entries.items()
        }
        weapons = {
            name: dict(model) | {"ap_cost": self.weapons[name].ap_cost} for name, model in self.scenario.weapons.items()
        }
        return {"units": units, "weapons": weapons}


def entry_of(name: str, scenario: Scenario, context: Context) -> Entry:
    """A unit's own field replaces its profile's whole. A profile may have a profile in its turn."""
    model, field = scenario.units[name], ("units", name, "profile")
    fields: dict[str, Any] = given(model)
    inherited: dict[str, str] = {}
    seen: list[str] = []
    while (profile := model.profile) is not None and context.known(field, "profile", profile, scenario.profiles):
        if profile in seen:
            context.fault(field, f'the profile "{profile}" leads back to itself')
            break
        seen.append(profile)
        model, field = scenario.profiles[profile], ("profiles", profile, "profile")
        inherited |= {key: profile for key in given(model) if key not in fields}
        fields = given(model) | fields
    return Entry(name, UnitModel.model_construct(**fields), inherited)


def talent_of(weapon: WeaponModel) -> str:
    return weapon.talent or ("melee" if weapon.range is Band.MELEE else "ranged")


def enlist(scenario: Scenario, entries: Mapping[str, Entry], orders: Mapping[str, Orders], context: Context) -> Forces:
    forces = Forces(scenario, entries, {}, {}, State())
    forces.weapons.update({name: _weapon(name, forces, context) for name in scenario.weapons})
    able = [name for name, entry in entries.items() if entry.model.state is not StartingState.BROKEN]
    leaders = {follower: name for name in able for follower in entries[name].model.squad if follower in able}
    for name, entry in entries.items():
        forces.units[name] = _unit(entry, orders[name], leaders.get(name), forces, context)
    context.stop_if_faulty()
    return forces


def _score(path: str, state: State) -> Score:
    return Score(*(state.tally(f"{path}.{name}", 0) for name in Score._fields))


def _weapon(name: str, forces: Forces, context: Context) -> Weapon:
    scenario, state, model = forces.scenario, forces.state, forces.scenario.weapons[name]
    defaults: dict[str, Any] = {
        "talent": talent_of(model),
        "ap_cost": scenario.options.attack_ap if model.ap_cost is None else model.ap_cost,
        "effects": context.effects_of(state, ("weapons", name), model),
    }
    written = {field: value for field, value in model if field != "traits"}
    return Weapon(name=name, score=_score(f"weapons.{name}", state), **(written | defaults))


def _unit(entry: Entry, orders: Orders, leader: str | None, forces: Forces, context: Context) -> Unit:
    scenario, state, model, path = forces.scenario, forces.state, entry.model, f"units.{entry.name}"
    is_attacker = scenario.attack and scenario.attack.attacker == entry.name
    side = model.side or ("attacker" if is_attacker else "defender")
    return Unit(
        name=entry.name,
        side=side,
        effects=context.effects_of(state, ("units", entry.name), model, side),
        options=scenario.options,
        full=entry.full,
        armor=model.armor,
        talents=model.talents,
        specializations=model.specializations,
        weapons={name: forces.weapons[name] for name in model.weapons},
        radius=model.base / 2,
        height=model.height,
        vp=model.vp,
        squad=model.squad,
        fixed_dice=model.initiative or FixedDice(),
        plans=orders.plans,
        react=orders.react,
        soak=model.soak,
        attributes=state.part(f"{path}.attributes", entry.attributes),
        state=state.part(f"{path}.state", UnitState(model.state)),
        fading=state.part(f"{path}.fading", False),
        shock=state.part(f"{path}.shock", Shock()),
        in_hand=state.part(f"{path}.in_hand", next(iter(model.weapons), None)),
        at=state.part(f"{path}.at", model.at or (0.0, 0.0)),
        ap=state.part(f"{path}.ap", 0),
        rank=state.part(f"{path}.rank", 0),
        leader=state.part(f"{path}.leader", leader),
        used=state.part(f"{path}.used", frozenset()),
        in_cover=state.part(f"{path}.in_cover", False),
        on_overwatch=state.part(f"{path}.on_overwatch", False),
        fell_this_round=state.part(f"{path}.fell_this_round", False),
        score=_score(path, state),
        morale=state.tally(f"{path}.morale", Nerve.NONE),
        initiative=state.tally(f"{path}.initiative", 0),
        ap_spent=state.tally(f"{path}.ap_spent", 0),
        reactions=state.tally(f"{path}.reactions", 0),
    )
