"""A game's page loses nothing, gives nothing away, and says only what is so."""

import re

from playwright.sync_api import expect

import fracas
from fracas.web.folder import Folder
from fracas.web.links import Room
from tests.games.bluff import DUEL
from tests.web.browsing import PHONE, agree, clipboard, decline, held_back, press
from tests.web.serving import example, ok, serving, start, the_command

FIRST_ROUND = ("red", "2"), ("blue", "0"), ("red", "open"), ("red", "yes")


def played(client, *answers):
    table = start(client)
    for seat, answer in answers:
        ok(table[seat].answer(answer))
    return table


def link_of(page, seat):
    return page.locator(f'.links [data-seat="{seat}"]')


def test_the_host_keeps_the_seats_chosen_and_hands_out_links_from_their_own(visit):
    page = visit("/new?example=crawler-convoy")
    page.get_by_label("Who plays machines").select_option("typed")
    page.get_by_label("I play machines").check()
    page.reload()
    expect(page.get_by_label("Who plays machines")).to_have_value("typed")
    expect(page.get_by_label("I play machines")).to_be_checked()

    page.get_by_label("I play prospectors").check()
    page.locator("#start").click()
    press(link_of(page, "machines"), "Copy")
    machines = visit(clipboard(page))
    expect(page.locator(".heading")).to_contain_text("You play prospectors")
    expect(machines.locator("#table")).to_contain_text("8,2")
    expect(machines.get_by_role("button", name="Links")).to_be_hidden()
    assert "8,2" not in page.locator(".sheets").inner_text()
    press(link_of(page, "machines"), "Open")
    decline(page, "secrets of machines")
    assert len(page.context.pages) == 1

    press(link_of(page, "machines"), "Revoke")
    decline(page, "stops working")
    machines.reload()
    expect(machines.locator(".heading")).to_contain_text("You play machines")
    press(link_of(page, "machines"), "Revoke")
    agree(page)
    expect(machines.locator("main")).to_contain_text("No seat here")


def test_the_level_that_is_chosen_is_how_the_computer_plays(visit, client):
    page = visit("/new?example=nerve-test")
    page.locator("#seats select").last.select_option("computer")
    page.get_by_label("The computer's level").select_option("Expert")
    page.locator("#start").click()
    page.wait_for_url("**/games/*")
    with fracas.Game.open(client.site.path(Room("games", re.search(r"/games/(\w+)", page.url)[1]))) as game:
        assert list(game.players.values())[-1] == "computer"
        assert set(game.export(None)["scenario"]["doctrines"].values()) == {"expert"}


def test_a_link_replaced_elsewhere_is_not_copied(visit, client):
    table = start(client)
    gm = visit(table["gm"].url)
    press(gm, "Links")
    press(link_of(gm, "red"), "Replace")
    agree(gm)
    expect(link_of(gm, "red").get_by_role("button", name="Copy")).to_be_visible()
    ok(table["gm"].post("/links", role="seat", seat="red"))
    press(link_of(gm, "red"), "Copy")
    expect(gm.locator("#toast")).to_contain_text("replaced or revoked on another device")
    expect(link_of(gm, "red").get_by_role("button", name="Copy")).to_be_hidden()


def test_over_plain_http_a_key_starts_a_game_and_the_public_report_is_copied(visit, tmp_path):
    with the_command(tmp_path, "--public-url", "http://table.test") as client:
        key = Folder(tmp_path).key()
        page = visit("/new?example=fan-council", home=f"http://table.test:{client.base_url.port}")
        assert page.evaluate("navigator.clipboard") is None
        page.get_by_label("This server's key").fill("wrong")
        page.locator("#start").click()
        expect(page.locator("#toast")).to_contain_text("takes the key")
        page.get_by_label("This server's key").fill(f" {key.upper()}")
        page.locator("#start").click()
        press(page.locator('.links [data-role="spectator"]'), "Copy")
        assert clipboard(page).startswith("http://table.test:")

        client.headers["Authorization"] = f"Bearer {key}"
        table = played(client, *FIRST_ROUND)
        page.goto(table["red"].path)
        press(page, "More")
        press(page.get_by_role("group", name="The public report"), "Copy as BBCode")
        assert clipboard(page, "Public report") == table["spectator"].get("/report", format="bbcode").text
        page.get_by_text("A private copy").click()
        press(page.get_by_role("group", name="The private report"), "Copy as BBCode")
        assert "ruby keeps" in clipboard(page, "do not post")
        page.close()


def test_a_copy_that_the_browser_refuses_is_offered_again(visit, client):
    page = visit(start(client)["red"].url)
    page.evaluate("navigator.clipboard.writeText = () => Promise.reject(); document.execCommand = () => false; 0")
    press(page, "More")
    press(page.get_by_role("group", name="The public report"), "Copy as Markdown")
    expect(page.locator("#copying textarea")).to_have_value(re.compile("Duel"))
    expect(page.locator("#toast")).to_be_hidden()


def test_an_override_says_how_much_it_takes_back_is_refused_when_stale_and_can_be_undone(visit, client):
    table = played(client, *FIRST_ROUND, ("red", "1"), ("blue", "0"))
    gm = visit(table["gm"].url)
    press(gm, "Override")
    gm.locator("[name=roll]").select_option("1")
    gm.get_by_label("Other faces").fill("1 2")
    ok(table["red"].answer("guarded"))
    expect(gm.locator(".log")).to_contain_text("red stands guarded")
    before = ok(table["blue"].get("/story"))["events"]
    press(gm, "Change the roll")
    expect(gm.locator("#toast")).to_contain_text("moved on")
    expect(gm.get_by_label("Other faces")).to_have_value("1 2")

    press(gm, "Change the roll")
    decline(gm, "3 moves by red and blue")
    assert ok(table["blue"].get("/story"))["events"] == before
    press(gm, "Change the roll")
    agree(gm)
    expect(gm.locator(".log")).not_to_contain_text("red stands guarded")
    assert any(event["rule"] == "GM" for event in ok(table["blue"].get("/story"))["events"])
    press(gm, "Undo")
    agree(gm)
    expect(gm.locator(".log")).to_contain_text("red stands guarded")


def test_the_game_masters_undo_asks_before_it_takes_back_a_players_move(visit, client):
    table = played(client, *FIRST_ROUND[:3])
    gm = visit(table["gm"].url)
    expect(gm.locator(".log")).to_contain_text("red stands open")
    press(gm, "Undo")
    expect(gm.locator("#confirmation")).to_contain_text("red")
    ok(table["red"].answer("yes"))
    agree(gm)
    expect(gm.locator("#toast")).to_contain_text("moved on")
    expect(gm.locator(".log")).to_contain_text("red swings")


def test_handing_a_seat_to_the_computer_is_asked_about_and_can_be_undone(visit, client):
    red = start(client, players={"blue": "computer"})["red"]
    page = visit(red.url)
    press(page, "More")
    page.get_by_label("Who plays red").press("ArrowDown")
    expect(page.locator("[data-assign] output")).to_have_text("Not changed yet")
    assert not red.state["over"]
    renewals = []
    page.route("**/more", lambda route: renewals.append(route))
    press(page, "Change")
    with page.expect_request("**/more"):
        agree(page)
    expect(page.locator(".ask")).to_contain_text("The battle is over")
    page.keyboard.press("Escape")
    expect(page.locator("#sheet")).to_be_hidden()
    while not renewals:
        page.wait_for_timeout(10)
    renewals[0].continue_()
    expect(page.locator("#toast")).to_have_text("Changed.")
    expect(page.locator("#sheet")).to_be_hidden()
    press(page, "Undo")
    expect(page.locator(".question .title")).to_have_text("How many chips, ruby?")


def test_a_refused_undo_is_told_to_whoever_asked(visit, client):
    table = played(client, *FIRST_ROUND)
    red, blue = visit(table["red"].url), visit(table["blue"].url)
    expect(red.locator(".log")).to_contain_text("red swings")
    press(red, "Undo")
    expect(blue.locator(".ask .callout")).to_contain_text("1 move by red")
    press(blue, "Refuse")
    expect(red.locator(".log")).to_contain_text("refused by blue")


def test_autoplay_chosen_for_one_question_does_not_answer_another(visit, client):
    table = played(client, ("blue", "0"))
    page = visit(table["red"].url)
    press(page, "Autoplay…")
    ok(table["red"].answer("2"))
    expect(page.locator(".question .title")).to_have_text("Which stance?")
    press(page, "This battle")
    expect(page.locator("#toast.bad")).to_be_visible()
    assert table["red"].state["question"]["prompt"] == "Which stance?"


def test_a_typed_answer_outlasts_a_stopped_server_and_a_reload_and_a_slow_one_is_sent_once(visit, tmp_path):
    with serving(tmp_path) as client:
        port, red = client.base_url.port, start(client)["red"]
        page = visit(red.path, home=f"http://127.0.0.1:{port}", **PHONE)
        page.get_by_label("Or type").fill("5")
    press(page, "Enter")
    expect(page.locator("#toast")).to_contain_text("cannot be reached")
    expect(page.locator("body")).to_contain_class("offline")
    with serving(tmp_path, port=port):
        page.reload()
        expect(page.get_by_label("Or type")).to_have_value("5")
        with held_back(page, "**/answer") as requests:
            press(page, "Enter")
            expect(page.locator(".question")).to_have_attribute("inert", "")
            page.keyboard.press("Enter")
        expect(page.locator(".ask")).to_contain_text("Waiting")
        assert [request.post_data_json["answer"] for request in requests] == ["5"]
        page.close()


def test_sampled_advice_has_counts_intervals_and_a_reason(visit, client, monkeypatch):
    monkeypatch.setattr("fracas.web.pages.game.ADVICE_SECONDS", 1)
    table = start(client, example(client, "frigates-at-vesta"))
    page = visit(table[table["gm"].state["waiting_for"][0]].url)
    press(page, "Advise me")
    advised = page.locator(".advice li").first
    expect(advised).to_contain_text("advised")
    expect(advised).to_contain_text(re.compile(r"\d+ battles?.*(%.*%|\d to -?\d)|untried", re.DOTALL))
    expect(page.locator("#reason")).not_to_be_empty()


def test_a_hidden_result_is_not_called_a_draw(visit, client):
    seats = fracas.load("fan-council-spy").seats
    table = start(client, example(client, "fan-council-spy"), seed=2, players=dict.fromkeys(seats, "computer"))
    assert "winner" not in ok(table["marik"].get("/view"))["facts"]
    expect(visit(table["marik"].url).locator(".verdict")).to_contain_text("hidden")


def test_a_deleted_game_is_brought_back_and_a_forgotten_one_too(visit, client):
    table = start(client, DUEL)
    gm = visit(table["gm"].url)
    press(gm, "More")
    press(gm, "Delete it")
    agree(gm)
    expect(gm.locator("main")).to_contain_text("has deleted this game")
    press(gm, "Bring it back")
    expect(gm.locator(".heading")).to_contain_text("You are the game master")
    gm.goto("/")
    press(gm, "Forget Duel")
    expect(gm.locator("#yours")).to_be_hidden()
    press(gm, "Undo")
    expect(gm.locator("#yours")).to_contain_text("Waiting for red and blue")
