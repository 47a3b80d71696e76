from tournaments.admin import adjustments, awards, events, games, players, pool_entries, venues
from tournaments.admin.imports import pages
