"""The expert player. It weighs everything in VP, with weights that self-play has fitted.

`plan.py` shares the mission out among a side, and `danger.py` foresees enemy fire. `valuation.py` says what units, hits
and places are worth. `moves.py` finds places, `choices.py` spends AP at them, and `answers.py` joins it all.
"""
