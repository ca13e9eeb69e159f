"""An event is data: its rule, its faces, its modifiers and who may hear of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from string import Formatter
from typing import Any, NamedTuple

from fracas.engine.blocks import Block
from fracas.engine.dice import Faces, Modifier, Roll
from fracas.engine.wording import words


class Audience(NamedTuple):
    """The seats that hear of an event (None: all of them, and spectators), and whether the game master does."""

    seats: frozenset[str] | None = None
    game_master: bool = True
    #: Whether a roll's seat throws its own dice even if it does not hear the whole roll.
    seat_throws: bool = False

    def includes(self, seat: str | None) -> bool:
        """Here and everywhere, the seat None is the game master."""
        if seat is None:
            return self.game_master
        return self.seats is None or seat in self.seats


EVERYONE = Audience()


def only(*seats: str) -> Audience:
    """These seats and the game master."""
    return Audience(frozenset(seats))


def faces_only() -> Audience:
    """The game master alone, for a roll whose faces are then retold to its seat. That seat throws the dice."""
    return Audience(frozenset(), seat_throws=True)


def retold_to(*seats: str) -> Audience:
    """These seats alone, for their partial account of something that the game master is told in full."""
    return Audience(frozenset(seats), game_master=False)


class Kind(StrEnum):
    HEADING = "heading"
    SUBHEADING = "subheading"
    ROLL = "roll"
    NOTE = "note"
    SKIPPED = "skipped"
    FIGURE = "figure"


def fill(template: str, fields: Mapping[str, object]) -> str:
    """Put fields into a template in plain words. A text with no fields stands as it is, braces and all."""
    if not fields:
        return template
    text = ""
    for literal, name, format_spec, _ in _pieces(template):
        # A name that ends in s takes only the apostrophe, as in `possessive`.
        text += f"'{literal[2:]}" if literal[:2] == "'s" and text[-1:] == "s" else literal
        if name:
            value = fields[name] if name in fields else Formatter().get_field(name, (), fields)[0]
            text += format(value, format_spec) if format_spec else words(value)
    return text


@lru_cache(maxsize=2048)
def _pieces(template: str) -> tuple[tuple[str, str | None, str | None, str | None], ...]:
    return tuple(Formatter().parse(template))


@dataclass(frozen=True)
class Event:
    """Something that happened. Its text is made only when somebody reads it."""

    kind: Kind
    rule: str
    template: str = ""
    fields: Mapping[str, object] = field(default_factory=dict)
    audience: Audience = EVERYONE
    seat: str | None = None
    roll: Roll[Any] | None = None
    dice: Faces = ()
    block: Block | None = None

    @property
    def text(self) -> str:
        told = fill(self.template, self.fields)
        return f"{told}: {self.roll.show(self.dice)}" if self.roll else told

    @property
    def modifiers(self) -> tuple[Modifier, ...]:
        """Those of its roll that add something."""
        return tuple(modifier for modifier in getattr(self.roll, "modifiers", ()) if modifier.amount)


def first_named(fields: Mapping[str, object]) -> str:
    """The first field of a roll's description is mostly the piece that makes it."""
    return getattr(next(iter(fields.values()), None), "name", "")
