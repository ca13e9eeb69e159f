"""Odds from where a game stands, and what to do there.

`advisor` finds the decision (`decisions`) and the seat's `situation`. It has each answer scored for a goal (`goals`),
by `best_play` if the fight is small and otherwise by a `search` of many `playouts`, and writes a `report`.
"""
