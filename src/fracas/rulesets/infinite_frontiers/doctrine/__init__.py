"""The built-in player. It weighs everything in hit points, and sees only what is on the table.

`standard.py` joins its answers. `survey.py` and `appraisal.py` rank places, and the rules measure the best.
"""
