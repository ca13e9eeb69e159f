"""One battle, refereed and written down."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from fracas.engine import Battle, Block, Position, Value, registry
from fracas.engine import events as told
from fracas.engine.numbers import plain
from fracas.engine.referee import Referee, SeededDice, TypedDice
from fracas.engine.seeds import checked_seed
from fracas.errors import BadInput
from fracas.names import named
from fracas.reports import Document, Entry, Heading, Item, Reportable
from fracas.scenarios import Source, load
from fracas.scenarios.loading import battle_of


@dataclass(frozen=True, kw_only=True)
class Event:
    """Something that happened, with the id of its rule."""

    rule: str
    text: str
    #: `heading`, `subheading`, `roll`, `note`, `skipped` (an order) or `figure`.
    kind: str
    dice: tuple[int, ...] = ()
    #: Each as its amount and its reason.
    modifiers: tuple[tuple[int, str], ...] = ()
    #: Who rolled.
    seat: str | None = None
    _block: Block | None = field(default=None, repr=False)

    def to_dict(self) -> dict[str, Any]:
        return {
            "rule": self.rule,
            "text": self.text,
            "dice": list(self.dice),
            "kind": self.kind,
            "modifiers": [{"amount": amount, "reason": reason} for amount, reason in self.modifiers],
            "seat": self.seat,
        }


@dataclass(frozen=True, kw_only=True)
class Story(Reportable):
    """A battle as one seat lived it or, if `seat` is None, as the game master saw it."""

    ruleset: str
    title: str
    #: None if the dice did not come from a seed.
    seed: int | None
    seat: str | None
    facts: Mapping[str, Value]
    events: tuple[Event, ...] = field(repr=False)
    #: The forces and the field at the start, and the summary at the end.
    opening: tuple[Block, ...] = field(repr=False)
    closing: tuple[Block, ...] = field(repr=False)
    _dice_note: str = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """What `fracas run --json` prints."""
        events = [event.to_dict() for event in self.events]
        return {"ruleset": self.ruleset, "seed": self.seed, "facts": dict(self.facts), "events": events}

    def _document(self) -> Document:
        known = self.ruleset in registry.ruleset_ids()
        game = registry.ruleset(self.ruleset).catalogue.title if known else self.ruleset
        subtitle = f"{game}. {self._dice_note}." + (f" As {self.seat} saw it." if self.seat is not None else "")
        closing = (Heading("Summary"), *self.closing) if self.closing else ()
        return Document(self.title, subtitle, [*self.opening, *items_of(self.events), *closing], self.ruleset)


def items_of(events: Iterable[Event]) -> list[Item]:
    """Events as a report shows them. A phase in which nothing was heard of is left out."""
    items: list[Item] = []
    for event in events:
        is_heading = event.kind in (told.Kind.HEADING, told.Kind.SUBHEADING)
        if is_heading and _ends_in_subheading(items):
            items.pop()
        if is_heading:
            items.append(Heading(event.text, 1 if event.kind == told.Kind.HEADING else 2))
        else:
            items.append(event._block or Entry(event.rule, event.text, event.kind))
    return items[:-1] if _ends_in_subheading(items) else items


def _ends_in_subheading(items: Sequence[Item]) -> bool:
    return bool(items) and isinstance(items[-1], Heading) and items[-1].level == 2


def run(
    scenario: Source, *, seed: int | None = None, dice: Sequence[int] | None = None, seat: str | None = None
) -> Story:
    """Fight a battle once, by its orders and doctrine, and tell it as `seat` lived it.

    `dice` gives the faces of physical dice, in the order that the rules roll them.
    """
    scenario = load(scenario)
    battle = battle_of(scenario)
    seat = None if seat is None else named("seat", seat, battle.seats)
    if dice is not None and seed is not None:
        raise BadInput("give a seed or dice, not both")
    source = SeededDice(seed := checked_seed(seed)) if dice is None else TypedDice(plain(list(dice)))
    battle.fight(referee := Referee(battle, source, start := battle.state.start()))
    if isinstance(source, TypedDice):
        source.check_all_used()
    return Story(
        ruleset=scenario.ruleset,
        title=scenario.title,
        seed=seed,
        seat=seat,
        facts=facts_known_to(seat, battle, referee),
        events=heard_by(seat, referee.events),
        opening=tuple(battle.view(start, seat)),
        closing=tuple(battle.summary(referee, seat)),
        _dice_note="Dice as typed in" if seed is None else f"Seed {seed}",
    )


def facts_known_to(seat: str | None, battle: Battle, position: Position) -> dict[str, Value]:
    facts = battle.facts()
    known = facts if seat is None else set(battle.known_facts(position, seat))
    values = {name: fact(position) for name, fact in facts.items() if name in known}
    # A keyword becomes plain text, so that no rule set's own types reach a user's program.
    return {name: str(value) if isinstance(value, str) else value for name, value in values.items()}


def heard_by(seat: str | None, events: Iterable[told.Event]) -> tuple[Event, ...]:
    return tuple(written(event) for event in events if event.audience.includes(seat))


def written(event: told.Event) -> Event:
    return Event(
        rule=event.rule,
        text=event.text,
        kind=event.kind.value,
        dice=event.dice,
        modifiers=tuple((amount, reason) for amount, reason in event.modifiers),
        seat=event.seat,
        _block=event.block,
    )
