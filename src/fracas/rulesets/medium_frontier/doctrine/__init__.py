"""The built-in player. It reads the table and its own side's orders, and weighs each choice in one currency."""

from fracas.rulesets.medium_frontier.doctrine.attacks import assault_target, evades, misses, ram_target
from fracas.rulesets.medium_frontier.doctrine.gunnery import beam
from fracas.rulesets.medium_frontier.doctrine.missiles import joins, sensible_splits, split

__all__ = ["assault_target", "beam", "evades", "joins", "misses", "ram_target", "sensible_splits", "split"]
