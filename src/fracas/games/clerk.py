"""Carries a battle on from its journal: rolls the dice, plays the computer's seats, and writes it all down."""

from collections.abc import Iterable

from fracas.analysis.story import facts_known_to
from fracas.engine import Battle, Position
from fracas.engine.referee import DiceSource, Throw
from fracas.games import entries as e
from fracas.games.journal import Journal
from fracas.games.questions import doctrine_entry, roll_entry
from fracas.games.replay import Ask, Memory, Misfit, Replay, chosen, thrown


class Clerk:
    """`salvage` holds answers that were taken back, by number: they are used again for as long as they fit.

    `dice` takes the place of the journal's own.
    """

    def __init__(
        self, journal: Journal, salvage: Iterable[tuple[int, e.Answer]] = (), dice: DiceSource | None = None
    ) -> None:
        self._journal, self._dice = journal, dice
        self._salvage = {answer.key: (number, answer) for number, answer in salvage}

    def advance(self, battle: Battle, memory: Memory) -> Replay:
        """Play on until a person is needed, or to the end."""
        journal = self._journal
        table = Replay(battle, journal.answers, self._answer, journal.changes, memory).play(battle.fight)
        self._write_events(table)
        if not table.waiting and not journal.ending:
            journal.add(e.Ended(scenes=scenes(battle, table, ended=True)))
        return table

    def _write_events(self, table: Replay) -> None:
        for event in table.events[len(self._journal.events) :]:
            self._journal.add(e.Told.of(event))

    def _answer(self, table: Replay, ask: Ask) -> e.Answer | None:
        self._write_events(table)
        if answer := self._salvaged(ask) or self._unattended(ask):
            self._journal.add(answer)
        return answer

    def _salvaged(self, ask: Ask) -> e.Answer | None:
        if ask.key not in self._salvage:
            return None
        number, answer = self._salvage[ask.key]
        try:
            thrown(answer, ask.wanted) if isinstance(ask.wanted, Throw) else chosen(answer, ask.wanted)
        except Misfit:
            self._salvage.clear()
            return None
        return answer.model_copy(update={"copy_of": number, "closes": (), "prompt": ask.prompt})

    def _unattended(self, ask: Ask) -> e.Answer | None:
        journal, wanted = self._journal, ask.wanted
        if isinstance(wanted, Throw):
            if self._dice:
                return roll_entry(ask.key, wanted, self._dice.faces(wanted), "person")
            roller = answerer(ask)
            if journal.seated[roller].typed_dice and roller not in journal.delegated:
                return None
            return roll_entry(ask.key, wanted, journal.draw(wanted.roll.dice), "stream")
        if journal.seated[ask.seat].player != "computer" and ask.seat not in journal.delegated:
            return None
        return doctrine_entry(ask.key, wanted)


def answerer(ask: Ask) -> str | None:
    """Who is asked. A roll that is kept from its own seat falls to the game master."""
    return None if isinstance(ask.wanted, Throw) and not ask.audience.includes(ask.seat) else ask.seat


def viewers(battle: Battle) -> tuple[str | None, ...]:
    return (None, *battle.seats, e.SPECTATOR)


def scenes(battle: Battle, position: Position, *, ended: bool) -> tuple[e.Scene, ...]:
    show = battle.summary if ended else battle.view
    return tuple(
        e.Scene(seat=seat, figures=tuple(show(position, seat)), facts=facts_known_to(seat, battle, position))
        for seat in viewers(battle)
    )


def retrace(battle: Battle, journal: Journal, memory: Memory, agreed: int = 0) -> Replay:
    """Replay a journal, adding nothing. Raises `Misfit` at the first entry that the rules would not have written.

    The first `agreed` events are known to be right.
    """
    table = Replay(battle, journal.answers, changes=journal.changes, memory=memory)
    try:
        table.play(battle.fight)
    finally:  # An event that differs comes before the answer that it made a misfit of.
        for stored, event in zip(journal.events[agreed:], table.events[agreed:], strict=False):
            if not stored.agrees_with(told := e.Told.of(event)):
                cause = f'the rules tell "{told.text}" there' if told.text != stored.text else "its details differ"
                raise Misfit(stored, cause)
    if unused := next((answer for key, answer in journal.answers.items() if key not in memory.used), None):
        raise Misfit(unused, "the rules do not ask for it")
    if len(journal.events) > len(table.events):
        raise Misfit(journal.events[len(table.events)], "the rules do not tell it")
    return table


def check_whole(battle: Battle, journal: Journal, table: Replay) -> None:
    """Raise `Misfit` unless a journal stops where its replay does, and with the same result."""
    last = journal.ending or journal.entries[-1]
    if len(table.events) > len(journal.events):
        raise Misfit(last, f'the rules go on to tell "{table.events[len(journal.events)].text}"')
    if bool(table.waiting) == bool(journal.ending):
        raise Misfit(last, "the rules do not end the battle there" if table.waiting else "the rules end it there")
    for scene in journal.ending.scenes if journal.ending else ():
        facts = facts_known_to(scene.seat, battle, table)
        for name, value in scene.facts.items():
            if facts.get(name, value) != value:
                raise Misfit(last, f"the rules end with {name} = {facts[name]}, not {value}")


def described(entry: object) -> str:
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
    return f"the {getattr(entry, 'type', 'journal')} entry"
