"""The odds page's panel for asking about a scenario, or about saved forces."""

from fastapi import APIRouter, Response
from pydantic import Field

from fracas.web.access import TheSite
from fracas.web.api.bodies import Names, ScenarioBody, Short
from fracas.web.jobs import odds, studies
from fracas.web.pages.calculator import MAX_SECONDS
from fracas.web.pages.rendering import Fragment, render, streamed

router = APIRouter()


class StudyAsked(ScenarioBody):
    kind: studies.Kind
    side: Short = ""
    fact: Short = ""
    vary: list[Short] = Field([], max_length=2)
    target: Short = ""
    forces: Names = Field([])
    changes: Names = Field([])
    costs: Names = Field([])
    seconds: float = Field(gt=0, le=MAX_SECONDS)
    sample: odds.Sample | None = None


class SeedAsked(ScenarioBody):
    seed: int


@router.post("/fragments/study")
async def study_fragment(body: StudyAsked, site: TheSite) -> Response:
    study = studies.Study(upload=body.upload, **body.model_dump(include=set(studies.Study._fields)))
    results = site.analysts.stream(studies.answer, study, body.seconds, body.sample)
    return streamed(results, lambda found: render("parts/study", found=found))


@router.post("/fragments/replay")
async def replay_fragment(body: SeedAsked, site: TheSite) -> Fragment:
    return Fragment(
        html=render("parts/document", document=await site.analysts.run(studies.replay, body.upload, body.seed))
    )
