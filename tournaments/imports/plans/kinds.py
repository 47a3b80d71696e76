"""A plan for each kind of sheet."""

from tournaments.imports.plans.adjustments import AdjustmentsPlan
from tournaments.imports.plans.awards import AwardsPlan
from tournaments.imports.plans.base import Plan
from tournaments.imports.plans.players import PlayersPlan
from tournaments.imports.plans.pool_entries import PoolEntriesPlan
from tournaments.imports.plans.results import ResultsPlan
from tournaments.imports.plans.venues import VenuesPlan

_PLANS: tuple[type[Plan], ...] = (ResultsPlan, PlayersPlan, VenuesPlan, AwardsPlan, AdjustmentsPlan, PoolEntriesPlan)
KINDS = {plan.what: plan for plan in _PLANS}
