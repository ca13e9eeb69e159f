"""FP are whole quarters, and a share of them is rounded once (FC-R1)."""

from fractions import Fraction
from typing import NamedTuple

QUARTERS = 4


def quarters(points: Fraction) -> int:
    return int(points * QUARTERS)


def fp(amount: int) -> float:
    """Quarters as they are shown. A float holds them exactly."""
    return amount / QUARTERS


def exact_fp(amount: int) -> Fraction:
    return Fraction(amount, QUARTERS)


def plain(number: Fraction | int) -> int | float:
    """As facts, JSON and TOML write it. Quarters and hundredths read back exactly."""
    return number.numerator if number.denominator == 1 else float(number)


def nearest(numerator: int, denominator: int, halves: str) -> int:
    return (2 * numerator + denominator - (halves == "down")) // (2 * denominator)


def decimal(number: Fraction | int, over: int = 1) -> str:
    """To four places, with `...` if it goes on."""
    whole, rest = divmod(abs(number.numerator) * 10_000, number.denominator * over)
    text = f"{(-whole if number.numerator < 0 else whole) / 10_000:.4f}"
    return f"{text}..." if rest else text.rstrip("0").rstrip(".")


class Share(NamedTuple):
    """A percentage of some FP, which prints as its own working."""

    whole: int
    percent: int | Fraction
    quarters: int

    def __str__(self) -> str:
        exact = Fraction(self.whole * self.percent, 100)
        return f"{decimal(self.whole, QUARTERS)} x {decimal(self.percent)}% = {_rounded(exact, self.quarters)}"


class Scaled(NamedTuple):
    """Some FP times a ratio of multipliers, which prints as its own working."""

    whole: int
    times: Fraction
    over: Fraction
    quarters: int

    def __str__(self) -> str:
        times = "" if self.times == 1 else f" x {decimal(self.times)}"
        result = _rounded(self.whole * self.times / self.over, self.quarters)
        return f"{decimal(self.whole, QUARTERS)}{times} / {decimal(self.over)} = {result}"


def _rounded(exact: Fraction, result: int) -> str:
    return decimal(exact, QUARTERS) + ("" if exact == result else f", rounds to {decimal(result, QUARTERS)}")


def share(whole: int, percent: int | Fraction, halves: str) -> Share:
    return Share(whole, percent, nearest(whole * percent.numerator, 100 * percent.denominator, halves))


def scaled(whole: int, times: Fraction, over: Fraction, halves: str) -> Scaled:
    result = nearest(whole * times.numerator * over.denominator, times.denominator * over.numerator, halves)
    return Scaled(whole, times, over, result)
