"""Reads the rolls out of a forum thread, whose dice roller writes `Rolled 2d6+15 : 1, 1 + 15, total 17`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from fracas.errors import BadInput, Fault
from fracas.files.markup import unescaped
from fracas.files.text import decode

_MARKUP = re.compile(r"\[/?\w[^\[\]\n]{0,200}\]|</?\w[^<>\n]{0,200}>")
_QUOTE_TAG = re.compile(r"(\[/?quote\b[^\[\]\n]{0,200}\]|</?blockquote\b[^<>\n]{0,200}>)", re.IGNORECASE)
_QUOTE_HEADING = re.compile(r"quote( from\b.*)?:?|.{1,60} (wrote|said):", re.IGNORECASE)
# A poster may put a label in place of "Rolled".
_DICE = re.compile(
    r"(?:(?P<rolled>\brolled ?)|\b)(?P<number>\d{0,3})d(?P<sides>\d{1,4}) ?(?:[-+] ?\d{1,6} ?)?(?P<then>:|\)? ?[:=])",
    re.IGNORECASE,
)
_RESULT = re.compile(
    r" ?(?P<faces>\d{1,4}(?: ?, ?\d{1,4})*) ?(?P<modifier>[-+] ?\d{1,6})? ?,? ?total ?(?P<total>-?\d{1,9})",
    re.IGNORECASE,
)
_TAMPERED = re.compile(r"tampered with", re.IGNORECASE)
_EXAMPLE = "Rolled 2d6 : 5, 2, total 7"


class PostedRoll(NamedTuple):
    sides: int
    faces: tuple[int, ...]

    def __str__(self) -> str:
        return f"{len(self.faces)}d{self.sides} ({', '.join(map(str, self.faces))})"


def read_forum_rolls(content: bytes, file: str) -> tuple[list[PostedRoll], list[Fault]]:
    """The rolls in the order that they were posted, each once, and warnings about what is suspect or left out.

    Prose between the rolls is passed over. A roll's modifier is checked and dropped, since the rules add their own.
    """
    thread = _Thread(file)
    for number, text, is_quoted in _passages(decode(content, file)):
        thread.read(number, text, is_quoted)
    if not thread.rolls and not thread.faults:
        raise BadInput(Fault(f'holds no dice rolls; paste lines such as "{_EXAMPLE}"', file=file))
    if thread.faults:
        raise BadInput(*thread.faults)
    return thread.rolls, thread.warnings


def _passages(text: str) -> Iterator[tuple[int, str, bool]]:
    """The text without its markup, in pieces that have one line and are either within a quotation or not."""
    # The roller writes a bare blockquote, and the forum gives that of a quotation a class.
    quotations = [False]
    for number, line in enumerate(text.split("\n"), start=1):
        for piece in _QUOTE_TAG.split(line):
            if not _QUOTE_TAG.fullmatch(piece):
                words = " ".join(unescaped(_MARKUP.sub(" ", piece)).split())
                yield number, words, quotations[-1] or words.startswith(">")
            elif piece[1] != "/":
                quotations.append(quotations[-1] or "quote" in piece.lower().removeprefix("<blockquote"))
            elif len(quotations) > 1:
                quotations.pop()


class _Thread:
    def __init__(self, file: str) -> None:
        self.rolls: list[PostedRoll] = []
        self.faults: list[Fault] = []
        self.warnings: list[Fault] = []
        self._file = file
        self._first_lines: dict[PostedRoll, int] = {}
        # What has stood since the last roll. Text copied from a page shows where a quotation starts, but not its end.
        self._tampered_line = self._heading_line = 0

    def read(self, line: int, text: str, is_quoted: bool) -> None:
        if _TAMPERED.search(text):
            self._tampered_line = line
        if is_quoted:
            self._heading_line = 0
        elif _QUOTE_HEADING.fullmatch(text):
            self._heading_line = line
        for dice in _DICE.finditer(text):
            if result := _RESULT.match(text, dice.end()):
                try:
                    self._add(_roll(dice, result), line, is_quoted)
                except ValueError as error:
                    self.faults.append(self._at(line, str(error)))
            elif dice["rolled"] and dice["then"] == ":":
                self.faults.append(
                    self._at(line, f'this roll is cut short or garbled; it should read like "{_EXAMPLE}"')
                )
            elif re.match(r" ?\d", text[dice.end() : dice.end() + 2]):
                self.warnings.append(self._at(line, f'this is not taken for a roll, which reads like "{_EXAMPLE}"'))

    def _add(self, roll: PostedRoll, line: int, is_quoted: bool) -> None:
        """The roller marks a roll as tampered with when its post is edited, and also when it is quoted."""
        earlier, tampered, heading = self._first_lines.get(roll), self._tampered_line, self._heading_line
        self._tampered_line = self._heading_line = 0
        if earlier and (is_quoted or tampered):
            if not is_quoted:
                self.warnings.append(self._at(line, f"{roll} is taken for a quotation of line {earlier}, and left out"))
            return
        if earlier and heading:
            raise ValueError(f"{roll} may be quoted from line {earlier}; delete it if so, and line {heading} if not")
        if is_quoted:
            self.warnings.append(self._at(line, f"{roll} is used, though it stands only in a quotation"))
        elif tampered:
            self.warnings.append(self._at(tampered, 'the forum marks a roll here as "tampered with"'))
        self._first_lines.setdefault(roll, line)
        self.rolls.append(roll)

    def _at(self, line: int, cause: str) -> Fault:
        return Fault(cause, file=self._file, line=line)


def _roll(dice: re.Match[str], result: re.Match[str]) -> PostedRoll:
    number, sides = int(dice["number"] or 1), int(dice["sides"])
    faces = tuple(int(face) for face in result["faces"].split(","))
    if len(faces) != number:
        raise ValueError(f"{number}d{sides} should show {number} faces, not {len(faces)}")
    if impossible := [face for face in faces if not 1 <= face <= sides]:
        raise ValueError(f"a d{sides} cannot show {impossible[0]}")
    total = sum(faces) + int((result["modifier"] or "0").replace(" ", ""))
    if total != int(result["total"]):
        raise ValueError(f"the roll adds up to {total}, but its total says {result['total']}")
    return PostedRoll(sides, faces)
