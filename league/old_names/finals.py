"""Properties of a final's list that no page uses any more."""

from league.rules.engine.rules import MONEY_MEASURES
from points.finals.lists import Qualifiers


def _uses_money(listing: Qualifiers) -> bool:
    ranked = {listing.rules.boards[route.board].rank_by for route in listing.final.routes}
    return bool(MONEY_MEASURES & {*ranked, *listing.final.stack.names})


uses_money = property(_uses_money)
