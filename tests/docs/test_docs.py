"""The manual is run, not just read."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from fracas.engine import registry

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
QUOTED, SHELL_SYNTAX = "'[^']*'|\"[^\"$`]*\"", r"[|&;<>()$`*?\[~]"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def pages_with(language):
    return [pytest.param(page, id=page.stem) for page in PAGES if blocks(page, language)]


@pytest.mark.parametrize("page", pages_with("console"))
def test_a_pages_commands_run_in_order_in_an_empty_folder(page, tmp_path, monkeypatch, cli):
    """Starting Python takes longer than most commands, so only the README's and the shell's own get a process."""
    monkeypatch.chdir(tmp_path)
    console, printed = "".join(blocks(page, "console")), ""
    for block in blocks(page, "toml"):
        if named := re.match(r"# ([\w-]+\.toml)\n", block):
            (tmp_path / named[1]).write_text(block)
    for command in (commands := re.findall(r"^\$ ((?:.*\\\n)*.*)", console, re.MULTILINE)):
        program, *arguments = shlex.split(command := command.replace("\\\n", ""), comments=True)
        is_plain = program == "fracas" and not re.search(SHELL_SYNTAX, re.sub(QUOTED, "", command))
        status, out, err = cli(*arguments) if is_plain and page.stem != "README" else in_a_shell(command)
        assert status == 0, (command, err)
        printed += out
    assert commands
    if page.stem == "questions":
        assert_answers_are_as_shown(console, printed)


def in_a_shell(command):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        ["sh", "-ec", command], env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    return done.returncode, done.stdout, done.stderr


def assert_answers_are_as_shown(console, printed):
    """What a seed samples may change with doctrine, so a sample's words are compared and not its figures."""

    def plain(text, is_sampled):
        return " ".join((re.sub(r"[\d.,]*\d", "0", text) if is_sampled else text).split())

    for command, answer in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:[^$].*\n)*)", console, re.MULTILINE):
        is_sampled = "--trials" in command or not command.startswith("fracas")
        for line in answer.splitlines():
            assert plain(line, is_sampled) in plain(printed, is_sampled), command


@pytest.mark.parametrize("page", ["library", "advice", "questions"])
def test_a_pages_python_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("".join(blocks(ROOT / "docs" / f"{page}.md", "python")), names := {})
    assert "fracas" in names


def test_every_link_leads_somewhere_and_every_page_is_linked():
    linked = {
        (page.parent / target).resolve()
        for page in PAGES
        for target in re.findall(r"(?<!\\)\]\((?!https?:|#)([^)#\s]+)", page.read_text("utf-8"))
    }
    assert [target for target in linked if not target.exists()] == []
    assert [page for page in PAGES[1:] if page.resolve() not in linked] == []


@pytest.mark.parametrize("ruleset", registry.ruleset_ids())
def test_the_rules_reference_is_up_to_date(ruleset, cli):
    written = (ROOT / "docs" / "reference" / f"{ruleset}.md").read_text("utf-8")
    assert written == cli("rules", ruleset, "--full", "--format", "markdown").out, "run scripts/write-reference"
