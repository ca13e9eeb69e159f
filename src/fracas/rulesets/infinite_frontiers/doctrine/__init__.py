"""The built-in players, which see only what is on the table. The standard one weighs everything in hit points.

`standard.py` joins its answers. `survey.py` and `appraisal.py` rank places, and the rules measure the best.
`expert/` builds on the same survey, places and threats.
"""
