from typing import Any

from django.core.management.base import CommandParser

from league.changes.writing import writing
from league.core.errors import Refused
from league.core.names import fold, fold_number
from league.management.base import LeagueCommand
from league.roster.finding import find_league
from tournaments.identity.players import numbered, undo_merge
from tournaments.models import PlayerMerge


class Command(LeagueCommand):
    help = "Undo a merge of players."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("league")
        parser.add_argument("duplicate", help="the name or number of the player who was merged away")

    def handle(self, *args: Any, **options: Any) -> None:
        league, text = find_league(options["league"]), options["duplicate"]
        with writing(league) as write:
            merges = PlayerMerge.objects.filter(league=league)
            found = merges.filter(duplicate__number=fold_number(text))[:1] or merges.filter(duplicate__key=fold(text))
            if not found:
                raise Refused(f"No player “{text}” has been merged away in {league}.")
            if len(found) > 1:
                numbers = " or ".join(merge.duplicate.number for merge in found)
                raise Refused(f"{len(found)} merged players are called “{text}”. Give the number instead: {numbers}.")
            player = undo_merge(write, found[0].pk)
        self.warn(*write.warnings)
        self.stdout.write(f"{numbered(player)} is a separate player again.")
