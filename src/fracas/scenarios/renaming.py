"""Giving a piece or a side another name, wherever a scenario names it."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any

from fracas.engine import Introduces, RefersTo, RuleSet
from fracas.engine.forces import Data
from fracas.errors import BadInput, FieldPath
from fracas.files.paths import holder_of
from fracas.names import folded
from fracas.scenarios import spelling
from fracas.scenarios.assembly import FORCES
from fracas.scenarios.drafts import best_model
from fracas.scenarios.force_files import FULL_STRENGTH
from fracas.scenarios.spelling import Mention

#: The new name of each key that has changed, by its old path.
Keys = dict[FieldPath, str]

_IN_A_CONDITION = re.compile(r"""(["'])(?P<word>.*?)\1|`(?P<ticked>[^`]*)`|(?P<plain>[^\W\d]\w*(?:\.[\w*]+)+)""")
_IN_AN_ORDER = re.compile(r'(?<=[\s,=])(?:"(?P<quoted>[^"]*)"|[^\s,="]+(?![^\s,]))')


def rename_entry(data: Data, ruleset: RuleSet[Any], field: FieldPath, new: str) -> Keys:
    """A counted piece's copies are renamed with it."""
    table, old = holder_of(data, field)
    if not isinstance(table, dict) or not isinstance(old, str) or old not in table:
        raise BadInput(f"there is no {old} here to rename")
    _refuse_a_twin(old, new, list(table))
    entry = table[old] if isinstance(table[old], dict) else {}
    if (form := ruleset.forces) and form.names_own_side and field[:-1] == (form.pieces,):
        allies = (piece for piece in table.values() if isinstance(piece, dict))
        if any(folded(str(piece.get(form.side))) == folded(old) for piece in allies):
            entry.setdefault(form.side, old)  # Or it would leave the side that is named after it.
    count = min(entry["count"], 1000) if isinstance(entry.get("count"), int) else 0
    names = {old: new} | {f"{old}-{number}": f"{new}-{number}" for number in range(1, count + 1)}
    model, mentions = _mentions(data, ruleset)
    role = next((mention.role for mention in mentions if mention.is_key and mention.field == field), None)
    if not isinstance(role, Introduces):
        spelling.respell(data, model, {Mention(field, old, RefersTo(), is_key=True): new})
        return {field: new}
    is_anywhere = type(role) is Introduces
    keys = _rename(data, ruleset, role.kind, names, lambda mention: is_anywhere or mention.field[:-1] == field[:-1])
    if len(field) == 2 and isinstance(worn := data.get(FULL_STRENGTH), dict):
        data[FULL_STRENGTH] = {names.get(name, name): full for name, full in worn.items()}
    return keys


def rename_side(data: Data, ruleset: RuleSet[Any], kind: str, old: str, new: str) -> Keys:
    if (form := ruleset.forces) and form.names_own_side and isinstance(own := data.get(form.pieces, {}).get(old), dict):
        own.setdefault(form.side, old)
    forces = data[FORCES] if isinstance(data.get(FORCES), dict) else {}
    sides = [*forces, *(mention.name for mention in _mentions(data, ruleset)[1] if mention.role == Introduces(kind))]
    if folded(old) not in map(folded, sides):
        raise BadInput(f"{old} has its name from another file")
    _refuse_a_twin(old, new, sides)
    keys = _rename(data, ruleset, kind, {old: new}, lambda mention: True)
    if old in forces:
        data[FORCES] = {new if side == old else side: force for side, force in forces.items()}
        keys[FORCES, old] = new
    return keys


def _refuse_a_twin(old: str, new: str, names: list[str]) -> None:
    if not new.strip():
        raise BadInput("it needs a name")
    if twin := next((name for name in names if folded(name) == folded(new) != folded(old)), None):
        raise BadInput(f"there is already one called {twin}")


def _mentions(data: Data, ruleset: RuleSet[Any]) -> tuple[Any, list[Mention]]:
    if not (model := best_model(data, ruleset)):
        raise BadInput("mend the faults first, so that whatever names it can be found")
    return model, spelling.mentions_in(model)


def _rename(
    data: Data, ruleset: RuleSet[Any], kind: str, names: Mapping[str, str], is_meant: Callable[[Mention], bool]
) -> Keys:
    """`is_meant` tells the thing from another of its kind and name, such as another ship's weapon."""
    model, mentions = _mentions(data, ruleset)
    new = {folded(old): name for old, name in names.items()}
    alike = [(one, one.role.kind) for one in mentions if isinstance(one.role, Introduces) and folded(one.name) in new]
    renamed = {mention for mention, its_kind in alike if its_kind == kind and is_meant(mention)}
    spellings = {mention: new[folded(mention.name)] for mention in renamed}
    for mention in mentions:
        if not isinstance(role := mention.role, RefersTo) or (role.kinds and kind not in role.kinds):
            continue
        rivals = [other for other, its_kind in alike if its_kind in role.kinds or not role.kinds]
        if renamed.issuperset(spelling.nearest(mention, rivals)):
            text = new.get(folded(mention.name)) or (mention.name if role.kinds else _in_text(mention, new))
            spellings |= {mention: text} if text != mention.name else {}
    spelling.respell(data, model, spellings)
    return {mention.field: name for mention, name in spellings.items() if mention.is_key}


def _in_text(mention: Mention, new: Mapping[str, str]) -> str:
    def renamed(name: str) -> str:
        return new.get(folded(name), name)

    def in_a_condition(found: re.Match[str]) -> str:
        if found["word"] is not None:
            return f"{found[1]}{renamed(found['word'])}{found[1]}"
        first, *steps = (found["ticked"] or found["plain"] or "").split(".")
        fact = ".".join([first, *(steps if first in ("me", "other", "using") else map(renamed, steps))])
        return fact if found["plain"] and re.fullmatch(r"[\w.*]+", fact) else f"`{fact}`"

    def in_an_order(found: re.Match[str]) -> str:
        if not (name := new.get(folded(found["quoted"] or found[0]))):
            return found[0]
        return json.dumps(name, ensure_ascii=False) if re.search(r"[\s,=]", name) else name

    if mention.field[-1] == "when":
        return _IN_A_CONDITION.sub(in_a_condition, mention.name)
    piece, dot, part = mention.name.rpartition(".")  # As in `freighter.fuel`.
    return renamed(piece) + dot + part if folded(piece) in new else _IN_AN_ORDER.sub(in_an_order, mention.name)
