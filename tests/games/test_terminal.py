"""`fracas play`, driven through a real terminal."""

import pytest

from fracas import Game
from fracas.cli import main
from fracas.cli.terminal import Terminal
from tests.games.console import CLEAR_SCREEN, Console
from tests.games.saved.make import EXAMPLES


@pytest.mark.parametrize("ruleset", EXAMPLES)
def test_a_battle_is_played_quit_resumed_and_verified(ruleset, tmp_path):
    with Console("play", EXAMPLES[ruleset], "--save", "game.fracas", "--seed", "1", cwd=tmp_path) as console:
        for _ in range(2):
            console.skip_to_question()
            console.type()
        console.skip_to_question()
        prompt = console.screen.rpartition("\n")[2]
        assert "Next: fracas play game.fracas" in console.type("/quit")
    assert console.process.returncode == 0
    with Console("play", "game.fracas", "--solo", cwd=tmp_path) as console:
        assert console.screen.endswith(prompt)
        for _ in range(10):
            console.ended or console.type()
        while not console.ended:
            console.type("/auto battle")
    assert console.process.returncode == 0
    assert "Summary" in console.screen
    assert Game.verify(tmp_path / "game.fracas").ok


def test_hot_seat_clears_the_screen_between_people_and_asks_consent(tmp_path):
    with Console("play", "trouble-at-vesta", cwd=tmp_path) as console:
        while "Pass the keyboard to blue" not in console.screen:
            console.type()
        assert console.screen.rpartition(CLEAR_SCREEN)[2].endswith(
            "\x1b[3JPass the keyboard to blue, and press Enter. "
        )
        while "red [" not in console.screen:
            console.type()
        assert "the keyboard is shared" in console.type("gm parts")
        assert "Does blue agree?" in console.type("undo")
        assert "With every player's consent, red takes back" in console.type("y")
        assert "Saved in trouble-at-vesta.fracas" in console.interrupt()
    assert console.process.returncode == 130


def test_the_commands_at_a_prompt(tmp_path):
    (tmp_path / "trouble-at-vesta.fracas").touch()
    with Console("play", "trouble-at-vesta", "--as", "red", "--typed-dice", "all", cwd=tmp_path) as console:
        assert "(doctrine)" in console.screen
        assert "auto step|round|battle" in console.type("help")
        assert 'Refused: unknown answer "maybe"; choose from yes, no [MF-11]' in console.type("maybe")
        assert "MF-11 " in console.type("rule")
        assert "red has no move" in console.type("undo")
        assert "infamy.blue" in console.type("gm parts infamy")
        assert "infamy.blue from 2 to 1 (time served)" in console.type("gm set infamy.blue=1 because time served")
        assert "How do you arrange" in console.type("1")
        assert "Taken back." in console.type("undo")
        console.type("y")
        while "to have it rolled" not in console.screen:
            console.type()
        assert "is not a roll of" in console.type("77")
        console.type("1")
        assert "It was:" in console.type("gm faces 6 on 1")
        assert "once it is known" in console.type("luck")
        assert CLEAR_SCREEN not in console.transcript
        assert "Saved in trouble-at-vesta-2.fracas" in console.type("\x04")


def test_without_a_terminal_nothing_is_asked_or_written(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["play", "trouble-at-vesta"]) == 2
    assert "fracas game" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_standing_answers_are_given_listed_and_withdrawn(monkeypatch, capsys):
    orders = ["orders", "flea = no", "flee = no", "seek-range for larkspur + magpie = close", "buy-stunt = done", ""]
    lines = iter([*orders, "always 2 while rounds < 3", "standing withdraw 1, 2", "standing withdraw x", "quit"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(lines))
    game = Game.create("frigates-at-vesta", players={"privateers": "computer"}, seed=1)
    Terminal(game, ["crew"], solo=False).play()
    assert capsys.readouterr().out.count("Refused") == 2
    assert list(map(str, game.standing_answers("crew"))) == [
        "buy-stunt: done, this round",
        "burn-to-maneuver for larkspur: 2, while rounds < 3",
    ]
