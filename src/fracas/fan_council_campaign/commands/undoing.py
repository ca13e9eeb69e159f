"""Taking a turn back. Whatever people have sent is kept for when it is resolved again."""

import time
from typing import NamedTuple

from fracas.engine import counted, words
from fracas.errors import BadInput
from fracas.fan_council_campaign.storage.records import digest
from fracas.fan_council_campaign.storage.store import Store, StoredTurn


class UndoPlan(NamedTuple):
    """What an undo would do."""

    #: The turn that it would reopen.
    turn: int
    lines: list[str]
    #: Changes when the plan does, so that what was agreed to is what is done.
    token: str


def _target(store: Store) -> StoredTurn:
    *resolved, current = store.turns()
    if not current.begun and not resolved:
        raise BadInput("no turn has been resolved, so there is nothing to undo")
    return current if current.begun else resolved[-1]


def plan(store: Store, *, afresh: bool) -> UndoPlan:
    turn = _target(store)
    number, is_resolved = turn.number, turn.number < store.current.number
    what = "results and reports are" if is_resolved else "progress is"
    lines = [f"Turn {number}'s {what} taken back, and its sheets are kept. Everybody is told."]
    if answers := store.answers(number):
        fate = "dropped" if afresh else "kept, as the default when the question comes again"
        lines.append(f"{counted(len(answers), 'answer')}: {fate}.")
    if senders := list(store.versions(number + 1)):
        lines.append(f"The sheets for turn {number + 1} from {words(senders)} are kept, and will be checked again.")
    for correction in store.corrections(number + 1):
        fate = "Dropped" if afresh or correction.changes is None else f"Made again after turn {number}"
        lines += (f"{fate}: {line}" for line in correction.lines)
    if store.due(store.current.number):
        lines.append("The deadline is lifted.")
    if turn.shown:
        lines.append(f"The secret of turn {number} has been published, so the turn gets new dice and a new commitment.")
    else:
        lines.append("The commitments to the dice stand.")
    history = turn, store.current, store.notices(number, None), store.versions(number + 1), answers
    return UndoPlan(number, lines, digest(repr((history, lines)))[:16])


def undo(store: Store, *, afresh: bool) -> int:
    turn = _target(store)
    store.reopen(number := turn.number)
    store.confirm(number, time.time())
    store.set_due(number, None)
    if afresh:
        store.forget(number)
    store.give_notice(number, f"The game master took turn {number} back, to resolve it again.", public=True)
    if turn.shown:
        store.renew_secret(number)
        notice = f"The secret of turn {number} had been published, so it has a new one. Its earlier commitment is void."
        store.give_notice(number, notice, public=True)
    return number
