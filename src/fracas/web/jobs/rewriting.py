"""Changing a scenario's text to hold new data, and leaving its comments and layout as they are."""

import json
import re
import tomllib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.container import OutOfOrderTableProxy
from tomlkit.exceptions import TOMLKitError

from fracas.errors import BadInput

# tomlkit counts the comments above a heading as the end of the table before, and would remove them with that table.
# So they are tucked behind their own heading for the time of the change.
_ABOVE_A_HEADING = re.compile(r"^((?:[ \t]*#.*\n)+)([ \t]*\[.*)", re.MULTILINE)
_TUCKED = re.compile(r"^(.*) #\ue000([0-9a-f]+)$", re.MULTILINE)

#: How a new value is written.
_Style = Callable[[Any], Any]


def rewritten(text: str, before: dict[str, Any], after: dict[str, Any]) -> str:
    """A text that holds `before`, changed to hold `after`."""
    if text.lstrip().startswith("{"):
        # Half a surrogate pair can be written only as the escape that it came from.
        return json.dumps(after, indent=2, ensure_ascii=False, default=str).encode(errors="backslashreplace").decode()
    tucked = _ABOVE_A_HEADING.sub(lambda found: f"{found[2]} #\ue000{found[1].encode().hex()}", text)
    # Under a dotted key tomlkit misplaces a new table and loses an emptied one, so each try is read back.
    texts: list[str] = []
    for style in tomlkit.item, _inline:
        with suppress(TOMLKitError, ValueError):
            _follow(document := tomlkit.parse(tucked), before, after, style, document, ())
            changed = _TUCKED.sub(lambda found: bytes.fromhex(found[2]).decode() + found[1], tomlkit.dumps(document))
            held = tomllib.loads(changed)
            if repr(held) == repr(after):
                return changed
            texts += [changed] * (_unordered(held) == _unordered(after))
    if not texts:
        raise BadInput("the form cannot do that in a text that is laid out like this one; do it under Text")
    return texts[0]  # A field may have had to go above the tables beside it.


def _unordered(data: dict[str, Any]) -> str:
    """Unlike `==`, this finds nan equal to itself."""
    return json.dumps(data, sort_keys=True, default=str)


def _inline(value: Any) -> Any:
    holder = tomlkit.array()
    holder.append(value)
    return holder.item(0)


def _follow(written: Any, before: Any, after: Any, style: _Style, home: Any, dotted: tuple[str, ...]) -> None:
    """Touch only what differs between two tables, or two lists of tables.

    A table with no heading or braces of its own is written as the `dotted` key in its `home`.
    """
    if isinstance(after, list):
        if len(after) > len(before):
            written.append(after[-1])
        elif len(after) < len(before):
            del written[next((place for place, entry in enumerate(after) if entry != before[place]), len(after))]
        else:
            _follow(written, dict(enumerate(before)), dict(enumerate(after)), style, written, ())
        return
    for key, value in after.items():
        if key in before and repr(before[key]) == repr(value):
            continue
        if key not in before and dotted and style is _inline:
            home.add(tomlkit.key([*dotted, key]), style(value))
        elif _can_follow(before.get(key), value) and (value or style is not _inline):
            inner = written[key]
            is_dotted = isinstance(inner, OutOfOrderTableProxy)
            place = (home, (*dotted, key)) if is_dotted else (inner, ())
            _follow(inner, before[key], value, style, *place)
        else:
            written[key] = style(value)
    for key in before.keys() - after.keys():
        del written[key]


def _can_follow(before: object, after: object) -> bool:
    if isinstance(before, list) and isinstance(after, list) and before and after:
        return abs(len(before) - len(after)) < 2 and all(isinstance(entry, dict) for entry in before + after)
    return isinstance(before, dict) and isinstance(after, dict)
