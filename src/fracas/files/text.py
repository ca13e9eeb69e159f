"""Bytes into text, however the file was saved."""

import unicodedata
from contextlib import suppress
from pathlib import Path

from fracas.errors import BadInput, Fault

MAX_FILE_BYTES = 20_000_000

_SQLITE = b"SQLite format 3\0"
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_NOT_TEXT = {b"%PDF-": "a PDF", b"{\\rtf": "rich text"}


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or str(error)
        raise BadInput(Fault(f"cannot be read: {reason.lower()}", file=str(path))) from None
    if len(content) > MAX_FILE_BYTES:
        raise too_large(MAX_FILE_BYTES, str(path))
    return content


def too_large(limit: int, file: str) -> BadInput:
    return BadInput(Fault(f"{'is' if file else 'the data is'} larger than the limit of {limit // 10**6} MB", file=file))


def is_saved_game(name: str) -> bool:
    """Whether somebody means a saved game rather than a scenario, even if it is missing or damaged."""
    if name.lower().endswith(".fracas"):
        return True
    with suppress(OSError, ValueError):
        if Path(name).is_file():  # A look into a pipe would use up its start.
            with Path(name).open("rb") as file:
                return file.read(len(_SQLITE)) == _SQLITE
    return False


def decode(content: bytes, file: str) -> str:
    """As text, with plain line ends and composed accents."""
    import charset_normalizer  # A move in a saved game seldom needs it.

    for start, kind in _NOT_TEXT.items():
        if content.startswith(start):
            raise BadInput(Fault(f"is {kind}; give it as plain text, or a sheet as CSV, XLSX or ODS", file=file))
    # Judged by how its words look, a short file is often misread. With no sample to judge, the first encoding that
    # fits every byte wins: that of the byte-order mark, then UTF-8.
    found = charset_normalizer.from_bytes(
        content, cp_isolation=_ENCODINGS, steps=1, chunk_size=0, preemptive_behaviour=False
    ).best()
    if found is None or "\0" in (text := str(found)):
        raise BadInput(Fault("is not text in UTF-8, Windows-1252, or UTF-16 with a byte-order mark", file=file))
    text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")
    return unicodedata.normalize("NFC", text.lstrip("\ufeff"))


def squashed(text: str) -> str:
    """A name with case, spaces and punctuation taken out, for matching."""
    return "".join(letter for letter in unicodedata.normalize("NFKC", text).casefold() if letter.isalnum())
