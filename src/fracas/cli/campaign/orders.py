"""Order sheets."""

from typing import Annotated

from cyclopts import Parameter

from fracas.cli.arguments import AsJson, Force, ReportFormat
from fracas.cli.campaign.common import CampaignFile, FactionName, MeantTurn, Output, app, refuse_if_overtaken
from fracas.cli.output import print_document, print_json, say, show, warn
from fracas.engine import Note, Sheet, counted
from fracas.errors import BadInput, Fault
from fracas.fan_council_campaign.campaign import Campaign
from fracas.fan_council_campaign.commands.submitting import EmptySheet
from fracas.files.writing import write_file
from fracas.reports import Document, Item


def _by_row(*faults: Fault) -> list[Fault]:
    return [
        fault._replace(file=f"{fault.file}, row {fault.line}", line=None) if fault.line else fault for fault in faults
    ]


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
    if output and output.suffix.casefold() not in (".xlsx", ".csv"):
        raise BadInput(Fault("should end in .xlsx or .csv", file=str(output)))
    with Campaign.open(game) as campaign:
        orders = campaign.computer_orders(faction) if computer else []
        content = campaign.template(
            faction, "xlsx" if output and output.suffix.casefold() == ".xlsx" else "csv", orders
        )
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
        refuse_if_overtaken(campaign, turn)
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


@app.command(sort_key=3.5)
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
