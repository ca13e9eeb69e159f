"""What each bought bonus is worth to a mission (FC-53)."""

from fracas.engine import OddsOf, Sheet
from fracas.rulesets.fan_council.rules.arithmetic import decimal
from fracas.rulesets.fan_council.rules.missions import MOST_BONUS, cost_of
from fracas.rulesets.fan_council.rules.state import Operation
from fracas.rulesets.fan_council.rules.tables import INTELLIGENCE
from fracas.rulesets.fan_council.rules.terms import Team

_LOST = (Team.SURROUNDED, Team.CAPTURED, Team.DESTROYED)


def bonus_table(op: Operation, odds_of: OddsOf) -> Sheet:
    (mission,) = op.missions
    has_team = mission.order not in INTELLIGENCE
    rows = []
    for bonus in range(MOST_BONUS + 1):
        odds, cost = odds_of({"operation.bonus": bonus}, ("success", "team")), cost_of(mission.order, bonus)
        success, lost = odds["success"].get(True, 0.0), sum(odds["team"].get(state, 0.0) for state in _LOST)
        price = f"{float(cost) / success:.2f}" if success else "never"
        rows.append((f"+{bonus}", decimal(cost), f"{success:.1%}", price, f"{lost:.1%}" if has_team else "no team"))
    return Sheet("What a bonus buys", ("Bonus", "Cost in RP", "Success", "RP per success", "Team lost"), tuple(rows))
