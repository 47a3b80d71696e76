from typing import Any

from django.core.management.base import CommandParser
from tqdm import tqdm

from league.management.base import LeagueCommand
from league.models import League
from league.roster.finding import find_league
from points.models import Score
from points.scores.rebuild import rebuild


class Command(LeagueCommand):
    help = "Rebuild the stored scores from the facts. The site stays up, and hosts can save meanwhile."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("league", nargs="?", help="default: every league")

    def handle(self, *args: Any, **options: Any) -> None:
        for league in [find_league(options["league"])] if options["league"] else list(League.objects.all()):
            self._rescore(league)

    def _rescore(self, league: League) -> None:
        with tqdm(desc=league.slug, unit=" events", disable=None, delay=1, leave=False) as bar:

            def progress(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            rebuild(league, install=lambda write: write.log("rescored", league), progress=progress)
        self.stdout.write(f"Rescored {league.slug}: {Score.objects.live(league).count():,} scores.")
