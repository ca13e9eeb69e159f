"""A commander who commits everything, fights on, keeps the Honors of War and spends no token."""

from fracas.engine import Doctrine, Position
from fracas.rulesets.fan_council.rules.aftermath import JudgePrisoners
from fracas.rulesets.fan_council.rules.boarding import ChooseShip
from fracas.rulesets.fan_council.rules.criticals import TakeTwelve
from fracas.rulesets.fan_council.rules.endings import AcceptTerms, AskTerms, FightOn
from fracas.rulesets.fan_council.rules.forces import Commit
from fracas.rulesets.fan_council.rules.interdiction import Interdict, InterdictUnusually, TargetJumpShips
from fracas.rulesets.fan_council.rules.losses import TakeLosses
from fracas.rulesets.fan_council.rules.missions import BuyBonus, StrikeAgain
from fracas.rulesets.fan_council.rules.raids import PressOn
from fracas.rulesets.fan_council.rules.reserves import CallReady, CallUnplanned
from fracas.rulesets.fan_council.rules.rounds import Attack, QuitAlliance, Scuttle
from fracas.rulesets.fan_council.rules.state import Unit
from fracas.rulesets.fan_council.rules.strikes import Scatter
from fracas.rulesets.fan_council.rules.terms import OnIntercept, OnTwelve, Prisoners, Terms
from fracas.rulesets.fan_council.rules.tokens import MakeStrike, PlanStrike, SpendToken

standard = Doctrine()
standard.always(Commit, 100)
standard.always(Attack, "attack")
standard.always(TakeTwelve, OnTwelve.FORCE_RETREAT)
standard.always(PressOn, OnIntercept.PRESS)
standard.always(Interdict, True)
standard.always(InterdictUnusually, False)
standard.always(TargetJumpShips, False)
standard.always(CallReady, 100)
standard.always(CallUnplanned, True)
standard.always(QuitAlliance, False)
standard.always(Scuttle, False)
standard.always(FightOn, "stay")
standard.always(AskTerms, Terms.STANDARD)
standard.always(AcceptTerms, False)
standard.always(JudgePrisoners, Prisoners.RANSOM)
standard.always(SpendToken, None)
standard.always(MakeStrike, False)
standard.always(Scatter, False)
standard.always(BuyBonus, 0)
standard.always(StrikeAgain, True)
standard.takes_first(TakeLosses, PlanStrike)


@standard.answers(ChooseShip)
def least_defended(p: Position, asked: ChooseShip) -> Unit:
    return min(asked.ships, key=lambda ship: p[ship.marines])
