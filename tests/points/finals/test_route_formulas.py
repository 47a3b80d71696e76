"""Routes with conditions and limits that follow the venue, and stacks that read the standings."""

import pytest

from league.core.errors import Refused
from league.models import Suspension
from league.rules.files import read_text
from points.finals.lists import qualifiers
from points.rule_changes.impact import seat_changes
from tests.support.forms import form_data
from tests.support.leagues import day, make_league, play, player, staff, table
from tournaments.models import Event

pytestmark = pytest.mark.django_db
GAMES = '[games.regular]\ntiers = [{ formula = "10 - place" }]\n'
END = day("2026-01-31")


def rules(routes, more=""):
    return f"{GAMES}[finals.cup]\nmonths = 1\nroutes = [{routes}]\n{more}"


def league_with(routes, more=""):
    """The Anchor: Ann 18 in one night, Bob 17 and Cy 15 in two. Molly's: Di 9, Bob 8. So Bob has 25 in all."""
    league = make_league(rules(routes, more))
    play(league, "2026-01-06", "Ann", "Bob", "Cy", label="1", players=12)
    play(league, "2026-01-06", "Ann", label="2", players=4)
    play(league, "2026-01-13", "Bob", "Cy", players=10)
    play(league, "2026-01-14", "Di", "Bob", at="Molly's", players=6)
    return league


def seats(league, key="cup"):
    return {seat.name: seat for seat in qualifiers(league, key, END).seats}


def missing(league, name, key="cup"):
    return [one.text for one in qualifiers(league, key, END).chances(player(league, name).pk).routes]


def test_someone_who_fails_when_uses_no_slot_and_is_no_alternate_but_counts_in_the_percent():
    league = league_with('{ name = "In", top_percent = 50, when = "nights >= 2 and finishes(2) >= 1" }')
    assert list(seats(league)) == ["Bob", "Cy"]
    assert seats(league)["Cy"].reason == "3rd with 15 points"
    assert not qualifiers(league, "cup", END).alternates
    assert missing(league, "Ann") == ["2 nights needed, 1 played"]
    play(league, "2026-01-20", {"player": "Ann", "place": 9}, players=9)
    assert list(seats(league)) == ["Bob", "Ann"]


def test_a_when_that_cannot_be_worked_out_is_false():
    league = league_with('{ name = "In", when = "points / wins < 10" }')
    assert list(seats(league)) == ["Ann", "Di"]
    assert missing(league, "Cy") == ["Needs points / wins < 10, and has 15 points, 0 wins"]


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        ('top = "1 if average_field <= 10 else 3"', {"Ann", "Bob", "Cy", "Di"}),
        ('top = "games_held / 2.9"', {"Ann", "Bob", "Di"}),
        ('top = "games_held - 2"', {"Ann"}),
        ('top = 1, only_if = "nights_held >= 2"', {"Ann"}),
        ('top = 1, only_if = { "Molly\'s" = false }', {"Ann"}),
        ('top = { "The Anchor" = 1 }', {"Ann", "Di", "Bob"}),
        ('at_least = "9 * nights_held"', {"Ann", "Di"}),
        ('top = "1 / (games_held - 1)"', {"Ann"}),
    ],
)
def test_each_race_has_its_own_limits(limits, expected):
    league = league_with(f'{{ name = "In", per = "venue", pass_down = false, {limits} }}')
    assert set(seats(league)) == expected
    assert all(missing(league, name) for name in ("Bob", "Cy", "Ed"))


def test_a_route_reads_a_board_of_formulas():
    league = league_with('{ name = "In", board = "b", top = 2 }', '[boards.b]\nrank_by = "-points / wins"')
    assert [(name, seat.reason) for name, seat in seats(league).items()] == [
        ("Ann", "1st with a score of -9"),
        ("Di", "1st with a score of -9"),
    ]
    assert missing(league, "Cy") == ["No score yet"]


def test_a_stack_reads_ranks_leads_and_seats_and_a_suspension_moves_no_rank():
    routes = '{ name = "Won", board = "wins", at_least = 1 }, { name = "Bar", top = 1, per = "venue" }'
    league = league_with(routes, "stack = \"1000 * (ranked + 1 - rank) + 100 * led('points', 'venue') + seats\"")
    Suspension.objects.create(player=player(league, "Bob"), start=day("2026-01-20"))
    assert {name: seat.stack for name, seat in seats(league).items()} == {"Ann": 3102, "Di": 1102, "Cy": 2000}
    assert "rank 2) + 100 × 1 venues led on Points + 2 seats won" in seats(league)["Ann"].working


def test_a_feeder_route_takes_its_limit_from_the_heat_and_its_when_from_this_final():
    bar = '[finals.bar]\nmonths = 1\nper = "venue"\nroutes = [{ name = "All" }]'
    route = '{ name = "On", final = "bar", top = "nights_held", when = "nights >= 2" }'
    league = league_with(route, 'stack = "seats"\n' + bar)
    play(league, "2026-02-03", "Ann", "Cy", "Bob", final="bar")
    play(league, "2026-02-04", "Bob", "Di", at="Molly's", final="bar")
    assert {name: seat.stack for name, seat in seats(league).items()} == {"Bob": 2, "Cy": 1}


def test_a_route_reads_its_finals_pool():
    pool = '[pools.kitty]\nfinal = "cup"\nper_game = 100\nfrom_pot = false'
    league = league_with('{ name = "In", top = "floor(pool(\'kitty\') / 250)" }', pool)
    assert list(seats(league)) == ["Bob"]
    play(league, "2026-01-20", "Ed")
    assert list(seats(league)) == ["Bob", "Ann"]


def test_a_moved_game_counts_for_its_usual_night():
    league = league_with('{ name = "In", per = "night", top = "nights_held" }', '[boards.b]\nrank_by = "nights"')
    play(league, "2026-01-21", "Ed")
    Event.objects.filter(date="2026-01-21").update(weekday=1)
    assert {seat.where for seat in seats(league).values()} == {"The Anchor, Tuesday", "Molly's, Wednesday"}
    for board in ("points", "b"):
        tuesdays = table("standings", league.slug, "--board", board, "--venue", "The Anchor", "--weekday", "tue")
        assert {row["player"] for row in tuesdays} == {"Ann", "Bob", "Cy", "Ed"}


@pytest.mark.parametrize(
    ("route", "more", "cause"),
    [
        ('when = "seats < 2"', "", "when: “seats” is not something"),
        ('top = "points"', "", "top: “points” is not something"),
        ("when = \"led('points', 'league')\"", "", "must end in one of venue, region, night"),
        ("top = \"pool('none')\"", "", "must name a league-wide pool"),
        ("top = \"pool('k')\"", 'per = "venue"\n[pools.k]\nfinal = "cup"', "must name a league-wide pool"),
        ("top = 1", 'stack = "pool(\'k\')"\n[pools.k]\nfinal = "cup"', "“pool” is not a function"),
    ],
)
def test_a_bad_route_is_refused_by_name(route, more, cause):
    with pytest.raises(Refused) as refusal:
        read_text(rules(f'{{ name = "In", {route} }}', more))
    assert cause in str(refusal.value)


def test_players_read_the_conditions_and_a_manager_edits_and_previews_them(client):
    route = '{ name = "In", top = "games_held", when = "nights >= 2", only_if = "average_field > 1" }'
    league = make_league(rules(route, 'stack = "100 * rank"'))
    play(league, league.today(), "Ann", "Bob")
    scoring = client.get(f"/{league.slug}/scoring/").text
    assert "The number of seats: games held." in scoring
    assert "A player also needs nights played ≥ 2." in scoring
    assert "2 nights needed, 1 played" in client.get(f"/{league.slug}/players/{player(league, 'Ann').pk}/").text
    assert client.get(f"/{league.slug}/").status_code == 200
    client.force_login(staff(league))
    url = "/admin/points/ruleset/edit/finals/?key=cup"
    assert client.post(url, form_data(client.get(url), step="review")).context["settings"] == []
    review = client.post(url, form_data(client.get(url), step="review", routes__0__when="finishes(1) == 1"))
    [differences] = seat_changes(league, review.context["file"], None).values()
    assert [(one.name, one.after.stack) for one in differences] == [("Ann", 100)]
