from typing import Any

from django.core.management.base import CommandParser

from league.access.api_keys import create_api_key
from league.changes.writing import writing
from league.management.base import LeagueCommand
from league.roster.finding import find_league, find_venue


class Command(LeagueCommand):
    help = "Make a key for the API and print it. It is not shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("league")
        parser.add_argument("name", help="what the key is for")
        parser.add_argument("--write", action="store_true", help="let it post results")
        parser.add_argument("--venue", help="let it post only this venue's results")

    def handle(self, *args: Any, **options: Any) -> None:
        league = find_league(options["league"])
        with writing(league) as write:
            venue = None if options["venue"] is None else find_venue(league, options["venue"])
            key = create_api_key(write, options["name"], options["write"], venue)
        self.stdout.write(key)
