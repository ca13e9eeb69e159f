"""The file: its fields, what is illegal, imports, and the set-up of a battle."""
