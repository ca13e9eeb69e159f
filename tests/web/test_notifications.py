"""Seats are told their own news, where the keeper allows, whatever becomes of a delivery."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from apprise import Apprise

from fracas.errors import BadInput
from fracas.games.database import Database
from fracas.web.channels import Channels
from fracas.web.links import LINKS, Chair, Links, Room
from tests.web.receiving import receiving, subscribe
from tests.web.serving import eventually, ok, refused, serving, start, start_campaign
from tests.web.test_secrets import CAMPAIGN

CHANNELS = Channels(
    {
        "ntfy": "ntfys://ntfy.invalid/{topic}",
        "mail": "mailtos://club:password@mail.invalid/{email}?from=club@example.org",
        "discord": "discord://{webhook}",
    }
)
TAILS = (
    "?smtp=other.invalid",
    "?template=notes.txt",
    "&cc=b@example.org",
    "/../other",
    "%2Fother",
    ",b",
    " b",
    "\nb",
    "#b",
)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("club")
    with receiving() as receiver:
        receiver.allow_in(folder)
        with serving(folder) as client:
            yield client, receiver


@pytest.fixture
def club(shared):
    yield shared
    client, receiver = shared
    for subscription in client.site.links.subscriptions():
        client.site.links.forget(subscription.room)
    receiver.unread.clear()


@pytest.mark.parametrize(
    ("channel", "recipient", "expected"),
    [
        ("ntfy", "red-42", {"host": "ntfy.invalid", "topics": ["red-42"]}),
        (
            "mail",
            " a.b+war@example.org",
            {"smtp_host": "mail.invalid", "targets": [(False, "a.b+war@example.org")]},
        ),
        ("discord", "https://discord.com/api/webhooks/12/a_b", {"webhook_id": "12", "webhook_token": "a_b"}),
    ],
)
def test_a_player_fills_in_one_blank_and_can_smuggle_nothing(channel, recipient, expected):
    """Addresses are only read here. Nothing is sent."""
    service = Apprise.instantiate(CHANNELS.address(channel, recipient))
    assert {name: getattr(service, name) for name in expected} == expected
    for hostile in (
        *(recipient + tail for tail in TAILS),
        "",
        "..",
        "json://other.invalid/",
        "a@127.0.0.1",
        "o'neil@example.org",
        "\u212a",
    ):
        with pytest.raises(BadInput, match="should be"):
            CHANNELS.address(channel, hostile)


@pytest.mark.parametrize(
    "address",
    [
        "ntfy://{topic}",
        "json:///{topic}",
        "json://pw@{topic}.invalid/a",
        "json://a.invalid/?to=/{topic}",
        "json://a.invalid/{topic}/{topic}",
        "json://a.invalid/fixed",
        "nonesuch://a.invalid/{topic}",
    ],
)
def test_the_keeper_cannot_leave_a_host_or_a_setting_blank(tmp_path, address):
    (path := tmp_path / "notify.toml").write_text(f'channels.hook = "{address}"')
    with pytest.raises(BadInput) as error:
        Channels.read(path)
    assert error.value.faults[0].field == ("channels", "hook")
    assert address not in str(error.value)


def test_nothing_is_allowed_by_default(club, tmp_path, monkeypatch):
    table = start(client := club[0])
    monkeypatch.setattr(client.site, "channels", Channels.read(tmp_path / "notify.toml"))
    assert "sends no messages" in refused(table["red"].post("/notifications", channel="hook", to="red"), 422)
    refused(table["spectator"].get("/notifications"), 403)


def test_a_seat_hears_of_its_own_turn_once_and_a_replaced_link_hears_no_more(club):
    client, receiver = club
    subscribe(table := start(client), "red", "blue")
    first, _ = receiver.next("red", "your turn"), receiver.next("blue", "your turn")
    assert first["title"] == "Duel (red)"
    ok(table["gm"].post("/parts", path="red.purse", value="8"))
    ok(table["red"].answer("1"))
    ok(table["blue"].answer("0"))
    receiver.next("red", "your turn")
    assert ok(table["blue"].get("/status"))["status"] == "Waiting for red"
    ok(table["gm"].post("/links", role="seat", seat="red"))
    for seat in "blue", "red":
        ok(table["gm"].post("/assign", seat=seat, player="computer"))
    receiver.next("blue", "over")
    assert not [found for found in receiver.unread if found["topic"] == "blue" or "over" in found["message"]]
    assert [found.chair.name for found in client.site.links.subscriptions()] == ["blue"]


def test_a_delivery_that_hangs_or_fails_holds_up_no_game_and_is_tried_again(club, caplog):
    client, receiver = club
    receiver.gate.clear()
    receiver.paths.clear()
    receiver.status = 307
    subscribe(table := start(client), "blue")
    eventually(lambda: receiver.paths)
    ok(table["red"].answer())
    receiver.gate.set()
    eventually(lambda: ok(table["blue"].get("/notifications"))["failing"])
    receiver.status = 200
    receiver.next("blue", "your turn")
    assert set(receiver.paths) == {"/club-password/blue"}
    assert "by hook" in caplog.text
    assert "club-password" not in caplog.text


def test_news_that_is_overtaken_within_the_wait_is_never_sent(club, monkeypatch):
    client, receiver = club
    subscribe(table := start(client), "blue")
    receiver.next("blue")
    with monkeypatch.context() as patch:
        patch.setattr(client.site, "channels", replace(client.site.channels, wait=600))
        ok(table["red"].answer("1"))
        ok(table["blue"].answer("0"))
        ok(table["red"].post("/assign", player="computer"))
        eventually(lambda: any(list(client.site.watcher._noticed.values())))
        ok(table["blue"].post("/assign", player="computer"))
    assert "your turn" not in receiver.next("blue")["message"]


def test_a_deadline_is_announced_and_resolves_the_turn_once(club):
    client, receiver = club
    subscribe(war := start_campaign(client, CAMPAIGN), "blue")
    soon = (datetime.now(UTC) + timedelta(hours=2)).isoformat()
    refused(war["red"].post("/deadline", turn=1, due=soon), 403)
    ok(war["gm"].post("/deadline", turn=1, due=soon, every_days=7))
    receiver.next("blue", "deadline is near")
    with closing(sqlite3.connect(client.site.folder / f"{war['gm'].table[1:]}.fracas")) as file, file:
        file.execute("UPDATE deadlines SET time = time - 30 * 86400")
    assert "orders for turn 2" in receiver.next("blue", "report of turn 1")["message"]
    assert war["gm"].state["turn"] == 2
    assert datetime.fromisoformat(war["gm"].state["due"]) > datetime.now(UTC) + timedelta(days=3)


def test_the_first_releases_links_still_open(tmp_path):
    def fill(database):
        database.execute("INSERT INTO links VALUES ('digest', 'games', 'a', 'gm', '')")

    Database.create(tmp_path / "links", replace(LINKS, migrations=LINKS.migrations[:1]), fill)
    links = Links(tmp_path / "links")
    assert (links.chairs(Room("games", "a")), links.subscriptions()) == ({Chair("gm")}, [])
