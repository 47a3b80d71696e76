"""Boards with formulas, limits that follow the venue, and rolling boards."""

import datetime
from decimal import Decimal

import pytest

from league.access.privacy import Privacy
from league.core.errors import Refused
from league.models import Region, Venue
from league.rules.engine.rules import Board
from league.rules.files import from_toml, read_text
from league.rules.versions import document_on, rulebook
from tests.support.forms import form_data
from tests.support.leagues import adjust, day, make_league, play, player, run, staff, table

pytestmark = pytest.mark.django_db
GAMES = '[games.regular]\ntiers = [{ formula = "10 - place" }]\n[games.side]\n[awards.cash]\nmoney = 5\n[boards]\n'


def league_with(boards):
    """Ann 9 8 9, Bob 8 9, Cy 7 8. The 11th is a Sunday. The Anchor and Molly's are in the North."""
    league = make_league(GAMES + boards)
    play(league, "2026-01-11", {"player": "Ann", "prize": Decimal(20)}, "Bob", "Cy", players=9, label="1")
    play(league, "2026-01-11", "Bob", "Ann", players=4, label="2")
    play(league, "2026-01-12", "Ann", "Cy", at="Molly's", players=6)
    play(league, "2026-01-20", "Cy", kind="side", players=30)
    Venue.objects.filter(league=league).update(region=Region.objects.create(league=league, name="North"))
    return league


def scores(league, *flags, board="b"):
    return {row["player"]: row["score"] for row in table("standings", league.slug, "--board", board, *flags)}


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("10 * nights + weeks", {"Ann": "22", "Bob": "11", "Cy": "22"}),
        ("10 * finishes(1) + finishes(games_held - 1)", {"Ann": "23", "Bob": "12", "Cy": "1"}),
        ("100 * score(1) + score(3)", {"Ann": "908", "Bob": "900", "Cy": "800"}),
        ("3 * on('average')", {"Ann": "26", "Bob": "25.5", "Cy": "15"}),
        ("100 * games_held + 10 * nights_held + average_field", dict.fromkeys(["Ann", "Bob", "Cy"], "327.5")),
        ("average_ranked", dict.fromkeys(["Ann", "Bob", "Cy"], "2.5")),
        ("-prizes / cashes", {"Ann": "-20", "Bob": "", "Cy": ""}),
    ],
)
def test_a_board_ranks_by_a_formula_over_its_own_kinds(formula, expected):
    found = scores(league_with(f'b = {{ kinds = ["regular"], rank_by = "{formula}" }}'))
    assert found == expected
    assert list(found.values()) == sorted(found.values(), key=lambda text: -float(text or "-inf"))


def test_a_formula_breaks_ties():
    league = league_with('b = { rank_by = "games", tiebreaks = ["score(1)"], min_games = 3 }')
    assert [(row["rank"], row["player"]) for row in table("standings", league.slug, "--board", "b")] == [
        ("1", "Ann"),
        ("2", "Cy"),
    ]


def test_limits_follow_the_place():
    league = league_with(
        'b = { best = { default = 1, north = 2, "The Anchor" = "games_held - 9" } }\n'
        'half = { min_games = "games_held / 3 + 0.9" }\nnone = { best = { South = 1 } }'
    )
    assert scores(league)["Ann"] == "9"
    assert scores(league, "--region", "North")["Ann"] == "18"
    assert scores(league, "--venue", "The Anchor")["Ann"] == "9"
    assert scores(league, board="none")["Ann"] == "26"
    assert list(scores(league, board="half")) == ["Ann", "Cy"]
    play(league, "2026-01-21", "Bob")
    assert list(scores(league, board="half")) == ["Ann", "Bob", "Cy"]


def test_a_name_that_is_no_place_gets_a_warning(tmp_path):
    league = league_with("")
    (tmp_path / "rules.toml").write_text(GAMES + "b = { best = { North = 1, Nroth = 2, default = 3 } }")
    warnings = run("load_rules", league.slug, tmp_path / "rules.toml", "--rescore")[1]
    assert warnings == "warning: “Nroth” has a limit of its own, but is no venue or region.\n"


def test_a_venue_night_takes_its_games_and_the_adjustments_of_its_weekday():
    league = league_with('b = { rank_by = "points + 0" }')
    anchor = Venue.objects.get(name="The Anchor")
    adjust(league, "2026-01-18", "Cy", points=100, venue=anchor)
    adjust(league, "2026-01-19", "Cy", points=1000, venue=anchor)
    for board in ("b", "points"):
        sundays = scores(league, "--venue", "The Anchor", "--weekday", "sun", board=board)
        assert sundays == {"Cy": "107", "Ann": "17", "Bob": "17"}


@pytest.mark.parametrize(
    ("length", "last", "first"),
    [
        ({"last_months": 24}, "2026-03-15", "2024-03-16"),
        ({"last_months": 1}, "2026-04-30", "2026-04-01"),
        ({"last_months": 1}, "2026-03-27", "2026-02-28"),
        ({"last_months": 1}, "2026-03-28", "2026-03-01"),
        ({"last_months": 1}, "2026-03-30", "2026-03-01"),
        ({"last_months": 1}, "2026-12-31", "2026-12-01"),
        ({"last_days": 14}, "2026-03-15", "2026-03-02"),
        ({"last_days": 14}, "0001-01-02", "0001-01-01"),
    ],
)
def test_a_rolling_board_counts_back_from_the_day_after_the_last(length, last, first):
    board = Board("b", "B", **length)
    assert board.rolling_days(day(last), day("2030-01-01")) == (day(first), day(last))
    assert board.rolling_days(day("2030-01-01"), day(last)) == (day(first), day(last))


def test_a_rolling_board_runs_to_today_and_says_what_drops_off_next(client):
    league = make_league(GAMES + "b = { last_days = 10 }")
    today = league.today()
    for days_ago, place in ((10, 1), (7, 2), (0, 3), (-1, 4)):
        play(league, today - datetime.timedelta(days_ago), {"player": "Ann", "place": place}, players=9)
    assert scores(league, "--from", today) == {"Ann": "15"}
    page = client.get(f"/{league.slug}/players/{player(league, 'Ann').pk}/?board=b")
    assert page.context["drops_next"]["on"] == today + datetime.timedelta(3)
    assert page.context["drops_next"]["points"] == 8


@pytest.mark.parametrize(
    ("boards", "cause"),
    [
        ('b = { rank_by = "points / ranked" }', "rank_by: “ranked” is not something"),
        ("b = { tiebreaks = [\"led('wins', 'venue')\"] }", "tiebreaks[1]: “led” is not a function"),
        ("b = { rank_by = \"on('nope')\" }", "on('nope') names no board"),
        ('b = { rank_by = "on(wins)" }', "write on with quotes"),
        ("a = { rank_by = \"on('b')\" }\nb = { tiebreaks = [\"on('a')\"] }", "can't read each other"),
        ('b = { best = "points" }', "best: “points” is not something"),
        ("b = { best = 0 }", "best: must be a whole number from 1"),
        ("b = { best = { North = [] } }", "best: must be"),
        ("b = { last_days = 1, last_months = 1 }", "can't be used with last_days"),
    ],
)
def test_a_bad_board_is_refused_by_name(boards, cause):
    with pytest.raises(Refused) as refusal:
        read_text(GAMES + boards)
    assert cause in str(refusal.value)


def test_pages_and_the_api_show_a_formula_board(client):
    league = league_with('b = { rank_by = "points / cashes", best = "games_held / 2", tiebreaks = ["score(2)"] }')
    query, anchor = "?board=b&month=2026-01", Venue.objects.get(name="The Anchor").pk
    rankings = client.get(f"/{league.slug}/rankings/{query}&sort=-score").text
    assert "Ranked by points / cashes." in rankings
    assert "best 2 games, on the games so far" in rankings
    assert "Ties are broken by 2nd-best game." in rankings
    assert "a score of 18" in client.get(f"/{league.slug}/players/{player(league, 'Ann').pk}/{query}").text
    assert "games held / 2" in client.get(f"/{league.slug}/scoring/").text
    night = client.get(f"/{league.slug}/rankings/{query}&venue=night:{anchor}:tue")
    assert "The Anchor, Sunday" in night.text
    assert [row.name for row in night.context["selection"].ranking] == ["Cy"]
    answer = client.get(f"/api/v1/leagues/{league.slug}/standings{query}").json()
    assert [row["measures"]["score"] for row in answer["results"]] == [18, None, None]
    assert (answer["board"]["best"], answer["board"]["limits"]) == (2, {"best": {"default": "games_held / 2"}})


def test_a_board_that_reads_money_through_another_is_hidden_with_money():
    boards = "a = { rank_by = \"on('profit')\" }\nb = { rank_by = \"on('a')\" }\nc = { rank_by = \"on('wins')\" }"
    league = make_league(GAMES + boards, hide_money=True)
    assert {"a", "b", "c"} & Privacy(league).boards(rulebook(league).on()).keys() == {"c"}


def test_the_editor_takes_formulas_and_tables_and_previews_them(client):
    league = league_with("b = {}")
    client.force_login(staff(league))
    url = "/admin/points/ruleset/edit/boards/?key=b"
    typed = {"rank_by": "-score(1)", "tiebreaks": "wins, max(nights, 2)", "best": "default = 1.50\r\nEast = games_held"}
    review = client.post(url, form_data(client.get(url), step="review", **typed))
    written = {"rank_by": "-score(1)", "best": {"default": Decimal("1.50"), "East": "games_held"}}
    assert review.context["file"].document["boards"]["b"] == written | {"tiebreaks": ["wins", "max(nights, 2)"]}
    assert review.context["boards"][1][1][0] == ("Cy", (3, None), (1, -8))
    assert "“East” has a limit of its own" in review.text


def test_limits_are_stored_as_written():
    text = GAMES + 'b = { best = { Z = 1.50, "A\'s" = "2" }, min_games = "0" }\nc = { best = 3 }'
    assert repr(document_on(make_league(text))["boards"]) == repr(from_toml(text)["boards"])
