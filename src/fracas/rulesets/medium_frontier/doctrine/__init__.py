"""The built-in player. It reads the table and its own side's orders, and weighs each choice in one currency."""

from fracas.rulesets.medium_frontier.doctrine.standard import expert, standard

__all__ = ["expert", "standard"]
