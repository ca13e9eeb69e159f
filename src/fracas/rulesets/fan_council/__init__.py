"""Fan Council: one operation in one hex of a BattleTech forum campaign."""

from fracas.engine import RuleSet
from fracas.rulesets.fan_council.battle import FanCouncil
from fracas.rulesets.fan_council.scenario.fields import Scenario
from fracas.rulesets.fan_council.scenario.force_format import FORCES

RULESET = RuleSet(__name__, Scenario, FanCouncil, FORCES)
