from typing import Any

from django.core.management.base import CommandParser

from league.changes.writing import writing
from league.management.base import LeagueCommand
from league.roster.finding import find_league, find_player
from tournaments.identity.players import merge_players, numbered


class Command(LeagueCommand):
    help = "Move everything of a duplicate player's to another, who keeps the duplicate's name and number as aliases."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("league")
        parser.add_argument("keep", help="a name, alias or number")
        parser.add_argument("duplicate")

    def handle(self, *args: Any, **options: Any) -> None:
        league = find_league(options["league"])
        with writing(league) as write:
            merge = merge_players(
                write, find_player(league, options["keep"]), find_player(league, options["duplicate"])
            )
        self.warn(*write.warnings)
        self.stdout.write(f"Merged {numbered(merge.duplicate)} into {numbered(merge.kept)}.")
