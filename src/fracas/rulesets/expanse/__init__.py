"""Space combat in The Expanse Roleplaying Game: seven steps a round, from the captain's orders to damage control."""

from fracas.engine import RuleSet
from fracas.rulesets.expanse.battle import SpaceBattle
from fracas.rulesets.expanse.scenario.fields import Scenario
from fracas.rulesets.expanse.scenario.force_format import FORCES

RULESET = RuleSet(__name__, Scenario, SpaceBattle, FORCES)
