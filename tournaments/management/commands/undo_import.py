from typing import Any

from django.core.management.base import CommandParser

from league.core.errors import Refused
from league.management.base import LeagueCommand
from league.roster.finding import find_league
from tournaments.imports.apply.undoing import undo_import
from tournaments.models import Import


class Command(LeagueCommand):
    help = "Take back a whole import."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("league")
        parser.add_argument("number", type=int, help="As the import printed it.")

    def handle(self, *args: Any, **options: Any) -> None:
        league = find_league(options["league"])
        record = Import.objects.filter(league=league, pk=options["number"]).first()
        if record is None:
            raise Refused(f"There is no import {options['number']} in {league}.")
        self.warn(*undo_import(record))
        self.stdout.write(f"Undid import {record.pk}: {record}.")
