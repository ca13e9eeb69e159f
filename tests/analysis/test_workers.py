import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

import fracas
from fracas.analysis.workers import WorkersLost, finished, process_pool
from fracas.engine import deadline
from fracas.engine.referee import Sampler
from fracas.scenarios.loading import battle_of

ORPHANS = """
import os, time
from fracas.analysis.workers import process_pool
with process_pool(2) as pool:
    pool.submit(time.sleep, 60)
    pool.submit(os.getpid).result()
    os._exit(0)
"""


def test_workers_end_with_their_parent():
    # They hold its output open, so this returns only when the last has gone.
    assert subprocess.run([sys.executable, "-c", ORPHANS], capture_output=True, timeout=30).returncode == 0


def test_a_killed_worker_is_a_short_message():
    with process_pool(2) as pool, pytest.raises(WorkersLost, match="killed"):
        list(finished(os._exit, [1], pool))


def test_windows_gets_no_more_workers_than_it_allows(monkeypatch):
    asked = []
    monkeypatch.setattr(
        "concurrent.futures.ProcessPoolExecutor", lambda n, **_: asked.append(n) or ThreadPoolExecutor()
    )
    monkeypatch.setattr(sys, "platform", "win32")
    with process_pool(128):
        assert asked == [61]


def test_a_deadline_stops_a_battle_part_way(monkeypatch):
    battle, ticks = battle_of(fracas.load("frigates-at-vesta")), iter(range(10**6))
    monkeypatch.setattr(deadline, "time", type("Clock", (), {"monotonic": lambda: next(ticks)}))
    with pytest.raises(deadline.OutOfTime), deadline.within(5), deadline.within(1_000):
        battle.fight(Sampler(battle, Random(1)))
    assert next(ticks) < 10
    deadline.check_deadline()


def test_a_deadline_goes_with_the_work_and_does_not_linger():
    with ThreadPoolExecutor(1) as pool:
        with deadline.within(0), pytest.raises(deadline.OutOfTime):
            list(finished(lambda task: fracas.odds("raid-over-ceres"), [1], pool))
        assert list(finished(lambda task: deadline.seconds_left(), [1], pool)) == [(1, float("inf"))]
