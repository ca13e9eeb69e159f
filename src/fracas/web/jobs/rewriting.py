"""Changing a scenario's text to hold new data, and leaving its comments and layout as they are."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.container import OutOfOrderTableProxy
from tomlkit.exceptions import TOMLKitError

from fracas.errors import BadInput, FieldPath, dotted

# tomlkit counts the comments above a heading as the end of the table before, and would remove them with that table.
# So they are tucked behind their own heading for the time of the change.
_ABOVE_A_HEADING = re.compile(r"^((?:[ \t]*#.*\n)+)([ \t]*\[.*)", re.MULTILINE)
_TUCKED = re.compile(r"^(.*) #\ue000([0-9a-f]+)$", re.MULTILINE)
_CRAMPED = re.compile(r"^([^#\s].*\n)((?:#.*\n)*\[.*)", re.MULTILINE)

_KEY = r"""(?:[\w-]+|"[^"\n]*"|'[^'\n]*')"""
_KEYS_ON = rf"(?:[ \t]*\.[ \t]*{_KEY})*[ \t]*"
_ANY_KEY = re.compile(rf"(?<![\w-]){_KEY}(?={_KEYS_ON}(?:=|\]+[ \t]*(?:#.*)?\r?$))", re.MULTILINE)
_PIECE_DEPTH = 2

#: How a new value is written, so many keys deep.
_Style = Callable[[Any, int], Any]


def rekeyed(text: str, keys: Mapping[FieldPath, str]) -> str:
    """With the keys at these paths renamed where they stand, so that their tables keep their comments and places.

    Each word that may be such a key gets a number, and the text is read to see which path each number is on.
    """
    names = {str(path[-1]) for path in keys}

    def numbered(found: re.Match[str]) -> str:
        name = found[0].strip("\"'")
        return json.dumps(f"{name}\ue000{found.start()}", ensure_ascii=False) if name in names else found[0]

    def renamed(value: Any, path: FieldPath) -> Iterator[tuple[int, str]]:
        for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
            name, _, number = key.partition("\ue000") if isinstance(key, str) else (key, "", "")
            if number and (*path, name) in keys:
                yield int(number), dotted((keys[*path, name],))
            yield from renamed(value[key], (*path, name))

    with suppress(ValueError):  # `rewritten` then moves the tables instead.
        if keys:
            new = dict(renamed(tomllib.loads(_ANY_KEY.sub(numbered, text)), ()))
            tomllib.loads(changed := _ANY_KEY.sub(lambda found: new.get(found.start(), found[0]), text))
            return changed
    return text


def rewritten(text: str, before: dict[str, Any], after: dict[str, Any]) -> str:
    """A text that holds `before`, changed to hold `after`."""
    if text.lstrip().startswith("{"):
        # Half a surrogate pair can be written only as the escape that it came from.
        return json.dumps(after, indent=2, ensure_ascii=False, default=str).encode(errors="backslashreplace").decode()
    tucked = _ABOVE_A_HEADING.sub(lambda found: f"{found[2]} #\ue000{found[1].encode().hex()}", text)
    # Under a dotted key tomlkit misplaces a new table and loses an emptied one, so each try is read back.
    texts: list[str] = []
    for style in _headed, _inline:
        with suppress(TOMLKitError, ValueError):
            _follow(document := tomlkit.parse(tucked), before, after, style, document, (), 1)
            changed = _TUCKED.sub(lambda found: bytes.fromhex(found[2]).decode() + found[1], tomlkit.dumps(document))
            changed = _CRAMPED.sub(lambda found: found[0] if found[0] in text else f"{found[1]}\n{found[2]}", changed)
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


def _headed(value: Any, depth: int) -> Any:
    """A piece has a heading, and so do the things that it carries, which then take a line each."""
    if not isinstance(value, dict):
        return tomlkit.item(value) if depth <= _PIECE_DEPTH else _inline(value, depth)
    holds_things = any(isinstance(inner, dict | str) for inner in value.values())
    if depth > _PIECE_DEPTH + holds_things:
        return _inline(value, depth)
    table = tomlkit.table(depth < _PIECE_DEPTH and bool(value) and all(isinstance(one, dict) for one in value.values()))
    for key, inner in value.items():
        table[key] = _headed(inner, depth + 1)
    return table


def _inline(value: Any, depth: int) -> Any:
    return tomlkit.value(_one_line(value))


def _one_line(value: Any) -> str:
    """tomlkit leaves out the spaces of a table that it writes inline."""
    if isinstance(value, dict):
        fields = ", ".join(f"{tomlkit.key(key).as_string()} = {_one_line(inner)}" for key, inner in value.items())
        return f"{{ {fields} }}" if fields else "{}"
    return f"[{', '.join(map(_one_line, value))}]" if isinstance(value, list) else tomlkit.item(value).as_string()


def _follow(
    written: Any, before: Any, after: Any, style: _Style, home: Any, prefix: tuple[str, ...], depth: int
) -> None:
    """Touch only what differs between two tables, or two lists of tables.

    A table with no heading or braces of its own is written as the dotted key `prefix` in its `home`.
    """
    if isinstance(after, list):
        if len(after) > len(before):
            written.append(after[-1])
        elif len(after) < len(before):
            del written[next((place for place, entry in enumerate(after) if entry != before[place]), len(after))]
        else:
            _follow(written, dict(enumerate(before)), dict(enumerate(after)), style, written, (), depth)
        return
    for key, value in after.items():
        if key in before and repr(before[key]) == repr(value):
            continue
        if key not in before and prefix and style is _inline:
            home.add(tomlkit.key([*prefix, key]), style(value, depth))
        elif _can_follow(before.get(key), value) and (value or style is not _inline):
            inner = written[key]
            is_dotted = isinstance(inner, OutOfOrderTableProxy)
            place = (home, (*prefix, key)) if is_dotted else (inner, ())
            _follow(inner, before[key], value, style, *place, depth + 1)
        else:
            written[key] = style(value, depth)
    for key in before.keys() - after.keys():
        del written[key]


def _can_follow(before: object, after: object) -> bool:
    if isinstance(before, list) and isinstance(after, list) and before and after:
        return abs(len(before) - len(after)) < 2 and all(isinstance(entry, dict) for entry in before + after)
    return isinstance(before, dict) and isinstance(after, dict)
