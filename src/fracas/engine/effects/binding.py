"""Checks a scenario's effects against its rule set, and puts them in force in its battle."""

import re
from collections.abc import Iterator, Mapping
from random import Random
from typing import Any, TypeVar

from fracas.engine.catalogue import ROLL_CHANGES, Catalogue
from fracas.engine.dice import Roll
from fracas.engine.effects.battle import put_under_effects
from fracas.engine.effects.carriers import Effects, Held
from fracas.engine.effects.conditions import Conditions, InCondition
from fracas.engine.effects.fields import Definitions, Effect, HasStatuses, HasTraits
from fracas.engine.effects.in_force import ROUND, BySubject, InForce, Subject
from fracas.engine.effects.library import library_of
from fracas.engine.effects.rolls import Named
from fracas.engine.expressions import BadExpression
from fracas.engine.referee import Sampler
from fracas.engine.ruleset import Battle, RuleSet
from fracas.engine.scenario import Context
from fracas.engine.schema import as_written
from fracas.engine.state import State, tallies_read_by
from fracas.errors import FieldPath, dotted, unknown
from fracas.names import meant, respelt

T = TypeVar("T")

_REHEARSALS = 10
_NOUNS = {"roll": "roll", "stat": "statistic", "forbid": "action", "on": "event", "cost": "cost", "inflicts": "harm"}


class _Rehearsal(Sampler):
    cited: frozenset[str] = frozenset()

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        self.cited |= {rule}
        return super().roll(roll, rule, seat, what, **fields)


def _no_such_roll(name: str, catalogue: Catalogue) -> str:
    """Ids that look alike are seldom what was meant, so it suggests rolls by what they are."""
    rolls, rule = catalogue.hooks["roll"], respelt(name, catalogue.entries)
    cause = f"{rule} has no roll that an effect can change" if rule in catalogue.entries else f'unknown roll "{name}"'
    said = [word for word in re.findall(r"[\w-]+", name.casefold()) if len(word) > 3]
    likely = [each for each, hook in rolls.items() if any(word in f"{each} {hook.text}".casefold() for word in said)]
    offered = ", ".join(f'"{each}" ({rolls[each].text})' for each in (rolls if len(rolls) < 4 else likely[:3]))
    return f"{cause}; did you mean {offered}?" if offered else f"{cause}; `fracas rules RULESET` lists the rolls"


class Binder:
    def __init__(self, ruleset: RuleSet[Any], written: Definitions, context: Context) -> None:
        self._ruleset, self._context, self._written = ruleset, context, written
        library, self._declared = library_of(ruleset.package), ruleset.catalogue.hooks
        self._defined = {"traits": library.traits | written.traits, "statuses": library.statuses | written.statuses}
        self._effects: list[Named] = []
        self.in_force = in_force = InForce(self._declared, Effects((), "", None, HasTraits()))
        for table in self._defined:
            for name in getattr(written, table):
                self._bring_in(table, name, ())
        rules = enumerate(written.house_rules)
        in_force.house_rules = self._sorted([Named(rule.name, rule, ("house_rules", place)) for place, rule in rules])

    def _as_written(self) -> dict[str, Any]:
        """With what is borrowed from the rule set's library, so that a saved game holds its own copy."""
        used = {
            table: {name: known[name] for name in getattr(self.in_force, table)}
            for table, known in self._defined.items()
        }
        return {
            key: as_written(value)
            for key, value in (used | {"house_rules": self._written.house_rules}).items()
            if value
        }

    def _known(
        self, field: FieldPath, kind: str, name: str, names: Mapping[str, object] | tuple[str, ...]
    ) -> str | None:
        name = respelt(name, names)
        return name if self._context.known(field, kind, name, names) else None

    def _bring_in(self, table: str, written: str, field: FieldPath) -> str | None:
        name = self._known(field, "trait" if table == "traits" else "status", written, self._defined[table])
        if name and name not in (known := getattr(self.in_force, table)):
            known[name] = {}
            effects = enumerate(self._defined[table][name].effects)
            known[name] = self._sorted(
                [Named(name, effect, (table, name, "effects", place)) for place, effect in effects]
            )
        return name

    def _sorted(self, effects: list[Named]) -> BySubject:
        by_subject: dict[Subject, tuple[Named, ...]] = {}
        for named in effects:
            if (kind := named.effect.kind) != "wins" and (subject := self._subject(kind, named)):
                named = named._replace(effect=self._respelt(named))
                self._check(kind, subject, named)
                by_subject[kind, subject] = (*by_subject.get((kind, subject), ()), named)
            self._effects.append(named)
        self.in_force.subjects.update(by_subject)
        return by_subject

    def _subject(self, kind: str, named: Named) -> str | None:
        name, field, declared = getattr(named.effect, kind), (*named.field, kind), self._declared[kind]
        if kind == "roll" and not declared:
            return self._known(field, "rule", name, self._ruleset.catalogue.entries)
        if not declared:
            self._context.fault(field, f"this rule set has no {_NOUNS[kind]} for an effect to name")
        elif respelt(name, declared) in declared:
            return respelt(name, declared)
        elif labelled := [each for each in declared if respelt(name, [each.split()[0]]) == each.split()[0]]:
            self._context.fault(field, f"{name} cites several rolls; choose from {', '.join(labelled)}")
        elif kind == "roll":
            self._context.fault(field, _no_such_roll(name, self._ruleset.catalogue))
        else:
            self._context.fault(field, unknown(_NOUNS[kind], name, declared))
        return None

    def _respelt(self, named: Named) -> Effect:
        effect, changes = named.effect, dict[str, object]()
        for key in "status", "removes":
            if status := getattr(effect, key):
                changes[key] = self._bring_in("statuses", status, (*named.field, key))
        for key in "cost", "inflicts":
            amounts = getattr(effect, key).items()
            changes[key] = {
                self._known((*named.field, key), _NOUNS[key], name, self._declared[key]): n for name, n in amounts
            }
        return effect.model_copy(update=changes)

    def _check(self, kind: str, subject: str, named: Named) -> None:
        effect, hook, fault = named.effect, self._declared[kind].get(subject), self._context.fault
        if not hook:
            return
        for key in (key for key in ROLL_CHANGES if kind == "roll" and key in effect.given and key not in hook.takes):
            fault((*named.field, key), f"cannot apply to that roll, which takes {', '.join(hook.takes)}", hook.rule)
        if kind == "roll" and effect.set is not None and not 1 <= effect.set <= (effect.sides or hook.sides):
            fault((*named.field, "set"), f"is no face of a d{effect.sides or hook.sides}", hook.rule)
        if effect.cost and not hook.takes_cost:
            fault((*named.field, "cost"), "cannot be paid for that roll", hook.rule)
        if (effect.sides or 0) > hook.most_sides:
            fault((*named.field, "sides"), f"should be at most {hook.most_sides} for that roll", hook.rule)
        if kind == "roll" and not effect.sides and max(effect.reroll, default=1) > hook.sides:
            self._context.warn((*named.field, "reroll"), f"names a face that a d{hook.sides} does not have", hook.rule)
        if kind in ("stat", "forbid") and effect.against and not hook.has_target:
            fault((*named.field, "against"), f"cannot apply to {subject}, which is aimed at nobody", hook.rule)
        if hook.is_fixed and (effect.when or named.field[0] == "statuses"):
            fault(
                named.field, f"{subject} is fixed for the whole battle, so it takes no condition or status", hook.rule
            )

    def adopt(self, effects: Effects, state: State) -> None:
        """Give a carrier its traits, and its parts."""
        path, spec, name = effects.path, effects.spec, effects.dotted
        traits = (self._bring_in("traits", trait, (*path, "traits", place)) for place, trait in enumerate(spec.traits))
        effects.in_force, effects.traits = self.in_force, tuple(dict.fromkeys(filter(None, traits)))
        if isinstance(spec, HasStatuses):
            held = {self._bring_in("statuses", each.name, (*path, "statuses")): each.rounds for each in spec.statuses}
            effects.statuses = state.part(
                f"{name}.statuses", tuple(sorted(Held(key, held[key]) for key in held if key))
            )
        effects.used = state.part(f"{name}.effects_used", ())

    def bind(self, battle: Battle) -> None:
        in_force, state = self.in_force, battle.state
        in_force.hooks, in_force.sides = battle.effect_hooks, {seat: battle.side_of(seat) for seat in battle.seats}
        in_force.carriers = {carrier.effects: carrier for carrier in in_force.hooks.carriers()}
        in_force.house.used, in_force.loops = state.part("house_rules.used", ()), state.part("house_rules.loops", ())
        if ROUND in self._declared["on"]:
            in_force.round = state.part("house_rules.round", 1)
        self._check_against_battle()
        effects = [named.effect for named in self._effects]
        in_force.wins = [(respelt(rule.wins, battle.seats), rule) for rule in self._written.house_rules if rule.wins]
        in_force.decided = state.part("house_rules.decided", None) if in_force.wins else None
        in_force.each_round = tuple(dotted(named.field) for named in self._effects if named.effect.per == "round")
        in_force.held_subjects = {subject for status in in_force.statuses.values() for subject in status}
        placed = (trait for each in in_force.carriers if each.is_place for trait in each.traits)
        in_force.placed_subjects = {subject for trait in placed for subject in in_force.traits[trait]}
        if any(each.is_place and each.is_piece for each in in_force.carriers):
            in_force.placed_subjects |= in_force.held_subjects
        self._drop_idle_parts(any(effect.uses for effect in effects))
        self._check_pools()
        changing = [*self._compile_conditions(battle), *(each.holder for each in in_force.carriers if each.holder)]
        limited = any(effect.uses or effect.cost or effect.optional or effect.on for effect in effects)
        in_force.reads_parts = bool(changing or limited or in_force.statuses or in_force.placed_subjects)
        in_force.reads_facts = bool(changing)
        for fact in changing:
            state.read_by_rules |= tallies_read_by(lambda p, fact=fact: fact(InCondition(p)))  # type: ignore[misc]
        in_force.written = self._as_written()
        self._context.stop_if_faulty()
        put_under_effects(battle, in_force)
        if not self._declared["roll"]:
            self._rehearse(battle)

    def _rehearse(self, battle: Battle) -> None:
        """Where a rule set declares no rolls, only rolling them shows whether they can take an effect."""
        cited: set[str] = set()
        for seed in range(_REHEARSALS):
            battle.fight(table := _Rehearsal(battle, Random(seed)))
            cited |= table.cited
        for _, effect, field in self._effects:
            if effect.roll and not meant(effect.roll, cited):
                cause = f"no roll cited this rule in {_REHEARSALS} trial battles, so the effect may do nothing"
                self._context.warn((*field, "roll"), cause)

    def _check_against_battle(self) -> None:
        for _, effect, field in self._effects:
            for key in "seat", "wins":
                if name := getattr(effect, key, None):
                    self._known((*field, key), "side", name, tuple(dict.fromkeys(self.in_force.sides.values())))
            if effect.against and not self.in_force.carriers:
                self._context.fault((*field, "against"), "this rule set does not tell effects whom a roll is against")
            if not self.in_force.round and (effect.per == "round" or effect.rounds):
                self._context.fault(field, "this rule set does not tell effects of its rounds")

    def _drop_idle_parts(self, counts_uses: bool) -> None:
        for effects in self.in_force.house, *self.in_force.carriers:
            effects.statuses = effects.statuses if self.in_force.statuses else None
            effects.used = effects.used if counts_uses else None

    def _check_pools(self) -> None:
        """Against the worst case: one piece under every effect on a roll at once."""
        more: dict[str, int] = {}
        for _, effect, field in self._effects:
            rolls = self._declared["roll"]
            if effect.roll and (hook := rolls.get(name := respelt(effect.roll, rolls))):
                more[name] = more.get(name, 0) + (dice := max(0, effect.dice + effect.add * hook.is_pool))
                if dice and more[name] > hook.most_added:
                    cause = f"effects may add at most {hook.most_added} dice to that roll in all, not {more[name]}"
                    self._context.fault((*field, "dice" if effect.dice else "add"), cause, hook.rule)

    def _compile_conditions(self, battle: Battle) -> Iterator[Any]:
        """Gives whatever they read that changes in a battle."""
        self.in_force.conditions = conditions = Conditions(battle, self.in_force.round, self._declared["reading"])
        for _, effect, field in self._effects:
            try:
                if effect.when:
                    traits, statuses = self._defined.values()
                    compiled = conditions.compile(effect.when, traits, statuses, of_nobody=effect.kind == "wins")
                    yield from conditions.parts_read_by(compiled)
            except BadExpression as error:
                self._context.fault((*field, "when"), str(error))
