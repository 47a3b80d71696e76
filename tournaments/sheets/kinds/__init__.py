"""A plan for each kind of sheet."""

from tournaments.sheets.kinds.adjustments import AdjustmentsPlan
from tournaments.sheets.kinds.awards import AwardsPlan
from tournaments.sheets.kinds.players import PlayersPlan
from tournaments.sheets.kinds.results import ResultsPlan
from tournaments.sheets.kinds.venues import VenuesPlan
from tournaments.sheets.plan import Plan

_PLANS: tuple[type[Plan], ...] = (ResultsPlan, PlayersPlan, VenuesPlan, AwardsPlan, AdjustmentsPlan)
KINDS = {plan.what: plan for plan in _PLANS}
