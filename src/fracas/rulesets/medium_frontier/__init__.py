"""Medium Frontier combat: one player's turn of rams, beams and ground attacks at a High Frontier site."""

from fracas.engine import RuleSet
from fracas.rulesets.medium_frontier.battle import MediumFrontier
from fracas.rulesets.medium_frontier.scenario.fields import Scenario
from fracas.rulesets.medium_frontier.scenario.force_format import FORCES

RULESET = RuleSet(__name__, Scenario, MediumFrontier, FORCES)
