"""Pasted forum dice."""

import pytest

import fracas
from fracas import BadInput
from fracas.analysis.posted import posted_faces
from fracas.engine import Dice
from fracas.engine.posted import PostedDice
from fracas.files.forum_rolls import PostedRoll, read_forum_rolls

THREAD = """Attack
[blockquote]Rolled 2d6 : 6, 4, total 10[/blockquote]
I rolled badly last time: 3, 1.
<blockquote>Rolled&nbsp;1d4 : 3, total 3</blockquote> Rolled 2d6-2 : 2, 5 - 2, total 5
Salvage: Rolled 2d6+15 : 1, 2 + 15, total 18
"""


def faces_in(content, file="thread"):
    rolls, warnings = read_forum_rolls(content, file)
    return [face for roll in rolls for face in roll.faces], warnings


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_faces_come_in_order_without_modifiers_or_prose(encoding):
    content = THREAD.replace("\n", "\r\n").encode(encoding)
    assert faces_in(content, "thread.txt") == ([6, 4, 3, 2, 5, 1, 2], [])


def test_a_tampered_roll_is_used_with_a_warning():
    faces, (warning,) = faces_in(b"\nThis dice roll has been tampered with!\nRolled 2d6 : 6, 6, total 12", "t")
    assert (faces, warning.line) == ([6, 6], 2)
    assert "tampered" in warning.cause


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Rolled 2d6 : 6, total 6", "2 faces"),
        ("Rolled 2d6 : 7, 1, total 8", "cannot show 7"),
        ("Rolled 2d6+1 : 3, 3 + 1, total 9", "adds up to 7"),
        ("Rolled 2d6 : 3,", "cut short"),
        ("Good game!", "no dice rolls"),
    ],
)
def test_a_faulty_roll_is_refused(line, cause):
    with pytest.raises(BadInput, match=cause):
        faces_in(line.encode(), "thread.txt")


def test_an_overlong_entity_is_passed_over():
    assert faces_in(f"&#{'1' * 5000}; Rolled 2d6 : 5, 2, total 7".encode(), "thread") == ([5, 2], [])


FIRST, SECOND = "Rolled 2d6 : 5, 4, total 9", "Rolled 2d6 : 2, 3, total 5"
TAMPERED = "This dice roll has been tampered with!"


@pytest.mark.parametrize(
    "quotation",
    [
        f"[quote author=Ann date=1]\n[blockquote]{TAMPERED}\n{FIRST}[/blockquote]\n[/quote]",
        f"[QUOTE][quote]{FIRST}[/quote] Hah! {FIRST}[/QUOTE]",
        f'<blockquote class="bbc_standard_quote"><blockquote>{FIRST}</blockquote></blockquote>',
        f"Ann wrote:\n> {FIRST}",
        f"Quote from: Ann on May 4\n{TAMPERED}\n{FIRST}",
    ],
)
def test_a_quoted_roll_counts_once(quotation):
    assert faces_in(f"{FIRST}\n{quotation}\n{SECOND}\n{FIRST}".encode())[0] == [5, 4, 2, 3, 5, 4]


def test_a_roll_that_may_be_a_quotation_is_asked_about():
    with pytest.raises(BadInput, match=r"thread:3: .*may be quoted from line 1"):
        faces_in(f"{FIRST}\nQuote from: Ann on May 4\n{FIRST}".encode())


def test_a_label_may_stand_for_rolled_and_another_rollers_line_is_listed():
    faces, (warning,) = faces_in(b"3rd Lancers 2d6 : 5, 4, total 9\nRolled (2d6) : 2 + 4 = 6\nI need 2d6: wish me luck")
    assert (faces, warning.line) == ([5, 4], 2)


def test_a_roll_takes_only_dice_of_its_own_kind():
    rolls = [PostedRoll(10, (6,)), PostedRoll(6, (3,)), PostedRoll(6, (2, 1, 4, 4)), *[PostedRoll(6, (5,))] * 2]
    dice = PostedDice(rolls)
    assert [dice.take(Dice(2, 6)) for _ in range(4)] == [(2, 1), (4, 4), (5, 5), None]
    assert set(dice.unused) == set(rolls[:2])


def test_a_battle_passes_over_the_die_that_picked_the_map():
    scenario = fracas.load("fan-council-spy")
    rolled = [event.dice for event in fracas.run(scenario, seed=1).events if event.dice]
    lines = [f"Rolled {len(faces)}d6 : {', '.join(map(str, faces))}, total {sum(faces)}" for faces in rolled]
    faces, (warning,) = posted_faces(scenario, "\n".join(["Rolled 1d10 : 6, total 6", *lines]).encode(), "thread")
    assert (faces, "1d10" in warning.cause) == ([face for faces in rolled for face in faces], True)
