"""The pages that need no link: the rule sets, their rules, and the API's manual."""

import tomllib
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import segno
from fastapi import APIRouter, Body, Request, Response

from fracas.engine import Drawing, Label, registry
from fracas.engine.catalogue import Catalogue
from fracas.games.game import Game
from fracas.reports import html, reference
from fracas.scenarios.loading import load
from fracas.web.api.rules import or_not_found
from fracas.web.jobs.reading import first_drawing, opening_board
from fracas.web.pages.rendering import Fragment, page, render

router = APIRouter()


class Example(NamedTuple):
    name: str
    title: str
    blurb: str


class RuleSetListing(NamedTuple):
    id: str
    catalogue: Catalogue
    examples: list[Example]


@cache
def _listing(name: str) -> RuleSetListing:
    catalogue = registry.ruleset(name).catalogue
    files = sorted(registry.examples_of(name).values(), key=lambda file: file.stem != catalogue.starter)
    return RuleSetListing(name, catalogue, list(map(_example, files)))


def shelf() -> list[RuleSetListing]:
    return list(map(_listing, registry.ruleset_ids()))


def _example(file: Path) -> Example:
    text = file.read_text("utf-8")
    opening = takewhile(lambda line: line.startswith("# "), text.splitlines())
    return Example(file.stem, tomllib.loads(text).get("title", file.stem), " ".join(line[2:] for line in opening))


@cache
def _cover(name: str) -> Drawing | None:
    """The busiest board among its examples, without lettering too small to read."""
    drawings = filter(None, map(_board_of, registry.examples_of(name).values()))
    if not (best := max(drawings, key=lambda drawing: len(drawing.shapes), default=None)):
        return None
    shapes = (shape for shape in best.shapes if not isinstance(shape, Label) or shape.size > best.width / 70)
    return Drawing(best.title, best.width, best.height, tuple(shapes))


def _board_of(example: Path) -> Drawing | None:
    """As it opens or, where nobody is placed before the battle, as the first decision finds it."""
    scenario = load(example)
    return opening_board(scenario) or first_drawing(Game.create(scenario, seed=0).view(None).blocks)


@router.get("/")
def front_page(request: Request) -> Response:
    return page(request, "front", shelf=shelf(), covers={name: _cover(name) for name in registry.ruleset_ids()})


@router.get("/rules")
def rules_shelf(request: Request) -> Response:
    return page(request, "rules", shelf=shelf())


@router.get("/rules/{name}")
def rules_page(request: Request, name: str) -> Response:
    with or_not_found():
        ruleset, entry = reference.look_up(name)
    box = _listing(ruleset)
    if entry:
        return page(request, "rule", box=box, document=reference.explanation(ruleset, entry))
    return page(request, "rulebook", box=box, defaults=registry.ruleset(ruleset).option_defaults)


@router.get("/fragments/rules/{name}")
def rule_fragment(name: str) -> Fragment:
    with or_not_found():
        ruleset, entry = reference.look_up(name)
    document = reference.explanation(ruleset, entry) if entry else reference.contents(ruleset)
    return Fragment(html=render("parts/document", document=document))


@router.post("/fragments/qr")
def qr_fragment(link: Annotated[str, Body(embed=True, max_length=2000)]) -> Fragment:
    code = segno.make_qr(link.encode(errors="replace"))
    return Fragment(html=code.svg_inline(omitsize=True, svgclass="qr", light="#fff", border=3))


@router.get("/api")
def api_page(request: Request) -> Response:
    schema: dict[str, Any] = request.app.openapi()
    routes = [
        {"method": method.upper(), "path": path, "tag": about["tags"][0], "about": about}
        for path, methods in schema["paths"].items()
        for method, about in methods.items()
    ]
    return page(request, "api", routes=routes, models=schema["components"]["schemas"])


@router.get("/report.css")
def report_styles() -> Response:
    return Response(html.stylesheet(), media_type="text/css")
