"""The built-in player. It goes by a unit's `Prospects` and never the battle, so it cannot see through the fog."""
