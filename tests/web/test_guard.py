import asyncio
import json
import os
import re
import signal
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import httpx
import pytest
from starlette.exceptions import HTTPException

from fracas.cli.serve import welcome
from fracas.errors import BadInput
from fracas.web import server
from fracas.web.limits import Limits
from fracas.web.workers import Workers
from tests.games.bluff import DUEL
from tests.web.serving import ROOMY, bearing, eventually, example, ok, refused, serving, start

NEW_GAME = {"scenario": json.dumps(DUEL)}


@pytest.mark.parametrize("path", ["/", "/static/game.js", "/api/rulesets", "/api/games/none", "/nowhere"])
def test_every_response_carries_the_policy(client, path):
    headers = client.get(path).headers
    assert "default-src 'none'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]
    assert headers["referrer-policy"] == "no-referrer"


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_cannot_act(client, headers):
    assert "other sites" in refused(client.post("/api/games", json=NEW_GAME, headers=headers), 403)


def test_a_link_on_another_site_can_be_followed(client):
    assert client.get("/odds", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}).is_success


def test_on_loopback_it_answers_to_no_other_name(client):
    refused(client.get("/api/rulesets", headers={"Host": "other.example"}), 421)
    ok(client.get("/api/rulesets", headers={"Host": "localhost:8000"}))


def test_with_a_key_starting_a_game_takes_it_and_playing_does_not(tmp_path):
    with serving(tmp_path, key="abcd-efgh") as client:
        for wrong in {}, bearing("abcd"):
            assert "key" in refused(client.post("/api/games", json=NEW_GAME, headers=wrong), 401)
        assert "abcd" not in client.get("/new").text
        client.headers.update(bearing("abcd-efgh") | {"Host": "table.example", "Origin": "http://table.example"})
        ok(start(client)["red"].answer())


@pytest.mark.parametrize(
    "headers",
    [
        {"X-Forwarded-For": "127.0.0.1"},
        {"X-Forwarded-Proto": "https"},
        {"Forwarded": "for=_hidden"},
        {"X-Real-IP": "127.0.0.1"},
        {"Via": "1.1 Caddy"},
        {"Origin": "https://table.example", "Sec-Fetch-Site": "same-origin"},
    ],
)
def test_with_no_key_nothing_is_started_through_a_proxy(client, headers):
    for kind, body in ("games", NEW_GAME), ("campaigns", {}):
        assert "--public-url" in refused(client.post(f"/api/{kind}", json=body, headers=headers), 403)


def test_a_public_url_brings_a_key_and_is_the_address_in_links(tmp_path):
    site = server.site_at("127.0.0.1", 80, tmp_path, "HTTP://Table.example/")
    assert site.address == "http://table.example"
    with serving(tmp_path, key=site.key, address=site.address) as client:
        client.headers.update({"Origin": site.address, "X-Forwarded-Host": "table.example"})
        refused(client.post("/api/games", json=NEW_GAME), 401)
        ok(client.post("/api/games", json=NEW_GAME, headers=bearing(site.key)))
    with pytest.raises(BadInput, match="no path"):
        server.site_at("127.0.0.1", 80, tmp_path, "https://example.org/fracas")


def test_any_address_but_loopback_has_a_key_and_a_link_for_the_network(tmp_path, monkeypatch):
    cards = [SimpleNamespace(ips=[SimpleNamespace(ip=ip)]) for ip in ("127.0.0.1", "172.17.0.1", "192.168.1.20")]
    monkeypatch.setattr(server.ifaddr, "get_adapters", lambda: cards)
    local, shared = server.site_at("127.0.0.1", 80, tmp_path / "a"), server.site_at("0.0.0.0", 8000, tmp_path / "b")
    assert (local.key, shared.address, len(shared.key)) == (None, "http://192.168.1.20:8000", 19)
    printed = welcome(shared.address, shared.key, shared.folder)
    assert all(part in printed for part in ("http://192.168.1.20:8000/", shared.key, "█"))
    for site in local, shared:
        site.links.close()


def test_sizes_rates_and_numbers_have_limits(tmp_path):
    limits = Limits(request_bytes=1000, request_burst=6, requests_a_second=0.01, openings_an_hour=1, rooms=0)
    with serving(tmp_path, limits) as client:
        assert "limit of 0.001 MB" in refused(client.post("/api/check", json={"scenario": "#" * 1000}), 413)
        refused(client.post("/api/check", content=iter([b" " * 600] * 2)), 413)
        assert "limit of 0 games" in refused(client.post("/api/games", json=NEW_GAME), 422)
        assert "too many new games" in refused(client.post("/api/games", json=NEW_GAME), 429)
        assert [client.get("/api/rulesets").status_code for _ in range(3)] == [200, 200, 429]
        assert int(client.get("/").headers["retry-after"]) > 0


def test_endless_odds_are_cut_off(tmp_path):
    with serving(tmp_path, replace(ROOMY, working_seconds=1)) as client:
        body = {"scenario": example(client, "infinite-frontiers"), "trials": 10**9}
        assert "limit of 1 s" in refused(client.post("/api/odds", json=body), 422)


def test_long_odds_stall_no_game_and_stop_when_their_reader_leaves(client):
    body = {"variants": [{"scenario": example(client, "infinite-frontiers")}], "seconds": 60}
    red, analysts = start(client)["red"], client.site.analysts
    with client.stream("POST", "/fragments/odds", json=body):
        eventually(lambda: analysts.jobs)
        ok(red.answer())
        assert analysts.jobs
    eventually(lambda: not analysts.jobs, seconds=20)


def test_workers_refuse_a_long_queue_and_outlive_a_failure():
    async def use(workers):
        first = asyncio.create_task(workers.run(os.getpid))
        await asyncio.sleep(0)
        with pytest.raises(HTTPException, match="too much work"):
            await workers.run(os.getpid)
        with pytest.raises(RuntimeError, match="ZeroDivisionError"):
            await first
            await workers.run(divmod, 1, 0)
        with pytest.raises(BadInput, match="more memory"):
            await workers.run(bytearray, 2**60)
        assert await workers.run(os.getpid) == await first
        with pytest.raises(HTTPException, match="cut short"):
            await workers.run(os._exit, 1)
        assert await workers.run(os.getpid) != await first
        workers.stop_idle()

    asyncio.run(use(Workers(1, seconds=60, queue=0, most_bytes=10**10)))


def test_the_command_serves_logs_no_token_and_stops_cleanly(tmp_path):
    command = [sys.executable, "-m", "fracas", "serve", "--port", "0"]
    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        try:
            address = process.stdout.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
                table = start(client, example(client, "fan-council"))
                assert table["gm"].state["role"] == "gm"
        finally:
            process.send_signal(signal.SIGTERM)
        printed = process.stdout.read()
    *welcomed, logged = printed.splitlines()
    assert welcomed == [f"Games are kept in {tmp_path / 'fracas-data'}", "Press Ctrl-C to stop."]
    assert re.fullmatch(r"[\d :,-]+ INFO Started \w{12}", logged)
    stored = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert not any(guest.token.encode() in stored for guest in table.values())


def test_a_port_in_use_is_explained(client, cli, tmp_path):
    outcome = cli("serve", "--port", client.base_url.port, "--data", tmp_path)
    assert (outcome.status, "address already in use" in outcome.err) == (2, True)
