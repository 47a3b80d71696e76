import csv
import io

import pytest
from openpyxl import load_workbook

from league.models import Region
from tests.support.leagues import make_league, play, venue
from tests.support.pages import change, read, rows, source

SEASON = 'extends = "points-league"\n[seasons.Spring]\nfrom = 2026-02-01\nto = 2026-04-30'


def names_and_points(client, league, query=""):
    return [(row[1], row[2]) for row in rows(client, league, query)]


def test_rankings_open_on_the_finals_period_with_movement_since_the_week_before(client, league):
    assert [row[:3] for row in rows(client, league)] == [
        ["1 up 1", "Bob Baker", "260"],
        ["2 down 1", "Ann Archer", "250"],
        ["3", "Cy Young", "230"],
    ]
    assert "Updated" in read(client, league, "rankings/")


def test_a_newcomer_is_marked_as_new(client, league):
    play(league, "2026-03-18", "Dee")
    assert rows(client, league)[-1][:2] == ["4 new", "Dee"]


@pytest.mark.parametrize(
    ("rules", "points"),
    [(SEASON, "280"), ("points-league", "140"), ("[games.regular]\nplayed = 140", "420")],
    ids=["a season", "a final's period", "neither: all time"],
)
def test_the_current_period(client, rules, points):
    league = make_league(rules)
    for day in ("2026-01-10", "2026-02-10", "2026-03-10"):
        play(league, day, "Ann")
    assert names_and_points(client, league) == [("Ann", points)]


def test_an_empty_current_period_gives_way_to_the_latest_with_results(client, league, calendar):
    calendar("2027-08-01")
    assert names_and_points(client, league)[0] == ("Bob Baker", "260")
    assert "no results in August 2027 yet, so this is March 2026" in read(client, league, "rankings/")
    assert "No results in August 2027" in read(client, league, "rankings/?month=2027-08")


@pytest.mark.parametrize(
    ("query", "leader"),
    [
        ("month=2026-02", ("Cy Young", "140")),
        ("period=2026-02", ("Cy Young", "140")),
        ("period=all", ("Ann Archer", "370")),
        ("venue=the+anchor", ("Ann Archer", "140")),
        ("board=knockouts", ("Ann Archer", "1")),
    ],
)
def test_boards_by_month_venue_and_all_time(client, league, query, leader):
    assert names_and_points(client, league, query)[0] == leader


def test_boards_by_season_and_region(client):
    league = make_league(SEASON)
    play(league, "2026-01-10", "Ann")
    play(league, "2026-02-10", "Bob")
    play(league, "2026-02-11", "Cy", at="The Bell")
    north = Region.objects.create(league=league, name="North")
    change(league, venue(league), region_id=north.pk)
    assert names_and_points(client, league, "season=spring") == [("Bob", "140"), ("Cy", "140")]
    for query in (f"region={north.pk}", "region=North", f"venue=region:{north.pk}"):
        assert names_and_points(client, league, query) == [("Bob", "140")]


def test_searching_and_sorting_keep_the_true_rank(client, league):
    assert [row[:2] for row in rows(client, league, "q=young")] == [["3", "Cy Young"]]
    assert [row[0][0] for row in rows(client, league, "sort=player")] == ["2", "1", "3"]
    assert [row[0][0] for row in rows(client, league, "sort=points")] == ["3", "2", "1"]
    assert [row[0][0] for row in rows(client, league, "sort=-knockouts")] == ["2", "1", "3"]


def test_pages_hold_fifty_and_a_page_past_the_end_is_the_last(client):
    league = make_league("pub-league")
    play(league, "2026-03-19", *(f"Player {n}" for n in range(1, 56)))
    assert len(rows(client, league)) == 50
    assert 'rel="next" href="?sort=-games&amp;page=2"' in source(
        client, league, "rankings/?sort=-games&utm_source=chat"
    )
    for page in (2, 9999):
        assert [row[0] for row in rows(client, league, f"page={page}")] == ["51", "52", "53", "54", "55"]


def test_players_short_of_the_minimum_are_told_so_while_nobody_is_ranked(client, league):
    assert rows(client, league, "board=average")[0][:3] == ["–", "Bob Baker 2 more games to count", "130.00"]


def test_tiebreaks_are_stated(client):
    league = make_league('extends = "pub-league"\n[boards.points]\ntiebreaks = ["wins", "games"]')
    assert "Ties are broken by wins, then games." in read(client, league, "rankings/")


def test_what_does_not_exist_is_named_and_never_passed_off_as_something_else(client, league):
    text = read(client, league, "rankings/?board=nope&venue=Nowhere&month=2026-13")
    assert all(part in text for part in ("no board “nope”", "no venue “Nowhere”", "“2026-13” is not a month"))
    assert client.get(f"/{league.slug}/rankings.csv?month=2026-13").status_code == 404


def test_downloads_hold_the_same_figures(client, league):
    table = list(csv.DictReader(io.StringIO(source(client, league, "rankings.csv").lstrip("\ufeff"))))
    assert [(row["rank"], row["player"], row["points"]) for row in table][:1] == [("1", "Bob Baker", "260")]
    sheet = load_workbook(io.BytesIO(client.get(f"/{league.slug}/rankings.xlsx?month=2026-02").content)).active
    assert [(row[1], row[3]) for row in sheet.values] == [("player", "points"), ("Cy Young", 140), ("Ann Archer", 120)]


def test_django_tables2_renders_the_table_once_and_the_cache_serves_it_after(client, league):
    first, second = (client.get(f"/{league.slug}/rankings/") for _ in range(2))
    assert "django_tables2/table.html" in [template.name for template in first.templates]
    assert (second.templates, second.content) == ([], first.content)


def test_a_heading_reverses_its_sort_and_passes_on_no_tracking_code(client, league):
    markup = source(client, league, "rankings/?q=b&sort=-wins&utm_source=chat")
    assert 'aria-sort="descending"><a href="?q=b&amp;sort=wins"' in markup
    assert '<a href="?q=b&amp;sort=-games"' in markup
    assert "utm_source" not in markup
    assert 'aria-sort="ascending"><a href="?sort=-rank"' in source(client, league, "rankings/?sort=nonsense")
