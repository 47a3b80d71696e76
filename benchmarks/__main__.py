"""`make bench`, or `python -m benchmarks --help`."""

import argparse
import json
import os
import re
import statistics
import sys
import time
import traceback
from functools import partial

import pytest

from benchmarks import crowd, report
from benchmarks.installs import installed, keep, kept_at
from benchmarks.measure import Bench
from tests.support.servers import ROOT

# In the order that they run in: what measures each, and the web processes of the new server that it needs.
ON_A_LEAGUE = {
    "close": (Bench.close, 0),
    "rankings": (Bench.rankings, 1),
    "first-view": (Bench.first_view, 1),
    "everyday": (Bench.everyday, 1),
    "mix": (crowd.mix, min(4, os.cpu_count())),
    "restart": (crowd.restart, 0),
    "crawl": (crowd.crawl, 1),
    # Late, as no board is stored after it, and the rows below add finals to the league.
    "rescore": (Bench.rescore, 1),
    "close-season": (Bench.close_season, 0),
    "heat-page": (Bench.heat_page, 0),
}
# These are measured while a league is built.
BUILDING = ("import", "store")
ROWS = (*BUILDING, *ON_A_LEAGUE)
AGAINST_SMALL = {"everyday", "restart", "heat-page"}
PAGE = ROOT / "docs" / "performance.md"
FAILURES = (Exception, pytest.fail.Exception)


def options():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Measure the product and its baselines.")
    sizes = "finishes in each league, in multiples of 2000"
    parser.add_argument("--sizes", nargs="+", type=int, default=[10_000, 100_000, 1_000_000], help=sizes)
    parser.add_argument("--databases", nargs="+", choices=report.DATABASES, default=list(report.DATABASES))
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--crawl", type=int, default=500, help="how many players' pages the crawl opens")
    parser.add_argument("--keep", action="store_true", help="keep the leagues in .bench/, and use those that are there")
    parser.add_argument("--write", action="store_true", help="put each figure into docs/performance.md as it comes")
    chosen = parser.parse_args()
    if any(size <= 0 or size % 2000 for size in chosen.sizes):
        parser.error("each size must be a multiple of 2000, which is one venue's finishes")
    chosen.sizes = sorted(set(chosen.sizes))
    return chosen


def against_stock(database, size):
    """The median rows a second of each. They take turns, as a virtual machine's speed drifts."""
    own, stock = [], []
    for _ in range(3):
        with installed(database) as install:
            stock.append(Bench(install).stock_import(size))
        with installed(database) as install:
            own.append(size / Bench(install).load(size)["seconds"])
    return {"own": statistics.median(own), "stock": statistics.median(stock)}


class Run:
    def __init__(self, chosen):
        self.chosen, self.started, self.failed = chosen, time.monotonic(), []
        self.figures = {database: {size: {} for size in chosen.sizes} for database in chosen.databases}

    def league(self, database, size):
        """Only the largest goes through all the rows."""
        chosen, record = self.chosen, partial(self.record, database, size)
        rows, is_middle = set(chosen.rows), size == chosen.sizes[-2:][0]
        if size != chosen.sizes[-1]:
            rows &= (AGAINST_SMALL if size == chosen.sizes[0] else set()) | ({"import"} if is_middle else set())
        if "import" in rows and is_middle:
            record("stock", partial(against_stock, database, size))
        if not rows:
            return
        kept = kept_at(database, size)
        reusing = chosen.keep and kept.exists() and rows.isdisjoint(BUILDING)
        with installed(database, kept if reusing else None) as install:
            bench = Bench(install, chosen.crawl)
            if not reusing:
                imported = bench.load(size)
                if "import" in rows:
                    record("import", lambda: imported)
                if rows == {"import"}:
                    return
            bench.prepare()
            if "store" in rows:
                record("store", bench.store)
            else:
                bench.store()
            if chosen.keep and not reusing:
                keep(install, kept)
            for row, (work, workers) in ON_A_LEAGUE.items():
                if row in rows:
                    record(row, partial(bench.measure, work, workers))

    def record(self, database, size, row, work):
        found = self.figures[database][size][row] = self.attempt(f"{row} at {size:,} on {database}", work)
        brief = re.sub(r"(\.\d{4})\d+", r"\1", json.dumps(found or "failed"))
        print(f"{time.monotonic() - self.started:5.0f} s  {database} {size:,} {row}: {brief}", file=sys.stderr)
        if self.chosen.write:
            PAGE.write_text(report.written_into(PAGE.read_text(), self.figures, self.chosen.sizes))

    def attempt(self, name, work):
        try:
            return work()
        except FAILURES:
            traceback.print_exc()
            self.failed.append(name)
            return None


def main():
    run = Run(chosen := options())
    for database in chosen.databases:
        for size in chosen.sizes:
            run.attempt(f"building {size:,} on {database}", partial(run.league, database, size))
    print(report.table(run.figures, chosen.sizes), end="")
    if run.failed:
        sys.exit(f"Failed: {'; '.join(run.failed)}.")


if __name__ == "__main__":
    try:
        main()
    except pytest.skip.Exception as absent:
        sys.exit(f"The benchmark {absent}. `--databases sqlite` runs without it.")
