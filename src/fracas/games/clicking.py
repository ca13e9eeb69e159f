"""Ties a decision's answers to the board, so that they can be given by clicking on it."""

import re
from dataclasses import replace
from typing import Any

from fracas.engine import Battle, Decision, Drawing, Position
from fracas.engine.decisions import Point, pieces_in
from fracas.engine.topics import mentions

_POINT = re.compile(r"(\w+) (-?\d+(?:\.\d+)?), ?(-?\d+(?:\.\d+)?)")


def verbs_before(placeholder: str, hint: str) -> tuple[str, ...]:
    """A hint is a list of forms, such as `move X,Y; attack NAME`."""
    verbs = re.findall(rf"(\w+) {placeholder}\b", hint)
    return tuple(verb for verb in dict.fromkeys(verbs) if verb != placeholder)


def clickable(decision: Decision[Any], battle: Battle, p: Position, seat: str | None) -> Decision[Any]:
    """An `Ask` gives its answers' pieces and points itself. A bare decision may leave them to be found."""
    if decision.ask is not None:
        return decision
    drawings = [block for block in battle.view(p, seat) if isinstance(block, Drawing)]
    names = dict.fromkeys(shape.name for drawing in drawings for shape in drawing.shapes)
    verbs = verbs_before("X,Y", decision.hint)

    def pieces(answer: object) -> tuple[str, ...]:
        texts = decision.spell(answer), (decision.label or decision.spell)(answer)
        return tuple(name for name in names if any(mentions(str(text), name) for text in texts))

    def point(answer: object) -> Point | None:
        found = _POINT.match(str(decision.spell(answer)))
        return (float(found[2]), float(found[3])) if found and found[1] in verbs else None

    has_own_pieces = decision.pieces is not pieces_in
    return replace(decision, pieces=decision.pieces if has_own_pieces else pieces, point=decision.point or point)
