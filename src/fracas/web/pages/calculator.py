"""The scenario editor, which serves both the odds calculator and the setting up of a game."""

from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from fracas.engine import registry
from fracas.reports import svg
from fracas.scenarios.ready_made import ready_made
from fracas.web.access import TheSite
from fracas.web.api.bodies import Body, FileBody, Names, ScenarioBody, Short
from fracas.web.builder import Builder
from fracas.web.forms import inline
from fracas.web.jobs import editing, importing, odds, saving
from fracas.web.jobs.editing import Change
from fracas.web.jobs.reading import Upload
from fracas.web.pages.front import shelf
from fracas.web.pages.rendering import page, render, streamed
from fracas.web.refusals import problems

MAX_SECONDS = 60
#: One stroke of a brush may cover a whole map.
MAX_CHANGES = 2_500

router = APIRouter()


class Edit(ScenarioBody):
    changes: list[Change] = Field([], max_length=MAX_CHANGES)
    form: bool = False


class ForceAsked(ScenarioBody):
    side: Short
    title: Short


class Import(FileBody):
    scenario: str


class VariantsAsked(Body):
    variants: list[ScenarioBody] = Field(min_length=1, max_length=2)
    facts: Names = Field([])
    given: Names = Field([])
    seconds: float = Field(gt=0, le=MAX_SECONDS)
    sample: odds.Sample | None = None


@router.get("/odds")
def odds_page(request: Request) -> Response:
    return page(request, "odds", shelf=shelf())


@router.get("/new")
def new_game_page(request: Request) -> Response:
    return page(request, "new-game", shelf=shelf())


@router.post("/fragments/editor")
async def editor_fragment(body: Edit, site: TheSite) -> dict[str, Any]:
    text, found, builder, excuse = await site.readers.run(editing.edit, body.upload, body.changes, body.form)
    return {
        "scenario": text if body.changes else None,
        "faults": [
            problem.model_dump() | {"isToDo": bool(builder and builder.is_to_do(fault))}
            for fault, problem in zip(found.faults, problems(found.faults), strict=False)
        ],
        "warnings": problems(found.warnings),
        "title": found.title,
        "seats": found.seats,
        "sides": found.sides,
        "facts": found.facts,
        "headlines": found.headlines,
        "board": svg.element(found.board) if found.board else "",
        "form": await run_in_threadpool(render, "parts/form", builder=builder, excuse=excuse),
        "builder": builder and _for_scripts(builder),
    }


def _for_scripts(builder: Builder) -> dict[str, Any]:
    sketch = builder.sketch and builder.sketch._asdict() | {
        "tokens": [token._asdict() | {"side": builder.colour_of(token.side)} for token in builder.sketch.tokens],
        "cells": [cell._asdict() for cell in builder.sketch.cells],
    }
    cells = builder.sketch.cells if builder.sketch else ()
    brushes = ready_made(builder.ruleset_id).shelves.get(str(cells[0].field[0]), {}) if cells else {}
    return {
        "ruleset": builder.ruleset_id,
        "offers": builder.offers,
        "readsSheets": builder.reads_sheets,
        "title": builder.whole.get("title", ""),
        "sketch": sketch,
        "brushes": {name: inline(entry) for name, entry in brushes.items()},
    }


@router.get("/fragments/blank/{ruleset}")
def blank_fragment(ruleset: str) -> dict[str, str]:
    return {"scenario": ready_made(registry.ruleset_id(ruleset)).blank}


@router.post("/fragments/force")
async def force_fragment(body: ForceAsked, site: TheSite) -> dict[str, Any]:
    return (await site.readers.run(saving.force_of, body.upload, body.side, body.title))._asdict()


@router.post("/fragments/import")
async def import_fragment(body: Import, site: TheSite) -> dict[str, Any]:
    return (await site.readers.run(importing.take_in, body.name, body.content, Upload(body.scenario, {})))._asdict()


@router.post("/fragments/odds")
async def odds_fragment(body: VariantsAsked, site: TheSite) -> Response:
    uploads = [variant.upload for variant in body.variants]
    results = site.analysts.stream(odds.refine_scenarios, uploads, body.facts, body.given, body.seconds, body.sample)
    return streamed(results, lambda found: render("parts/odds", found=found, is_calculator=True))
