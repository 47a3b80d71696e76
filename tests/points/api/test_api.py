import csv
import itertools
import json
import re
from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from league.changes.writing import writing
from league.models import League, Suspension
from tests.support.leagues import adjust, day, make_league, play, player, run, staff, table, venue
from tournaments.models import Game
from tournaments.results.games import set_status

pytestmark = pytest.mark.django_db

RULES = """
default_board = "best"
[games.regular]
buy_in = 61
knockout = "1/3"
tiers = [{ from_players = 1, places = [30, 20, 10] }]
[boards.best]
best = 1
tiebreaks = ["wins", "profit"]
[seasons.spring]
from = 2026-03-01
to = 2026-03-31
[finals.main]
months = 1
stack = "1000 + prizes"
routes = [{ name = "Top", board = "points", top = 1 }]
"""
ROOT = "/api/v1/leagues/riverside"


@pytest.fixture
def league():
    league = make_league(RULES, "riverside")
    ann = player(league, "Ann Archer", email="ann@example.org")
    Suspension.objects.create(player=ann, start=day("2027-01-01"), reason="Threw a chair")
    out = {"player": "Bob Baker", "eliminated_by": ["Ann Archer"]}
    play(league, "2026-03-03", {"player": "Ann Archer", "prize": Decimal(177)}, out, "Cy Cole")
    play(league, "2026-04-07", "Bob Baker", "Ann Archer", at="The Bell")
    adjust(league, "2026-03-01", "Ann Archer", note="Owed to Ann Archer", points=Decimal("0.333"))
    return league


@pytest.fixture
def get(client, league):
    def get(path, status=200, **query):
        response = client.get(ROOT + path, query)
        assert response.status_code == status, response.text
        return response.json()

    return get


def every_path(league):
    ann, game = player(league, "Ann Archer").pk, Game.objects.order_by("pk").first().pk
    players = ["/players", f"/players/{ann}", f"/players/{ann}/ledger"]
    return [
        "",
        "/venues",
        "/standings",
        *players,
        "/games",
        f"/games/{game}",
        "/finals/main/qualifiers?date=2026-03-01",
    ]


def ranked(answer):
    return [(row["rank"], row["player"]["name"], row["measures"]["points"]) for row in answer["results"]]


def test_standings_follow_the_board_range_and_venue(get, league):
    assert ranked(get("/standings")) == [(1, "Ann Archer", 30.67), (2, "Bob Baker", 30), (3, "Cy Cole", 10)]
    assert ranked(get("/standings", board="points"))[0] == (1, "Ann Archer", 50.67)
    april = [(1, "Bob Baker", 30), (2, "Ann Archer", 20)]
    for query in (
        {"month": "2026-04"},
        {"from": "2026-04-01"},
        {"venue": "the bell"},
        {"venue": venue(league, "The Bell").pk},
    ):
        assert ranked(get("/standings", **query)) == april
    assert ranked(get("/standings", season="spring"))[1] == (2, "Bob Baker", 20)


def test_every_measure_equals_the_commands(get, league):
    for row, printed in zip(get("/standings")["results"], table("standings", league.slug), strict=True):
        assert row["measures"] == {measure: float(printed[measure]) for measure in list(printed)[3:]}


def test_following_next_visits_each_row_once_with_its_true_rank(client, league):
    url, rows = f"{ROOT}/standings?per_page=2&board=games", []
    while url:
        answer = client.get(url).json()
        url, rows = answer["next"], rows + answer["results"]
    assert ([row["rank"] for row in rows], answer["count"]) == ([1, 1, 3], 3)


def test_a_ledger_adds_up_to_the_players_points(get, league):
    ann = player(league, "Ann Archer").pk
    detail, ledger = get(f"/players/{ann}"), get(f"/players/{ann}/ledger")
    assert [(entry["points"], entry["dropped"]) for entry in ledger["results"]] == [
        (0.33, False),
        (30.33, False),
        (20, True),
    ]
    assert (ledger["rounding"], ledger["points"]) == (0.01, 30.67)
    assert (detail["rank"], detail["measures"]["points"], detail["measures"]["profit"]) == (1, 30.67, 55)


def test_a_game_gives_each_finish_and_a_void_one_is_gone(get, league):
    newest, first = get("/games")["results"]
    finishes = get(f"/games/{first['id']}")["finishes"]
    assert [(f["place"], f["points"], f["knockouts"], f["prize"]) for f in finishes] == [
        (1, 30.33, 1, 177),
        (2, 20, 0, 0),
        (3, 10, 0, 0),
    ]
    assert finishes[1]["eliminated_by"] == [finishes[0]["player"]["id"]]
    with writing(league) as write:
        set_status(write, Game.objects.get(pk=newest["id"]), Game.Status.VOID)
    get(f"/games/{newest['id']}", 404)
    assert get("/games")["results"] == [first]


def test_qualifiers_give_seats_stacks_and_alternates(get):
    answer = get("/finals/main/qualifiers", date="2026-03-15")
    assert [(seat["player"]["name"], seat["stack"]) for seat in answer["results"]] == [("Ann Archer", 1177)]
    assert (answer["start"], answer["end"], answer["closed"]) == ("2026-03-01", "2026-03-31", False)
    assert (
        get("/finals/main/qualifiers", date="2026-03-15", alternates=1)["results"][0]["player"]["name"] == "Bob Baker"
    )


def test_a_merged_players_id_gives_the_kept_player(get, league):
    duplicate = player(league, "Anne Archer")
    run("merge_players", league.slug, "Ann Archer", "Anne Archer")
    assert get(f"/players/{duplicate.pk}")["name"] == "Ann Archer"
    assert get("/players")["count"] == 3


@pytest.mark.parametrize(
    ("setting", "secrets"), [("short_names", ["Archer", "Baker"]), ("hide_money", ["177", "-61", '"profit"]'])]
)
def test_a_privacy_setting_holds_on_every_endpoint(client, league, setting, secrets):
    def shown():
        answers = [client.get(ROOT + path).json() for path in every_path(league)]
        del answers[0]["standings_changed_at"]
        # An id could hold the same digits as a sum of money.
        text = re.sub(r'"(id|game)": \d+|\[\d+\]', "", json.dumps(answers))
        return [secret for secret in [*secrets, "example.org", "chair"] if secret in text]

    assert shown() == secrets
    League.objects.update(**{setting: True})
    assert shown() == []


def test_hidden_things_cannot_be_searched_for_or_ranked_by(get):
    assert get("/players", q="archer")["count"] == 1
    League.objects.update(short_names=True, hide_money=True)
    assert (get("/players", q="archer")["count"], get("/players", q="ann a")["count"]) == (0, 1)
    get("/standings", 400, board="profit")


def test_the_api_and_the_rankings_page_give_the_same_figures(client, get):
    sheet = client.get("/riverside/rankings.csv", {"month": "2026-03"}).content.decode("utf-8-sig")
    shown = [(int(row["rank"]), row["player"], float(row["points"])) for row in csv.DictReader(sheet.splitlines())]
    assert shown == ranked(get("/standings", month="2026-03")) != []


def test_a_private_league_is_open_only_to_its_own_logins(client, league):
    League.objects.update(private=True)
    outsider = staff(make_league(slug="other"))
    for user, status, listed in ((None, 404, 1), (outsider, 404, 1), (staff(league, "member"), 200, 2)):
        if user:
            client.force_login(user)
        assert {client.get(ROOT + path).status_code for path in every_path(league)} == {status}
        assert client.get("/api/v1/leagues").json()["count"] == listed


def test_one_leagues_records_are_not_found_through_another(client, league):
    make_league(RULES, "other")
    paths = [path for path in every_path(league) if path.startswith(("/players/", "/games/"))]
    assert [client.get(f"/api/v1/leagues/other{path}").status_code for path in paths] == [404] * 3


PAGED, RANGED = {"page", "per_page"}, {"month", "season", "from", "to", "venue", "region"}
HUGE, ENDLESS, EARLIEST, LATEST = "9" * 30, "9" * 5000, "0001-01-01", "9999-12-31"
BAD_VALUES = ("\0", ENDLESS, HUGE, "-1", EARLIEST, LATEST, "²")
# Any other pair is a bad parameter: 400.
STATUSES = {
    ("page", HUGE): 404,
    **{(name, value): 200 for name in ("from", "to", "date") for value in (EARLIEST, LATEST)},
    **{("q", value): 200 for value in BAD_VALUES if value != ENDLESS},
}


def assert_answers(response, status):
    assert (response.status_code, response["Content-Type"]) == (status, "application/json; charset=utf-8")
    assert status == 200 or response.json()["detail"]


def test_bad_input_gets_its_own_status_in_json_and_never_a_500(client, league):
    taken = {
        "/standings": {*PAGED, *RANGED, "board"},
        "/players": {*PAGED, "q"},
        f"/players/{player(league, 'Ann Archer').pk}/ledger": {*PAGED, *RANGED, "board"},
        "/games": PAGED | RANGED,
        "/finals/main/qualifiers": {*PAGED, "date", "alternates"},
    }
    for (path, names), value in itertools.product(taken.items(), BAD_VALUES):
        for name in names:
            response = client.get(ROOT + path, {name: value})
            assert response.status_code == STATUSES.get((name, value), 400), (path, name, value[:30])
            assert_answers(response, response.status_code)
        # What an endpoint doesn't take, it ignores.
        assert_answers(client.get(ROOT + path, dict.fromkeys(set().union(*taken.values()) - names, value)), 200)
    for path in ("%00", f"/players/{HUGE}", "/finals/%00/qualifiers", "/nothing", "/players/-1/ledger"):
        assert_answers(client.get(ROOT + path), 404)
    assert_answers(client.get(f"{ROOT}/games/x"), 400)


def test_nothing_can_be_written_without_a_key(client, league):
    for path in every_path(league):
        assert client.post(ROOT + path).status_code == (401 if path == "/games" else 405)
        assert client.delete(ROOT + path).status_code == 405


def test_the_number_of_queries_does_not_grow_with_the_league(client, league):
    def counts():
        for path in every_path(league):
            client.get(ROOT + path)
            with CaptureQueriesContext(connection) as queries:
                client.get(ROOT + path)
            yield len(queries)

    before = list(counts())
    for n in range(10, 13):
        play(league, f"2026-03-{n}", f"New {n}", "Ann Archer", at=f"Venue {n}")
    assert list(counts()) == before


def test_the_description_lists_every_endpoint(client):
    described = client.get("/api/v1/openapi.json").json()
    assert len(described["paths"]) == 12
    assert {method for path in described["paths"].values() for method in path} == {"get", "post"}
    assert client.get("/api/v1/docs").status_code == 404
