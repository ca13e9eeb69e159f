"""`fracas campaign`: a Fan Council campaign, from its order sheets to its reports."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from fracas.cli.app import STARTED
from fracas.cli.arguments import AsJson, Force, ReportFormat, Seed
from fracas.cli.output import complain, print_document, print_json, say, show, warn
from fracas.engine import Note, Sheet, counted, words
from fracas.errors import BadInput, Fault
from fracas.fan_council_campaign.campaign import Campaign
from fracas.fan_council_campaign.commands.submitting import EmptySheet
from fracas.files.paths import parse_assignment
from fracas.files.text import MAX_FILE_BYTES, read_bytes
from fracas.files.writing import write_file, write_folder, write_picture
from fracas.games.questions import Question, Stale
from fracas.reports import Document, Entry, Heading, Item

app = App(name="campaign", help="Run a Fan Council campaign.\n\nExample: `fracas campaign example rim`")

CampaignFile = Annotated[str, Parameter(help="The campaign's .fracas file.")]
FactionName = Annotated[str, Parameter(help="A faction's name.")]
Viewer = Annotated[
    str | None, Parameter(name="--as", metavar="FACTION|public", help="The seat. By default, the game master's.")
]
Output = Annotated[Path | None, Parameter(name=["--output", "-o"], help="The file to write.")]
MeantTurn = Annotated[int | None, Parameter(help="The turn that you mean. At any other, nothing is done.")]
FAILED = 1


@app.command(sort_key=0)
def example(folder: Path, /) -> None:
    """Write the bundled campaign, with three turns of orders, into a folder.

    Example: `fracas campaign example rim`
    """
    _write_folder(folder, Campaign.example_files(), private=False)


@app.command(sort_key=1)
def new(file: Annotated[str, Parameter(help="A campaign file in TOML.")], game: CampaignFile, /) -> None:
    """Start a campaign, at any turn.

    Example: `fracas campaign new rim/campaign.toml rim.fracas`
    """
    with Campaign.create(file, game) as campaign:
        warn(*campaign.warnings)
        say(f"{campaign.title} is in {game}, with {counted(len(campaign.factions), 'faction')}.")
        say(f"The commitment to the dice of turn {campaign.turn}: {campaign.commitment}")


@app.command(sort_key=2)
def template(
    game: CampaignFile,
    faction: FactionName,
    /,
    *,
    output: Output = None,
    computer: Annotated[bool, Parameter(help="Fill in the computer's orders.")] = False,
    force: Force = False,
) -> None:
    """Write an order sheet that lists a faction's units: .xlsx, with drop-down orders, or .csv.

    Example: `fracas campaign template rim.fracas ardent -o ardent.xlsx`
    """
    if (suffix := output.suffix.casefold() if output else ".csv") not in (".xlsx", ".csv"):
        raise BadInput(Fault("should end in .xlsx or .csv", file=str(output)))
    with Campaign.open(game) as campaign:
        orders = campaign.computer_orders(faction) if computer else []
        content = campaign.template(faction, "xlsx" if suffix == ".xlsx" else "csv", orders)
    if output:
        write_file(output, content, private=True, replace=force)
        say(f"Wrote {output}.")
    else:
        print(content.decode("utf-8-sig"), end="")


@app.command(sort_key=3)
def submit(
    game: CampaignFile,
    faction: FactionName,
    sheet: Annotated[str | None, Parameter(help="The orders: CSV, XLSX or ODS.")] = None,
    /,
    *,
    computer: Annotated[bool, Parameter(help="Have the computer write the orders instead.")] = False,
    restore: Annotated[int | None, Parameter(metavar="N", help="Submit the faction's sheet N again instead.")] = None,
    empty: Annotated[bool, Parameter(help="Let a sheet without orders replace one with some.")] = False,
    turn: MeantTurn = None,
    format: ReportFormat = "text",
    as_json: AsJson = False,
) -> None:
    """Check a faction's orders and, if every row is legal, store them in place of any earlier ones.

    Example: `fracas campaign submit rim.fracas ardent ardent.xlsx`
    """
    if [computer, sheet is not None, restore is not None].count(True) != 1:
        raise BadInput("give one of a sheet, --computer and --restore")
    with Campaign.open(game) as campaign:
        _refuse_if_overtaken(campaign, turn)
        try:
            if restore is None:
                orders = campaign.computer_orders(faction) if sheet is None else sheet
                receipt = campaign.submit(faction, orders, turn=turn, empty=empty)
            else:
                receipt = campaign.restore(faction, restore, turn=turn)
        except EmptySheet as error:
            raise BadInput(f"{error}; to withdraw those orders, add --empty") from None
        except BadInput as error:
            raise BadInput(*_by_row(*error.faults)) from None
    warn(*_by_row(*receipt.warnings))
    show(receipt, format, as_json)


@app.command(sort_key=4)
def sheets(game: CampaignFile, faction: FactionName, /, *, as_json: AsJson = False) -> None:
    """List every sheet that a faction has sent for this turn. `submit --restore N` brings one back.

    Example: `fracas campaign sheets rim.fracas ardent`
    """
    with Campaign.open(game) as campaign:
        turn, sent = campaign.turn, campaign.sheets(faction)
    if as_json:
        return print_json({"turn": turn, "sheets": [sheet._asdict() for sheet in sent]})
    items: list[Item] = []
    for version, rows in sent:
        title = f"Sheet {version}" + ", which counts" * (version == len(sent))
        columns = tuple(column for column in Campaign.COLUMNS if any(column in row for row in rows))
        cells = tuple(tuple(row.get(column, "") for column in columns) for row in rows)
        items.append(Sheet(title, columns, cells) if rows else Note(f"{title}: no orders."))
    return print_document(Document(f"Orders of {faction} for turn {turn}", counted(len(sent), "sheet"), items))


@app.command(sort_key=5)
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
        _refuse_if_overtaken(campaign, turn)
        done = campaign.resolve(seed, auto=auto, turn=turn, confirm=False)
        if is_retry := done and campaign.turn == number:
            number, absent = number - 1, ()
        if as_json:
            questions = _as_data(_questions(campaign, None))
            print_json({"turn": number, "resolved": done, "no_sheet": absent, "pending": questions})
        elif is_retry:
            say(f"Turn {number} had been resolved by a command that was cut short. Turn {number + 1} is still open.")
        else:
            if absent:
                say(f"There is no sheet from {', '.join(absent)}.")
            if done:
                warn(*campaign.warnings)
                say(f"Turn {number} is resolved. Read it with `fracas campaign report {game} --as FACTION`.")
                for notice in campaign.notices():
                    say(notice)
            else:
                _print_questions(campaign, None)
        if done:
            sys.stdout.flush()
            campaign.confirm()


@app.command(sort_key=6)
def pending(game: CampaignFile, /, *, seat: Viewer = None, as_json: AsJson = False) -> None:
    """List what the turn waits for, and from whom.

    Example: `fracas campaign pending rim.fracas`
    """
    with Campaign.open(game) as campaign:
        if as_json:
            asked, watched = _questions(campaign, _seat_of(seat)), campaign.watched(_seat_of(seat))
            print_json({"turn": campaign.turn, "pending": _as_data(asked), "watched": _as_data(watched)})
        else:
            _print_questions(campaign, _seat_of(seat))


@app.command(sort_key=7)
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
        warn(*campaign.answer(_seat_of(seat), number, " ".join(words), logs=logs, players=players, rolls=posted))
        _print_questions(campaign, _seat_of(seat))


@app.command(sort_key=8)
def report(
    game: CampaignFile,
    /,
    *,
    seat: Viewer = None,
    turn: Annotated[int | None, Parameter(help="By default, the last one resolved.")] = None,
    format: ReportFormat = "text",
    as_json: AsJson = False,
) -> None:
    """Report a turn, with its ledger, as a seat may know it.

    Example: `fracas campaign report rim.fracas --as ardent --format bbcode`
    """
    with Campaign.open(game) as campaign:
        show(campaign.report(_seat_of(seat), turn), format, as_json)


@app.command(name="show", sort_key=9)
def show_situation(
    game: CampaignFile, /, *, seat: Viewer = None, format: ReportFormat = "text", as_json: AsJson = False
) -> None:
    """Show how things stand, as a seat knows them.

    Example: `fracas campaign show rim.fracas --as public --json`
    """
    with Campaign.open(game) as campaign:
        if as_json:
            print_json({"facts": campaign.facts(_seat_of(seat))})
        else:
            show(campaign.situation(_seat_of(seat)), format)


@app.command(name="map", sort_key=10)
def draw_map(game: CampaignFile, /, *, seat: Viewer = None, output: Output = None, force: Force = False) -> None:
    """Draw the hex map in SVG, as a seat knows it.

    Example: `fracas campaign map rim.fracas --as public -o map.svg`
    """
    with Campaign.open(game) as campaign:
        picture = campaign.map(_seat_of(seat))
    if output:
        write_picture(output, picture.encode(), private=(seat or "").casefold() != Campaign.PUBLIC, replace=force)
        say(f"Wrote {output}.")
    else:
        print(picture, end="")


@app.command(sort_key=11)
def edit(
    game: CampaignFile,
    /,
    *changes: Annotated[
        str, Parameter(metavar="PATH=VALUE", help="A field of the campaign file. `none` takes it out; `+10` adds 10.")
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
        _refuse_if_overtaken(campaign, turn)
        for line in campaign.edit(typed, reason, turn=turn, typed=True, dry_run=dry_run):
            say(line if dry_run else f"Corrected {line}")
        if dry_run:
            say("Nothing has been changed.")
        else:
            warn(*campaign.void_orders())


@app.command(sort_key=12)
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
        _refuse_if_overtaken(campaign, turn)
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


@app.command(sort_key=13)
def export(
    game: CampaignFile,
    folder: Path | None = None,
    /,
    *,
    output: Annotated[Path | None, Parameter(name=["--output", "-o"], help="The same as FOLDER.")] = None,
) -> None:
    """Write everything into a folder, as sheets and as a campaign file. With no folder, print the campaign file.

    Example: `fracas campaign export rim.fracas backup`
    """
    with Campaign.open(game) as campaign:
        files = campaign.export()
    if len(files["campaign.toml"]) > MAX_FILE_BYTES:
        warn(f"campaign.toml is over the {MAX_FILE_BYTES // 10**6} MB that `new` reads, so keep {game} itself too")
    if place := folder or output:
        _write_folder(place, files, private=True)
    else:
        print(files["campaign.toml"].decode(), end="")


@app.command(sort_key=14)
def verify(game: CampaignFile, /) -> int:
    """Resolve every past turn again from its sheets, answers and dice, and compare.

    Example: `fracas campaign verify rim.fracas`
    """
    with Campaign.open(game) as campaign:
        problems, not_replayed = campaign.audit()
        if not_replayed:
            turns = f"Turn{'s' * (len(not_replayed) > 1)} {words([str(number) for number in not_replayed])}"
            say(f"{turns} could not be replayed: the rules have changed since. The record stands as it was told.")
        if problems:
            complain(*problems, kind="failed")
            return FAILED
        say(f"Every {'other ' * bool(not_replayed)}turn before turn {campaign.turn} comes out as it is recorded.")
    return 0


@app.command(sort_key=15)
def dice(
    game: CampaignFile,
    /,
    *,
    seat: Viewer = None,
    turn: Annotated[int | None, Parameter(help="By default, the last but one that was resolved.")] = None,
) -> None:
    """Print, as JSON, the rolls that a seat has heard, with the secrets by which it can check them.

    Example: `fracas campaign dice rim.fracas --as ardent`
    """
    with Campaign.open(game) as campaign:
        print_json(campaign.dice(_seat_of(seat), turn))


def _seat_of(name: str | None) -> str | None:
    return None if name is None or name.casefold() == "gm" else name


def _refuse_if_overtaken(campaign: Campaign, turn: int | None) -> None:
    """A command that names no turn means the one that was open when it was given."""
    if turn is None and campaign.turn_changed_since(STARTED.get()):
        raise Stale(f"another command has just taken the campaign to turn {campaign.turn}, so this one did nothing")


def _write_folder(folder: Path, files: dict[str, bytes], *, private: bool) -> None:
    write_folder(folder, files, private=private)
    say(f"Wrote {counted(len(files), 'file')} to {folder}.")


def _by_row(*faults: Fault) -> list[Fault]:
    return [f._replace(file=f"{f.file}, row {f.line}", line=None) if f.line else f for f in faults]


def _questions(campaign: Campaign, seat: str | None) -> list[Question]:
    """The game master sees everybody's."""
    seats = campaign.waiting_for if seat is None else [seat]
    return [question for asked in seats for question in campaign.pending(asked)]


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
        how = "Answer with `fracas campaign answer GAME NUMBER ANSWER`, adding `--as FACTION` for a faction."
        items.append(Note(how))
    elif seat is None and campaign.begun:
        items.append(Note("`fracas campaign resolve` can now finish the turn."))
    elif seat is None and (absent := campaign.absent):
        items.append(Note(f"No sheet has come from {', '.join(absent)}."))
    subtitle = f"{counted(len(questions), 'question')} to be answered"
    print_document(Document(f"Turn {campaign.turn}", subtitle, [*map(Note, campaign.notices(seat)), *items]))


def _agrees(question: str) -> bool:
    print(f"{question} [y/N] ", end="", flush=True)
    return sys.stdin.readline().strip().casefold() in ("y", "yes")
