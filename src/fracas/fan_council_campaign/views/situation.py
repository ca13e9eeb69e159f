"""A seat's map, treasury, forces and business in hand, as a turn opens."""

from collections.abc import Iterator

from fracas.engine import Note, counted, words
from fracas.fan_council_campaign.rules.economy.income import describe_trade
from fracas.fan_council_campaign.rules.economy.laboratories import described
from fracas.fan_council_campaign.views.hex_map import drawing
from fracas.fan_council_campaign.views.report import tabulated
from fracas.fan_council_campaign.world import knowledge
from fracas.fan_council_campaign.world.pieces import Sighting, Unit
from fracas.fan_council_campaign.world.routes import Routes
from fracas.fan_council_campaign.world.state import World
from fracas.fan_council_campaign.world.terms import Stance
from fracas.fan_council_campaign.world.values import shown
from fracas.reports import Item

_UNIT_COLUMNS = ("Unit", "FP", "Hex", "Faction", "Type", "Quality")


def affairs(world: World, seat: str | None) -> Iterator[Item]:
    if world.deadline:
        yield Note(f"Orders are due: {world.deadline}")
    yield drawing(world, seat)
    yield from (Note(f"{name} is interdicted.") for name in world.factions if world.is_interdicted(name))
    own = {name: faction for name, faction in world.factions.items() if seat in (None, name)}
    treasuries = ((n, f.rp, f.mp, f.salvage, ", ".join(f.allies), ", ".join(f.technologies)) for n, f in own.items())
    yield from tabulated("Treasury", ("Faction", "RP", "MP", "Salvage", "Allies", "Technologies"), treasuries)
    units = sorted(world.units.items(), key=lambda pair: pair[1].faction)
    forces = ((*_listed(n, u.marks, u), _state_of(world, u, seat)) for n, u in units if u.faction in own and u.exists)
    yield from tabulated("Forces", (*_UNIT_COLUMNS, "Notes"), forces)
    if seat:
        seen = ((*_listed(n, s.tokens, s), s.turn) for n, s in knowledge.sightings(world, seat).items() if s.fp != 0)
        yield from tabulated("Others' forces, as last seen", (*_UNIT_COLUMNS, "Turn"), seen)
    in_hand = (row for row in (*_dealings(world), *_holdings(world)) if row[0] in own)
    yield from tabulated("In hand", ("Faction", "What"), in_hand)


def _listed(name: str, marks: str, unit: Unit | Sighting) -> tuple[object, ...]:
    return f"{name} {marks}".rstrip(), unit.fp, unit.hex, unit.faction, unit.type, unit.quality


def _state_of(world: World, unit: Unit, seat: str | None) -> str:
    # A captured token does not come with its recipe.
    agents = [n if seat in (None, *world.recipes[n].known_by) else "an unidentified agent" for n in unit.recipes]
    notes = {
        unit.stance.value: unit.stance != Stance.OPEN,
        "prize crew": unit.prize,
        f"wreck of {shown(unit.restore_to or 0)} FP": unit.restore_to,
        f"rebuilding {counted(unit.rebuilding, 'turn')} ({unit.rebuilds_at})": unit.rebuilding,
        counted(unit.successes, "success", "successes"): unit.successes,
        words(agents): agents,
    }
    return ", ".join(note for note, holds in notes.items() if holds)


def _dealings(world: World) -> Iterator[tuple[str, str]]:
    routes = Routes(world)
    for deal in world.trade:
        for name, other in deal.between, deal.between[::-1]:
            yield name, f"Trade with {other}: {describe_trade(routes, deal, name)}"
    for offer in world.offers:
        yield offer.to, f"{offer.by} offers " + (f"trade at {shown(offer.rp)} RP" if offer.rp else "an alliance")
    for invasion in world.invasions:
        for name in invasion.attacker, invasion.defender:
            yield name, f"The invasion of {world.label(invasion.hex)} goes on"


def _holdings(world: World) -> Iterator[tuple[str, str]]:
    for work in world.works:
        what = work.team or str(work.element).upper()
        yield work.faction, f"{what} at {work.hex}: {counted(work.turns, 'turn')} to go"
    for name, vip in world.vips.items():
        out = f", out of action until the end of turn {vip.out_until}" * (vip.out_until >= world.turn)
        for holder in filter(None, (vip.faction, vip.held_by)):
            yield holder, f"VIP {name}: {vip.fate}, at {vip.hex}{out}"
    for name, recipe in world.recipes.items():
        for knower in recipe.known_by:
            yield knower, f"Recipe {name}: {described(recipe)}" + ", with a cure" * (knower in recipe.cures)
    for name, faction in world.factions.items():
        for title, project in faction.research.items():
            needs = project.needs or world.options.industry.project_sp
            yield name, f"Research into {title}: {project.sp} of {needs} SP"
        if any(lead.stage == "prisoners" for lead in faction.leads):
            yield name, "Pirate prisoners await an Investigation"
