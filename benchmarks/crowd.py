"""All of the public site in use: many visitors at once, a crawler, and the first visitor after a restart."""

import itertools
import random
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.leagues import BEST_BOARD, FINAL, SLUG
from benchmarks.measure import RANKINGS, timed
from tests.support.visitor import Visitor

CONNECTIONS = 16
_SECONDS = {"warming": 3, "cached": 3, "mix": 10}
_IDLE_SAVES = 7


def mix(bench):
    """The players' pages at full speed while a host saves a game each second, and the cached page alone."""
    known = bench.known
    players = [f"/{SLUG}/players/{pk}/" for pk, _ in known["players"]]
    kinds = [
        [RANKINGS + query for query in ("", "", "", "?page=2", "?board=wins", "?period=all")],
        players,
        [f"/{SLUG}/games/{pk}/" for pk in known["games"]],
        [f"{player}finals/" for player in players],
    ]

    def visit(seed, kinds, until):
        chance, times = random.Random(seed), []
        with Visitor(bench.web.url) as visitor:
            while time.perf_counter() < until:
                times.append(timed(visitor.get, chance.choice(chance.choice(kinds))))
        return times

    def run(phase, kinds, saving=True):
        started, saves = time.perf_counter(), []
        with ThreadPoolExecutor(CONNECTIONS) as pool:
            until = started + _SECONDS[phase]
            visits = [pool.submit(visit, f"{phase} {number}", kinds, until) for number in range(CONNECTIONS)]
            for second in range(_SECONDS[phase] * saving):
                time.sleep(max(0, started + second - time.perf_counter()))
                if time.perf_counter() < until:
                    saves.append(timed(bench.save_game))
        times = [seconds for one in visits for seconds in one.result()]
        return len(times) / (time.perf_counter() - started), times, saves

    run("warming", kinds)
    idle = statistics.median(timed(bench.save_game) for _ in range(_IDLE_SAVES))
    cached, _, _ = run("cached", [[RANKINGS]], saving=False)
    rate, times, saves = run("mix", kinds)
    slow = statistics.quantiles(times, n=100)[-1]
    return {"cached": cached, "rate": rate, "p99": slow, "save": statistics.median(saves), "idle": idle}


def restart(bench):
    """By name, the seconds that each kind of public page takes as a web process's first."""
    known = bench.known
    (one, name), (other, _) = known["players"][:2]
    past = known["months"][len(known["months"]) // 2]
    pages = {
        "home": "",
        "rankings": "rankings/",
        "all-time rankings": "rankings/?period=all",
        "all-time best 3": f"rankings/?period=all&board={BEST_BOARD}",
        "a past month's averages": f"rankings/?period={past}&board=average",
        "a venue's all-time rankings": f"rankings/?period=all&venue={known['venue']}",
        "sorted rankings": "rankings/?sort=-knockouts",
        "search": f"players/?q={name[:2]}",
        "player": f"players/{one}/",
        "player, all time": f"players/{one}/?period=all",
        "Am I in?": f"players/{one}/finals/",
        "head to head": f"players/{one}/versus/{other}/",
        "results": "games/",
        "game": f"games/{known['games'][0]}/",
        "final": f"finals/{FINAL}/",
        "champions": "champions/",
        "venues": "venues/",
        "venue": f"venues/{known['venue']}/",
        "TV": "tv/",
    }
    return dict(zip(pages, bench.step("first_views", *(f"/{SLUG}/{path}" for path in pages.values())), strict=True))


def crawl(bench):
    """A web process's megabytes before and after every board of every month, and the players' pages."""
    known, process = bench.known, bench.reader.get("/process/").text

    def megabytes():
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", process])) / 1024

    def visit(paths):
        with Visitor(bench.web.url) as visitor:
            for path in paths:
                visitor.get(path)

    views = itertools.product(["all", *known["months"]], known["boards"])
    players = random.Random(7).sample(known["everyone"], min(bench.crawled, len(known["everyone"])))
    paths = [f"{RANKINGS}?period={period}&board={board}" for period, board in views]
    paths += [f"/{SLUG}/players/{pk}/" for pk in players]
    before = megabytes()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(visit, (paths[start::4] for start in range(4))))
    return {"before": before, "after": megabytes(), "players": len(players)}
