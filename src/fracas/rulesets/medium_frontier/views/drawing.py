"""The table as a picture: space above, the site below, and a line for each attack declared."""

from collections.abc import Iterator
from itertools import product
from math import dist
from typing import NamedTuple

from fracas.engine import Drawing, Label, Line, Polygon, Position, Shape, counted
from fracas.engine.blocks import Point, Style
from fracas.rulesets.medium_frontier.rules.forecast import Hardness
from fracas.rulesets.medium_frontier.rules.fuel import in_tanks
from fracas.rulesets.medium_frontier.rules.state import FACTORY, NONE, PlayerTurn, fuel_of
from fracas.rulesets.medium_frontier.scenario.fields import Place

_BOX, _GAP, _ROW, _TEXT = 20.0, 4.0, 2.6, 1.5
_FEWEST_COLUMNS = 4
_LONGEST_CAPTION = 22


class _Pile(NamedTuple):
    """A unit, drawn as a column of rows: its name, and then each thing that a beam could aim at."""

    owner: str
    #: Each row's name and caption.
    rows: tuple[tuple[str, str], ...]


def board(p: Position, turn: PlayerTurn, title: str = "The table") -> Drawing:
    bands = {place: list(_piles(p, turn, place)) for place in (Place if turn.site else [Place.SPACE])}
    width = max(_FEWEST_COLUMNS, *map(len, bands.values())) * (_BOX + _GAP) + _GAP
    shapes: list[Shape] = []
    centres: dict[str, Point] = {}
    floor = 0.0
    for place, piles in bands.items():
        height = max((len(pile.rows) for pile in piles), default=0) * _ROW + 2 * _GAP
        shapes.append(Polygon(_box(0, floor, width, height), "area" if place is Place.SITE else "ground"))
        shapes.append(Label((_GAP, floor + height - _TEXT), str(place), _TEXT))
        left = (width - len(piles) * (_BOX + _GAP) + _GAP) / 2
        for column, pile in enumerate(piles):
            shapes += _draw(p, turn, pile, (left + column * (_BOX + _GAP), floor + _GAP), centres)
        floor += height
    return Drawing(title, width, floor, (*shapes, *_attacks(p, turn, centres)))


def _piles(p: Position, turn: PlayerTurn, place: Place) -> Iterator[_Pile]:
    if place is Place.SITE and (factory := p[turn.factory]).owner != NONE:
        yield _Pile(factory.owner, ((FACTORY, f"{FACTORY} ({factory.owner})"), ("", counted(factory.cubes, "cube"))))
    for stack in turn.stacks_of(p, *turn.players):
        if stack.at is place:
            cards = (
                (card.name, f"{card.name[: _LONGEST_CAPTION - 6]}, RH {Hardness.of(p, card).total}")
                for card in stack.cards
            )
            title = (stack.name, f"{stack.name} ({stack.owner})")
            fuel = (fuel_of(stack.name), in_tanks(stack.fuel))
            yield _Pile(stack.owner, (title, *cards, fuel, ("", f"total mass {stack.mass}")))


def _draw(p: Position, turn: PlayerTurn, pile: _Pile, corner: Point, centres: dict[str, Point]) -> Iterator[Shape]:
    side, (left, bottom) = list(turn.players).index(pile.owner), corner
    involved = p[turn.now.involved]
    for place, (name, caption) in enumerate(pile.rows):
        y = bottom + (len(pile.rows) - place - 1) * _ROW
        lit = not place and (not involved or name in involved)
        box = _box(left, y, _BOX, _ROW)
        yield Polygon(box, "piece" if lit else "faint-piece", side=side, title=f"{pile.owner}: {caption}", name=name)
        centres[name] = left + _BOX / 2, y + _ROW / 2
        yield Label(centres[name], caption[:_LONGEST_CAPTION], _TEXT, name=name)


def _box(left: float, bottom: float, width: float, height: float) -> tuple[Point, ...]:
    return (left, bottom), (left + width, bottom), (left + width, bottom + height), (left, bottom + height)


def _attacks(p: Position, turn: PlayerTurn, centres: dict[str, Point]) -> Iterator[Shape]:
    blows = (*p[turn.now.rams], *p[turn.now.assaults])
    lines: list[tuple[str, str, Style]] = [(attack.by, attack.at, "move") for attack in blows if attack.pending]
    lines += [(beam.by, fuel_of(beam.at) if beam.at in turn.slots else beam.at, "hit") for beam in p[turn.now.beams]]
    for by, at, style in lines:
        if by in centres and at in centres:
            # Between the nearest sides of the two rows, so that the line crosses few captions.
            ends = min(product(_sides(centres[by]), _sides(centres[at])), key=lambda pair: dist(*pair))
            yield Line(ends, style, title=f"{by} at {at}")


def _sides(centre: Point) -> tuple[Point, Point]:
    x, y = centre
    return (x - _BOX / 2, y), (x + _BOX / 2, y)
