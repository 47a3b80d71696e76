"""What is still to be played: in the calendar feeds, and in every list of next games."""

import datetime

import pytest
from icalendar import Calendar

from league.changes.writing import writing
from points.finals import overrides
from tests.support.leagues import day, play, venue
from tests.support.pages import change, read, source
from tournaments.calendar.schedules import save_schedule
from tournaments.models import Event, Game, Schedule
from tournaments.results.games import set_status

FRIDAY = 4


def weekly(league, hour, schedule=None):
    schedule = schedule or Schedule(venue=venue(league), weekday=FRIDAY, start=day("2026-03-20"))
    schedule.time = datetime.time(hour)
    with writing(league) as write:
        save_schedule(write, schedule)
    return schedule


def set_final(league, held_on, at):
    with writing(league) as write:
        overrides.schedule(write, "main-event", day("2026-03-01"), day(held_on), at and venue(league, at))


def feed(client, league, path=""):
    return Calendar.from_ical(source(client, league, f"{path}calendar.ics"))


def next_games(client, league):
    """As the home page, the venues, The Anchor's page and the TV list them."""
    slides = (read(client, league, f"tv/?page={number}") for number in (6, 7))
    pages = [read(client, league, path) for path in ("", "venues/", f"venues/{venue(league).pk}/")]
    pages.append(next(text for text in slides if "Next games" in text))
    return [text.partition("Next games")[2] for text in pages]


def test_the_final_is_in_the_calendar_and_every_list_of_next_games_until_it_is_played(client, league, calendar):
    weekly(league, 19)
    # Further off than the four games that a short list has room for.
    set_final(league, "2026-04-25", "The Anchor")
    assert ["Main event" in text for text in next_games(client, league)] == [True] * 4
    assert "Apr 25 Main event Saturday at The Anchor · March 2026 Final" in read(client, league)
    (final,) = [event for event in feed(client, league).events if event["summary"] == "Riverside: Main event"]
    assert (final.start, final.end, final["location"]) == (day("2026-04-25"), day("2026-04-26"), "The Anchor")
    assert client.get(final["url"]).status_code == 200
    assert feed(client, league, f"venues/{venue(league, 'The Bell').pk}/").events == []

    calendar("2026-04-25")
    assert "Main event Today at The Anchor" in read(client, league)
    play(league, "2026-04-25", "Bob Baker", "Ann Archer", final="main-event")
    assert "Main event Today" not in read(client, league)
    assert final["uid"] not in [event["uid"] for event in feed(client, league).events]


def test_a_final_with_no_venue_yet_is_listed_and_keeps_its_uid_when_it_moves(client, league):
    set_final(league, "2026-04-04", None)
    (before,) = feed(client, league).events
    assert "Apr 4 Main event Saturday · March 2026" in read(client, league)
    set_final(league, "2026-04-11", "The Bell")
    (after,) = feed(client, league).events
    assert (after["uid"], after.start) == (before["uid"], day("2026-04-11"))


def test_tonights_game_leaves_every_list_with_its_result_and_returns_if_that_is_voided(client, league):
    def listed():
        lists = ["Today at 19:00" in text or "Fri 20, 19:00" in text for text in next_games(client, league)]
        return {*lists, feed(client, league).events[0].start.date() == day("2026-03-20")}

    weekly(league, 19)
    play(league, "2026-03-20", "Ann Archer", at="The Bell")
    assert listed() == {True}
    game = play(league, "2026-03-20", "Ann Archer")
    assert listed() == {False}
    with writing(league) as write:
        set_status(write, game, Game.Status.VOID)
    assert listed() == {True}


def test_the_later_of_two_games_on_one_day_stays_after_the_first_result(client, league):
    weekly(league, 19)
    weekly(league, 21)
    first, second, *_ = feed(client, league).events
    assert first["uid"] != second["uid"]
    play(league, "2026-03-20", "Ann Archer")
    remaining = feed(client, league).events[0]
    assert (remaining["uid"], remaining.start.hour) == (second["uid"], 21)


def test_a_game_keeps_its_uid_when_its_time_changes(client, league):
    schedule = weekly(league, 19)
    before = feed(client, league).events
    weekly(league, 20, schedule)
    change(league, Event.objects.get(date="2026-03-27"), time=datetime.time(21), scheduled=False)
    after = feed(client, league).events
    assert [event["uid"] for event in after] == [event["uid"] for event in before]
    assert [event.start.hour for event in after[:3]] == [20, 21, 20]
    assert after[0]["sequence"] > before[0]["sequence"]


def test_a_feed_with_no_games_is_a_valid_calendar_that_asks_to_be_refreshed(client, league):
    lines = source(client, league, "calendar.ics").splitlines()
    assert {"REFRESH-INTERVAL;VALUE=DURATION:PT6H", "X-PUBLISHED-TTL:PT6H", "VERSION:2.0"} <= {*lines}
    # RFC 5545 wants one component at least, and a time zone with one rule at least.
    assert [part.name for part in feed(client, league).walk()] == ["VCALENDAR", "VTIMEZONE", "STANDARD"]


@pytest.mark.parametrize("of_venue", [False, True])
def test_the_calendar_button_subscribes_and_the_plain_address_is_given_too(client, league, of_venue):
    own = f"venues/{venue(league).pk}/" if of_venue else ""
    markup = source(client, league, own or "venues/")
    assert f'href="webcal://testserver/{league.slug}/{own}calendar.ics"' in markup
    assert f"<code>http://testserver/{league.slug}/{own}calendar.ics</code>" in markup
