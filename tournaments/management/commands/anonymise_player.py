from typing import Any

from django.core.management.base import CommandParser

from league.changes.writing import writing
from league.management.base import LeagueCommand
from league.roster.finding import find_league, find_player
from tournaments.identity.anonymise import anonymise


class Command(LeagueCommand):
    help = "Remove a player's name, aliases and contact details for good. No figure changes."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("league")
        parser.add_argument("player", help="a name, alias or number")

    def handle(self, *args: Any, **options: Any) -> None:
        league = find_league(options["league"])
        with writing(league) as write:
            player = anonymise(write, find_player(league, options["player"]))
        self.warn(*write.warnings)
        self.stdout.write(f"Player {player.number} is now {player}.")
