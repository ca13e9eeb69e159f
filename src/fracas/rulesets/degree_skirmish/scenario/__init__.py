"""The file: its fields, what is illegal, orders, and the set-up of a battle."""
