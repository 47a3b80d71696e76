from typing import Any

from django.core.management.base import CommandParser

from league.changes.writing import writing
from league.management.base import LeagueCommand
from league.roster.finding import find_league, find_venue
from tournaments.identity.venues import merge_venues


class Command(LeagueCommand):
    help = "Move everything of a duplicate venue's to another, which keeps the duplicate's name as an alias."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("league")
        parser.add_argument("keep")
        parser.add_argument("duplicate")

    def handle(self, *args: Any, **options: Any) -> None:
        league = find_league(options["league"])
        with writing(league) as write:
            kept, duplicate = find_venue(league, options["keep"]), find_venue(league, options["duplicate"])
            merge_venues(write, kept, duplicate)
        self.warn(*write.warnings)
        self.stdout.write(f"Merged {duplicate} into {kept}.")
