"""Resolving a turn and answering its questions; corrections and undo."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from fracas.cli.arguments import AsJson, Seed
from fracas.cli.campaign.common import CampaignFile, MeantTurn, Viewer, app, refuse_if_overtaken, seat_of
from fracas.cli.output import print_document, print_json, say, warn
from fracas.engine import Note, Sheet, counted
from fracas.fan_council_campaign.campaign import Campaign
from fracas.files.paths import parse_assignment
from fracas.files.text import read_bytes
from fracas.games.questions import Question, Stale
from fracas.reports import Document, Entry, Heading, Item


@app.command(sort_key=4)
def resolve(
    game: CampaignFile,
    /,
    *,
    seed: Seed = None,
    auto: Annotated[bool, Parameter(help="Leave every open decision to doctrine.")] = False,
    turn: MeantTurn = None,
    as_json: AsJson = False,
) -> None:
    """Resolve the turn, all or nothing. It stops for decisions, and goes on from there when run again.

    Example: `fracas campaign resolve rim.fracas --auto`
    """
    with Campaign.open(game) as campaign:
        number, absent = campaign.turn, campaign.absent
        refuse_if_overtaken(campaign, turn)
        void = campaign.void_orders()
        done = campaign.resolve(seed, auto=auto, turn=turn, confirm=False)
        if is_retry := done and campaign.turn == number:
            number, absent, void = number - 1, (), []
        if as_json:
            questions = _as_data(_questions(campaign, None))
            print_json({"turn": number, "resolved": done, "no_sheet": absent, "pending": questions})
        elif is_retry:
            say(f"Turn {number} had been resolved by a command that was cut short. Turn {number + 1} is still open.")
        else:
            if absent:
                say(f"There is no sheet from {', '.join(absent)}.")
            if done:
                warn(*void)
                say(f"Turn {number} is resolved. Read it with `fracas campaign report {game} --as FACTION`.")
                for notice in campaign.notices():
                    say(notice)
            else:
                _print_questions(campaign, None)
        if done:
            sys.stdout.flush()
            campaign.confirm()


def _questions(campaign: Campaign, seat: str | None) -> list[Question]:
    """The game master sees everybody's."""
    return [
        question for asked in (campaign.waiting_for if seat is None else [seat]) for question in campaign.pending(asked)
    ]


def _as_data(questions: list[Question]) -> list[dict[str, object]]:
    return [question.to_dict() for question in questions]


def _print_questions(campaign: Campaign, seat: str | None) -> None:
    items: list[Item] = []
    for question in (questions := _questions(campaign, seat)):
        options = tuple((o.answer + " (default)" * (o.answer == question.default), o.label) for o in question.options)
        items += [Heading(f"{question.seat or 'Game master'}, question {question.id}: {question.about}")]
        items += [*(Entry("", line) for line in question.so_far), Entry(question.rule, question.prompt)]
        items += [Sheet("", ("Answer", "Meaning"), options), *[Note(f"Or give {question.hint}.")] * bool(question.hint)]
    for fight in campaign.watched(seat):
        items += [Heading(f"Waiting for the game master: {fight.about}"), *(Entry("", line) for line in fight.so_far)]
    if questions:
        items.append(
            Note("Answer with `fracas campaign answer GAME NUMBER ANSWER`, adding `--as FACTION` for a faction.")
        )
    elif seat is None and campaign.begun:
        items.append(Note("`fracas campaign resolve` can now finish the turn."))
    elif seat is None and (absent := campaign.absent):
        items.append(Note(f"No sheet has come from {', '.join(absent)}."))
    subtitle = f"{counted(len(questions), 'question')} to be answered"
    print_document(Document(f"Turn {campaign.turn}", subtitle, [*map(Note, campaign.notices(seat)), *items]))


@app.command(sort_key=5)
def pending(game: CampaignFile, /, *, seat: Viewer = None, as_json: AsJson = False) -> None:
    """List what the turn waits for, and from whom.

    Example: `fracas campaign pending rim.fracas`
    """
    with Campaign.open(game) as campaign:
        if as_json:
            asked, watched = _questions(campaign, seat_of(seat)), campaign.watched(seat_of(seat))
            print_json({"turn": campaign.turn, "pending": _as_data(asked), "watched": _as_data(watched)})
        else:
            _print_questions(campaign, seat_of(seat))


@app.command(sort_key=6)
def answer(
    game: CampaignFile,
    number: Annotated[int, Parameter(help="The question's number.")],
    /,
    *words: Annotated[str, Parameter(help="The answer. With none, the default.")],
    seat: Viewer = None,
    log: Annotated[list[Path] | None, Parameter(help="A MegaMek log, for each exchange in turn.")] = None,
    player: Annotated[
        list[str] | None, Parameter(metavar="FACTION=NAME", help="Who played for a side in the log.")
    ] = None,
    rolls: Annotated[Path | None, Parameter(help="A file of the dice rolls posted on the forum.")] = None,
) -> None:
    """Take a decision, or settle a fight with MegaMek logs or forum rolls.

    Example: `fracas campaign answer rim.fracas 1 --rolls thread.txt`
    """
    players: dict[str, list[str]] = {}
    for side, _, name in (text.partition("=") for text in player or ()):
        players.setdefault(side.strip(), []).append(name.strip())
    logs, posted = [read_bytes(path) for path in log or ()], read_bytes(rolls) if rolls else None
    with Campaign.open(game) as campaign:
        warn(*campaign.answer(seat_of(seat), number, " ".join(words), logs=logs, players=players, rolls=posted))
        _print_questions(campaign, seat_of(seat))


@app.command(sort_key=10)
def edit(
    game: CampaignFile,
    /,
    *changes: Annotated[
        str,
        Parameter(
            metavar="PATH=VALUE",
            help="A field of the campaign file. `none` takes it out; `+10` adds 10.",
        ),
    ],
    more: Annotated[list[str] | None, Parameter(name="--set", metavar="PATH=VALUE", help="The same.")] = None,
    reason: Annotated[str, Parameter(help="For the log.")] = "",
    dry_run: Annotated[bool, Parameter(help="Only say what it would change.")] = False,
    turn: MeantTurn = None,
) -> None:
    """Correct the campaign, and log the correction.

    Example: `fracas campaign edit rim.fracas factions.ardent.rp=40 --reason "ransom paid"`
    """
    typed = {parse_assignment(text)[0]: text.partition("=")[2] for text in (*changes, *(more or ()))}
    with Campaign.open(game) as campaign:
        refuse_if_overtaken(campaign, turn)
        for line in campaign.edit(typed, reason, turn=turn, typed=True, dry_run=dry_run):
            say(line if dry_run else f"Corrected {line}")
        if dry_run:
            say("Nothing has been changed.")
        else:
            warn(*campaign.void_orders())


@app.command(sort_key=11)
def undo(
    game: CampaignFile,
    /,
    *,
    afresh: Annotated[bool, Parameter(help="Drop the turn's answers, and the corrections made since.")] = False,
    dry_run: Annotated[bool, Parameter(help="Only say what it would take back.")] = False,
    yes: Annotated[bool, Parameter(help="Do not ask first.")] = False,
    turn: Annotated[int | None, Parameter(help="The turn to reopen. If it would be another, nothing is done.")] = None,
) -> None:
    """Go back one turn, keeping sheets, answers and corrections. A turn that has stopped goes back to its start.

    Example: `fracas campaign undo rim.fracas`
    """
    with Campaign.open(game) as campaign:
        plan = campaign.undo_plan(afresh=afresh)
        refuse_if_overtaken(campaign, turn)
        if turn not in (None, plan.turn):
            raise Stale(f"an undo would reopen turn {plan.turn}, so nothing was done")
        for line in plan.lines:
            say(line)
        must_ask = sys.stdin.isatty() and sys.stdout.isatty() and not yes
        if dry_run or (must_ask and not _agrees(f"Take turn {plan.turn} back?")):
            say("Nothing has been changed.")
        else:
            say(f"Turn {campaign.undo(token=plan.token, afresh=afresh)} is open again.")
            say(f"The commitment to the dice of turn {plan.turn}: {campaign.commitment}")
            say("Tell the players. Their pages say so, and so does `fracas campaign show --as FACTION`.")


def _agrees(question: str) -> bool:
    print(f"{question} [y/N] ", end="", flush=True)
    return sys.stdin.readline().strip().casefold() in ("y", "yes")
