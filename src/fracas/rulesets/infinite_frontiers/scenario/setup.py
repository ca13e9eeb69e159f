"""From a scenario to its forces, once it has been checked, and to the pieces of a short form."""

from fracas.engine import Context
from fracas.rulesets.infinite_frontiers.rules.attack import attack_pool
from fracas.rulesets.infinite_frontiers.rules.difficulty import Situation
from fracas.rulesets.infinite_frontiers.rules.morale import morale_difficulty, morale_pool
from fracas.rulesets.infinite_frontiers.rules.off_table import Firing, PlacedTarget, Workings, standing_marks
from fracas.rulesets.infinite_frontiers.scenario.checks import OrderReader, check_attack, check_units
from fracas.rulesets.infinite_frontiers.scenario.deployment import check_deployment
from fracas.rulesets.infinite_frontiers.scenario.fields import AttackModel, MoraleModel, Scenario
from fracas.rulesets.infinite_frontiers.scenario.forces import Forces, enlist, entry_of


def muster(scenario: Scenario, context: Context) -> Forces:
    entries = {name: entry_of(name, scenario, context) for name in scenario.units}
    check_units(scenario, entries, context)
    orders = {name: OrderReader(entry, entries, scenario, context).read() for name, entry in entries.items()}
    if scenario.attack and scenario.morale:
        context.fault(("morale",), "a scenario has an [attack] or a [morale] table, not both")
    if scenario.attack:
        check_attack(scenario.attack, scenario, entries, context)
    elif scenario.morale:
        context.known(("morale", "unit"), "unit", scenario.morale.unit, entries)
    else:
        check_deployment(scenario, entries, context)
    context.stop_if_faulty()
    return enlist(scenario, entries, orders, context)


def set_out_attack(forces: Forces, form: AttackModel) -> tuple[Firing, Workings]:
    state, attacker, targets = forces.state, forces.units[form.attacker], []
    for entry in form.spelt_out():
        away = entry.distance or 0
        situation = Situation.measured(away, entry.cover, entry.taking_cover, entry.height, forces.scenario.environment)
        targets.append(PlacedTarget(forces.units[entry.unit], situation, away, entry.fallen))
    firing = Firing(attacker, attacker.weapons[form.weapon or next(iter(attacker.weapons))], tuple(targets))
    pool, marks = attack_pool(state.start(), attacker, firing.weapon), standing_marks(state.start(), firing)
    return firing, Workings(
        state.tally("attack.successes", 0),
        state.tally("attack.pool", pool.total),
        tuple((unit, state.tally(f"attack.difficulty.{unit.name}", needed.total)) for unit, needed, _ in marks),
    )


def set_out_check(forces: Forces, form: MoraleModel) -> Workings:
    state, start, unit = forces.state, forces.state.start(), forces.units[form.unit]
    return Workings(
        state.tally("morale.successes", 0),
        state.tally("morale.pool", morale_pool(start, unit).total),
        ((unit, state.tally("morale.difficulty", morale_difficulty(start, unit, form.fallen).total)),),
    )
