"""The fight as a race between two sides to spend their attacks. The expert counts what it gains in APs."""

from collections.abc import Iterable
from math import sqrt

from fracas.rulesets.degree_skirmish.doctrine.estimates import expected, threat_level, toughness
from fracas.rulesets.degree_skirmish.doctrine.tactics import Situation
from fracas.rulesets.degree_skirmish.rules.state import Weapon
from fracas.rulesets.degree_skirmish.rules.terms import ACTIVE, MOST_MOD, Flavor

#: Even an attack with no chance does about this much, once APs are invested in it.
_SCRATCH = 0.08
#: No fight is planned for more attacks than this by each unit.
_LONGEST = 12


def harm(level: int, useful: int) -> float:
    return max(_SCRATCH, expected(level, useful))


def firepower(weapons: Iterable[Weapon], distance: int = 0) -> float:
    """The damage of the best attack that reaches so far, once aim has been taken."""
    reaching = [each for each in weapons if distance <= each.span]
    return max([expected(each.degree + MOST_MOD) * sqrt(1 + (each.extra_victims or 0)) for each in reaching], default=0)


class Race:
    """How it looks to a unit that has a shot."""

    def __init__(self, now: Situation) -> None:
        self.now, self.cover, self.points = now, now.me.cover(), now.me.body.points
        self._side = now.me.friends()
        self.friends = [friend for friend in self._side if friend.status is ACTIVE and friend.spot]
        #: The level of each enemy's attack on it before cover. One that has yet to take aim is expected to.
        self.threats = [
            level + (enemy.footing.offense < MOST_MOD)
            for enemy in now.enemies
            if (level := threat_level(now.me, enemy)) is not None
        ]

    def _taken(self, more_cover: int = 0) -> float:
        """The damage of one attack by each enemy."""
        return sum([harm(level + self.cover - more_cover, self.points) for level in self.threats])

    def by_aiming(self, level: int, useful: int) -> float:
        """The attacks that a position saves it, before one side or the other is beaten."""
        dealt = harm(max(level, 0) + 1, useful)
        unseen = max(0, len(self._side) - self.now.me.enemies_met())
        to_win = (sum(map(toughness, self.now.enemies)) + unseen * useful) / len(self.friends) / dealt
        to_lose = sum([friend.body.points for friend in self.friends]) / (self._taken() + _SCRATCH)
        return min(to_win, to_lose, _LONGEST) * (dealt / harm(level, useful) - 1)

    def by_digging_in(self) -> float:
        """The further attacks that the enemy would need to bring it down, for each position left to take."""
        if not self.threats:
            return 0
        room, to_absorb = MOST_MOD - self.now.me.footing.defense, self.points * len(self.threats)
        needed = min(_LONGEST, to_absorb / self._taken())
        return needed * (self._taken() / self._taken(room) - 1) / room

    def by_defending(self) -> float:
        """The attacks that defensive points would cancel, if it is the one to be attacked."""
        if not self.threats:
            return 0
        parried = min(expected(self.now.me.skill_level(Flavor.DEFENSE)), self._taken())
        return parried * len(self.threats) / self._taken() / sqrt(len(self.friends))
