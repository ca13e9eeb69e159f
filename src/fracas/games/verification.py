"""Checks a saved game offline: its commitment, its seals, each die, and its story against the rules."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fracas.engine import Dice, Note, Sheet, counted, registry
from fracas.errors import BadInput
from fracas.games import entries as e
from fracas.games import store
from fracas.games.clerk import check_whole, described, retrace
from fracas.games.database import Database
from fracas.games.journal import Journal, Line
from fracas.games.moves import RECEIPT_LENGTH
from fracas.games.questions import named
from fracas.games.replay import RULES_FAIL, Memory, Misfit
from fracas.games.sitting import rules_version, scenario_of
from fracas.reports import Document, Reportable
from fracas.scenarios.loading import battle_of


@dataclass(frozen=True, kw_only=True)
class Verdict(Reportable):
    """What was found wrong, and what was counted on the way."""

    problems: tuple[str, ...]
    #: What could not be checked.
    caveats: tuple[str, ...] = ()
    commitment: str
    #: None until the battle is over.
    secret: str | None = None
    counts: tuple[tuple[str, int], ...] = ()
    #: Who stirred what into the dice, for each player to look for their own.
    words: tuple[tuple[str, str], ...] = ()

    @property
    def ok(self) -> bool:
        return not self.problems

    def to_dict(self) -> dict[str, Any]:
        found = {"problems": list(self.problems), "caveats": list(self.caveats), "counts": dict(self.counts)}
        return {"ok": self.ok, "commitment": self.commitment, "secret": self.secret, "words": self.words, **found}

    def _document(self) -> Document:
        rows = tuple((name, f"{count:,}") for name, count in self.counts)
        keys = f"Commitment {self.commitment}" + (f"\nSecret     {self.secret}" if self.secret else "")
        notes = map(Note, (*self.problems, *self.caveats, keys))
        sheets = [Sheet("", ("", ""), rows)] if self.ok else []
        sheets += [Sheet("Words stirred into the dice", ("", ""), self.words)] if self.words else []
        return Document("Verified" if self.ok else "Not verified", "", [*notes, *sheets])


def verify(path: str | os.PathLike[str], expect: Iterable[str] = ()) -> Verdict:
    """`expect` lists the commitment and any receipts that were published, which the game must bear out."""
    promised = [_checked_promise(text) for text in expect]
    with closing(Database.open(Path(path), store.GAME)) as database, database.transaction(writing=False):
        header, lines, cut = store.read_header(database), store.read_lines(database), store.missing_at_end(database)
    if flaw := header.flaw():
        return Verdict(problems=(f"{flaw[0].upper()}{flaw[1:]}.",), commitment=header.commitment)
    journal = Journal(header)
    problems = list(_check_entries(journal, lines))
    if cut:
        problems.append("Entries are missing from the end of the journal, or have been added to it.")
    seals = [header.commitment, *(line.seal for line in lines.values())]
    problems += [
        f"{text} is neither this game's commitment nor one of its receipts."
        for text in promised
        if not any(seal.startswith(text) for seal in seals)
    ]
    caveats = [] if header.terms.seed is None else [_seed_caveat(journal)]
    if not problems and (difference := _replayed(journal)):
        if _has_other_rules(journal):
            caveats.append(f"It was played under other rules ({journal.opening.rules}), so only its dice and seals "
                           f"were checked. {difference}")  # fmt: skip
        else:
            problems.append(difference)
    return Verdict(
        problems=tuple(problems),
        caveats=tuple(caveats),
        commitment=header.commitment,
        secret=header.secret if journal.ending else None,
        counts=_counts(journal),
        words=tuple((named(entry.seat), entry.words) for entry in journal.entries if isinstance(entry, e.Stirred)),
    )


def _checked_promise(text: str) -> str:
    text = text.strip().lower()
    if len(text) < RECEIPT_LENGTH or text.strip("0123456789abcdef"):
        raise BadInput(f'"{text[:80]}" is not a commitment or a receipt: those are {RECEIPT_LENGTH} or more hex digits')
    return text


def _seed_caveat(journal: Journal) -> str:
    seed = f"the seed {journal.header.terms.seed}" if journal.ending else "a seed"
    return f"Its dice come from {seed}, not from a committed secret, so whoever chose the seed could foresee them."


def _check_entries(journal: Journal, lines: dict[int, Line]) -> Iterator[str]:
    """Each entry is checked against the seal stored before it, so that one change is named once."""
    sound = True
    for number, line in lines.items():
        if number != (due := len(journal.lines) + 1):
            yield f"Entry {due} is missing."
            return
        try:
            entry = e.read_entry(line.text)
        except ValueError:
            yield f"Entry {number} has been changed, and cannot be read."
            return
        # All later dice hang on a changed entry, so after one they can no longer be checked.
        flaw = _flaw_in_answer(journal, entry) if sound and isinstance(entry, e.Answer) else None
        if not flaw and journal.header.seal(journal.seal, line.text) != line.seal:
            flaw = "has been changed since it was sealed"
        if flaw:
            sound = False
            yield f"Entry {number}, {described(entry)}, {flaw}."
        journal.take(entry, line)


def _flaw_in_answer(journal: Journal, answer: e.Answer) -> str | None:
    if answer.copy_of is not None:
        original = journal.entries[answer.copy_of - 1] if 0 < answer.copy_of <= len(journal.entries) else None
        restored = {name: getattr(original, name, None) for name in ("copy_of", "closes", "prompt")}
        return None if answer.model_copy(update=restored) == original else f"differs from entry {answer.copy_of}"
    if not isinstance(answer, e.Rolled) or answer.by == "game master":
        return None
    if answer.modifiers:
        return "has a modifier that no game master gave"
    if answer.by == "person":
        may_type = any(seat in journal.seated and journal.seated[seat].typed_dice for seat in (answer.seat, None))
        return None if may_type else "is marked as typed in, by a seat whose dice were rolled for it"
    if len(answer.faces) != answer.number:
        return f"should be {counted(answer.number, 'die', 'dice')}"
    faces = journal.draw(Dice(answer.number, answer.sides))
    return None if faces == answer.faces else f"should be {','.join(map(str, faces))}"


def _replayed(journal: Journal) -> str | None:
    """Where the rules and the journal first part ways, if they do."""
    try:
        battle = battle_of(scenario_of(journal.header))
        table = retrace(battle, journal, Memory())
        if not journal.unstirred():
            check_whole(battle, journal, table)
    except BadInput as error:
        return f"Its scenario does not load: {error.faults[0]}."
    except Misfit as misfit:
        number = next(number for number, entry in enumerate(journal.entries, start=1) if entry is misfit.entry)
        return f"Entry {number}, {described(misfit.entry)}, does not follow: {misfit.cause}."
    except RULES_FAIL:
        return "The rules cannot replay it."
    return None


def _has_other_rules(journal: Journal) -> bool:
    header = journal.header
    if header.terms.ruleset not in registry.ruleset_ids():
        return True
    # The commitment covers the first of these, so a forger cannot plead old rules after the fact.
    return rules_version(header.terms.ruleset) not in (header.terms.rules, journal.opening.rules)


def _counts(journal: Journal) -> tuple[tuple[str, int], ...]:
    kinds = Counter(
        (entry.type, getattr(entry, "by", None)) for entry in journal.entries if getattr(entry, "copy_of", None) is None
    )
    return (
        ("rolls checked", kinds["roll", "stream"]),
        ("rolls typed in", kinds["roll", "person"]),
        ("decisions", sum(count for (kind, _), count in kinds.items() if kind == "decision")),
        ("events", kinds["event", None]),
        ("overrides", kinds["override", None] + kinds["roll", "game master"]),
        ("times play was taken back", kinds["undo", None]),
    )
