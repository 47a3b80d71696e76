import datetime

import pytest

from league.changes.writing import writing
from league.core.errors import Refused
from tests.support.leagues import day, give, make_league, play, venue
from tournaments.calendar.schedules import (
    create_expected_events,
    next_games,
    overdue_events,
    remove_schedule,
    save_schedule,
    set_cancelled,
)
from tournaments.models import Event, Schedule

pytestmark = pytest.mark.django_db
SEVEN, NINE = datetime.time(19), datetime.time(21)
WEEK = datetime.timedelta(weeks=1)


def schedule(league, start, time=SEVEN, at="The Anchor", **details):
    """A schedule whose first night is `start`."""
    new = Schedule(venue=venue(league, at), weekday=start.weekday(), time=time, start=start, **details)
    with writing(league) as write:
        save_schedule(write, new)
    return new


def cancel(league, date):
    with writing(league) as write:
        set_cancelled(write, Event.objects.get(date=date), True)


def nights(league):
    return list(league.events.order_by("date").values_list("date", "time"))


def test_a_schedule_makes_five_weeks_of_events_once_and_leaves_standings_alone():
    league = make_league()
    today = league.today()
    venue(league)
    before = league.standings_revision
    schedule(league, today)
    create_expected_events(league)
    assert nights(league) == [(today + n * WEEK, SEVEN) for n in range(6)]
    create_expected_events(league, today + 10 * WEEK)
    create_expected_events(league, today + 10 * WEEK)
    assert nights(league) == [(today + n * WEEK, SEVEN) for n in range(16)]
    league.refresh_from_db()
    assert league.standings_revision == before


def test_every_other_week_counts_from_the_first_such_day():
    tuesdays = Schedule(weekday=1, every_weeks=2, start=day("2026-03-01"), end=day("2026-04-14"))
    found = tuesdays.dates(day("2026-03-04"), day("2026-12-31"))
    assert list(found) == [day("2026-03-17"), day("2026-03-31"), day("2026-04-14")]


def test_moving_a_schedule_keeps_the_past_and_the_cancelled_nights():
    league = make_league()
    first = league.today() - datetime.timedelta(days=3)
    regular = schedule(league, first)
    cancel(league, first + WEEK)
    regular.time = NINE
    with writing(league) as write:
        save_schedule(write, regular)
    assert nights(league) == [(first, SEVEN), *((first + n * WEEK, NINE) for n in range(1, 6))]
    assert [event.date for event in league.events.filter(cancelled=True)] == [first + WEEK]
    with writing(league) as write:
        remove_schedule(write, regular)
    assert nights(league) == [(first, SEVEN), (first + WEEK, None)]


def test_the_same_night_and_time_cannot_be_scheduled_twice():
    league = make_league()
    schedule(league, league.today(), every_weeks=2)
    schedule(league, league.today() + WEEK, every_weeks=2)
    with pytest.raises(Refused, match="already a schedule"):
        schedule(league, league.today())


def test_next_games_leave_out_cancelled_nights_and_include_extra_ones(django_assert_num_queries):
    league = make_league(time_zone="America/Chicago")
    today, tomorrow = league.today(), league.today() + datetime.timedelta(days=1)
    schedule(league, today, NINE)
    schedule(league, today)
    cancel(league, today + WEEK)
    bell = venue(league, "The Bell")
    Event.objects.create(league=league, venue=bell, date=tomorrow, time=SEVEN, note="Charity night")
    with django_assert_num_queries(2):
        found = [(game.venue.name, game.date, game.starts_at.time(), game.note) for game in next_games(league)]
    assert found == [
        ("The Anchor", today, SEVEN, ""),
        ("The Anchor", today, NINE, ""),
        ("The Bell", tomorrow, SEVEN, "Charity night"),
    ]
    assert [str(game.starts_at.tzinfo) for game in next_games(league, bell)] == ["America/Chicago"]


def test_a_result_is_overdue_48_hours_after_the_start_in_the_leagues_time_zone():
    league = make_league(time_zone="America/Chicago")
    # 19:00 in Chicago is 01:00 UTC. The clocks go forward on the 8th, within the 48 hours.
    night = Event.objects.create(league=league, venue=venue(league), date=day("2026-03-06"), time=SEVEN)
    due = datetime.datetime(2026, 3, 9, 1, tzinfo=datetime.UTC)
    assert list(overdue_events(league, due - datetime.timedelta(minutes=1))) == []
    assert list(overdue_events(league, due)) == [night]


def test_a_night_that_was_cancelled_played_or_called_off_with_an_award_is_not_overdue():
    league = make_league("wins-league")
    first = league.today() - 4 * WEEK
    schedule(league, first)
    cancel(league, first)
    play(league, first + WEEK, "Ann", "Bob", players=8)
    give(league, first + 2 * WEEK, "Ann", "no-game")
    assert [event.date for event in overdue_events(league)] == [first + 3 * WEEK]
    with pytest.raises(Refused, match="has a game"):
        cancel(league, first + WEEK)


def test_correcting_the_first_day_takes_back_or_adds_past_nights():
    league = make_league()
    today = league.today()
    weekly = schedule(league, today - 9 * WEEK)
    play(league, today - 8 * WEEK, "Ann", "Bob")
    for weeks, expected in ((1, [8, 1]), (3, [8, 3, 2, 1])):
        weekly.start = today - weeks * WEEK
        with writing(league) as write:
            save_schedule(write, weekly)
        assert [date for date, _ in nights(league) if date < today] == [today - n * WEEK for n in expected]
