"""The biological weapons path (FC-124)."""

from fracas.fan_council_campaign.orders.draft import Checks, Draft, Refusal, one_of, refuse_if_barred
from fracas.fan_council_campaign.orders.order import BioProject, Order
from fracas.fan_council_campaign.orders.prices import PREREQUISITES, PROJECT_TERMS
from fracas.fan_council_campaign.world.names import signed
from fracas.fan_council_campaign.world.pieces import Recipe
from fracas.fan_council_campaign.world.routes import Barrier, Routes
from fracas.fan_council_campaign.world.terms import DURATIONS, Facility, Feature, RecipeRule
from fracas.fan_council_campaign.world.values import amount
from fracas.files.sheets import heading_key
from fracas.names import meant
from fracas.rulesets.fan_council.rules.terms import caption

TOP_OF_A_TRACK = 3

_AT_AN_OUTBREAK = (BioProject.QUARANTINE, BioProject.IDENTIFY_AGENT, BioProject.APPLY_CURE)


def recipe_of(order: Order) -> Recipe:
    """The recipe that a row's options describe."""
    return Recipe(
        **{key: order.options[key] for key in ("duration", "spread", "strength") if key in order.options},
        rules=[rule for rule in RecipeRule if heading_key(rule) in order.options],
        features=[feature for feature in Feature if heading_key(feature) in order.options],
    )


def _project(draft: Draft, order: Order) -> None:
    kind, laboratory = BioProject(order.kind), draft.faction.laboratory
    terms = PROJECT_TERMS[kind]
    order.cost, order.rule = amount(terms.rp), "FC-124"
    if terms.tier > 1 and not laboratory.launched:
        raise Refusal("order", f"{caption(kind)} needs a successful Launch BW Program first", "FC-124")
    if kind == BioProject.LAUNCH_BW_PROGRAM and laboratory.launched:
        raise Refusal("order", "your program is launched", "FC-124")
    _settle_subject(draft, order)
    if kind not in (BioProject.MANUFACTURE_BW_TOKEN, BioProject.CREATE_NEW_RECIPE):
        subject = order.hex if kind in _AT_AN_OUTBREAK else order.item
        draft.claim(order, kind, subject, cause="a project is tried once a turn", rule="FC-124")
    if kind == BioProject.QUARANTINE and draft.map(order.hex).blockade:
        draft.discard(order, "pf", "a quarantine needs no PF where there is a blockade", "FC-124")
    elif kind != BioProject.APPLY_CURE:
        _book_a_pf(draft, order)


def _book_a_pf(draft: Draft, order: Order) -> None:
    """It is named by `pf=`, by the target, or by where the unit stands that is to carry the token."""
    if "pf" in order.options and order.kind not in _AT_AN_OUTBREAK and order.hex != order.options["pf"]:
        draft.discard(order, "hex", "the target and pf= name different PFs", "FC-124")
    at = order.options.pop("pf", "" if order.kind in _AT_AN_OUTBREAK else order.hex)
    carrier = draft.units[order.unit].hex if order.unit else ""
    if at and carrier != at:
        draft.discard(order, "unit", f"{order.unit} is not at the PF, to take the token", "FC-115")
    sealed_in = order.kind == BioProject.IDENTIFY_AGENT and draft.routes.blockade_on(draft.name, [order.hex])
    if sealed_in and not at and draft.map(order.hex).working(Facility.PF):
        at = order.hex
    order.facility = draft.book(at or carrier, Facility.PF, "FC-124")
    refuse_if_barred(barrier_to_samples(draft.routes, order), "no sample reaches the PF")
    order.remarks.append(f"using the PF at {order.facility}")


def _outbreak(draft: Draft, order: Order) -> None:
    if order.kind == BioProject.IDENTIFY_AGENT:
        draft.own_hex(order, "FC-124")
    if not any(infection.shows <= draft.world.turn for infection in draft.map(order.hex).infections):
        raise Refusal("target", "name a hex that the map shows as infected", "FC-124")
    if order.kind == BioProject.APPLY_CURE and not any(draft.name in r.cures for r in draft.world.recipes.values()):
        raise Refusal("order", "you have no cure", "FC-123")


def _known_recipe(draft: Draft, order: Order) -> None:
    if not (known := draft.world.recipes_of(draft.name)):
        raise Refusal("item", "you know no recipe", "FC-124")
    named = meant(signed(order.item, draft.name), known) or order.item or ("" if known[1:] else known[0])
    order.item = one_of("item", "recipe", named, known, "FC-124")


def _new_recipe(draft: Draft, order: Order) -> None:
    recipe, laboratory = recipe_of(order), draft.faction.laboratory
    locked = [str(trait) for trait in recipe.rules if trait not in laboratory.rules]
    locked += [str(trait) for trait in recipe.features if trait not in laboratory.features]
    locked += [f"duration {recipe.duration}"] * (DURATIONS.index(recipe.duration) > laboratory.duration)
    for statistic, value in ("spread", recipe.spread), ("strength", recipe.strength):
        if abs(value) > laboratory.tracks.get(statistic + "+-"[value < 0], 0):
            locked.append(f"{statistic} {value:+}")
    if locked:
        raise Refusal("options", f"you have not unlocked {', '.join(locked)}", "FC-124")
    if order.name:
        draft.discard(order, "item", "the name is the recipe's name")
    order.name = signed(order.name or order.item or f"Agent {draft.world.turn}-{order.row}", draft.name)
    order.item = ""


def _track(draft: Draft, order: Order) -> None:
    order.item = one_of("item", "track", order.item or "bonus", ("bonus", "penalty"), "FC-124")
    if draft.faction.laboratory.tracks.get(track_of(order), 0) >= TOP_OF_A_TRACK:
        raise Refusal("item", "you have the whole of that track", "FC-124")


def track_of(order: Order) -> str:
    return order.kind.removeprefix("enhanced-") + ("+" if order.item == "bonus" else "-")


def _trait(draft: Draft, order: Order) -> None:
    laboratory = draft.faction.laboratory
    traits = RecipeRule if order.kind == BioProject.DEVELOP_RULE else Feature
    order.item = one_of("item", order.kind.removeprefix("develop-"), order.item, traits, "FC-124")
    unlocked = [*laboratory.rules, *laboratory.features]
    if order.item in unlocked:
        raise Refusal("item", f"you have {order.item}", "FC-124")
    if (needed := PREREQUISITES.get(order.item)) and not set(needed) & set(unlocked):
        raise Refusal("item", f"{order.item} needs {' or '.join(needed)} first", "FC-124")
    tried = sum(other.kind in (BioProject.DEVELOP_RULE, BioProject.DEVELOP_FEATURE) for other in draft.orders)
    if len(unlocked) + tried >= laboratory.intermediate_projects:
        raise Refusal("order", "a faction completes no more advanced projects than intermediate ones", "FC-124")


def _settle_subject(draft: Draft, order: Order) -> None:
    if order.kind in _AT_AN_OUTBREAK:
        _outbreak(draft, order)
    elif order.kind in (BioProject.DEVELOP_CURE, BioProject.MANUFACTURE_BW_TOKEN):
        _known_recipe(draft, order)
    elif order.kind == BioProject.CREATE_NEW_RECIPE:
        _new_recipe(draft, order)
    elif order.kind in (BioProject.ENHANCED_SPREAD, BioProject.ENHANCED_STRENGTH):
        _track(draft, order)
    elif order.kind in (BioProject.DEVELOP_RULE, BioProject.DEVELOP_FEATURE):
        _trait(draft, order)
    elif order.kind == BioProject.ENHANCED_DURATION and draft.faction.laboratory.duration == len(DURATIONS) - 1:
        raise Refusal("order", "you have the whole Duration track", "FC-124")


CHECKS: Checks = dict.fromkeys(BioProject, _project)


def barrier_to_samples(routes: Routes, order: Order) -> Barrier | None:
    """Identify Agent carries samples from the outbreak to the PF (FC-124)."""
    travels = order.kind == BioProject.IDENTIFY_AGENT and order.hex != order.facility
    return routes.blockade_on(order.faction, (order.hex, order.facility)) if travels else None
