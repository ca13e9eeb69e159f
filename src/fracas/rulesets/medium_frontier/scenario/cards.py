"""A scenario's cards, from their own fields and the sheets that it names."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from fracas.engine import Context, HasTraits, State, words
from fracas.engine.effects.library import TAKEN_FOR_NOTES, are_notes
from fracas.errors import BadInput, Fault, FieldPath, unknown
from fracas.files.text import squashed
from fracas.rulesets.medium_frontier.rules.state import FACTORY, NONE, Bearer, Card, card_called
from fracas.rulesets.medium_frontier.scenario.fields import (
    MAX_CARDS,
    MAX_RAYGUNS,
    MAX_SHEET_ROWS,
    MAX_SUPPORTS,
    MAX_WORKBOOK_CARDS,
    CardEntry,
    RadiatorSide,
    Scenario,
)
from fracas.rulesets.medium_frontier.scenario.sheets import SheetCard, read_cards

#: Looking through a long list for near names is slow, and a file with more misses than this lacks a sheet.
_MOST_SUGGESTIONS = 10
_PACKAGE = "fracas.rulesets.medium_frontier"
_FIELDS = CardEntry.model_fields.keys()


class _Library:
    """The cards of all the sheets, by their names with case, spaces and punctuation taken out."""

    def __init__(self, scenario: Scenario, context: Context) -> None:
        self._context = context
        self._cards: dict[str, list[SheetCard]] = {}
        faults_before = len(context.faults)
        for place, file in enumerate(scenario.card_sheets):
            for card in self._read(("card_sheets", place), file):
                self._cards.setdefault(squashed(card.title), []).append(card)
            if sum(map(len, self._cards.values())) > MAX_SHEET_ROWS:
                context.fault(("card_sheets",), f"the sheets list more than the limit of {MAX_SHEET_ROWS:,} cards")
                context.stop_if_faulty()
        self._complete = len(context.faults) == faults_before
        self._pass_over_notes(scenario)

    def _pass_over_notes(self, scenario: Scenario) -> None:
        """Only the cards that the scenario uses are looked at."""
        titles = dict.fromkeys(squashed(entry.card) for *_, entry in _entries(scenario) if entry.card)
        cells = [
            (card, figures, key)
            for title in titles
            for card in self._cards.get(title, ())
            for figures in (card.figures, card.heavy_side)
            for key in ("traits", "stack_traits")
            if key in figures
        ]
        if are_notes((name for _, figures, key in cells for name in figures[key]), scenario, _PACKAGE):
            for card, figures, key in cells:
                cause = f"{TAKEN_FOR_NOTES}: {words(figures.pop(key))}"
                self._context.warnings.append(Fault(cause, (card.title, key), file=card.file, line=card.line))

    def _read(self, field: FieldPath, file: str) -> list[SheetCard]:
        content = self._context.read(field, file)
        try:
            return [] if content is None else read_cards(content, file, self._context.warnings)
        except BadInput as error:
            self._context.faults += error.faults
            return []

    def figures(self, field: FieldPath, title: str, side: RadiatorSide) -> dict[str, Any] | None:
        if not (rows := self._cards.get(squashed(title))):
            if self._complete:
                titles = (rows[0].title for rows in self._cards.values())
                cause = unknown("card", title, titles if len(self._context.faults) < _MOST_SUGGESTIONS else ())
                self._context.fault(field, cause if self._cards else f"{cause}; no card_sheets list any cards")
            return None
        card = rows[0]
        for twin in rows[1:]:
            if (twin.figures, twin.heavy_side) != (card.figures, card.heavy_side):
                cause = f'"{title}" is also at {card.file}:{card.line}, with other figures'
                self._context.faults.append(Fault(cause, file=twin.file, line=twin.line))
        self._context.faults += card.faults
        if side is RadiatorSide.HEAVY and not card.heavy_side:
            self._context.fault((*field, "side"), f"{card.title} has no heavy side")
        figures = {"title": card.title} | card.figures | (card.heavy_side if side is RadiatorSide.HEAVY else {})
        return None if card.faults else figures


def _entries(scenario: Scenario) -> Iterator[tuple[FieldPath, str, str, CardEntry]]:
    for stack_name, stack in scenario.stacks.items():
        for name, entry in stack.cards.items():
            yield ("stacks", stack_name, "cards", name), name, stack.owner, entry


def build_cards(scenario: Scenario, state: State, context: Context) -> dict[str, Card]:
    if (count := sum(len(stack.cards) for stack in scenario.stacks.values())) > MAX_CARDS:
        context.fault(("stacks",), f"there are {count} cards, and the limit is {MAX_CARDS}")
        context.stop_if_faulty()
    library = _Library(scenario, context)
    cards: dict[str, Card] = {}
    fields: dict[str, FieldPath] = {}
    owners: dict[str, list[str]] = {}
    for _, written, owner, _ in _entries(scenario):
        owners.setdefault(written, []).append(owner)
    for field, written, owner, entry in _entries(scenario):
        prefix = owner if owners[written].count(owner) == 1 else field[1]
        name = f"{prefix}-{written}" if owners[written][1:] else written
        if written in (FACTORY, NONE):
            context.fault(field, f'a card cannot be called "{written}"')
        elif name in cards:
            context.fault(field, f'there is already a card called "{name}", in {fields[name][1]}')
        elif taken := {name, written}.intersection(scenario.stacks):
            context.fault(field, f'"{min(taken)}" is the name of a stack too')
        else:
            cards[name] = _card(field, name, owner, entry, _figures(field, entry, library, context), state, context)
            fields[name] = field
    _check_search_limits(cards, fields, context)
    return {name: _with_supports_named(card, cards, fields[name], context) for name, card in cards.items()}


def _card(
    field: FieldPath, name: str, owner: str, entry: CardEntry, figures: dict[str, Any], state: State, context: Context
) -> Card:
    """Conditions read its figures, and it carries its traits, whether those were typed or came from a sheet."""
    traits, stack_traits = figures.pop("traits", ()), figures.pop("stack_traits", ())
    spec = entry.model_copy(update={key: figures[key] for key in figures.keys() & _FIELDS} | {"traits": traits})
    effects = context.effects_of(state, field, spec, owner)
    given = entry.stack if "traits" in entry.stack.model_fields_set else HasTraits.model_construct(traits=stack_traits)
    shared = context.effects_of(state, (*field, "stack"), given, owner, is_place=True)
    effects.name, shared.name = name, f"The stack of {name}"
    return Card(
        name=name,
        written_name=str(field[-1]),
        first_stack=str(field[1]),
        owner=owner,
        effects=effects,
        shared=Bearer(shared),
        **figures,
    )


def _check_search_limits(cards: dict[str, Card], fields: dict[str, FieldPath], context: Context) -> None:
    """Past these limits even checking the orders could take minutes, so it stops there."""
    faults_before = len(context.faults)
    rayguns = (card for card in cards.values() if card.raygun and (card.supports or card.requires or card.therms))
    printed = (card for card in cards.values() if card.types or card.requires or card.therms or card.cooling)
    for kind, of_kind, limit in (
        ("rayguns that need supports", rayguns, MAX_RAYGUNS),
        ("workbook cards that give or need support", printed, MAX_WORKBOOK_CARDS),
    ):
        for owner, count in Counter(card.owner for card in of_kind).items():
            if count > limit:
                context.fault(("stacks",), f"{owner} has {count} {kind}, and the limit is {limit}")
    for name, card in cards.items():
        if (count := sum(max(1, len(names)) for names in card.supports or ())) > MAX_SUPPORTS:
            context.fault(fields[name], f"has {count} supports, and the limit is {MAX_SUPPORTS}")
    if len(context.faults) > faults_before:
        context.stop_if_faulty()


def _figures(field: FieldPath, entry: CardEntry, library: _Library, context: Context) -> dict[str, Any]:
    printed = library.figures(field, entry.card, entry.side) if entry.card else {}
    typed = {key: getattr(entry, key) for key in entry.model_fields_set - {"card", "side", "stack", "statuses"}}
    figures = (printed or {}) | {key: value for key, value in typed.items() if value is not None}
    if not entry.card and entry.side is RadiatorSide.HEAVY:
        context.fault((*field, "side"), "only a radiator from a card sheet has a heavy side")
    if printed is not None and "rad_hard" not in figures:
        context.fault((*field, "rad_hard"), "is required")
    if printed is not None and "thrust" in figures and "consumption" not in figures:
        context.warn(field, "has thrust but no consumption, so its burns cost no fuel", "MF-R3")
    if figures.get("crew") and figures.get("supports"):
        context.warn((*field, "supports"), "crew need no supports, so these are ignored", "MF-R5")
    return figures


def _with_supports_named(card: Card, cards: dict[str, Card], field: FieldPath, context: Context) -> Card:
    """A support goes by its name in the scenario or, as a sheet would have it, by its name in the sheets."""

    def names_for(name: str) -> list[str]:
        if found := card_called(cards, name, card.owner, stack=card.first_stack):
            return [other.name for other in found]
        alike = [other.name for other in cards.values() if other.title and squashed(other.title) == squashed(name)]
        if not alike:
            context.fault((*field, "supports"), f"{card.name} needs an {unknown('card', name, cards)}", "MF-R5")
        return alike

    if card.supports is None:
        return card
    needs = (tuple(found for name in names for found in names_for(name)) for names in card.supports)
    return replace(card, supports=tuple(needs))
