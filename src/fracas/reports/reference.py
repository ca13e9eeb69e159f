"""The rules reference, from the rule sets' catalogues."""

from collections.abc import Iterator

from fracas.engine import Note, Sheet, registry, words
from fracas.engine.catalogue import Rule, Ruling
from fracas.errors import BadInput, unknown
from fracas.files.text import squashed
from fracas.reports.document import Document, Heading, Item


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
    return Document(catalogue.title, catalogue.credit, [Note(catalogue.summary), *sheets])


def explanation(ruleset: str, entry: Rule | Ruling) -> Document:
    """One rule with the rulings that bear on it, or one ruling."""
    catalogue = registry.ruleset(ruleset).catalogue
    title = f"{entry.id} {entry.title}"
    if isinstance(entry, Ruling):
        return Document(title, f"{catalogue.title}, our ruling", list(_ruling(ruleset, entry)))
    items: list[Item] = [Note(entry.text)]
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
    return Document(f"{catalogue.title}: rules and rulings", catalogue.credit, items)


def _ruling(ruleset: str, ruling: Ruling) -> Iterator[Item]:
    yield Note(ruling.text)
    yield Note(f"Why: {ruling.reason}" + (f" It bears on {words(ruling.rules)}." if ruling.rules else ""))
    if ruling.options:
        defaults = registry.ruleset(ruleset).option_defaults
        rows = tuple((name, defaults.get(name, ""), effect) for name, effect in ruling.options.items())
        yield Sheet("", ("Option", "Default", "Effect"), rows)
