"""Templates. Everything in them is escaped but what `reports` has already escaped."""

import logging
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from fastapi import Request
from fastapi.responses import HTMLResponse, StreamingResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from fracas.engine import words
from fracas.errors import BadInput
from fracas.games.questions import named
from fracas.reports import Item, Reportable, document_of, html, svg
from fracas.reports.document import percent, printable
from fracas.web.news import Tagged
from fracas.web.refusals import refusal

T = TypeVar("T")
State = TypeVar("State", bound=Tagged)

_log = logging.getLogger(__name__)


class Fragment(BaseModel):
    html: str


@dataclass(frozen=True)
class Regions(Generic[State]):
    """A room's state, and the parts of its page. They are left out if the page has them already."""

    state: State
    html: str

    @property
    def tag(self) -> str:
        return self.state.tag

    def unless_seen(self, tag: str | None) -> "Regions[State]":
        return Regions(self.state, "") if self.tag == tag else self


def _items(items: Iterable[Item]) -> Markup:
    return Markup(html.fragment(items, rule_link="/rules/"))


def _shown(value: object) -> object:
    return printable(value) if type(value) is str else value


_templates = Environment(
    loader=PackageLoader("fracas.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    finalize=_shown,
)
_templates.filters.update(
    report=_items, drawn=lambda drawing: Markup(svg.element(drawing)), percent=percent, words=words, named=named
)


def compile_templates() -> None:
    for name in _templates.list_templates():
        _templates.get_template(name)


def render(template: str, /, **context: Any) -> str:
    return _templates.get_template(f"{template}.html").render(context)


def page(request: Request, template: str, /, **context: Any) -> HTMLResponse:
    return HTMLResponse(render(template, path=request.url.path, site=request.app.state.site, **context))


def document_html(saved: object, make: Callable[..., Reportable], *given: object) -> str:
    return render("parts/document", document=document_of(make(saved, *given)))


def streamed(results: AsyncGenerator[T, None], shown: Callable[[T], str]) -> StreamingResponse:
    """A line of JSON for each result, and a last one for any refusal. If the reader leaves, the work stops."""

    async def lines() -> AsyncIterator[str]:
        try:
            async with aclosing(results):
                async for result in results:
                    yield Fragment(html=shown(result)).model_dump_json() + "\n"
        except Exception as error:  # A broken stream would pass for a lost connection.
            if not isinstance(error, BadInput | HTTPException):
                _log.exception("A job failed")
            yield refusal(error)[1].model_dump_json() + "\n"

    return StreamingResponse(lines(), media_type="application/x-ndjson")
