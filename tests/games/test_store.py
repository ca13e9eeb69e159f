"""A file survives kills, full disks and other processes, and what is not ours is left alone."""

import multiprocessing
import os
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from random import Random

import pytest

import fracas
from fracas import BadInput, Game, Stale
from fracas.games import store
from tests.games.bluff import DUEL
from tests.games.playing import finish, move, play

resource = pytest.importorskip("resource")
FORK = multiprocessing.get_context("fork")


@pytest.fixture
def path(tmp_path):
    endless = fracas.load(DUEL, set={"rounds": 1000, "sides.red.health": 9999, "sides.blue.health": 9999})
    Game.create(endless, path := tmp_path / "duel.fracas").close()
    return path


def in_another_process(work):
    """Start it, and give it a pipe to report through."""
    reports, report = FORK.Pipe(duplex=False)
    (process := FORK.Process(target=work, args=[report.send])).start()
    report.close()
    return process, reports


def drained(reports):
    received = []
    with reports, suppress(EOFError):
        while True:
            received.append(reports.recv())
    return received


def test_a_kill_or_an_interrupt_at_any_moment_loses_no_acknowledged_answer(path):
    def play_for_ever(report):
        with suppress(KeyboardInterrupt), Game.open(path) as game:
            while True:
                report(move(game))

    random, start = Random(1), path.read_bytes()
    for attempt in range(60):
        if attempt % 5 == 0:
            path.write_bytes(start)
        process, reports = in_another_process(play_for_ever)
        receipts = [reports.recv()]
        time.sleep(random.random() / 100)
        os.kill(process.pid, 9 if attempt % 4 else 2)
        process.join(2)
        process.kill()  # Python drops an interrupt that lands in a finaliser.
        process.join()
        assert Game.verify(path, [*receipts, *drained(reports)]).problems == ()


def test_a_kill_leaves_a_new_game_whole_or_absent(tmp_path):
    def create_for_ever(report):
        for number in range(10_000):
            Game.create(DUEL, tmp_path / f"{os.getpid()}-{number}.fracas").close()
            report(number)

    random = Random(2)
    for _ in range(15):
        process, reports = in_another_process(create_for_ever)
        reports.recv()
        time.sleep(random.random() / 100)
        process.kill()
        process.join()
        reports.close()
    assert [Game.verify(file).ok for file in tmp_path.glob("*.fracas")].count(True) >= 15
    assert all(Game.verify(file).ok for file in tmp_path.glob("*.fracas"))


def test_a_full_disk_refuses_the_answer_and_the_game_goes_on_afterwards(path):
    def fill_the_disk(report):
        limit, most = resource.getrlimit(resource.RLIMIT_FSIZE)
        with Game.open(path) as game:
            resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size + 8192, most))
            with pytest.raises(BadInput, match=r"disk.*nothing has changed"):
                while before := game.export(None):
                    report(move(game))
            assert game.export(None) == before
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, most))
            with pytest.raises(BadInput, match="disk"):
                Game.create(DUEL, path.with_name("new.fracas"))
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, most))
            report(move(game))

    process, reports = in_another_process(fill_the_disk)
    receipts = drained(reports)
    process.join()
    assert process.exitcode == 0
    assert Game.verify(path, receipts).ok
    assert list(path.parent.iterdir()) == [path]


def test_of_several_processes_only_one_answers_a_question(path):
    start = FORK.Barrier(4)

    def race(report):
        with Game.open(path) as game:
            for _ in range(10):
                start.wait(30)
                question = game.pending(game.waiting_for[0])
                start.wait(30)
                with suppress(Stale):
                    game.act(question.seat, question.id, question.default)
                    report((question.seat, question.id))

    racers = [in_another_process(race) for _ in range(4)]
    answered = [question for _, reports in racers for question in drained(reports)]
    for process, _ in racers:
        process.join()
    assert len(answered) == len(set(answered)) == 10
    assert Game.verify(path).ok


def test_an_open_game_follows_what_another_does_to_its_file(path):
    with Game.open(path) as one, Game.open(path) as other:
        play(one, red="2")
        play(other, blue="0")
        play(one, red="guarded")
        assert other.pending("red").prompt == "Swing?"
        one.undo("red")
        one.override("red.purse", "1")
        assert other.export(None) == one.export(None)
        assert other.parts() == one.parts()


def test_a_new_game_never_replaces_a_file(path):
    before = path.read_bytes()
    with pytest.raises(BadInput, match="already exists"):
        Game.create(DUEL, path)
    with pytest.raises(BadInput, match="no such file"):
        Game.create(DUEL, path.with_name("nowhere") / "duel.fracas")
    assert path.read_bytes() == before


def running(statement):
    def spoil(path):
        with closing(sqlite3.connect(path)) as file:
            file.executescript(statement)

    return spoil


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(b""), "not a saved game"),
        (lambda path: path.write_text('ruleset = "bluff"\n' * 50), "not a saved game"),
        (lambda path: path.write_bytes(path.read_bytes()[:6000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:4096] + b"\xff" * 20_000), "damaged"),
        (running("PRAGMA application_id = 7"), "not a saved game"),
        (running("PRAGMA user_version = 9"), "newer Fracas, in format 9"),
        (running("PRAGMA user_version = 0"), "damaged"),
        (running("CREATE TRIGGER t AFTER INSERT ON journal BEGIN DELETE FROM game; END"), "tables are not those"),
        (running("DELETE FROM game"), "damaged"),
    ],
)
def test_a_damaged_foreign_or_newer_file_is_refused_untouched(path, spoil, cause):
    spoil(path)
    before = path.read_bytes()
    for use in Game.open, Game.verify:
        with pytest.raises(BadInput, match=f"duel.fracas: .*{cause}"):
            use(path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_any_spoilt_byte_is_refused_or_harmless(tmp_path):
    with finish(Game.create(DUEL, path := tmp_path / "duel.fracas")) as game:
        whole = game.export(None)
    sound, random, refused = path.read_bytes(), Random(3), 0
    for place in [*range(110), *random.sample(range(len(sound)), 120)]:
        path.write_bytes(sound[:place] + bytes([sound[place] ^ 1 << random.randrange(8)]) + sound[place + 1 :])
        with suppress(BadInput):
            Game.verify(path)
        try:
            with Game.open(path) as game:
                assert game.export(None) == whole
        except BadInput:
            refused += 1
    assert refused > 30


def test_an_old_format_is_migrated_all_or_nothing(path, monkeypatch):
    def later(*steps):
        monkeypatch.setattr(store, "GAME", replace(released, migrations=[*released.migrations, steps]))

    def fail(connection):
        if connection.execute("SELECT count(*) FROM game").fetchone()[0]:
            raise OSError(28, "No space left on device")

    released, before = store.GAME, path.read_bytes()
    later("CREATE TABLE notes (text TEXT)", fail)
    with pytest.raises(BadInput, match="no space left"):
        Game.open(path)
    assert path.read_bytes() == before
    later("CREATE TABLE notes (text TEXT)")
    with Game.open(path) as game:
        move(game)
    assert Game.verify(path).ok
    monkeypatch.setattr(store, "GAME", released)
    with pytest.raises(BadInput, match="format 3"):
        Game.open(path)


def test_an_old_file_that_is_read_only_is_migrated_in_memory(path, monkeypatch):
    before, migrations = path.read_bytes(), [*store.GAME.migrations, ["CREATE TABLE notes (text TEXT)"]]
    monkeypatch.setattr(store, "GAME", replace(store.GAME, migrations=migrations))
    monkeypatch.setattr(os, "access", lambda *asked: False)
    with Game.open(path) as game:
        assert game.waiting_for == ("red", "blue")
        with pytest.raises(BadInput, match="read-only"):
            move(game)
    assert path.read_bytes() == before


def test_of_several_threads_only_one_answers_a_question(path):
    def answer(_):
        with suppress(Stale):
            return game.act("red", 1, "1")

    with Game.open(path) as game, ThreadPoolExecutor(8) as threads:
        assert len([receipt for receipt in threads.map(answer, range(32)) if receipt]) == 1


def test_a_backup_that_is_copied_over_an_open_game_is_played_on(path):
    backup = path.read_bytes()
    with Game.open(path) as game:
        play(game, red="2", blue="0")
        path.write_bytes(backup)
        assert play(game, blue="1").waiting_for == ("red",)
    assert Game.verify(path).ok


def test_a_move_that_takes_too_long_changes_nothing(path):
    with Game.open(path) as game:
        before, game.move_seconds = game.export(None), 0
        with pytest.raises(BadInput, match="nothing has changed"):
            game.delegate("red", 1, "battle")
        assert game.export(None) == before
