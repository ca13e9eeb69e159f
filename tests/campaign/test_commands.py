"""A campaign from the command line: its files, its sheets and its questions."""

import csv
import errno
import io
import os
import re
import sqlite3
import subprocess
import sys
import time
import zipfile
import zlib
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import openpyxl
import pytest

from fracas import BadInput, Campaign, Stale
from fracas.cli import main

FILE = """
ruleset = "fan-council"
title = "Border war"

[factions.lyran]
rp = 50
mp = 100
[factions.kurita]
rp = 77.77
[factions.comstar]
provider = true

[hexes.0203]
owner = "lyran"
world = "national-capital"
name = "Tharkad"
rp = 10
elements = ["ic", "pf"]

[hexes.0303]
owner = "kurita"
world = "control"
rp = 4

[units."1st Guärds"]
faction = "lyran"
hex = "0203"
fp = 20

[units."=Scouts"]
faction = "lyran"
hex = 203
fp = 2

[units."Sword of Light"]
faction = "kurita"
hex = "0303"
fp = 15
"""
CLEAN = (
    "unit,order,target,path,bonus,fp\n1st Guärds,Move,,0103 0102,,\n,Operational Orders,0303,,1,\n,Build,0203,,,1.5\n"
)
INVASION = [{"unit": "1st Guärds", "order": "Invasion", "target": "0303"}]


@pytest.fixture
def campaign(cli, tmp_path, monkeypatch):
    """Runs `fracas campaign COMMAND war.fracas ...` on a new campaign."""
    monkeypatch.chdir(tmp_path)
    Path("war.toml").write_text(FILE, "utf-8")
    assert cli("campaign", "new", "war.toml", "war.fracas").status == 0
    return lambda command, *more: cli("campaign", command, "war.fracas", *more)


def facts(campaign, *seat):
    return campaign("show", "--json", *seat).json()["facts"]


def submit(campaign, content, faction="lyran"):
    Path("sheet").write_bytes(content if isinstance(content, bytes) else content.encode())
    return campaign("submit", faction, "sheet", "--json")


def xlsx(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(page := io.BytesIO())
    return page.getvalue()


def ods(rows):
    space = "urn:oasis:names:tc:opendocument:xmlns"
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    table = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    with zipfile.ZipFile(page := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content xmlns:office="{space}:office:1.0" xmlns:table="{space}:table:1.0" '
            f'xmlns:text="{space}:text:1.0"><office:body><office:spreadsheet><table:table table:name="Orders">'
            f"{table}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return page.getvalue()


def test_a_turn_from_start_to_end(campaign):
    """FC-R107, FC-R112."""
    receipt = submit(campaign, CLEAN).json()
    assert (receipt["mp"], receipt["rp"]) == (40, 3.5)
    assert "no sheet from kurita, comstar" in campaign("resolve", "--seed", 1, "--auto").out
    known = facts(campaign)
    assert (known["turn"], known["factions.lyran.rp"], known["units.1st Guärds.hex"]) == (2, 56.5, "0102")
    assert (known["factions.comstar.rp"], known["hexes.0303.owner"], known["links.kurita.lyran"]) == (
        2.6,
        "kurita",
        False,
    )
    for format in "text", "markdown", "bbcode", "html":
        assert "Ownership revenue" in campaign("report", "--as", "lyran", "--format", format).out
    assert "kurita has sent no sheet" in campaign("report").out
    assert campaign("verify").status == 0


@pytest.mark.parametrize(
    "sheet",
    [
        "Orders, turn 1\r\n\r\nORDER;Unit;Path;Target;Bonus;FP\r\nMOVE;1ST GUÄRDS;103, 102;;;\r\n\r\n"
        "operational-orders;;;303;+1;\r\nbuild;;;Tharkad;;1,5\r\n".encode("cp1252"),
        CLEAN.encode("utf-16"),
        xlsx([["Turn 1"], [], ["Unit", "Order", "Target", "Path", "Bonus", "FP"], ["'=Scouts"],
              ["1st Guärds", "Move", None, "103 > 102"], [None, "Operational Orders", 303, None, 1],
              [None, "Build", 203, None, None, 1.5]]),
        ods(csv.reader(io.StringIO(CLEAN))),
    ],
    ids=["windows", "utf-16", "xlsx", "ods"],
)  # fmt: skip
def test_an_untidy_sheet_gives_the_same_orders(campaign, sheet):
    def orders(content):
        return [
            (order["order"].split(', "')[0], order["mp"], order["rp"])
            for order in submit(campaign, content).json()["orders"]
        ]

    assert orders(sheet) == orders(CLEAN)


def test_every_bad_row_is_reported_and_nothing_is_stored(campaign):
    submit(campaign, CLEAN)
    refusal = submit(
        campaign, "unit,order,path,bonus\n1st Guärds,Mvoe,02x3,\n\n=Scouts,Move,0204,\n,Turn Agent,,7\n,,0204,\n"
    )
    assert refusal.status == 2
    assert [line.split(": ")[1:3] for line in refusal.err.splitlines()] == [
        ["sheet, row 2", "order"], ["sheet, row 2", "path"], ["sheet, row 5", "bonus"], ["sheet, row 6", "order"],
    ]  # fmt: skip
    assert all(line.endswith("]") for line in refusal.err.splitlines())
    with Campaign.open("war.fracas") as stored:
        assert len(stored.orders("lyran")) == 3
        stored.submit("lyran", [], empty=True)
        assert stored.orders("lyran") == []


def test_a_refusal_reveals_no_secret(campaign):
    """FC-R112: a real enemy unit is treated just like one that does not exist."""

    def told(name):
        sheets = (
            f"unit,order,path\n{name},Move,0204\n",
            f"order,target\nFormation Location,{name}\n",
            f"order,target,name,fp\nBuild,0203,{name},1\n",
        )
        said = ("".join(submit(campaign, sheet)[1:]).replace(name, "NAME") for sheet in sheets)
        return [re.sub(r'"version": \d+', "", text) for text in said]

    assert told("Sword of Light") == told("Sword of Lighs")


def test_the_template_lists_the_units_and_reads_back(campaign):
    campaign("template", "lyran", "-o", "t.xlsx")
    sheet = (book := openpyxl.load_workbook("t.xlsx"))["Orders"]
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [("1st Guärds", "s"), ("'=Scouts", "s")]
    assert "Resource Raid" in [cell.value for cell in book["Lists"]["A"]]
    assert len(sheet.data_validations.dataValidation) == 3
    sheet["B3"], sheet["D3"] = "Move", "0204"
    book.save("t.xlsx")
    assert "=Scouts: Move" in campaign("submit", "lyran", "t.xlsx").out


def test_a_faulty_campaign_file_has_every_fault_at_its_line(campaign, cli):
    Path("bad.toml").write_text(
        FILE.replace('"kurita"\nworld', '"kurtia"\nworld').replace("fp = 20", "fp = 20.1"), "utf-8"
    )
    refusal = cli("campaign", "new", "bad.toml", "bad.fracas")
    assert [line.split(": ")[1] for line in refusal.err.splitlines()] == ["bad.toml:21", "bad.toml:28"]
    assert (refusal.status, Path("bad.fracas").exists()) == (2, False)
    assert "already exists" in cli("campaign", "new", "war.toml", "war.fracas").err


def test_hexes_and_units_may_be_sheets_and_an_upload_reads_no_disk(tmp_path):
    source = b'ruleset = "fan-council"\nhexes = "h.csv"\nunits = "u.xlsx"\n[factions.lyran]\n'
    units = [
        ["Name", "Faction", "Hex", "FP", "Tokens", "Clandestine"],
        ["Guards", "Lyran", 203, 2.5, "nuclear 2", "yes"],
    ]
    files = {"h.csv": b"Hex;Owner;World;RP;Elements\n203;lyran;Control;1,5;IC, PF\n", "u.xlsx": xlsx(units)}
    with Campaign.create(source, tmp_path / "a.fracas", files=files) as made:
        known = made.facts()
    assert (known["hexes.0203.rp"], known["hexes.0203.working.pf"], known["units.Guards.tokens.nuclear"]) == (1.5, 1, 2)
    with pytest.raises(BadInput, match=r"(?s)u\.xlsx: was not given.*h\.csv:3: hexes\.204\.rp"):
        Campaign.create(source, tmp_path / "b.fracas", files={"h.csv": files["h.csv"] + b"204;;;lots;\n"})


def test_threads_turn_public_at_the_end_of_the_next_turn(campaign):
    """FC-127."""
    submit(campaign, "unit,order,target\n1st Guärds,Battle,0303\n")
    for public in False, True:
        campaign("resolve", "--auto", "--seed", 1)
        assert "Sword of Light" in campaign("report", "--as", "lyran", "--turn", 1).out
        for seat in "public", "comstar":
            assert ("Sword of Light" in campaign("report", "--as", seat, "--turn", 1).out) == public
            assert ("units.Sword of Light.fp" in facts(campaign, "--as", seat)) == public
            assert ("Sword of Light" in campaign("map", "--as", seat).out) == public
            assert "factions.kurita.rp" not in facts(campaign, "--as", seat)


def test_a_turn_stops_for_people_and_resumes_with_the_same_dice(campaign):
    with Campaign.open("war.fracas") as war:
        war.submit("lyran", INVASION)
        before = war.facts()
        assert (war.resolve(5), war.waiting_for, war.facts()) == (False, (None,), before)
        with pytest.raises(BadInput, match="locked"):
            war.submit("kurita", [])
        war.answer(None, 1, "play")
        with pytest.raises(Stale):
            war.answer(None, 1, "auto")
        with pytest.raises(BadInput, match="unknown answer"):
            war.answer(seat := war.waiting_for[0], war.pending(seat)[0].id, "dance")
        assert war.pending("comstar") == []
        while not war.resolve():
            war.answer(seat := war.waiting_for[0], war.pending(seat)[0].id)
        by_hand = war.facts()
        assert (war.verify(), war.undo(), war.facts()) == ([], 1, before)
        assert war.resolve(5, auto=True)
        assert war.facts() == by_hand != before


LOG = """Victory!
Ann: 500 BV remaining (50.0% of 1000 initially) 0 BV fled
Bob: 0 BV remaining (0.0% of 900 initially) 0 BV fled
"""


@pytest.mark.parametrize(
    ("answer", "left"),
    [
        (["lost", "50", "100"], 11),
        (["--log", "log", "--player", "lyran=Ann", "--player", "kurita=Bob"], 11),
        # 70% of 20 routs the defender, who deals 10% of 15. Each of the two checks is a 2.
        (["--rolls", "rolls"], 18.75),
    ],
)
def test_a_fight_may_be_settled_in_megamek_or_on_the_forum(campaign, answer, left):
    Path("log").write_text(LOG)
    rolls = (f"Rolled 2d6 : {a}, {a}, total {2 * a}\n" for a in (3, 3, 6, 1, 1, 1, 4))
    Path("rolls").write_text("Which map? Rolled 1d10 : 6, total 6\n" + "".join(rolls))
    submit(campaign, "unit,order,target\n1st Guärds,Invasion,0303\n")
    assert "How is it fought?" in campaign("resolve").out
    assert (
        "is not in the log"
        in campaign("answer", 1, "--log", "log", "--player", "lyran=Al", "--player", "kurita=Bob").err
    )
    assert campaign("answer", 1, *answer).status == 0
    assert campaign("resolve", "--json").json()["resolved"]
    assert (facts(campaign)["units.1st Guärds.fp"], facts(campaign)["hexes.0303.owner"]) == (left, "lyran")


def test_a_correction_is_checked_and_logged(campaign):
    submit(campaign, CLEAN)
    for slip in "factions.lyrn.rp=1", "units.=Scouts.fp=1.1", "hexes.203.owner=nobody", "turn=9":
        assert campaign("edit", slip).status == 2
    assert campaign("edit", "hexes.303.owner=lyran", "units.1st Guärds.hex=0909", "--reason", "a slip").status == 0
    assert "row 2 can no longer stand" in campaign("resolve", "--auto").err
    report = campaign("report").out
    assert 'hexes.0303.owner: from "kurita" to "lyran" (a slip)' in report
    assert "row 2 can no longer stand" in report
    assert "a slip" not in campaign("report", "--as", "kurita").out


def test_an_export_starts_the_same_campaign_and_holds_no_formula(campaign, cli):
    submit(campaign, CLEAN)
    campaign("resolve", "--auto")
    campaign("export", "out")
    cli("campaign", "new", "out/campaign.toml", "again.fracas")
    assert cli("campaign", "show", "again.fracas", "--json").json()["facts"] == facts(campaign)
    cells = [
        cell
        for file in Path("out").rglob("*.csv")
        for row in csv.reader(file.read_text("utf-8-sig").splitlines())
        for cell in row
    ]
    assert "'=Scouts" in cells
    assert not any(cell.startswith(("=", "+", "@")) for cell in cells)


def test_a_turn_that_is_killed_leaves_nothing(campaign):
    submit(campaign, CLEAN)
    before = facts(campaign)
    script = (
        "import os, fracas; from fracas.fan_council_campaign.storage.store import Store; "
        "Store.open_turn = lambda *_: os._exit(9); "
        "fracas.Campaign.open('war.fracas').resolve(auto=True)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 9
    assert (facts(campaign), campaign("resolve", "--auto").status, facts(campaign)["turn"]) == (before, 0, 2)


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ("record = replaced(record, 'Ownership', 'Kingship')", 1),
        ("record = replaced(record, 'Ownership', 'Kingship'), rules = 'older'", 0),
        ("state = replaced(state, '\"ruleset', '')", 2),
        ("state = '{'", 2),
    ],
)
def test_a_changed_or_damaged_file_is_found_out(campaign, change, status):
    def replaced(packed, old, new):
        return zlib.compress(zlib.decompress(packed).replace(old.encode(), new.encode()))

    campaign("resolve", "--auto")
    with closing(sqlite3.connect("war.fracas")) as file, file:
        file.create_function("replaced", 3, replaced)
        file.execute(f"UPDATE states SET {change} WHERE number = 1")
    verdict = campaign("verify")
    assert (verdict.status, "could not be replayed" in verdict.out) == (status, status == 0)


def test_an_export_is_private_and_is_whole_or_absent(campaign, monkeypatch):
    submit(campaign, CLEAN)
    with monkeypatch.context() as full:
        full.setattr(os, "fsync", Mock(side_effect=[None, OSError(errno.ENOSPC, "No space left on device")]))
        assert (campaign("export", "out").status, Path("out").exists()) == (2, False)
    assert campaign("export", "out").status == 0
    campaign("template", "lyran", "-o", "t.csv"), campaign("map", "-o", "gm.svg")
    secrets = [Path("out"), *Path("out").rglob("*"), Path("t.csv"), Path("gm.svg")]
    assert os.name == "nt" or {path.stat().st_mode & 0o077 for path in secrets} == {0}
    Path("t.csv").write_text(CLEAN, "utf-8")
    assert (campaign("template", "lyran", "-o", "t.csv").status, Path("t.csv").read_text("utf-8")) == (2, CLEAN)


def test_undo_and_edit_say_first_what_they_would_do(campaign):
    campaign("resolve", "--auto")
    submit(campaign, CLEAN)
    before = facts(campaign)
    assert "lyran" in campaign("undo", "--dry-run").out
    assert "Row 4 of lyran" in campaign("edit", "factions.lyran.rp=-59.5", "--dry-run").out
    assert (campaign("undo", "--turn", 2).status, facts(campaign)) == (2, before)
    assert "Row 4 of lyran" in campaign("edit", "factions.lyran.rp=-59.5").err
    assert campaign("edit", "factions.lyran.rp=+10").status == 0
    assert facts(campaign)["factions.lyran.rp"] == before["factions.lyran.rp"] - 49.5


def test_an_empty_sheet_needs_a_flag_and_a_replaced_one_comes_back(campaign):
    submit(campaign, CLEAN)
    campaign("template", "lyran", "-o", "blank.csv")
    assert "--empty" in campaign("submit", "lyran", "blank.csv").err
    assert campaign("submit", "lyran", "blank.csv", "--empty", "--json").json()["orders"] == []
    assert [len(sheet["rows"]) for sheet in campaign("sheets", "lyran", "--json").json()["sheets"]] == [3, 0]
    assert "0103 0102" in campaign("sheets", "lyran").out
    assert [order["row"] for order in campaign("submit", "lyran", "--restore", 1, "--json").json()["orders"]] == [
        2,
        3,
        4,
    ]


def test_a_resolve_that_overlaps_another_or_retries_one_resolves_no_second_turn(campaign, monkeypatch):
    given = time.time()
    with monkeypatch.context() as killed:
        killed.setattr(Campaign, "confirm", Mock(side_effect=KeyboardInterrupt))
        campaign("resolve", "--auto")
    assert campaign("resolve", "--auto", "--json").json()["turn"] == 1
    assert main(["campaign", "resolve", "war.fracas", "--auto"], started=given) == 2
    assert (campaign("resolve", "--auto", "--turn", 1).status, facts(campaign)["turn"]) == (2, 2)
    assert (campaign("resolve", "--auto").status, facts(campaign)["turn"]) == (0, 3)
    given = time.time()
    campaign("undo")
    assert (main(["campaign", "undo", "war.fracas"], started=given), facts(campaign)["turn"]) == (2, 2)
