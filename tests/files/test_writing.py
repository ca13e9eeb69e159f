import errno
import io
import os
import stat
import struct
import sys
import zlib
from xml.dom import minidom

import pytest
import segno

from fracas.errors import BadInput
from fracas.files.writing import write_file, write_folder, write_picture

SHEETS = {"campaign.toml": b"a", "orders/turn-1/north.csv": b"b", "units.csv": b"c"}


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def fill_disk(monkeypatch, call, after=0):
    real, calls = getattr(os, call), iter(range(after))

    def failing(*arguments, **keywords):
        if next(calls, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(*arguments, **keywords)

    monkeypatch.setattr(os, call, failing)


def test_a_file_is_replaced_only_when_asked(tmp_path):
    write_file(path := tmp_path / "north.csv", b"orders")
    write_file(path, b"orders")
    with pytest.raises(BadInput, match=r"north\.csv: already exists"):
        write_file(path, b"template")
    assert path.read_bytes() == b"orders"
    write_file(path, b"template", replace=True)
    assert contents(tmp_path) == {"north.csv": b"template"}


def test_a_saved_game_is_never_replaced(tmp_path):
    (path := tmp_path / "game").write_bytes(b"SQLite format 3\0...")
    with pytest.raises(BadInput, match="saved game"):
        write_picture(path, b"<svg/>", replace=True)


def test_a_picture_gives_way_to_the_next_unless_it_was_edited(tmp_path):
    write_picture(path := tmp_path / "map.svg", b"<svg>1</svg>")
    write_picture(path, b"<svg>2</svg>")
    assert minidom.parse(str(path)).documentElement.firstChild.data == "2"
    path.write_bytes(path.read_bytes().replace(b">2<", b">mine<"))
    with pytest.raises(BadInput, match="already exists"):
        write_picture(path, b"<svg>3</svg>")


def test_a_signed_png_is_still_one(tmp_path):
    for text in "ab":
        segno.make(text).save(picture := io.BytesIO(), kind="png")
        write_picture(tmp_path / "chart.png", picture.getvalue())
    rest, kinds = (tmp_path / "chart.png").read_bytes()[8:], []
    while rest:
        (length,) = struct.unpack(">I", rest[:4])
        assert rest[8 + length : 12 + length] == struct.pack(">I", zlib.crc32(rest[4 : 8 + length]))
        kinds.append(rest[4:8])
        rest = rest[12 + length :]
    assert kinds[-2:] == [b"tEXt", b"IEND"]


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    write_file(path := tmp_path / "map.svg", b"old")
    fill_disk(monkeypatch, "fsync")
    with pytest.raises(BadInput, match=r"map\.svg: cannot be written: there is no room"):
        write_file(path, b"new", replace=True)
    assert contents(tmp_path) == {"map.svg": b"old"}


@pytest.mark.parametrize(("name", "call", "after"), [("backup", "fsync", 2), (".", "fsync", 2), (".", "mkdir", 4)])
def test_a_full_disk_leaves_no_part_of_a_folder(tmp_path, monkeypatch, name, call, after):
    with monkeypatch.context() as patch, pytest.raises(BadInput, match="no room"):
        fill_disk(patch, call, after)
        write_folder(tmp_path / name, SHEETS)
    assert contents(tmp_path) == {}
    write_folder(tmp_path / name, SHEETS)
    assert contents(tmp_path / name) == {**SHEETS, "orders": False, "orders/turn-1": False}


def test_a_folder_replaces_nothing(tmp_path):
    (tmp_path / "units.csv").write_bytes(b"mine")
    with pytest.raises(BadInput, match=r"units\.csv: already exists"):
        write_folder(tmp_path, SHEETS)
    assert contents(tmp_path) == {"units.csv": b"mine"}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
def test_secrets_are_for_their_owner_alone(tmp_path):
    write_file(tmp_path / "map.svg", b"public")
    write_file(tmp_path / "map.svg", b"secret", private=True, replace=True)
    write_folder(tmp_path / "backup", SHEETS, private=True)
    write_folder(tmp_path, SHEETS, private=True)
    assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.rglob("*")} == {0o600, 0o700}
