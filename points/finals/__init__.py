"""Finals: who has a seat, closing periods, and the night itself.

To read: `lists` (a period's list, and one player's chances), `history` (past finals), `door` (the door list),
`series` (which finals and periods there are, and which are due) and `corrections` (closed lists that have drifted).
To write: `closing`, `overrides`, `corrections` and `door`.
"""
