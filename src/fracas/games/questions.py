"""What a person is asked, as plain data, and how their answer is read."""

import re
import unicodedata
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any, Literal

from fracas.engine import Decision, Roll
from fracas.engine.dice import Faces
from fracas.engine.referee import Throw
from fracas.engine.throws import can_show, total_will_do
from fracas.engine.topics import subjects_of, topic_of
from fracas.errors import IllegalAnswer
from fracas.games.clicking import verbs_before
from fracas.games.entries import Decided, Decider, Rolled

MAX_TEXT_LENGTH = 2_000
#: The answer that has typed dice rolled by the game after all.
ROLL_FOR_ME = "roll"
_MOST_OFFERS_KEPT = 24


class Stale(IllegalAnswer):
    """An answer to a question that is not, or is no longer, being asked."""


@dataclass(frozen=True)
class Option:
    """An answer as it is typed, and in plain words. An attack has its chance of success."""

    answer: str
    label: str
    chance: float | None = None
    #: The names of the shapes on the board that it is about, and the point on the board that it leads to.
    pieces: tuple[str, ...] = ()
    point: tuple[float, float] | None = None


@dataclass(frozen=True, kw_only=True)
class Question:
    """What a game is waiting for from one seat."""

    #: Counted for each seat apart, and never used twice.
    id: int
    seat: str | None
    #: A choice, dice to type in, or words to stir into the game's dice.
    kind: Literal["decision", "roll", "words"]
    rule: str
    prompt: str
    options: tuple[Option, ...] = ()
    #: Doctrine's answer.
    default: str = ""
    #: How to write an answer that is not among the options. Empty if there are no others.
    hint: str = ""
    #: If the default takes it for granted that the seat goes ahead, as with an attack: the answer that does not.
    decline: str = ""
    #: For a standing answer: what kind of decision it is, and whom or what it is about.
    topic: str = ""
    subjects: tuple[str, ...] = ()
    #: Why the standing answer that was meant for it has not been given.
    excuse: str = ""
    #: What `hint` lets a click on the board mean: the verbs that take a point, and those that take a piece's name.
    point_verbs: tuple[str, ...] = ()
    piece_verbs: tuple[str, ...] = ()
    #: In a campaign, the fight, move or mission that it belongs to, and the last that the seat has heard of that.
    about: str = ""
    so_far: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        data = asdict(self) | {"options": [asdict(option) for option in self.options]}
        return {key: value for key, value in data.items() if self.about or key not in ("about", "so_far")}


def option_of(decision: Decision[Any], choice: object) -> Option:
    answer = str(decision.spell(choice))
    label = decision.label(choice) if decision.label else answer
    chance = decision.chance(choice) if decision.chance else None
    point = decision.point(choice) if decision.point else None
    return Option(answer, label, chance, tuple(decision.pieces(choice)), point)


def decision_question(number: int, decision: Decision[Any]) -> Question:
    options = [option_of(decision, choice) for choice in decision.options()]
    default = option_of(decision, decision.doctrine())
    if all(option.answer != default.answer for option in options):
        options.insert(0, default)
    point_verbs = verbs_before("X,Y", decision.hint)
    return Question(
        id=number,
        seat=None if decision.is_game_masters else decision.seat,
        kind="decision",
        rule=decision.rule,
        prompt=decision.prompt,
        options=_each_move_once(options, default, point_verbs),
        default=default.answer,
        hint=decision.hint or ("any other legal answer" if decision.parse else ""),
        decline=_decline(decision) if decision.is_premise else "",
        topic=topic_of(decision),
        subjects=subjects_of(decision),
        point_verbs=point_verbs,
        piece_verbs=verbs_before("NAME", decision.hint),
    )


def _each_move_once(options: list[Option], default: Option, verbs: tuple[str, ...]) -> tuple[Option, ...]:
    """Two ways to write a move to one point, such as towards two things in a line, are one option."""
    distinct: dict[object, Option] = {}
    for option in options:
        verb = option.answer.partition(" ")[0]
        move = (verb, option.point) if option.point and verb in verbs else option.answer
        if move not in distinct or option.answer == default.answer:
            distinct[move] = option
    return tuple(distinct.values())


def _decline(decision: Decision[Any]) -> str:
    """No or nothing, where that is an option, and otherwise the last."""
    options = list(decision.options())
    return str(decision.spell(next((choice for choice in options if not choice), options[-1])))


def roll_question(number: int, seat: str | None, throw: Throw) -> Question:
    return Question(
        id=number,
        seat=seat,
        kind="roll",
        rule=throw.rule,
        prompt=f"{throw.what}: roll {throw.roll.dice}",
        options=(Option(ROLL_FOR_ME, "Roll for me"),),
        default=ROLL_FOR_ME,
        hint=_how_to_type(throw.roll),
    )


def words_question(number: int, seat: str) -> Question:
    prompt = "Give some words to stir into the dice, so that nobody can have chosen them"
    return Question(id=number, seat=seat, kind="words", rule="", prompt=prompt, hint="any words of your own")


def _how_to_type(roll: Roll[Any]) -> str:
    number, sides = roll.dice
    if number == 1:
        return f"the face, from 1 to {sides}"
    faces = f"the {number} faces, each from 1 to {sides}"
    return f"{faces}, or their total before modifiers" if total_will_do(roll) else f"{faces}, in order"


def typed_faces(text: str, throw: Throw) -> Faces:
    """Read `3 5 4`, `3,5,4`, `3+5+4` or, where it is enough, `12`."""
    written = re.findall(r"[^\s,;+]+", text)
    if all(re.fullmatch(r"[0-9]{1,9}", face) for face in written):
        faces = tuple(map(int, written))
        if len(faces) == throw.roll.dice.number and throw.roll.dice.sides in (10, 100):
            faces = tuple(face or throw.roll.dice.sides for face in faces)  # Such dice show their top face as 0.
        if can_show(throw.roll, faces):
            return faces
    raise IllegalAnswer(
        f'"{text[:40]}" is not a roll of {throw.roll.dice}; give {_how_to_type(throw.roll)}', throw.rule
    )


def roll_entry(key: str, throw: Throw, faces: Faces, by: Literal["stream", "person"]) -> Rolled:
    number, sides = throw.roll.dice
    return Rolled(
        key=key,
        seat=throw.seat,
        rule=throw.rule,
        prompt=throw.what,
        by=by,
        number=number,
        sides=sides,
        faces=faces,
        hopes=throw.roll.hopes,
    )


def decision_entry(key: str, decision: Decision[Any], answer: str, by: Decider) -> Decided:
    entry = Decided(key=key, seat=decision.seat, rule=decision.rule, prompt=decision.prompt, by=by, answer=answer)
    if by != "person":
        return entry
    # What is offered beside a hint is a shortlist, and of no use in another position.
    offered = () if decision.parse else tuple(map(decision.spell, islice(decision.options(), _MOST_OFFERS_KEPT)))
    return entry.model_copy(update={"topic": topic_of(decision), "subjects": subjects_of(decision), "offered": offered})


def checked_text(text: str, what: str) -> str:
    """A person's own words, fit to be stored and shown."""
    if len(text) > MAX_TEXT_LENGTH:
        raise IllegalAnswer(f"{what} is longer than the limit of {MAX_TEXT_LENGTH:,} characters")
    text = unicodedata.normalize("NFC", re.sub(r"[\t\r\n]+", " ", text).strip())
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
        raise IllegalAnswer(f"{what} cannot hold control characters")
    return text


def named(seat: str | None) -> str:
    return "the game master" if seat is None else seat
