"""The Fan Council campaign: order sheets in, a turn resolved, and a report for each seat out.

`world` is the state, `vetting` reads orders, `rules` resolves them, and `campaign` keeps it all in one file.
"""
