"""The board: the two sides face each other, with a bar of FP for each unit that the seat knows of."""

from collections.abc import Iterator, Sequence

from fracas.engine import Drawing, Label, Line, Polygon, Position, Shape
from fracas.engine.blocks import Point, Style
from fracas.rulesets.fan_council.rules.arithmetic import fp
from fracas.rulesets.fan_council.rules.state import Operation, Post, Ship, Side, Unit

_WIDTH, _MIDDLE, _LONGEST_BAR, _GAP = 100, 50, 45, 2
_HEADING, _ROW, _BAR = 7.5, 6.0, 2.0
_MOST_ROWS, _MOST_LETTERS = 12, 20


def draw_forces(p: Position, op: Operation, known: Sequence[Sequence[Unit]]) -> Drawing:
    """A solid bar is here, a faint one is elsewhere, and a grey one is lost."""
    height = _HEADING + _ROW * min(_MOST_ROWS + 1, max(map(len, known))) + 1
    shown = (unit for units in known for unit in units[:_MOST_ROWS])
    scale = _LONGEST_BAR / max(1, *(_fullest(p, unit) for unit in shown))
    shapes: list[Shape] = [
        Polygon(_box(0, _WIDTH, 0, height), "ground"),
        Line(((_MIDDLE, 1), (_MIDDLE, height - 1)), "grid"),
    ]
    for side, units in zip(op.sides, known, strict=True):
        centre, top = _across(side, _LONGEST_BAR / 2), height - _HEADING
        here = f"{fp(sum(p[unit.condition].present for unit in units)):g} FP" if units else "unseen"
        shapes.append(Label((centre, height - 4), f"{_short(side.name)}: {here}", 3.0, side=side.index))
        for row, unit in enumerate(units[:_MOST_ROWS]):
            shapes += _unit(p, op, unit, top - row * _ROW, scale)
        if more := len(units[_MOST_ROWS:]):
            shapes.append(Label((centre, top - (_MOST_ROWS + 0.5) * _ROW), f"and {more} more", 2.4))
    return Drawing("The forces", _WIDTH, height, tuple(shapes))


def _unit(p: Position, op: Operation, unit: Unit, top: float, scale: float) -> Iterator[Shape]:
    side, condition = op.side_of(unit), p[unit.condition]
    bars: tuple[tuple[Style, int, int], ...] = (
        ("fallen-piece", condition.quarters, _fullest(p, unit)),
        ("faint-piece", condition.present, condition.quarters),
        ("piece", 0, condition.present),
    )
    title, bottom = f"{unit.name}: {condition.quality} {unit.type}, {fp(condition.quarters):g} FP", top - _ROW + 1
    for style, start, end in bars:
        if start < end:
            box = _box(_across(side, start * scale), _across(side, end * scale), bottom, bottom + _BAR)
            yield Polygon(box, style, side=side.index, title=title, name=unit.name)
    caption = f"{_short(unit.name)} {fp(condition.quarters):g}{_remark(p, op, unit)}"
    # Letters are about half as wide as they are high, which sets the caption by the foot of its bar.
    reach = min(len(caption) * 0.63, _LONGEST_BAR / 2)
    yield Label((_across(side, reach), top - 1.4), caption, 2.4, title=title, name=unit.name)


def _remark(p: Position, op: Operation, unit: Unit) -> str:
    condition = p[unit.condition]
    if condition.post != Post.HERE:
        return ", reserve" if condition.post == Post.WAITING else ", gone"
    if p[unit.surrendered] or condition.ship == Ship.CAPTURED:
        return ", taken"
    interdiction = p[op.interdiction]
    return ", interdicts" if interdiction and interdiction.includes(op.side_of(unit).index, unit.place) else ""


def _fullest(p: Position, unit: Unit) -> int:
    return max(unit.condition.initial.quarters, p[unit.condition].quarters)


def _across(side: Side, distance: float) -> float:
    """Bars grow outwards from the middle, the attacker's to the left."""
    return _MIDDLE + (_GAP + distance) * (1 if side.index else -1)


def _box(left: float, right: float, bottom: float, top: float) -> tuple[Point, ...]:
    return (left, bottom), (right, bottom), (right, top), (left, top)


def _short(name: str) -> str:
    return name if len(name) <= _MOST_LETTERS else f"{name[: _MOST_LETTERS - 1]}…"
