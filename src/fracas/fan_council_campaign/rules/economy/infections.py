"""Biological agents at large: cures, effects and spread (FC-123, FC-R118)."""

from fractions import Fraction

from fracas.engine import Check, Modifier, Total, possessive
from fracas.fan_council_campaign.orders.order import BioProject, Operation
from fracas.fan_council_campaign.rules.covert.special_operations import suffer
from fracas.fan_council_campaign.rules.operations import undertake
from fracas.fan_council_campaign.rules.turn import Turn
from fracas.fan_council_campaign.rules.war import vips
from fracas.fan_council_campaign.rules.war.havoc import disable, targets_in
from fracas.fan_council_campaign.world.pieces import Infection, Recipe, Unit
from fracas.fan_council_campaign.world.terms import Facility, Feature, Rank, RecipeRule
from fracas.fan_council_campaign.world.values import shown
from fracas.rulesets.fan_council.rules.findings import roll_plain
from fracas.rulesets.fan_council.rules.horrors import damages_biosphere
from fracas.rulesets.fan_council.rules.tables import D6, INTERDICTION, TERROR_TURNS, TWO_D6
from fracas.rulesets.fan_council.rules.terms import NAVAL_TYPES, SHIPS, UnitType

#: The total that a spread needs, by the distance.
SPREAD_NEEDS = {1: 8, 2: 10}
CROWDING = {Rank.MEMBER: -1, Rank.REGIONAL_CAPITAL: 1, Rank.NATIONAL_CAPITAL: 2}
HWZ, QUARANTINE = 3, -3

_ATTACKS = {Feature.RAPID_ONSET_1: 2, Feature.RAPID_ONSET_2: 3, Feature.RAPID_ONSET_3: 4}
_REROLLS = (RecipeRule.REROLL_1_2, RecipeRule.REROLL_3_4, RecipeRule.REROLL_5_6)
_FORCES, _INFRASTRUCTURE, _BIOSPHERE = range(3)


def run_their_course(t: Turn) -> None:
    _apply_cures(t)
    outbreaks = [(name, i) for name, place in sorted(t.world.hexes.items()) for i in place.infections]
    sealed = _quarantines(t)
    t.at_once((outbreak for outbreak in outbreaks if outbreak[1].shows <= t.number), _strike)
    for name, infection in outbreaks:
        _spread(t, name, infection, sealed=name in sealed)
    for place in t.world.hexes.values():
        if place.infections:
            place.infections = [infection for infection in place.infections if not _has_burnt_out(t, infection)]


def _agent(t: Turn, infection: Infection) -> Recipe:
    return t.world.recipes.get(infection.recipe or "") or Recipe()


def _has_burnt_out(t: Turn, infection: Infection) -> bool:
    """Its turns count from when it shows, and part of a turn is that one turn."""
    duration = _agent(t, infection).duration
    return duration != "x" and t.number - max(infection.since, infection.shows) + 1 >= Fraction(duration)


def _apply_cures(t: Turn) -> None:
    """An agent that does not show yet cannot be treated, or its cure would give it away."""
    world = t.world
    for order in t.given(BioProject.APPLY_CURE):
        place = world.at(order.hex)
        t.roll_for(f"{order.hex}/cure/{order.faction}")
        known = (name for name, recipe in world.recipes.items() if order.faction in recipe.cures)
        cures = {world.strain(name): world.recipes[name].cures[order.faction] for name in known}
        curable = [i for i in place.infections if i.shows <= t.number and world.strain(i.recipe) in cures]
        if not curable:
            t.cancel(order, "FC-123", "none of your cures fits that agent")
        for infection in curable:
            with t.among(order.faction):
                roll = Check(TWO_D6, needs=cures[world.strain(infection.recipe)], passes="cured")
                if t.roll(roll, "FC-123", order.faction, f"The cure at {world.label(order.hex)}"):
                    place.infections.remove(infection)


def _is_exposed(t: Turn, where: str, unit: Unit) -> bool:
    return not (unit.type in (*NAVAL_TYPES, *SHIPS) and t.world.at(where).blockade == unit.faction)


def _quarantines(t: Turn) -> set[str]:
    """One fails if any exposed unit has left the hex, a clandestine one too (FC-124)."""
    sealed = set()
    for order in t.given(BioProject.QUARANTINE):
        if not order.facility and not t.world.at(order.hex).blockade:
            t.cancel(order, "FC-124", "the blockade is gone, and no PF keeps the quarantine")
        elif order.facility and not t.still_works(order, order.facility, Facility.PF):
            continue
        elif not (leavers := _leavers(t, order.hex)):
            sealed.add(order.hex)
        elif any(unit.faction == order.faction for unit in leavers):
            t.cancel(order, "FC-124", "a unit of yours has left the hex, so the quarantine fails")
        else:
            # To tell the faction would tell it of another's movements.
            t.tell("FC-124", f"Somebody has left {order.hex}, so {possessive(order.faction)} quarantine fails")
    return sealed


def _leavers(t: Turn, where: str) -> list[Unit]:
    """Those who began the turn there, or who fought there, and are now elsewhere."""
    units = t.world.units
    names = [name for name, origin in t.origins.items() if origin == where]
    names += [o.unit for o in t.bound_for.get(where, ()) if o.unit in units and units[o.unit].fought_in == t.number]
    gone = (units[name] for name in names if name in units and units[name].exists and units[name].hex != where)
    return [unit for unit in gone if _is_exposed(t, where, unit)]


def _spread(t: Turn, source: str, infection: Infection, *, sealed: bool) -> None:
    agent = _agent(t, infection)
    start = infection.since if Feature.DELAYED_SYMPTOMS in agent.features else max(infection.since, infection.shows)
    slowed = {RecipeRule.SPREAD_EVERY_OTHER_TURN: 2, RecipeRule.SPREAD_EVERY_THREE_TURNS: 3}
    every = max((slowed.get(rule, 1) for rule in agent.rules), default=1)
    if t.number < start or (t.number - start) % every:
        return
    t.roll_for(f"{source}/spread/{infection.recipe}")
    second_chance = Feature.RAPID_SPREAD in agent.features
    for distance, needs in SPREAD_NEEDS.items():
        for name in sorted(t.world.grid.ring(source, distance)):
            place = t.world.at(name)
            if not place.world or any(other.recipe == infection.recipe for other in place.infections):
                continue
            modifiers = (
                Modifier(agent.spread, "spread"),
                Modifier(CROWDING.get(place.world, 0), place.world),
                Modifier(HWZ * (Facility.HWZ in place.elements), "HWZ"),
                Modifier(QUARANTINE * sealed, "quarantine"),
            )
            roll, what = Check(TWO_D6, modifiers, needs=needs), f"Spread from {source} to {name}"
            spreads = t.roll(roll, "FC-123", None, what)
            if not spreads and second_chance:
                spreads, second_chance = t.roll(roll, "FC-123", None, f"{what}, again"), False
            if spreads:
                place.infections.append(infection.model_copy())


def _strike(t: Turn, outbreak: tuple[str, Infection]) -> None:
    (where, infection), agent = outbreak, _agent(t, outbreak[1])
    t.roll_for(f"{where}/agent/{infection.recipe}")
    t.inform(t.world.at(where).owner, "FC-123", f"The agent at {t.world.label(where)} strikes")
    rerolls = {effect for effect, rule in enumerate(_REROLLS) if rule in agent.rules}
    for number in range(max((_ATTACKS.get(feature, 1) for feature in agent.features), default=1)):
        effect = _effect(t, agent, rerolls)
        if effect == _FORCES:
            _sicken(t, where, agent, f"{infection.recipe}/{number}")
        if effect == _INFRASTRUCTURE and RecipeRule.SPARE_INFRASTRUCTURE not in agent.rules:
            _shut_down(t, where, agent)
        if effect == _BIOSPHERE:
            _poison(t, where, agent)
        horrific = Feature.HORRIFIC_SYMPTOMS in agent.features
        if effect == _INFRASTRUCTURE or horrific:
            turns = (TERROR_TURNS(1) + agent.strength) * (2 if horrific and effect == _INFRASTRUCTURE else 1)
            t.world.hexes[where].terror = max(t.world.hexes[where].terror, turns)


def _effect(t: Turn, agent: Recipe, rerolls: set[int]) -> int | None:
    """Each reroll serves once a turn."""

    def roll() -> int | None:
        face = t.roll(Total(D6), "FC-123", None, "Its effect")
        return None if face == 1 and RecipeRule.HARMLESS_ON_1 in agent.rules else (face - 1) // 2

    if (first := roll()) not in rerolls:
        return first
    rerolls.difference_update([first])
    while (effect := roll()) == first and RecipeRule.REROLL_UNTIL_NEW in agent.rules:
        pass
    return effect


def _sicken(t: Turn, where: str, agent: Recipe, attack: str) -> None:
    sign = 1 if t.world.options.bio_strength == "adds" else -1
    for name, unit in t.units_at(where).items():
        if unit.is_team:
            _infect_team(t, name, agent, f"{where}/agent/{attack}/{name}")
        elif unit.fp and not unit.is_hulk and _is_exposed(t, where, unit):
            row = t.roll(INTERDICTION.roll(Modifier(sign * agent.strength, "strength")), "FC-123", None, name)
            loss = t.world.share(unit.fp, row.percent)
            t.inform(unit.faction, "FC-123", f"{name} loses {shown(loss)} FP to sickness")
            t.books.set_fp(name, unit.fp - loss, "FC-123", "sickness")
            if not unit.fp and unit.type != UnitType.STOCKPILE:
                t.books.destroy(name, "FC-123", "sickness")


def _potency(agent: Recipe) -> int:
    return agent.strength + (Feature.VERY_DEADLY in agent.features)


def _infect_team(t: Turn, name: str, agent: Recipe, scope: str) -> None:
    """The agent attacks as an elite team would (FC-71)."""
    team = t.world.units[name]
    plan = {"bonus": 0, "modifier": _potency(agent), "enemy_team": team.quality.value}
    report = undertake(t, scope, Operation.ATTACK_ENEMY_SF_TEAM, ("nobody", team.faction), plan).report
    suffer(t, name, report.enemy_team, report.enemy_team_out_turns, "nobody", f"fleeing the agent at {team.hex}")


def _shut_down(t: Turn, where: str, agent: Recipe) -> None:
    place = t.world.hexes[where]
    if (turns := t.roll(Total(D6, (Modifier(agent.strength, "strength"),)), "FC-123", None, "Turns offline")) > 0:
        for element in targets_in(place):
            disable(place, element, turns)


def _poison(t: Turn, where: str, agent: Recipe) -> None:
    place, potency = t.world.hexes[where], Modifier(_potency(agent), "strength")
    spared = RecipeRule.SPARE_BIOSPHERE in agent.rules
    if place.world and not spared and damages_biosphere(t, None, Modifier(agent.strength, "strength")):
        place.world = place.world.downgraded
    for name in () if RecipeRule.SPARE_VIPS in agent.rules else vips.vips_at(t, where):
        report = roll_plain(t, Operation.ASSASSINATION, None, f"The agent attacks {name}", potency, rule="FC-123")
        if report.vips_lost:
            vips.remove(t, name, None)
        elif report.vip_out_turns:
            vips.injure(t, name, report.vip_out_turns)
