import contextlib
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fracas.errors import BadInput
from fracas.files.export import csv_text
from fracas.files.sheets import Record, number_text, read_records, read_sheets, truth

FIELDS = [{"name": "Zoë", "rad_hard": "2.5"}, {"name": "Fin, heavy", "rad_hard": "3"}]


def records(content, warnings=None, file="f"):
    return read_records(content, file, ["name"], ["name", "mass"], [] if warnings is None else warnings)


def workbook(cells):
    book = openpyxl.Workbook()
    for place, value in cells.items():
        book.active[place] = value
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def ods(rows):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml", f'<office:spreadsheet><table:table table:name="S">{rows}</table:table></office:spreadsheet>'
        )
    return saved.getvalue()


def ods_row(*texts, rows=1, columns=1):
    cell = '<table:table-cell office:value-type="string" table:number-columns-repeated="{}">'
    cell += "<text:p>{}</text:p></table:table-cell>"
    cells = (
        "".join(cell.format(columns, text) for text in texts)
        + '<table:table-cell table:number-columns-repeated="16000"/>'
    )
    return f'<table:table-row table:number-rows-repeated="{rows}">{cells}</table:table-row>'


@pytest.mark.parametrize(
    "content",
    [
        'name,rad_hard\nZoë,2.5\n"Fin, heavy",3\n'.encode(),
        "My cards\r\n\r\nName;Rad-Hard\r\n Zoë ;2,5\r\n;\r\nFin, heavy;3\r\n".encode("cp1252"),
        "NAME\tRad Hard\nZoë\t2.5\nFin, heavy\t3".encode("utf-16"),
        "sep=;\nname;rad_hard;\nZoë;2,5;\nname;rad_hard;\nFin, heavy;3;".encode("utf-8-sig"),
        workbook({"B3": "Name", "C3": "Rad-Hard", "B4": "Zoë", "C4": 2.5, "B6": "Fin, heavy", "C6": 3}),
        ods(ods_row("name", "rad_hard") + ods_row("Zoë", "2.5") + ods_row("Fin, heavy", 3) + ods_row(rows=1_000_000)),
    ],
    ids=["clean", "semicolons", "tabs", "declared", "xlsx", "ods"],
)
def test_a_sheet_is_the_same_however_it_was_saved(content):
    assert [fields | {"rad_hard": number_text(fields["rad_hard"])} for _, fields in records(content)] == FIELDS


def test_rows_keep_the_numbers_that_a_spreadsheet_shows():
    assert records(workbook({"B3": "name", "B6": "fin"})) == [Record(6, {"name": "fin"})]
    assert [row.number for row in read_sheets(b'a,"two\nlines"\n\nb,c', "f")[0]] == [1, 3]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"title,mass\nfin,1", "no row has the column headings name"),
        (b"name,mass,Mass\nfin,1,2", 'f:1: the column "mass" is there twice'),
        (b"name,mass\nfin,1\nsail,2,5", 'f:3: "5" is under no heading'),
        (b'name,mass\n"fin,1\nsail,2', "f:2: not valid CSV"),
        (b"PK\x03\x04 torn", "not a workbook"),
        (workbook({"A1": "name", "XFD1048576": 1}), "spans more than"),
        (ods(ods_row("a", rows=5_000, columns=1_000)), "spans more than"),
        (ods(ods_row(rows=3_000_000) + ods_row("a")), "spans more than"),
        (ods(ods_row('<text:s text:c="2000000000"/>')), "unpacks to more than"),
        (workbook({f"A{row}": "x" * 32_000 for row in range(1, 1001)}), "unpacks to more than"),
        (b"\xd0\xcf\x11\xe0", "save it as XLSX"),
        (b"name\n" + b"a\n" * 200_001, "200,000 rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_would_be_misread_is_refused(content, message):
    with pytest.raises(BadInput, match=message):
        records(content)


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("fracas.files.workbook_layout.MAX_UNPACKED_BYTES", 1_000_000)
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 1_000_001)
    with pytest.raises(BadInput, match="unpacks to more than"):
        read_sheets(packed.getvalue(), "f")


def test_an_ambiguous_cell_is_not_guessed_at():
    with pytest.raises(ValueError, match=r"1234 or 1\.234"):
        number_text("1,234")
    with pytest.raises(ValueError, match="true or false"):
        truth("maybe")
    assert [truth(cell) for cell in ("TRUE", "x", "No", "")] == [True, True, False, False]


def test_exported_text_never_becomes_a_formula():
    assert csv_text([["=1+1", "@x", -3, "plain"]]) == "'=1+1,'@x,-3,plain\n"


@given(st.text('name,;\t"\n\r 1').map(str.encode) | st.binary() | st.binary().map(b"PK\x03\x04".__add__))
def test_no_file_crashes_the_reader(content):
    with contextlib.suppress(BadInput):
        assert all(record.fields for record in records(content))


def tabbed(merged=(), hidden=(), **tabs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in tabs.items():
        tab = book.create_sheet(name)
        tab.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            tab.append(row)
    for cells in merged:
        tab.merge_cells(cells)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_a_tab_is_read_or_named_as_unread():
    content = tabbed(
        Old=[["name"], ["stale"]], Menus=[["a"]], Notes=[["hello"]], New=[["name"], ["fin"]], hidden=["Old", "Menus"]
    )
    assert records(content, warnings := []) == [Record(2, {"name": "fin"})]
    assert [warning.cause.split('"')[1] for warning in warnings] == ["Old", "Notes"]
    with pytest.raises(BadInput, match='"May" and "June" could each be meant'):
        records(tabbed(May=[["name"], ["a"]], June=[["name"], ["b"]]))


def test_a_merged_cell_holds_for_all_that_it_covers():
    rows = [["Cards"], ["name", "kind", "mass", "size"], ["fin", "light", 2], ["sail"]]
    content = tabbed(Notes=[["x"]], Cards=rows, merged=["A1:D1", "B3:B4", "C3:D4"])
    assert [fields for _, fields in records(content)] == [
        {"name": name, "kind": "light", "mass": "2", "size": "2"} for name in ("fin", "sail")
    ]
    spanning = ods_row("fin", "2").replace(
        'repeated="1"><text:p>2', 'repeated="1" table:number-rows-spanned="2"><text:p>2'
    )
    assert records(ods(ods_row("name", "mass") + spanning + ods_row("sail")))[1].fields["mass"] == "2"


ODS_ERROR = '<table:table-cell office:value-type="string" office:string-value="" calcext:value-type="error">'


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (tabbed(Notes=[["x"]], Cards=[["name", "mass"], ["fin", "#REF!"]]), r"f\[Cards\]:2: mass: .*#REF!"),
        (tabbed(Cards=[["name", "mass"], ["fin", "=1+1"]]), "f:2: mass: .*never worked out"),
        (
            ods(
                f"{ods_row('name')}<table:table-row>{ODS_ERROR}<text:p>#DIV/0!</text:p></table:table-cell></table:table-row>"
            ),
            "f:2: name: .*#DIV/0!",
        ),
        (b"name,mass,notes\nfin,1,#N/A\nsail,#N/A", "^f:3: mass: .*#N/A$"),
    ],
    ids=["xlsx", "uncalculated", "ods", "csv"],
)
def test_a_failed_formula_is_named(content, message):
    with pytest.raises(BadInput, match=message):
        records(content)


@pytest.mark.parametrize(
    ("content", "file", "message"),
    [
        (b"%PDF-1.4\nname,mass\n", "cards.csv", "is a PDF"),
        (b"", "cards.csv", "is empty"),
        (b",,\r\n \r\n", "cards.csv", "is empty"),
        (b"not a workbook", "cards.xlsx", "is not a workbook"),
        (workbook({"A1": "name"})[:900], "cards.xlsx", "is not a workbook"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "cards.csv", "is not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_sheet_is_refused(content, file, message):
    with pytest.raises(BadInput, match=f"{file}: {message}"):
        read_sheets(content, file)


def test_exported_text_holds_nothing_that_xml_cannot():
    assert csv_text([["a\uffffb"]]) == "a\ufffdb\n"
