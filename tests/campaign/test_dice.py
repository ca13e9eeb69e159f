"""A player's check of the dice. `check` is written from docs/campaign-dice.md, and uses nothing of Fracas."""

import copy
import hashlib
import hmac
import re
from collections import Counter
from itertools import combinations_with_replacement, count, islice

import pytest

from fracas import BadInput, Campaign


def sha(text):
    return hashlib.sha256(text.encode()).hexdigest()


def mac(key, text):
    return hmac.digest(key.encode(), text.encode(), "sha256")


def faces(secret, name, sides):
    for k in count():
        block = mac(secret, f"dice\n{name}\n{k}")
        for word in (int.from_bytes(block[at : at + 4], "big") for at in range(0, 32, 4)):
            if word < 2**32 - 2**32 % sides:
                yield 1 + word % sides


def check(listed, commitment, own_commitment, titles):
    turn, counts = listed["turn"], Counter()
    allowed = {"open": [listed["open"]], "own": listed["own"]}
    assert sha(f"{listed['open']}\nturn {turn}") == commitment
    assert own_commitment is None or sha("\n".join(listed["own"])) == own_commitment
    if sealed := listed.get("sealed"):
        assert mac(sealed, f"open\n{turn}").hex() == listed["open"]
        pairs = combinations_with_replacement(sorted(listed["factions"]), 2)
        allowed |= {"own": [mac(sealed, f"shared\n{a}\n{b}").hex() for a, b in pairs], "sealed": [sealed]}
    for roll in (roll for roll in listed["rolls"] if roll["source"] in allowed):
        assert roll["secret"] in allowed[roll["source"]]
        number, matter, place = re.fullmatch(r"(\d+)/(.*)/(\d+)", roll["name"]).groups()
        counts[roll["secret"], matter] += 1
        assert (int(number), int(place)) == (turn, counts[roll["secret"], matter])
        assert roll["source"] == "sealed" or matter in titles or roll["text"].startswith(matter)
        assert list(islice(faces(roll["secret"], roll["name"], roll["sides"]), len(roll["dice"]))) == roll["dice"]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """The bundled campaign after two turns, and the commitments that each seat could read before the first."""
    files = Campaign.example_files()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("fracas.fan_council_campaign.storage.store.new_secret", map(sha, map(str, count())).__next__)
        war = Campaign.create(files["campaign.toml"], tmp_path_factory.mktemp("dice") / "rim.fracas", files=files)
        promised = {}
        for seat in (None, "public", *war.factions):
            *own, common = re.findall(r"[0-9a-f]{64}", war.situation(seat).report("markdown"))
            promised[seat] = common, own[0] if own else None
        war.edit({"factions.calder.rp": 500})
        war.submit("calder", [{"order": "Launch BW Program"}])
        for faction in war.absent:
            war.submit(faction, files[f"orders/turn-1/{faction}.csv"])
        war.resolve(auto=True)
        with pytest.raises(BadInput, match="once the turn after"):
            war.dice("ardent", 1)
        war.resolve(auto=True)
    return war, promised


def titles_in(war, seat):
    return re.findall(r"^#+ (.*)$", war.report(seat, 1).report("markdown").replace("\\", ""), re.MULTILINE)


def test_every_seat_can_check_every_die_in_its_report(played):
    war, promised = played
    sources = Counter()
    for seat, commitments in promised.items():
        listed = war.dice(seat)
        check(listed, *commitments, titles_in(war, seat))
        shown = [(event["text"], event["dice"]) for event in war.report(seat, 1).to_dict()["events"] if event["dice"]]
        assert [(roll["text"], roll["dice"]) for roll in listed["rolls"]] == shown
        assert all("secret" in roll for roll in listed["rolls"])
        sources.update(roll["source"] for roll in listed["rolls"])
    assert sources.keys() == {"open", "own", "sealed"}


@pytest.mark.parametrize("field", ["dice", "secret", "name"])
def test_the_check_finds_a_roll_that_was_changed(played, field):
    war, promised = played
    listed = copy.deepcopy(war.dice("ardent"))
    roll = listed["rolls"][0]
    roll[field] = {"dice": [face % 6 + 1 for face in roll["dice"]], "secret": sha(""), "name": "1/luck/1"}[field]
    with pytest.raises(AssertionError):
        check(listed, *promised["ardent"], titles_in(war, "ardent"))


def test_no_seat_is_given_a_secret_that_rolled_what_it_has_not_heard(played):
    war, promised = played
    everything = war.dice()
    for seat in list(promised)[1:]:
        listed, report = war.dice(seat), war.report(seat).report("markdown")
        held = {listed["open"], *listed["own"], *re.findall(r"[0-9a-f]{64}", report)}
        heard = {(roll["secret"], roll["name"]) for roll in listed["rolls"]}
        assert everything["sealed"] not in str((listed, report))
        assert {(roll["secret"], roll["name"]) for roll in everything["rolls"] if roll["secret"] in held} == heard
