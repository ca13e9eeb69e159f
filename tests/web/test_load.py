"""One room's work, however long, holds up no other's, and a server's files outlast kills, backups and deletion."""

import asyncio
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import pytest

import fracas
from fracas.errors import BadInput
from fracas.web.links import Room
from fracas.web.workers import Priority, Workers, only
from tests.web.serving import ROOMY, Guest, eventually, ok, refused, serving, start, start_campaign

DYING_WRITER = """
import os, sqlite3, sys
file = sqlite3.connect(sys.argv[1], isolation_level=None)
for statement in "PRAGMA cache_size = 1", "BEGIN", "CREATE TABLE half AS SELECT zeroblob(900000)":
    file.execute(statement)
os._exit(1)
"""


def room_of(guest):
    return Room(*guest.table.split("/")[1:])


def test_a_busy_room_holds_one_worker_and_its_job_ends_at_the_deadline():
    async def use(workers):
        busy, other = Room("games", "busy"), Room("games", "other")
        endless = asyncio.create_task(only(workers.results(busy, partial(time.sleep, 600))))
        behind = [asyncio.create_task(only(workers.results(busy, os.getpid))) for _ in range(60)]
        await only(workers.results(other, os.getpid))
        assert not any(job.done() for job in (endless, *behind))
        with pytest.raises(BadInput, match="limit of 2 s"):
            await endless
        assert len(set(await asyncio.gather(*behind))) == 1
        workers.stop_idle()

    asyncio.run(use(Workers(2, seconds=2, queue=60, most_bytes=10**10)))


def test_a_rush_of_short_jobs_starts_no_more_workers_than_are_resident(monkeypatch):
    async def use(workers):
        rooms = [Room("games", str(number)) for number in range(30)]
        used = await asyncio.gather(*(only(workers.results(room, os.getpid)) for room in rooms))
        workers.stop_idle()
        return set(used)

    monkeypatch.setattr("fracas.web.workers._SECONDS_OF_A_SHORT_JOB", 60)
    assert len(asyncio.run(use(Workers(30, seconds=60, queue=0, most_bytes=10**10, resident=3)))) == 3


def test_a_move_goes_ahead_of_pages_and_chores_and_a_job_that_is_given_up_frees_its_place():
    async def use(workers):
        def start_job(priority):
            return asyncio.create_task(only(workers.results(Room("games", str(priority)), time.monotonic, priority)))

        first, given_up, chore, page, move = map(start_job, (Priority.PAGE, Priority.MOVE, *reversed(Priority)))
        await asyncio.sleep(0)
        given_up.cancel()
        assert await first < await move < await page < await chore
        assert not workers.jobs
        workers.stop_idle()

    asyncio.run(use(Workers(1, seconds=60, queue=9, most_bytes=10**10)))


def test_an_idle_rooms_page_needs_no_worker_but_sees_what_another_program_does(tmp_path, monkeypatch):
    with serving(tmp_path, replace(ROOMY, waiting_seconds=0.05)) as client:
        red = start(client)["red"]
        page = ok(red.request("GET", prefix="/fragments"))
        waiting = partial(red.request, "GET", prefix="/fragments", params={"after": page["state"]["tag"]})
        with monkeypatch.context() as patch:
            patch.setattr(client.site, "room_workers", None)
            assert ok(waiting()) == page | {"html": ""}
            assert ok(red.request("GET", prefix="/fragments")) == page
        with fracas.Game.open(client.site.path(room_of(red))) as game:
            game.act("red", page["state"]["question"]["id"], "1")
        assert ok(waiting())["state"]["waiting_for"] == ["blue"]


def test_a_game_that_is_stuck_with_many_waiting_delays_no_other(client):
    stuck, other = start(client), start(client)
    room, question = room_of(stuck["red"]), stuck["red"].state["question"]["id"]
    with ThreadPoolExecutor(50) as pool:
        writer = sqlite3.connect(client.site.path(room), isolation_level=None)
        writer.execute("BEGIN IMMEDIATE")
        waiting = [pool.submit(stuck["red"].post, "/answer", question=question, answer="1")]
        eventually(lambda: client.site.room_workers.jobs[room])
        waiting += [pool.submit(stuck["spectator"].get) for _ in range(45)]
        eventually(lambda: client.site.room_workers.jobs[room] > 45)
        ok(other["red"].answer())
        start(client)
        assert not any(request.done() for request in waiting)
        writer.close()
        assert all(request.result().is_success for request in waiting)


def test_long_odds_delay_neither_their_own_games_moves_nor_anothers_advice(tmp_path):
    with ThreadPoolExecutor(5) as pool, serving(tmp_path, replace(ROOMY, working_seconds=3, queue=1)) as client:
        red, other = start(client)["red"], start(client)["red"]
        endless = pool.submit(red.post, "/odds", trials=10**9)
        eventually(lambda: client.site.advisors.jobs)
        ok(red.answer())
        ok(other.post("/advice", seconds=0.1))
        assert not endless.done()
        assert "limit of 3 s" in refused(endless.result(), 422)


@pytest.mark.parametrize("begin", [start, start_campaign])
def test_a_download_after_a_kill_is_whole(client, begin):
    gm = begin(client)["gm"]
    path = client.site.path(room_of(gm))
    whole = path.read_bytes()
    subprocess.run([sys.executable, "-c", DYING_WRITER, path])
    assert path.read_bytes() != whole
    assert gm.get("/file").content == whole


@pytest.mark.parametrize("put_back", [shutil.copyfile, os.replace])
def test_play_goes_on_from_a_backup_that_is_put_back(client, tmp_path, put_back):
    table = start(client)
    path = client.site.path(room_of(table["gm"]))
    shutil.copyfile(path, tmp_path / "backup")
    for seat, answer in ("red", "2"), ("blue", "0"), ("red", "open"):
        ok(table[seat].answer(answer))
    put_back(tmp_path / "backup", path)
    ok(table["blue"].answer("1"))
    assert table["gm"].state["waiting_for"] == ["red"]
    assert fracas.Game.verify(path).ok


def test_a_game_that_is_held_still_is_read_at_one_moment(client):
    red = start(client)["red"]
    with fracas.Game.open(client.site.path(room_of(red))) as game:
        with game.held_still():
            ok(red.answer())
            assert game.waiting_for == ("red", "blue")
        assert game.waiting_for == ("blue",)


def test_a_deleted_game_can_be_brought_back_for_a_week(tmp_path):
    with serving(tmp_path) as client:
        kept, lost = start(client), start(client)
        before = kept["red"].state
        for table in kept, lost:
            ok(table["gm"].request("DELETE"))
        assert "deleted" in refused(kept["red"].get(), 401)
        refused(kept["red"].post("/restore"), 403)
        old = tmp_path / "deleted" / "games" / f"{room_of(lost['gm']).id}.fracas"
        os.utime(old, (time.time() - 8 * 86_400,) * 2)
    with serving(tmp_path) as client:
        red, gm, too_late = (Guest(client, vars(guest)) for guest in (kept["red"], kept["gm"], lost["gm"]))
        eventually(lambda: not old.exists())
        refused(too_late.post("/restore"), 401)
        ok(gm.post("/restore"))
        assert red.state == before
