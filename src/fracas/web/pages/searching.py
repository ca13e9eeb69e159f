"""Searching the rules of one game, or of all."""

import re
from collections.abc import Iterable

from fastapi import APIRouter

from fracas.engine import registry
from fracas.engine.catalogue import Catalogue, Rule, Ruling
from fracas.files.text import squashed
from fracas.web.api.bodies import Short
from fracas.web.pages.rendering import Fragment, render

_MOST_SHOWN = 40

router = APIRouter()


@router.get("/fragments/rule-search")
def search_fragment(words: Short, game: Short = "") -> Fragment:
    rulesets = [game] if game else registry.ruleset_ids()
    # "rad-hard" is short for "radiation hardness".
    matches = _matches(words, rulesets) or _matches(re.sub(r"[-_]", " ", words), rulesets)
    return Fragment(html=render("parts/rule-search", matches=matches, game=game, most=_MOST_SHOWN))


def _matches(text: str, rulesets: Iterable[str]) -> list[tuple[Catalogue, Rule | Ruling]]:
    """Those that hold every word, whatever its case and punctuation. A match in the id or the title comes first."""
    wanted = list(filter(None, map(squashed, text.split())))

    def holds(*parts: str) -> bool:
        whole = squashed(" ".join(parts))
        return all(word in whole for word in wanted)

    def rank(entry: Rule | Ruling) -> tuple[bool, ...]:
        return squashed(entry.id) != squashed(text), not holds(entry.id), not holds(entry.title)

    found = [
        (book, entry)
        for book in (registry.ruleset(name).catalogue for name in rulesets)
        for entry in book.entries.values()
        if wanted and holds(entry.id, entry.title, entry.text, *_more_of(entry))
    ]
    return sorted(found, key=lambda pair: rank(pair[1]))


def _more_of(entry: Rule | Ruling) -> tuple[str, ...]:
    return (entry.reason, *entry.options, *entry.options.values()) if isinstance(entry, Ruling) else (entry.section,)
