"""The moments that a journal stores: one wherever play has stopped, each as a change to the one before."""

from contextlib import suppress
from functools import cache
from importlib.metadata import version

from fracas.engine import Battle, registry
from fracas.engine.fitting import mended
from fracas.engine.moments import Moment
from fracas.engine.storing import Codec, Data, Unstorable
from fracas.files.digests import source_digest
from fracas.games import entries as e
from fracas.games.journal import Journal
from fracas.games.replay import Stretch
from fracas.games.writer import Spare


@cache
def rules_version(ruleset: str, *more_packages: str) -> str:
    """Changes whenever the code that fights a battle does, released or not."""
    digest = source_digest("fracas.engine", registry.ruleset(ruleset).package, *more_packages)
    return f"{version('fracas')}+{digest[:12]}"


def marks_kept(earlier: Moment, later: Moment) -> int:
    """How many marks at the head of a trail play has left untouched."""
    return [*(old is new for old, new in zip(earlier.trail, later.trail, strict=False)), False].index(False)


class StoredMoments:
    """Reads and writes the stored moments of one journal."""

    def __init__(self, battle: Battle, journal: Journal) -> None:
        self._battle, self._journal, self._ruleset = battle, journal, journal.header.terms.ruleset
        self.codec = Codec(battle, registry.ruleset(self._ruleset).package)
        self._latest, self._is_as_stored = (0, Moment.start(battle.state)), False

    def marks(self, number: int) -> list[Data]:
        """The whole trail of the moment in this entry, as it was written."""
        pieces: list[tuple[Data, ...]] = []
        pause, wanted = self._journal.entries[number - 1], None
        while isinstance(pause, e.Paused):
            pieces.append(pause.marks[: None if wanted is None else max(0, wanted - pause.kept)])
            if not (wanted := pause.kept if wanted is None else min(wanted, pause.kept)):
                break
            if not 0 < pause.base < number:
                raise Unstorable("it rests on no earlier moment")
            pause = self._journal.entries[(number := pause.base) - 1]
        if wanted != 0 or not any(pieces):
            raise Unstorable("its trail is not whole")
        return [mark for piece in reversed(pieces) for mark in piece]

    def last_before(self, number: int) -> int:
        """The entry of the last moment that stands before this one, or 0."""
        return next((pause for pause in reversed(self._journal.pauses) if pause < number), 0)

    def stretch(self, after: int, before: int) -> Stretch:
        """From the moment in an entry, or from the start. Raises `Unstorable` or `StartsAgain`."""
        if not after:
            return Stretch(Moment.start(self._battle.state), 0, before)
        if self._latest[0] != after:
            stored = Moment(self.codec.read(self.marks(after)))
            moment = mended(self._battle, stored, self.codec.has_step)
            self._latest = after, moment
            self._is_as_stored = [mark.name for mark in stored.trail] == [mark.name for mark in moment.trail]
        return Stretch(self._latest[1], after, before)

    def write(self, moment: Moment, spare: Spare) -> None:
        """A moment that holds a value with no name is left out, and is found by replaying from the one before."""
        base, earlier = self._latest
        stands, trail = self._is_as_stored and self._journal.pauses[-1:] == [base], moment.trail
        kept = marks_kept(earlier, moment) if stands else 0
        if kept == len(trail) == len(earlier.trail) and not self._journal.spare:
            return
        with suppress(Unstorable):
            marks, rules = tuple(self.codec.write(trail, kept)), rules_version(self._ruleset)
            base, left = base if kept else 0, tuple(spare.entries)
            depth = spare.depth if left else 0
            self._journal.add(e.Paused(rules=rules, base=base, kept=kept, marks=marks, spare=left, spare_depth=depth))
            self._latest, self._is_as_stored = (len(self._journal.lines), Moment(trail)), True
