import datetime
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from league.models import Job, Suspension, User
from tests.support.leagues import make_league, play, player, staff, venue
from tournaments.models import Event, Schedule

pytestmark = pytest.mark.django_db
DAY = datetime.timedelta(days=1)


def card(client, name):
    found = re.search(rf'<section class="card" id="{name}".*?</section>', client.get("/admin/").text, re.S)
    return found[0] if found else ""


def menu(client):
    return [link.title for _, links in client.get("/admin/").context["menu"] for link in links]


def expect_night(league, days_ago, at="The Anchor"):
    date = league.today() - days_ago * DAY
    return Event.objects.create(league=league, venue=venue(league, at), date=date, time=datetime.time(19))


@pytest.fixture
def league(client):
    league = make_league()
    play(league, league.today(), "Ann Archer", "Bob Baker")
    client.force_login(staff(league))
    return league


def test_an_install_without_leagues_offers_to_start_one(client):
    client.force_login(User.objects.create_superuser("owner"))
    assert 'href="/admin/points/ruleset/new-league/">Start a league' in client.get("/admin/").text
    assert menu(client) == ["Desk", "Logins"]


def test_an_empty_league_shows_one_step_after_another(client):
    league = make_league()
    client.force_login(staff(league))
    assert "Next: add a venue" in client.get("/admin/").text
    anchor = venue(league)
    assert "Next: set the weekly schedule" in client.get("/admin/").text
    Schedule.objects.create(league=league, venue=anchor, weekday=1, time="19:00", start=league.today())
    assert "Next: enter the first result" in client.get("/admin/").text
    play(league, league.today(), "Ann", "Bob")
    assert "Nothing needs you" in client.get("/admin/").text


def test_an_overdue_night_is_one_click_from_its_result_or_from_being_struck_off(client, league):
    late, recent = expect_night(league, 4), expect_night(league, 1)
    assert f"game/add/?venue={late.venue_id}&amp;date={late.date}" in card(client, "overdue")
    assert str(recent.date) not in card(client, "overdue")
    assert str(recent.date) in card(client, "week")
    assert client.post(f"/admin/tournaments/event/{late.pk}/cancel/", {"from_desk": ""}).url == "/admin/"
    assert card(client, "overdue") == ""


def test_a_failed_job_stays_until_the_same_work_is_done(client, league):
    failed = league.jobs.create(title="Rescore", state=Job.State.FAILED, error="Division by zero")
    assert f"/admin/league/job/{failed.pk}/retry/" in card(client, "jobs")
    league.jobs.create(title="Rescore", state=Job.State.DONE)
    assert card(client, "jobs") == ""


def test_a_period_that_has_ended_links_to_its_month_end(client, league):
    ended = league.today().replace(day=1) - DAY
    play(league, ended, "Ann Archer", "Bob Baker")
    link = re.search(r'href="([^"]+)">Review', card(client, "periods"))[1]
    assert f"{ended:%B %Y}" in client.get(link).text


def test_likely_duplicates_link_to_their_merge(client, league, monkeypatch):
    one, other = player(league, "Jonathan Pike"), player(league, "Jonathon Pike")
    merge = f"/admin/league/player/{one.pk}/merge/?with={other.pk}"
    assert merge in card(client, "duplicates")
    monkeypatch.setattr("points.desk.desk.COMPARED_AT_ONCE", 3)
    assert merge not in card(client, "duplicates")
    assert merge in client.get("/admin/desk/duplicates/").text


def test_a_host_has_their_own_venues_and_none_of_the_leagues_chores(client, league):
    expect_night(league, 5), expect_night(league, 5, "The Bell")
    play(league, league.today() - 70 * DAY, "Ann Archer", "Ann Archar", at="The Bell")
    league.jobs.create(title="Rescore", state=Job.State.FAILED)
    assert all(card(client, name) for name in ("periods", "jobs", "changes"))
    client.force_login(staff(league, "host", [venue(league)]))
    assert "The Anchor" in card(client, "overdue")
    assert "The Bell" not in client.get("/admin/").text
    assert not any(card(client, name) for name in ("periods", "jobs", "changes", "duplicates"))
    assert {"Enter a game", "Suspensions", "Attendance"} <= {*menu(client)}
    assert {"Staff", "Settings", "Rules", "Change log"}.isdisjoint(menu(client))


def test_every_page_of_the_menu_belongs_to_one_of_its_groups(client, league):
    client.force_login(User.objects.create_superuser("owner"))
    assert "More" not in dict(client.get("/admin/").context["menu"])


@pytest.mark.parametrize(
    "page",
    [
        "",
        "tournaments/event/?when=past",
        "tournaments/event/attendance/",
        "tournaments/schedule/",
        "league/suspension/",
        "league/staff/",
        "league/invitation/",
        "league/user/",
    ],
)
def test_the_number_of_queries_does_not_grow_with_the_league(client, league, page):
    owner = User.objects.create_superuser("owner")
    client.force_login(owner)

    def queries_with(names):
        for name in names:
            at = expect_night(league, 6, name).venue
            play(league, league.today(), name, "Bob Baker", at=name)
            Suspension.objects.create(
                player=player(league, name), start=league.today(), given_by=staff(league, "host", [at])
            )
            Schedule.objects.create(league=league, venue=at, weekday=1, time="19:00", start=league.today())
            league.invitations.create(name=name, digest=name, made_by=owner, expires_at="2030-01-01 00:00Z")
            league.jobs.create(title=name, state=Job.State.FAILED)
        client.get(f"/admin/{page}")
        with CaptureQueriesContext(connection) as queries:
            assert client.get(f"/admin/{page}").status_code == 200
        return len(queries)

    assert queries_with(["Ash"]) == queries_with(["Birch", "Cedar", "Elm", "Fir"])
