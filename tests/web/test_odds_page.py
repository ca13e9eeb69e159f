"""The odds page and the scenario editor, in a real browser."""

import json
import re
from functools import cache

from playwright.sync_api import expect

import fracas
from fracas.reports.document import percent
from tests.web.building import bring, charts_of, click, has_status, pick, text_of, type_in, unfold
from tests.web.serving import example, serving

RAID = "/odds?example=raid-over-ceres"
FUEL = '[name="stacks.B.fuel"]'
DESTROYED = "tbody:has(th:text-is('destroyed')) .chance"
CARDS = b"name,mass,rad_hard\nBox Kite,0,1\nLead Shield,3,9\n"


@cache
def chance(fuel=2.5):
    scenario = fracas.load("raid-over-ceres", set={"stacks.B.fuel": fuel})
    return percent(fracas.odds(scenario, ["factory.state"]).p("factory.state", "destroyed"))


def copied_link(page):
    click(page, "Copy link")
    expect(page.locator("#toast")).to_contain_text("copied")
    return page.evaluate("navigator.clipboard.readText()")


def take_the_offer(page):
    page.locator("#undo-offer button").click()


def test_odds_are_edited_compared_and_shared(visit):
    page = visit("/")
    page.get_by_role("link", name="Odds of Raid Over Ceres").click()
    expect(charts_of(page).locator(DESTROYED)).to_have_text(chance())

    click(page, "Compare a variant")
    expect(page.locator("#charts tr.variant-2").first).to_be_visible()
    unfold(page, "stacks.B")
    type_in(page, "stacks.B.fuel", "plenty")
    expect(page.locator('[data-field="stacks.B.fuel"] .fault')).to_contain_text("should be a number")
    page.locator('[data-variant="0"]').click()
    expect(page.locator("#progress")).to_contain_text("In variant B: stacks.B.fuel")
    page.locator('[data-variant="1"]').click()
    expect(page.locator(FUEL)).to_have_value("plenty")
    type_in(page, "stacks.B.fuel", "6")
    both = [f"A {chance()}", f"B {chance(6)}"]
    assert chance() != chance(6)
    expect(page.locator(DESTROYED)).to_have_text(both)
    expect(page.locator(".differences li")).to_have_text(["stacks.B.fuel: A 2.5 B 6"])
    expect(charts_of(visit(copied_link(page))).locator(DESTROYED)).to_have_text(both)

    click(page, "Drop the variant")
    expect(page.locator(DESTROYED)).to_have_text([chance()])
    take_the_offer(page)
    expect(page.locator(DESTROYED)).to_have_text(both)


def test_whatever_replaces_the_fight_can_be_undone_even_after_a_reload(visit, client):
    page = visit(RAID)
    type_in(page, "title", "Mine")
    mine = text_of(page)
    assert mine == example(client, "raid-over-ceres").replace('"Raid Over Ceres"', '"Mine"')

    page.locator("#example").select_option("nerve-test")
    take_the_offer(page)
    assert text_of(page) == mine
    ship = json.dumps({"name": "Tin Can", "type": "spaceship", "system": {"size": 3}}).encode()
    for name, content in ("other.toml", example(client, "nerve-test").encode()), ("ship.json", ship):
        bring(page, name, content)
        expect(page.locator("#undo-offer")).to_contain_text(name)
        page.reload()
        assert text_of(page) != mine
        page.locator("#undo").click()
        assert text_of(page) == mine


def test_a_draft_outlasts_a_reload_back_and_leaving(visit):
    page = visit(RAID)
    page.locator('[name="title"]').fill("Half typ")
    page.reload()
    expect(page.locator('[name="title"]')).to_have_value("Half typ")
    page.goto("/odds?example=nerve-test")
    assert "Half typ" not in text_of(page)
    page.go_back()
    expect(page.locator('[name="title"]')).to_have_value("Half typ")
    page.goto("/odds?example=raid")
    expect(page.locator("#mishap")).to_contain_text("not the example")
    expect(page.locator('[name="title"]')).to_have_value("Half typ")


def test_a_draft_outlasts_a_reload_that_loses_the_historys_state(visit):
    page = visit(RAID)
    page.locator('[name="title"]').fill("Half typ")
    page.evaluate("history.replaceState(null, '', '?example=raid-over-ceres')")
    page.reload()
    expect(page.locator('[name="title"]')).to_have_value("Half typ")


def test_a_double_click_removes_one_entry_and_that_can_be_undone(visit):
    page = visit(RAID)
    before = text_of(page)
    unfold(page, "combats.raid", "combats.raid.beams", *(f"combats.raid.beams[{n}]" for n in (1, 2)))
    page.get_by_role("button", name="Remove 1").dblclick(delay=120)
    assert text_of(page).count("{ by = ") == 2
    take_the_offer(page)
    assert text_of(page) == before


def test_an_edit_made_while_the_server_is_stopped_is_kept_and_sent_later(browser, tmp_path):
    with browser.new_context() as context:
        page = context.new_page()
        with serving(tmp_path) as client:
            page.goto(f"{str(client.base_url).rstrip('/')}{RAID}")
            charts_of(page)
        unfold(page, "stacks.B")
        type_in(page, "stacks.B.fuel", "6")
        has_status(page, "failed")
        expect(page.locator("#charts")).to_have_class("stale")
        with serving(tmp_path, port=client.base_url.port):
            expect(charts_of(page).locator(DESTROYED)).to_have_text(chance(6))
            expect(page.locator(FUEL)).to_have_value("6")
            has_status(page, "saved")


def test_on_a_slow_connection_a_redraw_keeps_what_was_typed(visit):
    page, delayed = visit(RAID), []
    charts_of(page)
    unfold(page, "stacks.B")
    page.route("**/fragments/editor", lambda route: delayed.append(route))
    unfold(page, "+", "players")
    page.get_by_label("A name to add to Players").fill("white")
    page.keyboard.press("Enter")
    page.locator(FUEL).fill("6")
    page.locator('[name="title"]').fill("Slow")
    has_status(page, "pending")
    expect(page.locator("#charts")).to_have_class("stale")
    while page.locator("#edit-status").get_attribute("data-state") != "saved":
        assert page.locator(FUEL).input_value() == "6"
        if delayed:
            delayed.pop().continue_()
    page.keyboard.type("ly")
    expect(page.locator('[name="title"]')).to_have_value("Slowly")
    page.unroute("**/fragments/editor")
    for route in delayed:
        route.continue_()
    expect(charts_of(page).locator(DESTROYED)).to_have_text(chance(6))
    expect(page.locator('[data-fold="players.white"]')).to_be_visible()


def test_a_sides_name_is_matched_and_a_near_one_is_questioned_at_its_field(visit):
    page = visit("/new?example=ridge-patrol")
    expect(page.locator("#seats select")).to_have_count(2)
    unfold(page, "units.private")
    type_in(page, "units.private.side", "Marines ")
    assert '"Marines "' in text_of(page)
    expect(page.locator("#seats select")).to_have_count(2)
    type_in(page, "units.private.side", "marnies")
    expect(page.locator('[data-field="units.private.side"] .fault')).to_contain_text("marines")


def test_a_link_repeats_sampled_figures_and_a_difference_has_its_interval(visit):
    page = visit("/odds?example=hold-the-plaza")
    has_status(page, "saved")
    click(page, "Compare a variant")
    expect(page.locator("#charts:not(.stale) tr.variant-2").first).to_be_visible()
    link = copied_link(page)
    figures = charts_of(page).inner_text()
    assert "Sampled from" in figures
    assert all(re.search(r"points \(.+ to .+\)", text) for text in page.locator(".difference").all_inner_texts())
    expect(page.locator(".difference .clear")).to_have_count(0)
    other = visit(link)
    assert charts_of(other).inner_text() == figures
    seed = re.search(r"seed \d+", figures)[0]
    click(other, "Sample again")
    expect(other.locator("#charts")).not_to_contain_text(seed)


def test_what_is_asked_stays_in_sight_and_goes_with_its_fight(visit):
    page = visit(RAID)
    has_status(page, "saved")
    click(page, "Compare a variant")
    page.locator("#asking summary").click()
    page.locator('[name="facts"]').fill("*")
    page.locator('[name="given"]').fill("winner=white")
    page.locator("#asking summary").click()
    expect(page.locator("#asking summary b")).to_contain_text("winner=white")
    expect(page.locator("#charts figure")).to_have_count(len(fracas.load("raid-over-ceres").fact_names))
    page.locator("#example").select_option("rifle-shot")
    expect(page.locator("#variants")).to_be_hidden()
    expect(charts_of(page).locator(".method")).to_have_text(["Exact odds."])
    expect(page.locator('[name="given"]')).to_have_value("")


def test_a_sheets_card_replaces_the_old_figures_and_travels_in_a_link(visit):
    page = visit(RAID)
    bring(page, "rules.pdf", b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n1 0 obj\n")
    expect(page.locator("#picker .refused")).to_contain_text("rules.pdf was not imported")
    bring(page, "mine.csv", CARDS)
    expect(page.locator("#files li span")).to_have_text([re.compile("^mine.csv .* 2 rows$")])
    page.reload()
    unfold(page, "stacks.D.cards.marangoni", "stacks.D.cards.marangoni+")
    page.locator('[data-field="stacks.D.cards.marangoni.card"] [data-do=find]').click()
    page.locator("#pieces [type=search]").fill("lead")
    page.keyboard.press("Enter")
    expect(page.locator("#undo-offer")).to_contain_text("mass, rad hard")
    assert re.search(r'marangoni = { *card = "Lead Shield" *} +# a radiator', text_of(page))
    figures = charts_of(page).inner_text()

    click(page, "Files")
    click(page, "Forget")
    expect(page.locator("#files")).to_contain_text("for this scenario only")
    page.keyboard.press("Escape")
    other = visit(copied_link(page))
    assert charts_of(other).inner_text() == figures
    pick(other, "Add cards to D", "Box Kite")
    expect(other.locator('[name="stacks.D.cards.box-kite.card"]')).to_have_value("Box Kite")
    click(other, "Play it")
    expect(other.locator("#start")).to_be_enabled()


def test_on_a_phone_faults_leave_the_way_to_the_odds_clear(visit):
    page = visit(RAID, viewport={"width": 360, "height": 740})
    type_in(page, "solar", "many")
    expect(page.locator("#faults")).to_have_text(re.compile("^solar: "))
    page.locator(".jump").click()
    expect(page.locator("#outcome-title")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_sampled_odds_refine(client):
    body = {"variants": [{"scenario": example(client, "expanse")}], "facts": ["winner"], "seconds": 15}
    with client.stream("POST", "/fragments/odds", json=body) as response:
        lines = response.iter_lines()
        first, second = (json.loads(next(lines))["html"] for _ in range(2))
    battles = [int(re.search(r"from ([\d,]+) battles", html)[1].replace(",", "")) for html in (first, second)]
    assert battles[0] < battles[1]
    assert "<line" in second


def test_a_fault_in_the_text_is_marked_at_its_line(visit):
    page = visit("/new?example=fan-council")
    expect(page.locator("#start")).to_be_enabled()
    page.get_by_role("button", name="Text").click()
    page.locator("textarea").fill('ruleset = "bluff"\n\nsides.red.health = "lots"\n')
    expect(page.locator("#gutter .faulty")).to_have_text("3")
    expect(page.locator("#start")).to_be_disabled()
