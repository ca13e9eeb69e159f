"""Any rule set's battle, under a scenario's effects."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from random import Random
from typing import Any

from fracas.engine.asks import Ask, Doctrine
from fracas.engine.blocks import Block, Note, Sheet
from fracas.engine.effects import triggers
from fracas.engine.effects.carriers import Act, Effects
from fracas.engine.effects.in_force import InForce
from fracas.engine.effects.table import Affected, UseEffect
from fracas.engine.ruleset import Battle, Fact
from fracas.engine.state import Position
from fracas.engine.table import Board
from fracas.engine.wording import counted

_ALWAYS_USES = Doctrine()
_ALWAYS_USES.always(UseEffect, True)


class UnderEffects(Battle):
    """Mixed in ahead of the rule set's own class, whose every other member stays as it is."""

    in_force: InForce

    def fight(self, t: Board) -> None:
        super().fight(table := Affected(t, self.in_force, Act()))  # type: ignore[safe-super]
        triggers.decide(table)

    def doctrine_for(self, ask: Ask[Any]) -> Doctrine:
        return _ALWAYS_USES if isinstance(ask, UseEffect) else super().doctrine_for(ask)

    def facts(self) -> Mapping[str, Fact]:
        facts = dict(super().facts())  # type: ignore[safe-super]
        if decided := self.in_force.decided:
            usual = facts["winner"]
            # The usual winner is read even so, since a fact must read its tallies at every ending.
            facts["winner"] = lambda p: (p[decided] or (usual(p),))[0]
        return facts | {name: partial(_holds, *held) for name, held in self._status_facts().items()}

    def _status_facts(self) -> dict[str, tuple[Effects, str]]:
        parts = ((effects, effects.statuses) for effects in self.in_force.carriers if effects.statuses)
        return {
            f"{part.name}.{status}": (effects, status) for effects, part in parts for status in self.in_force.statuses
        }

    def known_facts(self, p: Position, seat: str) -> Iterable[str]:
        statuses = self._status_facts()
        known = [name for name in super().known_facts(p, seat) if name not in statuses]
        return known + [name for name, held in statuses.items() if self._is_shown(p, *held, seat)]

    def _is_shown(self, p: Position, effects: Effects, status: str, seat: str) -> bool:
        """Where traits are secret, even to list a status that is not held would tell that something can give it."""
        audience = self.effect_hooks.audience(p, self.in_force.carriers[effects])
        return audience.seats is None or (audience.includes(seat) and _holds(effects, status, p))

    def _is_known(self, p: Position, effects: Effects, seat: str | None) -> bool:
        return self.effect_hooks.audience(p, self.in_force.carriers[effects]).includes(seat)

    def view(self, p: Position, seat: str | None) -> Sequence[Block]:
        names = (named.name for effects in self.in_force.house_rules.values() for named in effects)
        house = dict.fromkeys([*names, *(rule.name for _, rule in self.in_force.wins)])
        rows = [("Everybody", ", ".join(house), "")] * bool(house)
        for effects in self.in_force.carriers:
            held = (status + (f" ({counted(rounds, 'round')})" if rounds else "") for status, rounds in effects.held(p))
            if any(cells := (", ".join(effects.traits), ", ".join(held))) and self._is_known(p, effects, seat):
                rows.append((effects.name, *cells))
        sheets = [Sheet("Traits and house rules", ("Who", "Traits and rules", "Statuses"), tuple(rows))] * bool(rows)
        return [*super().view(p, seat), *sheets]  # type: ignore[safe-super]

    def survivors(self, p: Position) -> dict[str, Any]:
        return self.in_force.written | super().survivors(p)

    def imagine(self, p: Position, seat: str, random: Random) -> dict[str, Any] | None:
        return None if (data := super().imagine(p, seat, random)) is None else data | self.in_force.written

    def summary(self, p: Position, seat: str | None) -> Sequence[Block]:
        if self.in_force.decided and (verdict := p[self.in_force.decided]):
            return [Note('{} wins, by the house rule "{}".'.format(*verdict)), *self.view(p, seat)]
        return super().summary(p, seat)


def _holds(effects: Effects, status: str, p: Position) -> bool:
    return status in dict(effects.held(p))


@cache
def _mixed(kind: type[Battle]) -> type[Battle]:
    return type(kind.__name__, (UnderEffects, kind), {})


def put_under_effects(battle: Battle, in_force: InForce) -> None:
    battle.__class__ = _mixed(type(battle))
    vars(battle)["in_force"] = in_force
