"""`make bench`, or `python -m benchmarks --help`."""

import argparse
import json
import os
import re
import sys
import tempfile
import time
import traceback
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import pytest

from benchmarks import crowd, report
from benchmarks.leagues import Size, write_sheet
from benchmarks.measure import Bench
from tests.support.servers import ROOT, new_install, postgres_server

ROWS = ("import", "close", "rankings", "first-view", "everyday", "mix", "restart", "crawl", "rescore")
# These are compared with the smallest league.
AGAINST_SMALL = {"everyday", "restart"}
SAVED = ROOT / ".bench"
PAGE = ROOT / "docs" / "performance.md"


def options():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Measure the product and its baselines.")
    sizes = "finishes in each league, in multiples of 2000"
    parser.add_argument("--sizes", nargs="+", type=int, default=[10_000, 100_000, 1_000_000], help=sizes)
    parser.add_argument("--databases", nargs="+", choices=report.DATABASES, default=list(report.DATABASES))
    parser.add_argument("--rows", nargs="*", choices=ROWS, default=ROWS, help="with none, only show the saved figures")
    parser.add_argument("--crawl", type=int, default=1000, help="how many players' pages the crawl opens")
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
        environment = {"DJANGO_SETTINGS_MODULE": "benchmarks.settings", "CHIPLEADER_DAILY_BACKUP": "0"}
        yield Bench(stack.enter_context(new_install(url, **environment)))


def measure(database, size, sheet, chosen):
    """Each row's name, and the function that measures it. Only the largest league goes through them all."""
    rows, is_middle = set(chosen.rows), size == chosen.sizes[-2:][0]
    if size != chosen.sizes[-1]:
        rows &= (AGAINST_SMALL if size == chosen.sizes[0] else set()) | ({"import"} if is_middle else set())
    if "import" in rows and is_middle:
        with empty_league(database) as bench:
            yield "stock", partial(bench.step, "stock_import", sheet)
    if not rows:
        return
    with empty_league(database) as bench:
        loaded = bench.load(sheet)
        yield "import", lambda: loaded
        if rows == {"import"}:
            return
        bench.prepare()
        if "close" in rows:
            yield "close", partial(bench.step, "close_month")
        yield "store", partial(bench.step, "store")

        def on_a_new_server(workers, works):
            if rows & works.keys():
                with bench.serving(workers):
                    yield from ((row, work) for row, work in works.items() if row in rows)

        alone = {"rankings": bench.rankings, "first-view": bench.first_view, "everyday": bench.everyday}
        yield from on_a_new_server(1, alone)
        yield from on_a_new_server(min(4, os.cpu_count()), {"mix": partial(crowd.mix, bench)})
        if "restart" in rows:
            yield "restart", partial(crowd.restart, bench)
        yield from on_a_new_server(1, {"crawl": partial(crowd.crawl, bench, chosen.crawl), "rescore": bench.rescore})


def saved(database):
    """By size, then row."""
    path = SAVED / f"{database}.json"
    return {int(size): rows for size, rows in json.loads(path.read_text()).items()} if path.exists() else {}


def run(database, folder, chosen, started):
    """Measure, saving each row as it comes in place of the last run's. Returns the names of those that failed."""
    figures, failed = {} if set(chosen.rows) == set(ROWS) else saved(database), []
    for size in chosen.sizes:
        for row, work in measure(database, size, Path(folder, f"{size}.csv"), chosen):
            rows = figures.setdefault(size, {})
            try:
                rows[row] = work()
            except Exception:
                traceback.print_exc()
                rows.pop(row, None)
                failed.append(f"{row} at {size:,} on {database}")
            (SAVED / f"{database}.json").write_text(json.dumps(figures))
            brief = re.sub(r"(\.\d{4})\d+", r"\1", json.dumps(rows.get(row, "failed")))
            print(f"{time.monotonic() - started:5.0f} s  {database} {size:,} {row}: {brief}", file=sys.stderr)
    return failed


def main():
    chosen, started, failed = options(), time.monotonic(), []
    SAVED.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="chipleader-bench-") as folder:
        for size in chosen.sizes if chosen.rows else ():
            write_sheet(Path(folder, f"{size}.csv"), Size(size))
        for database in chosen.databases if chosen.rows else ():
            try:
                failed += run(database, folder, chosen, started)
            except Exception:
                traceback.print_exc()
                failed.append(f"the rest of {database}")
    table = report.table({database: saved(database) for database in report.DATABASES if saved(database)}, chosen.sizes)
    print(table, end="")
    if chosen.write:
        marked = r"(?<=<!-- figures -->\n).*(?=<!-- end of figures -->)"
        PAGE.write_text(re.sub(marked, lambda _: table, PAGE.read_text(), flags=re.S))
    if failed:
        sys.exit(f"Failed: {'; '.join(failed)}.")


if __name__ == "__main__":
    try:
        main()
    except pytest.skip.Exception as absent:
        sys.exit(f"The benchmark {absent}. `--databases sqlite` runs without it.")
