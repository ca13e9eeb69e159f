"""Taking one side out of a fight, as a force's own file."""

import copy
from collections.abc import Iterator
from typing import NamedTuple

from fracas.engine import Introduces, RefersTo, registry
from fracas.engine.forces import Data
from fracas.errors import BadInput, dotted
from fracas.names import folded
from fracas.scenarios.drafts import best_model
from fracas.scenarios.force_files import FORCE, FULL_STRENGTH, format_of, model_of
from fracas.scenarios.spelling import mentions_in
from fracas.web.builder import Builder
from fracas.web.jobs.reading import Upload
from fracas.web.jobs.rewriting import rewritten
from fracas.web.schemas import table_at


class SavedForce(NamedTuple):
    text: str
    #: The fields that name something outside it, such as orders that name an enemy.
    left_out: list[str]


def force_of(upload: Upload, side: str, title: str) -> SavedForce:
    builder = Builder(data := upload.document().data, upload.context(), {})
    ruleset = registry.ruleset(builder.ruleset_id)
    form, pieces = format_of(ruleset), {}
    places = [str(token.field[-1]) for token in builder.sketch.tokens] if builder.sketch else []
    for_one_fight = {form.side, *form.of_one_battle, *places}
    for name in (str(piece.path[-1]) for each in builder.sides if each.name == side for piece in each.pieces):
        written = table_at(data, form.pieces, name)
        is_copy = "count" in table_at(data, form.pieces, name.rpartition("-")[0])
        fields = written if is_copy else table_at(builder.whole, form.pieces, name) or written
        pieces[name] = {key: copy.deepcopy(fields[key]) for key in fields if key not in for_one_fight}
        if is_copy and not pieces[name]:
            del pieces[name]
    if not pieces:
        raise BadInput(f"{side} has nothing to save")
    force: Data = {"ruleset": builder.ruleset_id, FORCE: title}
    force |= {key: data[key] for key in form.sheets if key in data} | {form.pieces: pieces}
    left_out = _leave_out_strangers(force, builder)
    _add_definitions(force, builder.whole, form.definitions)
    if worn := {name: full for name, full in table_at(data, FULL_STRENGTH).items() if name in pieces}:
        force[FULL_STRENGTH] = worn
    enlisted = {name: piece | {form.side: side} for name, piece in pieces.items()}
    if not any(name.rpartition("-")[0] in pieces for name in pieces):  # A copy's own table is not a whole piece.
        model_of({"ruleset": builder.ruleset_id, form.pieces: enlisted}, ruleset)
    return SavedForce(rewritten("", {}, force), left_out)


def _leave_out_strangers(force: Data, builder: Builder) -> list[str]:
    ruleset = registry.ruleset(builder.ruleset_id)
    table = format_of(ruleset).pieces
    if not (model := best_model(builder.whole, ruleset)):
        raise BadInput("mend the faults first")
    mentions, pieces = mentions_in(model), force[table]

    def own_name(name: object) -> str | None:
        return next((own for own in (str(name), str(name).rpartition("-")[0]) if own in pieces), None)

    introduced = [mention for mention in mentions if isinstance(mention.role, Introduces)]
    at_home = [one for one in introduced if one.field[0] != table or own_name(one.field[1])]
    strangers = {folded(one.name) for one in introduced} - {folded(one.name) for one in at_home}
    left_out = {}
    for field, name, role, _ in mentions:
        is_strange = isinstance(role, RefersTo) and (not role.kinds or folded(name) in strangers)
        if is_strange and field[0] == table and (piece := own_name(field[1])) and field[2] in pieces[piece]:
            left_out[dotted((piece, field[2]))] = pieces[piece].pop(field[2])
    return list(left_out)


def _add_definitions(force: Data, whole: Data, tables: tuple[str, ...]) -> None:
    """The weapons, traits and so on that it names, and those that they do."""
    while True:
        named = {folded(word) for word in _words(force)}
        wanted = [(table, name) for table in tables for name in table_at(whole, table) if folded(name) in named]
        if not (missing := [(table, name) for table, name in wanted if name not in force.get(table, {})]):
            return
        for table, name in missing:
            force.setdefault(table, {})[name] = whole[table][name]


def _words(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _words(inner)
