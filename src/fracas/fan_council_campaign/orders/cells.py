"""The cells of one row, each read on its own so that every faulty one is reported."""

import re
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import partial

from fracas.engine.schema import MAX_NAME_LENGTH
from fracas.errors import unknown
from fracas.fan_council_campaign.orders.draft import Draft, Refusal, one_of
from fracas.fan_council_campaign.orders.order import (
    COLUMNS,
    KINDS,
    KINDS_BY_NAME,
    MOVES_BY_NAME,
    REPEAT,
    Command,
    Mode,
    Order,
)
from fracas.fan_council_campaign.orders.sheets import MAX_CELL_LENGTH
from fracas.fan_council_campaign.world.hexes import hex_code, is_hex
from fracas.fan_council_campaign.world.terms import DURATIONS, Feature, RecipeRule
from fracas.fan_council_campaign.world.values import amount
from fracas.files.sheets import Record, heading_key, number_text
from fracas.files.text import squashed
from fracas.names import tidy
from fracas.reports.document import printable
from fracas.rulesets.fan_council.rules.missions import MOST_BONUS
from fracas.rulesets.fan_council.rules.terms import OnIntercept, OnTwelve, Prisoners, Quality, Use, caption
from fracas.rulesets.fan_council.scenario.checks import USUAL_ROUNDS

MAX_PATH = 100


def _whole(least: int, most: int, text: str) -> int:
    digits = re.fullmatch(r"([-+]?[0-9]{1,6})([.,]0+)?\s*%?", text.replace("\u2212", "-"))
    if not digits or not least <= int(digits[1]) <= most:
        raise ValueError(f'should be a whole number from {least} to {most}, not "{text[:40]}"')
    return int(digits[1])


def _amount(parts: int, text: str) -> Fraction:
    return amount(number_text(text), parts)


def _path(text: str) -> tuple[str, ...]:
    steps = re.findall(r"[^\s,;>|/\[\]\"'\u2192\u2013\u2014-]+", text)
    if len(steps) > MAX_PATH:
        raise ValueError(f"has more than the limit of {MAX_PATH} hexes")
    return tuple(map(hex_code, steps))


#: The columns whose meaning depends on nothing else.
_READ_ALONE: Mapping[str, Callable[[str], object]] = {
    "path": _path,
    "bonus": partial(_whole, 0, MOST_BONUS),
    "item": lambda text: text[:MAX_NAME_LENGTH],
    "fp": partial(_amount, 4),
    "rp": partial(_amount, 100),
    "notes": str,
}
#: The options whose value is one of some words.
OPTION_WORDS: Mapping[str, Iterable[str]] = {
    "on_twelve": OnTwelve,
    "on_intercept": OnIntercept,
    "prisoners": Prisoners,
    "use": Use,
    "quality": Quality,
    "at": ("start", "end", "ambush"),
    "duration": DURATIONS,
}
#: What the `options` column may say: `pirate transit, commit=50`. None marks a word that stands alone.
OPTIONS: Mapping[str, Callable[[str], object] | None] = {
    **dict.fromkeys(("pirate_transit", "zellbrigen", "scatter", "target_jumpships", "guerilla", "chemical")),
    **dict.fromkeys(("previous", "departing", "small", "joint", "in_air")),
    "commit": partial(_whole, 1, 100),
    "exchanges": partial(_whole, 1, USUAL_ROUNDS),
    "round": partial(_whole, 1, USUAL_ROUNDS),
    "retreat_below": partial(_amount, 4),
    "surrender_below": partial(_amount, 4),
    **{
        option: partial(one_of, "options", "value", names=words, rule="FC-R112")
        for option, words in OPTION_WORDS.items()
    },
    "commander": str,
    "pf": hex_code,
    "spread": partial(_whole, -3, 3),
    "strength": partial(_whole, -3, 3),
    **dict.fromkeys(map(heading_key, (*RecipeRule, *Feature))),
}


def read_row(draft: Draft, record: Record) -> tuple[Order | None, list[Refusal]]:
    """The row as an order, if all its cells can be read."""
    order, refusals = Order(draft.name, record.number, Command.MOVE), []
    if "order" not in record.fields:
        refusals.append(Refusal("order", "is required", "FC-R112"))
    for column in sorted(record.fields, key=lambda column: column != "order"):
        try:
            if len(text := tidy(record.fields[column])) > MAX_CELL_LENGTH or printable(text) != text:
                raise ValueError(f"should be plain text of at most {MAX_CELL_LENGTH:,} characters")
            _read_cell(draft, order, column, text)
        except Refusal as refusal:
            refusals.append(refusal)
        except ValueError as error:
            rule = {"path": "FC-R101", "target": "FC-R101", "bonus": "FC-53"}.get(column, "FC-R112")
            refusals.append(Refusal(column, str(error), rule))
    return None if refusals else order, refusals


def _read_cell(draft: Draft, order: Order, column: str, text: str) -> None:
    match column:
        case "order" if (key := squashed(text)) in KINDS_BY_NAME:
            order.kind, order.mode = KINDS_BY_NAME[key], MOVES_BY_NAME.get(key)
        case "order":
            raise ValueError(unknown("order", text[:60], map(caption, KINDS)))
        case "movement":
            order.mode = MOVES_BY_NAME.get(squashed(text)) or Mode(one_of(column, "movement", text, Mode, "FC-110"))
        case "against":
            order.against = one_of(column, "faction", text, draft.others, "FC-114")
        case "unit":
            _unit(draft, order, text)
        case "target":
            _target(draft, order, text)
        case "name":
            _name(order, text)
        case "options":
            _options(order, text)
        case _ if column in _READ_ALONE:
            setattr(order, column, _READ_ALONE[column](text))
        case _:
            raise ValueError(unknown("column", column, COLUMNS))


def _unit(draft: Draft, order: Order, text: str) -> None:
    if name := draft.own_unit(text):
        order.unit = name
    elif order.kind == Command.BUILD:
        _name(order, text)
    else:
        # The same words whether or not somebody else has such a unit.
        raise ValueError(unknown("unit", text[:MAX_NAME_LENGTH], draft.units))


def _target(draft: Draft, order: Order, text: str) -> None:
    """A hex, a name, or both: `0304 mf`."""
    words = [word.strip("(),:") for word in text.split()]
    if text in draft.world.factions or draft.own_unit(text):
        order.target = text
    elif is_hex(words[0]) and (len(words) == 1 or len(words[0]) > 3 or len(words[1]) < 4):
        order.hex, order.target = hex_code(words[0]), text.partition(" ")[2].strip("(),: ")
    elif len(words) > 1 and is_hex(words[-1]) and len(words[-1]) > 3 and words[-1].startswith("0"):
        order.hex, order.target = hex_code(words[-1]), text.rpartition(" ")[0].removesuffix(" at").strip(",: ")
    else:
        order.target = text
    if len(order.target) > MAX_NAME_LENGTH:
        raise ValueError(f"should have at most {MAX_NAME_LENGTH} characters")


def _name(order: Order, text: str) -> None:
    if len(text) > MAX_NAME_LENGTH:
        raise ValueError(f"should have at most {MAX_NAME_LENGTH} characters")
    if order.name not in ("", text):
        raise ValueError("the unit and the name are two names for what is built; give one")
    order.name = text


def _options(order: Order, text: str) -> None:
    for part in filter(str.strip, re.split(r";|,(?!\d)", text)):
        word, _, value = (piece.strip() for piece in part.partition("="))
        key = one_of("options", "option", word, (*OPTIONS, REPEAT), "FC-R112")
        read = OPTIONS.get(key)
        if (read is None) == bool(value):
            raise ValueError(f"{word} takes no value" if value else f"{word} needs a value, as {word}=...")
        if key == REPEAT:
            order.repeats = True
            continue
        try:
            order.options[key] = read(value) if read else True
        except ValueError as error:
            raise ValueError(f"{word} {error}") from None
