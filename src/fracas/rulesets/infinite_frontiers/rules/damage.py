"""From a hit to lost attributes."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from fracas.engine import (
    NO_ORDER,
    Ask,
    Board,
    Modifier,
    NoOrder,
    Position,
    Table,
    Teller,
    counted,
    narration,
    rule,
    step,
)
from fracas.rulesets.infinite_frontiers.rules.pools import BASE, summed
from fracas.rulesets.infinite_frontiers.rules.state import Attributes, Readings, Shock, Unit, UnitState, Weapon
from fracas.rulesets.infinite_frontiers.rules.terms import Defeat, Soak
from fracas.rulesets.infinite_frontiers.scenario.fields import Options

USUAL_SOAK = (Soak.MIND, Soak.SPIRIT, Soak.BODY)
_NOTHING_LEFT = Attributes(0, 0, 0)


class Blow(NamedTuple):
    """One hit, as it meets one target."""

    damage: int
    armor: int
    apen: int = 0
    #: What effects have added to each of those.
    changes: tuple[tuple[str, Modifier], ...] = ()

    @property
    def armor_left(self) -> int:
        """IF-42"""
        return max(0, self.armor - self.apen)

    @property
    def wounds(self) -> int:
        """IF-29, IF-41: flat damage, less armor."""
        return max(0, self.damage - self.armor_left)


@lru_cache(maxsize=1 << 12)
def plain_wounds(weapon: Weapon, target: Unit) -> int:
    """Of one hit, where there are no effects."""
    return Blow(weapon.damage, target.armor, weapon.apen).wounds


def blow_of(p: Position, attacker: Unit, weapon: Weapon, target: Unit, readings: Readings = ()) -> Blow:
    if not attacker.has_effects:
        return Blow(weapon.damage, target.armor, weapon.apen)
    damage = attacker.effects.changes(p, "damage", weapon.damage, target, weapon, **dict(readings))
    armor = target.effects.changes(p, "armor", target.armor, attacker, None, **dict(readings))
    apen = attacker.effects.changes(p, "apen", weapon.apen, target, weapon, **dict(readings))
    stats = ("damage", weapon.damage, damage), ("armor", target.armor, armor), ("APen", weapon.apen, apen)
    damage_now, armor_now, apen_now = (summed(Modifier(base, BASE), *changes).total for _, base, changes in stats)
    return Blow(damage_now, armor_now, apen_now, tuple((name, each) for name, _, changes in stats for each in changes))


def is_defeated(attributes: Attributes, options: Options) -> bool:
    """IF-R14"""
    return (min(attributes) if options.defeat is Defeat.ANY else attributes.hp) <= 0


def damage_to_defeat(attributes: Attributes, options: Options) -> int:
    return attributes.hp - 2 if options.defeat is Defeat.ANY else attributes.hp


@step("IF-41")
def take_hits(t: Board, target: Unit, hits: int, attacker: Unit, weapon: Weapon, readings: Readings) -> None:
    lost, defeated = suffer(t, target, hits, blow_of(t, attacker, weapon, target, readings))
    for score in attacker.score, weapon.score:
        t.add(score.damage_dealt, lost)
        t.add(score.kills, int(defeated))


@narration
def _tell_blow(t: Teller, target: Unit, hits: int, blow: Blow) -> None:
    changes = "; ".join(f"{reason}: {amount:+} {stat}" for stat, (amount, reason) in blow.changes)
    t.tell(
        "IF-41",
        "{target} takes {hits} of {flat} against armor {armor}{pierced}: {damage} damage{changes}",
        target=target,
        hits=counted(hits, "hit"),
        flat=blow.damage,
        armor=blow.armor_left,
        pierced=f" ({blow.armor} less APen {blow.apen})" if blow.armor and blow.apen else "",
        damage=hits * blow.wounds,
        changes=changes and f" [{changes}]",
    )


@step("IF-43")
def suffer(t: Board, target: Unit, hits: int, blow: Blow) -> tuple[int, bool]:
    """The hit points that it loses, and whether that defeats it."""
    _tell_blow(t, target, hits, blow)
    damage = hits * blow.wounds
    if not damage:
        return 0, False
    before = t[target.attributes]
    t[target.attributes] = after = _wound(t, target, before, damage)
    lost, shock = before.hp - after.hp, t[target.shock]
    if after.hp:
        t[target.shock] = shock if shock.checked else Shock(shock.lost + lost)
        t.tell("IF-43", "{target} is down to {left}", target=target, left=described(after))
    else:
        t[target.state] = UnitState.DEFEATED
        t.tell("IF-R14", "{target} is defeated", target=target)
    return lost, not after.hp


@rule("IF-43")
def _wound(t: Table, unit: Unit, attributes: Attributes, damage: int) -> Attributes:
    """The defender spreads damage over Mind, Body and Spirit."""
    if damage >= damage_to_defeat(attributes, unit.options):
        return _NOTHING_LEFT
    spare = attributes.less(Attributes(1, 1, 1)) if unit.options.defeat is Defeat.ANY else attributes
    if damage == spare.hp or spare.hp in spare:
        return attributes.less(_soaked(spare, damage, USUAL_SOAK))
    return attributes.less(t.ask(SpreadDamage(unit, attributes, spare, damage)))


class SpreadDamage(Ask[Attributes]):
    rule = "IF-43"
    is_costly = True
    unit: Unit
    attributes: Attributes
    #: What it can lose without being defeated.
    spare: Attributes
    damage: int

    def seat(self) -> str:
        return self.unit.side

    def prompt(self, p: Position) -> str:
        return f"{self.unit.name} has {described(self.attributes)}. Where does it take {self.damage} damage?"

    def soaked(self, soak: Sequence[Soak] = USUAL_SOAK) -> Attributes:
        return _soaked(self.spare, self.damage, tuple(soak))

    def options(self, p: Position) -> Sequence[Attributes]:
        return list(dict.fromkeys((self.soaked(), *_spreads(self.spare, self.damage))))

    def order(self, p: Position) -> Attributes | NoOrder:
        return self.soaked(self.unit.soak) if self.unit.soak else NO_ORDER

    def spell(self, loss: Attributes) -> str:
        return " ".join(f"{name} {points}" for name, points in loss._asdict().items() if points)

    def label(self, p: Position, loss: Attributes) -> str:
        return f"Leave {described(self.attributes.less(loss))}"

    def pieces(self, loss: Attributes) -> tuple[str, ...]:
        return (self.unit.name,)


@lru_cache(maxsize=1 << 12)
def _soaked(spare: Attributes, damage: int, soak: tuple[Soak, ...]) -> Attributes:
    left = spare._asdict()
    for _ in range(damage):
        if Soak.EVEN in soak:
            left[max(USUAL_SOAK, key=left.__getitem__)] -= 1
        else:
            left[next(name for name in (*soak, *USUAL_SOAK) if left[name])] -= 1
    return spare.less(Attributes(**left))


def _spreads(spare: Attributes, damage: int) -> Iterator[Attributes]:
    for body in range(min(damage, spare.body) + 1):
        for spirit in range(min(damage - body, spare.spirit) + 1):
            if (mind := damage - body - spirit) <= spare.mind:
                yield Attributes(mind, body, spirit)


def described(attributes: Attributes) -> str:
    return f"Mind {attributes.mind}, Body {attributes.body}, Spirit {attributes.spirit}"
