"""The file's fields, what is illegal in it, MegaMek's logs, and setting an operation up."""
