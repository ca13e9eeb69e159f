"""Whatever a campaign has acknowledged stays: through undos, corrections, later sheets and other programs."""

import io
import re
import shutil
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest

from fracas import BadInput, Campaign, Stale
from fracas.fan_council_campaign.commands import resolving
from fracas.fan_council_campaign.commands.submitting import EmptySheet
from tests.campaign.staging import BORDER, merged, row, unit

UNITS = {"Lancers": unit("red", "0403", 20), "Guards": unit("red", "0303", 5), "Wall": unit("blue", "0503", 15)}
INVADE, MARCH = row("Invasion", "Lancers", "0503"), row("Move", "Guards", path="0403")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "war.fracas"


@pytest.fixture
def war(path):
    with Campaign.create(merged(BORDER, {"units": UNITS}), path) as campaign:
        yield campaign


def text(paper):
    return paper.report("markdown")


def play_in_megamek(war):
    war.submit("red", [INVADE])
    assert not war.resolve()
    war.answer(None, war.pending()[0].id, "lost 50 100")
    while not war.resolve():
        war.answer(seat := war.waiting_for[0], war.pending(seat)[0].id)


@pytest.mark.parametrize("shared", [True, False])
def test_two_resolves_that_overlap_resolve_one_turn(war, path, monkeypatch, shared):
    other, playing, second_is_in = war if shared else Campaign.open(path), threading.Event(), threading.Event()
    play, changing = resolving.play, Campaign._changing

    def slowly(*arguments):
        playing.set()
        second_is_in.wait(10)
        play(*arguments)

    def entering(*arguments, **more):
        if playing.is_set():
            second_is_in.set()
        return changing(*arguments, **more)

    monkeypatch.setattr(resolving, "play", slowly)
    monkeypatch.setattr(Campaign, "_changing", entering)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(war.resolve, auto=True)
        playing.wait(10)
        with pytest.raises(Stale):
            other.resolve(auto=True)
        assert (first.result(), war.turn) == (True, 2)


def test_a_retry_after_a_crash_resolves_no_other_turn(war, path):
    war.resolve(auto=True, confirm=False)
    assert (Campaign.open(path).resolve(auto=True), war.turn) == (True, 2)
    war.resolve(auto=True, confirm=False)
    war.submit("red", [MARCH])
    with pytest.raises(Stale):
        war.resolve(auto=True)
    assert (war.turn, war.resolve(auto=True), war.turn) == (3, True, 4)


def test_a_request_that_has_gone_stale_is_refused(war, path):
    war.resolve(auto=True), war.resolve(auto=True)
    plan, other = war.undo_plan(), Campaign.open(path)
    war.submit("red", [MARCH], replaces=0)
    before = war.export()
    for request in (
        lambda: war.submit("red", [INVADE], turn=2),
        lambda: war.submit("red", [INVADE], replaces=0),
        lambda: war.restore("red", 1, turn=2),
        lambda: war.edit({"factions.red.rp": 1}, turn=2),
        lambda: war.resolve(auto=True, turn=2),
        lambda: war.undo(token=plan.token),
    ):
        with pytest.raises(Stale):
            request()
    assert war.export() == before
    war.undo(token=war.undo_plan().token)
    with pytest.raises(Stale):
        other.undo()
    assert war.turn == 2


def test_an_undo_keeps_sheets_answers_corrections_and_commitments(war):
    play_in_megamek(war)
    war.submit("red", [MARCH])
    war.edit({"factions.red.rp": "+10", "hexes.0603.rp": 7}, "a prize")
    before = war.facts(), war.commitment, war.commitment_for("red"), war.orders("red")
    plan = " ".join(war.undo_plan().lines)
    assert all(word in plan for word in ("answer", "from red", "a prize"))
    for _ in range(2):
        assert war.undo() == 1
        assert all("took turn 1 back" in text(war.situation(seat)) for seat in ("red", "blue", "public"))
        assert war.resolve(auto=True)
        assert (war.facts(), war.commitment, war.commitment_for("red"), war.orders("red")) == before
    assert war.verify() == []


def test_an_answer_from_before_an_undo_is_the_default_and_can_be_changed(war):
    play_in_megamek(war)
    before = war.facts()
    war.undo()
    while not war.resolve():
        war.answer(seat := war.waiting_for[0], war.pending(seat)[0].id)
    assert war.facts() == before
    war.undo(), war.resolve()
    war.answer(None, war.pending()[0].id, "lost 0 100")
    assert (war.resolve(auto=True), war.facts()["units.Lancers.fp"], war.verify()) == (True, 20, [])


def test_an_undo_afresh_drops_answers_and_corrections(war):
    play_in_megamek(war)
    war.edit({"hexes.0603.rp": 7})
    war.undo(afresh=True), war.resolve()
    assert war.pending()[0].default == "auto"
    assert (war.resolve(auto=True), war.facts()["hexes.0603.rp"]) == (True, 1)


def test_what_no_longer_fits_after_an_undo_is_said(war):
    war.resolve(auto=True)
    war.submit("red", [MARCH]), war.edit({"units.Guards.fp": 6})
    war.undo(), war.edit({"units.Guards": "none"}), war.resolve(auto=True)
    assert [(void.faction, void.row) for void in war.void_orders()] == [("red", 1)]
    assert any("Not made again" in notice and "Guards" in notice for notice in war.notices())


@pytest.mark.parametrize("between", [0, 1])
def test_a_turn_never_rolls_from_a_secret_that_has_been_shown(war, between):
    """The secret stays shown though the turn that showed it is undone, or resolved again."""
    first = war.commitment, war.commitment_for("red")
    war.resolve(auto=True)
    second = war.commitment
    for _ in range(1 + between):
        war.resolve(auto=True), war.undo()
    war.undo()
    assert {war.commitment, war.commitment_for("red")}.isdisjoint(first)
    assert war.commitment in text(war.situation("public"))
    assert any("void" in notice for notice in war.notices("public"))
    assert (war.resolve(auto=True), war.commitment) == (True, second)


@pytest.mark.parametrize("restore", [shutil.copyfile, shutil.move])
def test_a_backup_put_over_an_open_campaign_is_played_on(war, path, tmp_path, restore):
    shutil.copyfile(path, backup := tmp_path / "backup")
    war.resolve(auto=True), war.resolve(auto=True)
    restore(backup, path)
    with pytest.raises(Stale):
        war.resolve(auto=True)
    assert (war.submit("red", [MARCH]).to_dict()["turn"], war.resolve(auto=True), war.verify()) == (1, True, [])


def test_a_long_sheet_takes_little_room(war, path):
    war.submit("red", [row("Message", target="blue", notes=f"{number} " + "д" * 1900) for number in range(200)])
    war.resolve(auto=True)
    assert path.stat().st_size < 200_000


def test_only_the_public_report_is_not_marked_private(war):
    war.resolve(auto=True)
    for seat in None, "red", "public":
        for paper in war.report(seat), war.situation(seat):
            marks = {"PRIVATE" in paper.report(format) for format in ("text", "markdown", "bbcode", "html")}
            assert marks | {paper.private, paper.to_dict()["private"]} == {seat != "public"}


def test_no_row_and_no_sheet_is_lost_unsaid(war):
    war.submit("red", [MARCH, INVADE])
    with pytest.raises(EmptySheet):
        war.submit("red", war.template("red", "csv"))
    with pytest.raises(BadInput) as refusal:
        war.submit("red", [MARCH, {"unit": "Lancers", "notes": "invade 0503"}])
    assert [(fault.line, fault.field) for fault in refusal.value.faults] == [(2, ("order",))]
    assert [fault.line for fault in war.submit("red", [MARCH, {"notes": "Good luck"}]).warnings] == [2]
    assert (war.restore("red", 1).to_dict()["version"], len(war.orders("red"))) == (3, 2)


def test_a_receipt_is_tied_to_its_rows(war):
    war.submit("red", [{"unit": "Guards"}, row("Hunting", "Lancers", "Wall"), MARCH])
    rows = war.receipt("red").to_dict()["rows"]
    assert [entry["cells"] for entry in rows] == war.orders("red")
    assert [(entry["row"], len(entry["understood"])) for entry in rows] == [(2, 2), (3, 1)]
    assert (rows[1]["understood"][0].startswith("Guards: Move"), war.receipt("blue")) == (True, None)


def test_a_correction_enters_the_ledger_and_warns_whose_order_it_voids(war):
    war.resolve(auto=True)
    war.submit("red", [INVADE, MARCH])
    untold = text(war.report("blue"))
    war.edit({"factions.RED.rp": 140, "units.guards.hex": "0803", "units.Lancers.fp": "-2"}, "a secret reason")
    report = war.report("red")
    assert [(p["book"], p["amount"]) for p in report.to_dict()["ledger"][-2:]] == [("rp", 28), ("fp", -2)]
    assert re.search(r"\+28\.00 *\| *140", text(report))
    assert [void.row for void in war.void_orders("red")] == [2]
    assert [bool(entry["faults"]) for entry in war.receipt("red").to_dict()["rows"]] == [False, True]
    assert ("Row 2" in text(report), "a secret reason" in text(report)) == (True, False)
    assert (text(war.report("blue")), war.notices("blue")) == (untold, [])


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("hexes.6003.owner", "red"),
        ("hexes.0303.onwer", "red"),
        ("hexes.0303.owner", "rde"),
        ("units.Gaurds.fp", "3"),
        ("factions.red.research.Lazers.sp", "3"),
        ("units.Guards.hull", "+1"),
        ("units.Guards.fp", "-6"),
    ],
)
def test_a_slip_in_a_correction_is_refused(war, field, value):
    with pytest.raises(BadInput):
        war.edit({field: value}, typed=True)
    assert war.notices() == []


def test_a_correction_does_what_it_says(war):
    war.edit({"factions.red.allies": ["blue"], "hexes.6003": {"owner": "red"}, "recipes.Pox": {"spread": 1}})
    changes = {"factions.red.allies": "[]", "factions.blue.salvage": "+1.5", "units.Wall.tokens.nuclear": "+2"}
    war.edit(changes | {"recipes.Pox.spread": "-1"}, typed=True)
    facts = war.facts()
    assert not [name for name in facts if ".allies." in name]
    assert [facts[name] for name in ("hexes.6003.owner", *list(changes)[1:])] == ["red", 1.5, 2]
    assert war.notices()[-1].endswith("from 1 to -1")
    assert "empty space" in war.edit({"units.Wall.hex": "5003"})[0]


@pytest.mark.parametrize("name", ["\u202bצבא 1\u202c", "a\uffffb", "=Red=", "<&>"])
def test_a_name_that_is_accepted_works_in_the_faction_s_own_files(path, name):
    war = Campaign.create(merged(BORDER, {"units": {name: unit("red", "0303", 5)}}), path)
    for format in "csv", "xlsx":
        sheet = war.template("red", format, [{"unit": name, "order": "Defend"}])
        assert len(war.submit("red", sheet).to_dict()["orders"]) == 1
    with zipfile.ZipFile(io.BytesIO(sheet)) as book:
        assert all(ElementTree.fromstring(book.read(part)) is not None for part in book.namelist())


def test_an_export_has_a_file_for_every_sheet_whatever_the_names(path):
    war = Campaign.create({"ruleset": "fan-council", "factions": {"***": {}, "+++": {}, "Aux": {}}}, path)
    war.resolve(auto=True)
    for faction in war.factions:
        war.submit(faction, [])
    war.undo()
    assert [name for name in war.export() if "turn-2" in name] == [
        f"orders/turn-2/{name}.csv" for name in ("---", "---_2", "Aux_3")
    ]


def test_both_players_can_read_the_roster_of_a_fight_that_waits(war):
    war.submit("red", [INVADE]), war.resolve()
    for faction in "red", "blue":
        (fight,) = war.watched(faction)
        assert all(name in " ".join(fight.so_far) for name in ("Lancers", "Wall"))
        assert (fight.options, war.pending(faction)) == ((), [])
    assert war.watched("star") == war.watched("public") == []
