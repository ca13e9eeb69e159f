"""A game's record, which only ever grows. Each entry is sealed to all before it; an undo is one more entry."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from fracas.engine.dice import Dice, Faces
from fracas.engine.events import Kind
from fracas.games import entries as e
from fracas.games.stream import DiceStream, SeedStream, commitment, keyed, new_secret

_SPANS_ENDED_BY = {Kind.HEADING: ("step", "round"), Kind.SUBHEADING: ("step",)}


class Line(NamedTuple):
    """An entry as it is stored."""

    text: str
    seal: str


class RollTold(NamedTuple):
    """A roll, the number of its entry, and its tellings: a seat that may know less of it hears another."""

    number: int
    roll: e.Rolled
    tellings: list[e.Told]

    def told_to(self, seat: str | None) -> e.Told | None:
        return next((told for told in self.tellings if told.reaches(seat)), None)


@dataclass(frozen=True)
class Header:
    """What a journal begins with. The terms are kept as text, because the commitment is to those very letters."""

    text: str
    secret: str
    commitment: str
    files: Mapping[str, bytes]

    @classmethod
    def of(cls, terms: e.Terms, files: Mapping[str, bytes]) -> "Header":
        text, secret = json.dumps(dict(terms), default=str), new_secret()
        return cls(text, secret, commitment(secret, text), files)

    @cached_property
    def terms(self) -> e.Terms:
        return e.Terms.model_validate(json.loads(self.text))

    def flaw(self) -> str | None:
        if commitment(self.secret, self.text) != self.commitment:
            return "the scenario or the secret is not the one that was committed to"
        try:
            promised = self.terms.files
        except (ValueError, RecursionError):
            return "its terms cannot be read"
        return None if digests(self.files) == promised else "a file that the scenario names has been changed"

    def seal(self, previous: str, text: str) -> str:
        return keyed(self.secret, f"seal\n{previous}\n{text}").hex()


def digests(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}


class Journal:
    """The entries, numbered from 1, and what they come to."""

    def __init__(self, header: Header) -> None:
        self.header = header
        self.lines: list[Line] = []
        self.entries: list[e.Entry] = []
        #: Goes up whenever the past is changed, so that what was remembered of it can be dropped.
        self.era = 0
        self.seated: dict[str | None, e.Seated] = {}
        self.stirred: set[str | None] = set()
        self.closed: Counter[str | None] = Counter()
        self.drawn = 0
        # The dice hang on what people have said, and not on the seals: whoever holds the file could reword an entry
        # until its seal gave good dice.
        self._mix = header.commitment
        self.opening = e.Opened(rules="", scenes=())
        #: Who asks for an undo, and then those who have agreed.
        self.undo_backers: list[str | None] = []
        self._restand([])

    @property
    def seal(self) -> str:
        return self.lines[-1].seal if self.lines else self.header.commitment

    def add(self, entry: e.Entry) -> None:
        text = e.entry_text(entry)
        self.take(entry, Line(text, self.header.seal(self.seal, text)))

    def take(self, entry: e.Entry, line: Line) -> None:
        """Add an entry that is sealed already."""
        self.lines.append(line)
        self.entries.append(entry)
        self.closed.update(entry.closes)
        self._note(entry)
        if isinstance(entry, e.Play | e.Remarked | e.Seated):
            self._stand(len(self.entries), entry)

    def up_to(self, length: int) -> "Journal":
        """The journal as it was when it had so many entries."""
        earlier = Journal(self.header)
        for entry, line in zip(self.entries[:length], self.lines, strict=False):
            earlier.take(entry, line)
        return earlier

    def draw(self, dice: Dice) -> Faces:
        """The next dice. They are used up only when their roll is added."""
        if self._seeded:
            return self._seeded.draw(dice, self.drawn)
        return DiceStream(self.header.secret, f"{self._mix}\n{self.drawn}").draw(dice)

    @cached_property
    def _seeded(self) -> SeedStream | None:
        return None if self.header.terms.seed is None else SeedStream(self.header.terms.seed)

    def _mix_in(self, text: str) -> None:
        self._mix = hashlib.sha256(f"{self._mix}\n{text}".encode()).hexdigest()

    def rolls(self) -> list[RollTold]:
        """Those that stand."""
        rolls: list[RollTold] = []
        for number, entry in self.standing.items():
            if isinstance(entry, e.Rolled):
                rolls.append(RollTold(number, entry, []))
            elif isinstance(entry, e.Told) and entry.kind == Kind.ROLL and rolls:
                tellings = rolls[-1].tellings
                if not tellings or (not entry.game_master and entry.dice == tellings[0].dice):
                    tellings.append(entry)
        return rolls

    def people(self) -> list[str]:
        return [seat for seat, seated in self.seated.items() if seat is not None and seated.player == "person"]

    def unstirred(self) -> list[str]:
        """The people whose words the first dice are waiting for."""
        if not self.header.terms.stirred or self.events or self.answers:
            return []
        return [seat for seat in self.people() if seat not in self.stirred]

    def _note(self, entry: e.Entry) -> None:
        match entry:
            case e.Seated():
                self.seated[entry.seat] = entry
            case e.Stirred():
                self.stirred.add(entry.seat)
                self._mix_in(entry.words)
            case e.Decided():
                self._mix_in(entry.answer)
            case e.Opened():
                self.opening = entry
            case e.Rolled(by="stream", copy_of=None):
                self.drawn += entry.number
            case e.Changed():
                self.era += 1
            case e.Requested():
                self.undo_backers = [entry.seat]
            case e.Consented():
                self.undo_backers = [*self.undo_backers, entry.seat] if entry.agrees else []
            case e.Undone():
                self.era += 1
                self._restand([item for item in self.standing.items() if not _takes_back(entry, *item)])
        if isinstance(entry, e.Play | e.Undone | e.Seated):
            self.undo_backers = []

    def _restand(self, standing: Iterable[tuple[int, e.Entry]]) -> None:
        #: The entries that no undo has taken back, by number. The rest of these attributes sort them by kind.
        self.standing: dict[int, e.Entry] = {}
        self.answers: dict[str, e.Answer] = {}
        self.events: list[e.Told] = []
        self.changes: list[e.Changed] = []
        self.delegated: dict[str | None, e.Span] = {}
        self.ending: e.Ended | None = None
        for number, entry in standing:
            self._stand(number, entry)

    def _stand(self, number: int, entry: e.Entry) -> None:
        self.standing[number] = entry
        match entry:
            case e.Decided() | e.Rolled():
                self.answers[entry.key] = entry
            case e.Told():
                self.events.append(entry)
                for seat, span in list(self.delegated.items()):
                    if span in _SPANS_ENDED_BY.get(entry.kind, ()) and entry.reaches(seat):
                        del self.delegated[seat]
            case e.Changed():
                self.changes.append(entry)
            case e.Delegated():
                self.delegated[entry.seat] = entry.span
            case e.Seated():
                self.delegated.pop(entry.seat, None)
            case e.Ended():
                self.ending = entry


def _takes_back(undo: e.Undone, number: int, entry: e.Entry) -> bool:
    if number < undo.start or not isinstance(entry, e.Play):
        return False
    return undo.only is None or (isinstance(entry, e.Decided | e.Delegated) and entry.seat == undo.only)
