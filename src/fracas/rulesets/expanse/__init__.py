"""Space combat in The Expanse Roleplaying Game: seven steps a round, from the captain's orders to damage control."""

from fracas.engine import RuleSet
from fracas.rulesets.expanse.scenario import Scenario
from fracas.rulesets.expanse.setup import set_up

RULESET = RuleSet(__name__, Scenario, set_up)
