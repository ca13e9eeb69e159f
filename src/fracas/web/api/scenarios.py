"""Checking a scenario, and its odds."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel

from fracas.errors import BadInput
from fracas.web.access import TheSite
from fracas.web.api.bodies import OddsAsked, ScenarioBody
from fracas.web.jobs import odds, reading
from fracas.web.refusals import Problem, problems

router = APIRouter()


class Checked(BaseModel):
    ruleset: str
    title: str
    seats: tuple[str, ...]
    facts: tuple[str, ...]
    warnings: list[Problem]


class ScenarioOdds(OddsAsked, ScenarioBody):
    pass


@router.post("/check")
async def check_scenario(body: ScenarioBody, site: TheSite) -> Checked:
    """Validate a scenario without fighting it. A refusal lists every fault."""
    found = await site.readers.run(reading.read_scenario, body.upload)
    if found.faults:
        raise BadInput(*found.faults)
    return Checked.model_validate(found._asdict() | {"warnings": problems(found.warnings)})


@router.post("/odds")
async def scenario_odds(body: ScenarioOdds, site: TheSite) -> dict[str, Any]:
    """The distribution of each fact, as `fracas odds --json` gives it."""
    asked = body.model_dump(include=set(OddsAsked.model_fields))
    return await site.analysts.run(odds.scenario_odds, body.upload, **asked)
