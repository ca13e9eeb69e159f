"""The front page's list of seats, and asking to be told, in a browser."""

from datetime import date, timedelta

from playwright.sync_api import expect

from tests.games.bluff import DUEL
from tests.web.browsing import PHONE, clipboard, press
from tests.web.receiving import receiving
from tests.web.serving import ok, serving, start, start_campaign
from tests.web.test_secrets import CAMPAIGN


def test_tables_that_wait_come_first_and_go_to_another_device_where_a_message_opens_them(visit, tmp_path):
    with receiving() as receiver:
        receiver.allow_in(tmp_path)
        with serving(tmp_path) as client:
            client.site.address = home = str(client.base_url).rstrip("/")
            mine, theirs = start(client, DUEL | {"title": "Mine"}), start(client, DUEL | {"title": "Theirs"})
            done = start(client, DUEL | {"title": "Done"}, players={"red": "computer", "blue": "computer"})
            war = start_campaign(client, CAMPAIGN)

            page = visit(war["gm"].url, home)
            press(page.locator(".heading"), "More")
            page.get_by_label("When, by your clock").fill(f"{date.today() + timedelta(days=3)}T20:00")
            press(page, "Set the deadline")
            expect(page.locator(".ask time")).to_contain_text("8:00")
            press(page, "Notify me")
            page.get_by_label("Give a topic").fill("gm")
            press(page, "Tell me there")
            link = receiver.next("gm")["message"].splitlines()[-1]

            for table in mine, theirs, done:
                page.goto(table["red"].url)
                expect(page.locator("#table")).to_be_visible()
            ok(theirs["red"].answer())
            page.goto("/")
            expected = ["Your turn", "Waiting for blue", "Deadline:", "Finished"]
            expect(page.locator("#yours li")).to_contain_text(expected)
            press(page, "Take them to another device")
            press(page, "Copy the link")
            phone = visit(clipboard(page), home, **PHONE)
            expect(phone.locator("#yours li")).to_contain_text(expected)
            assert "#" not in phone.url
            phone.goto(link)
            expect(phone.locator(".heading")).to_contain_text("You are the game master")
            for each in page, phone:
                each.close()
