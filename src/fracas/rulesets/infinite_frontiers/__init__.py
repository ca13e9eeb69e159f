"""Infinite Frontiers: a miniatures skirmish on a measured table, or one attack or morale check with no table."""

from fracas.engine import RuleSet
from fracas.rulesets.infinite_frontiers.battle import set_up
from fracas.rulesets.infinite_frontiers.scenario.fields import Scenario
from fracas.rulesets.infinite_frontiers.scenario.force_format import FORCES
from fracas.rulesets.infinite_frontiers.views.sketch import sketch

RULESET = RuleSet(__name__, Scenario, set_up, FORCES, sketch)
