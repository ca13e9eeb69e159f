"""Values as a person would say them."""

from enum import Enum
from fractions import Fraction


def words(value: object) -> str:
    """A thing by its name, a keyword as it is typed, 13/6 as `2 1/6`, a list as `a, b and c`."""
    if type(value) in (str, int):
        return str(value)
    if isinstance(value, Enum):
        return value.value if isinstance(value.value, str) else value.name.lower().replace("_", "-")
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None:
        return "none"
    if isinstance(value, float):
        return f"{value:.10g}"
    if type(value) is Fraction and value.denominator > 1 and value > 1:
        return f"{int(value)} {value % 1}"
    if isinstance(name := getattr(value, "name", None), str):
        return name
    if isinstance(value, set | frozenset):
        return _listed(sorted(map(words, value)))
    if isinstance(value, list) or type(value) is tuple:
        return _listed([words(item) for item in value])
    return str(value)


def counted(number: float | Fraction, noun: str, plural: str = "") -> str:
    """`1 tank`, `3 tanks`, `2 dice`."""
    return f"{words(number)} {noun if number == 1 else plural or noun + 's'}"


def possessive(owner: object) -> str:
    """`red's`, `wardens'`."""
    name = words(owner)
    return name + ("'" if name.endswith("s") else "'s")


def _listed(items: list[str]) -> str:
    if len(items) < 2:
        return items[0] if items else "nothing"
    return f"{', '.join(items[:-1])} and {items[-1]}"
