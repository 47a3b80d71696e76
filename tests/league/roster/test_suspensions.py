import datetime

import pytest

from league.models import AuditEntry, Region, Suspension, User, Venue
from league.roster.suspensions import Length, last_day
from tests.support.leagues import day, make_league, player, staff, venue

pytestmark = pytest.mark.django_db
URL = "/admin/league/suspension/"
DAY = datetime.timedelta(days=1)


@pytest.fixture
def league():
    return make_league()


def give(client, league, length, days_ahead=0, **more):
    typed = {"player": player(league, "Ann").pk, "length": length, "start": league.today() + days_ahead * DAY}
    return client.post(f"{URL}add/", {**typed, **more})


@pytest.mark.parametrize(
    ("start", "length", "end"),
    [
        ("2026-03-03", "night", "2026-03-03"),
        ("2026-03-03", "week", "2026-03-09"),
        ("2026-01-15", "month", "2026-02-14"),
        ("2026-12-01", "month", "2026-12-31"),
        ("2026-01-31", "month", "2026-02-28"),
        ("2026-11-10", "quarter", "2027-02-09"),
        ("2028-02-29", "year", "2029-02-28"),
        ("2026-03-03", "ban", None),
    ],
)
def test_lengths_count_their_first_day(start, length, end):
    assert last_day(day(start), Length(length)) == day(end)


def test_a_host_gives_one_night_and_no_more(client, league):
    host = staff(league, "host", [venue(league)])
    client.force_login(host)
    assert "not one that you may give" in give(client, league, "week").text
    assert "tonight or last night" in give(client, league, "night", 1).text
    assert give(client, league, "night", end="2099-01-01").status_code == 302
    assert "already has this suspension" in give(client, league, "night").text
    night = Suspension.objects.get()
    assert client.post(f"{URL}{night.pk}/change/", {"start": night.start, "end": ""}).status_code == 403
    assert (night.start, night.end, night.given_by) == (league.today(), league.today(), host)
    client.post(f"{URL}{night.pk}/lift/")
    assert not Suspension.objects.exists()


def test_a_managers_ban_is_shown_to_hosts_without_its_reason_and_only_a_manager_lifts_it(client, league):
    manager, host = staff(league), staff(league, "host", [venue(league)])
    client.force_login(manager)
    give(client, league, "ban", -10, reason="Marked cards")
    ban = Suspension.objects.get()
    league.refresh_from_db()
    assert (ban.end, league.standings_revision) == (None, league.revision)
    assert "Marked cards" in client.get(URL).text

    client.force_login(host)
    assert "Banned" in client.get(URL).text
    assert "Marked" not in client.get(URL).text + client.get(f"{URL}{ban.pk}/change/").text
    assert client.get(f"{URL}?reason__startswith=M").status_code == 400
    assert client.post(f"{URL}{ban.pk}/lift/").status_code == 403

    client.force_login(manager)
    client.post(f"{URL}{ban.pk}/lift/")
    assert Suspension.objects.get().end == league.today() - DAY
    assert AuditEntry.objects.first().action == "lifted"


def test_the_form_opens_on_the_player_asked_for_if_they_are_in_the_league(client, league):
    client.force_login(staff(league))
    ann, stranger = player(league, "Ann"), player(make_league(), "Zed")
    assert "selected>Ann<" in client.get(f"{URL}add/?player={ann.pk}").text
    assert "Zed" not in client.get(f"{URL}add/?player={stranger.pk}").text
    assert "valid choice" in give(client, league, "night", player=stranger.pk).text
    assert "too far ahead" in give(client, league, "year", start="9999-06-01").text


@pytest.fixture
def people(league):
    """The host's venue is in North. Everyone has an address at example.org."""
    north, south = (Region.objects.create(league=league, name=name, key=name) for name in ("North", "South"))
    Venue.objects.filter(pk=venue(league).pk).update(region=north)
    Venue.objects.filter(pk=venue(league, "The Mill").pk).update(region=south)
    player(league, "Ann", email="ann@example.org")
    found = {
        "host": staff(league, "host", [venue(league)], "host"),
        "north": staff(league, "regional", username="north", region=north),
        "south": staff(league, "regional", username="south", region=south),
        "manager": staff(league, username="manager"),
    }
    for name in found:
        User.objects.filter(username=name).update(email=f"{name}@example.org")
    return found


@pytest.fixture
def review_url(client, league, people, mail_server):
    client.force_login(people["host"])
    give(client, league, "night", reason="Threw the cards")
    return f"{URL}{Suspension.objects.get().pk}/review/"


def test_a_hosts_suspension_holds_at_once_and_goes_to_the_venues_managers(
    client, league, people, review_url, mail_server
):
    assert Suspension.objects.covering(league.today()).get().venue == venue(league)
    sent = mail_server.received()
    assert sorted(message.recipients for message in sent) == [["manager@example.org"], ["north@example.org"]]
    assert all(review_url in message.paths for message in sent)
    for who, decides in (("host", False), ("south", False), ("north", True), ("manager", True)):
        client.force_login(people[who])
        assert (review_url in client.get("/admin/").text) == decides
        assert client.get(review_url).status_code == (200 if decides else 403)


@pytest.mark.parametrize(("decision", "days"), [("confirm", 1), ("week", 7)])
def test_the_player_is_told_the_decision_once_but_not_the_hosts_note(
    client, league, people, review_url, mail_server, decision, days
):
    mail_server.received()
    client.force_login(people["north"])
    for _ in range(2):
        client.post(review_url, {"decision": decision, "message": "Please <b>calm</b> down"})
    suspension = Suspension.objects.get()
    last = league.today() + (days - 1) * DAY
    assert (suspension.end, suspension.awaits_review, suspension.reviewed_by) == (last, False, people["north"])
    [told] = mail_server.received()
    assert told.recipients == ["ann@example.org"]
    assert f"{last.day} {last:%B %Y}" in told.text
    assert "<b>calm" in told.text
    assert "<b>calm" not in told.html
    assert "Threw" not in told.text + told.html
    assert review_url not in client.get("/admin/").text
    client.force_login(people["host"])
    assert client.post(review_url.replace("review", "lift")).status_code == 403


def test_a_regional_manager_cannot_overrule_the_leagues_manager(client, people, review_url):
    client.force_login(people["manager"])
    client.post(review_url, {"decision": "month"})
    client.force_login(people["north"])
    assert client.post(review_url, {"decision": "lift"}).status_code == 403
    assert client.post(review_url.replace("review", "lift")).status_code == 403


def test_one_that_is_lifted_on_review_leaves_no_record(client, people, review_url, mail_server):
    mail_server.received()
    client.force_login(people["manager"])
    client.post(review_url, {"decision": "lift"})
    assert not Suspension.objects.exists()
    assert "has been lifted" in mail_server.received()[0].text
    assert "no longer there" in client.get(review_url, follow=True).text


def test_the_manager_learns_when_the_player_could_not_be_told(client, league, people, mail_server):
    client.force_login(people["manager"])
    give(client, league, "week", player=player(league, "Bob").pk)
    assert "Bob has no email address, so tell them yourself." in client.get(URL).text
    assert not mail_server.received()
