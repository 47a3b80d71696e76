from tournaments.admin import (
    adjustments,
    awards,
    corrections,
    events,
    games,
    hosts,
    news,
    players,
    pool_entries,
    rates,
    sign_ups,
    statements,
    venues,
)
from tournaments.admin.imports import pages
