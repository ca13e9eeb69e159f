"""A commander who spares what it needs, spends its tokens when it is behind, and leaves a hopeless fight."""

from collections.abc import Iterable
from typing import Any

from fracas.engine import Doctrine, Position
from fracas.rulesets.fan_council.doctrine.standard import standard
from fracas.rulesets.fan_council.rules.arithmetic import QUARTERS
from fracas.rulesets.fan_council.rules.endings import FightOn, Resolve
from fracas.rulesets.fan_council.rules.forces import TYPES_IN, Force, ground_fp, kind_of
from fracas.rulesets.fan_council.rules.losses import TakeLosses
from fracas.rulesets.fan_council.rules.state import Post, Side, Strike, Unit
from fracas.rulesets.fan_council.rules.strikes import Scatter
from fracas.rulesets.fan_council.rules.terms import GROUND_TYPES, SHIPS, Quality, Token, UnitType, Use
from fracas.rulesets.fan_council.rules.tokens import PlanStrike, SpendToken

#: It retreats from an enemy so many times as strong, and wastes no token on one.
HOPELESS = 3
#: A larger force would lose more by its stragglers than scattering saves it (FC-51).
MOST_THAT_SCATTER = 40 * QUARTERS
#: The tokens that it spends, those that come back first, each with its use.
_USES = {
    Token.ORBITAL: Use.DAMAGE_2D6,
    Token.ORBITAL_LIMITED: Use.DAMAGE_2D6,
    Token.CHEMICAL: Use.DAMAGE_1D6,
    Token.NUCLEAR: Use.DAMAGE_2D6,
}
_MEAN_DAMAGE = {Use.DAMAGE_1D6: 7 * QUARTERS // 2, Use.DAMAGE_2D6: 7 * QUARTERS}

expert = Doctrine(like=standard)


def _contenders(p: Position, side: Side, enemy: Side) -> tuple[dict[Unit, int], dict[Unit, int]]:
    """The FP of its own units and of the enemy's declared ones: on the ground if that is at stake, or else in space."""
    declared = [unit for each in (side, enemy) for unit in each.units if unit.name in p[each.declared]]
    types = TYPES_IN[Force.GROUND_AND_AIR if any(unit.type in GROUND_TYPES for unit in declared) else Force.FLEET]

    def strengths(units: Iterable[Unit]) -> dict[Unit, int]:
        return {unit: p[unit.condition].present for unit in units if kind_of(unit, p[unit.condition]) in types}

    return strengths(side.units), strengths(unit for unit in enemy.units if unit in declared)


@expert.answers(TakeLosses)
def most_expendable(p: Position, asked: TakeLosses) -> Unit:
    """Only troops can hold the ground (FC-4), a ship that is damaged may be lost (FC-43), and tokens go with a unit."""

    def dearness(unit: Unit) -> tuple[bool, bool, bool, int]:
        kind = kind_of(unit, condition := p[unit.condition])
        is_precious = kind in (*SHIPS, UnitType.SPECIAL_FORCES) or any(p[unit.tokens])
        return is_precious, kind in GROUND_TYPES, kind != UnitType.MILITIA, list(Quality).index(condition.quality)

    return min(asked.units, key=dearness)


@expert.answers(FightOn)
def stay_or_retreat(p: Position, asked: FightOn) -> Resolve:
    """It counts its reserves and its ships too, and stays with militia that it would have to leave to surrender."""
    side, (own, theirs) = asked.side, _contenders(p, asked.side, asked.enemy)
    everything = sum(p[unit.condition].quarters for unit in side.units if p[unit.condition].post != Post.GONE)
    leaving = sum(amount for unit, amount in own.items() if unit.type != UnitType.MILITIA)
    is_hopeless = HOPELESS * everything <= sum(theirs.values()) and 2 * leaving > sum(own.values())
    return "retreat" if is_hopeless and "retreat" not in asked.barred else "stay"


@expert.answers(Scatter)
def scatters(p: Position, asked: Scatter) -> bool:
    return ground_fp(p, asked.side) <= MOST_THAT_SCATTER


def _next_strike(p: Position, asked: PlanStrike[Any]) -> Strike | None:
    """On the enemy's largest unit, until the strikes that it has chosen should put it ahead."""
    own, theirs = _contenders(p, asked.side, asked.enemy)
    for strike in asked.chosen:
        if strike.target in theirs:
            theirs[strike.target] = max(0, theirs[strike.target] - _MEAN_DAMAGE.get(strike.use, 0))
    if not sum(own.values()) <= sum(theirs.values()) < HOPELESS * sum(own.values()):
        return None
    target = max(theirs, key=theirs.__getitem__)
    held = ((unit, token) for token in _USES for unit in asked.side.units if token in asked.tokens_of(unit))
    return next((Strike(unit, token, _USES[token], target) for unit, token in held), None)


@expert.answers(SpendToken)
def striker(p: Position, asked: SpendToken) -> Unit | None:
    return strike.by if (strike := _next_strike(p, asked)) else None


@expert.answers(PlanStrike)
def part_of_the_strike(p: Position, asked: PlanStrike[Any]) -> object:
    options = asked.options(p)
    return next((part for part in _next_strike(p, asked) or () if part in options), options[0])
