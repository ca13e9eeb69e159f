"""Chooses a format."""

from abc import ABC, abstractmethod
from typing import Any, Literal, get_args

from fracas.errors import BadInput, unknown
from fracas.reports import bbcode, html, markdown
from fracas.reports.document import Document

Format = Literal["text", "markdown", "bbcode", "html"]


def render(document: Document, format: Format = "text") -> str:
    match format:
        case "text":
            from fracas.reports import text  # rich is slow to import, and `--json` does without it.

            return text.render(document)
        case "markdown":
            return markdown.render(document)
        case "bbcode":
            return bbcode.render(document)
        case "html":
            return html.render(document)
    raise BadInput(unknown("format", format, get_args(Format)))


class Reportable(ABC):
    """A result that can be written up, and that shows itself in a notebook."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""

    @abstractmethod
    def _document(self) -> Document: ...

    def report(self, format: Format = "text") -> str:
        """The report that the command line prints, as text, Markdown, BBCode or a page of HTML."""
        return render(self._document(), format)

    def _repr_html_(self) -> str:
        return f"<style>{html.stylesheet()}</style>{html.article(self._document())}"


def document_of(result: Reportable) -> Document:
    return result._document()
