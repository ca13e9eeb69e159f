"""Standing answers as they are typed and shown, at a terminal or in a post."""

import re
from collections.abc import Sequence

from fracas.engine import Note, Sheet
from fracas.errors import BadInput
from fracas.games.game import Game
from fracas.games.standing import Lasting, StandingAnswer, heading_of
from fracas.reports import Item

FORM = "TOPIC [for NAME + NAME] = ANSWER[; ANSWER] [while CONDITION]"
_MOST_ANSWERS_SHOWN = 24


def with_condition(text: str) -> tuple[str, str]:
    """`yes while rounds > 3`, in two."""
    answer, *condition = re.split(r"(?:^|\s)while\s", text, maxsplit=1, flags=re.IGNORECASE)
    return answer.strip(), "".join(condition).strip()


def read_standing(text: str, lasts: Lasting) -> StandingAnswer:
    heading, equals, rest = text.partition("=")
    if not equals:
        raise BadInput(f'"{text[:80]}" should be written {FORM}, as in "flee = no"')
    topic, *names = re.split(r"\sfor\s", heading.strip(), maxsplit=1, flags=re.IGNORECASE)
    answers, condition = with_condition(rest)
    subjects = tuple(names[0].split("+")) if names else ()
    return StandingAnswer(topic, tuple(answers.rstrip("; ").split(";")), subjects, condition, lasts)


def ids_named(names: Sequence[str], game: Game, seat: str | None) -> list[int]:
    if [name.casefold() for name in names] == ["all"]:
        return [each.id for each in game.standing_answers(seat)]
    if not all(re.fullmatch(r"[0-9]{1,9}", name) for name in names):
        raise BadInput('withdraw a standing answer by its number, or "all"')
    return list(map(int, names))


def standing_items(game: Game, seat: str | None) -> list[Item]:
    rows = tuple((f"{each.id})", str(each)) for each in game.standing_answers(seat))
    return [Sheet("Standing answers", ("", ""), rows) if rows else Note("No standing answers.")]


def topic_items(game: Game, seat: str | None) -> list[Item]:
    rows = []
    for topic in game.topics(seat):
        more = "; ..." if topic.answers[_MOST_ANSWERS_SHOWN:] else ""
        answers = "; ".join(topic.answers[:_MOST_ANSWERS_SHOWN]) + more
        rows.append((heading_of(topic.name, topic.subjects), f"{topic.prompt} {answers}".strip()))
    return [Sheet("What a round may ask", ("Topic", "Question and answers"), tuple(rows))] if rows else []
