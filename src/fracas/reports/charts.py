"""Charts as plain SVG, so that a page with charts needs no script and no network."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from fracas.errors import BadInput
from fracas.reports.document import Chart
from fracas.reports.svg import escape

#: A title, and a label for each place along the axis.
Axis = tuple[str, Sequence[str]]

_WIDTH, _HEIGHT = 760, 420
_LEFT, _RIGHT, _TOP, _BOTTOM = 84, 736, 56, 360
_LETTER, _LINE = 7.2, 16
_LONGEST_LABEL = 26
# Okabe and Ito's colours, which stay distinct to the colour-blind.
_COLOURS = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"
_PALEST, _DEEPEST, _DEEPEST_LOSS = (240, 246, 251), (8, 64, 129), (179, 70, 0)
_INK, _GRID = "#1f2328", "#dedbd2"


class Band(NamedTuple):
    value: float
    low: float
    high: float


def lines(axis: Axis, series: Mapping[str, Sequence[Band | None]], is_chance: bool) -> Chart:
    """A line for each series, within the band of its interval. A line breaks where a point is missing."""
    bands = [band for points in series.values() for band in points if band]
    ticks = _ticks(0, 1) if is_chance else _ticks(min(0, *(b.low for b in bands)), max(0, *(b.high for b in bands)))
    xs = _places(axis[1])

    def y(value: float) -> float:
        return _BOTTOM - (value - ticks[0]) / (ticks[-1] - ticks[0]) * (_BOTTOM - _TOP)

    marks = [_text(_LEFT, 24, "Chance" if is_chance else "Mean", "start", bold=True), *_x_axis(axis, xs)]
    for tick in ticks:
        marks.append(f'<path d="M{_LEFT} {y(tick):.1f}H{_RIGHT}" stroke="{_GRID}"/>')
        marks.append(_text(_LEFT - 10, y(tick) + 4, _number(tick, is_chance), "end"))
    key_x, key_y = _LEFT + 80.0, 24
    for place, (name, points) in enumerate(series.items()):
        colour = _COLOURS[place % len(_COLOURS)]
        if key_x + len(name) * _LETTER > _RIGHT:
            key_x, key_y = _LEFT + 80.0, key_y + 16
        marks += [
            f'<circle cx="{key_x}" cy="{key_y - 4}" r="5" fill="{colour}"/>',
            _text(key_x + 10, key_y, name, "start"),
        ]
        key_x += 34 + len(name) * _LETTER
        for _, run in groupby(zip(xs, points, strict=True), lambda pair: pair[1] is None):
            marks += _curve([(x, Band(*map(y, band))) for x, band in run if band], colour)
    return Chart(f"{', '.join(series)} by {axis[0]}", _WIDTH, _HEIGHT, "\n".join(marks))


def _curve(points: Sequence[tuple[float, Band]], colour: str) -> Iterator[str]:
    edge = [f"{x:.1f},{b.high:.1f}" for x, b in points] + [f"{x:.1f},{b.low:.1f}" for x, b in reversed(points)]
    middle = " ".join(f"{x:.1f},{band.value:.1f}" for x, band in points)
    yield f'<polygon points="{" ".join(edge)}" fill="{colour}" fill-opacity=".2"/>'
    yield f'<polyline points="{middle}" fill="none" stroke="{colour}" stroke-width="2"/>'
    if len(points) <= 60:
        yield from (f'<circle cx="{x:.1f}" cy="{band.value:.1f}" r="3.5" fill="{colour}"/>' for x, band in points)


def heat_map(
    title: str,
    across: Axis,
    up: Axis,
    rows: Sequence[Sequence[float | None]],
    is_chance: bool,
    *,
    is_contest: bool = False,
) -> Chart:
    """Rows from the bottom up, darker where larger. A missing value is left blank.

    In a contest an even chance is pale and a loss has a colour of its own, and every row and column is named.
    """
    values = [value for row in rows for value in row if value is not None]
    least, most = min(values), max(values)

    def label_of(value: float) -> str:
        return f"{value:.1%}" if is_chance and most - least < 0.1 else _number(value, is_chance)

    left = max(_LEFT, 44 + max(len(_short(label)) for label in up[1]) * _LETTER)
    bottom = max(_BOTTOM, _TOP + _LINE * len(rows)) if is_contest else _BOTTOM
    width, height = (_RIGHT - left) / len(across[1]), (bottom - _TOP) / len(rows)
    xs = [left + (column + 0.5) * width for column in range(len(across[1]))]
    if is_contest:
        scale, (axis, foot) = "the row's: orange under 50%, blue over", _names_across(across, xs, width, bottom)
    else:
        scale = f"from {label_of(least)} (pale) to {label_of(most)} (dark)"
        axis, foot = list(_x_axis(across, xs)), _HEIGHT
    marks = [_text(left, 24, title, "start", bold=True), _text(_RIGHT, 44, scale, "end"), *axis]
    marks.append(f'<g transform="translate(18 {(_TOP + bottom) / 2}) rotate(-90)">{_text(0, 0, up[0], bold=True)}</g>')
    for place, row in enumerate(rows):
        top = bottom - (place + 1) * height
        if place % math.ceil(_LINE / height) == 0:
            marks.append(_text(left - 8, top + height / 2 + 4, _short(up[1][place]), "end"))
        for x, value in ((x, value) for x, value in zip(xs, row, strict=True) if value is not None):
            depth = 2 * value - 1 if is_contest else (value - least) / (most - least or 1)
            box = f'x="{x - width / 2:.1f}" y="{top:.1f}" width="{width:.1f}" height="{height:.1f}"'
            marks.append(f'<rect {box} fill="{_shade(depth)}"/>')
            if width >= 42 and height >= _LINE:
                ink = "#fff" if abs(depth) > 0.6 else _INK
                marks.append(_text(x, top + height / 2 + 4, label_of(value), ink=ink))
    return Chart(f"{title} by {across[0]} and {up[0]}", _WIDTH, foot, "\n".join(marks))


def _shade(depth: float) -> str:
    ends = zip(_PALEST, _DEEPEST if depth >= 0 else _DEEPEST_LOSS, strict=True)
    return "#" + "".join(f"{round(pale + (deep - pale) * abs(depth)):02x}" for pale, deep in ends)


def _short(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"


def _names_across(axis: Axis, xs: Sequence[float], room: float, top: float) -> tuple[list[str], int]:
    """Slanted if they do not fit side by side. It also gives the height that the chart then needs."""
    names = [_short(name) for name in axis[1]]
    longest = max(map(len, names)) * _LETTER
    turn, anchor, drop = (0, "middle", 0.0) if longest < room else (-45, "end", longest * 0.7)
    marks = [
        f'<g transform="translate({x:.1f} {top + 20}) rotate({turn})">{_text(0, 0, name, anchor)}</g>'
        for x, name in zip(xs, names, strict=True)
    ]
    return [*marks, _text((xs[0] + xs[-1]) / 2, top + drop + 46, axis[0], bold=True)], round(top + drop + 60)


def shifts(title: str, amounts: Mapping[str, float], is_chance: bool) -> Chart:
    """Bars to the left and right of no change."""
    middle, reach, line = 540, 150, 24
    largest = max(map(abs, amounts.values()), default=0) or 1
    marks = [_text(16, 24, title, "start", bold=True)]
    for place, (name, amount) in enumerate(amounts.items()):
        top, length = 44 + place * line, abs(amount) / largest * reach
        box = f'x="{middle if amount > 0 else middle - length:.1f}" y="{top}" width="{length:.1f}" height="{line - 6}"'
        tip, anchor = (middle + length + 6, "start") if amount > 0 else (middle - length - 6, "end")
        marks += [_text(16, top + 13, name[:46], "start"), f'<rect {box} fill="{_COLOURS[amount < 0]}"/>']
        marks.append(_text(tip, top + 13, f"{amount * 100:+.1f}" if is_chance else f"{amount:+.2f}", anchor))
    height = 56 + len(amounts) * line
    marks.append(f'<path d="M{middle} 38V{height - 12}" stroke="{_INK}"/>')
    return Chart(title, _WIDTH, height, "\n".join(marks))


def stacked(charts: Sequence[Chart]) -> str:
    """One SVG of these charts, one above another."""
    body, height = "", 0
    for chart in charts:
        body += f'<g transform="translate(0 {height})">\n{chart.marks}\n</g>\n'
        height += chart.height
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="chart" width="{_WIDTH}" height="{height}" '
        f'viewBox="0 0 {_WIDTH} {height}" role="img" aria-label="{escape("; ".join(c.title for c in charts))}" '
        f'font-family="sans-serif" font-size="13"><rect width="100%" height="100%" rx="6" fill="#fff"/>\n{body}</svg>\n'
    )


def png(charts: Sequence[Chart]) -> bytes:
    try:
        import vl_convert
    except ImportError:
        raise BadInput('PNG needs Fracas\'s "charts" extra; .svg and .html need nothing') from None
    return vl_convert.svg_to_png(stacked(charts), scale=2)


def _text(x: float, y: float, text: str, anchor: str = "middle", *, bold: bool = False, ink: str = _INK) -> str:
    weight = ' font-weight="bold"' if bold else ""
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{ink}"{weight}>{escape(text)}</text>'


def _number(value: float, is_chance: bool) -> str:
    return f"{value:.0%}" if is_chance else f"{value:.4g}" if abs(value) < 10_000 else f"{value:,.0f}"


def round_step(least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is at least this large."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(multiple * power for multiple in (1, 2, 5, 10) if multiple * power >= least)


def _ticks(low: float, high: float) -> list[float]:
    step = round_step((high - low or 1) / 5)
    first = math.floor(low / step)
    return [place * step for place in range(first, max(first + 1, math.ceil(high / step)) + 1)]


def _places(labels: Sequence[str]) -> list[float]:
    """Rising numbers are placed to scale, and anything else evenly."""
    try:
        numbers = [float(label) for label in labels]
    except ValueError:
        numbers = []
    if not numbers or numbers != sorted(numbers) or not math.isfinite(sum(numbers)):
        numbers = list(range(len(labels)))
    span = numbers[-1] - numbers[0]
    return [_LEFT + 20 + ((number - numbers[0]) / span if span else 0.5) * (_RIGHT - _LEFT - 40) for number in numbers]


def _x_axis(axis: Axis, xs: Sequence[float]) -> Iterator[str]:
    yield _text((_LEFT + _RIGHT) / 2, _BOTTOM + 46, axis[0], bold=True)
    free_from = 0.0
    for x, label in zip(xs, axis[1], strict=True):
        if x - len(label) * _LETTER / 2 >= free_from:
            yield _text(x, _BOTTOM + 20, label)
            free_from = x + len(label) * _LETTER / 2 + 14
