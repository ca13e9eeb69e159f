"""Names as players type them."""

from collections.abc import Iterable

from fracas.files.text import squashed


def spelt(text: str, names: Iterable[str]) -> str | None:
    """The name that some text stands for, whatever its case and punctuation."""
    names, key = list(names), squashed(text)
    if text in names:
        return text
    alike = [name for name in names if key and squashed(name) == key]
    return alike[0] if len(alike) == 1 else None
