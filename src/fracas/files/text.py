"""Bytes into text, however the file was saved."""

import codecs
import unicodedata
from contextlib import suppress
from pathlib import Path

from fracas.errors import BadInput, Fault

MAX_FILE_BYTES = 20_000_000

_SQLITE = b"SQLite format 3\0"
# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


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
    """Go by the byte-order mark, else UTF-8, else Windows-1252. Detectors guess wrong on files as short as ours."""
    for encoding in _encodings(content):
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")
            return unicodedata.normalize("NFC", text.lstrip("\ufeff"))
    raise BadInput(Fault("is not text in UTF-8, UTF-16 or Windows-1252", file=file))


def _encodings(content: bytes) -> list[str]:
    if marked := [encoding for mark, encoding in _MARKS if content.startswith(mark)]:
        return marked
    # Unmarked UTF-16 gives itself away by the empty half of a first letter in ASCII.
    if len(content) > 1 and content[:2].count(0) == 1:
        return ["utf-16-be" if content[0] == 0 else "utf-16-le"]
    return ["utf-8", "cp1252"]


def squashed(text: str) -> str:
    """A name with case, spaces and punctuation taken out, for matching."""
    return "".join(letter for letter in text.casefold() if letter.isalnum())
