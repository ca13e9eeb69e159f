"""Joins a scenario to its battle: a game on a table, or one of the short forms."""

from collections.abc import Mapping

from fracas.engine import Battle, Context, State
from fracas.rulesets.infinite_frontiers.scenario.checks import OrderReader, check_attack, check_units
from fracas.rulesets.infinite_frontiers.scenario.fields import Scenario
from fracas.rulesets.infinite_frontiers.scenario.forces import Entry, Orders, enlist, entry_of
from fracas.rulesets.infinite_frontiers.scenario.roster import with_rosters
from fracas.rulesets.infinite_frontiers.short_forms import SingleAttack, SingleCheck


def set_up(written: Scenario, context: Context) -> Battle:
    with with_rosters(written, context) as scenario:
        entries = {name: entry_of(name, scenario, context) for name in scenario.units}
        check_units(scenario, entries, context)
        orders = {name: OrderReader(entry, entries, scenario, context).read() for name, entry in entries.items()}
        if scenario.attack and scenario.morale:
            context.fault(("morale",), "a scenario has an [attack] or a [morale] table, not both")
        state = State()
        if attack := scenario.attack:
            check_attack(attack, scenario, entries, context)
            context.stop_if_faulty()
            return SingleAttack(state, enlist(scenario, entries, orders, state, context), attack)
        if morale := scenario.morale:
            context.known(("morale", "unit"), "unit", morale.unit, entries)
            context.stop_if_faulty()
            return SingleCheck(state, enlist(scenario, entries, orders, state, context), morale)
        return _set_up_table(scenario, entries, orders, state, context)


def _set_up_table(
    scenario: Scenario, entries: Mapping[str, Entry], orders: Mapping[str, Orders], state: State, context: Context
) -> Battle:
    # shapely and NumPy are slow to import, and the short forms do without them.
    from fracas.rulesets.infinite_frontiers.scenario.deployment import check_deployment, deploy, lay_out
    from fracas.rulesets.infinite_frontiers.skirmish import Skirmish

    ground = lay_out(scenario, context)
    check_deployment(scenario, entries, ground, context)
    context.stop_if_faulty()
    forces = enlist(scenario, entries, orders, state, context)
    return Skirmish(state, deploy(forces, ground, state, context), forces)
