import csv
import datetime
import io

import pytest
from django.core.management import CommandError
from django.utils import timezone
from icalendar import Calendar

from league.changes.writing import writing
from league.models import Player, Region, Suspension, Venue
from points.finals.closing import close_through
from points.finals.overrides import Action, override, schedule
from points.models import SeatInvitation
from tests.support.invitations import answer, cup_league, invited, last_month, links, seats, told
from tests.support.leagues import play, player, run, staff, venue

pytestmark = [pytest.mark.django_db, pytest.mark.database]
DAY = datetime.timedelta(1)


def page(league, end="invitations/", key="cup"):
    return f"/admin/points/finalperiod/{key}/{last_month(league)}/{end}"


def test_each_seat_is_emailed_once_with_its_reason_stack_time_place_and_calendar_file(mail_server, league, client):
    rows = invited(league)
    assert list(rows["Ann"]) == ["heat", "player", "number", "email", "stack", "link"]
    assert [(name, row["email"], row["stack"]) for name, row in rows.items()] == [
        ("Ann", "ann@example.org", "5000"),
        ("Bob", "bob@example.org", "4000"),
    ]
    ann, _ = mail_server.received()
    path = ann.paths[0]
    assert (ann.recipients, rows["Ann"]["link"]) == (["ann@example.org"], f"https://league.example{path}")
    for text in (ann.text, ann.html, client.get(path).text):
        for fact in ("Top two: 1st with 40 points", "5,000 chips", "19:30", "The Anchor, 1 Quay Street"):
            assert fact in text
    for file in (next(ann.iter_attachments()).get_content(), client.get(f"{path}final.ics").text):
        (event,) = Calendar.from_ical(file).walk("VEVENT")
        # Tokyo is nine hours ahead.
        start = datetime.datetime.combine(league.today() + 20 * DAY, datetime.time(10, 30), datetime.UTC)
        assert (event.start, event["location"]) == (start, "The Anchor, 1 Quay Street")

    assert (invited(league), told(mail_server)) == (rows, [])
    with writing(league) as write:
        override(write, "cup", last_month(league), player(league, "Di"), Action.GRANT, "Dealer of the year")
    assert (list(invited(league)), told(mail_server)) == (["Ann", "Bob", "Di"], ["di"])


def test_with_no_date_it_takes_the_final_that_is_still_to_come(league):
    play(league, league.today(), "Di", "Cy")
    assert [line.split(",")[1] for line in run("invite", league.slug, "cup")[0].splitlines()[1:]] == ["Ann", "Bob"]
    with writing(league) as write:
        schedule(write, "cup", last_month(league), None, None, not_played=True)
    out, err = run("invite", league.slug, "cup")
    assert ("Di" in out, "Ann" in out, "not closed" in err) == (True, False, True)


def test_a_suspended_player_is_not_invited(mail_server, league):
    Suspension.objects.create(player=player(league, "Ann"), start=league.today())
    assert (list(invited(league)), told(mail_server)) == (["Bob"], ["bob"])


def test_a_bad_request_invites_nobody(league):
    for flags, cause in (
        (("--heat", "North"), "has no heats"),
        (("--reply-by", league.today() - DAY), "has passed"),
        (("--reply-by", league.today() + 20 * DAY), "must come before"),
    ):
        with pytest.raises(CommandError, match=cause):
            invited(league, *flags)
    play(league, league.today(), "Ann", "Bob", final="cup")
    with pytest.raises(CommandError, match="has been played"):
        invited(league)
    assert not SeatInvitation.objects.exists()


@pytest.mark.parametrize(
    ("keys", "final_in", "days"),
    [("", None, 7), ("reply_days = 2", 9, 2), ("", 4, 3), ("", 1, None), ("reply_days = 0", 9, None)],
)
def test_the_deadline_follows_the_rules_but_comes_before_the_final(keys, final_in, days):
    league = cup_league(keys)
    with writing(league) as write:
        schedule(write, "cup", last_month(league), final_in and league.today() + final_in * DAY, None)
    invited(league)
    assert {one.reply_by for one in SeatInvitation.objects.all()} == {days and league.today() + days * DAY}


@pytest.mark.parametrize(("keys", "emailed"), [("invite_on_closing = true", ["ann", "bob"]), ("", [])])
def test_closing_invites_if_the_rules_say_so_but_never_to_a_final_of_long_ago(mail_server, keys, emailed):
    league = cup_league(keys)
    play(league, last_month(league) - 70 * DAY, "Di", "Cy")
    run("close_period", league.slug, "cup", "--date", last_month(league))
    assert told(mail_server) == emailed
    for command in ("reopen_period", "close_period"):
        run(command, league.slug, "cup", "--date", last_month(league))
    assert told(mail_server) == []


@pytest.mark.django_db(transaction=True)
def test_heats_are_invited_one_by_one_or_together(mail_server, client):
    league = cup_league('per = "venue"')
    play(league, last_month(league), "Ann", "Di", at="The Bell")
    list(close_through(league, "cup", last_month(league)))
    bell = invited(league, "--heat", "The Bell")
    assert ({row["heat"] for row in bell.values()}, told(mail_server)) == ({"The Bell"}, ["ann", "di"])
    client.force_login(staff(league))
    client.post(page(league), {"invite": "yes"})
    assert told(mail_server) == ["ann", "bob"]
    answer(bell["Ann"]["link"].removeprefix("https://league.example"), "no")
    merge = csv.DictReader(io.StringIO(client.get(page(league, "invitations.csv")).content.decode("utf-8-sig")))
    assert [(row["heat"], row["player"]) for row in merge] == [
        ("The Anchor", "Ann"),
        ("The Anchor", "Bob"),
        ("The Bell", "Di"),
    ]
    assert "2 yet to reply" in client.get(page(league)).text

    north = Region.objects.create(league=league, name="North")
    Venue.objects.filter(name="The Bell").update(region=north)
    client.force_login(staff(league, "regional", region=north))
    keys = [f"cup/v{venue(league, name).pk}" for name in ("The Bell", "The Anchor")]
    assert [client.get(page(league, key=key)).status_code for key in (*keys, "cup")] == [200, 403, 403]


@pytest.mark.django_db(transaction=True)
def test_with_no_mail_server_the_manager_gets_links_a_sheet_and_text_for_a_chat(league, manager):
    Player.objects.filter(name="Ann").update(name="=Ann")
    assert "invitations/" in manager.get(page(league, "")).text
    pressed = manager.post(page(league), {"invite": "yes", "reply_by": league.today() + 3 * DAY}, follow=True)
    paths = links(league)
    assert "pass on their links" in pressed.text
    assert all(path in pressed.text for path in paths.values())
    chat = pressed.context["group_text"]
    assert ("=Ann\nBob" in chat, "The Anchor" in chat, "/reply/" in chat) == (True, True, False)
    ann, _ = csv.DictReader(io.StringIO(manager.get(page(league, "invitations.csv")).content.decode("utf-8-sig")))
    assert (ann["player"], ann["reply_by"]) == ("'=Ann", str(league.today() + 3 * DAY))

    answer(paths["Bob"], "no")
    assert "Seats to invite" in manager.get("/admin/").text
    assert SeatInvitation.objects.get(player__name="Cy").reply_by is None
    manager.post(page(league), {"invite": "yes", "reply_by": ""})
    assert "Seats to invite" not in manager.get("/admin/").text
    assert SeatInvitation.objects.get(player__name="Cy").reply_by is None


def test_the_manager_counts_heads_and_records_replies_which_the_door_shows(mail_server, league, manager):
    invited(league), mail_server.received()
    with writing(league) as write:
        override(write, "cup", last_month(league), player(league, "Di"), Action.GRANT, "Dealer of the year")
    for name, word in (("Ann", "yes"), ("Bob", "no"), ("Di", "yes")):
        manager.post(page(league), {word: player(league, name).pk})
    assert (seats(league), told(mail_server)) == ({"Ann": "yes", "Cy": "", "Di": "yes"}, ["cy"])
    assert manager.get(page(league)).context["count"] == (2, 1, 0, 1, 0, 2)
    door = manager.get(page(league, "door/")).text
    assert (door.count(">Coming<"), door.count(">No reply<")) == (2, 1)
    sheet = csv.DictReader(io.StringIO(manager.get(page(league, "door.csv")).content.decode("utf-8-sig")))
    assert [row["reply"] for row in sheet] == ["yes", "", "yes"]
    assert (
        "1 more than the seat limit" in manager.post(page(league), {"yes": player(league, "Cy").pk}, follow=True).text
    )


def test_a_new_date_is_emailed_only_when_the_manager_asks(mail_server, league, manager):
    invited(league), mail_server.received()
    assert "Email them the change" not in manager.get(page(league)).text
    with writing(league) as write:
        schedule(write, "cup", last_month(league), league.today() + 21 * DAY, venue(league, "The Bell"))
    invited(league)
    assert (told(mail_server), "Email them the change" in manager.get(page(league)).text) == ([], True)
    for _ in range(2):
        manager.post(page(league), {"changed": "yes"})
    messages = mail_server.received()
    assert [("New time or place" in one["Subject"], "The Bell" in one.text) for one in messages] == [(True, True)] * 2
    manager.post(page(league), {"again": player(league, "Bob").pk})
    assert told(mail_server) == ["bob"]


def test_a_final_that_is_called_off_is_emailed_once_when_the_manager_asks(mail_server, league, manager):
    invited(league), mail_server.received()
    with writing(league) as write:
        schedule(write, "cup", last_month(league), league.today() + 20 * DAY, venue(league), not_played=True)
    assert "Email them that it is off" in manager.get(page(league)).text
    for _ in range(2):
        manager.post(page(league), {"changed": "yes"})
    ann, bob = mail_server.received()
    assert (ann["Subject"].startswith("Called off: The Cup"), "will not be played" in bob.text) == (True, True)
    assert "STATUS:CANCELLED" in next(ann.iter_attachments()).get_content()
    assert "Email them that it is off" not in manager.get(page(league)).text


def test_only_a_sooner_deadline_is_emailed_and_only_to_those_yet_to_reply(mail_server, league, manager):
    answer(links(league)["Ann"], "yes"), mail_server.received()
    for days, emailed in ((9, []), (2, ["bob"]), (2, [])):
        manager.post(page(league), {"deadline": "yes", "reply_by": league.today() + days * DAY})
        assert told(mail_server) == emailed


def test_emailing_a_corrected_address_ends_the_link_that_went_to_the_wrong_one(mail_server, league, manager):
    old, _ = links(league), mail_server.received()
    Player.objects.filter(name="Bob").update(email="robert@example.org")
    for name in ("Ann", "Bob"):
        manager.post(page(league), {"again": player(league, name).pk})
    ann, bob = mail_server.received()
    assert (ann.paths[0], bob.recipients) == (old["Ann"], ["robert@example.org"])
    assert [answer(path, "yes").status_code for path in (old["Bob"], bob.paths[0])] == [404, 302]


def test_an_invitation_that_is_held_up_is_not_sent_once_the_seat_is_given_up(mail_server, league, manager):
    mail_server.stop()
    invited(league), mail_server.received()
    manager.post(page(league), {"no": player(league, "Bob").pk})
    mail_server.start()
    invited(league)
    assert told(mail_server) == ["ann", "cy"]


def test_names_stay_text_in_the_email_the_page_and_the_calendar(mail_server, league, client):
    markup = "<x-evil>\r\nATTENDEE:eve"
    Player.objects.filter(name="Ann").update(name="Ann <x-evil>")
    Venue.objects.update(address=markup)
    invited(league)
    ann, _ = mail_server.received()
    for html in (ann.html, client.get(ann.paths[0]).text):
        assert ("<x-evil>" in html, html.count("&lt;x-evil&gt;")) == (False, 2)
    assert "Hello Ann <x-evil>," in ann.text
    assert "attendee" not in Calendar.from_ical(next(ann.iter_attachments()).get_content()).walk("VEVENT")[0]


@pytest.mark.django_db(transaction=True)
def test_running_it_again_after_the_mail_server_was_down_sends_each_invitation_once(mail_server, league):
    mail_server.stop()
    assert "could not be sent" in run("invite", league.slug, "cup")[1]
    league.emails.update(next_try_at=timezone.now() + DAY)
    with pytest.raises(CommandError, match="2 emails could not be sent"):
        run("send_outbox")
    mail_server.start()
    assert "could not be sent" not in run("invite", league.slug, "cup")[1]
    assert len(mail_server.messages) == 2
    assert run("send_outbox")[0] == "Sent 0 emails.\n"
