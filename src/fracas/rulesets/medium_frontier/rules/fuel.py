"""MF-R1: the fuel track, on which a tank holds fewer steps the heavier the stack is."""

from collections.abc import Sequence
from fractions import Fraction

from fracas.engine import counted, words
from fracas.rulesets.medium_frontier.rules.state import Stack


def steps_in(stack: Stack, track: Sequence[int]) -> int:
    """All its fuel in steps. The part tank goes to the nearest step: ties up, but never to a full tank."""
    sizes, full = track[stack.dry_mass - 1 :], stack.tanks
    if full >= len(sizes):
        return sum(sizes) + full - len(sizes)
    part, whole = stack.fuel.numerator % stack.fuel.denominator, stack.fuel.denominator
    nearest = (2 * part * sizes[full] + whole) // (2 * whole)
    return sum(sizes[:full]) + min(nearest, sizes[full] - 1)


def after_burning(stack: Stack, steps: int, track: Sequence[int]) -> Stack:
    left, sizes = steps_in(stack, track) - steps, track[stack.dry_mass - 1 :]
    for full, size in enumerate(sizes):
        if left < size:
            return stack._replace(fuel=Fraction(full * size + left, size))
        left -= size
    return stack._replace(fuel=Fraction(len(sizes) + left))


def in_tanks(fuel: Fraction | int) -> str:
    """`no fuel`, `1/2 of a tank`, `2 1/2 tanks`."""
    if not fuel:
        return "no fuel"
    return f"{words(fuel)} of a tank" if fuel < 1 else counted(fuel, "tank")
