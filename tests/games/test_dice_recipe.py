"""A checker written from "Checking without Fracas" in docs/saved-games.md, and from nothing else."""

import hashlib
import hmac
import json
import shutil
from itertools import count, islice

from fracas import Game
from tests.games.bluff import DUEL
from tests.games.playing import COMPUTERS, finish, play


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def keyed(secret, text):
    return hmac.digest(secret.encode(), text.encode(), "sha256")


def dice(secret, mix, drawn, sides):
    for n in count():
        block = keyed(secret, f"dice\n{mix}\n{drawn}\n{n}")
        words = (int.from_bytes(block[start : start + 4], "big") for start in range(0, 32, 4))
        yield from (1 + word % sides for word in words if word < 2**32 - 2**32 % sides)


def check(export):
    """Gives how many rolls of each kind it has checked."""
    secret, seal, mix, drawn = export["secret"], export["commitment"], export["commitment"], 0
    assert sha256(f"{secret}\n{export['terms']}") == seal
    later = {each["commitment"]: each["secret"] for each in export["reopenings"]}
    entries, kinds = [json.loads(line["text"]) for line in export["journal"]], []
    for entry, line in zip(entries, export["journal"], strict=True):
        assert (seal := keyed(secret, f"seal\n{seal}\n{line['text']}").hex()) == line["seal"]
        if entry["type"] == "reopening":
            assert sha256(f"{(secret := later[entry['commitment']])}\n{export['commitment']}") == entry["commitment"]
        elif entry["type"] in ("decision", "words"):
            mix = sha256(f"{mix}\n{entry.get('answer', entry.get('words'))}")
        elif entry["type"] == "roll":
            kinds.append("copy" if "copy_of" in entry else entry["by"])
            if "copy_of" in entry:
                assert entry["faces"] == entries[entry["copy_of"] - 1]["faces"]
            elif entry["by"] == "stream":
                assert entry["faces"] == list(islice(dice(secret, mix, drawn, entry["sides"]), entry["number"]))
                drawn += entry["number"]
    return {kind: kinds.count(kind) for kind in kinds}


def test_it_holds_after_overrides_undos_typed_dice_and_reopenings():
    game = Game.create(DUEL, typed_dice=["red"], stir=True)
    play(play(play(play(play(game, red="beet", blue="leek"), red="2", blue="0"), red="open"), red="yes"), red="1 1")
    for seat in "red", "blue":
        game.assign(seat, "computer", typed_dice=False)
    game.override_roll(2, modifier=1)
    game.undo(None)
    game.override_roll(1, faces=[6, 6])
    assert check(export := game.export(None)).keys() == {"stream", "person", "game master", "copy"}
    assert len(export["reopenings"]) == 2
    assert "some dice typed in" in " ".join(game.story("blue").report().split())


def test_a_reopened_game_rolls_from_a_new_secret_and_keeps_it_until_the_end(tmp_path):
    with Game.create(DUEL, path := tmp_path / "duel.fracas", players={"blue": "computer"}) as game:
        game.delegate("red", 1, "battle")
        shown, commitment = game.export("red")["secret"], game.commitment
    secrets = []
    for copy in "one", "other":
        with Game.open(copy := shutil.copy(path, tmp_path / copy)) as game:
            game.undo("red")
            during = json.dumps([game.export(None), game.story(None).report(), Game.verify(copy).to_dict()])
            (reopening,) = (export := finish(game).export(None))["reopenings"]
        assert reopening["commitment"] in during
        assert reopening["secret"] not in during
        assert check(export)["stream"]
        assert Game.verify(copy, [commitment, reopening["commitment"]]).ok
        secrets.append(reopening["secret"])
    assert len({shown, *secrets}) == 3


def test_a_seed_that_players_have_been_shown_is_given_up_too():
    (run := Game.create(DUEL, seed=1, players=COMPUTERS)).override_roll(1, modifier=-20)
    assert run.export(None)["reopenings"] == []
    futures = set()
    for _ in range(8):
        (game := Game.create(DUEL, seed=1, players={"blue": "computer"})).delegate("red", 1, "battle")
        game.undo("red")
        futures.add(tuple(roll.dice for roll in finish(game).rolls().values()))
    assert len(futures) > 1
