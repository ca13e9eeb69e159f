"""Matches a name as somebody typed it to the names that exist. Case and spaces make no difference."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from difflib import SequenceMatcher
from functools import lru_cache

from fracas.errors import BadInput, unknown

# `1-11` is not `11-1`, nor `A-` the same as `A`. A workbook holds U+FFFD in place of U+FFFE and U+FFFF.
_SEPARATORS = re.compile(r"(?<=\d)[\s_.,()-]+(?=\d)|(?P<idle>[\s_.,()'\u2019-]+(?=\w)|[\s()\ufffd-\uffff]+)")
_LABEL = re.compile(r"[\s_-]*\d+|[\s_-]+(?:\w|[ivx]+)$")
_ALIKE = 0.86


def tidy(name: str) -> str:
    """Without stray spaces and invisible marks."""
    shown = name if name.isprintable() else "".join(filter(_is_shown, name))
    return " ".join(unicodedata.normalize("NFC", shown).split())


@lru_cache(maxsize=1 << 14)
def folded(name: str) -> str:
    """The same for every spelling of one name: `Red Team`, `red-team`, `Red (team)` and `redteam`."""
    return _SEPARATORS.sub(
        lambda found: "" if found["idle"] else "-", unicodedata.normalize("NFKC", tidy(name)).casefold()
    )


def respelt(name: str, known: Collection[str]) -> str:
    """The known name that is meant, or the name as it is if none or several could be."""
    if name in known:
        return name
    key = folded(name)
    alike = {other for other in known if folded(other) == key}
    return alike.pop() if len(alike) == 1 else name


def meant(name: str, known: Iterable[str]) -> str | None:
    """The known name that is meant, if just one could be."""
    names = list(known)
    return name if (name := respelt(name, names)) in names else None


def named(kind: str, name: str, known: Collection[str]) -> str:
    """The known name that is meant. Raises `BadInput`, with the near names, if there is none."""
    if (name := respelt(name, known)) not in known:
        raise BadInput(unknown(kind, name, known))
    return name


def is_near_miss(one: str, other: str) -> bool:
    """Whether one could be a slip for the other. `Wing 1` and `Wing 2` differ on purpose."""
    one, other = (folded(_LABEL.sub("", tidy(name).casefold())) for name in (one, other))
    shorter, longer = sorted((one, other), key=len)
    if one == other or len(longer) < 3 or len(longer) - len(shorter) > 2:
        return False
    at = next((place for place, letter in enumerate(shorter) if letter != longer[place]), len(shorter))
    swapped = longer[at : at + 2][::-1] + longer[at + 2 :]
    is_one_slip = longer[at + 1 :] in (shorter[at:], shorter[at + 1 :]) or shorter[at:] == swapped
    return is_one_slip or SequenceMatcher(None, one, other).ratio() >= _ALIKE


def _is_shown(letter: str) -> bool:
    # Some scripts, and emoji, are spelt with the two joiners.
    return unicodedata.category(letter) != "Cf" or letter in "\u200c\u200d"
