"""Section 7.10: damage goes point by point through the front line and the back (DS-R5)."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from fracas.engine import Ask, Board, Position, counted, query, step, words
from fracas.rulesets.degree_skirmish.rules.rolls import one_of
from fracas.rulesets.degree_skirmish.rules.state import Body, Build, Incoming, Setting, Unit, Units
from fracas.rulesets.degree_skirmish.rules.terms import DEFAULT_ARMOR
from fracas.rulesets.degree_skirmish.scenario.options import BackLine, Defend, SystemHits

T = TypeVar("T")


class Hit(NamedTuple):
    damage: int
    penetrates: bool = False


class Wound(NamedTuple):
    """How damage comes at a target and its passengers."""

    setting: Setting
    units: Units
    penetrates: bool
    surprise: bool


class LinePoint(NamedTuple):
    """A kind of point: whose, in which field of its body, and where in that field."""

    owner: int
    field: str
    place: int | None
    name: str


def take_damage(t: Board, wound: Wound, damage: int) -> None:
    """Defensive points and front armor go first, unless it penetrates. What is left is drawn at random (DS-41)."""
    if not wound.penetrates:
        damage = _absorb(t, wound.setting, wound.units[0], damage)
    while damage:
        damage -= _lose_points(t, wound, damage)


@step("DS-41", "DS-43")
def _absorb(t: Board, setting: Setting, unit: Unit, damage: int) -> int:
    """Returns the damage that gets through."""
    if setting.options.defend is Defend.POINTS and (parried := min(damage, t[unit.body].defensive_points)):
        t[unit.body], damage = _less(t[unit.body], "defensive_points", None, parried), damage - parried
    while damage and any((body := t[unit.body]).front_armor):
        kind = _armor_to_lose(t, unit, body, damage)
        lost = min(damage, body.front_armor[kind])
        t[unit.body], damage = _less(body, "front_armor", kind, lost), damage - lost
    return damage


class VictimAsk(Ask[T]):
    """A choice in the middle of an attack."""

    victim: Unit
    incoming: Incoming

    def seat(self) -> str:
        return self.victim.seat

    def pieces(self, answer: T) -> tuple[str, ...]:
        return ()


def ask_victim(t: Board, ask: VictimAsk[T]) -> T:
    """While the choice is open, advice can tell from the victim what is coming."""
    t[ask.victim.incoming] = ask.incoming
    answer = t.ask(ask)
    t[ask.victim.incoming] = None
    return answer


class LoseArmor(VictimAsk[int]):
    """The target picks a type, by its place in the front line. All of it goes before the next."""

    rule = "DS-43"
    question = "{victim} takes {incoming.damage} damage on its front armor. Which type goes first?"

    def options(self, p: Position) -> Sequence[int]:
        return [kind for kind, points in enumerate(p[self.victim.body].front_armor) if points]

    def spell(self, kind: int) -> str:
        return self.victim.build.front_armor[kind]

    def label(self, p: Position, kind: int) -> str:
        return f"{self.spell(kind)} ({counted(p[self.victim.body].front_armor[kind], 'point')})"


def _armor_to_lose(t: Board, unit: Unit, body: Body, damage: int) -> int:
    ask = LoseArmor(unit, Incoming(damage=damage))
    return ask.options(t)[0] if damage >= sum(body.front_armor) else ask_victim(t, ask)


@step("DS-14", "DS-44")
def _lose_points(t: Board, wound: Wound, damage: int) -> int:
    """The next point, or as many as need no die. Returns the damage that this uses up."""
    in_front, points = _line_exposed(t, wound)
    if not points:
        return damage
    target, picks = wound.units[0], wound.setting.options.system_hits is SystemHits.TARGET_PICKS
    # Points of a kind lie together, so these are all alike if the ends are.
    if points[0] == points[-1]:
        _remove_points(t, wound.units[points[0].owner], points[0], lost := min(damage, len(points)))
        return damage if points[0].field == "hp" else lost
    if in_front and picks:
        point = _choose(t, wound, points)
    else:
        rule, line = ("DS-14", "front") if in_front else ("DS-44", "back")
        point = t.roll(one_of(points), rule, target.seat, "A point of {unit}'s {line} line", unit=target, line=line)
        if picks and point.field == "systems":
            point = _choose(t, wound, tuple(other for other in points if other.field == "systems"))
    _remove_points(t, wound.units[point.owner], point, 1)
    return 1


@step("DS-R5")
def _remove_points(t: Board, unit: Unit, point: LinePoint, lost: int) -> None:
    t[unit.body] = _less(t[unit.body], point.field, point.place, lost)


@query
def _line_exposed(p: Position, wound: Wound) -> tuple[bool, tuple[LinePoint, ...]]:
    """Whether the next point comes from the front line, and the points to draw among. Damage stops at the last HP."""
    body = p[wound.units[0].body]
    if not body.hp:
        return False, ()
    if not wound.penetrates and (front := _front_line(wound.units[0].build, body, wound.surprise)):
        return True, front
    return False, _back_line(wound.setting, wound.units, tuple([p[unit.body] for unit in wound.units]))


class LosePoint(VictimAsk[LinePoint]):
    rule = "DS-14"
    question = "Which point does {victim} lose?"
    points: tuple[LinePoint, ...]

    def options(self, p: Position) -> Sequence[LinePoint]:
        return list(dict.fromkeys(self.points))

    def label(self, p: Position, kind: LinePoint) -> str:
        return f"{kind.name} ({self.points.count(kind)} left)"


def _choose(t: Board, wound: Wound, points: tuple[LinePoint, ...]) -> LinePoint:
    return ask_victim(t, LosePoint(wound.units[0], Incoming(damage=1, penetrates=wound.penetrates), points))


@lru_cache(maxsize=1 << 12)
def _front_line(build: Build, body: Body, surprise: bool) -> tuple[LinePoint, ...]:
    """What is left of it behind the armor. Surprise passes by the OPs (DS-40)."""
    ops = [LinePoint(0, "front_ops", None, "a staked OP")] * (0 if surprise else body.front_ops)
    return (*ops, *_systems(build, body, in_back=False))


@lru_cache(maxsize=1 << 12)
def _back_line(setting: Setting, units: Units, bodies: tuple[Body, ...]) -> tuple[LinePoint, ...]:
    """Back armor, back systems and HPs, then each living passenger's HPs and all its armor (DS-12)."""
    build, body = units[0].build, bodies[0]
    points = [*_armor(0, "back_armor", build, body, ""), *_systems(build, body, in_back=True)]
    points += [LinePoint(0, "hp", None, "an HP")] * body.hp
    for owner, (rider, its) in enumerate(zip(units, bodies, strict=True)):
        if owner and its.hp:
            points += [LinePoint(owner, "hp", None, f"an HP of {rider.name}")] * its.hp
            for line in "front_armor", "back_armor":
                points += _armor(owner, line, rider.build, its, f" of {rider.name}")
    if setting.options.back_line is BackLine.HP_LAST:  # DS-45
        points = [point for point in points if point.field != "hp"] or points
    return tuple(points)


def _armor(owner: int, line: str, build: Build, body: Body, whose: str) -> Iterator[LinePoint]:
    for place, (kind, left) in enumerate(zip(getattr(build, line), getattr(body, line), strict=True)):
        yield from [LinePoint(owner, line, place, armor_name(kind, line) + whose)] * left


def armor_name(kind: str, line: str) -> str:
    return ("" if kind == DEFAULT_ARMOR else f"{kind} ") + line.replace("_", " ")


def _systems(build: Build, body: Body, in_back: bool) -> Iterator[LinePoint]:
    for place, (name, left) in enumerate(zip(build.systems, body.systems, strict=True)):
        if (name in build.back_systems) == in_back:
            yield from [LinePoint(0, "systems", place, name)] * left


@lru_cache(maxsize=1 << 12)
def _less(body: Body, field: str, place: int | None, lost: int) -> Body:
    had = getattr(body, field)
    left: Any = had - lost if place is None else (*had[:place], had[place] - lost, *had[place + 1 :])
    return body._replace(**{field: left})


def losses(build: Build, before: Body, after: Body) -> str:
    """`1 front armor and 2 HPs (1 left)`, or nothing."""
    lost = []
    if parried := before.defensive_points - after.defensive_points:
        lost.append(counted(parried, "defensive point"))
    for line in "front_armor", "back_armor":
        kinds = zip(getattr(build, line), getattr(before, line), getattr(after, line), strict=True)
        lost += [f"{had - left} {armor_name(kind, line)}" for kind, had, left in kinds if had > left]
    if staked := before.front_ops - after.front_ops:
        lost.append(counted(staked, "staked OP"))
    systems = zip(build.systems, before.systems, after.systems, strict=True)
    lost += [
        f"{had - left} {name} ({f'{left} left' if left else 'destroyed'})" for name, had, left in systems if had > left
    ]
    if before.hp > after.hp:
        lost.append(f"{counted(before.hp - after.hp, 'HP')} ({after.hp} left)")
    return words(lost) if lost else ""
