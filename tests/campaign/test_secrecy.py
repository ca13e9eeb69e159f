"""Two campaigns that differ only in a secret read the same, and a false report reads like a true one."""

import re

import pytest

from fracas.fan_council_campaign.views.situation import affairs
from fracas.fan_council_campaign.world import knowledge
from tests.campaign.staging import War, row, team, two, unit

#: Two factions that could have done it, one on each side of blue in the alphabet.
SUSPECTS = {"amber": {"rp": 100, "mp": 200}, "red": {"rp": 100, "mp": 200}}
DISGUISE = "Disseminate Domestic Disinformation"


def seen_by(war, seat):
    """All that a seat is given of the last turn, with the threads that will turn public."""
    lines = [line[:3] + line[5:7] for line in war.record.lines if line.reaches(seat) or line.in_a_thread]
    ledger = [posting for posting in war.record.ledger if posting.faction == seat]
    return lines, ledger, war.facts(seat), list(affairs(war.world, seat))


def assert_alike(one, other, seats=("blue", "public")):
    for seat in seats:
        assert seen_by(one, seat) == seen_by(other, seat)


def suspects(**changes):
    return War(factions=SUSPECTS, **changes)


@pytest.mark.parametrize(
    ("order", "kind", "path"),
    [
        ("Resource Raid", "ground", "0503"),
        ("Battle", "ground", "0502 0503"),
        ("Naval Engagement", "warship", "0503"),
        ("Resource Raid", "special-forces", "0503"),
        ("Move", "warship", "0503 0504"),
    ],
)
def test_a_disguised_force_could_be_anybodys(order, kind, path):
    """FC-R132: in the thread, to the victim's spies, and when the thread turns public."""

    def played(culprit):
        name = f"{culprit} Raiders ({culprit})"
        units = {
            name: unit(culprit, "0402", 2, kind),
            "Watch": unit("blue", "0503", 3),
            "Wing": unit("blue", "0503", 3, "aero"),
        }
        sheets = {culprit: [row(order, name, path=path), row(DISGUISE, target=name)]}
        spy = [row("Planetary Garrison Posting", target="0503")]
        war = suspects(units=units).play({"domestic": two(8), "posting": two(12)}, blue=spy, **sheets)
        assert "unmarked force" in war.heard("blue")
        assert name in war.world.units
        return war

    one, other = played("amber"), played("red")
    assert_alike(one, other)
    assert_alike(one.play(), other.play())


def raided(total, *more, **dice):
    rows = [row("Resource Raid", "Raiders", "0503"), row(DISGUISE, target="Raiders"), *more]
    return War(units={"Raiders": unit("red", "0403", 3)}).play({"domestic": two(total), **dice}, red=rows)


def test_a_cover_name_can_be_followed_up():
    """FC-R132."""
    war = raided(8)
    (cover,) = knowledge.sightings(war.world, "blue")
    rows = [row("Formation Location", target=cover), row("Investigation", target="0503")]
    told = war.play({"formation": two(8), "investigation": two(8)}, blue=rows).heard("blue")
    assert f"{cover} starts turn 2 at 0403" in told
    assert "red was behind the unmarked force at 0503" in told
    assert knowledge.sightings(war.world, "red") == {}


def test_a_disguised_force_can_frame_another():
    """FC-119."""
    war = raided(8, row("Disseminate Foreign Disinformation", target="star", bonus=3), foreign=two(9))
    assert "signs that point to star" in war.heard("blue")


@pytest.mark.parametrize(("total", "disguised", "comes_out"), [(8, 1, 0), (7, 1, 1), (6, 1, 1), (5, 0, 0), (4, 0, 0)])
def test_a_disguise_that_narrowly_misses_holds_for_a_turn(total, disguised, comes_out):
    """FC-R133, FC-R134."""
    war = raided(total)
    assert ("unmarked force" in war.heard("blue"), "is put about" in war.heard("red")) == (disguised, disguised)
    assert any(line.rule == "FC-R133" for line in war.play().record.lines if line.reaches("blue")) == comes_out


def test_a_delay_that_narrowly_misses_is_known_to_be_one():
    """FC-R133."""
    for total in 7, 8:
        war = War().play({"domestic": two(total)}, red=[row(DISGUISE, target="0403")])
        assert (list(war.world.stale), "is a turn old" in war.heard("public")) == (["0403"], total == 7)


def test_an_investigation_that_narrowly_misses_leaves_two_suspects():
    """FC-R133."""
    war, ask = raided(8), [row("Investigation")]
    assert "red or star was behind" in war.play({"investigation": two(6)}, blue=ask).heard("blue")
    assert ": red was behind" in war.play({"investigation": two(8)}, blue=ask).heard("blue")


def test_the_order_of_lines_does_not_say_who_acted():
    def played(culprit):
        rumour = row("Disseminate Foreign Disinformation", target="star", notes="It reads our mail", bonus=3)
        sheets = {culprit: [rumour, row("Planetary Garrison Posting", target="0703"), row("Terrorism", "Imps")]}
        blue = [
            row(DISGUISE, target="0603"),
            row("Planetary Garrison Posting", target="0303"),
            row("Turn Agent", target="star"),
        ]
        dice = {"0703/planetary": two(7, 12), "foreign": two(9), "terrorism": two(12)}
        return suspects(units={"Imps": team(culprit, "0503")}).play(dice, blue=blue, **sheets)

    assert "somebody has tried" in played("red").heard("blue")
    assert_alike(played("amber"), played("red"))


def test_a_new_units_name_says_nothing_of_its_sheet():
    build = row("Build", target="0303", item="ground", fp=2)
    alone, last = War().play(red=[build]), War().play(red=[row("Research", item="Lasers"), build])
    assert list(alone.world.units) == list(last.world.units)


def test_a_garrison_is_not_listed_in_the_order_that_it_was_raised():
    def played(names):
        war = War(units={name: unit("blue", "0503", 2) for name in names})
        return war.play({"posting": two(10)}, red=[row("Planetary Garrison Posting", target="0503")])

    assert_alike(played(["Old", "New"]), played(["New", "Old"]), ["red"])


def test_an_identified_agent_does_not_name_its_maker_and_can_be_cured():
    """FC-124."""

    def played(maker):
        name = f"First agent ({maker})"
        recipes = {name: {"known_by": [maker], "spread": -3, "rules": ["harmless-on-1"]}}
        war = suspects(recipes=recipes, hexes={"0803": {"infections": [{"recipe": name}]}})
        for dice, order in ("identify", row("Identify Agent", target="0803")), ("develop", row("Develop Cure")):
            war.play({dice: two(12), "/agent/": [1], "spread": [1] * 4}, blue=[order])
        return war

    assert_alike(played("amber"), war := played("red"))
    assert not war.play({"/cure/": two(4)}, blue=[row("Apply Cure", target="0803")])["hexes.0803.infected"]


def test_a_quarantine_does_not_report_a_team_that_slips_out():
    """FC-124."""

    def played(*red):
        recipes = {"Pox": {"rules": ["harmless-on-1"]}}
        war = War(
            units={"Imps": team("red", "0803")}, recipes=recipes, hexes={"0803": {"infections": [{"recipe": "Pox"}]}}
        )
        return war.play({"/agent/": [1], "spread": [1] * 4}, blue=[row("Quarantine", target="0803")], red=list(red))

    assert_alike(played(), broken := played(row("Move", "Imps", path="0804")))
    assert "quarantine fails" in broken.heard()


def test_rebels_are_not_public_before_their_thread():
    """FC-127."""
    war = War(units={"Imps": team("red", "0503")}).play({"revolt": two(10)}, red=[row("Incite Revolt", "Imps")])
    assert ["factions.rebels.provider" in war.facts(seat) for seat in ("blue", "public")] == [True, False]
    assert "factions.rebels.provider" in war.play().facts("public")


SPYING = [
    ("Planetary Garrison Posting", "0503"),
    ("Operational Orders", "0503"),
    ("Operational Orders", "Watch"),
    ("Formation Location", "Watch"),
    ("VIP Location", "Duke"),
    ("Turn Agent", "blue"),
    ("Industrial Espionage", "blue"),
]
SPIED_ON = {
    "units": {"Watch": unit("blue", "0503", 8), "Shade": team("blue", "0503")},
    "vips": {"Duke": {"faction": "blue", "hex": "0503"}},
}
#: Each mark of a better row of the tables.
DETAILS = (
    r"garrison:", r"\((green|regular|veteran|elite)", r" FP\)", r"Arriving", r"in turn", r", target ", r", by ",
    r" goes from", r"ambushed", r"guarded", r"guarded by", r"is turned", r"to steal",
)  # fmt: skip


def brief(order, target, natural, secret="a secret", **changes):
    """What red is told."""
    war = War(**changes)
    war.secret = secret
    busy = [row("Move", "Watch", path="0603"), row("Protect VIP", "Shade", "Duke")] if secret == "busy" else []
    return war.play({"/red/": two(natural)}, red=[row(order, target=target)], blue=busy).heard("red")


@pytest.mark.parametrize(("order", "target"), SPYING)
@pytest.mark.parametrize("interdicted", ["red", "blue"])
def test_a_false_report_reads_no_row_that_the_roll_could_not_reach(order, target, interdicted):
    """FC-R134, FC-105."""
    changes = SPIED_ON | {"factions": {interdicted: {"interdicted_since": 1}}}

    def details(texts):
        return {mark for text in texts for mark in DETAILS if re.search(mark, text)}

    true = details(brief(order, target, 12, secret, **changes) for secret in ("a secret", "busy"))
    false = details(brief(order, target, 3, f"secret {number}", **changes) for number in range(12))
    assert false <= true
    assert bool(false) == bool(true)


@pytest.mark.parametrize(("order", "target"), SPYING)
def test_a_false_report_owes_nothing_to_the_truth(order, target):
    """FC-R134: not even whether there is such a unit."""
    assert brief(order, target, 4, **SPIED_ON) == brief(order, target, 4)


def test_a_false_report_agrees_with_what_the_spy_knows():
    """FC-R134: a blockade has a fleet, and militia stay where they were seen."""
    seen = {"Watch": {"turn": 1, "faction": "blue", "hex": "0603", "type": "militia", "quality": "green", "fp": 8}}
    known = {
        "factions": {"red": {"sightings": seen}},
        "hexes": {"0403": {"blockade": "blue"}},
        "units": {"Fleet": unit("blue", "0403", 3, "warship")},
    }
    for secret in map(str, range(8)):
        assert "garrison: none" not in brief("Planetary Garrison Posting", "0403", 3, secret, **known)
        assert set(re.findall(r"\b0\d{3}", brief("Formation Location", "Watch", 3, secret, **known))) <= {
            "0603",
            "0403",
        }


@pytest.mark.parametrize("stage", ["prisoners", "cluster"])
def test_a_false_lead_to_a_pirate_base_leaves_no_sign(stage):
    """FC-R134, FC-126."""
    lead = {"base": "Den", "stage": stage, "cluster": "0909" if stage == "cluster" else None}
    pirates = {"pirates": {"bases": {"Den": {"hex": "0909"}}}, "options": {"pirates": False, "partial_margin": 0}}
    war, ask = War(factions={"red": {"leads": [lead]}}, **pirates), [row("Investigation", target="pirates")]
    assert "0909" not in war.play({"investigation": two(3)}, red=ask).heard("red")
    assert "no pirate prisoners" in war.play({"investigation": two(9)}, red=ask).heard("red")
