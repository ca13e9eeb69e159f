"""What several routes take or give."""

import base64
from collections.abc import Callable
from typing import Annotated, Any

from fastapi import Query, Response
from pydantic import BaseModel, ConfigDict, Field, PlainValidator, WithJsonSchema

from fracas.reports import Format, Reportable
from fracas.web.access import Guest
from fracas.web.jobs import rooms
from fracas.web.jobs.reading import Upload

MAX_FILES = 40
MAX_FACTS = 200

_MEDIA = {"text": "text/plain", "markdown": "text/markdown", "bbcode": "text/plain", "html": "text/html"}


def _decoded(text: object) -> bytes:
    try:
        return base64.b64decode(str(text), validate=True)
    except ValueError:
        raise ValueError("should be base64") from None


Content = Annotated[bytes, PlainValidator(_decoded), WithJsonSchema({"type": "string", "contentEncoding": "base64"})]
Short = Annotated[str, Field(max_length=400)]
Names = Annotated[list[Short], Field(max_length=MAX_FACTS)]
After = Annotated[str | None, Query(description="A tag: wait, for up to 20 s, until it is no longer current")]
Public = Annotated[bool, Query(description="Only what everybody knows, as for a forum")]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class ScenarioBody(Body):
    scenario: str = Field(description="The scenario's text, in TOML or JSON")
    files: dict[Short, Content] = Field({}, max_length=MAX_FILES, description="The files that it names, in base64")

    @property
    def upload(self) -> Upload:
        return Upload(self.scenario, self.files)


class FileBody(Body):
    name: Short = Field(description="The file's name, for messages")
    content: Content = Field(description="In base64")


class OddsAsked(Body):
    facts: Names | None = Field(None, description="By default all; * matches any part of a name")
    given: Names = Field([], description="Conditions, such as winner=red")
    exact: bool = Field(False, description="Insist on exact odds")
    trials: int | None = Field(None, description="Sample this many battles")
    precision: float | None = Field(None, description="If sampling, do enough for chances within this")
    seed: int | None = None


async def report_of(guest: Guest[Any], format: Format, make: Callable[..., Reportable], *given: object) -> Response:
    return Response(await guest.ask(rooms.report, format, make, *given), media_type=_MEDIA[format])
