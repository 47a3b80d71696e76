import csv
import io
import shutil
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from league.core.database.snapshots import one_moment
from league.core.downloads import FORMATS, csv_rows
from league.core.errors import Refused
from league.management.base import LeagueCommand
from league.roster.finding import find_league
from points.exports import EVERYTHING, TABLES, ExportSelection
from points.management.ranges import add_range_arguments, board_query


class Command(LeagueCommand):
    help = "Export a table as CSV or xlsx, or a whole league, rules included, as a zip archive."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("league")
        parser.add_argument("what", choices=[*TABLES, EVERYTHING])
        parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: print CSV")
        parser.add_argument("--format", choices=FORMATS, help="default: by the file's ending, else csv")
        parser.add_argument("--board", default="", help="for standings; default: the rules' default_board")
        parser.add_argument("--venue")
        add_range_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        league, output, what = find_league(options["league"]), options["output"], options["what"]
        ending = output.suffix.lower().removeprefix(".") if output else ""
        format = options["format"] or (ending if ending in FORMATS else "csv")
        asked = board_query(options)
        export = ExportSelection(league, what, format, asked.dates(league), asked.one_venue(league), options["board"])
        kind = export.ending
        if output is None and kind == "csv":
            text = io.StringIO()
            with one_moment():
                csv.writer(text, lineterminator="\n").writerows(csv_rows(*export.table(), rounded=export.rounded))
            self.stdout.write(text.getvalue(), ending="")
        elif output is None or (ending in (*FORMATS, "zip", "xls", "ods") and ending != kind):
            raise Refused(f"This export is a .{kind} file. Name one, as in --output {league.slug}-{what}.{kind}.")
        else:
            self._save(export, output)

    def _save(self, export: ExportSelection, output: Path) -> None:
        # Finished elsewhere first, so that a refusal leaves an earlier export as it was.
        try:
            with export.temporary_file() as draft, output.open("wb") as file:
                shutil.copyfileobj(draft, file)
        except OSError as error:
            raise Refused(f"{output}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {output}.")
