"""A game dated 1926: it is asked about, and if it is stored all the same, closing skips the empty years."""

import datetime

import pytest
from django.core.management import CommandError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from points.finals.closing import close_due
from points.finals.lists import qualifiers
from tests.support.leagues import VENUE, adjust, draft, make_league, play, run, staff, venue
from tests.support.visitor import game_form
from tournaments.models import Game
from tournaments.results.games import GameSave
from tournaments.results.submitting import System, submit

pytestmark = pytest.mark.django_db


@pytest.fixture
def league():
    league = make_league(slug="river")
    play(league, "2026-03-03", "Ann", "Bob")
    return league


@pytest.mark.parametrize(("date", "codes"), [("1926-03-10", ["early_date"]), ("2025-01-07", [])])
def test_a_date_long_before_the_first_result_is_a_question(league, date, codes):
    save = GameSave(draft(league, date, "Ann", "Bob"))
    [verdict] = submit(System(league), [save])
    assert [question.code for question in verdict.questions] == codes
    assert (verdict.game_id is None) == bool(codes)


def test_the_game_screen_asks(league, client):
    client.force_login(staff(league))
    response = client.post("/admin/tournaments/game/add/", game_form(venue(league).pk, "1926-03-10", 1, ["Ann", "Bob"]))
    assert "1926-03-10 is long before the league" in response.text
    assert Game.objects.count() == 1


def sheet(tmp_path, *dates):
    path = tmp_path / "sheet.csv"
    path.write_text(
        "date,venue,player,place\n" + "".join(f"{date},{VENUE},Ann,1\n{date},{VENUE},Bob,2\n" for date in dates)
    )
    return path


@pytest.mark.parametrize("slug", ["river", "empty"])
def test_an_import_asks_until_it_is_told_that_the_sheet_is_right(league, tmp_path, slug):
    make_league(slug="empty")
    path = sheet(tmp_path, "2026-03-10", "1926-03-17")
    with pytest.raises(CommandError, match=r"row 4, column date: 1926-03-17 is long before .*--as-written"):
        run("import_results", slug, path)
    assert Game.objects.count() == 1
    run("import_results", slug, path, "--as-written")
    assert Game.objects.count() == 3


def test_a_history_that_leads_up_to_the_first_result_is_not_asked_about(league, tmp_path):
    assert "long before" not in "".join(
        run("import_results", "river", sheet(tmp_path, *(f"{year}-06-01" for year in range(2015, 2026))))
    )


def test_closing_skips_the_years_between_a_stray_result_and_the_rest(league):
    play(league, "1926-03-10", "Ann", "Bob")
    closed = close_due(league, "main-event", datetime.date(2026, 6, 20))
    assert [row.period.slug for row in closed] == ["1926-03", "2026-03", "2026-04", "2026-05"]


def test_a_late_period_costs_no_more_than_an_early_one_and_sees_a_save_made_in_between(league):
    adjust(league, "2026-03-03", "Ann", wins=200)
    closing, costs = close_due(league, "main-event", datetime.date(2028, 3, 20)), []
    for _ in range(20):
        with CaptureQueriesContext(connection) as queries:
            next(closing)
        costs.append(sum('FROM "points_finalperiod"' in query["sql"] for query in queries))
    assert max(costs[2:]) < costs[0]
    play(league, "2027-12-07", "Cy", "Bob")
    assert len(list(closing)) == 4
    assert "Cy" in [seat.name for seat in qualifiers(league, "main-event", datetime.date(2027, 12, 7)).seats]
