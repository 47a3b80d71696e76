import os
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from league.backups.automatic import BY_HAND, backups_folder, dated_name
from league.backups.backup import back_up
from league.core.errors import Refused
from league.management.base import LeagueCommand
from league.roster.finding import find_league


class Command(LeagueCommand):
    help = "Write the whole install, uploads and change log included, to one file. The site can stay up."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", nargs="?", help="a file, or a folder for a dated one; default: the backups folder")
        parser.add_argument("--replace", action="store_true", help="overwrite the file if it exists")
        parser.add_argument("--league", help="only this league, and the logins that it names")

    def handle(self, *args: Any, **options: Any) -> None:
        league = None if options["league"] is None else find_league(options["league"])
        given = str(options["path"] or "")
        path = Path(given) if given else backups_folder()
        # Not made here: a backup disk that isn't mounted must be noticed.
        if (not given or given.endswith(("/", os.sep))) and not path.is_dir():
            raise Refused(f"There is no folder {given or path}. Make it first.")
        if path.is_dir():
            path /= dated_name(f"league-{league.slug}" if league else BY_HAND)
        if path.exists() and not path.is_file():
            raise Refused(f"{path} is not an ordinary file.")
        if path.exists() and not options["replace"]:
            raise Refused(f"{path} already exists. Choose another name, or add --replace.")
        manifest, warnings = back_up(path, league)
        self.warn(*warnings)
        self.stdout.write(f"Backed up {manifest.contents} to {path}")
