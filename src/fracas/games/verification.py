"""Checks a saved game offline: its commitment, its seals, each die, and its story against the rules."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice, pairwise, takewhile
from pathlib import Path
from typing import Any

from fracas.analysis.story import facts_known_to
from fracas.engine import Battle, Dice, Note, Sheet, counted, registry
from fracas.engine.fitting import RULES_FAIL, StartsAgain
from fracas.engine.moments import Moment
from fracas.engine.pausing import Pending
from fracas.engine.resuming import Misfit
from fracas.engine.storing import Unstorable
from fracas.engine.throws import Thrown
from fracas.errors import BadInput
from fracas.games import entries as e
from fracas.games import store
from fracas.games.database import Database
from fracas.games.journal import Journal, Line
from fracas.games.moves import RECEIPT_LENGTH
from fracas.games.questions import named
from fracas.games.replay import Replay, Stretch, is_answer_to, refusal_of, replayed
from fracas.games.session import scenario_of
from fracas.games.standing import reply_to
from fracas.games.stored_moments import StoredMoments, marks_kept, rules_version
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
        later_secrets = store.read_secrets(database, header)
    if flaw := header.flaw():
        return Verdict(problems=(f"{flaw[0].upper()}{flaw[1:]}.",), commitment=header.commitment)
    journal = Journal(header)
    journal.later_secrets = later_secrets
    problems = list(_check_entries(journal, lines))
    if cut:
        problems.append("Entries are missing from the end of the journal, or have been added to it.")
    seals = [*journal.commitments(), *(line.seal for line in lines.values())]
    problems += [
        f"{text} is neither this game's commitment nor one of its receipts."
        for text in promised
        if not any(seal.startswith(text) for seal in seals)
    ]
    caveats = [] if header.terms.seed is None else [_seed_caveat(journal)]
    unreplayed: list[tuple[int, int, str, str]] = []
    for after, before, difference in () if problems else _differences(journal):
        if (rules := _other_rules(journal, after, before)) is None:
            problems.append(difference)
            break
        if unreplayed and unreplayed[-1][1:3] == (after, rules):
            after, _, _, difference = unreplayed.pop()
        unreplayed.append((after, before, rules, difference))
    caveats += [
        f"The stretch from entry {after + 1} to {min(before, len(lines))} was played under other rules ({rules}), so "
        f"only its dice and seals were checked. {difference}"
        for after, before, rules, difference in unreplayed
    ]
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
        if not flaw and journal.seal_for(line.text) != line.seal:
            flaw = "has been changed since it was sealed"
        if isinstance(entry, e.Reopened) and entry.commitment not in journal.later_secrets:
            yield f"Entry {number} reopens the game, but its secret is not the one that was committed to."
            return
        if flaw:
            sound = False
            yield f"Entry {number}, {_described(entry)}, {flaw}."
        journal.take(entry, line)


def _flaw_in_answer(journal: Journal, answer: e.Answer) -> str | None:
    if answer.copy_of is not None:
        original = journal.entries[answer.copy_of - 1] if 0 < answer.copy_of <= len(journal.entries) else None
        restored = {name: getattr(original, name, None) for name in ("copy_of", "closes", "prompt", "key")}
        return None if answer.model_copy(update=restored) == original else f"differs from entry {answer.copy_of}"
    if isinstance(answer, e.Decided):
        in_force = journal.in_force(answer.answerer) if answer.answerer in journal.seated else []
        is_unfounded = answer.by == "standing answer" and all(each.id != answer.standing for each in in_force)
        return "is put down to a standing answer that was not in force" if is_unfounded else None
    if answer.by == "game master":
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


class _Difference(Exception):
    """Where the rules and the journal first part ways."""

    def __init__(self, journal: Journal, number: int, cause: str) -> None:
        number = min(number, len(journal.entries))
        super().__init__(f"Entry {number}, {_described(journal.entries[number - 1])}, does not follow: {cause}.")


class _Audit(Replay):
    """A replay in which every event and answer must be just as it stands in the journal."""

    def hear(self, place: int) -> None:
        told, number = e.Told.of(self.events[place]), next(iter(self.script), self.end)
        stored = self.script.pop(number, None)
        if not (isinstance(stored, e.Told) and stored.agrees_with(told)):
            is_alike = isinstance(stored, e.Told) and stored.text == told.text
            cause = "its details differ" if is_alike else f'the rules tell "{told.text}" there'
            raise _Difference(self.journal, number, cause)

    def reply(self, pending: Pending) -> str | Thrown | None:
        self.stamp()
        at_once = takewhile(lambda item: isinstance(item[1], e.Answer), self.script.items())
        for number, answer in at_once if pending.is_simultaneous else islice(at_once, 1):
            if isinstance(answer, e.Answer) and is_answer_to(pending, answer):
                if refusal := refusal_of(pending, answer):
                    raise _Difference(self.journal, number, f"the rules refuse it: {refusal}")
                if isinstance(answer, e.Decided) and not self._is_as_instructed(pending, answer):
                    raise _Difference(self.journal, number, "its standing answer does not say so")
                del self.script[number]
                return answer.reply
        return None

    def _is_as_instructed(self, pending: Pending, answer: e.Decided) -> bool:
        if answer.by != "standing answer" or answer.copy_of is not None:
            return True
        cited = [each for each in self.journal.ever_standing[pending.answerer] if each.id == answer.standing]
        return reply_to(pending, cited, self.battle, self.snapshot()).answer == answer.answer


def _differences(journal: Journal) -> Iterator[tuple[int, int, str]]:
    """For each stretch between two stored moments that today's rules do not replay: its bounds, and why."""
    end = len(journal.entries) + 1
    try:
        battle = battle_of(scenario_of(journal.header))
    except BadInput as error:
        yield 0, end, f"Its scenario does not load: {error.faults[0]}."
        return
    moments = StoredMoments(battle, journal)
    checked: Stretch | None = None
    for after, before in pairwise((0, *journal.pauses, end)) if journal.has_begun else ():
        try:
            # Where the last stretch came to its stored moment, that moment need not be read, or compared, again.
            is_known = checked is not None and checked.before == after
            stretch = Stretch(checked.moment, after, before) if checked and is_known else moments.stretch(after, before)
            checked = Stretch(_check_stretch(battle, journal, moments, stretch, is_known), after, before)
        except _Difference as difference:
            yield after, before, str(difference)
        except (Unstorable, StartsAgain, Misfit, BadInput, *RULES_FAIL):
            yield after, before, f"The rules cannot replay it from entry {after + 1}."


def _check_stretch(
    battle: Battle, journal: Journal, moments: StoredMoments, stretch: Stretch, is_known: bool
) -> Moment:
    table, before = replayed(battle, journal, stretch, _Audit), stretch.before
    if unused := next((number for number in table.script if number > stretch.after), table.change and table.end):
        raise _Difference(journal, unused, "the rules do not come to it")
    if before in journal.pauses:
        kept = marks_kept(stretch.moment, table.moment) if is_known else 0
        found = moments.marks(stretch.after)[:kept] if kept else []
        found += json.loads(json.dumps(moments.codec.write(table.moment.trail, kept)))
        if [mark | {"stamp": 0} for mark in found] != [mark | {"stamp": 0} for mark in moments.marks(before)]:
            raise _Difference(journal, before, "the rules come to another position")
    elif table.moment.is_over != bool(journal.ending):
        raise _Difference(journal, before, f"the rules {'do not end' if journal.ending else 'end'} the battle there")
    elif journal.ending:
        for scene in journal.ending.scenes:
            facts = facts_known_to(scene.seat, battle, table)
            for name, value in scene.facts.items():
                if facts.get(name, value) != value:
                    raise _Difference(journal, before, f"the rules end with {name} = {facts[name]}, not {value}")
    return table.moment


def _other_rules(journal: Journal, after: int, before: int) -> str | None:
    """The version that a stretch was played under, if it is not today's."""
    terms = journal.header.terms
    today = rules_version(terms.ruleset) if terms.ruleset in registry.ruleset_ids() else None
    if today == terms.rules:  # The commitment covers it, so a forger cannot plead old rules after the fact.
        return None
    ends = (journal.live.get(number, journal.opening if not number else None) for number in (after, before))
    return next((end.rules for end in ends if isinstance(end, e.Paused | e.Opened) and end.rules != today), None)


def _described(entry: e.Entry) -> str:
    """An entry in a few words, for the game master's eyes."""
    match entry:
        case e.Decided():
            return f'the decision "{entry.answer}" of {entry.seat} ({entry.prompt})'
        case e.Rolled():
            return f'the dice {",".join(map(str, entry.faces))} for "{entry.prompt}"'
        case e.Told() | e.Remarked():
            return f'the event "{entry.text}"'
        case e.Changed():
            return f"the override of {entry.path}"
    return f"the {entry.type} entry"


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
