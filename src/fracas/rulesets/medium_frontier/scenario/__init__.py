"""The file: its fields, card sheets, what is illegal, and the set-up of a turn."""
