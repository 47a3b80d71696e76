"""Large downloads and previews are made once, by a job. Here every table counts as large."""

import io
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from openpyxl import load_workbook

from league.changes.writing import writing
from league.core import downloads
from league.jobs import built_files, runner
from league.models import Job
from points.admin.rules import pages
from tests.support.forms import form_data
from tests.support.leagues import figures, make_league, play, player, staff
from tests.support.locks import locked
from tests.support.pages import change
from tournaments.identity.anonymise import anonymise

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.database]

BOARD, EXPORT, RULES = "/river/rankings.xlsx?month=2026-03", "/admin/points/export/", "/admin/points/ruleset/"
BROWSER = {"Accept": "text/html,*/*;q=0.8"}


@pytest.fixture
def league(monkeypatch, settings, tmp_path):
    settings.HOME = tmp_path
    monkeypatch.setattr(downloads, "_ROWS_AT_ONCE", {"csv": 0, "xlsx": 0})
    monkeypatch.setattr(pages, "_SCORES_PREVIEWED_AT_ONCE", 0)
    league = make_league(slug="river")
    play(league, "2026-03-03", "Ann Archer", "Bob Baker")
    return league


@pytest.fixture
def worker(monkeypatch):
    """Jobs stay queued until this is called."""
    monkeypatch.setenv(runner.SCHEDULER_FLAG, "1")
    return lambda: [runner.run_here(job) for job in runner.unclaimed()]


def names(response, column=1):
    content = b"".join(response.streaming_content) if response.streaming else response.content
    return [row[column] for row in load_workbook(io.BytesIO(content)).active.values][1:]


def onward(response):
    return response["Refresh"].removeprefix("0; url=")


def test_visitors_share_one_job_and_get_its_file_even_if_a_game_is_saved_meanwhile(client, league, worker):
    [address] = {client.get(BOARD, headers=BROWSER).url for _ in range(2)}
    waiting = client.get(address)
    assert (waiting.status_code, waiting["Refresh"], Job.objects.count()) == (202, "2", 1)
    assert "<progress" in waiting.text
    worker()
    play(league, "2026-03-10", "Cy Cole", "Bob Baker")
    assert names(client.get(onward(client.get(address)))) == ["Ann Archer", "Bob Baker"]
    # Whoever asks afresh is not given that one.
    assert client.get(BOARD, headers=BROWSER).url != address


@pytest.mark.parametrize("how", ["short names", "anonymised"])
def test_a_file_that_was_made_earlier_does_not_give_away_a_name(client, league, how):
    assert names(client.get(BOARD)) == ["Ann Archer", "Bob Baker"]
    if how == "anonymised":
        with writing(league) as write:
            anonymise(write, player(league, "Ann Archer"))
    else:
        change(league, short_names=True)
    assert "Ann Archer" not in names(client.get(f"{BOARD}&file={Job.objects.get().pk}"))


def test_a_program_gets_the_file_with_no_worker_and_during_an_import(client, league, worker, monkeypatch):
    monkeypatch.setattr(built_files, "_SECONDS_FOR_A_WORKER", 0)
    with locked(league):
        assert names(client.get(BOARD)) == ["Ann Archer", "Bob Baker"]
    client.force_login(staff(league))
    assert names(client.post(EXPORT, {"what": "results", "format": "xlsx"}), 3) == ["Ann Archer", "Bob Baker"]


def test_a_browser_is_not_turned_away_during_an_import(client, league, worker, settings):
    settings.LOCK_WAIT_SECONDS = 0.05
    with locked(league):
        response = client.get(BOARD, headers=BROWSER)
        if connection.vendor == "postgresql":
            worker()
            response = client.get(onward(client.get(response.url)))
    assert names(response) == ["Ann Archer", "Bob Baker"]


def test_a_manager_follows_an_export_to_its_file_which_nobody_else_gets(client, league, worker):
    client.force_login(staff(league))
    asked = {"what": "results", "format": "xlsx"}
    [address] = {client.post(EXPORT, asked, headers=BROWSER).url for _ in range(2)}
    worker()
    job = Job.objects.get()
    assert (job.state, job.total) == ("done", 2)
    assert onward(client.get(address)) == job.link
    assert names(client.get(job.link), 3) == names(client.post(EXPORT, asked), 3) == ["Ann Archer", "Bob Baker"]
    assert Job.objects.count() == 1
    client.force_login(staff(league, "host"))
    assert client.get(job.link).status_code == 403
    client.force_login(staff(make_league()))
    assert client.get(job.link).url == EXPORT


def test_a_preview_of_rules_is_a_job_and_what_it_shows_can_be_applied(client, league, worker):
    client.force_login(staff(league))
    editor = RULES + "edit/games/?key=regular"
    address = client.post(editor, form_data(client.get(editor), step="review", tier__0__place=["300", "10"])).url
    worker()
    review = client.get(onward(client.get(address)))
    assert review.context["boards"][0][1] == [["Ann Archer", [1, 140], [1, 340]], ["Bob Baker", [2, 120], [2, 50]]]
    assert figures(league)["Ann Archer"] == 140
    client.post(RULES + "review/", form_data(review, apply=review.context["previewed"]))
    worker()
    assert figures(league) == {"Ann Archer": 340, "Bob Baker": 50}


def test_a_file_is_written_once_however_many_ask_at_once(league):
    together, writes = threading.Barrier(4), []

    def ask(_):
        together.wait(180)
        return built_files._BuiltFile(league, "test", "one").build(lambda out: writes.append(out.write(b"x" * 10**6)))

    with ThreadPoolExecutor(4) as pool:
        assert [path.stat().st_size for path in pool.map(ask, range(4))] == [10**6] * 4
    assert len(writes) == 1
