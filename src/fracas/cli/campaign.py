"""`fracas campaign`."""

from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from fracas.campaign.campaign import Campaign
from fracas.campaign.resolving import CampaignQuestion
from fracas.cli.arguments import AsJson, ReportFormat, Seed
from fracas.cli.output import complain, print_document, print_json, show, warn
from fracas.engine import Note, Sheet, counted
from fracas.errors import BadInput, Fault
from fracas.files.paths import parse_assignment
from fracas.files.text import read_bytes
from fracas.reports import Document, Entry, Heading, Item
from fracas.reports.document import printable

FAILED = 1

app = App(name="campaign", help="Run a Fan Council campaign.\n\nExample: `fracas campaign example rim`")

CampaignFile = Annotated[str, Parameter(help="The campaign's .fracas file.")]
FactionName = Annotated[str, Parameter(help="A faction's name.")]
Viewer = Annotated[
    str | None, Parameter(name="--as", metavar="FACTION|public", help="The seat. By default, the game master's.")
]
Output = Annotated[Path | None, Parameter(name=["--output", "-o"], help="The file to write.")]


def _seat(name: str | None) -> str | None:
    return None if name is None or name.casefold() == "gm" else name


def _say(text: str) -> None:
    print(printable(text))


def _write_folder(folder: Path, files: dict[str, bytes]) -> None:
    if clash := next((name for name in files if (folder / name).exists()), None):
        raise BadInput(Fault("already exists, and is never replaced; choose another folder", file=str(folder / clash)))
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    _say(f"Wrote {counted(len(files), 'file')} to {folder}.")


def _write(output: Path, content: bytes, game: str) -> None:
    if output.exists() and output.samefile(game):
        raise BadInput(Fault("is the campaign itself; choose another name", file=str(output)))
    output.write_bytes(content)
    _say(f"Wrote {output}.")


@app.command(sort_key=0)
def example(folder: Path, /) -> None:
    """Write the bundled campaign, with three turns of orders, into a folder.

    Example: `fracas campaign example rim`
    """
    _write_folder(folder, Campaign.example_files())


@app.command(sort_key=1)
def new(file: Annotated[str, Parameter(help="A campaign file in TOML.")], game: CampaignFile, /) -> None:
    """Start a campaign, at any turn.

    Example: `fracas campaign new rim/campaign.toml rim.fracas`
    """
    with Campaign.create(file, game) as campaign:
        _say(f"{campaign.title} is in {game}, with {counted(len(campaign.factions), 'faction')}.")
        _say(f"The commitment to the dice of turn {campaign.turn}: {campaign.commitment}")


@app.command(sort_key=2)
def template(
    game: CampaignFile,
    faction: FactionName,
    /,
    *,
    output: Output = None,
    computer: Annotated[bool, Parameter(help="Fill in the computer's orders.")] = False,
) -> None:
    """Write an order sheet that lists a faction's units: .xlsx, with drop-down orders, or .csv.

    Example: `fracas campaign template rim.fracas ardent -o ardent.xlsx`
    """
    if output and output.suffix.casefold() not in (".xlsx", ".csv"):
        raise BadInput(Fault("should end in .xlsx or .csv", file=str(output)))
    with Campaign.open(game) as campaign:
        orders = campaign.computer_orders(faction) if computer else []
        content = campaign.template(
            faction, "xlsx" if output and output.suffix.casefold() == ".xlsx" else "csv", orders
        )
    if output:
        _write(output, content, game)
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
    format: ReportFormat = "text",
    as_json: AsJson = False,
) -> None:
    """Check a faction's orders and, if every row is legal, store them in place of any earlier ones.

    Example: `fracas campaign submit rim.fracas ardent ardent.xlsx`
    """
    if computer == (sheet is not None):
        raise BadInput("give either a sheet or --computer")
    with Campaign.open(game) as campaign:
        try:
            receipt = campaign.submit(faction, campaign.computer_orders(faction) if sheet is None else sheet)
        except BadInput as error:
            by_row = (f._replace(file=f"{f.file}, row {f.line}", line=None) if f.line else f for f in error.faults)
            raise BadInput(*by_row) from None
    warn(*receipt.warnings)
    show(receipt, format, as_json)


@app.command(sort_key=4)
def resolve(
    game: CampaignFile,
    /,
    *,
    seed: Seed = None,
    auto: Annotated[bool, Parameter(help="Leave every open decision to doctrine.")] = False,
    as_json: AsJson = False,
) -> None:
    """Resolve the turn, all or nothing. It stops for decisions, and goes on from there when run again.

    Example: `fracas campaign resolve rim.fracas --auto`
    """
    with Campaign.open(game) as campaign:
        turn, absent = campaign.turn, campaign.absent
        done = campaign.resolve(seed, auto=auto)
        if as_json:
            return print_json(
                {"turn": turn, "resolved": done, "no_sheet": absent, "pending": _as_data(_questions(campaign, None))}
            )
        if absent:
            _say(f"There is no sheet from {', '.join(absent)}.")
        if done:
            return _say(f"Turn {turn} is resolved. Read it with `fracas campaign report {game} --as FACTION`.")
        return _print_questions(campaign, None)


def _questions(campaign: Campaign, seat: str | None) -> list[CampaignQuestion]:
    """The game master sees everybody's."""
    return [
        question for asked in (campaign.waiting_for if seat is None else [seat]) for question in campaign.pending(asked)
    ]


def _as_data(questions: list[CampaignQuestion]) -> list[dict[str, object]]:
    return [question.to_dict() for question in questions]


def _print_questions(campaign: Campaign, seat: str | None) -> None:
    items: list[Item] = []
    for question in (questions := _questions(campaign, seat)):
        options = tuple((o.answer + " (default)" * (o.answer == question.default), o.label) for o in question.options)
        items += [Heading(f"{question.seat or 'Game master'}, question {question.id}: {question.about}")]
        items += [*(Entry("", line) for line in question.so_far), Entry(question.rule, question.prompt)]
        items += [Sheet("", ("Answer", "Meaning"), options), *[Note(f"Or give {question.hint}.")] * bool(question.hint)]
    if questions:
        items.append(
            Note("Answer with `fracas campaign answer GAME NUMBER ANSWER`, adding `--as FACTION` for a faction.")
        )
    elif seat is None and campaign.begun:
        items.append(Note("`fracas campaign resolve` can now finish the turn."))
    elif seat is None and (absent := campaign.absent):
        items.append(Note(f"No sheet has come from {', '.join(absent)}."))
    print_document(Document(f"Turn {campaign.turn}", f"{counted(len(questions), 'question')} to be answered", items))


@app.command(sort_key=5)
def pending(game: CampaignFile, /, *, seat: Viewer = None, as_json: AsJson = False) -> None:
    """List what the turn waits for, and from whom.

    Example: `fracas campaign pending rim.fracas`
    """
    with Campaign.open(game) as campaign:
        if as_json:
            print_json({"turn": campaign.turn, "pending": _as_data(_questions(campaign, _seat(seat)))})
        else:
            _print_questions(campaign, _seat(seat))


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
        warn(*campaign.answer(_seat(seat), number, " ".join(words), logs=logs, players=players, rolls=posted))
        _print_questions(campaign, _seat(seat))


@app.command(sort_key=7)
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
        show(campaign.report(_seat(seat), turn), format, as_json)


@app.command(name="show", sort_key=8)
def show_situation(
    game: CampaignFile, /, *, seat: Viewer = None, format: ReportFormat = "text", as_json: AsJson = False
) -> None:
    """Show how things stand, as a seat knows them.

    Example: `fracas campaign show rim.fracas --as public --json`
    """
    with Campaign.open(game) as campaign:
        if as_json:
            print_json({"facts": campaign.facts(_seat(seat))})
        else:
            show(campaign.situation(_seat(seat)), format)


@app.command(name="map", sort_key=9)
def draw_map(game: CampaignFile, /, *, seat: Viewer = None, output: Output = None) -> None:
    """Draw the hex map in SVG, as a seat knows it.

    Example: `fracas campaign map rim.fracas --as public -o map.svg`
    """
    with Campaign.open(game) as campaign:
        picture = campaign.map(_seat(seat))
    if output:
        _write(output, picture.encode(), game)
    else:
        print(picture, end="")


@app.command(sort_key=10)
def edit(
    game: CampaignFile,
    /,
    *changes: Annotated[
        str, Parameter(metavar="PATH=VALUE", help="A field of the campaign file. `none` takes it out.")
    ],
    more: Annotated[list[str] | None, Parameter(name="--set", metavar="PATH=VALUE", help="The same.")] = None,
    reason: Annotated[str, Parameter(help="For the log.")] = "",
) -> None:
    """Correct the campaign, and log the correction.

    Example: `fracas campaign edit rim.fracas factions.ardent.rp=40 --reason "ransom paid"`
    """
    if not (assignments := dict(map(parse_assignment, (*changes, *(more or ()))))):
        raise BadInput("give at least one PATH=VALUE, such as factions.ardent.rp=40")
    with Campaign.open(game) as campaign:
        for line in campaign.edit(assignments, reason):
            _say(f"Corrected {line}")


@app.command(sort_key=11)
def undo(game: CampaignFile, /) -> None:
    """Go back one turn, keeping its sheets. A turn that has stopped part-way goes back to its start.

    Example: `fracas campaign undo rim.fracas`
    """
    with Campaign.open(game) as campaign:
        _say(f"Turn {campaign.undo()} is open again, with its sheets.")


@app.command(sort_key=12)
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
    if place := folder or output:
        _write_folder(place, files)
    else:
        print(files["campaign.toml"].decode(), end="")


@app.command(sort_key=13)
def verify(game: CampaignFile, /) -> int:
    """Resolve every past turn again from its sheets, answers and dice, and compare.

    Example: `fracas campaign verify rim.fracas`
    """
    with Campaign.open(game) as campaign:
        if problems := campaign.verify():
            complain(*problems, kind="failed")
            return FAILED
        _say(f"Every turn before turn {campaign.turn} comes out as it is recorded.")
    return 0
