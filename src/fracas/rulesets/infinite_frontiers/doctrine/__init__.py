"""The built-in player. It weighs everything in hit points, and sees only what is on the table."""

from fracas.rulesets.infinite_frontiers.doctrine.manoeuvre import charge, promising_moves
from fracas.rulesets.infinite_frontiers.doctrine.shooting import best_volley
from fracas.rulesets.infinite_frontiers.doctrine.spending import bonus_receiver, next_order, reaction

__all__ = ["best_volley", "bonus_receiver", "charge", "next_order", "promising_moves", "reaction"]
