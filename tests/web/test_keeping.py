"""The keeper's commands, on the folder of a server that is running."""

import json
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import pytest

import fracas
from fracas.cli.app import main
from tests.web.serving import Guest, ok, refused, serving, start, start_campaign
from tests.web.test_load import DYING_WRITER, room_of
from tests.web.test_secrets import CAMPAIGN


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("kept")) as client:
        yield client


@pytest.fixture
def command(client, capsys):
    def run(*words, status=0, data=client.site.folder):
        assert main([*map(str, words), "--data", str(data)]) == status, capsys.readouterr()
        return "".join(capsys.readouterr())

    yield run
    for file in client.site.folder.rglob("*.fracas"):
        file.unlink()


def test_the_keeper_lists_relinks_archives_and_deletes(client, command):
    table, war = start(client), start_campaign(client, CAMPAIGN)
    id = room_of(table["gm"]).id
    path = command("admin", "link", table["red"].url).strip()
    gm = Guest(client, {"path": path, "token": path.partition("#")[2]})
    refused(table["gm"].get(), 401)
    assert gm.state["role"] == "gm"

    command("admin", "archive", id)
    assert "archived" in refused(table["red"].get(), 401)
    refused(gm.post("/restore"), 422)
    listed = {row["id"]: (row["kind"], row["place"]) for row in json.loads(command("admin", "list", "--json"))}
    assert listed == {id: ("game", "archived"), room_of(war["gm"]).id: ("campaign", "open")}
    command("admin", "delete", id)
    refused(gm.post("/restore"), 401)
    command("admin", "reopen", id)
    ok(table["red"].answer())
    command("admin", "delete", "nonesuch", status=2)


def test_a_restore_undoes_no_play_unasked_and_revives_no_revoked_link(client, command, tmp_path):
    played, lost, deleted = start(client), start(client), start(client)
    subprocess.run([sys.executable, "-c", DYING_WRITER, client.site.path(room_of(lost["gm"]))])
    command("backup", file := tmp_path / "club.zip")
    command("backup", file, status=2)
    command("restore", file)

    ok(played["red"].answer())
    ok(played["gm"].post("/links", role="seat", seat="blue"))
    ok(deleted["gm"].request("DELETE"))
    client.site.path(room_of(lost["gm"])).unlink()
    newer = start(client)
    assert room_of(played["gm"]).id in command("restore", file, status=2)
    refused(lost["red"].get(), 401)

    command("restore", file, "--missing")
    assert [table["gm"].state["waiting_for"] for table in (played, lost, deleted)] == [["blue"], *[["red", "blue"]] * 2]
    command("restore", file, "--force")
    assert played["gm"].state["waiting_for"] == newer["gm"].state["waiting_for"] == ["red", "blue"]
    refused(played["blue"].get(), 401)
    ok(played["red"].answer())
    (kept,) = client.site.folder.glob("replaced/*/games/*")
    assert fracas.Game.open(kept).waiting_for == ("blue",)


@pytest.mark.parametrize("rubbish", [b"", b"not a game" * 100])
def test_a_damaged_game_stops_no_backup_and_is_mended_from_one(client, command, tmp_path, rubbish):
    table = start(client)
    command("backup", tmp_path / "good.zip")
    client.site.path(room_of(table["gm"])).write_bytes(rubbish)
    assert "damaged" in command("backup", tmp_path / "later.zip")
    assert "Unreadable" in command("admin", "list")
    command("restore", tmp_path / "good.zip", "--force")
    ok(table["red"].answer())


def test_a_restored_campaign_does_not_resolve_behind_its_players_backs(client, command, tmp_path):
    room = room_of(start_campaign(client, CAMPAIGN)["gm"])
    command("admin", "archive", room.id)
    with closing(sqlite3.connect(client.site.path(room, "archived"))) as file, file:
        file.execute("INSERT INTO deadlines VALUES (1, 1e9, 7)")
    command("backup", tmp_path / "club.zip")
    assert "lifted" in command("restore", tmp_path / "club.zip", data=tmp_path / "new")
    assert "lifted" in command("admin", "reopen", room.id)
    assert fracas.Campaign.open(client.site.path(room)).due is None


@pytest.mark.parametrize("flaw", ["cut short", "../outside.fracas", "games/../../outside.fracas"])
def test_what_is_no_backup_is_refused_before_anything_is_written(client, command, tmp_path, flaw):
    command("backup", file := tmp_path / "club.zip")
    if flaw == "cut short":
        file.write_bytes(file.read_bytes()[:-30])
    else:
        with zipfile.ZipFile(file, "a") as archive:
            archive.writestr(flaw, "")
    assert "not a Fracas backup" in command("restore", file, data=tmp_path / "new", status=2)
    command("backup", tmp_path / "other.zip", data=tmp_path / "new", status=2)
    assert list(tmp_path.iterdir()) == [file]


def test_health_fails_when_games_cannot_be_saved(client):
    ok(client.get("/api/health"))
    (games := client.site.folder / "games").rename(aside := games.with_name("aside"))
    refused(client.get("/api/health"), 503)
    aside.rename(games)
