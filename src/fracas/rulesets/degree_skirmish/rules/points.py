"""Section 7.2: action points and OPs, and which flavor pays first."""

from functools import lru_cache
from typing import NamedTuple

from fracas.rulesets.degree_skirmish.rules.terms import Flavor
from fracas.rulesets.degree_skirmish.scenario.options import Invested, Options


class Points(NamedTuple):
    """APs or OPs, by flavor. Only OPs are ever entangled."""

    vanilla: int = 0
    attack: int = 0
    defense: int = 0
    recon: int = 0
    evasion: int = 0
    movement: int = 0
    entangled: int = 0

    def fitting(self, flavor: Flavor) -> int:
        """How many can serve an action of this flavor (DS-8)."""
        flavored: int = getattr(self, flavor)
        return flavored + self.entangled + self.vanilla

    def __str__(self) -> str:
        named = self._asdict().items()
        return " + ".join(str(n) if flavor == "vanilla" else f"{n} {flavor}" for flavor, n in named if n) or "0"


@lru_cache(maxsize=1 << 12)
def spend(points: Points, flavor: Flavor, amount: int) -> Points:
    """What is left after paying: the action's own flavor goes first, then entangled points, then vanilla (DS-R2)."""
    left = points._asdict()
    for purse in flavor, Flavor.ENTANGLED, Flavor.VANILLA:
        paid = min(amount, left[purse])
        left[purse] -= paid
        amount -= paid
    return Points(**left)


def lands_next_turn(options: Options, invested: int, left: Points) -> bool:
    """An invested action that leaves no AP of any flavor takes the whole turn (DS-6, DS-R8)."""
    return invested > 0 and not any(left) and options.invested is Invested.NEXT_TURN
