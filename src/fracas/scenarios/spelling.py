"""Spells each name in a scenario or a campaign file one way, and questions the near misses.

A model marks its fields with `Defines`, `Introduces` and `RefersTo`. The data itself is respelt, so that what is stored
is exact, and a stored scenario is never respelt again.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import takewhile
from operator import eq
from types import UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

from pydantic import BaseModel

from fracas.engine.schema import Defines, Introduces, RefersTo, as_written
from fracas.errors import BadInput, Fault, FieldPath
from fracas.files.paths import assign, written_path
from fracas.names import folded, is_near_miss, tidy


class Mention(NamedTuple):
    field: FieldPath
    name: str
    role: Introduces | RefersTo
    is_key: bool

    @property
    def is_fixed(self) -> bool:
        """A table's own name keeps its spelling, as does a side that is named after its ship."""
        return isinstance(self.role, Defines) or self.name in self.field[1:-1]


def mentions_in(model: BaseModel) -> list[Mention]:
    return list(_mentions(model, type(model), ()))


def entries_in(mentions: Sequence[Mention]) -> dict[tuple[str, str], str]:
    """The kind of each thing in the scenario's own tables, by its table and its name."""
    return {
        (str(field[0]), name): role.kind
        for field, name, role, _ in mentions
        if isinstance(role, Defines) and len(field) == 2
    }


def respellings(mentions: Sequence[Mention]) -> dict[Mention, str]:
    """The mentions that spell a name otherwise than it is introduced, each with its right spelling."""
    introduced: dict[tuple[str, str], list[Mention]] = defaultdict(list)
    for mention in mentions:
        if isinstance(mention.role, Introduces):
            introduced[mention.role.kind, folded(mention.name)].append(mention)
    spelling = {mention: name for alike in introduced.values() for mention, name in _agreed(alike)}
    exact = {(mention.role.kind, name) for mention, name in spelling.items() if isinstance(mention.role, Introduces)}
    for mention in mentions:
        kinds = mention.role.kinds if isinstance(mention.role, RefersTo) else ()
        if kinds and not any((kind, mention.name) in exact for kind in kinds):
            alike = [other for kind in kinds for other in introduced.get((kind, folded(mention.name)), ())]
            if len(meant := {spelling[other] for other in nearest(mention, alike)}) == 1:
                spelling[mention] = meant.pop()
    return {mention: name for mention, name in spelling.items() if name != mention.name}


def near_misses(mentions: Sequence[Mention]) -> dict[Mention, str]:
    """The mentions that make a third side, or the like, out of what may be a slip, each with the name it is near."""
    introducing = [(mention, mention.role.kind) for mention in mentions if isinstance(mention.role, Introduces)]
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for mention, kind in introducing:
        uses[kind][mention.name] += 1

    @cache
    def meant(kind: str, name: str) -> str | None:
        as_common = (other for other, count in uses[kind].most_common() if count >= uses[kind][name])
        return next((other for other in as_common if is_near_miss(name, other)), None)

    doubtful = ((mention, kind) for mention, kind in introducing if len(uses[kind]) > 2 and not mention.is_fixed)
    return {mention: other for mention, kind in doubtful if (other := meant(kind, mention.name))}


def questions(mentions: Sequence[Mention]) -> Iterator[Fault]:
    """About the near misses, and about two things in one table that have the same name but for its spelling."""
    for mention, meant in near_misses(mentions).items():
        assert isinstance(mention.role, Introduces)
        yield Fault(f'"{mention.name}" makes a new {mention.role.kind}; did you mean "{meant}"?', mention.field)
    first: dict[tuple[FieldPath, str], str] = {}
    for field, name, role, _ in mentions:
        if isinstance(role, Defines) and (twin := first.setdefault((field[:-1], folded(name)), name)) != name:
            yield Fault(f'is another {role.kind} than "{twin}"; did you mean them to be one?', field)


def respell(data: dict[str, Any], model: BaseModel, spellings: Mapping[Mention, str]) -> None:
    """Change the data that the model was made from. What came from another file is overridden in the data."""
    unwritten = {mention: name for mention, name in spellings.items() if not _place(mention, data)}
    for field in dict.fromkeys(_field_holding(mention) for mention in unwritten):
        assign(data, field, as_written(_value_at(model, field)))
    # The innermost come first, while the keys that lead to them stand.
    for mention in sorted(spellings, key=lambda mention: (-len(mention.field), mention.is_key)):
        if not (place := _place(mention, data)):
            continue
        holder, key, name = *place, spellings[mention]
        if not mention.is_key:
            holder[key] = name
        elif name in holder:
            raise BadInput(Fault(f'is the same name as "{name}", which is given too', mention.field))
        else:
            entries = [(name if other == key else other, value) for other, value in holder.items()]
            holder.clear()
            holder.update(entries)


def _agreed(alike: Sequence[Mention]) -> Iterator[tuple[Mention, str]]:
    """A table's name wins, and otherwise the commonest spelling."""
    fixed = [mention.name for mention in alike if mention.is_fixed]
    usual = fixed[0] if fixed else Counter(tidy(mention.name) for mention in alike).most_common(1)[0][0]
    return ((mention, mention.name if mention.name in fixed or not usual else usual) for mention in alike)


def nearest(mention: Mention, others: Sequence[Mention]) -> list[Mention]:
    """A ship's orders mean its own weapon before another ship's."""
    shared = [sum(takewhile(bool, map(eq, mention.field, other.field))) for other in others]
    most = max(shared, default=0)
    return [other for other, length in zip(others, shared, strict=True) if length == most]


def _place(mention: Mention, data: Any) -> tuple[Any, str | int] | None:
    """The table or list in which a mention is written, and its key there."""
    path = written_path(mention.field, data)
    for key in path[:-1]:
        data = data[key]
    is_there = path and mention.name == (path[-1] if mention.is_key else data[path[-1]])
    return (data, path[-1]) if is_there else None


def _field_holding(mention: Mention) -> FieldPath:
    return mention.field[:-1] if mention.is_key or isinstance(mention.field[-1], int) else mention.field


def _value_at(value: Any, field: FieldPath) -> Any:
    for key in field:
        value = getattr(value, str(key)) if isinstance(value, BaseModel) else value[key]
    return value


def _mentions(value: Any, annotation: Any, field: FieldPath, is_key: bool = False) -> Iterator[Mention]:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        roles = (part for part in parts if isinstance(part, Introduces | RefersTo) and isinstance(value, str))
        yield from (Mention(field, value, role, is_key) for role in roles)
        yield from _mentions(value, parts[0], field, is_key)
    elif origin in (Union, UnionType):
        for part in parts:
            yield from _mentions(value, part, field, is_key)
    elif origin is dict and isinstance(value, dict):
        for key, item in value.items():
            yield from _mentions(key, parts[0], (*field, key), is_key=True)
            yield from _mentions(item, parts[1], (*field, key))
    elif origin in (list, tuple) and isinstance(value, list | tuple):
        for place, item in enumerate(value):
            yield from _mentions(item, parts[0], (*field, place))
    elif isinstance(annotation, type) and isinstance(value, BaseModel):
        for name, key, inner in _naming_fields(type(value)):
            if item := getattr(value, name):
                yield from _mentions(item, inner, (*field, key))


@cache
def _naming_fields(model: type[BaseModel]) -> list[tuple[str, str, Any]]:
    """Each field that may hold a marked name, with its key in a file and its annotation."""
    fields = ((name, field.alias or name, field.rebuild_annotation()) for name, field in model.model_fields.items())
    return [(name, key, annotation) for name, key, annotation in fields if _may_name(annotation)]


def _may_name(annotation: Any) -> bool:
    is_model = isinstance(annotation, type) and issubclass(annotation, BaseModel)
    return is_model or isinstance(annotation, Introduces | RefersTo) or any(map(_may_name, get_args(annotation)))
