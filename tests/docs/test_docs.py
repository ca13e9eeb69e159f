"""The manual is run, not just read."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from fracas.engine import registry

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def pages_with(language):
    return [pytest.param(page, id=page.stem) for page in PAGES if blocks(page, language)]


@pytest.mark.parametrize("page", pages_with("console"))
def test_a_pages_commands_run_in_order_in_an_empty_folder(page, tmp_path):
    commands = re.findall(r"^\$ ((?:.*\\\n)*.*)", "".join(blocks(page, "console")), re.MULTILINE)
    for block in blocks(page, "toml"):
        if named := re.match(r"# ([\w-]+\.toml)\n", block):
            (tmp_path / named[1]).write_text(block)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        ["sh", "-exc", "\n".join(commands)],
        cwd=tmp_path,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert commands
    assert done.returncode == 0, done.stderr
    if page.stem == "questions":
        assert_answers_are_as_shown("".join(blocks(page, "console")), done.stdout)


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
