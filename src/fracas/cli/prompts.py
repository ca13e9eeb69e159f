"""How a question is laid out, at a terminal or in a post."""

from fracas.engine import Note, Sheet, words
from fracas.games.game import Game
from fracas.games.questions import Question, named
from fracas.games.telling import waited_for
from fracas.reports import Heading, Item
from fracas.reports.document import percent


def question_items(
    question: Question, *, numbered: bool = False, most: int | None = None, for_all: str = "type options"
) -> list[Item]:
    """With only the `most` options that come first, `for_all` says how to see the rest."""
    rule = f" [{question.rule}]" if question.rule else ""
    items: list[Item] = [Heading(f"{named(question.seat)}: {question.prompt}{rule}", 2)]
    if question.kind != "decision":
        rolled = f', or "{question.default}" to have it rolled' if question.default else ""
        return [*items, Note(f"Give {question.hint}{rolled}.")]
    rows = [
        (
            f"{place})" if numbered else "",
            option.answer,
            option.label if option.label != option.answer else "",
            "" if option.chance is None else percent(option.chance),
            "(doctrine)" if option.answer == question.default else "",
        )
        for place, option in enumerate(question.options, start=1)
        if most is None or place <= most or option.answer == question.default
    ]
    used = [any(column) for column in zip(*rows, strict=True)]
    cells = tuple(tuple(cell for cell, wanted in zip(row, used, strict=True) if wanted) for row in rows)
    items.append(Sheet("", ("",) * sum(used), cells))
    left = len(question.options) - len(rows)
    more = f"There {'is' if left == 1 else 'are'} {left} more: {for_all}." if left else ""
    hint = f"You may also write: {question.hint}" if question.hint else ""
    if notes := list(filter(None, (question.excuse, more, hint))):
        items.append(Note("\n".join(notes)))
    return items


def status(game: Game, viewer: str | None) -> str:
    """Where a game stands, as far as a seat may know."""
    if game.over:
        return "The battle is over."
    waiting = f"Waiting for {waited_for(game.waiting_as_seen_by(viewer))}."
    if request := game.undo_request:
        needs = words(request.waiting_for)
        return f"{waiting} {request.seat} asks to take back a move, which needs the consent of {needs}."
    return waiting
