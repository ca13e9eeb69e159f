"""The turn, one module for each section of the rulebook. `sequence` puts them in order."""
