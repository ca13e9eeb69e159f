"""The words in which a unit is told what to do, whether in a scenario or at the table."""

import re
from collections.abc import Collection
from typing import NamedTuple

from fracas.engine import Keyword, words
from fracas.errors import IllegalAnswer, unknown
from fracas.names import respelt
from fracas.rulesets.infinite_frontiers.rules.measures import Point

_NUMBER = r"([-+]?(?:\d{1,9}(?:\.\d*)?|\.\d+)(?:e-\d+)?)"
_POINT = re.compile(rf"[(\[]?\s*{_NUMBER}\s*,\s*{_NUMBER}\s*[)\]]?")
_NAME = re.compile(r'"((?:[^"]|"")+)"|([^\s,]+)')


class Verb(Keyword):
    MOVE = "move"
    SPRINT = "sprint"
    ATTACK = "attack"
    COVER = "cover"
    OVERWATCH = "overwatch"
    SWITCH = "switch"
    INTERACT = "interact"
    PASS = "pass"


#: The action that each verb uses up (IF-10).
ACTION_OF = {verb: verb for verb in Verb} | {Verb.SPRINT: Verb.MOVE, Verb.SWITCH: Verb.INTERACT}


class Order(NamedTuple):
    verb: Verb
    names: tuple[str, ...] = ()
    point: Point | None = None

    def __str__(self) -> str:
        objects = [",".join(map(words, self.point))] if self.point else map(_quoted, self.names)
        return " ".join((self.verb, *objects))


PASS = Order(Verb.PASS)


class Vocabulary(NamedTuple):
    """The names that orders may use."""

    units: Collection[str]
    objectives: Collection[str]
    weapons: Collection[str]


def going(point: Point, verb: Verb = Verb.MOVE) -> Order:
    """An order to go to a point, rounded so that it reads back as it is spelt."""
    return Order(verb, point=(round(point[0], 6) + 0.0, round(point[1], 6) + 0.0))


def read_order(text: str, known: Vocabulary) -> Order:
    """Raises `IllegalAnswer` for words that make no order. Whether it can be done is another matter."""
    word, rest = [*text.strip().split(maxsplit=1), "", ""][:2]
    try:
        verb = Verb(word)
    except ValueError:
        raise IllegalAnswer(unknown("order", word, [str(verb) for verb in Verb]), "IF-10") from None
    match verb:
        case Verb.MOVE | Verb.SPRINT:
            if point := _POINT.fullmatch(rest):
                return going((float(point[1]), float(point[2])), verb)
            return _naming(verb, rest, "objective or unit", [*known.objectives, *known.units], "X,Y or NAME")
        case Verb.ATTACK:
            return Order(verb, _names(rest, "unit", known.units))
        case Verb.SWITCH:
            return _naming(verb, rest, "weapon", known.weapons, "WEAPON")
        case Verb.INTERACT:
            return _naming(verb, rest, "objective", known.objectives, "OBJECTIVE")
    if rest:
        raise IllegalAnswer(f'"{verb}" takes nothing after it', "IF-10")
    return Order(verb)


def _naming(verb: Verb, text: str, kind: str, known: Collection[str], form: str) -> Order:
    is_botched_point = re.fullmatch(r"[-+\d\s.,;]+", text) and text not in known
    if is_botched_point or len(names := _names(text, kind, known)) != 1:
        raise IllegalAnswer(f'write it as "{verb} {form}"', "IF-10")
    return Order(verb, names)


def _names(text: str, kind: str, known: Collection[str]) -> tuple[str, ...]:
    """Names with spaces go in double quotes, unless one stands alone."""
    names = [respelt(bare or quoted.replace('""', '"'), known) for quoted, bare in _NAME.findall(text)]
    strangers = [name for name in names if name not in known]
    if strangers and (whole := respelt(text, known)) in known:
        return (whole,)
    if strangers:
        raise IllegalAnswer(unknown(kind, strangers[0], known))
    return tuple(dict.fromkeys(names))


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"' if re.search(r'[\s,"]', name) else name
