"""What rule sets share when they write those who are left into the next battle.

Only the dead and the destroyed are left out. Whoever got away comes back, and whoever is alive but cannot fight stays
in the scenario, marked so.
"""

from collections.abc import Iterable
from typing import Any

from fracas.engine.schema import Model, as_written


def carried_over(model: Model, *dropped: str, **now: object) -> dict[str, Any]:
    """A table as it was written, less the dropped fields and with others as they are now. Empty ones stay out."""
    table = {key: value for key, value in as_written(model).items() if key not in dropped} | as_written(now)
    return {key: value for key, value in table.items() if key not in now or value not in (None, [], {})}


def too_few_sides(sides: Iterable[str]) -> str | None:
    """Why the sides that can still fight, named as often as one likes, make no battle."""
    left = set(sides)
    if len(left) > 1:
        return None
    return f"only {left.pop()} can fight on" if left else "no side can fight on"
