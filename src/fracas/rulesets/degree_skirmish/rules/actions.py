"""An action as data, and as it is written in an order or typed at the table."""

import json
import re
from typing import Any, NamedTuple

from fracas.engine import Keyword
from fracas.errors import unknown
from fracas.rulesets.degree_skirmish.rules.maps import Map, Spot
from fracas.rulesets.degree_skirmish.rules.terms import Flavor, Footing

MAX_INVESTED = 100
MAX_ORDER_LENGTH = 500


class Verb(Keyword):
    ATTACK = "attack"
    DEFEND = "defend"
    RECON = "recon"
    EVADE = "evade"
    MOVE = "move"
    POSITION = "position"
    SEARCH = "search"
    BOARD = "board"
    DISMOUNT = "dismount"
    WITHDRAW = "withdraw"
    SURRENDER = "surrender"
    ABORT = "abort"
    END = "end"


#: The actions that are rolled for (DS-3), each with its flavor. Every other one is a movement.
ROLLED = {Verb.ATTACK: Flavor.ATTACK, Verb.DEFEND: Flavor.DEFENSE, Verb.RECON: Flavor.RECON, Verb.EVADE: Flavor.EVASION}
_OBJECTS = {
    Verb.ATTACK: "a unit",
    Verb.BOARD: "a vehicle",
    Verb.MOVE: "a location",
    Verb.POSITION: "offense or defense",
}
_QUOTED = r'"(?:\\.|[^"\\])*"'
_WORD = rf"(?:\w+\s*=\s*)?(?:{_QUOTED}|\S)+"
_MOVEMENT = Flavor.MOVEMENT


class Action(NamedTuple):
    verb: Verb
    #: The unit to attack or board, or the kind of position to take.
    target: str = ""
    weapon: str = ""
    goal: Spot | None = None
    #: Further APs, and OPs, to put into the roll. None: not yet said.
    invest: int | None = None
    ops: int | None = None
    #: These two are the game master's to give.
    mod: int = 0
    surprise: bool = False

    @property
    def flavor(self) -> Flavor:
        return ROLLED.get(self.verb, _MOVEMENT)


END_TURN = Action(Verb.END)


def spell(action: Action, space: Map) -> str:
    """An action as `parse` reads it."""
    settings = {"weapon": _quoted(action.weapon), "invest": action.invest, "ops": action.ops, "mod": action.mod or None}
    parts = [action.verb.value, space.label(action.goal) if action.goal else _quoted(action.target)]
    parts += [f"{key}={value}" for key, value in settings.items() if value not in (None, "")]
    return " ".join(part for part in (*parts, "surprise" if action.surprise else "") if part)


def parse(text: str, space: Map) -> Action:
    """Read `attack bug weapon=rifle invest=1` and the like, or raise ValueError."""
    if len(text) > MAX_ORDER_LENGTH:
        raise ValueError(f"an order has at most {MAX_ORDER_LENGTH} characters")
    first, *rest = re.findall(_WORD, text) or [""]
    try:
        verb = Verb(first)
    except ValueError:
        raise ValueError(unknown("action", first, Verb)) from None
    names: list[str] = []
    settings: dict[str, Any] = {}
    for word in rest:
        if setting := re.fullmatch(r"(\w+)\s*=\s*(.*)", word):
            key = setting[1].lower()
            if key in settings:
                raise ValueError(f"{key} is given twice")
            settings[key] = _setting(verb, key, setting[2])
        elif verb is Verb.ATTACK and names and word.lower() == "surprise":
            settings["surprise"] = True
        else:
            names.append(_unquoted(word))
    return _with_object(Action(verb, **settings), " ".join(names), space)


def _setting(verb: Verb, key: str, value: str) -> int | str:
    if verb not in ROLLED:
        raise ValueError(f'"{verb}" takes no {key}: only attack, defend, recon and evade are rolled')
    known = ["invest", "ops", "mod", *(["weapon"] if verb is Verb.ATTACK else [])]
    if key not in known:
        raise ValueError(unknown("setting", key, known))
    if key == "weapon":
        return _unquoted(value)
    least = -MAX_INVESTED if key == "mod" else 0
    if not re.fullmatch(r"[-+]?\d{1,6}", value) or not least <= int(value) <= MAX_INVESTED:
        raise ValueError(f'{key} should be a whole number from {least} to {MAX_INVESTED}, not "{value[:40]}"')
    return int(value)


def _with_object(action: Action, name: str, space: Map) -> Action:
    verb = action.verb
    if verb not in _OBJECTS:
        if name:
            raise ValueError(f'"{verb}" takes no target, but is followed by "{name[:40]}"')
        return action
    if not name:
        raise ValueError(f'"{verb}" should be followed by {_OBJECTS[verb]}')
    if verb is Verb.MOVE:
        return action._replace(goal=space.locate(name))
    if verb is Verb.POSITION and (name := name.lower()) not in Footing._fields:
        raise ValueError(unknown("position", name, Footing._fields))
    return action._replace(target=name)


def _quoted(name: str) -> str:
    return name if re.fullmatch(r"[\w.'-]*", name) else json.dumps(name, ensure_ascii=False)


def _unquoted(word: str) -> str:
    try:
        return str(json.loads(word)) if re.fullmatch(_QUOTED, word) else word
    except ValueError:
        return word[1:-1]
