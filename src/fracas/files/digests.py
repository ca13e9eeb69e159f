"""Tells one version of some code from another. A version number would miss a rule that has just been mended."""

import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable


@cache
def source_digest(*packages: str) -> str:
    """Of their Python and their data, but not their examples."""
    digest = hashlib.sha256()
    for package in packages:
        for file in _sources(files(package)):
            digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def _sources(folder: Traversable) -> Iterator[Traversable]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.name.endswith((".py", ".toml", ".json", ".csv")):
            yield entry
        elif entry.is_dir() and entry.name != "examples" and not entry.name.startswith((".", "__")):
            yield from _sources(entry)
