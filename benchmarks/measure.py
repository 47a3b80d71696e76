"""One league on one database, measured from outside: commands as processes, and pages over HTTP."""

import itertools
import json
import os
import statistics
import sys
import time
from contextlib import contextmanager, nullcontext

from benchmarks.leagues import BEST_BOARD, FIRST_DAY, NEW_RULES, RULES, SLUG, TODAY, Size, write_sheet
from tests.support.visitor import Visitor, game_form

RANKINGS = f"/{SLUG}/rankings/"
_SECONDS_OF_REQUESTS = 2
_SAVES = 9
_LONGEST_COMMAND = 3600


def timed(action, *arguments):
    started = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - started


def median_time(action, each):
    return statistics.median(timed(action, one) for one in each)


class Bench:
    def __init__(self, install, crawled=0):
        self.install, self.crawled = install, crawled
        self.labels = itertools.count(2)
        self.known = None

    def step(self, *words):
        code = f"from benchmarks.steps import run; run(*{[*map(str, words)]!r})"
        return json.loads(self.install.manage("shell", "--no-imports", "-c", code).stdout)

    def command(self, *words, meanwhile=lambda: time.sleep(0.01)):
        """The seconds and peak megabytes of a whole command, its start-up included."""
        started = time.perf_counter()
        process = self.install.process("manage.py", *words).launch()
        try:
            while not (ended := os.wait4(process.popen.pid, os.WNOHANG))[0]:
                assert time.perf_counter() - started < _LONGEST_COMMAND, f"{words} did not end"
                meanwhile()
            seconds = time.perf_counter() - started
        finally:
            process.kill()
        assert ended[1] == 0, process.output
        return {"seconds": seconds, "megabytes": ended[2].ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)}

    def load(self, size):
        return self.command("import_results", SLUG, self._new_league(size))

    def stock_import(self, size):
        return self.step("stock_import", self._new_league(size))

    def _new_league(self, size):
        """It has rules and no results. Returns the sheet of those."""
        self.install.manage("load_rules", SLUG, self._file("rules.toml", RULES))
        write_sheet(sheet := self.install.home / "results.csv", Size(size))
        return sheet

    def prepare(self):
        self.known = self.step("prepare")

    def store(self):
        return self.step("store")

    def close(self):
        return self.step("close_month")

    def measure(self, work, workers):
        with self.serving(workers) if workers else nullcontext():
            return work(self)

    @contextmanager
    def serving(self, workers=1):
        """With one web process, every request meets the same caches."""
        with (
            self.install.serve("--workers", workers) as self.web,
            Visitor(self.web.url) as self.reader,
            Visitor(self.web.url) as self.host,
        ):
            self.host.log_in(*self.known["login"])
            yield

    def save_game(self, winner=()):
        """A game of 30 today, typed by name into the admin's screen."""
        label, names = next(self.labels), [name for _, name in self.known["players"] if name not in winner]
        field = [*winner, *itertools.islice(itertools.cycle(names), label * 7, label * 7 + 30 - len(winner))]
        assert self.host.save_game(game_form(self.known["venue"], TODAY, label, field))

    def rankings(self):
        def per_second(path):
            assert self.reader.get(path).rows()
            count, started = 0, time.perf_counter()
            while (seconds := time.perf_counter() - started) < _SECONDS_OF_REQUESTS:
                self.reader.get(path)
                count += 1
            return count / seconds

        return {"product": per_second(RANKINGS), "baseline": per_second("/baseline/")}

    def first_view(self):
        """Each page is the first to be read after a result of its own, and must show that result."""
        paths = {"points": RANKINGS, "best": f"{RANKINGS}?board={BEST_BOARD}", "baseline": "/baseline/"}
        times = {}
        for name, path in paths.items():
            self.reader.get(path)
            samples = []
            for _ in range(_SAVES):
                before = self.reader.get(path).rows()
                leader = before[0][name != "baseline"]
                self.save_game([leader])
                started = time.perf_counter()
                after = self.reader.get(path)
                samples.append(time.perf_counter() - started)
                assert after.rows() != before, f"{path} was stale"
            times[name] = statistics.median(samples)
        return times

    def everyday(self):
        def player_page(player, part=""):
            self.reader.get(f"/{SLUG}/players/{player[0]}/{part}")

        def type_ahead(player):
            query = f"venue={self.known['venue']}&q={player[1].split()[player[0] % 2][: 1 + player[0] % 4]}"
            assert json.loads(self.host.get(f"/admin/tournaments/game/players/?{query}").text)["players"]

        def page_after_a_result(player, part=""):
            self.save_game()
            return timed(player_page, player, part)

        players = self.known["players"]
        self.save_game()
        player_page(players[0])
        return {
            # Each player once, so that none of these pages comes from the cache of pages.
            "player": median_time(player_page, players[1:60]),
            "type_ahead": median_time(type_ahead, players[:60]),
            "save": median_time(lambda _: self.save_game(), range(_SAVES)),
            "player_after_result": statistics.median(map(page_after_a_result, players[:_SAVES])),
            "chances_after_result": statistics.median(page_after_a_result(one, "finals/") for one in players[:_SAVES]),
        }

    def rescore(self):
        """A change of rules for all history, while a reader watches a past month and a host saves games."""
        bare = self.step("bare_rescore")
        past = f"{RANKINGS}?month={FIRST_DAY.year - 1}-{FIRST_DAY.month:02}"
        seen, saves = [self.reader.get(past).rows()], []
        due = time.perf_counter()

        def meanwhile():
            nonlocal due
            if time.perf_counter() >= due:
                saves.append(timed(self.save_game))
                seen.append(self.reader.get(past).rows())
                due = time.perf_counter() + 1
            time.sleep(0.01)

        rules = self._file("new-rules.toml", NEW_RULES)
        run = self.command("load_rules", SLUG, rules, "--rescore", meanwhile=meanwhile)
        tables = [table for table, _ in itertools.groupby([*seen, self.reader.get(past).rows()])]
        assert len(tables) == 2, "the reader saw something other than the old figures and then the new"
        return run | bare | {"saves": len(saves), "slowest_save": max(saves)}

    def close_season(self):
        return self.step("close_season")

    def heat_page(self):
        """One bar's list, as the first page to be read after a result there. One player wins every game."""
        path, winner, samples = f"/{SLUG}/finals/{self.step('store_stages')}/", self.known["players"][0][1], []
        self.store()
        with self.serving():
            self.reader.get(path)
            for _ in range(_SAVES):
                self.save_game([winner])
                samples.append(timed(self.reader.get, path))
            assert winner in self.reader.get(path).text, f"{path} was stale"
        return statistics.median(samples)

    def _file(self, name, text):
        (self.install.home / name).write_text(text)
        return self.install.home / name
