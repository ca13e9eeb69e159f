"""Dice as people type them."""

import re

from fracas.errors import BadInput, Fault


def parse_faces(text: str) -> list[int]:
    """Read `3,5,4` or `3 5 4`."""
    typed = re.findall(r"[^\s,;]+", text)
    if wrong := [face for face in typed if not re.fullmatch(r"[0-9]{1,4}", face)]:
        raise BadInput(Fault(f'"{wrong[0][:20]}" is not the face of a die; list them as 3,5,4', ("dice",)))
    return [int(face) for face in typed]
