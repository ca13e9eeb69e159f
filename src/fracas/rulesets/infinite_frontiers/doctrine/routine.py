"""The answers within an attack. They need no table, so the short forms use them too."""

from fracas.engine import Doctrine, Position
from fracas.rulesets.infinite_frontiers.rules.attack import SpendSuccesses
from fracas.rulesets.infinite_frontiers.rules.damage import SpreadDamage
from fracas.rulesets.infinite_frontiers.rules.state import Attributes

routine = Doctrine()
routine.takes_first(SpendSuccesses)


@routine.answers(SpreadDamage)
def spread_damage(p: Position, asked: SpreadDamage) -> Attributes:
    return asked.soaked()
