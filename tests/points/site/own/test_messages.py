import datetime
import zoneinfo

import pytest
from django.test import Client

from league.changes.writing import writing
from points import tasks
from points.engine.seats import WITHDRAW
from points.finals import overrides
from points.finals.closing import close_through
from points.site.own.messages import send_player_messages
from tests.support.leagues import day, make_league, play, player, run, venue
from tests.support.pages import change
from tests.support.players import signed_in
from tournaments.calendar.schedules import set_cancelled
from tournaments.identity.anonymise import anonymise
from tournaments.identity.players import merge_players

ONE_SEAT = """
extends = "points-league"
finals.main-event.routes = [{ name = "Leader", board = "points", top = 1 }]
"""


@pytest.fixture
def post(mail_server, calendar):
    """What arrives when the league's clock shows this time."""

    def at(league, when):
        calendar(when[:10])
        league.refresh_from_db()
        now = datetime.datetime.fromisoformat(when).replace(tzinfo=zoneinfo.ZoneInfo(league.time_zone))
        send_player_messages(league, now.astimezone(datetime.UTC))
        return mail_server.received()

    return at


def only(player, *topics):
    client = signed_in(player)
    client.post(f"/{player.league.slug}/me/settings/", {"messages": topics})
    return client


def cancel(place, date, cancelled=True):
    with writing(place.league) as write:
        set_cancelled(write, place.events.get(date=date), cancelled, "Flooded <cellar>")


def test_two_games_make_one_message_the_next_morning(league, ann, post):
    """Ann's 140 and 120 take her from 250 to 510, past Bob's 260 and 120."""
    change(league, time_zone="America/Los_Angeles")
    change(league, player(league, "Bob Baker"), email="never-signed-in@example.org")
    only(ann, "results")
    play(league, "2026-03-20", "Ann Archer", "Bob Baker")
    play(league, "2026-03-20", "Cy Young", "Ann Archer", label="2")
    assert post(league, "2026-03-20 23:30") == post(league, "2026-03-21 07:59") == []
    [message] = post(league, "2026-03-21 08:00")
    assert message.recipients == ["ann@example.org"]
    assert message["Subject"].startswith("Your result on Friday 20 March: 260 points")
    for part in ("1st of 2 at The Anchor", "2nd of 2 at The Anchor", "100 points", "up 1 place, from 2nd to 1st of 3"):
        assert part in message.text
        assert part in message.html
    play(league, "2026-03-20", "Ann Archer", "Cy Young", label="3")
    assert post(league, "2026-03-21 12:00") == post(league, "2026-03-22 08:00") == []


def test_a_late_result_is_told_the_next_morning_and_an_old_one_never(league, ann, post):
    only(ann, "results")
    assert post(league, "2026-03-28 08:00") == []
    for date in ("2026-03-21", "2026-03-27"):
        play(league, date, "Ann Archer", "Bob Baker")
    assert post(league, "2026-03-28 14:00") == []
    assert ["27 March" in message["Subject"] for message in post(league, "2026-03-29 08:00")] == [True]


def test_one_click_unsubscribes_and_the_settings_show_it(league, ann, post):
    client = only(ann, "results", "cancellations")
    play(league, "2026-03-20", "Ann Archer", "Bob Baker")
    [message] = post(league, "2026-03-21 08:00")
    Client().post(message.paths[-1], {"List-Unsubscribe": "One-Click"})
    assert client.get(f"/{league.slug}/me/settings/").context["form"].initial["messages"] == ["cancellations"]
    play(league, "2026-03-21", "Ann Archer", "Bob Baker")
    assert post(league, "2026-03-22 08:00") == []


def test_a_seat_is_won_lost_confirmed_and_withdrawn(post):
    league = make_league(ONE_SEAT)
    ann = player(league, "Ann", email="ann@example.org")
    only(ann, "seats")

    def subjects(when):
        return [message["Subject"].partition(":")[0] for message in post(league, when)]

    assert subjects("2026-03-20 12:00") == []
    play(league, "2026-03-20", "Ann", "Bob")
    assert subjects("2026-03-20 23:00") == []
    assert subjects("2026-03-21 08:00") == ["You have a seat, as it stands"]
    play(league, "2026-03-21", "Bob", "Cy")
    assert subjects("2026-03-22 08:00") == ["You no longer have a seat"]
    play(league, "2026-03-22", "Ann", "Cy")
    assert subjects("2026-03-23 08:00") == ["You have a seat, as it stands"]
    assert subjects("2026-04-01 08:00") == []
    list(close_through(league, "main-event", day("2026-03-31")))
    assert subjects("2026-04-01 12:00") == ["You have a seat"]
    assert subjects("2026-04-02 08:00") == []
    with writing(league) as write:
        overrides.override(write, "main-event", day("2026-03-31"), ann, WITHDRAW, "A private reason")
    [message] = post(league, "2026-04-02 12:00")
    assert message["Subject"].startswith("You no longer have a seat")
    assert "private reason" not in message.text
    assert subjects("2026-06-01 08:00") == []


def test_an_invitation_and_the_players_own_no_are_not_told_again(post):
    league = make_league(ONE_SEAT)
    only(player(league, "Ann", email="ann@example.org"), "seats")
    play(league, "2026-03-20", "Ann", "Bob")
    assert post(league, "2026-04-01 08:00") == []
    list(close_through(league, "main-event", day("2026-03-31")))
    run("invite", league.slug, "main-event", "--date", "2026-03-31")
    [invitation] = post(league, "2026-04-01 12:00")
    Client().post(invitation.paths[0], {"answer": "no"})
    assert post(league, "2026-04-02 08:00") == []
    assert league.final_periods.get().overrides.get().action == WITHDRAW


def test_a_cancelled_game_is_told_to_that_bars_players_once_and_again_if_it_is_back_on(league, ann, anchor, post):
    only(ann, "cancellations")
    only(player(league, "Zoe", email="zoe@example.org", home_venue=venue(league, "The Bell")), "cancellations")
    visitor = only(player(league, "Max", email="max@example.org"), "cancellations")
    visitor.post(f"/{league.slug}/venues/{anchor.pk}/2026-03-27/", {"answer": "yes"})
    cancel(anchor, "2026-03-27")
    messages = post(league, "2026-03-20 12:00")
    assert sorted(message.recipients for message in messages) == [["ann@example.org"], ["max@example.org"]]
    assert messages[0]["Subject"] == "Cancelled: The Anchor, Friday 27 March"
    assert "Flooded <cellar>" in messages[0].text
    assert "Flooded &lt;cellar&gt;" in messages[0].html
    assert post(league, "2026-03-21 12:00") == []
    cancel(anchor, "2026-03-27", False)
    assert [one["Subject"] for one in post(league, "2026-03-21 13:00")] == ["Back on: The Anchor, Friday 27 March"] * 2


def test_the_scheduled_task_tells_a_merged_player_once(league, ann, mail_server):
    twin = player(league, "Annie Archer", email="annie@example.org")
    signed_in(ann), signed_in(twin)
    with writing(league) as write:
        merge_players(write, ann, twin)
    change(league, ann, home_venue_id=venue(league).pk)
    # The task reads the real clock.
    soon = datetime.date.today() + datetime.timedelta(days=2)
    league.events.create(venue=venue(league), date=soon)
    cancel(venue(league), soon)
    tasks.send_player_messages()
    tasks.send_player_messages()
    assert [message.recipients for message in mail_server.received()] == [["ann@example.org"]]


def test_anonymising_takes_a_display_name_out_of_other_players_emails(league, ann, post):
    bob = player(league, "Bob Baker")
    change(league, bob, display_name="The Loaf")
    league.emails.create(player=ann, address=ann.email, subject="A result", text="Knocked out The Loaf")
    with writing(league) as write:
        anonymise(write, bob)
    assert league.emails.get().text == "Knocked out Anonymous 1"
