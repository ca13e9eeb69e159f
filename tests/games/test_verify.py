"""Dice that can be checked, and changes that are found."""

import json
import sqlite3
from collections import Counter
from contextlib import closing
from random import Random

import pytest

import fracas
from fracas import BadInput, Game, IllegalAnswer
from fracas.engine import Dice
from fracas.games.journal import Header
from fracas.games.stream import DiceStream, keyed
from tests.games.bluff import DUEL
from tests.games.playing import COMPUTERS, finish, move, play


@pytest.fixture
def path(tmp_path):
    finish(Game.create(DUEL, path := tmp_path / "duel.fracas")).close()
    return path


def tamper(path, like, change, reseal=False):
    """Change the first such entry. A forger who holds the file can also seal it again."""
    with closing(sqlite3.connect(path)) as file, file:
        number, text = file.execute("SELECT number, entry FROM journal WHERE entry LIKE ?", [f"%{like}%"]).fetchone()
        entry = json.loads(text)
        file.execute("UPDATE journal SET entry = ? WHERE number = ?", [json.dumps(entry | change(entry)), number])
        header = Header(*file.execute("SELECT terms, secret, commitment FROM game").fetchone(), {})
        seal = header.commitment
        for place, text in file.execute("SELECT number, entry FROM journal").fetchall() if reseal else ():
            file.execute(
                "UPDATE journal SET seal = ? WHERE number = ?",
                [seal := keyed(header.secret, f"seal\n{seal}\n{text}").hex(), place],
            )
    return number


def other_faces(entry):
    return {"faces": [face % 6 + 1 for face in entry["faces"]]}


FORGED_END = {"did": "finished", "name": "fight", "asked": 1, "stamp": 1, "parts": {"red.purse": 99}}
CHANGES = [
    ('"type":"roll"', other_faces, 'for "red swings", should be'),
    ('"type":"decision"', lambda entry: {"answer": "1"}, 'the decision "1" of red'),
    ("stands open", lambda entry: {"text": "red runs away"}, 'the event "red runs away"'),
    ('"type":"roll"', lambda entry: {"by": "person"}, "marked as typed in"),
    ('"type":"roll"', lambda entry: {"modifiers": [[5, "luck"]]}, "no game master gave"),
    ('"type":"roll"', lambda entry: {"sides": "many"}, "cannot be read"),
]


def test_an_honest_game_verifies_and_reveals_its_secret(path):
    verdict = Game.verify(path)
    with Game.open(path) as game:
        assert (verdict.ok, verdict.caveats, verdict.secret) == (True, (), game.export("red")["secret"])
        assert dict(verdict.counts)["rolls checked"] == len(game.rolls())


@pytest.mark.parametrize(("like", "change", "named"), CHANGES)
def test_a_change_is_found_and_named(path, like, change, named):
    number = tamper(path, like, change)
    (problem,) = Game.verify(path).problems
    assert problem.startswith(f"Entry {number}")
    assert named in problem
    with pytest.raises(BadInput, match=f"damaged.*entry {number} "):
        Game.open(path)


@pytest.mark.parametrize(("like", "change", "named"), CHANGES)
def test_sealing_a_change_again_does_not_hide_it(path, like, change, named):
    tamper(path, like, change, reseal=True)
    assert not Game.verify(path).ok


def test_with_seeded_dice_the_replay_finds_a_resealed_change(tmp_path):
    for name, like, change, named in [
        ("event", "stands open", {"text": "red runs away"}, 'the rules tell "red stands open"'),
        ("choice", '"type":"decision"', {"answer": "7"}, "the rules refuse it"),
        ("moment", '"type":"moment"', {"marks": [FORGED_END]}, "another position"),
        ("end", '"type":"ending"', {"scenes": [{"seat": None, "figures": [], "facts": {"winner": "me"}}]}, "not me"),
    ]:
        Game.create(DUEL, path := tmp_path / name, players=COMPUTERS, seed=1).close()
        tamper(path, like, lambda entry, change=change: change, reseal=True)
        assert named in Game.verify(path).problems[0]


@pytest.mark.parametrize(
    ("statement", "named"),
    [
        ("UPDATE game SET terms = replace(terms, 'ruby', 'rube')", "not the one that was committed to"),
        ("UPDATE game SET secret = 'other'", "not the one that was committed to"),
        ("INSERT INTO files VALUES ('cards.csv', 'x')", "file that the scenario names"),
        ("DELETE FROM journal WHERE number = 9", "Entry 9 is missing"),
        ("DELETE FROM journal WHERE number > 9", "missing from the end"),
    ],
)
def test_so_are_changed_terms_and_lost_entries(path, statement, named):
    with closing(sqlite3.connect(path)) as file, file:
        file.execute(statement)
    assert named in Game.verify(path).problems[0]
    with pytest.raises(BadInput, match="damaged"):
        Game.open(path)


def test_what_was_published_ties_the_file_to_the_game_that_was_played(tmp_path, path):
    with Game.create(DUEL, played := tmp_path / "played.fracas") as game:
        published = [game.commitment, move(game).upper()]
    assert Game.verify(played, published).ok
    assert Game.verify(played).secret is None
    assert len(Game.verify(path, published).problems) == 2
    with pytest.raises(BadInput, match="not a commitment or a receipt"):
        Game.verify(played, ["abc"])


def test_rewording_an_entry_cannot_steer_the_dice(path):
    tamper(path, '"type":"decision"', lambda entry: {"prompt": "Another try at good dice"}, reseal=True)
    assert Game.verify(path).ok


def test_a_stream_is_fair_and_its_name_matters():
    counts = Counter(DiceStream("secret", "one").draw(Dice(60_000)))
    assert sorted(counts) == [1, 2, 3, 4, 5, 6]
    assert sum((count - 10_000) ** 2 / 10_000 for count in counts.values()) < 20.5  # Chi-squared at 0.001.
    assert DiceStream("secret", "one").draw(Dice(20)) != DiceStream("secret", "two").draw(Dice(20))


def test_dice_hang_on_the_players_words(tmp_path):
    game = Game.create(fracas.load(DUEL, set={"rounds": 9, "sides.blue.health": 20}), stir=True)
    assert game.story("red").events == ()
    with pytest.raises(IllegalAnswer, match="at least one word"):
        play(game, red=" ")
    assert play(game, red="parsnip").pending("blue").kind == "words"
    game.save(tmp_path / "start")
    game.close()
    assert Game.verify(tmp_path / "start").words == (("red", "parsnip"),)

    def dice_after(name, words):
        (copy := tmp_path / name).write_bytes((tmp_path / "start").read_bytes())
        with Game.open(copy) as game:
            return [roll.dice for roll in finish(play(game, blue=words), Random(1)).rolls().values()]

    assert dice_after("a", "turnip") == dice_after("b", "turnip") != dice_after("c", "swede")


def test_luck_weighs_the_rolls_that_a_seat_saw():
    game = Game.create(fracas.load(DUEL, set={"rounds": 1, "sides.blue.health": 1}), typed_dice=["red"])
    play(play(play(game, red="2", blue="2"), red="open"), red="yes")
    assert game.luck("blue").to_dict() == {"sides": [], "winner": None, "chance": None, "trials": None}
    luck = play(game, red="5 6").luck("blue")
    red, _ = luck.sides
    assert (red.seat, red.rolls, red.dice, red.pips) == ("red", 1, 2, 4)
    assert red.luckier_than == pytest.approx(0.951, abs=0.001)  # 4 pips is 1.656 standard deviations of 2d6.
    assert (luck.winner, luck.chance) == ("red", pytest.approx(21 / 36))
    assert "A win for red had a chance of 58.3%" in luck.report()
    assert [side.seat for side in game.luck(None).sides] == ["red", "blue", None]
