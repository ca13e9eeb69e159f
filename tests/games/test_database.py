"""The SQLite file under games, campaigns and links."""

import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest

from fracas import BadInput
from fracas.games import database
from fracas.games.database import Database, Format, address

OLD = Format("list", 7, [["CREATE TABLE list (word TEXT)"]])
LIST = Format("list", 7, [*OLD.migrations, ["UPDATE list SET word = upper(word)"]], compressed_since=2)


def made(path, *words, kind=LIST):
    return Database.create(path, kind, lambda file: [add(file, word) for word in words])


def add(file, word):
    file.execute("INSERT INTO list VALUES (?)", word)


def words_in(file):
    return [word for (word,) in file.execute("SELECT word FROM list")]


@pytest.mark.parametrize("restore", [shutil.copyfile, Path.replace])
@pytest.mark.parametrize(("kind", "word"), [(LIST, "backup"), (OLD, "BACKUP")])
def test_a_backup_put_in_its_place_is_what_the_next_change_builds_on(tmp_path, restore, kind, word):
    """Both have been written once, so SQLite's own counter could not tell them apart."""
    file = made(tmp_path / "list", "first")
    assert words_in(file) == ["first"]
    restore(made(tmp_path / "backup", "backup", kind=kind).path, file.path)
    with file.transaction():
        add(file, "next")
    assert words_in(Database.open(file.path, LIST)) == [word, "next"]


@pytest.mark.parametrize("restore", [shutil.copyfile, Path.replace])
def test_a_backup_put_in_its_place_in_mid_change_is_left_whole(tmp_path, restore):
    file, backup = made(tmp_path / "list", "first"), made(tmp_path / "backup", "backup" * 5000)
    content = backup.path.read_bytes()

    def change():
        with file.transaction():
            add(file, "long" * 1_000_000)
            restore(backup.path, file.path)

    with pytest.raises(BadInput, match="was replaced"):
        change()
    assert (words_in(file), file.path.read_bytes()) == (["backup" * 5000], content)


def test_a_file_never_grows_past_the_size_at_which_it_opens(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "MAX_FILE_BYTES", 100_000)
    file = made(tmp_path / "list", "a" * 60_000)
    with pytest.raises(BadInput, match="would grow past"), file.transaction():
        add(file, "b" * 60_000)
    assert words_in(Database.open(file.path, LIST)) == ["a" * 60_000]


def test_an_old_file_that_a_migration_shrinks_opens_whatever_its_size(tmp_path, monkeypatch):
    made(path := tmp_path / "list", "a" * 200_000, kind=OLD)
    monkeypatch.setattr(database, "MAX_FILE_BYTES", 100_000)
    with pytest.raises(BadInput, match="is larger"):
        Database.open(path, OLD)
    shorter = Format("list", 7, [*OLD.migrations, ["UPDATE list SET word = 'a'"]], compressed_since=2)
    assert [words_in(Database.open(path, shorter)) for _ in range(2)] == [["a"], ["a"]]


def test_no_connection_outlasts_a_transaction_and_each_is_durable(tmp_path, monkeypatch):
    """Windows cannot delete an open file, and Python 3.15 takes all but the first argument by keyword."""
    opened, connect = [], sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda name, /, **more: opened.append(connect(name, **more)) or opened[-1])
    file = made(tmp_path / "100% odd?#", "first")
    assert file.execute("PRAGMA fullfsync") == [(1,)]
    for connection in opened:
        with pytest.raises(sqlite3.ProgrammingError, match="closed"):
            connection.execute("SELECT 1")
    file.path.unlink()
    with pytest.raises(BadInput, match="no such file"):
        add(file, "lost")


def test_a_reader_does_not_wait_for_a_writer_and_copies_only_what_is_whole(tmp_path):
    file, copies = made(tmp_path / "list", "first"), []
    with file.transaction():
        add(file, "half done")
        (reader := threading.Thread(target=lambda: copies.append(file.contents()))).start()
        reader.join(5)
        (tmp_path / "copy").write_bytes(copies[0])
    assert words_in(Database.open(tmp_path / "copy", LIST)) == ["first"]


def test_an_address_names_no_host(tmp_path):
    assert address(PureWindowsPath(r"\\nas\club\a b.fracas")) == "file:////nas/club/a%20b.fracas"
    assert address(PureWindowsPath(r"C:\club\a.fracas")) == "file:///C:/club/a.fracas"
    assert address(PurePosixPath("/club/a?.fracas")) == "file:///club/a%3F.fracas"
    path = made(tmp_path / "list", "first").path
    with closing(sqlite3.connect(address(PurePosixPath(f"/{path}")), uri=True)) as doubled:
        assert doubled.execute("SELECT word FROM list").fetchall() == [("first",)]
