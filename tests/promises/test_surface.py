"""Programs keep working: what a release's manual showed stays. Run this file to add what it shows to `surface.txt`."""

import dataclasses
import inspect
import re
import tempfile
from functools import cache
from pathlib import Path

import fracas
import fracas.engine
import fracas.testing
from fracas.cli.app import app
from tests.web.serving import serving

DOCS = Path(__file__).parents[2] / "docs"
PINNED = Path(__file__).with_name("surface.txt")


def parameters(name, function):
    """A line for each, with its place if it can be passed by position, so that adding one breaks no line."""
    yield name
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        by_position = parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD)
        optional = parameter.default is not parameter.empty
        if parameter.name != "self" and not parameter.name.startswith("_"):
            yield f"{name}({f'{place}: ' if by_position else ''}{parameter.name}{'=' if optional else ''})"


def members(name, kind):
    yield name
    fields = [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    ours = [base for base in kind.__mro__ if base.__module__.startswith("fracas")]
    for member in {*fields, *(member for base in ours for member in vars(base))}:
        if not member.startswith(("_", "model_", "call_", "memoises")):
            value = getattr(kind, member, None)
            is_method = member not in fields and inspect.isroutine(value) and callable(value)
            yield from parameters(f"{name}.{member}", value) if is_method else [f"{name}.{member}"]


def library():
    for module in fracas, fracas.engine, fracas.testing:
        for export in [*module.__all__, *(["Environment"] if module is fracas else [])]:
            name, value = f"{module.__name__}.{export}", getattr(module, export)
            if inspect.isclass(value):
                yield from members(name, value)
            else:
                yield from parameters(name, value) if inspect.isfunction(value) else [name]


def commands(group=app, name="fracas"):
    for word in (word for word in group if not word.startswith("-")):
        command, typed = group[word], f"{name} {word}"
        yield typed
        yield from commands(command, typed)
        if command.default_command:
            for argument in command.assemble_argument_collection():
                yield from (f"{typed} {flag}" for flag in argument.names if flag.startswith("--"))


def routes():
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder)) as client:
        for path, methods in client.app.openapi()["paths"].items():
            yield from (f"{method.upper()} {path}" for method in methods)


@cache
def surface():
    return {*library(), *commands(), *routes()}


def shown(lines, docs):
    """Commands and routes are all in their own help. Of the library, only what the manual's code names."""
    text = "".join(
        page.read_text("utf-8") for page in docs.rglob("*.md") if "reference" not in str(page.relative_to(docs))
    )
    named = {
        "fracas",
        "engine",
        "testing",
        *re.findall(r"\w+", " ".join(re.findall(r"(?s)```python.*?```|`[^`\n]+`", text))),
    }
    return {line for line in lines if not line.startswith("fracas.") or named >= {*re.findall(r"[^\W\d]\w*", line)}}


def test_all_that_was_offered_is_still_there():
    assert sorted(set(PINNED.read_text().splitlines()) - surface()) == []


def test_all_that_the_manual_shows_is_pinned():
    assert sorted(shown(surface(), DOCS) - set(PINNED.read_text().splitlines())) == [], (
        "python -m tests.promises.test_surface"
    )


if __name__ == "__main__":
    pinned = PINNED.read_text().splitlines() if PINNED.exists() else []
    PINNED.write_text("".join(f"{line}\n" for line in sorted({*pinned, *shown(surface(), DOCS)})))
