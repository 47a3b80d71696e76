import datetime

import pytest
from icalendar import Calendar

from league.changes.writing import writing
from league.rules.files import read_text
from points.rule_changes.applying import change_rules
from tests.support.leagues import day, venue
from tests.support.pages import change, read, source
from tournaments.calendar.schedules import save_schedule, set_cancelled
from tournaments.models import Event, Schedule

DOUBLE = 'extends = "points-league"\n[[promotions]]\nfrom = 2026-03-31\nvenue = "The Anchor"\npoints = 2'


@pytest.fixture
def anchor(league):
    """Tuesdays at 19:30 in Chicago, with 24 March cancelled and double points on the 31st."""
    change(league, time_zone="America/Chicago")
    change_rules(league, read_text(DOUBLE), None)
    with writing(league) as write:
        save_schedule(
            write, Schedule(venue=venue(league), weekday=1, time=datetime.time(19, 30), start=day("2026-03-20"))
        )
        set_cancelled(write, Event.objects.get(date="2026-03-24"), True)
    return venue(league)


def test_a_venue_shows_its_schedule_promotions_and_leaders(client, league, anchor):
    text = read(client, league, f"venues/{anchor.pk}/")
    assert "Tuesdays at 19:30 Next games Mar 31 The Anchor Tuesday at 19:30 Points × 2" in text
    assert "Promotions Points × 2 Tue 31 Mar" in text
    assert "1 Ann Archer 140" in text
    assert "Points × 2" not in read(client, league, f"venues/{venue(league, 'The Bell').pk}/")
    assert "The Anchor Tuesdays at 19:30" in read(client, league, "venues/")
    assert "Next games Venues Mar 31 The Anchor" in read(client, league)


def test_the_calendar_feed_gives_true_times_and_leaves_out_a_cancelled_night(client, league, anchor):
    for path in ("calendar.ics", f"venues/{anchor.pk}/calendar.ics"):
        events = Calendar.from_ical(source(client, league, path)).events
        assert events[0].start == datetime.datetime(2026, 4, 1, 0, 30, tzinfo=datetime.UTC)
        assert (events[0]["summary"], events[0]["description"]) == ("Riverside at The Anchor", "Points × 2")
        assert len({event["uid"] for event in events}) == len(events) == 12
