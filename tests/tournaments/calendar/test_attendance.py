from decimal import Decimal

import pytest

from league.changes.writing import writing
from league.models import Venue
from tests.support.leagues import day, make_league, play, player, staff, venue
from tournaments.calendar.attendance import by_venue, months, over_time, weeks
from tournaments.calendar.bar_chart import bars
from tournaments.models import Game
from tournaments.results.games import set_status

pytestmark = pytest.mark.django_db


@pytest.fixture
def league():
    league = make_league()
    player(league, "Dealer", guest=True)
    play(league, "2025-11-04", "Ann", "Bob")
    play(league, "2026-02-03", "Ann", "Cy", "Dealer")
    play(league, "2026-02-03", "Ann", "Di", label="2")
    play(league, "2026-02-28", "Cy", "Bob", players=9)
    play(league, "2026-03-01", "Ann", "Ed", at="The Bell")
    play(league, "2026-03-03", "Di", "Ed")
    with writing(league) as write:
        set_status(write, play(league, "2026-03-10", "Flo", "Gus"), Game.Status.VOID)
    return league


def figures(turnout):
    return turnout.events, turnout.games, turnout.visits, turnout.new, turnout.returning


def test_a_person_is_one_visit_a_night_and_new_once_at_each_venue(league):
    found = over_time(Venue.objects.filter(name="The Anchor"), months(day("2026-03-15"), 3))
    # February: four people on the 3rd and a field of nine on the 28th. Cy and Di are new, and in March Ed.
    assert [figures(month) for month in found] == [(0, 0, 0, 0, 0), (2, 3, 13, 2, 2), (1, 1, 2, 1, 1)]
    assert found[1].average == Decimal("6.5")


def test_weeks_run_from_monday_and_across_venues_a_player_is_new_once(league):
    found = over_time(Venue.objects.all(), weeks(day("2026-03-03"), 2))
    assert [(week.first, *figures(week)) for week in found] == [
        (day("2026-02-23"), 2, 2, 11, 1, 3),
        (day("2026-03-02"), 1, 1, 2, 0, 2),
    ]


def test_each_venue_has_its_own_figures_in_three_queries(league, django_assert_num_queries):
    venues = list(Venue.objects.all())
    with django_assert_num_queries(3):
        found = by_venue(venues, day("2026-02-01"), day("2026-03-31"))
    assert [figures(turnout) for _, turnout in found] == [(3, 4, 15, 3, 2), (1, 1, 2, 2, 0)]


def test_bars_share_one_scale_from_zero():
    low, high, none = bars(["a", "b", "c"], [[500, 0], [1500, 500], [0, 0]])
    assert (low.parts[0][1], high.parts, none.top) == (32.5, [(52.5, 97.5), (20, 32.5)], 150)
    assert [bar.figure for bar in (low, high, none)] == ["500", "2.0k", ""]


def test_a_host_gets_their_own_venues_report_and_it_names_no_player(league, client):
    anchor, bell = venue(league), venue(league, "The Bell")
    client.force_login(staff(league, "host", [anchor]))
    url = "/admin/tournaments/event/attendance/"
    report = client.get(f"{url}{anchor.pk}/report/?month=2026-03").text
    assert "<dt>Visits to the bar</dt><dd>2</dd><dd>13 in February</dd>" in report
    assert "Ann" not in report
    assert "The Bell" not in client.get(f"{url}?month=2026-03").text
    assert client.get(f"{url}{bell.pk}/report/").status_code == 404
    for month in ("0001-01", "9999-12", "2026-13", "x"):
        assert client.get(f"{url}{anchor.pk}/report/?month={month}").status_code == 200
