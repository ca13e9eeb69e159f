"""A game's record, which only ever grows. Each entry is sealed to all before it; an undo is one more entry."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, cast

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


def digests(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}


class Journal:
    """The entries, numbered from 1, and what they come to."""

    def __init__(self, header: Header) -> None:
        self.header = header
        self.lines: list[Line] = []
        self.entries: list[e.Entry] = []
        #: The secrets that it has been reopened with, by their commitments.
        self.later_secrets: dict[str, str] = {}
        self.secret, self._is_secret_shown = header.secret, False
        #: What each undo took back, by its number.
        self.taken_back: dict[int, dict[int, e.Entry]] = {}
        #: The entries by which a person gave up a seat in mid-battle.
        self.handovers: set[int] = set()
        self.seated: dict[str | None, e.Seated] = {}
        self.stirred: set[str | None] = set()
        self.closed: Counter[str | None] = Counter()
        #: Every standing answer that a seat has ever given. Its id is its place, from 1.
        self.ever_standing: defaultdict[str | None, list[e.Standing]] = defaultdict(list)
        self.drawn = 0
        # The dice hang on what people have said, and not on the seals: whoever holds the file could reword an entry
        # until its seal gave good dice.
        self._mix = header.commitment
        self.opening = e.Opened(rules="", scenes=())
        #: Who asks for an undo, and then those who have agreed.
        self.undo_backers: list[str | None] = []
        self._sort_out([])

    @property
    def seal(self) -> str:
        return self.lines[-1].seal if self.lines else self.header.commitment

    def add(self, entry: e.Entry) -> None:
        text = e.entry_text(entry)
        self.take(entry, Line(text, self.seal_for(text)))

    def seal_for(self, text: str) -> str:
        return keyed(self.secret, f"seal\n{self.seal}\n{text}").hex()

    def renew_secret(self) -> None:
        """No die may come from a secret that an ending has shown, nor from a seed that it has shown to players."""
        if self._is_secret_shown and (self.header.terms.seed is None or self.people() or self.handovers):
            secret = new_secret()
            self.later_secrets[promise := commitment(secret, self.header.commitment)] = secret
            self.add(e.Reopened(commitment=promise))

    def commitments(self) -> dict[str, str]:
        """Each commitment that has been made, with its secret."""
        later = (entry.commitment for entry in self.entries if isinstance(entry, e.Reopened))
        return {self.header.commitment: self.header.secret} | {each: self.later_secrets.get(each, "") for each in later}

    def take(self, entry: e.Entry, line: Line) -> None:
        """Add an entry that is sealed already."""
        self.lines.append(line)
        self.entries.append(entry)
        self.closed.update(entry.closes)
        self._note(entry)
        if isinstance(entry, e.Play | e.Remarked | e.Seated | e.StandingChanged):
            self._keep(len(self.entries), entry)

    def up_to(self, length: int) -> "Journal":
        """The journal as it was when it had so many entries."""
        earlier = Journal(self.header)
        earlier.later_secrets = self.later_secrets
        for entry, line in zip(self.entries[:length], self.lines, strict=False):
            earlier.take(entry, line)
        return earlier

    def draw(self, dice: Dice) -> Faces:
        """The next dice. They are used up only when their roll is added."""
        if self._seeded and self.secret == self.header.secret:
            return self._seeded.draw(dice, self.drawn)
        return DiceStream(self.secret, f"{self._mix}\n{self.drawn}").draw(dice)

    @cached_property
    def _seeded(self) -> SeedStream | None:
        return None if self.header.terms.seed is None else SeedStream(self.header.terms.seed)

    def _mix_in(self, text: str) -> None:
        self._mix = hashlib.sha256(f"{self._mix}\n{text}".encode()).hexdigest()

    def between(self, after: int, before: int | None = None) -> Iterator[tuple[int, e.Entry]]:
        """The live entries, with their numbers."""
        numbers = range(max(after, 0) + 1, before or len(self.entries) + 1)
        return ((number, self.live[number]) for number in numbers if number in self.live)

    @property
    def _last_pause(self) -> e.Paused | None:
        return cast(e.Paused, self.live[self.pauses[-1]]) if self.pauses else None

    @property
    def rules(self) -> str:
        """The version of the rules that it was last played under."""
        return (self._last_pause or self.opening).rules

    @property
    def spare(self) -> tuple[dict[int, e.Entry], int] | None:
        if not ((pause := self._last_pause) and pause.spare):
            return None
        return {n: self.entries[n - 1] for n in pause.spare if 0 < n <= len(self.entries)}, pause.spare_depth

    def rolls(self) -> list[RollTold]:
        """Those that are live."""
        rolls: list[RollTold] = []
        for number, entry in self.live.items():
            if isinstance(entry, e.Rolled):
                rolls.append(RollTold(number, entry, []))
            elif isinstance(entry, e.Told) and entry.kind == Kind.ROLL and rolls:
                tellings = rolls[-1].tellings
                if not tellings or (not entry.game_master and entry.dice == tellings[0].dice):
                    tellings.append(entry)
        return rolls

    def round_of(self, seat: str | None) -> int:
        """Whatever comes before the first heading counts as the first round."""
        return max(1, self.headings[seat])

    def in_force(self, seat: str | None) -> list[e.Standing]:
        """A seat's standing answers for the present round. They rest while a program plays the seat."""
        standing = self.standing[seat].values() if self.seated[seat].player == "person" else ()
        return [each for each in standing if each.round in (None, self.round_of(seat))]

    def people(self) -> list[str]:
        return [seat for seat, seated in self.seated.items() if seat is not None and seated.player == "person"]

    def unstirred(self) -> list[str]:
        """The people whose words the first dice are waiting for."""
        if not self.header.terms.stirred or self.has_begun:
            return []
        return [seat for seat in self.people() if seat not in self.stirred]

    def _note(self, entry: e.Entry) -> None:
        match entry:
            case e.Seated():
                self._seat(entry)
            case e.Stirred():
                self.stirred.add(entry.seat)
                self._mix_in(entry.words)
            case e.Decided():
                self._mix_in(entry.answer)
            case e.StandingChanged():
                self.ever_standing[entry.seat] += entry.given
            case e.Opened():
                self.opening = entry
            case e.Rolled(by="stream", copy_of=None):
                self.drawn += entry.number
            case e.Reopened():
                self.secret, self._is_secret_shown = self.later_secrets.get(entry.commitment, ""), False
            case e.Requested():
                self.undo_backers = [entry.seat]
            case e.Consented():
                self.undo_backers = [*self.undo_backers, entry.seat] if entry.agrees else []
            case e.Undone():
                self._take_back(entry)
        if isinstance(entry, e.Play | e.Undone | e.Seated):
            self.undo_backers = []

    def _seat(self, entry: e.Seated) -> None:
        if self.has_begun and entry.player != "person" and entry.seat in self.people():
            self.handovers.add(len(self.entries))
        self.seated[entry.seat] = entry

    def _take_back(self, undo: e.Undone) -> None:
        taken = {n: each for n, each in self.between(undo.start - 1) if _takes_back(undo, each)}
        live = self.live | self.taken_back.get(undo.restores or 0, {})
        if isinstance(live.get(change := undo.standing_change or 0), e.StandingChanged):
            del live[change]
        self.taken_back[len(self.entries)] = taken
        self._sort_out((number, live[number]) for number in sorted(live.keys() - taken.keys()))

    def _sort_out(self, live: Iterable[tuple[int, e.Entry]]) -> None:
        #: The entries that no undo has taken back, by number. The rest of these attributes sort them by kind.
        self.live: dict[int, e.Entry] = {}
        self.pauses: list[int] = []
        self.has_begun = self.is_overridden = False
        self.delegated: dict[str | None, e.Span] = {}
        self.standing: defaultdict[str | None, dict[int, e.Standing]] = defaultdict(dict)
        self.headings: Counter[str | None] = Counter()
        self.ending: e.Ended | None = None
        for number, entry in live:
            self._keep(number, entry)

    def _keep(self, number: int, entry: e.Entry) -> None:
        self.live[number] = entry
        match entry:
            case e.Paused():
                self.pauses.append(number)
            case e.Told():
                if entry.kind == Kind.HEADING:
                    self.headings.update(filter(entry.reaches, self.seated))
                for seat, span in list(self.delegated.items()):
                    if span in _SPANS_ENDED_BY.get(entry.kind, ()) and entry.reaches(seat):
                        del self.delegated[seat]
            case e.StandingChanged():
                kept = {id: each for id, each in self.standing[entry.seat].items() if id not in entry.withdrawn}
                self.standing[entry.seat] = kept | {each.id: each for each in entry.given}
            case e.Changed():
                self.is_overridden = True
            case e.Delegated():
                self.delegated[entry.seat] = entry.span
            case e.Seated():
                self.delegated.pop(entry.seat, None)
            case e.Ended():
                self.ending, self._is_secret_shown = entry, True
        self.has_begun |= isinstance(entry, e.Answer | e.Told | e.Paused)


def _takes_back(undo: e.Undone, entry: e.Entry) -> bool:
    if not isinstance(entry, e.Play) or (undo.keeps_story and isinstance(entry, e.Told | e.Delegated)):
        return False
    return undo.only is None or (isinstance(entry, e.Decided | e.Delegated) and entry.seat == undo.only)
