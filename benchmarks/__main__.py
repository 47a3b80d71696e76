"""`make bench`, or `python -m benchmarks --help`."""

import argparse
import json
import re
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from benchmarks import report
from benchmarks.leagues import Size, write_sheet
from benchmarks.measure import Bench
from tests.support.servers import ROOT, new_install, postgres_server

ROWS = ("import", "rankings", "first-view", "everyday", "rescore", "close")
PAGE = ROOT / "docs" / "performance.md"


def options():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Measure the product and its baselines.")
    sizes = "finishes in each league, in multiples of 2000"
    parser.add_argument("--sizes", nargs="+", type=int, default=[10_000, 100_000, 1_000_000], help=sizes)
    parser.add_argument("--databases", nargs="+", choices=report.DATABASES, default=list(report.DATABASES))
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--write", action="store_true", help="put the table into docs/performance.md")
    chosen = parser.parse_args()
    if any(size <= 0 or size % 2000 for size in chosen.sizes):
        parser.error("each size must be a multiple of 2000, which is one venue's finishes")
    chosen.sizes = sorted(set(chosen.sizes))
    return chosen


@contextmanager
def empty_league(database):
    with ExitStack() as stack:
        url = stack.enter_context(postgres_server(durable=True)).url if database == "postgresql" else ""
        yield Bench(stack.enter_context(new_install(url, DJANGO_SETTINGS_MODULE="benchmarks.settings")))


def measure(database, size, sheet, chosen):
    """Each row's name and figures. Only the largest league goes through them all."""
    rows = set(chosen.rows) if size == chosen.sizes[-1] else set(chosen.rows) & {"import", "everyday"}
    if "import" in rows and size == chosen.sizes[-2:][0]:
        with empty_league(database) as bench:
            yield "stock", bench.step("stock_import", sheet)
    if not rows:
        return
    with empty_league(database) as bench:
        yield "import", bench.load(sheet)
        if rows == {"import"}:
            return
        bench.prepare()
        if "close" in rows:
            yield "close", bench.step("close_month")
        with bench.serving():
            for row in ("rankings", "first-view", "everyday", "rescore"):
                if row in rows:
                    yield row, getattr(bench, row.replace("-", "_"))()


def main():
    chosen, started = options(), time.monotonic()
    figures = {database: {size: {} for size in chosen.sizes} for database in chosen.databases}
    with tempfile.TemporaryDirectory(prefix="chipleader-bench-") as folder:
        for size in chosen.sizes:
            write_sheet(Path(folder, f"{size}.csv"), Size(size))
        for database, by_size in figures.items():
            for size, rows in by_size.items():
                for row, found in measure(database, size, Path(folder, f"{size}.csv"), chosen):
                    rows[row] = found
                    brief = re.sub(r"(\.\d{4})\d+", r"\1", json.dumps(found))
                    print(f"{time.monotonic() - started:5.0f} s  {database} {size:,} {row}: {brief}", file=sys.stderr)
    table = report.table(figures, chosen.sizes)
    print(table, end="")
    if chosen.write:
        marked = r"(?<=<!-- figures -->\n).*(?=<!-- end of figures -->)"
        PAGE.write_text(re.sub(marked, lambda _: table, PAGE.read_text(), flags=re.S))


if __name__ == "__main__":
    try:
        main()
    except pytest.skip.Exception as absent:
        sys.exit(f"The benchmark {absent}. `--databases sqlite` runs without it.")
