"""Degree Skirmish: small units, action points and a d10, in a fog of war that is kept for each seat."""

from fracas.engine import RuleSet
from fracas.rulesets.degree_skirmish.battle import Skirmish
from fracas.rulesets.degree_skirmish.scenario.fields import Scenario
from fracas.rulesets.degree_skirmish.scenario.force_format import FORCES
from fracas.rulesets.degree_skirmish.views.sketch import sketch

RULESET = RuleSet(__name__, Scenario, Skirmish, FORCES, sketch)
