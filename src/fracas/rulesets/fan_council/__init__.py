"""Fan Council: one operation in one hex of a BattleTech forum campaign."""

from fracas.engine import RuleSet
from fracas.rulesets.fan_council.force_format import FORCES
from fracas.rulesets.fan_council.scenario import Scenario
from fracas.rulesets.fan_council.setup import set_up

RULESET = RuleSet(__name__, Scenario, set_up, FORCES)
