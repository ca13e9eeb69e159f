"""Medium Frontier combat: one player's turn of rams, beams and ground attacks at a High Frontier site."""

from fracas.engine import RuleSet
from fracas.rulesets.medium_frontier.scenario import Scenario
from fracas.rulesets.medium_frontier.setup import set_up

RULESET = RuleSet(__name__, Scenario, set_up)
