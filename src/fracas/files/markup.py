"""Text that was copied from a web page."""

import html
import re

# No character has so long a number, and Python refuses to convert a very long one.
_OVERLONG = re.compile(r"&#\d{20,};?")


def unescaped(text: str) -> str:
    """With entities such as `&amp;` turned into their characters."""
    return html.unescape(_OVERLONG.sub("\N{REPLACEMENT CHARACTER}", text))
