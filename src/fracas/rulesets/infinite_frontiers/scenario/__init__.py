"""The file: its fields, what is illegal, rosters, and the set-up of a battle."""
