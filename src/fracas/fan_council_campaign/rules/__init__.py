"""Resolving a turn. `sequence` puts the steps in order, and `turn` is the table at which they roll, tell and ask."""
