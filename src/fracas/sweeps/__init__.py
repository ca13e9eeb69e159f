"""Odds over many variants of a scenario: a grid of values, the value that makes it even, or what matters most."""
