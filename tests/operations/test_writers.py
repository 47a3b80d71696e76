"""Many processes on one database."""

import itertools
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from league.models import AuditEntry, Job, Player
from points.tasks import apply_rules
from tests.support.leagues import PASSWORD, VENUE, figures, run
from tests.support.servers import redis_server, shared_install, wait_until
from tests.support.visitor import Visitor, game_form
from tournaments.models import Game

pytestmark = pytest.mark.processes

RANKINGS = "/river/rankings/?month=2026-03"
# What the first three earn in a game of three: 40 for playing, and 100, 80 or 70.
POINTS = (140, 120, 110)
SURNAMES = ("Ash", "Birch", "Cedar", "Damson", "Elm", "Fir")
GAMES_EACH = len(SURNAMES)


def field(writer, game):
    """Every writer brings the same three new players to its nth game, each in another order."""
    names = [f"{first} {SURNAMES[game]}" for first in ("Ann", "Roberto", "Kimiko")]
    return names[writer % 3 :] + names[: writer % 3]


def points_shown(reply):
    return {row[1]: int(row[2].replace(",", "")) for row in reply.rows()}


def test_eight_writers_lose_no_game_and_double_no_player_while_readers_browse(league, install, tmp_path):
    together, finished = threading.Barrier(8), threading.Event()

    def host(writer, url):
        with Visitor(url) as visitor:
            visitor.log_in("mia", PASSWORD)
            for game in range(GAMES_EACH):
                if game % 3 == 0:
                    together.wait(300)
                # Spread out, as the importers take a moment to start.
                finished.wait(0.4)
                assert visitor.save_game(
                    game_form(league.venue_id, "2026-03-03", f"{writer}-{game}", field(writer, game))
                )

    def importer(writer):
        for half in (range(3), range(3, GAMES_EACH)):
            rows = [
                f"2026-03-03,{VENUE},{writer}-{game},{name},{place}\n"
                for game in half
                for place, name in enumerate(field(writer, game), 1)
            ]
            sheet = tmp_path / f"sheet-{'abcdefgh'[writer]}.csv"
            sheet.write_text("".join(["date,venue,game,player,place\n", *rows]))
            together.wait(300)
            install.manage("import_results", "river", sheet)

    def reader(url):
        totals = [0]
        with Visitor(url) as visitor:
            for _ in range(6000):
                totals.append(sum(points_shown(visitor.get(RANKINGS)).values()))
                visitor.get("/river/")
                if finished.wait(0.1):
                    break
        return totals

    with install.serve("--workers", 2) as web, ThreadPoolExecutor(10) as pool:
        readers = [pool.submit(reader, web.url) for _ in range(2)]
        writers = [pool.submit(host, writer, web.url) for writer in range(4)]
        writers += [pool.submit(importer, writer) for writer in range(4, 8)]
        try:
            for writer in writers:
                writer.result()
        finally:
            finished.set()
        for totals in (reader.result() for reader in readers):
            # Whole games only, and never fewer than before.
            assert totals == sorted(totals)
            assert {total % sum(POINTS) for total in totals} == {0}
        with Visitor(web.url) as visitor:
            shown = points_shown(visitor.get(RANKINGS))
        assert "locked" not in web.output
        assert "Traceback" not in web.output

    expected = Counter()
    for writer, game in itertools.product(range(8), range(GAMES_EACH)):
        expected.update(dict(zip(field(writer, game), POINTS, strict=True)))
    assert shown == figures(league) == expected
    assert Game.objects.count() == 8 * GAMES_EACH
    assert AuditEntry.objects.filter(subject_type="tournaments.game").count() == 8 * GAMES_EACH
    assert sorted(Player.objects.values_list("name", flat=True)) == sorted(expected)
    assert "scores match" in run("verify")[0]


def test_what_one_web_server_saves_or_either_worker_rescores_is_seen_at_once_through_the_other(league, settings):
    with ExitStack() as stack:
        install = shared_install(settings.HOME, stack.enter_context(redis_server()).url)
        processes = [*(install.serve("--workers", 1) for _ in range(2)), install.worker(), install.worker()]
        for process in processes:
            stack.callback(process.launch().stop)
        webs, workers = [process.start() for process in processes][:2], processes[2:]
        one, other = (stack.enter_context(Visitor(web.url)) for web in webs)
        # A login made through one server holds on the other.
        other.cookies = one.log_in("mia", PASSWORD).cookies

        for game, (saver, watcher) in enumerate([(one, other), (other, one)] * 2, 1):
            watcher.get(RANKINGS)
            assert saver.save_game(game_form(league.venue_id, "2026-03-03", game, ["Ann", "Bob"]))
            assert points_shown(watcher.get(RANKINGS)) == {"Ann": 140 * game, "Bob": 120 * game}

        for played, (stopped, working) in ((50, workers), (60, workers[::-1])):
            working.start()
            stopped.stop()
            rules = f'extends = "points-league"\n[games.regular]\nplayed = {played}'
            call = f"enqueue(apply_rules, League.objects.get(), 'Rules', text={rules!r}, start=None)"
            install.manage("shell", "--no-imports", "-c", f"from points.tasks import *; {call}")
            job = Job.objects.filter(task=apply_rules.name).latest("pk")
            wait_until(Job.objects.filter(pk=job.pk, state=Job.State.DONE).exists, "the rescore")
            assert "points.apply_rules" in working.output
            for visitor in (one, other):
                assert points_shown(visitor.get(RANKINGS)) == {"Ann": 4 * (100 + played), "Bob": 4 * (80 + played)}
