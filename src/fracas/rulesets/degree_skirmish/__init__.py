"""Degree Skirmish: small units, action points and a d10, in a fog of war that is kept for each seat."""

from fracas.engine import RuleSet
from fracas.rulesets.degree_skirmish.scenario import Scenario
from fracas.rulesets.degree_skirmish.setup import set_up

RULESET = RuleSet(__name__, Scenario, set_up)
