import datetime

import pytest

from league.models import AuditEntry, Suspension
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
