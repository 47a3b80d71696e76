import datetime

import pytest

from tests.support.leagues import make_league, play, staff, venue
from tournaments.calendar.schedules import next_games
from tournaments.models import Event

pytestmark = pytest.mark.django_db
URL = "/admin/tournaments/event/"
WEEK = datetime.timedelta(weeks=1)


@pytest.fixture
def league(client):
    """With a weekly night that began two weeks ago today, and its manager logged in."""
    league = make_league()
    client.force_login(staff(league))
    start = league.today() - 2 * WEEK
    typed = {"venue": venue(league).pk, "weekday": start.weekday(), "time": "19:00", "every_weeks": 1, "start": start}
    assert client.post("/admin/tournaments/schedule/add/", typed).status_code == 302
    return league


def listed(client, when):
    return [event.date for event in client.get(URL, {"when": when}).context["cl"].result_list]


def test_a_host_cancels_a_night_and_puts_it_back(client, league):
    today = league.today()
    client.force_login(staff(league, "host", [venue(league)]))
    assert listed(client, "overdue") == [today - WEEK, today - 2 * WEEK]
    cancel = f"{URL}{Event.objects.get(date=today - WEEK).pk}/cancel/"
    for _ in range(2):
        client.post(cancel, {"note": "Snow"})
    assert (listed(client, "overdue"), listed(client, "cancelled")) == ([today - 2 * WEEK], [today - WEEK])
    client.post(cancel, {"reinstate": ""})
    assert listed(client, "cancelled") == []


def test_one_night_can_start_later_and_an_extra_one_is_announced(client, league):
    today, tomorrow = league.today(), league.today() + datetime.timedelta(days=1)
    client.post(f"{URL}{Event.objects.get(date=today).pk}/change/", {"time": "20:30", "note": "After the match"})
    extra = {"venue": venue(league).pk, "date": tomorrow, "time": "15:00"}
    client.post(f"{URL}add/", extra)
    assert "already exists" in client.post(f"{URL}add/", extra).text
    found = [(game.date, f"{game.starts_at:%H:%M}", game.note) for game in next_games(league, days=8)]
    assert found == [(today, "20:30", "After the match"), (tomorrow, "15:00", ""), (today + WEEK, "19:00", "")]


def test_a_night_with_a_result_cannot_be_deleted_or_cancelled(client, league):
    event = play(league, "2026-01-06", "Ann", "Bob").event
    assert client.post(f"{URL}{event.pk}/delete/", {"post": "yes"}).status_code == 403
    assert "Void the game first" in client.post(f"{URL}{event.pk}/cancel/", follow=True).text


def test_a_cancelled_night_leaves_the_calendar_feed_at_once(client, league):
    feed, night = f"/{league.slug}/calendar.ics", Event.objects.get(date=league.today() + WEEK)
    assert f"{night.date:%Y%m%d}T1900" in client.get(feed).text
    client.post(f"{URL}{night.pk}/cancel/")
    assert f"{night.date:%Y%m%d}T1900" not in client.get(feed).text
