import json
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import fracas
from fracas.engine import registry
from tests.games.bluff import DUEL
from tests.web.browsing import PHONE, agree, clipboard
from tests.web.serving import ok, start

CLICKS = 8


def question_on(page, guest):
    return page.locator(f'[data-question="{guest.state["question"]["id"]}"]')


def click_on(question, selector):
    question.locator(selector).first.click()
    expect(question).to_have_count(0)


@pytest.mark.parametrize("ruleset", registry.ruleset_ids())
def test_a_game_is_played_from_two_seats_and_stepped_through(visit, client, ruleset):
    short = {"rounds": 2} if ruleset != "medium-frontier" else {}
    table = start(client, dict(fracas.load(registry.ruleset(ruleset).catalogue.starter).data) | short)
    gm, seats = table["gm"], [seat["name"] for seat in table["gm"].state["seats"]]
    pages = {seat: visit(table[seat].url, **settings) for seat, settings in zip(seats, [{}, PHONE], strict=True)}
    clicks = dict.fromkeys(seats, 0)
    while waiting := gm.state["waiting_for"]:
        page, seat = pages[waiting[0]], waiting[0]
        question = question_on(page, table[seat])
        clicks[seat] += 1
        if clicks[seat] <= CLICKS:
            click_on(question, ".usual")
        else:
            question.get_by_role("button", name="Autoplay").click()
            page.get_by_role("button", name="This battle").click()
            expect(question).to_have_count(0)
    assert all(clicks.values())

    winner = ok(gm.get("/story"))["facts"]["winner"]
    for page in pages.values():
        expect(page.locator(".verdict")).to_have_text("Nobody wins" if winner == "none" else f"{winner} wins")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    cited = page.locator(".log .rule").last
    cited.click()
    expect(page.locator("#sheet")).to_contain_text(registry.ruleset(ruleset).catalogue.entries[cited.inner_text()].text)
    page.keyboard.press("Escape")
    board = page.locator(".field-side [data-region]")
    ending = board.all_inner_texts()
    page.get_by_role("slider").fill("0")
    expect(page.locator(".log")).to_have_text("Nothing has happened yet.")
    assert board.all_inner_texts() != ending


def test_a_click_on_the_ground_is_previewed_and_then_moves(visit, client):
    scenario = {
        "ruleset": "infinite-frontiers",
        "weapons": {"rifle": {"damage": 4, "range": "long"}},
        "units": {
            "ann": {"side": "red", "at": [10, 5], "weapons": "rifle", "initiative": 6},
            "bob": {"side": "blue", "at": [10, 30], "weapons": "rifle", "initiative": 1},
        },
    }
    red = start(client, scenario, players={"blue": "computer"})["red"]
    page = visit(red.url)
    page.locator('.scene circle[data-name="bob"]').click(force=True)
    expect(page.locator("#preview .options button").first).to_contain_text("Attack")
    page.get_by_role("button", name="Zoom in").click()
    ground = page.locator(".scene .ground").bounding_box()
    page.mouse.click(ground["x"] + ground["width"] * 10 / 36, ground["y"] + ground["height"] * (1 - 8 / 36))
    move = page.locator("#preview .options button").first
    expect(move).to_contain_text(re.compile(r"Move .* It sees bob"))
    assert "ann moves" not in red.get("/report").text
    x, y = map(float, move.get_attribute("data-answer").split()[1].split(","))
    assert (x, y) == (pytest.approx(10, abs=0.2), pytest.approx(8, abs=0.2))
    page.keyboard.press("Enter")
    expect(page.locator(".log")).to_contain_text(f"{x:g},{y:g}")


def test_a_strangers_rule_set_has_dice_advice_undo_and_overrides(visit, client):
    table = start(client, typed_dice=["red"])
    red, gm = visit(table["red"].url), visit(table["gm"].url)
    ok(table["blue"].answer("0"))
    red.locator('[data-answer="2"]').dblclick(delay=150)
    expect(red.locator(".question .title")).to_have_text("Which stance?")
    question_on(red, table["red"]).wait_for()
    red.keyboard.press("2")
    red.keyboard.press("Enter")
    expect(gm.locator(".log")).to_contain_text("red stands guarded")
    red.get_by_role("button", name="Advise me").click()
    expect(red.locator(".advice li")).to_have_count(2)
    red.locator(".advice").get_by_role("button", name="Swing hard").click()
    red.get_by_label("Type the 2 faces").fill("6 9")
    expect(red.locator(".typed output")).to_contain_text("is not a roll of 2d6")
    red.get_by_label("Type the 2 faces").fill("6 5")
    red.keyboard.press("Enter")
    expect(gm.locator(".log")).to_contain_text("blue has 2 left")

    question_on(red, table["red"]).wait_for()
    red.get_by_role("button", name="Undo").click()
    gm.get_by_role("button", name="Allow it").click()
    expect(red.locator(".question .title")).to_contain_text("roll 2d6")

    gm.get_by_role("button", name="Override").click()
    gm.get_by_label("Part", exact=True).fill("red.purse")
    expect(gm.get_by_label("New value")).to_have_value("4")
    gm.get_by_label("New value").fill("17")
    gm.get_by_role("button", name="Set it").click()
    expect(red.locator(".scene")).to_contain_text("17")

    red.get_by_role("button", name="Roll for me").click()
    expect(gm.locator(".log")).to_contain_text("red swings")
    gm.get_by_role("button", name="Override").click()
    gm.locator("[name=roll]").select_option("1")
    gm.get_by_label("Other faces").fill("1 2")
    gm.get_by_role("button", name="Change the roll").click()
    agree(gm)
    expect(red.locator(".log")).to_contain_text("red swings: 1+2")


def test_names_stay_text(visit, client):
    name = """<b id="bold">'&amp;</b></template>"""
    scenario = DUEL | {"title": name, "sides": {name: {"password": name}, "blue": {}}}
    table = start(client, scenario)
    player, gm, editor = visit(table[name].url), visit(table["gm"].url), visit("/new")
    expect(player.locator(".question .title")).to_have_text(f"How many chips, {name}?")
    gm.get_by_role("button", name="Links").click()
    expect(gm.locator(".links")).to_contain_text(name)
    expect(editor.locator("#start")).to_be_enabled()
    editor.get_by_role("button", name="Files", exact=True).click()
    file = {"name": "duel.json", "mimeType": "application/json", "buffer": json.dumps(scenario).encode()}
    editor.locator("#picker [type=file]").set_input_files(file)
    expect(editor.locator("#seats")).to_contain_text(name)
    expect(editor.locator("#form")).to_contain_text(name)
    assert [page.locator("#bold").count() for page in (player, gm, editor)] == [0, 0, 0]


def test_a_campaign_turn_is_ordered_resolved_and_reported(visit, client):
    gm = visit("/campaigns")
    gm.get_by_role("button", name="Start the campaign").click()
    gm.locator('.links [data-seat="ardent"]').get_by_role("button", name="Copy").click()
    ardent = visit(clipboard(gm), **PHONE)
    gm.keyboard.press("Escape")

    def upload(sheet):
        ardent.locator("#upload").set_input_files({"name": "orders.csv", "mimeType": "text/csv", "buffer": sheet})

    expect(ardent.locator(".order")).to_have_count(1)
    upload(b"My orders\nunit;order;path\nNobody;Move;0503\n")
    expect(ardent.locator("#receipt")).to_contain_text("Row 3, unit: unknown unit")
    upload(fracas.Campaign.example_files()["orders/turn-1/ardent.csv"])
    expect(ardent.locator("#standing")).to_contain_text("Submitted for turn 1")
    expect(gm.locator(".roll-call .in")).to_have_text(re.compile("ardent"))

    row = ardent.locator(".order").nth(1)
    hex = row.get_by_label("Path").input_value()
    row.get_by_label("Path").fill("1510")
    ardent.get_by_role("button", name="Submit orders").click()
    expect(row.locator(".bad").first).to_contain_text("path")
    row.get_by_label("Path").fill("")
    ardent.locator(f'.scene [data-name="{hex}"]').click(force=True)
    expect(row.get_by_label("Path")).to_have_value(hex)
    ardent.get_by_role("button", name="Submit orders").click()
    expect(row.locator(".good")).to_contain_text(hex)

    gm.reload()  # A page that has not yet seen the last sheet would be refused.
    gm.get_by_role("button", name="Resolve turn 1").click()
    agree(gm, "No orders have come")
    # The dice decide whether the turn stops, and for whom.
    the_rest, finish = (gm.get_by_role("button", name=name) for name in ("answer the rest", "Finish turn 1"))
    expect(the_rest.or_(gm.get_by_role("button", name="Resolve turn 2"))).to_be_visible()
    while gm.locator(".question").count():
        number = gm.locator(".question").first.get_attribute("data-question")
        click_on(gm.locator(f'[data-question="{number}"]'), ".usual")
    if finish.count():
        finish.click()
    elif the_rest.count():
        the_rest.click()
        agree(gm, "The computer answers for")
    expect(ardent.locator("#report")).to_contain_text("For ardent only")
    ardent.get_by_role("button", name="Copy as BBCode").first.click()
    with fracas.Campaign.open(client.site.folder / f"{urlsplit(gm.url).path[1:]}.fracas") as campaign:
        assert campaign.turn == 2
        assert clipboard(ardent) == campaign.report(campaign.PUBLIC).report("bbcode")
    assert ardent.evaluate("document.documentElement.scrollWidth <= innerWidth")
