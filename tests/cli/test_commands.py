import os
import pty
import subprocess
import sys
from importlib.metadata import version

import pytest

from fracas.cli.app import app
from fracas.engine import registry

RAID = "raid-over-ceres"


def test_the_rulebooks_dice_tell_the_rulebooks_story(cli):
    story = cli("run", RAID, "--dice", "3,5,4,4,3", "--json").json()
    assert (story["ruleset"], story["seed"], story["facts"]["winner"]) == ("medium-frontier", None, "white")
    assert [face for event in story["events"] for face in event["dice"]] == [3, 5, 4, 4, 3]


def test_a_report_opens_with_the_seed_and_the_forces_and_ends_with_a_summary(cli):
    report = cli("run", RAID, "--seed", 7).out
    assert report.index("Seed 7") < report.index("heat_pipe") < report.index("MF-37") < report.index("Summary")


def test_a_run_without_a_seed_gives_the_one_that_repeats_it(cli):
    story = cli("run", RAID, "--json").json()
    assert cli("run", RAID, "--seed", story["seed"], "--json").json() == story


@pytest.mark.parametrize(("format", "opening"), [("markdown", "# Raid"), ("bbcode", "[b]"), ("html", "<!doctype")])
def test_formats(cli, format, opening):
    assert cli("run", RAID, "--format", format).out.startswith(opening)
    assert cli("odds", RAID, "--format", format).out.startswith(opening)


def test_pasted_forum_rolls_serve_as_dice(cli, tmp_path):
    rolls = zip((6, 6, 6, 8, 8), (3, 5, 4, 4, 3), strict=True)
    (tmp_path / "post").write_text("".join(f"Rolled 1d{sides} : {face}, total {face}\n" for sides, face in rolls))
    assert cli("run", RAID, "--dice-from", tmp_path / "post").out == cli("run", RAID, "--dice", "3,5,4,4,3").out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["run", RAID, "--dice", "3,5"], ["too few dice", "reactor", "MF-37"]),
        (["run", RAID, "--dice", "3,5,4,4,3,1"], ["too many dice", "factory", "1 unused"]),
        (["run", RAID, "--dice", "7"], ["shows 7", "laser", "1d6"]),
        (["run", RAID, "--dice", "3,x"], ['"x" is not the face']),
        (["run", RAID, "--dice", "3", "--seed", "1"], ["not both"]),
        (["run", RAID, "--as", "whit"], ['did you mean "white"']),
        (["run", RAID, "--set", "solar"], ["PATH=VALUE"]),
        (["run", RAID, "--seed", "soon"], ["--seed"]),
        (["odds", RAID, "--fact", "winer"], ['did you mean "winner"']),
        (["check", RAID, "--set", "stacks.B.fuel=0"], ["MF-22"]),
        (["rules", "MF-420"], ["MF-42"]),
        (["new", "expans"], ['did you mean "expanse"']),
        (["rnu"], ["run"]),
    ],
)
def test_bad_input_exits_with_2_and_says_why(cli, arguments, words):
    status, out, err = cli(*arguments)
    assert (status, out) == (2, "")
    assert all(word in err for word in words), err


def test_odds_lead_with_what_a_player_cares_about(cli):
    report = cli("odds", RAID).out
    assert all(part in report for part in ("Exact odds", "11.7%", "15 in 128", "█", "mean"))
    assert "stacks.A.burned" not in report
    assert "stacks.A.burned" in cli("odds", RAID, "--json").json()["facts"]


def test_sampled_odds_have_trials_and_intervals(cli):
    odds = cli("odds", RAID, "--trials", 500, "--seed", 1, "--fact", "winner", "--json").json()
    assert (odds["method"], odds["trials"]) == ("simulated", 500)
    assert all(row["low"] < row["p"] < row["high"] for row in odds["facts"]["winner"])


def test_a_rule_is_explained_with_its_section_rulings_and_options(cli):
    report = cli("rules", "mf-45").out
    assert all(part in report for part in ("MF-45", "3.5", "MF-R11", "interceptor_survives", "false"))
    assert len(cli("rules", "medium-frontier", "--json").json()["rules"]) == 65
    assert [each["id"] for each in cli("rules", "--json").json()["rulesets"]] == registry.ruleset_ids()


@pytest.mark.parametrize("ruleset", registry.ruleset_ids())
def test_a_new_scenario_is_commented_and_legal(cli, ruleset, tmp_path):
    (file := tmp_path / "mine.toml").write_text(cli("new", ruleset).out, "utf-8")
    assert "# " in file.read_text("utf-8")
    assert cli("check", file, "--json").json()["ruleset"] == ruleset


def commands_in(group):
    for name in (name for name in group if not name.startswith("-")):
        yield name
        yield from (f"{name} {inner}" for inner in commands_in(group[name]))


@pytest.mark.parametrize("command", list(commands_in(app)))
def test_help_gives_an_example(cli, command):
    assert f"fracas {command}" in " ".join(cli(*command.split(), "--help").out.partition("Example")[2].split())


def test_completion_is_installed_for_the_shell(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert cli("--install-completion", "--shell", "bash", "--output", tmp_path / "fracas.bash").status == 0
    assert "--sensitivity" in (tmp_path / "fracas.bash").read_text()


def test_version(cli):
    assert cli("--version").out.strip() == version("fracas")


def on_a_terminal(**environment):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "fracas", "odds", RAID, "--fact", "winner"]
    subprocess.run(command, stdout=theirs, env={"TERM": "xterm", **environment}, check=True)
    shown = os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)
    return shown


def test_colour_is_for_terminals_unless_it_is_turned_off(cli):
    assert b"\x1b[" in on_a_terminal()
    assert b"\x1b[" not in on_a_terminal(NO_COLOR="1")
    assert "\x1b[" not in cli("odds", RAID).out


def test_check_takes_a_campaign_file_too(cli, tmp_path):
    (file := tmp_path / "war.toml").write_text(
        'ruleset = "fan-council"\n[factions.lyran]\n[hexes.0203]\nowner = "lyran"\n'
    )
    assert "lyran" in cli("check", file, "--json").json()["seats"]
    file.write_text(file.read_text().replace('owner = "lyran"', 'owner = "lyrn"'))
    assert 'did you mean "lyran"' in cli("check", file).err
