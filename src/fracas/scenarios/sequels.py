"""What follows a battle: a scenario of all its survivors, or one side's as a force."""

from collections.abc import Collection, Mapping
from itertools import product
from typing import Any, NamedTuple

import tomli_w

from fracas.engine import Position, RefersTo, RuleSet, ScenarioModel, registry
from fracas.engine.forces import Care, Data
from fracas.engine.stakes import sides_of
from fracas.errors import BadInput
from fracas.names import folded, named
from fracas.scenarios import spelling
from fracas.scenarios.doctrines import doctrines_kept
from fracas.scenarios.force_files import FORCE, FULL_STRENGTH, format_of, model_of
from fracas.scenarios.loading import Scenario, battle_of, completed_model, from_data
from fracas.scenarios.recovery import recover


class Sequel(NamedTuple):
    """The survivors of a battle, as a scenario or as a force."""

    data: dict[str, Any]
    #: The other files that it may name.
    files: Mapping[str, bytes]
    #: A sentence that says why it makes no battle as it stands. None if it is ready to be fought.
    no_fight: str | None

    @property
    def text(self) -> str:
        heading = "".join(f"# {line}\n" for line in (self.no_fight or "").splitlines())
        return heading + tomli_w.dumps(self.data)


def sequel_of(scenario: Scenario, end: Position, side: str | None = None, care: Collection[Care] = ()) -> Sequel:
    battle, ruleset, files = battle_of(scenario), registry.ruleset(scenario.ruleset), scenario.files
    data = battle.survivors(end)
    if battle.worth:
        data.pop("worth", None)  # It may name the fallen.
    if battle.chosen_doctrines:
        data.pop("doctrines", None)
    if ruleset.forces or care or side is not None:
        form = format_of(ruleset)
        before = completed_model(scenario)
        recover(data, before, form, care)
        if side is not None:
            force = _force_of(data, named("side", side, sides_of(battle)), before, ruleset)
            return Sequel(force, files if any(key in force for key in form.sheets) else {}, None)
    reason = battle.no_fight_left(end)
    try:
        files = (again := from_data(data, files)).files
        left = {stake.name for stake in battle_of(again).stakes().valued} if battle.worth else set()
        if worth := {name: amount for name, amount in battle.worth.items() if name in left}:
            data["worth"] = worth
        if doctrines := doctrines_kept(battle, battle_of(again)):
            data["doctrines"] = doctrines
        if care:
            reason = battle_of(again).no_fight_left(battle_of(again).state.start())
    except BadInput as error:
        reason = reason or "; ".join(str(fault._replace(field=())) for fault in error.faults)
    return Sequel(data, files, reason and f"There is no fight left: {reason}. Add forces to fight again.")


def _force_of(data: Data, side: str, before: ScenarioModel, ruleset: RuleSet[Any]) -> Data:
    """With only the weapons and traits that its own pieces draw on."""
    form = format_of(ruleset)
    pieces = {name: piece for name, piece in data.get(form.pieces, {}).items() if piece.get(form.side, name) == side}
    if not pieces:
        raise BadInput(f"nothing is left of {side}")
    pieces = {name: _without(piece, form.of_one_battle) for name, piece in pieces.items()}
    for name, key in product(pieces, form.comrades):
        if left := [each for each in getattr(getattr(before, form.pieces).get(name), key, ()) if each in pieces]:
            pieces[name][key] = left
    own = {key: data[key] for key in ("ruleset", *form.definitions) if key in data} | {form.pieces: pieces}
    used = _drawn_on(spelling.mentions_in(model_of(own, ruleset)), form.pieces)
    tables = {
        **{key: data.get(key) for key in form.sheets},
        form.pieces: {name: _without(piece, [form.side]) for name, piece in pieces.items()},
        **{key: {name: data[key][name] for table, name in used if table == key} for key in form.definitions},
        FULL_STRENGTH: {name: full for name, full in data.get(FULL_STRENGTH, {}).items() if name in pieces},
    }
    return {"ruleset": data["ruleset"], FORCE: side} | {key: table for key, table in tables.items() if table}


def _without(table: Data, keys: Collection[str]) -> Data:
    return {key: value for key, value in table.items() if key not in keys}


def _drawn_on(mentions: list[spelling.Mention], pieces: str) -> list[tuple[str, str]]:
    """The pieces, what they name, what that names, and so on."""
    entries = {(kind, folded(entry[1])): entry for entry, kind in spelling.entries_in(mentions).items()}
    used = [entry for entry in entries.values() if entry[0] == pieces]
    for entry in used:
        for field, name, role, _ in mentions:
            kinds = role.kinds if isinstance(role, RefersTo) and field[:2] == entry else ()
            used += [found for kind in kinds if (found := entries.get((kind, folded(name)))) and found not in used]
    return used
