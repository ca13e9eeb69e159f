"""What an effect's `when` may read: `round`, the facts, and the keys of `me`, the `other` and what it is `using`."""

from collections.abc import Callable, Collection, Mapping
from enum import Enum
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from fracas.engine.catalogue import Hook
from fracas.engine.effects.carriers import Act, Carrier, Effects
from fracas.engine.expressions import BadExpression, Expression, condition
from fracas.engine.ruleset import Battle, Fact
from fracas.engine.state import Part, Position
from fracas.engine.wording import words

T = TypeVar("T")

_ROLES = "me", "other", "using"
_READABLE = int, float, Fraction, str, Enum


class Roles(NamedTuple):
    me: Carrier | None
    other: Carrier | None
    act: Act

    @property
    def carriers(self) -> dict[str, tuple[Carrier | None, ...]]:
        return {"me": (self.me,), "other": (self.other,), "using": self.act.using}


class InCondition:
    """A position as a condition reads it. Other conditions count as false there, so that none waits on itself."""

    def __init__(self, p: Position) -> None:
        self._p = p

    def __getitem__(self, part: Part[T], /) -> T:
        return self._p[part]


class Conditions:
    def __init__(self, battle: Battle, round: Part[int] | None, readings: Mapping[str, Hook]) -> None:
        self._battle, self._readings = battle, readings
        self._general: dict[str, Callable[[Position], object]] = dict(battle.facts())
        if round:
            self._general["round"] = lambda p: p[round]
        self._relations = battle.effect_hooks.relations()
        self._known: dict[Effects, dict[str, Any]] = {}
        self._compiled: dict[str, Expression] = {}

    def _of(self, carrier: Carrier) -> dict[str, Any]:
        """Values, and functions of a position."""
        effects = carrier.effects
        if effects not in self._known:
            written = {key: value for key, value in effects.spec if isinstance(value, _READABLE)}
            path = effects.dotted + "."
            facts = {name.removeprefix(path): fact for name, fact in self._general.items() if name.startswith(path)}
            own = {"name": effects.name, "side": effects.holder or effects.side or "", "traits": effects.traits}
            statuses = {
                "statuses": (lambda p: tuple(held.status for held in effects.held(p))) if effects.statuses else ()
            }
            self._known[effects] = written | facts | own | statuses | dict(self._battle.effect_hooks.readings(carrier))
        return self._known[effects]

    @cached_property
    def _of_any(self) -> dict[str, list[Any]]:
        found: dict[str, list[Any]] = {}
        for carrier in self._battle.effect_hooks.carriers():
            for key, known in self._of(carrier).items():
                found.setdefault(key, []).append(known)
        return found

    @property
    def keys(self) -> list[str]:
        """What may follow `me.` and its kin."""
        return [key for key in self._of_any if key.count(".") < 2]

    @cached_property
    def _at_start(self) -> dict[str, list[object]]:
        """Every name, with its value for each carrier that has one."""
        start = InCondition(self._battle.state.start())
        of_any = {key: [each(start) if callable(each) else each for each in own] for key, own in self._of_any.items()}
        by_role = {f"{role}.{key}": values for role in _ROLES for key, values in of_any.items()}
        readings = {name: [hook.words[0] if hook.words else hook.sample] for name, hook in self._readings.items()}
        return {name: [fact(start)] for name, fact in self._general.items()} | by_role | readings

    @cached_property
    def _samples(self) -> dict[str, object]:
        return {name: _plain(values[0]) for name, values in self._at_start.items()}

    @cached_property
    def _words(self) -> dict[str, Collection[str]]:
        """All that a name can be, where that is known, so that a misspelt word is caught."""
        kinds = {name: dict.fromkeys(map(type, values)) for name, values in self._at_start.items()}
        keywords = {
            name: [words(member) for kind in own if issubclass(kind, Enum) for member in kind]
            for name, own in kinds.items()
            if all(issubclass(kind, Enum) for kind in own)
        }
        readings = {name: hook.words for name, hook in self._readings.items()}
        return {**keywords, **readings, "winner": (*self._battle.seats, "none")}

    def compile(self, text: str, traits: Collection[str], statuses: Collection[str], *, of_nobody: bool) -> Expression:
        """Raises `BadExpression`. A condition `of_nobody` is read for the whole battle, when no piece is acting."""
        names = [each.effects.name for each in self._battle.effect_hooks.carriers()]
        known = {"side": self._battle.seats, "traits": traits, "statuses": statuses, "name": names}
        by_role = {f"{role}.{key}": own for role in _ROLES for key, own in known.items()}
        self._compiled[text] = compiled = condition(text, self._samples, self._words | by_role)
        if of_nobody and (stray := next((name for name in compiled.names if name not in self._general), None)):
            raise BadExpression(f'a way to win is no piece\'s own, so it reads facts and the round, not "{stray}"')
        return compiled

    def parts_read_by(self, expression: Expression) -> list[Fact]:
        """Whatever it may read that changes in a battle."""
        found: list[Any] = []
        for name in expression.names:
            role, _, key = name.partition(".")
            found += self._of_any.get(key, ()) if role in _ROLES else [self._general.get(name)]
            found += [_changes_in_battle] * (name in self._relations)
        return list(filter(callable, found))

    def is_known(self, p: Position, text: str, roles: Roles, seat: str) -> bool:
        """Whether a seat may know all that a condition reads."""
        battle, carriers, facts = self._battle, roles.carriers, set[str]()
        for name in self._compiled[text].names:
            role, _, key = name.partition(".")
            if name in self._general and name != "round":
                facts.add(name)
            for each in filter(None, carriers.get(role, ()) if key not in ("name", "side") else ()):
                if (fact := f"{each.effects.dotted}.{key}") in self._general:
                    facts.add(fact)
                elif not battle.effect_hooks.audience(p, each).includes(seat):
                    return False
        return not facts or facts <= set(battle.known_facts(p, seat))

    def holds(self, p: Position, text: str, roles: Roles) -> bool:
        if isinstance(p, InCondition):
            return False
        inner, readings = InCondition(p), dict(roles.act.readings)
        carriers = roles.carriers

        def read(name: str) -> object:
            role, _, key = name.partition(".")
            found: object
            if name in self._relations:
                found = self._relations[name](inner, roles.me, roles.other) if roles.me and roles.other else None
            elif name in self._general or role not in carriers:
                found = self._general.get(name, readings.get(name))
            else:
                found = next((self._of(each)[key] for each in carriers[role] if each and key in self._of(each)), None)
            value = found(inner) if callable(found) else found
            # What is not there, such as a target, is 0, false or no word at all.
            return type(self._samples[name])() if value is None else _plain(value)

        return bool(self._compiled[text].value(read))


def _changes_in_battle(p: Position) -> bool:
    """Stands for a relation, which cannot be read without its two pieces."""
    return True


def _plain(value: object) -> object:
    return words(value) if isinstance(value, Enum) else float(value) if isinstance(value, Fraction) else value
