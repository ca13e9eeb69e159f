"""The built-in player. It reads the table and its own side's orders, and weighs each choice in one currency."""
