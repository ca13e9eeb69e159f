"""Play by messages alone: behind Caddy, through a restore, and through kills."""

import os
import random
import re
import shutil
import socket
import sqlite3
import ssl
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest

import fracas
from fracas.cli.app import main
from fracas.web.folder import Folder
from tests.games.bluff import DUEL
from tests.web.receiving import receiving, subscribe
from tests.web.serving import ROOMY, bearing, eventually, example, ok, serving, start, start_campaign, the_command
from tests.web.test_load import room_of
from tests.web.test_secrets import CAMPAIGN

MANUAL = (Path(__file__).parents[2] / "docs" / "server.md").read_text("utf-8")
KEPT_TO_THIS_MACHINE = """{
    admin off
    default_bind 127.0.0.1
    local_certs
    skip_install_trust
    auto_https disable_redirects
    debug
}
"""
KILLS = 2


# Below those that the system hands out by itself, one of which could be taken before a server comes to use it.
PORTS = iter(range(20_000 + os.getpid() % 500 * 20, 32_000))


def free_port():
    for port in PORTS:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    pytest.fail("no port is free")


@contextmanager
def caddy(folder, address, port):
    """The manual's recipe. Gives a function that makes a client, by default at 127.0.0.1."""
    if not shutil.which("caddy"):
        assert not os.environ.get("CI"), "CI must install Caddy"
        pytest.skip("this test needs `caddy` on the PATH")
    recipe = re.search("```caddyfile\n(.*?)```", MANUAL, re.DOTALL)[1]
    recipe = recipe.replace("table.example.org", address).replace(":8000", f":{port}")
    (folder / "Caddyfile").write_text(KEPT_TO_THIS_MACHINE + recipe)
    homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))

    def client_at(own="127.0.0.1"):
        trust = ssl.create_default_context(cafile=folder / "caddy/pki/authorities/local/root.crt")
        return httpx.Client(base_url=address, timeout=60, transport=httpx.HTTPTransport(trust, local_address=own))

    def is_up():
        with suppress(OSError, httpx.TransportError), client_at() as client:
            return client.get("/")

    with (folder / "caddy.log").open("w") as log:
        process = subprocess.Popen([shutil.which("caddy"), "run"], cwd=folder, env=homes, stderr=log)
    try:
        eventually(is_up)
        yield client_at
    finally:
        process.kill()
        process.wait()


def act(guest):
    """What somebody does who has been called to their seat."""
    state = guest.state
    if state.get("question"):
        ok(guest.answer())
    elif state.get("turn") == 1 and state["seat"] in state["absent"]:
        ok(guest.post("/orders", turn=1, rows=[]))
    elif state.get("turn") == 1 and state["role"] == "gm" and not state["absent"]:
        ok(guest.post("/resolve", turn=1, auto=True))


def test_a_game_and_a_campaign_are_played_by_messages_behind_caddy_and_through_a_restore(tmp_path):
    address, port, old, new = f"https://127.0.0.1:{free_port()}", free_port(), tmp_path / "old", tmp_path / "new"
    limits = replace(ROOMY, openings_an_hour=2)

    def called():
        message = receiver.next()
        link = message["message"].splitlines()[-1]
        assert link.startswith(f"{address}/?")
        asked = parse_qs(urlsplit(link).query)
        guest = tables[f"/{asked['table'][0]}"][asked.get("seat", ["gm"])[0]]
        reported.update([guest] * ("report" in message["message"]))
        return guest

    with caddy(tmp_path, address, port) as client_at, client_at() as client, receiving() as receiver:
        receiver.allow_in(old)
        client.headers.update(bearing(key := Folder(old).key()))
        with serving(old, limits, port, key=key, address=address), ThreadPoolExecutor() as pool:
            ok(client.get("/api/health"))
            game, war = start(client, DUEL | {"rounds": 1}), start_campaign(client, CAMPAIGN)
            assert client.post("/api/campaigns", json={}, headers={"X-Forwarded-For": "192.0.2.1"}).status_code == 429
            with client_at("127.0.0.2") as neighbour:
                assert neighbour.post("/api/games", json={"scenario": ""}, headers=bearing(key)).status_code == 422
            tables, reported = {table["gm"].table: table for table in (game, war)}, set()
            subscribe(game, "red", "blue")
            subscribe(war, "red", "blue", "gm")
            first = [called() for _ in range(5)]
            act(game["red"])
            act(war["red"])

            # Blue's moves have begun, but have not reached the files, when the backup is taken.
            writers = [sqlite3.connect(Folder(old).path(room_of(table["gm"]))) for table in (game, war)]
            for writer in writers:
                writer.execute("BEGIN IMMEDIATE").execute("CREATE TABLE half (written)")
            moves = [pool.submit(act, table["blue"]) for table in (game, war)]
            assert main(["backup", str(tmp_path / "club.zip"), "--data", str(old)]) == 0
            receiver.status = 503
            for writer in writers:
                writer.close()
            assert [move.result() for move in moves] == [None, None]

        assert main(["restore", str(tmp_path / "club.zip"), "--data", str(new)]) == 0
        receiver.status = 200
        with serving(new, limits, port, key=Folder(new).key(), address=address):
            assert (game["gm"].state["waiting_for"], war["gm"].state["absent"]) == (["blue"], ["blue"])
            act(game["blue"])
            act(war["blue"])
            while reported != set(first):
                act(called())

    assert fracas.Game.verify(Folder(new).path(room_of(game["gm"]))).ok
    assert fracas.Campaign.open(Folder(new).path(room_of(war["gm"]))).verify() == []
    sent_and_logged = str(receiver.messages) + (tmp_path / "caddy.log").read_text()
    assert "/answer" in sent_and_logged
    assert not [secret for secret in (key, *(guest.token for guest in first)) if secret in sent_and_logged]


def test_a_kill_at_any_moment_loses_no_acknowledged_move_and_no_message_and_the_log_has_no_secret(tmp_path):
    def play(table, receipts):
        with suppress(httpx.TransportError):
            while waiting := table["gm"].state["waiting_for"]:
                receipts.append(ok(table[waiting[0]].answer())["receipt"])

    data, port, chance, printed = tmp_path / "data", free_port(), random.Random(0), ""
    with receiving() as receiver, closing((tmp_path / "log").open("w")) as log, ThreadPoolExecutor() as pool:
        receiver.allow_in(data)
        receiver.status, key, games = 500, Folder(data).key(), []
        for _ in range(KILLS):
            with the_command(data, "--public-url", "https://table.example.org", port=port, log=log) as client:
                client.headers.update(bearing(key))
                scenario, printed = example(client, "frigates-at-vesta"), printed + client.printed
                games.append((table := start(client, scenario), receipts := []))
                subscribe(table, "crew", "privateers")
                for guest in (guest for table, _ in games for guest in table.values()):
                    guest.client = client
                playing = [pool.submit(play, *game) for game in games]
                eventually(receipts.__len__)
                time.sleep(chance.uniform(0, 0.3))
                client.process.kill()
                assert [player.result() for player in playing] == [None] * len(games)
        receiver.status = 200
        with serving(data, address="https://table.example.org") as client:
            for table, receipts in games:
                path = client.site.path(room := room_of(table["gm"]))
                assert fracas.Game.verify(path, receipts).ok
                for seat in fracas.Game.open(path).waiting_for:
                    assert "your turn" in receiver.next(seat, room.id)["message"]

    printed += (tmp_path / "log").read_text()
    assert room.id in printed
    secrets = key, "club-password", *(guest.token for table, _ in games for guest in table.values())
    assert not [secret for secret in secrets if secret in printed]
