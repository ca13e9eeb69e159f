"""Standing answers through the API and the page, and what the page keeps in sight."""

from playwright.sync_api import expect

from tests.web.browsing import PHONE, press
from tests.web.serving import example, ok, refused, start

LAPTOP = {"width": 1366, "height": 657}


def test_they_are_given_and_withdrawn_without_another_seats_page_changing(client):
    table = start(client)
    red, others = table["red"], [table["blue"], table["spectator"]]
    before = [guest.state for guest in others]
    assert [topic["name"] for topic in ok(red.get("/topics"))] == ["BL-1"]
    ok(red.post("/standing-answers", give=[{"topic": "BL-2", "answers": ["guarded"]}]))
    assert "unknown" in refused(red.post("/standing-answers", give=[{"topic": "BL-9", "answers": ["no"]}]), 422)
    refused(table["blue"].post("/standing-answers", withdraw=[1]), 409)
    assert [guest.state for guest in others] == before
    ok(red.post("/answer", question=1, answer="2", condition="red.purse > 3"))
    ok(table["blue"].answer("0"))
    assert red.state["question"]["prompt"] == "Swing?"
    ok(red.post("/standing-answers", withdraw=[1]))
    assert [each["condition"] for each in red.state["standing_answers"]] == ["red.purse > 3"]


def test_a_round_is_ordered_on_one_sheet_and_an_answer_is_kept(visit, client):
    crew = start(client, example(client, "frigates-at-vesta"), players={"privateers": "computer"})["crew"]
    page = visit(crew.url, **PHONE)
    page.get_by_label("Use my answer").select_option("always")
    page.locator('[data-answer="done"]').click()
    expect(page.locator(".question .title")).to_have_text("larkspur: flee?")
    page.locator("[data-do=orders]").click()
    for asked, answer in ("flee?", "no"), ("what range", "medium"), ("if it moves", "0"):
        page.locator("#orders").get_by_label(asked).first.select_option(answer)
    page.reload()
    page.locator("[data-do=orders]").click()
    shots = page.locator("#orders").get_by_label("what does it fire?")
    expect(shots.nth(1)).to_be_hidden()
    shots.nth(0).select_option("fore at magpie")
    shots.nth(1).select_option("keel at magpie")
    press(page, "Give these orders")
    expect(page.locator(".question .callout")).to_contain_text("not legal now")
    assert crew.state["question"]["prompt"] == "larkspur: what does it fire next?"

    for size in PHONE["viewport"], LAPTOP:
        page.set_viewport_size(size)
        for part in ".question .title", ".usual", "[data-do=advice]", "[data-do=delegation]", ".log":
            expect(page.locator(part)).to_be_in_viewport(ratio=0.9)
    page.locator("[data-do=orders]").click()
    page.get_by_role("button", name="Withdraw buy-stunt").click()
    expect(page.locator(".standing li")).to_have_count(4)


def test_the_game_master_is_shown_a_question_of_their_own(visit, client):
    gun = {"keel": {"type": "rail-gun", "damage": "1d6+13"}}
    stubborn = {"serious_at": 1, "roll_over": 99, "flee": False}
    ships = {
        "prey": {"side": "crew", "size": "large", "weapons": {"a": "pdc", "b": "pdc"}, "orders": stubborn},
        "hunter": {"side": "navy", "size": "large", "sensors": 20, "weapons": gun, "orders": {"fire": ["keel"]}},
    }
    table = start(client, {"ruleset": "expanse", "ships": ships}, players={"navy": "computer"})
    crew, gm = table["crew"], table["gm"]
    give = [{"topic": topic["name"], "answers": ["doctrine"]} for topic in ok(crew.get("/topics"))]
    ok(crew.post("/standing-answers", give=[*give, {"topic": "EX-49", "answers": ["a"]}]))
    assert crew.state["waiting_for"] == [None]
    page = visit(gm.url)
    expect(page.locator(".seats .awaited")).to_contain_text("game master")
    page.locator(".question .usual").click()
    expect(page.locator(".log")).to_contain_text("offline")
