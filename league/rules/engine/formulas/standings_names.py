"""What formulas over the standings may read. A name that ends in () is called, as in `finishes(3)`."""

from functools import lru_cache

from league.rules.engine.formulas.compiler import Formula, parse_formula

MEASURES = (
    "points",
    "all_points",
    "average",
    "games",
    "wins",
    "knockouts",
    "bounties",
    "cards",
    "final_chips",
    "spent",
    "prizes",
    "profit",
    "bounty_money",
    "season_prizes",
)
# The same for every player of a race.
RACE_NAMES = ("games_held", "nights_held", "average_field", "average_ranked")
ROUTE_LIMIT_NAMES = (*RACE_NAMES, "pool()")
# Nothing here depends on the order of the board in hand, so that board can be ranked by it.
RANKING_NAMES = (*MEASURES, "nights", "weeks", "cashes", "finishes()", "score()", "on()", *RACE_NAMES)
_ORDER_NAMES = ("rank", "ranked", "led()")
WHEN_NAMES = (*RANKING_NAMES, *_ORDER_NAMES, "pool()")
STACK_NAMES = (*RANKING_NAMES, *_ORDER_NAMES, "seats")
LED_PLACES = ("venue", "region", "night")


@lru_cache(maxsize=1000)
def ranking_formula(text: str) -> Formula:
    """A board's `rank_by` or one of its tiebreaks, which it keeps as text, since most are a measure's name."""
    return parse_formula(text, RANKING_NAMES)
