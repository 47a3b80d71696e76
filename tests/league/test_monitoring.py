import datetime
import logging
import os
import shutil
import time

import pytest
from django.db import connection
from django.utils import timezone

from league import tasks
from league.jobs.runner import SCHEDULER_FLAG
from league.models import Job
from tests.support.leagues import make_league, staff

# The health check asks the database from a thread of its own.
pytestmark = pytest.mark.django_db(transaction=True)


def test_the_health_check_answers_by_address_and_without_tls(client, settings):
    settings.SECURE_SSL_REDIRECT, settings.ALLOWED_HOSTS = True, ["poker.example.org"]
    response = client.get("/healthz", headers={"host": "127.0.0.1:8000"})
    assert (response.status_code, response.json()) == (200, {"status": "ok", "database": "ok", "jobs": "ok"})


def test_a_job_that_nobody_takes_shows_as_late_but_the_site_stays_in_service(client):
    Job.objects.create(league=make_league(), task="points.rescore", title="Rescore")
    assert client.get("/healthz").json()["jobs"] == "ok"
    Job.objects.update(created_at=timezone.now() - datetime.timedelta(minutes=16))
    response = client.get("/healthz")
    assert (response.status_code, response.json()["jobs"]) == (200, "late")


def test_a_database_that_is_not_set_up_is_unhealthy(client):
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE league_job RENAME TO elsewhere")
        try:
            assert client.get("/healthz").status_code == 503
        finally:
            cursor.execute("ALTER TABLE elsewhere RENAME TO league_job")


def test_a_schedule_that_has_been_silent_for_two_minutes_shows_as_stopped(client, settings, monkeypatch):
    tasks.heartbeat()
    os.utime(settings.HOME / "heartbeat", (time.time() - 121,) * 2)
    assert client.get("/healthz").json()["jobs"] == "ok", "nothing is meant to keep a schedule here"
    monkeypatch.setenv(SCHEDULER_FLAG, "1")
    response = client.get("/healthz")
    assert (response.status_code, response.json()) == (200, {"status": "degraded", "database": "ok", "jobs": "stopped"})
    tasks.heartbeat()
    assert client.get("/healthz").json()["status"] == "ok"


@pytest.mark.parametrize(("megabytes", "disk"), [(0, "full"), (150, "low")])
def test_a_disk_with_little_room_is_reported(client, monkeypatch, megabytes, disk):
    usage = shutil.disk_usage(".")._replace(free=megabytes * 2**20)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: usage)
    assert client.get("/healthz").json() == {"status": "degraded", "database": "ok", "jobs": "ok", "disk": disk}


def test_a_request_is_logged_on_one_line_with_its_user_and_without_its_query(client, caplog):
    manager = staff(make_league())
    client.force_login(manager)
    with caplog.at_level(logging.INFO, "chipleader.requests"):
        client.get("/admin/?q=Ann")
        client.get("/no%0Asuch/page/here/")
    first, second = caplog.messages
    assert first.startswith("GET /admin/ 200 ")
    assert first.endswith(f"ms user={manager.pk}")
    assert second.startswith("GET /no%0Asuch/page/here/ 404 ")
