"""The Fan Council campaign: order sheets in, a turn resolved, and a report for each seat out.

`campaign.Campaign` is the way in. Each folder uses only those after it: `commands`, `storage` and `views`, `rules`,
`orders`, `world`.
"""
