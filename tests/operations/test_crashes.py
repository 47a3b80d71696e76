"""A process killed in the middle of its work leaves the old state or the new, and the site carries on."""

import datetime
import signal
import subprocess
import sys

import pytest

from league.models import AuditEntry, Job, Player
from points.models import FinalPeriod, FrozenPlace, Score, ScoreBook
from tests.support.leagues import PASSWORD, VENUE, figures, play, run, table
from tests.support.servers import ROOT, wait_until
from tests.support.visitor import Visitor, game_form
from tournaments.models import Game

pytestmark = pytest.mark.processes

NEW_RULES = 'extends = "points-league"\n[games.regular]\nplayed = 50'
# More than one batch of events, so that there is a middle to be killed in.
NIGHTS = 320
# A rescore has stored the events' new scores by then, but not the players' own.
AFTER_THE_EVENTS = 'FROM "tournaments_adjustment"'
LAST_STATEMENT = 'UPDATE "league_league" SET .*"standings_revision"'


def crash(install, pattern, nth, *words):
    command = [sys.executable, "-m", "tests.support.crash", pattern, str(nth), *map(str, words)]
    done = subprocess.run(command, cwd=ROOT, env=install.env, capture_output=True, text=True, timeout=600)
    assert done.returncode == -signal.SIGKILL, f"It never reached {pattern}: {done.stderr}"


def totals(visitor):
    return {row[1]: int(row[2].replace(",", "")) for row in visitor.get("/river/rankings/?period=all").rows()}


@pytest.fixture
def sheet(tmp_path):
    """From today on, so that no period falls due while the server runs."""
    days = (datetime.date.today() + datetime.timedelta(days=night) for night in range(NIGHTS))
    rows = (f"{day},{VENUE},Ann,1\n{day},{VENUE},Bob,2\n" for day in days)
    (tmp_path / "nights.csv").write_text("".join(["date,venue,player,place\n", *rows]))
    return tmp_path / "nights.csv"


def test_a_killed_import_stores_nothing_and_can_be_run_again(league, install, sheet):
    with install.serve("--workers", 1) as web, Visitor(web.url) as visitor:
        visitor.log_in("mia", PASSWORD)
        logged = AuditEntry.objects.count()
        for pattern, nth in (
            ('INSERT INTO "tournaments_game"', 2),
            ('UPDATE "tournaments_event" SET "revision"', 2),
            (LAST_STATEMENT, 1),
        ):
            crash(install, pattern, nth, "import_results", "river", sheet)
            assert [model.objects.count() for model in (Game, Player, Score, AuditEntry)] == [0, 0, 0, logged]
            assert totals(visitor) == {}
        assert visitor.save_game(game_form(league.venue_id, datetime.date.today(), "2", ["Cy", "Ann"]))
        install.manage("import_results", "river", sheet)
        assert totals(visitor) == {"Ann": 140 * NIGHTS + 120, "Bob": 120 * NIGHTS, "Cy": 140}


def test_a_killed_rescore_leaves_the_old_rules_and_figures_or_the_new(league, install, sheet, tmp_path):
    run("import_results", "river", sheet)
    (tmp_path / "new.toml").write_text(NEW_RULES)
    with install.serve("--workers", 1) as web, Visitor(web.url) as visitor:
        for pattern, nth, played in (
            (AFTER_THE_EVENTS, 1, 40),
            ('UPDATE "points_scorebook" SET "live"', 2, 40),
            ('DELETE FROM "points_score" .* LIMIT', 1, 50),
        ):
            crash(install, pattern, nth, "load_rules", "river", tmp_path / "new.toml", "--rescore")
            assert totals(visitor) == figures(league) == {"Ann": (100 + played) * NIGHTS, "Bob": (80 + played) * NIGHTS}
            assert f"played = {played}" in run("dump_rules", "river")[0]
            assert "scores match" in run("verify")[0]
    run("rescore")
    assert (ScoreBook.objects.count(), Score.objects.count()) == (1, 2 * NIGHTS)


def test_a_rescore_job_that_was_killed_is_finished_by_the_next_server(league, install, sheet):
    run("import_results", "river", sheet)
    code = (
        f"from points.tasks import *; enqueue(apply_rules, League.objects.get(), 'New', text={NEW_RULES!r}, start=None)"
    )
    crash(install, AFTER_THE_EVENTS, 1, "shell", "--no-imports", "-c", code)
    assert Job.objects.get().state == Job.State.RUNNING
    with install.serve("--workers", 1) as web, Visitor(web.url) as visitor:
        wait_until(Job.objects.filter(title="New", state=Job.State.DONE).exists, "the job")
        assert totals(visitor) == {"Ann": 150 * NIGHTS, "Bob": 130 * NIGHTS}
    assert ScoreBook.objects.count() == 1


def test_a_killed_closing_leaves_each_period_open_or_whole_and_the_server_closes_the_rest(league, install):
    first = (datetime.date.today() - datetime.timedelta(days=100)).replace(day=1)
    days = [first, first + datetime.timedelta(days=31)]
    for day in days:
        play(league, day, "Ann", "Bob")
    live = [table("qualifiers", "river", "main-event", "--date", day) for day in days]
    assert [[row["player"] for row in seats] for seats in live] == [["Ann", "Bob"]] * 2

    # The second period's seats are stored by then, but not committed.
    crash(install, LAST_STATEMENT, 2, "close_periods")
    closed = FinalPeriod.objects.filter(state=FinalPeriod.State.CLOSED)
    assert [period.start for period in closed] == [first]
    assert FrozenPlace.objects.count() == 2

    with install.serve("--workers", 1):
        wait_until(closed.filter(start=days[1].replace(day=1)).exists, "the second period to close")
    assert FrozenPlace.objects.count() == 4
    assert [table("qualifiers", "river", "main-event", "--date", day) for day in days] == live


def test_a_killed_restore_leaves_the_install_as_it_was(league, install, tmp_path):
    install.manage("backup", tmp_path / "before.zip")
    play(league, "2026-03-03", "Ann", "Bob")
    crash(install, 'UPDATE "league_league" SET "rules_stamp"', 1, "restore", tmp_path / "before.zip", "--replace")
    assert figures(league) == {"Ann": 140, "Bob": 120}
    assert "all 2 scores match" in run("verify")[0]
