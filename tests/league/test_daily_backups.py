import datetime
import os
import time

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from league import tasks
from league.jobs.scheduler import scheduling
from tests.support.leagues import make_league, run, staff, venue
from tests.support.servers import wait_until

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def league(settings, tmp_path):
    settings.HOME, settings.BACKUPS, settings.DAILY_BACKUP = tmp_path, tmp_path / "backups", True
    return make_league()


def desk(client, user):
    client.force_login(user)
    return client.get("/admin/").text


def test_the_schedule_takes_one_backup_a_day_and_the_desk_shows_it(league, settings, client):
    manager = staff(league)
    assert "There is no backup yet" in desk(client, manager)
    with scheduling():
        (backup,) = wait_until(lambda: list(settings.BACKUPS.glob("daily-*.zip")), "the daily backup")
    written = backup.stat().st_mtime_ns
    tasks.back_up()
    assert [path.stat().st_mtime_ns for path in settings.BACKUPS.iterdir()] == [written]
    assert "Would restore" in run("restore", backup, "--dry-run")[0]
    assert "The last good backup is from" in desk(client, manager)
    assert str(backup) not in desk(client, manager)
    assert "backup" not in desk(client, staff(league, "host", [venue(league)]))


def test_older_backups_are_thinned_to_days_weeks_and_months(league, settings):
    settings.BACKUPS.mkdir()
    for days in range(500):
        day = datetime.date(2025, 6, 18) - datetime.timedelta(days)
        (settings.BACKUPS / f"daily-{day:%Y%m%d}-040000.zip").touch()
    by_hand = settings.BACKUPS / "chipleader-20200101-040000.zip"
    by_hand.touch()
    tasks.back_up()
    # Today's is one of the 7 days, of the 5 weeks and of the 12 months. A week ends on Sunday.
    days = [f"202506{day}" for day in range(13, 19)]
    weeks = ["20250608", "20250601"]
    months = ["20250531", "20250430", "20250331", "20250228", "20250131"]
    months += ["20241231", "20241130", "20241031", "20240930", "20240831"]
    *old, _today = sorted(path.name[6:14] for path in settings.BACKUPS.glob("daily-*"))
    assert old == sorted(days + weeks + months)
    assert by_hand.exists()


def test_a_failure_shows_on_the_desk_and_is_tried_again_after_an_hour(league, settings, client):
    manager, settings.BACKUPS = staff(league), settings.HOME / "unmounted"
    tasks.back_up()
    assert "The daily backup failed" in desk(client, manager)
    settings.BACKUPS.mkdir()
    tasks.back_up()
    assert list(settings.BACKUPS.iterdir()) == []
    os.utime(settings.HOME / "daily-backup-failed.txt", (time.time() - 3601,) * 2)
    tasks.back_up()
    assert len(list(settings.BACKUPS.iterdir())) == 1
    assert "The daily backup failed" not in desk(client, manager)


def test_only_expired_logins_are_cleared():
    for name, days in (("expired", -1), ("current", 1)):
        Session.objects.create(session_key=name, expire_date=timezone.now() + datetime.timedelta(days))
    tasks.clear_logins()
    assert [session.pk for session in Session.objects.all()] == ["current"]
