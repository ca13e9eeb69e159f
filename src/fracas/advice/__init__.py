"""Odds from where a game stands, and what to do there."""
