"""Two games that differ only in what a seat cannot know give it the same answer to every command."""

import json
import re

import pytest

import fracas
from fracas import Game
from fracas.cli import main
from tests.games.playing import play, texts


def skirmish(*ghosts, bug=None, **more):
    units = {"ann": {"side": "humans", "location": 1, "attack": 5}, "bob": {"side": "humans", "location": 1}}
    units |= {name: {"side": "bugs", "location": 9, "awareness": "fogged"} | (bug or {}) for name in ("bug", *ghosts)}
    order = ["ann", *ghosts, "bob", "bug"]
    return {"ruleset": "degree-skirmish", "rounds": 2, "initiative": order, "units": units} | more


def ambush(defender, **more):
    gun, pod = {"mass": 1, "rad_hard": 5, "raygun": True, "crew": True}, {"mass": 1, "rad_hard": 2}
    stacks = {owner: {"owner": owner, "cards": {f"{owner}-card": gun}} for owner in ("red", "blue")}
    stacks["green"] = {"owner": "green", "cards": {"pod": pod}}
    site, combats = {"size": 4, "claim": "blue"}, {"x": {"defender": defender}}
    return {"ruleset": "medium-frontier", "phasing": "red", "site": site, "stacks": stacks, "combats": combats} | more


READING = [
    "game pending G --as S",
    "game pending G --as S --json",
    "game export G --as S",
    "report G --as S",
    "report G --as S --luck",
    "odds G --as S --trials 4 --seed 1 --json",
    "odds G --as S --by-round --trials 2 --seed 1 --json",
    "advise G --as S --trials 1 --seed 1 --json",
]
MOVES = [
    "game answer G --as S --id 1 nonsense",
    "game answer G --as S --id 1 end --json",
    "game undo G --as S --json",
    "game consent G --as S",
    "game delegate G step --as S --id 9",
    "game pending G --as S",
]
BUGS_FIRST = skirmish(initiative=["bug", "ann", "bob"])
JUMP = {"action": {"kind": "claim-jump"}}
TWINS = {
    "an unseen turn": ("humans", skirmish(), skirmish("ghost"), {"bugs": "computer"}, READING + MOVES),
    "a person's unseen order": ("humans", skirmish(), skirmish("ghost", bug={"orders": {"1": []}}), {}, MOVES),
    "whose turn it is": ("public", skirmish(), BUGS_FIRST, {}, READING[:5]),
    "an undeclared attack": ("green", ambush("blue"), ambush("green"), {}, READING),
    "an undeclared claim jump": ("public", ambush("blue"), ambush("blue", **JUMP), {}, READING),
}


@pytest.mark.parametrize("secret", TWINS)
def test_no_command_gives_it_away(secret, tmp_path, capsys):
    seat, *scenarios, players, commands = TWINS[secret]
    printed = []
    for scenario in scenarios:
        (path := tmp_path / "game.fracas").unlink(missing_ok=True)
        Game.create(scenario, path, players=players, seed=1).close()
        lines = ([{"G": str(path), "S": seat}.get(word, word) for word in line.split()] for line in commands)
        outputs = [(main(line), *capsys.readouterr()) for line in lines]
        assert outputs[1][0] == 0
        printed.append(re.sub("[0-9a-f]{20,}", "", json.dumps(outputs, indent=1)))
    assert printed[0] == printed[1]


def test_an_override_that_a_seat_is_not_told_of_neither_blocks_its_undo_nor_is_lost():
    game = play(Game.create(skirmish(), players={"bugs": "computer"}, seed=1), humans="end")
    game.override("units.bug.points.hp", "2")
    assert game.undo("humans")
    assert game.parts()["units.bug.points.hp"] == "2"
    assert "game master" not in str(texts(game, "humans"))


def test_a_seat_types_the_die_of_its_own_attack_and_sees_nothing_more():
    def asked(**more):
        data = skirmish(bug={"location": 1, "hp": 20, "awareness": "revealed", **more})
        game = play(Game.create(data, players={"bugs": "computer"}, typed_dice=["humans"]), humans="attack bug")
        while (question := game.pending("humans")).kind != "roll":
            play(game, humans="0" if "0" in [option.answer for option in question.options] else question.default)
        assert not game.rolls()
        return question.prompt, [game.preview("humans", str(face)) for face in range(1, 11)]

    assert "ann attacks bug" in asked()[0]
    assert asked() == asked(resume={"terrain": {"defense": 2}})


def test_a_hidden_result_is_not_a_draw():
    game = Game.create("fan-council-spy", seed=2, players={})
    assert {game.result(seat) for seat in (*game.seats, Game.SPECTATOR)} >= {"The result is hidden from you"}
    assert game.result(None).endswith("wins")


def test_every_future_has_an_imagined_world_of_its_own(monkeypatch):
    """Futures that shared one would not be independent, and their intervals would be too narrow."""
    game, worlds = Game.create(skirmish(), seed=1), set()
    kind = type(game._session.battle)
    imagine = kind.imagine

    def counted(battle, p, seat, random):
        data = imagine(battle, p, seat, random)
        worlds.add(random.random())
        return data

    monkeypatch.setattr(kind, "imagine", counted)
    assert fracas.odds(game, ["winner"], seat="humans", trials=24, seed=1).trials == 24 <= len(worlds)
