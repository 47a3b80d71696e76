"""A request that meets someone else's long write."""

import datetime
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.sessions.models import Session
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, connections
from django.test import Client
from selectolax.lexbor import LexborHTMLParser

from league.access.throttling import throttle
from league.changes.writing import writing
from league.core.database import waiting
from league.models import League, Throttle
from tests.support.leagues import PASSWORD, VENUE, make_league, staff, venue
from tests.support.locks import locked
from tests.support.visitor import game_form
from tournaments.models import Game, Import

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.database]

ADD, IMPORT = "/admin/tournaments/game/add/", "/admin/tournaments/import/import/"


@pytest.fixture
def league(client, settings):
    settings.LOCK_WAIT_SECONDS = 0.05
    league = make_league(slug="river")
    client.force_login(staff(league, username="mia"))
    return league


def game(league, *names):
    return game_form(venue(league).pk, "2026-03-03", "1", names)


def kept(response):
    assert (response.status_code, response["Retry-After"]) == (503, "3")
    assert "no-store" in response["Cache-Control"]
    boxes = LexborHTMLParser(response.text).css("form input[type=hidden]")
    return {box.attributes["name"]: box.attributes["value"] or "" for box in boxes}


def test_a_form_is_kept_with_the_reason_and_stored_once_when_sent_again(client, league):
    form = game(league, 'Ann "Ace" <b>', "Bob")
    with locked(league):
        response = client.post(ADD, form)
        assert "such as a large import" in response.text
        assert kept(response) == {name: str(value) for name, value in form.items()}
        assert client.get("/river/rankings/").status_code == 200
    assert not Game.objects.exists()
    assert [client.post(ADD, kept(response)).status_code for _ in range(2)] == [302, 302]
    assert Game.objects.count() == 1


def test_a_script_is_told_in_json(client, league):
    form = game(league, "Ann", "Bob")
    with locked(league):
        response = client.post(ADD, form, headers={"Accept": "application/json"})
    assert (response.status_code, response["Retry-After"], response.json()["code"]) == (503, "3", "busy")


def test_an_upload_is_not_lost(client, league):
    sheet = SimpleUploadedFile("march.csv", f"date,venue,player,place\n2026-03-03,{VENUE},Ann,1\n".encode())
    with locked(league):
        response = client.post(IMPORT, {"import_file": sheet, "resource": 0, "format": 0})
        if connection.vendor == "sqlite":
            response = client.post(IMPORT, kept(response))
    assert client.post(IMPORT, kept(response)).status_code == 302
    record = Import.objects.get()
    assert (record.title, record.preview["summary"]) == ("march.csv", "1 new game")


def test_a_password_is_never_written_into_the_page(league):
    with locked(league):
        response = Client().post("/admin/login/", {"username": "mia", "password": PASSWORD, "next": "/admin/"})
    # Only SQLite makes a login wait for a league.
    if connection.vendor == "sqlite":
        assert kept(response) == {"username": "mia", "next": "/admin/"}
        assert 'type="password" name="password"' in response.text
    else:
        assert response.status_code == 302
    assert PASSWORD not in response.text


def test_a_page_does_not_wait_to_renew_its_login(client, league, settings):
    settings.LOCK_WAIT_SECONDS = 300
    with locked(league):
        assert client.get("/admin/").status_code == 200
    client.get("/admin/")
    assert "renewed" in Session.objects.get().get_decoded()


def test_a_try_that_was_turned_away_does_not_count_towards_a_limit(league):
    with locked(league), waiting._as_request():
        with pytest.raises(waiting.Busy):  # noqa: PT012
            throttle("sign up", limit=1, per=datetime.timedelta(hours=1))
            with writing(league):
                pass
        waiting._undo()
    assert not Throttle.objects.filter(count__gt=0).exists()


def in_thread(work):
    try:
        return work()
    finally:
        connections.close_all()


@pytest.mark.parametrize("in_request", [False, True])
def test_a_command_and_a_request_that_has_stored_something_keep_the_long_wait(league, in_request):
    first, held = threading.Event(), threading.Event()

    def twice():
        for _ in range(2):
            with writing(League.objects.get()):
                pass
            first.set()
            held.wait(180)

    with ThreadPoolExecutor() as pool:
        writer = pool.submit(in_thread, waiting._as_request()(twice) if in_request else twice)
        first.wait(180)
        with locked(league):
            held.set()
            with pytest.raises(TimeoutError):
                writer.result(0.4)
        writer.result()


def test_with_no_room_to_wait_a_writer_is_turned_away_but_a_free_lock_is_still_taken(client, league, settings):
    settings.LOCK_WAIT_SECONDS, settings.WAITING_THREADS = 3000, 0
    form = game(league, "Ann", "Bob")
    with locked(league):
        assert client.post(ADD, form).status_code == 503
    assert client.post(ADD, form).status_code == 302


def test_too_much_pasted_is_named_with_a_way_out(client, league):
    response = client.post(IMPORT, {"pasted": "2026-03-03,The Anchor,Ann,1\n" * 110_000, "resource": 0, "format": 0})
    assert response.status_code == 413
    assert "limit of 2.5 MB" in response.text
    assert "upload the file" in response.text
