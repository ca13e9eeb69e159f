"""A report, before it has a format."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from fracas.engine import Block

_BAR_WIDTH = 24
_LARGEST_PLAIN_DENOMINATOR = 1296
# Control characters could drive a terminal, and direction overrides could reorder the text around a name.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Heading:
    text: str
    #: 1 for a round or a section, 2 for a phase.
    level: int = 1


@dataclass(frozen=True)
class Entry:
    """A line of the story, beside its rule."""

    rule: str
    text: str
    kind: str = "note"


@dataclass(frozen=True)
class Bar:
    label: str
    p: float
    #: Its 95% interval, if it was sampled.
    interval: tuple[float, float] | None = None
    remark: str = ""

    @property
    def drawn(self) -> str:
        eighths = max(round(self.p * _BAR_WIDTH * 8), self.p > 0)
        return "█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip()

    @property
    def detail(self) -> str:
        """The interval or, where an exact chance is a simple fraction, that."""
        if self.interval:
            return f"{percent(self.interval[0])} to {percent(self.interval[1])}  {self.remark}".strip()
        ratio = Fraction(self.p).limit_denominator(_LARGEST_PLAIN_DENOMINATOR)
        is_simple = 0 < ratio < 1 and abs(ratio - self.p) < 1e-12
        return f"{f'{ratio.numerator} in {ratio.denominator}' if is_simple else ''}  {self.remark}".strip()


@dataclass(frozen=True)
class Bars:
    title: str
    note: str
    bars: tuple[Bar, ...]


@dataclass(frozen=True)
class Chart:
    """SVG marks made by `charts`. Only pages show them; the other formats have the table beside them."""

    title: str
    width: int
    height: int
    marks: str


Item = Heading | Entry | Bars | Chart | Block


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    items: Sequence[Item]
    #: The rule set whose rules the entries cite, so that a page can explain them.
    ruleset: str | None = None


def percent(p: float) -> str:
    """A chance that never rounds to a certainty that it is not."""
    if 0 < p < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= p < 1 - 1e-12 else f"{p:.1%}"


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", " ").replace("\t", " ")
