"""The built-in player. It is handed its seat's `Picture` and never the battle, so it cannot see through the fog."""

from fracas.rulesets.degree_skirmish.doctrine.estimates import ambush_distance, incoming_level, ops_against
from fracas.rulesets.degree_skirmish.doctrine.mind import Mind

__all__ = ["Mind", "ambush_distance", "incoming_level", "ops_against"]
