from collections.abc import Iterator
from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction

from league.core.errors import Refused
from league.core.tabular import Cell
from league.management.base import LeagueCommand, iso_date
from league.models import League
from league.rules.files import RulesFile, read_source
from points.rule_changes.applying import change_rules, create_league, has_results
from points.rule_changes.impact import Impact, Move, impact
from points.rule_changes.warnings import rule_warnings


class Command(LeagueCommand):
    help = "Load a preset or a rules file, creating the league if it is new."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("league")
        parser.add_argument("source", metavar="PRESET_OR_FILE")
        when = parser.add_mutually_exclusive_group()
        when.add_argument("--from", dest="start", type=iso_date, metavar="DATE", help="earlier games keep their rules")
        when.add_argument("--rescore", action="store_true", help="apply the rules to the league's whole history")
        parser.add_argument("--dry-run", action="store_true", help="show what would change, and store nothing")

    def handle(self, *args: Any, **options: Any) -> None:
        file, slug, start = read_source(options["source"]), options["league"], options["start"]
        league = League.objects.filter(slug=slug).first()
        if league is None:
            with transaction.atomic():
                self._warn(create_league(slug, file), file)
                transaction.set_rollback(options["dry_run"])
            self.stdout.write(f"{'Would create' if options['dry_run'] else 'Created'} the league {slug}.")
        elif has_results(league) and not (start or options["rescore"]):
            raise Refused(
                f"{league} has results, so choose: --rescore applies these rules to its whole history, "
                "and --from DATE leaves earlier games as they are."
            )
        elif options["dry_run"]:
            self._warn(league, file)
            self._show(impact(league, file, start))
        else:
            change_rules(league, file, start)
            self._warn(league, file)
            when = "to start on" if start and start > league.today() else "in force from"
            self.stdout.write(f"Loaded the rules of {league}, {when} {start or 'the start'}.")

    def _warn(self, league: League, file: RulesFile) -> None:
        for warning in rule_warnings(league, file.rules):
            self.stderr.write(f"warning: {warning}")

    def _show(self, change: Impact) -> None:
        measure = change.board.measure

        def figures(move: Move) -> Iterator[Cell]:
            for row, score in zip((move.before, move.after), move.scores(change.board), strict=True):
                yield from (row and row.rank, score)

        if change.moves:
            rows = ((move.name, *figures(move)) for move in change.moves)
            self.print_table(("player", "rank", measure, "new rank", f"new {measure}"), rows, "table")
        self.stdout.write(
            f"Dry run: {len(change.moves)} would change and {change.unmoved} would not. Nothing was stored."
        )
