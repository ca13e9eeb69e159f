"""A campaign's page loses nothing, gives nothing away, and says only what is so."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.browsing import PHONE, agree, clipboard, decline, held_back, press
from tests.web.serving import ok, serving, start_campaign

CAMPAIGN = """
ruleset = "fan-council"
factions = { red = { rp = 80, mp = 190 }, blue = { rp = 5, mp = 50 } }
hexes = { 0101 = { owner = "red" }, 0102 = { owner = "red" }, 0201 = { owner = "red" }, 0505 = { owner = "blue" } }
units.lancers = { faction = "red", hex = "0101", fp = 5 }
units.hussars = { faction = "red", hex = "0101", fp = 5 }
units.guards = { faction = "blue", hex = "0505", fp = 5 }
"""
LANCERS = {"unit": "lancers", "order": "Move", "path": "0102"}
HUSSARS = {"unit": "hussars", "order": "Move", "path": "0201"}


@pytest.fixture
def war(client):
    return start_campaign(client, CAMPAIGN)


def cell(page, row, column):
    return page.locator(".order").nth(row).locator(f"[name={column}]")


def write(page, cells):
    for column, text in cells.items():
        cell(page, 0, column).fill(text)


def upload(page, name, content):
    page.locator("#upload").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})


def test_what_is_offered_for_the_forum_is_the_public_report(visit, war):
    ok(war["red"].post("/orders", turn=1, rows=[LANCERS]))
    ok(war["gm"].post("/resolve", turn=1, auto=True))
    for seat in "red", "gm":
        page = visit(war[seat].url)
        press(page, "Reports")
        press(page, "Copy as BBCode")
        assert clipboard(page, "Public report") == war["spectator"].get("/report", format="bbcode").text
    page.get_by_text("A private copy").click()
    press(page.get_by_role("group", name="The private report"), "Copy as BBCode")
    assert "PRIVATE" in clipboard(page, "do not post")


def test_taking_a_turn_back_says_what_becomes_of_later_orders_keeps_them_and_tells_everybody(visit, war):
    ok(war["gm"].post("/resolve", turn=1, auto=True))
    gm, red = visit(war["gm"].url), visit(war["red"].url)
    press(gm, "More")
    expect(gm.locator("#correction")).to_be_visible()
    ok(war["red"].post("/orders", turn=2, rows=[LANCERS]))
    press(gm, "Take back turn 1")
    expect(gm.locator("#toast")).to_contain_text("moved on")
    press(gm, "Take back turn 1")
    agree(gm, "turn 2 from red are kept")
    expect(red.locator(".notice").first).to_contain_text("took turn 1 back")
    ok(war["gm"].post("/resolve", turn=1, auto=True))
    assert ok(war["red"].get("/orders")) == [LANCERS]


def test_a_draft_outlasts_a_reload_back_a_suggestion_another_sheet_and_its_turn(visit, war):
    page = visit(war["red"].url)
    write(page, LANCERS)
    expect(page.locator("#order-status")).to_have_attribute("data-state", "unsent")
    page.reload()
    page.get_by_role("link", name="Rules").click()
    page.go_back()
    expect(cell(page, 0, "path")).to_have_value("0102")

    press(page, "Suggest orders")
    expect(page.locator("#undo-offer")).to_be_visible()
    page.reload()
    page.locator("#order-undo").click()
    expect(cell(page, 0, "path")).to_have_value("0102")

    ok(war["gm"].post("/orders", turn=1, faction="red", rows=[HUSSARS]))
    expect(page.locator("#order-news")).to_contain_text("Another sheet")
    expect(cell(page, 0, "unit")).to_have_value("lancers")
    press(page, "Submit orders")
    decline(page, "submitted since you began")
    assert ok(war["red"].get("/orders")) == [HUSSARS]

    ok(war["gm"].post("/resolve", turn=1, auto=True))
    expect(page.locator("#report")).to_contain_text("turn 1")
    press(page, "Orders")
    press(page, "Add it here")
    press(page, "Submit orders")
    expect(page.locator("#standing .good")).to_contain_text("turn 2: 1 order,")
    assert ok(war["red"].get("/orders")) == [LANCERS]


def test_the_game_master_has_a_draft_for_each_faction(visit, war):
    page = visit(war["gm"].url)
    press(page, "Orders")
    write(page, LANCERS)
    with held_back(page, "**/sheet?faction=blue"):
        page.get_by_label("Whose orders").select_option("blue")
        expect(page.locator("#order-form")).to_be_hidden()
    expect(cell(page, 0, "unit")).to_have_value("")
    page.get_by_label("Whose orders").select_option("red")
    expect(cell(page, 0, "unit")).to_have_value("lancers")


def test_nothing_empty_replaces_good_orders_unasked_and_an_earlier_sheet_comes_back(visit, war):
    unfilled = war["red"].get("/template", format="csv").content
    ok(war["red"].post("/orders", turn=1, rows=[LANCERS]))
    page = visit(war["red"].url)
    expect(page.locator("#standing .good")).to_be_visible()
    upload(page, "unfilled.csv", unfilled)
    decline(page, "withdraw the 1 order")
    assert ok(war["red"].get("/orders")) == [LANCERS]

    write(page, {"path": "", "notes": "hold the bridge", "order": ""})
    press(page, "Submit orders")
    expect(page.locator("#order-status")).to_have_attribute("data-state", "failed")
    expect(page.locator(".order .warn")).to_be_visible()

    press(page, "Remove this order")
    press(page, "Submit orders")
    agree(page, "withdraw the 1 order")
    expect(page.locator("#standing .warn")).to_contain_text("Submitted for turn 1: 0 orders")
    page.get_by_label("Earlier sheets").select_option("1")
    expect(cell(page, 0, "path")).to_have_value("0102")


def test_a_hex_goes_only_into_a_box_that_has_the_cursor(visit, war):
    page = visit(war["red"].url)

    def click(hex):
        page.locator(f'.scene [data-name="{hex}"]').first.click(force=True)

    write(page, {"order": "Move", "target": "0505"})
    page.get_by_role("heading", name="Turn 1").click()
    click("0102")
    expect(page.locator("#toast")).to_contain_text("0102")
    expect(cell(page, 0, "target")).to_have_value("0505")
    cell(page, 0, "target").click()
    click("0102")
    click("0201")
    expect(page.locator("#toast")).to_contain_text("0201")
    expect(cell(page, 0, "target")).to_have_value("0102")


def test_a_receipt_stays_with_its_row_and_leaves_one_that_has_changed(visit, war):
    hunting = {"unit": "hussars", "order": "Hunting", "target": "guards"}
    ok(war["red"].post("/orders", turn=1, rows=[hunting, LANCERS]))
    page = visit(war["red"].url)
    lines = page.locator(".order .verdicts")
    expect(lines.nth(1)).to_contain_text("lancers")
    expect(lines.nth(0)).not_to_contain_text("lancers")
    page.get_by_role("button", name="Remove this order").first.click()
    expect(lines).to_contain_text("lancers")
    expect(page.locator("#standing .good")).to_have_count(0)

    with held_back(page, "**/orders"):
        press(page, "Submit orders")
        expect(page.locator("#order-status")).to_have_attribute("data-state", "pending")
        write(page, {"path": "0201"})
    expect(page.locator("#standing")).to_contain_text("an earlier sheet stands: 1 order,")
    expect(cell(page, 0, "path")).to_have_value("0201")
    expect(lines.locator(".good")).to_have_count(0)
    expect(page.locator("#order-status")).to_have_attribute("data-state", "unsent")


def test_an_order_is_written_by_choosing_among_what_is_legal(visit, war):
    page = visit(war["red"].url, **PHONE)
    expect(page.locator("#budget")).to_have_text("80 RP left of 80190 MP left of 190")
    cell(page, 0, "unit").tap()
    expect(page.locator(".choices button")).to_have_text([re.compile("lancers"), re.compile("hussars")])
    for choice in "lancers", "Move", "0102":
        page.locator(f'.choices [value="{choice}"]').tap()
    expect(page.locator(".order .verdicts")).to_contain_text("lancers: Move")
    expect(cell(page, 0, "item")).to_be_hidden()
    expect(page.locator("#budget")).not_to_contain_text("190 MP left")
    press(page, "Submit orders")
    expect(page.locator("#standing .good")).to_be_visible()
    assert ok(war["red"].get("/orders")) == [LANCERS | {"target": "0102"}]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert war["blue"].request("POST", "/preview", "/fragments", json={"faction": "red", "rows": []}).status_code == 403


def test_the_game_master_corrects_what_is_clicked_and_reads_any_report(visit, war):
    page = visit(war["gm"].url)

    def correct(button, said, **boxes):
        for name, text in boxes.items():
            box = page.locator(f"#sheet[open] [name={name}]")
            box.select_option(text) if name in ("owner", "faction") else box.fill(text)
        press(page, button)
        agree(page, said)
        expect(page.locator("#sheet")).to_be_hidden()
        expect(page.locator("#situation")).to_contain_text(str(ok(war["gm"].get("/facts"))["facts"]["factions.red.rp"]))

    press(page, "red")
    correct("Correct it…", "80 to 97", rp="+17")
    press(page, "lancers")
    correct("Correct it…", '"0101" to "0201"', hex="0201", fp="7")
    page.locator('.scene [data-name="0303"]').click(force=True)
    correct("Add it…", "hexes.0303", owner="blue")
    page.locator('.scene [data-name="0303"]').click(force=True)
    press(page, "Add a unit")
    correct("Add it…", "new.guard", entry="new.guard", fp="2", faction="blue")
    facts = ok(war["gm"].get("/facts"))["facts"]
    assert (facts["units.lancers.fp"], facts["hexes.0303.owner"], facts["units.new.guard.hex"]) == (7, "blue", "0303")
    assert war["red"].request("GET", "/correction?table=units&name=guards", "/fragments").status_code == 403

    ok(war["gm"].post("/resolve", turn=1, auto=True))
    expect(page.locator("#report")).to_contain_text("hussars")
    page.get_by_label("Whose report").select_option("blue")
    expect(page.locator("#report")).not_to_contain_text("hussars")
    assert "hussars" not in war["blue"].request("GET", "/report?faction=red", "/fragments").text


def test_orders_sent_to_a_stopped_server_are_not_called_submitted(visit, tmp_path):
    with serving(tmp_path) as client:
        port, red = client.base_url.port, start_campaign(client, CAMPAIGN)["red"]
        page = visit(red.path, home=f"http://127.0.0.1:{port}")
        write(page, LANCERS)
    press(page, "Submit orders")
    expect(page.locator("#order-status")).to_have_attribute("data-state", "failed")
    with serving(tmp_path, port=port):
        press(page, "Submit orders")
        expect(page.locator("#standing .good")).to_contain_text("1 order,")
        page.close()


def test_a_correction_shows_what_it_would_do_and_whose_order_it_voids(visit, war):
    ok(war["red"].post("/orders", turn=1, rows=[LANCERS]))
    gm, red = visit(war["gm"].url), visit(war["red"].url)

    def correct(path, value):
        gm.locator("#correction [name=path]").fill(path)
        gm.locator("#correction [name=value]").fill(value)
        press(gm, "Correct it…")

    press(gm, "More")
    correct("hexes.1002.owner", "red")
    expect(gm.locator("#correction output")).to_have_attribute("data-state", "failed")
    correct("factions.red.rp", "+10")
    decline(gm, "80 to 90")
    assert ok(war["red"].get("/facts"))["facts"]["factions.red.rp"] == 80
    correct("units.lancers", "none")
    agree(gm, "Row 1 of red's sheet")
    expect(red.locator(".order .bad")).to_contain_text("no longer stand")
    expect(red.locator("#standing .good")).to_have_count(0)
    press(gm, "Resolve turn 1")
    decline(gm, "Row 1 of red's sheet")
