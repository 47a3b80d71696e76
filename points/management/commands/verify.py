from typing import Any

from django.apps import apps
from django.core.management.base import CommandParser

from league.backups.backup import missing_uploads, upload_names
from league.core.database.snapshots import one_moment
from league.core.errors import Refused
from league.core.phrases import counted
from league.management.base import LeagueCommand
from league.models import League
from league.roster.finding import find_league
from points.finals.corrections import differences
from points.finals.games.links import mislinked_games
from points.finals.pools.ledger import misposted_payouts
from points.models import FinalPeriod
from points.scores.verify import verify_scores
from points.standings.storing import misstored_boards


class Command(LeagueCommand):
    help = "Work out every score again from the facts, and report any that is stored differently. It changes nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("league", nargs="?", help="default: every league")

    def handle(self, *args: Any, **options: Any) -> None:
        with one_moment():
            leagues = [find_league(options["league"])] if options["league"] else list(League.objects.all())
            wrong = [league.slug for league in leagues if not self._verify(league)]
            if not options["league"]:
                self.warn(*missing_uploads(apps.get_models(), upload_names()))
        if wrong:
            raise Refused(
                *(f"The scores of {slug} differ from its facts. `rescore {slug}` rebuilds them." for slug in wrong)
            )
        if not leagues:
            self.stdout.write("There are no leagues yet.")

    def _verify(self, league: League) -> bool:
        verdict = verify_scores(league)
        if not verdict.differences and (wrong := misposted_payouts(league)):
            verdict.add(f"payouts on players' ledgers that differ from what the pools give: {wrong:,}")
        for text in () if verdict.differences else misstored_boards(league):
            verdict.add(text)
        if not verdict.differences and (wrong := mislinked_games(league)):
            verdict.add(f"games of finals that are linked to the wrong period or heat: {wrong:,}")
        for text in verdict.listed:
            self.stdout.write(f"{league.slug}: {text}")
        if unlisted := verdict.differences - len(verdict.listed):
            self.stdout.write(f"{league.slug}: and {unlisted:,} more differences")
        if not verdict.differences:
            self.stdout.write(f"{league.slug}: all {verdict.scores:,} scores match the facts.")
            self._verify_closed_lists(league)
        return not verdict.differences

    def _verify_closed_lists(self, league: League) -> None:
        """Only a warning: a closed list is meant to stay as it is when a result is corrected."""
        for row in league.final_periods.filter(state=FinalPeriod.State.CLOSED).defer("rules"):
            if found := differences(league, row.key, row.end):
                first = f"{found[0].name} ({found[0].text})"
                players = counted(len(found), "player")
                self.warn(f"{league.slug}: the closed list of {row} differs for {players}, starting with {first}")
