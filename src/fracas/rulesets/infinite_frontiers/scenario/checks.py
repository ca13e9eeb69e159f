"""What is illegal in any scenario: in its units, their orders, and the short forms."""

from collections.abc import Mapping, Sequence

from fracas.engine import Context, counted
from fracas.errors import FieldPath, IllegalAnswer
from fracas.rulesets.infinite_frontiers.rules.damage import is_defeated
from fracas.rulesets.infinite_frontiers.rules.difficulty import REACH, reaches
from fracas.rulesets.infinite_frontiers.rules.measures import SLACK, inches, located
from fracas.rulesets.infinite_frontiers.rules.orders import ACTION_OF, Order, Verb, Vocabulary, read_order
from fracas.rulesets.infinite_frontiers.rules.state import NOBODY
from fracas.rulesets.infinite_frontiers.rules.terms import TALENTS, ObjectiveKind, Soak, StartingState
from fracas.rulesets.infinite_frontiers.scenario.fields import AttackModel, Scenario, UnitModel, WeaponModel
from fracas.rulesets.infinite_frontiers.scenario.forces import Entry, Orders, talent_of

_FAULTS_WORTH_LISTING = 200


def check_units(scenario: Scenario, entries: Mapping[str, Entry], context: Context) -> None:
    for table, models in ("profiles", scenario.profiles), ("units", scenario.units):
        for name, model in models.items():
            _check_fields(model, (table, name), scenario, context)
            _stop_if_swamped(context)
    for entry in entries.values():
        _check_wounds(entry, scenario, context)


def _stop_if_swamped(context: Context) -> None:
    """A profile's faults come back for each of its units, and guessing what was meant is slow."""
    if len(context.faults) > _FAULTS_WORTH_LISTING:
        context.stop_if_faulty()


def _check_fields(model: UnitModel, path: FieldPath, scenario: Scenario, context: Context) -> None:
    talents = dict.fromkeys([*TALENTS, *map(talent_of, scenario.weapons.values())])
    for talent in model.talents:
        context.known((*path, "talents", talent), "talent", talent, talents, "IF-33")
    for place, weapon in enumerate(model.weapons):
        context.known((*path, "weapons", place), "weapon", weapon, scenario.weapons)
    for place, follower in enumerate(model.squad):
        context.known((*path, "squad", place), "unit", follower, scenario.units)
    if model.side == NOBODY:
        context.fault((*path, "side"), f'a side cannot be called "{NOBODY}", which stands for a draw')
    if (soak := model.soak) and (len(set(soak)) < len(soak) or (Soak.EVEN in soak and len(soak) > 1)):
        context.fault((*path, "soak"), 'should be "even", or a list with each attribute once at most', "IF-43")


def _check_wounds(entry: Entry, scenario: Scenario, context: Context) -> None:
    for attribute, wounds in entry.model.wounds.items():
        if wounds > (full := getattr(entry.full, attribute)):
            cause = f"{entry.name} has only {full} {attribute.capitalize()}, so cannot have lost {wounds}"
            context.fault(entry.field("wounds", str(attribute)), cause, "IF-43")
    if min(entry.attributes) >= 0 and is_defeated(entry.attributes, scenario.options):
        context.fault(entry.field("wounds"), f"these wounds leave {entry.name} defeated", "IF-R14")


class OrderReader:
    """Reads one unit's `plan` and `react`, and finds what the rules forbid in them from the start."""

    def __init__(self, entry: Entry, entries: Mapping[str, Entry], scenario: Scenario, context: Context) -> None:
        self._entry, self._entries, self._scenario, self._context = entry, entries, scenario, context

    def read(self) -> Orders:
        plan, react = self._entry.model.plan, self._entry.model.react
        # One round's orders may have been written as a flat list, so its faults are placed at the whole plan.
        rounds = [self._plan(texts, (place,) * (len(plan) > 1)) for place, texts in enumerate(plan)] if plan else []
        return Orders(
            tuple(rounds) or None, None if react is None else self._orders(react, self._entry.field("react"), True)
        )

    def _plan(self, texts: Sequence[str], within: tuple[int, ...]) -> tuple[Order, ...]:
        field = self._entry.field("plan", *within)
        orders = self._orders(texts, field, False)
        first: dict[Verb, Order] = {}
        for order in orders:
            if (action := ACTION_OF[order.verb]) in first:
                cause = f'"{first[action]}" and "{order}" are both {action.capitalize()}, which a turn allows once'
                self._context.fault(field, cause, "IF-10")
            first.setdefault(action, order)
        return orders

    def _orders(self, texts: Sequence[str], field: FieldPath, is_reaction: bool) -> tuple[Order, ...]:
        scenario, orders = self._scenario, []
        for text in texts:
            try:
                orders.append(
                    order := read_order(text, Vocabulary(scenario.units, scenario.objectives, scenario.weapons))
                )
                self._check_verb(order, is_reaction)
                self._check_object(order, field)
            except IllegalAnswer as refusal:
                self._context.fault(field, f'"{text[:80]}": {refusal.faults[0].cause}', refusal.faults[0].rule)
                _stop_if_swamped(self._context)
        return tuple(orders)

    def _check_verb(self, order: Order, is_reaction: bool) -> None:
        if order.verb is Verb.PASS:
            raise IllegalAnswer("a unit passes when its orders run out; for no orders, write []", "IF-10")
        if order.verb is Verb.OVERWATCH and is_reaction:
            raise IllegalAnswer("Overwatch cannot be a reaction", "IF-R8")
        if order == Order(Verb.ATTACK) and not is_reaction:
            raise IllegalAnswer("name its targets; only a reaction may leave them out", "IF-18")

    def _check_object(self, order: Order, field: FieldPath) -> None:
        name, model, (width, depth) = self._entry.name, self._entry.model, self._scenario.table
        if order.point and not (0 <= order.point[0] <= width and 0 <= order.point[1] <= depth):
            raise IllegalAnswer(f"{located(order.point)} is off the {width:g} by {depth:g} table", "IF-R24")
        if order.point and min(*order.point, width - order.point[0], depth - order.point[1]) < model.base / 2 - SLACK:
            self._context.warn(field, f'"{order}" will be skipped: {name}\'s base would leave the table', "IF-R24")
        for other in order.names:
            if order.verb is Verb.ATTACK and model.side and self._entries[other].model.side == model.side:
                raise IllegalAnswer(f"{other} is on {name}'s own side", "IF-18")
            if order.verb is Verb.SWITCH and other not in model.weapons:
                raise IllegalAnswer(f"{name} does not carry the weapon {other}", "IF-21")
            if order.verb is Verb.INTERACT and self._scenario.objectives[other].kind is ObjectiveKind.HOLD:
                self._context.warn(field, f'"{order}" will be skipped: {other} is held by standing near it', "IF-R20")


def check_attack(form: AttackModel, scenario: Scenario, entries: Mapping[str, Entry], context: Context) -> None:
    weapon = _weapon_used(form, scenario, entries, context)
    if weapon and len(form.targets) > (most := weapon.shots or 1):
        cause = f"there are {len(form.targets)} targets, but Shots {weapon.shots} allows {counted(most, 'target')}"
        context.fault(("attack", "targets"), cause, "IF-31")
    named = [form.attacker]
    for place, target in enumerate(form.spelt_out()):
        field: FieldPath = ("attack", "targets", place)
        if context.known(field, "unit", target.unit, entries) and target.unit in named:
            context.fault(field, f"{target.unit} is already in this attack", "IF-R12")
        named.append(target.unit)
        field = ("attack", "distance") if form.targets[place].distance is None else (*field, "distance")
        if target.distance is None:
            context.fault(field, f"is required, here or in the entry for {target.unit}", "IF-28")
        elif weapon and not reaches(weapon.range, target.distance):
            limit = f"{weapon.range} range, which ends at {inches(REACH[weapon.range])}"
            context.fault(field, f'{target.unit} at a distance of {target.distance:g}" is beyond {limit}', "IF-28")
        elif abs(target.height) > target.distance + SLACK:
            context.warn(field, f"the distance to {target.unit} is less than the height, which it includes", "IF-R22")


def _weapon_used(
    form: AttackModel, scenario: Scenario, entries: Mapping[str, Entry], context: Context
) -> WeaponModel | None:
    if not context.known(field := ("attack", "attacker"), "unit", form.attacker, entries):
        return None
    attacker = entries[form.attacker].model
    if attacker.state is StartingState.BROKEN:
        context.fault(field, f"{form.attacker} is Broken, and cannot attack", "IF-50")
    if not attacker.weapons:
        context.fault(field, f"{form.attacker} is unarmed: give it weapons", "IF-18")
        return None
    name = attacker.weapons[0] if form.weapon is None else form.weapon
    if name not in attacker.weapons:
        cause = f'{form.attacker} does not carry "{name}", but {", ".join(attacker.weapons)}'
        context.fault(("attack", "weapon"), cause, "IF-18")
    return scenario.weapons.get(name)
