"""The biological weapons projects (FC-124)."""

from fracas.engine import Modifier, Total, words
from fracas.fan_council_campaign.orders.checks.bioweapons import barrier_to_samples, recipe_of, track_of
from fracas.fan_council_campaign.orders.order import BioProject, Order
from fracas.fan_council_campaign.orders.prices import PROJECT_TERMS
from fracas.fan_council_campaign.rules.economy.construction import deliver_token
from fracas.fan_council_campaign.rules.turn import Turn
from fracas.fan_council_campaign.rules.war.havoc import infect
from fracas.fan_council_campaign.world.names import signed, signer, unused
from fracas.fan_council_campaign.world.pieces import Recipe
from fracas.fan_council_campaign.world.terms import DURATIONS, Facility, Feature, RecipeRule
from fracas.rulesets.fan_council.rules.tables import TWO_D6, Chart
from fracas.rulesets.fan_council.rules.terms import Token, caption

CRITICAL_FAILURE = 2
#: The total that a cure needs, by the Develop Cure roll, and by the feature that is built in.
CURE_BY_ROLL = Chart({9: 5, 11: 4, 13: 3})
CURE_BY_FEATURE = {Feature.CURE_2_4: 5, Feature.CURE_2_3: 4, Feature.CURE_2: 3}
MUTATION = {Feature.MUTATION_1: 1, Feature.MUTATION_2: 2, Feature.MUTATION_3: 3}

_CANNOT_GO_WRONG = (BioProject.ENHANCED_SPREAD, BioProject.ENHANCED_STRENGTH)


def described(recipe: Recipe) -> str:
    traits = f", with {words([*recipe.rules, *recipe.features])}" * bool(recipe.rules or recipe.features)
    return f"{recipe.duration.upper()}/{recipe.spread:+}/{recipe.strength:+}{traits}".replace("+0", "0")


def experiment(t: Turn) -> None:
    for order in t.given(*(kind for kind in BioProject if kind not in (BioProject.QUARANTINE, BioProject.APPLY_CURE))):
        if not t.still_works(order, order.facility, Facility.PF):
            continue
        if order.kind == BioProject.IDENTIFY_AGENT and not t.still_works(order, order.hex, None):
            continue
        if t.is_barred(order, barrier_to_samples(t.routes, order)):
            continue
        if order.kind == BioProject.MANUFACTURE_BW_TOKEN:
            t.world.units[deliver_token(t, order, order.facility, Token.BIOLOGICAL)].recipes.append(order.item)
        else:
            t.roll_for(f"{order.facility}/{order.kind}/{order.faction}/{order.row}")
            with t.among(order.faction):
                _attempt(t, order)


def _attempt(t: Turn, order: Order) -> None:
    kind, needs, penalty = BioProject(order.kind), PROJECT_TERMS[BioProject(order.kind)].needs, 0
    if kind == BioProject.CREATE_NEW_RECIPE:
        recipe = recipe_of(order)
        statistics = recipe.duration != "x", recipe.spread, recipe.strength
        needs += sum(map(bool, statistics)) + len(recipe.rules) + len(recipe.features)
    if kind == BioProject.DEVELOP_CURE:
        penalty = max((MUTATION.get(feature, 0) for feature in t.world.recipes[order.item].features), default=0)
    roll = Total(TWO_D6, (Modifier(-penalty, "mutation"),))
    total = t.roll(roll, "FC-124", order.faction, f"{caption(kind)}, needing {needs}")
    if total + penalty == CRITICAL_FAILURE and kind not in _CANNOT_GO_WRONG:
        t.tell("FC-124", f"A critical failure releases an agent at {t.world.label(order.facility)}")
        infect(t, order.facility, _escaped(t, order))
    elif total >= needs:
        t.world.factions[order.faction].laboratory.intermediate_projects += PROJECT_TERMS[kind].tier == 2
        t.tell("FC-124", _succeed(t, order, total))


def _escaped(t: Turn, order: Order) -> str | None:
    """The agent at hand, or else one of the faction's own. With none, it is X/0/0."""
    if order.kind == BioProject.DEVELOP_CURE:
        return order.item
    if order.kind == BioProject.IDENTIFY_AGENT:
        return next((i.recipe for i in t.world.at(order.hex).infections if i.shows <= t.number), None)
    if order.kind == BioProject.CREATE_NEW_RECIPE:
        return _catalogue(t, order.name, recipe_of(order))
    known = t.world.recipes_of(order.faction)
    return t.pick(known, "FC-124", "Which agent") if known and order.kind != BioProject.LAUNCH_BW_PROGRAM else None


def _catalogue(t: Turn, name: str, recipe: Recipe) -> str:
    t.world.recipes[name := unused(name, t.world.recipes)] = recipe
    return name


def _learn(t: Turn, order: Order, recipe: str | None) -> str:
    """One that a faction made is filed under a new name, since its own would give the maker away."""
    world = t.world
    strain = world.strain(recipe)
    for name, known in world.recipes.items():
        if order.faction in known.known_by and world.strain(name) == strain:
            return name
    if recipe and not signer(recipe, world.factions):
        world.recipes[recipe].known_by = sorted({*world.recipes[recipe].known_by, order.faction})
        return recipe
    traits = world.recipes.get(recipe or "") or Recipe()
    copy = traits.model_copy(update={"known_by": [order.faction], "cures": {}, "copy_of": strain}, deep=True)
    return _catalogue(t, signed(f"Strain {order.hex}", order.faction), copy)


def _succeed(t: Turn, order: Order, total: int) -> str:
    """Give a faction what its project was for, and say what that is."""
    faction, laboratory = order.faction, t.world.factions[order.faction].laboratory
    match order.kind:
        case BioProject.IDENTIFY_AGENT:
            showing = [infection for infection in t.world.at(order.hex).infections if infection.shows <= t.number]
            names = dict.fromkeys(_learn(t, order, infection.recipe) for infection in showing)
            found = "; ".join(f"{name}, {described(t.world.recipes[name])}" for name in names)
            return f"The agent at {order.hex} is {found or 'gone'}"
        case BioProject.DEVELOP_CURE:
            cures = t.world.recipes[order.item].cures
            cures[faction] = min(CURE_BY_ROLL(total), cures.get(faction, 12))
            return f"There is a cure for {order.item}, which works on {cures[faction]} or more"
        case BioProject.LAUNCH_BW_PROGRAM:
            laboratory.launched = True
            name = _catalogue(t, signed("First agent", faction), Recipe(known_by=[faction]))
            return f"The program is launched, with the recipe {name}: X/0/0"
        case BioProject.CREATE_NEW_RECIPE:
            recipe = recipe_of(order)
            built_in = [CURE_BY_FEATURE[feature] for feature in recipe.features if feature in CURE_BY_FEATURE]
            recipe.known_by, recipe.cures = [faction], {faction: min(built_in)} if built_in else {}
            return f"A new recipe: {_catalogue(t, order.name, recipe)}, {described(recipe)}"
        case BioProject.ENHANCED_DURATION:
            laboratory.duration += 1
            return f"Duration {DURATIONS[laboratory.duration]} is unlocked"
        case BioProject.ENHANCED_SPREAD | BioProject.ENHANCED_STRENGTH:
            tracks, track = laboratory.tracks, track_of(order)
            tracks[track] = tracks.get(track, 0) + 1
            return f"{track[:-1].capitalize()} {track[-1]}{tracks[track]} is unlocked"
        case BioProject.DEVELOP_RULE:
            laboratory.rules.append(RecipeRule(order.item))
        case _:
            laboratory.features.append(Feature(order.item))
    return f"{order.item} is unlocked"
