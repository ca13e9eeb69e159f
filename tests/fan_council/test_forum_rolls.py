"""Pasted forum dice."""

import pytest

from fracas import BadInput
from fracas.files.forum_rolls import read_forum_rolls

THREAD = """Attack
[blockquote]Rolled 2d6 : 6, 4, total 10[/blockquote]
I rolled badly last time: 3, 1.
<blockquote>Rolled&nbsp;1d4 : 3, total 3</blockquote> Rolled 2d6-2 : 2, 5 - 2, total 5
Salvage: Rolled 2d6+15 : 1, 2 + 15, total 18
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_faces_come_in_order_without_modifiers_or_prose(encoding):
    content = THREAD.replace("\n", "\r\n").encode(encoding)
    assert read_forum_rolls(content, "thread.txt") == ([6, 4, 3, 2, 5, 1, 2], [])


def test_a_tampered_roll_is_used_with_a_warning():
    faces, (warning,) = read_forum_rolls(b"\nThis dice roll has been tampered with!\nRolled 2d6 : 6, 6, total 12", "t")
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
        read_forum_rolls(line.encode(), "thread.txt")


def test_an_overlong_entity_is_passed_over():
    assert read_forum_rolls(f"&#{'1' * 5000}; Rolled 2d6 : 5, 2, total 7".encode(), "thread") == ([5, 2], [])
