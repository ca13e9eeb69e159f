"""The rules reference, from the rule sets' catalogues."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from fracas.engine import Note, Sheet, registry, words
from fracas.engine.catalogue import Hook, Rule, Ruling
from fracas.engine.effects.conditions import Conditions
from fracas.engine.effects.library import library_of
from fracas.errors import BadInput, unknown
from fracas.files.text import squashed
from fracas.reports.document import Document, Heading, Item
from fracas.scenarios.loading import battle_of, load


def look_up(name: str) -> tuple[str, Rule | Ruling | None]:
    """The rule set that a name belongs to and, if it is a rule's or a ruling's id, that entry."""
    known = registry.ruleset_ids()
    for ruleset in known:
        if squashed(ruleset) == squashed(name):
            return ruleset, None
    for ruleset in registry.ruleset_ids():
        entries = registry.ruleset(ruleset).catalogue.entries
        for entry in entries.values():
            if squashed(entry.id) == squashed(name):
                return ruleset, entry
        known += entries
    raise BadInput(unknown("rule set or rule", name, known))


def ruleset_data(ruleset: str, *, with_rules: bool = False) -> dict[str, Any]:
    book = registry.ruleset(ruleset).catalogue
    about = {"id": registry.ruleset_id(ruleset), "title": book.title, "summary": book.summary, "credit": book.credit}
    entries = {"rules": list(map(asdict, book.rules.values())), "rulings": list(map(asdict, book.rulings.values()))}
    return {**about, "examples": list(registry.examples_of(ruleset)), **(entries if with_rules else {})}


def rule_data(ruleset: str, entry: Rule | Ruling) -> dict[str, Any]:
    rulings = registry.ruleset(ruleset).catalogue.rulings_on(entry.id)
    return {"ruleset": ruleset, **asdict(entry), "rulings": list(map(asdict, rulings))}


def shelf() -> Document:
    """Every rule set, with its examples."""
    items: list[Item] = []
    for name in registry.ruleset_ids():
        catalogue = registry.ruleset(name).catalogue
        examples = ", ".join(registry.examples_of(name))
        items += [Heading(f"{name}: {catalogue.title}", 2), Note(f"{catalogue.summary}\nExamples: {examples}")]
    return Document("Rule sets", "`fracas rules RULESET` lists its rules, and `fracas rules ID` explains one.", items)


def contents(ruleset: str) -> Document:
    """A rule set's rules and rulings, a line each."""
    catalogue = registry.ruleset(ruleset).catalogue
    rules = tuple((rule.id, rule.title, rule.section) for rule in catalogue.rules.values())
    rulings = tuple((ruling.id, ruling.title, ", ".join(ruling.options)) for ruling in catalogue.rulings.values())
    sheets = Sheet("Rules", ("Id", "Rule", "Section"), rules), Sheet("Rulings", ("Id", "Ruling", "Options"), rulings)
    items = [Note(catalogue.summary), *sheets, *_changeable(ruleset), *_library(ruleset)]
    return Document(catalogue.title, catalogue.credit, items)


def explanation(ruleset: str, entry: Rule | Ruling) -> Document:
    """One rule with the rulings that bear on it, or one ruling."""
    catalogue = registry.ruleset(ruleset).catalogue
    title = f"{entry.id} {entry.title}"
    changeable = _changeable(ruleset, entry.id)
    if isinstance(entry, Ruling):
        return Document(title, f"{catalogue.title}, our ruling", [*_ruling(ruleset, entry), *changeable])
    items: list[Item] = [Note(entry.text), *changeable]
    for ruling in catalogue.rulings_on(entry.id):
        items += [Heading(f"Ruling {ruling.id}: {ruling.title}", 2), *_ruling(ruleset, ruling)]
    return Document(title, f"{catalogue.title}, rulebook section {entry.section}", items)


def in_full(ruleset: str) -> Document:
    """Every rule and ruling of a rule set."""
    catalogue = registry.ruleset(ruleset).catalogue
    items: list[Item] = [Heading("Rules")]
    for rule in catalogue.rules.values():
        rulings = [ruling.id for ruling in catalogue.rulings_on(rule.id)]
        source = f"Section {rule.section}" + (f"; see {words(rulings)}" if rulings else "")
        items += [Heading(f"{rule.id} {rule.title}", 2), Note(f"{rule.text} ({source}.)")]
    items.append(Heading("Rulings"))
    for ruling in catalogue.rulings.values():
        items += [Heading(f"{ruling.id} {ruling.title}", 2), *_ruling(ruleset, ruling)]
    items += [*_changeable(ruleset), *_library(ruleset)]
    return Document(f"{catalogue.title}: rules and rulings", catalogue.credit, items)


def _changeable(ruleset: str, rule: str | None = None) -> Iterator[Item]:
    """What traits and house rules can name, at one rule or at all."""
    catalogue = registry.ruleset(ruleset).catalogue
    hooks = ((kind, *each) for kind, named in catalogue.hooks.items() if kind != "reading" for each in named.items())
    if not (rows := tuple(_hook_row(kind, name, hook) for kind, name, hook in hooks if rule in (None, hook.rule))):
        return
    yield Heading("Traits and house rules", 2 if rule else 1)
    yield Sheet("What an effect can name", ("Write", "For", "It takes"), rows)
    keys = ", ".join(sorted(Conditions(battle_of(load(catalogue.starter)), None, {}).keys))
    readings = [(name, _with_words(hook)) for name, hook in catalogue.hooks["reading"].items()]
    general = [("round", "The round's number"), ("a fact", "Any fact, as it stands now")]
    roles = [("me.KEY, other.KEY, using.KEY", f"Of the piece, its opponent and what it uses: {keys}")]
    yield Sheet("What a condition may read", ("Write", "For"), (*general, *readings, *roles))


def _with_words(reading: Hook) -> str:
    return reading.text + (" (" + ", ".join(f'"{word}"' for word in reading.words) + ")") * bool(reading.words)


def _hook_row(kind: str, name: str, hook: Hook) -> tuple[str, str, str]:
    written = f"{kind} = {{ {name} = 1 }}" if kind in ("cost", "inflicts") else f'{kind} = "{name}"'
    takes = {"roll": ", ".join(hook.takes), "stat": "add, set" + ", but no condition" * hook.is_fixed}
    return written, hook.text, takes.get(kind, "")


def _library(ruleset: str) -> Iterator[Item]:
    library = library_of(registry.ruleset(ruleset).package)
    for title, defined in ("Traits", library.traits), ("Statuses", library.statuses):
        if rows := tuple((name, each.text) for name, each in defined.items()):
            yield Sheet(f"{title} that come with it", ("Name", "What it is"), rows)


def _ruling(ruleset: str, ruling: Ruling) -> Iterator[Item]:
    yield Note(ruling.text)
    yield Note(f"Why: {ruling.reason}" + (f" It bears on {words(ruling.rules)}." if ruling.rules else ""))
    if ruling.options:
        defaults = registry.ruleset(ruleset).option_defaults
        rows = tuple((name, defaults.get(name, ""), effect) for name, effect in ruling.options.items())
        yield Sheet("", ("Option", "Default", "Effect"), rows)
