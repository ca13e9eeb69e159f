"""`fracas game`: play by post, one command for each move, with no prompts."""

import json
import shlex
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from fracas.analysis.story import items_of
from fracas.cli.arguments import AsJson, ReportFormat, ScenarioName
from fracas.cli.output import print_document, print_json, warn
from fracas.cli.prompts import question_items, status
from fracas.cli.seats import ALL_PEOPLE, Actor, GameFile, Seating, Viewer, as_typed, open_game, seat_named
from fracas.cli.standing import FORM, ids_named, read_standing, standing_items, topic_items
from fracas.engine import Note, Sheet
from fracas.engine.forces import Care
from fracas.errors import BadInput
from fracas.files.faces import parse_faces
from fracas.files.paths import parse_assignment
from fracas.games.entries import Player, Span
from fracas.games.game import Game
from fracas.games.questions import named
from fracas.games.standing import Lasting
from fracas.reports import Document, Format, Heading, Item
from fracas.reports.document import printable

app = App(name="game", help="Play by post: one command for each move.\n\nExample: `fracas game pending vesta.fracas`")

QuestionId = Annotated[int, Parameter(name="--id", help="The id of the question, as `pending` gave it.")]
Reason = Annotated[str, Parameter(help="Shown to everyone who is told of the change.")]

_OPTIONS_IN_BRIEF = 8


@app.command(sort_key=0)
def new(
    scenario: ScenarioName,
    game: Annotated[Path, Parameter(help="The file to save it in, which must not exist.")],
    /,
    *,
    seating: Seating = ALL_PEOPLE,
    as_json: AsJson = False,
) -> None:
    """Begin a saved game, and print the commitment to publish.

    Example: `fracas game new trouble-at-vesta vesta.fracas --stir`
    """
    with seating.start(scenario, game) as begun:
        line = f"Publish this commitment before play: {begun.commitment}"
        if seating.seed is not None:
            line = "The dice come from your seed, not from a committed secret."
        _done(begun, line, as_json, commitment=begun.commitment, seats=begun.seats)


@app.command(sort_key=1)
def pending(game: GameFile, /, *, seat: Viewer = None, format: ReportFormat = "text", as_json: AsJson = False) -> None:
    """Print a seat's view and its pending question or, with no seat, who is being waited for.

    Example: `fracas game pending vesta.fracas --as red`
    """
    with open_game(game) as opened:
        opened.play_on()
        viewer = Game.SPECTATOR if seat is None else seat_named(seat, opened.seats)
        if as_json:
            question = opened.pending(viewer)
            asked = question.to_dict() if question else None
            progress = _progress(opened, None if seat is None else viewer)
            print_json({**progress, "question": asked, "view": opened.view(viewer).to_dict()})
        elif seat is None:
            print_document(Document(opened.title, opened.notice, [Note(status(opened, None))]), format)
        else:
            _print_turn(opened, game, viewer, format)


def _print_turn(game: Game, path: str, seat: str | None, format: Format) -> None:
    events = game.story(seat).events
    rounds = [place for place, event in enumerate(events) if event.kind == "heading"]
    # The last round too, since a new one may have begun straight after the seat's last move.
    items: list[Item] = items_of(events[rounds[-2] if len(rounds) > 1 else 0 :])
    items += [Heading("Now"), *game.view(seat).blocks, Note(status(game, seat))]
    items += standing_items(game, seat) if game.standing_answers(seat) and not game.over else []
    items += _asking(game, path if format == "text" else Path(path).name, seat)
    print_document(Document(game.title, f"As {named(seat)} sees it. {game.notice}".strip(), items), format)


def _asking(game: Game, path: str, seat: str | None, most: int | None = None) -> list[Item]:
    if not (question := game.pending(seat)):
        return []
    command = f"fracas game answer {shlex.quote(path)} --as {as_typed(seat, game.seats)} --id {question.id} ANSWER"
    shown = question_items(question, most=most, for_all="see `fracas game pending`")
    return [*shown, Note(f"Question {question.id}: {command}")]


@app.command(sort_key=2)
def answer(
    game: GameFile,
    /,
    *text: Annotated[str, Parameter(name="answer", help="An option, or the dice as they fell.")],
    seat: Actor,
    question: QuestionId,
    words: Annotated[str, Parameter(help="Any words of the player's, to mix into the dice.")] = "",
    lasts: Annotated[Lasting | None, Parameter(help="Make it a standing answer, for so long.")] = None,
    condition: Annotated[str, Parameter(name="--while", help="Make it a standing answer while this holds.")] = "",
    as_json: AsJson = False,
) -> None:
    """Answer a seat's pending question, and print its receipt and its next question.

    Example: `fracas game answer vesta.fracas --as red --id 1 yes`
    """
    with open_game(game) as opened:
        actor = seat_named(seat, opened.seats)
        receipt = opened.act(actor, question, " ".join(text), words=words, lasts=lasts, condition=condition)
        _moved(opened, game, f"Recorded, with receipt {receipt}.", as_json, actor, receipt=receipt)


@app.command(sort_key=3)
def standing(
    game: GameFile,
    /,
    *given: Annotated[str, Parameter(name="answer", help=f"`{FORM}`")],
    seat: Actor,
    lasts: Annotated[Lasting, Parameter(help="How long these answers stand.")] = "always",
    withdraw: Annotated[list[str] | None, Parameter(metavar="NUMBER", help="Or `all`. May be repeated.")] = None,
    format: ReportFormat = "text",
    as_json: AsJson = False,
) -> None:
    """Give or withdraw a seat's standing answers. With no change, list them and what a round may ask.

    Example: `fracas game standing vesta.fracas --as crew "flee = no" "roll-over = no"`
    """
    with open_game(game) as opened:
        actor = seat_named(seat, opened.seats)
        if given or withdraw:
            answers = [read_standing(text, lasts) for text in given]
            receipt = opened.stand(actor, *answers, withdraw=ids_named(withdraw or [], opened, actor))
            kept = opened.standing_answers(actor)
            lines = "".join(f"\n{each.id}) {each}" for each in kept)
            details = {"receipt": receipt, "standing_answers": list(map(asdict, kept))}
            _moved(opened, game, f"Recorded, with receipt {receipt}.{lines}", as_json, actor, **details)
        elif as_json:
            kept, topics = opened.standing_answers(actor), opened.topics(actor)
            print_json({"standing_answers": list(map(asdict, kept)), "topics": list(map(asdict, topics))})
        else:
            items = [*standing_items(opened, actor), *topic_items(opened, actor), Note(f"Write each as {FORM}")]
            print_document(Document(opened.title, f"For the eyes of {named(actor)}.", items), format)


@app.command(sort_key=4)
def delegate(
    game: GameFile,
    span: Annotated[Span, Parameter(help="How far doctrine plays.")],
    /,
    *,
    seat: Actor,
    question: QuestionId,
    as_json: AsJson = False,
) -> None:
    """Let doctrine finish this step, round or battle for a seat.

    Example: `fracas game delegate vesta.fracas round --as red --id 2`
    """
    with open_game(game) as opened:
        opened.delegate(actor := seat_named(seat, opened.seats), question, span)
        _moved(opened, game, f"Doctrine finishes this {span}.", as_json, actor)


@app.command(sort_key=5)
def undo(game: GameFile, /, *, seat: Actor, as_json: AsJson = False) -> None:
    """Take back a seat's last move, or ask to. The game master takes back anybody's.

    Example: `fracas game undo vesta.fracas --as red`
    """
    with open_game(game) as opened:
        undone = opened.undo(actor := seat_named(seat, opened.seats))
        message = "Taken back." if undone else "Not taken back yet: see `fracas game consent`."
        _moved(opened, game, message, as_json, actor)


@app.command(sort_key=6)
def consent(
    game: GameFile,
    /,
    *,
    seat: Actor,
    refuse: Annotated[bool, Parameter(help="Refuse it instead.")] = False,
    as_json: AsJson = False,
) -> None:
    """Agree to the undo that another seat has asked for.

    Example: `fracas game consent vesta.fracas --as blue`
    """
    with open_game(game) as opened:
        undone = opened.consent(actor := seat_named(seat, opened.seats), not refuse)
        _done(opened, "Taken back." if undone else "Refused." if refuse else "Agreed.", as_json, actor)


@app.command(sort_key=7)
def override(
    game: GameFile,
    change: Annotated[str | None, Parameter(metavar="PATH=VALUE", help="A part, and its new value.")] = None,
    /,
    *,
    roll: Annotated[int | None, Parameter(help="The number of the roll to change. By default, the last.")] = None,
    faces: Annotated[str | None, Parameter(metavar="3,5", help="What the roll should have been.")] = None,
    modifier: Annotated[int, Parameter(help="One more modifier for the roll.")] = 0,
    reason: Reason = "",
    dry_run: Annotated[bool, Parameter(help="Only say how much play a change to this roll would take back.")] = False,
    as_of: Annotated[int | None, Parameter(help="Refuse it unless the game is still at the version listed.")] = None,
    as_json: AsJson = False,
) -> None:
    """As game master, change a part of the state, a roll or its modifiers. With no change, list them.

    Example: `fracas game override vesta.fracas --modifier 1 --reason "we forgot the radiators"`
    """
    of_roll = roll is not None or faces is not None or modifier != 0 or dry_run
    if change is not None and of_roll:
        raise BadInput("change a part or a roll, not both at once")
    with open_game(game) as opened:
        if change is not None:
            opened.override(parse_assignment(change)[0], change.partition("=")[2], reason, version=as_of)
            return _done(opened, "Changed, and logged.", as_json)
        if not of_roll:
            return _list_overrides(opened, as_json)
        version, rewind = opened.version if as_of is None else as_of, opened.takes_back(roll)
        if dry_run:
            return _done(opened, f"{rewind} Nothing has changed.", as_json, takes_back=asdict(rewind))
        thrown = parse_faces(faces) if faces else None
        opened.override_roll(roll, faces=thrown, modifier=modifier, reason=reason, version=version)
        message = f"Changed, and logged. {rewind} `fracas game undo --as gm` puts it all back."
        return _done(opened, message, as_json, takes_back=asdict(rewind))


def _list_overrides(game: Game, as_json: bool) -> None:
    parts, rolls = game.parts(), {str(number): event.text for number, event in game.rolls().items()}
    if as_json:
        print_json({"parts": parts, "rolls": rolls, "version": game.version})
    else:
        sheets = Sheet("Parts", ("Path", "Value"), tuple(parts.items())), Sheet("Rolls", ("", ""), tuple(rolls.items()))
        print_document(Document(game.title, f"For the game master's eyes. Version {game.version}.", sheets))


@app.command(sort_key=8)
def assign(
    game: GameFile,
    seat: Annotated[str, Parameter(help="A seat, or `gm`.")],
    player: Annotated[Player | None, Parameter(help="Who plays it from now on.")] = None,
    /,
    *,
    typed_dice: Annotated[bool | None, Parameter(negative="--rolled-dice", help="Whether it types its dice.")] = None,
    as_json: AsJson = False,
) -> None:
    """Change who plays a seat, or how its dice are rolled.

    Example: `fracas game assign vesta.fracas blue computer`
    """
    with open_game(game) as opened:
        opened.assign(seat_named(seat, opened.seats), player, typed_dice=typed_dice)
        _done(opened, "Assigned.", as_json)


@app.command(sort_key=9)
def export(game: GameFile, /, *, seat: Viewer = None, as_json: AsJson = True) -> None:
    """Print a game as readable JSON: all of it, or what one seat knows.

    Example: `fracas game export vesta.fracas --as red`
    """
    with open_game(game) as opened:
        print(json.dumps(opened.export(seat_named(seat, opened.seats)), indent=2))


@app.command(sort_key=10)
def survivors(
    game: GameFile,
    /,
    *,
    side: Annotated[str | None, Parameter(help="Print only this side, as a force for other scenarios.")] = None,
    rest: Annotated[bool, Parameter(help="Its people recover first.")] = False,
    repair: Annotated[bool, Parameter(help="Its machines are mended first.")] = False,
    reload: Annotated[bool, Parameter(help="Its ammunition and fuel are made up first.")] = False,
    as_json: AsJson = False,
) -> None:
    """Print the survivors of a finished battle as a scenario, or one side's as a force, damage included.

    Example: `fracas game survivors vesta.fracas --side crew --rest --reload > crew.toml`
    """
    wanted: dict[Care, bool] = {"rest": rest, "repair": repair, "reload": reload}
    with open_game(game) as opened:
        sequel = opened.sequel(side, after=[care for care in wanted if wanted[care]])
    warn(*(f"keep {name} beside this {'force' if side else 'scenario'}" for name in sequel.files))
    if sequel.no_fight:
        warn(sequel.no_fight)
    if as_json:
        print_json(sequel.data)
    else:
        sys.stdout.write(sequel.text)


@app.command(sort_key=11)
def update(game: GameFile, /, *, as_json: AsJson = False) -> None:
    """Save an old game's position under today's rules. Its next move does so anyway.

    Example: `fracas game update vesta.fracas`
    """
    with open_game(game) as opened:
        _done(opened, opened.update(), as_json)


def _progress(game: Game, viewer: str | None) -> dict[str, object]:
    request, waiting = game.undo_request, game.waiting_as_seen_by(viewer)
    return {"over": game.over, "waiting_for": waiting, "undo_asked_by": request.seat if request else None}


def _moved(game: Game, path: str, message: str, as_json: bool, seat: str | None, **details: object) -> None:
    """As `_done`, with the seat's next question."""
    question = game.pending(seat)
    _done(game, message, as_json, seat, question=question.to_dict() if question else None, **details)
    if question and not as_json:
        print()
        print_document(Document("", "", _asking(game, path, seat, _OPTIONS_IN_BRIEF)))


def _done(game: Game, message: str, as_json: bool, viewer: str | None = None, **details: object) -> None:
    if as_json:
        print_json(details | _progress(game, viewer))
    else:
        print(printable(f"{message}\n{status(game, viewer)}"))
