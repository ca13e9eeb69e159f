"""The expert player. It weighs everything in VP, with weights that self-play has fitted.

`plan.py` shares the mission out among a side. `valuation.py` says what places and hits are worth, `moves.py` finds the
best place, and `answers.py` spends the AP.
"""
