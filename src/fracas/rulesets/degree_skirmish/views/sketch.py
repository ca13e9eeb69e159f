"""The map as it is set up, secrets and all, for the builder. It may be illegal as yet."""

from fracas.engine import Cell, Context, Sketch, Token
from fracas.engine.blocks import Style
from fracas.rulesets.degree_skirmish.rules.maps import Map, MapKind, Spot
from fracas.rulesets.degree_skirmish.scenario.checks import located
from fracas.rulesets.degree_skirmish.scenario.fields import MAX_LOCATIONS, LocationSpec, ModsSpec, Scenario
from fracas.rulesets.degree_skirmish.scenario.setup import map_of
from fracas.rulesets.degree_skirmish.views.drawing import centre_of, corners_round, extent_of

_UNIT_RADIUS = 0.17


def sketch(scenario: Scenario, context: Context) -> Sketch | None:
    space = map_of(scenario)
    if not space.has_locations or space.width * space.height > MAX_LOCATIONS:
        return None
    keys = {located(key, space, (), context): key for key in scenario.locations}
    cells = (_cell(space, spot, keys.get(spot, space.label(spot)), scenario) for spot in space.spots())
    tokens = []
    for name, unit in scenario.units.items():
        if not unit.aboard:
            spot = located(unit.location, space, (), context)
            points = (centre_of(space, spot),) if spot else ()
            tokens.append(Token(("units", name, "location"), "cell", points, "piece", _UNIT_RADIUS, unit.side))
    return Sketch(*extent_of(space), tuple(tokens), tuple(cells))


def _cell(space: Map, spot: Spot, key: str, scenario: Scenario) -> Cell:
    centre, site = centre_of(space, spot), scenario.locations.get(key)
    cell = Cell(space.label(spot), ("locations", key), centre, corners_round(centre, space.kind is MapKind.HEX))
    return cell._replace(style=_style(site), notes=_notes(site)) if site else cell


def _style(site: LocationSpec) -> Style:
    return "zone" if site.hazard or site.traits else "solid" if site.anthropic else "area"


def _notes(site: LocationSpec) -> tuple[str, ...]:
    mods = [f"{name} {mod:+}" for name in ModsSpec.model_fields if (mod := getattr(site, name))]
    hazard = [f"hazard {site.hazard}°"] if site.hazard else []
    return (*mods, *hazard, *["anthropic"] * bool(site.anthropic), *site.traits)
