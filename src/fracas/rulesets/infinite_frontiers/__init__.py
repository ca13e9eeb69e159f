"""Infinite Frontiers: a miniatures skirmish on a measured table, or one attack or morale check with no table."""

from fracas.engine import RuleSet
from fracas.rulesets.infinite_frontiers.scenario import Scenario
from fracas.rulesets.infinite_frontiers.setup import set_up

RULESET = RuleSet(__name__, Scenario, set_up)
