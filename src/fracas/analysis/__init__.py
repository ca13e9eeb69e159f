"""Odds, from the very rules that referee. docs/architecture.md explains the method."""
