"""The game master steps in: to change a roll or a part, or to retell a game under today's rules."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from fracas.analysis.story import facts_known_to
from fracas.engine import Battle, Position, counted, words
from fracas.engine.referee import Throw
from fracas.engine.schema import MAX_NUMBER
from fracas.engine.state import Snapshot
from fracas.errors import BadInput
from fracas.games import entries as e
from fracas.games import parts
from fracas.games.clerk import Clerk, scenes, viewers
from fracas.games.journal import Journal, RollTold
from fracas.games.questions import checked_text, typed_faces
from fracas.games.replay import RULES_FAIL, Misfit, Replay, thrown
from fracas.games.sitting import Outdated, Sitting


def override_part(sitting: Sitting, path: str, text: str, reason: str) -> None:
    journal, battle, table = sitting.journal, sitting.battle, sitting.table()
    if journal.ending or journal.unstirred():
        raise BadInput("a part can be changed only while the battle is being fought")
    place, text = parts.locate(battle.state, path.strip()), checked_text(text, "the value")
    before = table.snapshot()
    values = list(before.values)
    values[place.part.index] = place.changed(before[place.part], text)
    try:
        remarks = list(_remarks(battle, before, Snapshot(values), place, _because(reason)))
    except RULES_FAIL:
        raise BadInput(f"{place.path}: the rules cannot make sense of {text} there") from None
    told = [seat for seat in sitting.waiting_for() if any(remark.reaches(seat) for remark in remarks)]
    change = _earliest_change(sitting, table, place, text)
    journal.add(change.model_copy(update={"closes": tuple(dict.fromkeys((None, *told)))}))
    for remark in remarks:
        journal.add(remark)
    sitting.advance()
    for seat in sitting.waiting_for():
        sitting.question(seat)  # If it cannot even be asked, the change is refused now, rather than later.


def _earliest_change(sitting: Sitting, table: Replay, place: parts.Place, text: str) -> e.Changed:
    """A step that is waiting may hold the old value, so make the change before it began, if the story allows."""
    journal, battle = sitting.journal, sitting.battle
    for events, questions in table.step_began, (len(table.events), table.questions):
        writes = table.writes[place.part.index]
        change = e.Changed(path=place.path, value=text, events=events, questions=questions, writes=writes)
        try:
            trial = Replay(battle, journal.answers, changes=[*journal.changes, change]).play(battle.fight)
        except (Misfit, *RULES_FAIL):
            continue
        retold = [e.Told.of(event) for event in trial.events[: len(journal.events)]]
        if trial.memory.used >= journal.answers.keys() and retold == [e.Told.of(event) for event in table.events]:
            return change
    raise BadInput(f"{place.path}: the rules cannot go on from {text}, or an answer already given would be illegal")


def _remarks(battle: Battle, before: Position, after: Position, place: parts.Place, why: str) -> Iterator[e.Remarked]:
    """Each seat is told what has changed in its own view, and no more."""
    if before[place.part] == after[place.part]:
        raise BadInput(f"{place.path} has that value already")
    scenes(battle, after, ended=True)  # The battle must still be able to end.
    changes = _differences(parts.listing(battle.state, before), parts.listing(battle.state, after))
    yield _remark_to(None, f"The game master changes {changes or place.path}{why}")
    for seat in viewers(battle)[1:]:
        was, now = facts_known_to(seat, battle, before), facts_known_to(seat, battle, after)
        if was != now or list(battle.view(before, seat)) != list(battle.view(after, seat)):
            yield _remark_to(seat, f"The game master changes {_differences(was, now) or 'the position'}{why}")


def _differences(was: Mapping[str, object], now: Mapping[str, object]) -> str:
    changed = [name for name in now if name in was and was[name] != now[name]]
    return ", ".join(f"{name} from {words(was[name])} to {words(now[name])}" for name in changed)


def _because(reason: str) -> str:
    return f" ({reason})" if (reason := checked_text(reason, "the reason")) else ""


def override_roll(sitting: Sitting, roll: int | None, faces: Sequence[int] | None, modifier: int, reason: str) -> None:
    sitting.table()
    journal, rolls, reason = sitting.journal, sitting.journal.rolls(), checked_text(reason, "the reason")
    if faces is None and not modifier:
        raise BadInput("give the roll new faces, or a modifier")
    if abs(modifier) > MAX_NUMBER:
        raise BadInput(f"a modifier should be no larger than {MAX_NUMBER:,}")
    if not rolls or (roll is not None and not 1 <= roll <= len(rolls)):
        raise BadInput(f"there is no such roll: {counted(len(rolls), 'roll has', 'rolls have')} been made")
    number, old, _ = overridden = rolls[(roll or 0) - 1]
    throw = _throw_of(sitting, number)
    changed = old.model_copy(
        update={
            "by": "game master",
            "faces": old.faces if faces is None else typed_faces(" ".join(map(str, faces)), throw),
            "modifiers": (*old.modifiers, (modifier, "by the game master")) if modifier else old.modifiers,
            "copy_of": None,
            "closes": (),
        }
    )
    try:
        thrown(changed, throw)
    except Misfit as misfit:
        raise BadInput(misfit.cause) from None
    # People chose in the light of the old roll, so they choose again; dice that still fit are not rolled twice.
    salvage = list(takewhile(lambda item: not _is_choice_of_person(item[1]), _answers_from(journal, number + 1)))
    remarks = list(_roll_remarks(sitting, overridden, _because(reason)))
    journal.add(e.Undone(start=number, closes=tuple(dict.fromkeys((None, *sitting.waiting_for())))))
    for remark in remarks:
        journal.add(remark)
    journal.add(changed)
    sitting.advance(Clerk(journal, [item for item in salvage if isinstance(item[1], e.Rolled)]))


def _roll_remarks(sitting: Sitting, roll: RollTold, why: str) -> Iterator[e.Remarked]:
    since = [entry for number, entry in sitting.journal.standing.items() if number > roll.number]
    for seat in viewers(sitting.battle):
        if told := roll.told_to(seat):
            yield _remark_to(seat, f"The game master overrides a roll{why}. It was: {told.text}")
        elif any(isinstance(entry, e.Told) and entry.reaches(seat) for entry in since):
            yield _remark_to(seat, "The game master takes play back")


def _remark_to(seat: str | None, text: str) -> e.Remarked:
    return e.Remarked(text=text, audience=() if seat is None else (seat,), game_master=seat is None)


def _is_choice_of_person(answer: e.Answer) -> bool:
    return isinstance(answer, e.Decided) and answer.by == "person"


def _throw_of(sitting: Sitting, number: int) -> Throw:
    earlier = [entry for place, entry in sitting.journal.standing.items() if place < number]
    answers = {entry.key: entry for entry in earlier if isinstance(entry, e.Answer)}
    changes = [entry for entry in earlier if isinstance(entry, e.Changed)]
    throw = Replay(sitting.battle, answers, changes=changes).play(sitting.battle.fight).waiting[0].wanted
    assert isinstance(throw, Throw)
    return throw


def _answers_from(journal: Journal, start: int) -> Iterator[tuple[int, e.Answer]]:
    """Up to the next change to a part, which cannot be placed in a battle that has gone differently."""
    for number, entry in journal.standing.items():
        if number >= start and isinstance(entry, e.Changed):
            return
        if number >= start and isinstance(entry, e.Answer):
            yield number, entry


def update(sitting: Sitting) -> str:
    battle, journal = sitting.battle, sitting.journal
    try:
        sitting.table()
    except Outdated:
        pass
    else:
        raise BadInput("this game needs no update: today's rules tell it just as it was played")
    if battle.seats != sitting.terms.seats:
        raise BadInput("today's rules give this scenario other seats, so it needs the version of Fracas that saved it")
    salvage, played = list(_answers_from(journal, 1)), len(journal.answers)
    journal.add(e.Undone(start=1, closes=(None, *battle.seats)))
    sitting.write_opening()
    journal.add(e.Remarked(text="The game master has had this game retold under newer rules"))
    sitting.advance(Clerk(journal, salvage))
    kept = sum(answer.copy_of is not None for answer in journal.answers.values())
    return f"Retold under today's rules, keeping {kept} of its {played} decisions and rolls."
