"""Reads a unit's orders, refusing those that the rules forbid from the start."""

import re
from dataclasses import dataclass
from functools import cached_property

from fracas.engine import Context
from fracas.engine.schema import MAX_ROUNDS
from fracas.errors import FieldPath, unknown
from fracas.names import respelt
from fracas.rulesets.degree_skirmish.rules.actions import ROLLED, Action, Verb, parse
from fracas.rulesets.degree_skirmish.rules.maps import Map
from fracas.rulesets.degree_skirmish.rules.state import HeldAction, Orders
from fracas.rulesets.degree_skirmish.rules.terms import POINTS_PER_AP, Flavor
from fracas.rulesets.degree_skirmish.scenario.fields import Scenario, Terrain, UnitSpec

EACH_ROUND = "each"
_FREE = Verb.ABORT, Verb.END, Verb.SURRENDER

#: A cause, and its rule.
_Objection = tuple[str, str] | None


@dataclass(frozen=True)
class OrderReader:
    scenario: Scenario
    space: Map
    name: str
    context: Context

    @property
    def _unit(self) -> UnitSpec:
        return self.scenario.units[self.name]

    @property
    def _weapons(self) -> list[str]:
        return [*(["attack"] if self._unit.attack is not None else []), *self._unit.weapons]

    def by_round(self) -> dict[int, Orders]:
        lists: dict[int, Orders] = {}
        for key in self._unit.orders:
            if re.fullmatch(r"[1-9]\d{0,3}", key) and int(key) <= MAX_ROUNDS:
                lists[int(key)] = self._list(key)
            elif key != self._standing_key:
                cause = f'orders are listed under a round from 1 to {MAX_ROUNDS:,} or "{EACH_ROUND}", not "{key[:40]}"'
                self.context.fault(("units", self.name, "orders", key), cause)
        return lists

    @cached_property
    def _standing_key(self) -> str | None:
        return next((key for key in self._unit.orders if key.strip().lower() == EACH_ROUND), None)

    def standing(self) -> Orders | None:
        return None if self._standing_key is None else self._list(self._standing_key)

    def held(self) -> HeldAction | None:
        action = self._resumed("held", self._unit.resume.held)
        return HeldAction(action, self._unit.resume.owed) if action else None

    def chosen(self) -> Action | None:
        return self._resumed("chosen", self._unit.resume.chosen)

    def _resumed(self, key: str, text: str | None) -> Action | None:
        field = ("units", self.name, "resume", key)
        action = None if text is None else self._read(text, field)
        if action and (action.verb in _FREE or (key == "chosen" and action.verb not in ROLLED)):
            self.context.fault(field, f'"{action.verb}" cannot be left half done', "DS-7")
        return action

    def _list(self, key: str) -> Orders:
        actions = []
        for place, text in enumerate(self._unit.orders[key]):
            field = ("units", self.name, "orders", key, place)
            if action := self._read(text, field):
                actions.append(action)
                if action.verb is Verb.ABORT and place:
                    self.context.fault(field, '"abort" must come first in its list', "DS-7")
        return tuple(actions)

    def _read(self, text: str, field: FieldPath) -> Action | None:
        try:
            action = parse(text, self.space)
        except ValueError as error:
            self.context.fault(field, str(error), "DS-3")
            return None
        if action.verb in (Verb.ATTACK, Verb.BOARD):
            action = action._replace(
                target=respelt(action.target, self.scenario.units), weapon=respelt(action.weapon, self._weapons)
            )
        if objection := self._to_target(action) or self._to_verb(action) or self._to_cost(action):
            self.context.fault(field, *objection)
            return None
        return action

    def _to_target(self, action: Action) -> _Objection:
        if action.verb not in (Verb.ATTACK, Verb.BOARD):
            return None
        if not (target := self.scenario.units.get(action.target)):
            return unknown("unit", action.target, self.scenario.units), "DS-3"
        friendly = target.side == self._unit.side
        if action.verb is Verb.BOARD:
            fit = friendly and target.systems is not None and action.target != self.name
            return None if fit else (f"cannot board {action.target}, which is no friendly vehicle", "DS-R20")
        if friendly:
            return f"cannot attack {action.target}, who is on the same side", "DS-R10"
        if not (weapons := self._weapons):
            return f"{self.name} has no weapon to attack with", "DS-3"
        return (unknown("weapon", action.weapon, weapons), "DS-3") if action.weapon not in ("", *weapons) else None

    def _to_verb(self, action: Action) -> _Objection:
        options = self.scenario.options
        if action.verb is Verb.SEARCH and self.scenario.field.terrain is not Terrain.RANDOM:
            return 'there is nothing to search for without terrain = "random"', "DS-37"
        if action.verb is Verb.WITHDRAW and not options.withdrawal:
            return "nobody may withdraw without withdrawal = true under [options]", "DS-R23"
        if action.verb is Verb.SURRENDER and not options.surrender:
            return "nobody may surrender without surrender = true under [options]", "DS-R24"
        return None

    def _to_cost(self, action: Action) -> _Objection:
        unit, flavor = self._unit, action.flavor
        propelled = flavor is Flavor.MOVEMENT and unit.most_propulsion >= POINTS_PER_AP
        may_be_given = bool(self.context.binder)  # by a trait or a house rule
        if action.verb in _FREE or unit.aps.vanilla or getattr(unit.aps, flavor) or propelled or may_be_given:
            return None
        return f'{self.name} has no vanilla or {flavor} AP, so it can never pay for "{action.verb}"', "DS-8"
