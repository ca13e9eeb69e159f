"""The pieces and their parts, the sequence of play, and a module for each heading of the rulebook."""
