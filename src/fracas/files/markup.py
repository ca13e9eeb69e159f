"""Text that was copied from a web page."""

import html
import re

# No character has so long a number, and Python refuses to convert a very long one.
_OVERLONG = re.compile(r"&#\d{20,};?")
_FENCED = re.compile(r"(\s*)```\w*(\n.*\n)```\s*", re.DOTALL)


def unfenced(text: str) -> str:
    """Without the lines of backticks that a chat puts round a file. The other lines keep their numbers."""
    return fenced[1] + fenced[2] if (fenced := _FENCED.fullmatch(text)) else text


def unescaped(text: str) -> str:
    """With entities such as `&amp;` turned into their characters."""
    return html.unescape(_OVERLONG.sub("\N{REPLACEMENT CHARACTER}", text))
