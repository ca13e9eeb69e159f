"""Reads the faces out of a forum's dice-roller lines: `Rolled 2d6+15 : 1, 1 + 15, total 17`."""

import re

from fracas.errors import BadInput, Fault
from fracas.files.markup import unescaped
from fracas.files.text import decode

_MARKUP = re.compile(r"\[/?\w[^\[\]\n]{0,200}\]|</?\w[^<>\n]{0,200}>")
_START = re.compile(r"\brolled\s*\d{0,3}d\d{1,4}\s*(?:[-+]\s*\d{1,6}\s*)?:", re.IGNORECASE)
_ROLL = re.compile(
    r"rolled\s*(?P<number>\d*)d(?P<sides>\d+)[^:]*:\s*(?P<faces>\d{1,4}(?:\s*,\s*\d{1,4})*)"
    r"\s*(?P<modifier>[-+]\s*\d{1,6})?\s*,?\s*total\s*(?P<total>-?\d{1,9})",
    re.IGNORECASE,
)
_TAMPERED = re.compile(r"tampered\s+with", re.IGNORECASE)
_EXAMPLE = "Rolled 2d6 : 5, 2, total 7"


def read_forum_rolls(content: bytes, file: str) -> tuple[list[int], list[Fault]]:
    """The faces in the order that they were posted, and a warning for each roll that the forum marked.

    Prose between the rolls is passed over. A roll's modifier is checked and dropped, since the rules add their own.
    """
    faces: list[int] = []
    faults: list[Fault] = []
    warnings: list[Fault] = []
    for number, raw in enumerate(decode(content, file).split("\n"), start=1):
        line = " ".join(unescaped(_MARKUP.sub(" ", raw)).split())
        if _TAMPERED.search(line):
            warnings.append(Fault('the forum marks a roll here as "tampered with"', file=file, line=number))
        for start in _START.finditer(line):
            try:
                faces += _faces(line, start.start())
            except ValueError as error:
                faults.append(Fault(str(error), file=file, line=number))
    if not faces and not faults:
        faults.append(Fault(f'holds no dice rolls; paste lines such as "{_EXAMPLE}"', file=file))
    if faults:
        raise BadInput(*faults)
    return faces, warnings


def _faces(line: str, start: int) -> list[int]:
    if not (roll := _ROLL.match(line, start)):
        raise ValueError(f'this roll is cut short or garbled; it should read like "{_EXAMPLE}"')
    number, sides = int(roll["number"] or 1), int(roll["sides"])
    faces = [int(face) for face in roll["faces"].split(",")]
    if len(faces) != number:
        raise ValueError(f"{number}d{sides} should show {number} faces, not {len(faces)}")
    if impossible := [face for face in faces if not 1 <= face <= sides]:
        raise ValueError(f"a d{sides} cannot show {impossible[0]}")
    total = sum(faces) + int((roll["modifier"] or "0").replace(" ", ""))
    if total != int(roll["total"]):
        raise ValueError(f"the roll adds up to {total}, but its total says {roll['total']}")
    return faces
