"""One kind of document, and the formats that it is written in. Users' text stays text in every one."""

from fracas.reports.document import Bar, Bars, Document, Entry, Heading, Item
from fracas.reports.formats import Format, Reportable, document_of, render

__all__ = ["Bar", "Bars", "Document", "Entry", "Format", "Heading", "Item", "Reportable", "document_of", "render"]
