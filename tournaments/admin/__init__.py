from tournaments.admin import adjustments, awards, events, games, players, venues
from tournaments.admin.imports import pages
