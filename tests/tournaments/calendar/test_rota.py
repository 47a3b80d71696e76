import datetime
import uuid

import pytest

from league.access.scope import scope_in
from league.changes.writing import writing
from league.models import League, User
from tests.support.leagues import draft, make_league, play, player, staff, venue
from tests.support.sheets import load
from tournaments.calendar.schedules import create_expected_events, set_cancelled, usual_kind
from tournaments.identity.players import merge_players, undo_merge
from tournaments.night.recording import open_hosted_game
from tournaments.results.games import GameSave
from tournaments.results.submitting import EVERYTHING, submit
from tournaments.tasks import remind_hosts_of_results

DAY = datetime.timedelta(days=1)
ROTA = "/admin/tournaments/event/rota/"


@pytest.fixture
def league(db):
    """Both venues play on today's weekday, and have for four weeks. Only the Anchor has a host."""
    league = make_league("[games.regular]\nplayed = 1\n[games.turbo]\nplayed = 2")
    when = f"{league.today():%A},{league.today() - 28 * DAY}"
    rows = f"The Anchor,{when},7pm;9pm,turbo;regular,dana@example.org\nBell,{when},7pm,,"
    load(league, f"venue,day,first_day,time,kind,host\n{rows}", "venues")
    return league


def night(league, at="The Anchor", weeks=0):
    return league.events.get(venue__name=at, date=league.today() + 7 * weeks * DAY)


def save_schedule_form(client, league, **changes):
    schedule = league.schedules.filter(venue=venue(league)).first()
    form = {name: getattr(schedule, name) for name in ("weekday", "time", "every_weeks", "start")}
    answer = client.post(
        f"/admin/tournaments/schedule/{schedule.pk}/change/", form | {"venue": schedule.venue_id} | changes
    )
    assert answer.status_code == 302


def test_nights_follow_the_schedule_unless_they_are_past_or_were_set_by_hand(league, client):
    client.force_login(manager := staff(league, username="max"))
    hal, ivy = player(league, "Hal"), player(league, "Ivy")
    client.post(f"/admin/tournaments/event/{night(league, weeks=2).pk}/change/", {"time": "19:00", "dealers": [ivy.pk]})
    save_schedule_form(client, league, host=f"login-{manager.pk}", dealers=[hal.pk])
    create_expected_events(league, league.today() + 7 * DAY)
    crews = [(str(one.host), [*one.dealers.all()]) for one in (night(league, weeks=weeks) for weeks in (-1, 1, 2, 6))]
    assert crews == [("dana@example.org", []), ("max", [hal]), ("None", [ivy]), ("max", [hal])]


def test_merging_two_dealers_of_one_night_can_be_undone(league):
    dealers = [player(league, "Hal"), player(league, "Hall")]
    night(league).dealers.set(dealers)
    with writing(league) as write:
        merge = merge_players(write, *dealers)
        assert list(night(league).dealers.all()) == dealers[:1]
        undo_merge(write, merge.pk)
    assert set(night(league).dealers.all()) == set(dealers)


def test_whoever_runs_the_first_game_is_the_host(league):
    assert usual_kind(venue(league).pk, league.today()) == "turbo"
    for name in ("lee", "kim"):
        host = staff(league, "host", [venue(league)], name)
        open_hosted_game(league, host, draft(league, league.today(), kind="turbo"), uuid.uuid4(), another=True)
    assert (str(night(league).host), usual_kind(venue(league).pk, league.today())) == ("lee", "regular")


def test_a_typed_result_fills_a_gap_only_if_a_host_typed_it(league):
    lee = staff(league, "host", league.venue_set.all(), "lee")
    for user, at, weeks in ((lee, "The Anchor", -1), (lee, "Bell", -1), (staff(league), "Bell", -2)):
        game = draft(league, night(league, at, weeks).date, "Ann", "Bob", at=at)
        submit(scope_in(user, league), [GameSave(game)], EVERYTHING)
    hosts = [str(night(league, *where).host) for where in (("The Anchor", -1), ("Bell", -1), ("Bell", -2))]
    assert hosts == ["dana@example.org", "lee", "None"]


def test_the_rota_shows_gaps_and_an_old_page_undoes_nothing(league, client):
    client.force_login(staff(league))
    gap, dana = night(league, "Bell").pk, league.hosts.get().pk
    assert "1 gap<" in client.get(ROTA).text
    assert "Nights with no host" in client.get("/admin/").text
    assert "can&#x27;t be chosen" in client.post(ROTA, {f"host-{gap}": "login-0", f"was-{gap}": ""}, follow=True).text
    for choice in (dana, ""):
        assert "No gaps" in client.post(ROTA, {f"host-{gap}": choice, f"was-{gap}": ""}, follow=True).text


def test_a_host_sees_only_their_own_venues_rota(league, client):
    client.force_login(staff(league, "host", [venue(league, "Bell")]))
    anchor = night(league).pk
    page = client.post(ROTA, {f"host-{anchor}": "", f"was-{anchor}": "1"}, follow=True).text
    assert ("Bell" in page, "Anchor" in page, "dana" in page, bool(night(league).host)) == (True, False, False, True)


def test_a_host_is_reminded_once_of_a_recent_overdue_result(league, mail_server):
    User.objects.filter(pk=staff(league, "host", [venue(league, "Bell")]).pk).update(email="lee@example.org")
    play(league, night(league, weeks=-2).date, "Ann", "Bob")
    with writing(league) as write:
        set_cancelled(write, night(league, "Bell", -2), True)
    remind_hosts_of_results()
    remind_hosts_of_results()
    sent = {(message["To"], message.paths[0].rpartition("=")[2]) for message in mail_server.received()}
    assert sent == {(f"{name}@example.org", str(night(league, weeks=-1).date)) for name in ("dana", "lee")}
    assert league.emails.count() == 2


def test_a_fault_in_one_league_does_not_stop_the_reminders_of_the_next(league, mail_server, caplog):
    broken = make_league(slug="broken", name="A league that comes first")
    League.objects.filter(pk=broken.pk).update(time_zone="Nowhere/Known")
    remind_hosts_of_results()
    assert {message["To"] for message in mail_server.received()} == {"dana@example.org"}
    assert "The hosts of broken could not be reminded" in caplog.messages


def test_a_host_cannot_claim_a_night_that_is_long_past(league, client):
    client.force_login(lee := staff(league, "host", [venue(league)], "lee"))
    for event in (night(league, weeks=-1), night(league)):
        client.post(f"{ROTA}?week={event.date}", {f"host-{event.pk}": f"login-{lee.pk}"})
    old = f"/admin/tournaments/event/{night(league, weeks=-2).pk}/change/"
    assert client.post(old, {"time": "19:00", "host": league.hosts.get(login=lee).pk}).status_code == 302
    assert [str(night(league, weeks=weeks).host) for weeks in (-2, -1, 0)] == [*["dana@example.org"] * 2, "lee"]
