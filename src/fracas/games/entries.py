"""What a journal holds. This is the stored format: add to it, but never change what a field means."""

import re
from dataclasses import fields
from functools import cache
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer, PlainValidator, TypeAdapter

from fracas.engine import Block, Dice, Drawing, Modifier, Shape, Value
from fracas.engine import events as engine
from fracas.engine.throws import Thrown

#: Stands for a seat, to ask what anybody at all may know.
SPECTATOR = "(spectator)"

Player = Literal["person", "computer", "advisor"]
Decider = Literal["person", "standing answer", "doctrine", "advisor"]
Span = Literal["step", "round", "battle"]

_FIGURES = {kind.__name__.lower(): kind for kind in (*get_args(Block), *get_args(Shape))}


def plain_figure(figure: Block | Shape) -> dict[str, Any]:
    data = {field.name: getattr(figure, field.name) for field in fields(figure)}
    if isinstance(figure, Drawing):
        data["shapes"] = [plain_figure(shape) for shape in figure.shapes]
    return {"type": type(figure).__name__.lower(), **data}


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _figure(data: Any) -> Any:
    if isinstance(data, Block):
        return data
    if not isinstance(data, dict) or str(data.get("type")) not in _FIGURES:
        raise ValueError("is not a figure")
    if isinstance(data.get("shapes"), list):
        data = data | {"shapes": [_figure(shape) for shape in data["shapes"]]}
    return _adapter(_FIGURES[data["type"]]).validate_python(data)


Figure = Annotated[Block, PlainValidator(_figure), PlainSerializer(plain_figure)]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Terms(Record):
    """All that is settled before play. The commitment covers it."""

    ruleset: str
    title: str
    #: The version of Fracas, and a digest of the rule set's code.
    rules: str
    seats: tuple[str, ...]
    scenario: dict[str, Any]
    #: The SHA-256 of each file that the scenario names.
    files: dict[str, str]
    seed: int | None
    #: Whether play waits for words from each person, to stir into the dice.
    stirred: bool
    #: Whether its workbooks are read as their spreadsheets show them. Fracas 0.1.0 read hidden tabs too.
    sheets_as_shown: bool = False


class _Entry(Record):
    #: The seats whose question this answers or withdraws. Their next question takes a new id.
    closes: tuple[str | None, ...] = ()


class Seated(_Entry):
    """Who plays a seat from now on. The seat None is the game master, who rolls what no seat does."""

    type: Literal["seat"] = "seat"
    seat: str | None
    player: Player
    typed_dice: bool


class Stirred(_Entry):
    type: Literal["words"] = "words"
    seat: str | None
    words: str


class _Answer(_Entry):
    #: The question's place in the battle: `12`, or `12.1.0` for the first choice of item 1 among simultaneous ones.
    key: str = Field(pattern=r"^\d{1,9}(\.\d{1,9})*$")
    seat: str | None
    rule: str
    prompt: str
    #: The entry that this repeats, when play that was taken back is gone through again.
    copy_of: int | None = None

    @property
    def place(self) -> int:
        return int(self.key.partition(".")[0])

    @property
    def is_simultaneous(self) -> bool:
        return "." in self.key


class Decided(_Answer):
    type: Literal["decision"] = "decision"
    by: Decider
    answer: str
    #: The id of the standing answer that gave it or, if a person did, that was given with it.
    standing: int | None = None
    #: For a person's answer: what kind of question it was, about what, and some of the options.
    topic: str = ""
    subjects: tuple[str, ...] = ()
    offered: tuple[str, ...] = ()

    @property
    def is_choice(self) -> bool:
        """Whether a person made it, then or beforehand. Other seats are never shown which."""
        return self.by in ("person", "standing answer")

    @property
    def answerer(self) -> str | None:
        """A choice that is the game master's is stored under the side that it is about."""
        return None if self.closes == (None,) else self.seat

    @property
    def reply(self) -> str:
        return self.answer


class Rolled(_Answer):
    type: Literal["roll"] = "roll"
    by: Literal["stream", "person", "game master"]
    number: int = Field(ge=1, le=1_000_000)
    sides: int = Field(ge=1, le=1_000_000)
    #: One for each die, or only their total.
    faces: tuple[int, ...]
    hopes: int
    #: What the game master has added.
    modifiers: tuple[tuple[int, str], ...] = ()

    @property
    def reply(self) -> Thrown:
        return Thrown(Dice(self.number, self.sides), self.faces, tuple(Modifier(*each) for each in self.modifiers))


class _Heard(_Entry):
    #: None for everybody.
    audience: tuple[str, ...] | None = None
    game_master: bool = True

    def reaches(self, seat: str | None) -> bool:
        return self.game_master if seat is None else self.audience is None or seat in self.audience


class Told(_Heard):
    """An event as it was told, so that a report never depends on today's rules."""

    type: Literal["event"] = "event"
    kind: engine.Kind
    rule: str
    text: str
    dice: tuple[int, ...] = ()
    modifiers: tuple[tuple[int, str], ...] = ()
    seat: str | None = None
    figure: Figure | None = None

    @classmethod
    def of(cls, event: engine.Event) -> "Told":
        only_a_total = event.roll is not None and len(event.dice) != event.roll.dice.number
        return cls(
            kind=event.kind,
            rule=event.rule,
            text=event.text,
            dice=() if only_a_total else event.dice,
            modifiers=event.modifiers,
            seat=event.seat,
            figure=event.block,
            audience=None if event.audience.seats is None else tuple(sorted(event.audience.seats)),
            game_master=event.audience.game_master,
        )

    def agrees_with(self, other: "Told") -> bool:
        """A drawing may be drawn better by a later version, and still show the same battle."""
        if isinstance(self.figure, Drawing) and isinstance(other.figure, Drawing):
            return self.model_copy(update={"figure": other.figure}) == other
        return self == other


class Remarked(_Heard):
    """A line in the story about an undo or an override. Nothing takes it back."""

    type: Literal["remark"] = "remark"
    text: str


class Changed(_Entry):
    """The game master's change to a part, made while the game waited."""

    type: Literal["override"] = "override"
    path: str
    value: str
    #: Only format 1 has these, to say when.
    events: int = 0
    questions: int = 0
    writes: int = 0


class Paused(_Entry):
    """The moment at which play stopped: the first marks of an earlier one's trail, and then these."""

    type: Literal["moment"] = "moment"
    rules: str
    base: int = 0
    kept: int = Field(default=0, ge=0)
    marks: tuple[dict[str, Any], ...]
    #: For a step that has started again: the entries that it may yet reuse, and how many steps were open.
    spare: tuple[int, ...] = ()
    spare_depth: int = 0


class Reopened(_Entry):
    """Play goes on after the secret was shown, so later dice and seals come from a new one."""

    type: Literal["reopening"] = "reopening"
    commitment: str


class Delegated(_Entry):
    type: Literal["delegation"] = "delegation"
    seat: str | None
    span: Span


class Standing(Record):
    """A standing answer, as `StandingAnswer` explains it."""

    id: int
    topic: str
    answers: tuple[str, ...]
    subjects: tuple[str, ...] = ()
    condition: str = ""
    #: The only round that it is for, by the count of the headings that its seat has heard.
    round: int | None = None


class StandingChanged(_Entry):
    """A seat withdraws some standing answers, and gives others. It is no play, so it outlasts an undo."""

    type: Literal["standing"] = "standing"
    seat: str | None
    withdrawn: tuple[int, ...] = ()
    given: tuple[Standing, ...] = ()


class Requested(_Entry):
    """A seat asks to take back its last move."""

    type: Literal["request"] = "request"
    seat: str


class Consented(_Entry):
    type: Literal["consent"] = "consent"
    seat: str | None
    agrees: bool


class Undone(_Entry):
    """Takes back the play from entry `start` on: all of it, or only one seat's."""

    type: Literal["undo"] = "undo"
    start: int
    only: str | None = None
    #: An earlier undo, whose play stands again.
    restores: int | None = None
    #: Whether the events stay in the story, as they do when a step starts again.
    keeps_story: bool = False
    #: The change to standing answers that was made with the move, and goes with it.
    standing_change: int | None = None


class Scene(Record):
    """What one seat is shown at the start or the end."""

    seat: str | None
    figures: tuple[Figure, ...]
    facts: dict[str, Value]


class Opened(_Entry):
    type: Literal["opening"] = "opening"
    rules: str
    scenes: tuple[Scene, ...]


class Ended(_Entry):
    type: Literal["ending"] = "ending"
    scenes: tuple[Scene, ...]


Answer = Decided | Rolled
#: What an undo can take back.
Play = Decided | Rolled | Told | Changed | Delegated | Paused | Ended
Entry = Play | Seated | StandingChanged | Stirred | Remarked | Requested | Consented | Undone | Opened | Reopened

_ENTRIES: dict[str, type[Entry]] = {kind.model_fields["type"].default: kind for kind in get_args(Entry)}


def entry_text(entry: Entry) -> str:
    return f'{{"type":"{entry.type}",{entry.model_dump_json(exclude_defaults=True)[1:]}'


def read_entry(text: str) -> Entry:
    """Raises `ValueError` if it is not one."""
    # One reader for every kind would be slow to build, and a game holds only a few of them.
    if not ((named := re.search(r'"type": *"(\w+)"', text)) and named[1] in _ENTRIES):
        raise ValueError("is no kind of entry")
    return _ENTRIES[named[1]].model_validate_json(text)
