"""What holds for every public address. A new one is tried without being listed here."""

import datetime
import re
from decimal import Decimal

import pytest

from league.changes.writing import writing
from league.models import Region, Season
from league.rules.files import presets
from league.rules.versions import rulebook
from points.finals.closing import close_through
from points.site.requests.league_request import PARAMETERS
from points.site.urls import urlpatterns
from tests.support.leagues import adjust, day, make_league, play, player, staff, venue
from tests.support.pages import change, queries
from tournaments.calendar.schedules import save_schedule
from tournaments.models import Schedule

MONEY = """
extends = "bounty-game"
[games.regular]
buy_in = 7331
tiers = [{ formula = "7333 if spent else 0" }]
[bounties.paid]
money = 7337
points = 1
[boards.cash]
formula = "prize"
[finals.cup]
months = 1
stack = "prizes + 7339"
routes = [{ name = "Top earner", board = "profit", top = 1 }]
"""
BAD_VALUES = (
    "%00",
    "-1",
    "9" * 5000,
    "²",
    "9999-12",
    "1000-01",
    "final:cup:9999-12",
    "region:",
    "season:",
    "%ff<b>",
    "-",
)


def addresses(league, one=None, other=None):
    """Each of a league's addresses that there is a record for."""
    league.refresh_from_db()
    ids = {
        "players": one and player(league, one).pk,
        "games": league.games.order_by("pk").values_list("pk", flat=True).first(),
        "venues": league.venue_set.values_list("pk", flat=True).first(),
    }
    for pattern in map(str, (url.pattern for url in urlpatterns)):
        values = {
            "slug": league.slug,
            "pk": ids.get(pattern.split("/")[1] if "/" in pattern else ""),
            "other": other and player(league, other).pk,
            "format": "csv",
            "token": None,
            "key": next(iter(rulebook(league).on().finals), None),
        }
        names = re.findall(r"<\w+:(\w+)>", pattern)
        if names and all(values[name] for name in names) and not pattern.endswith("/logo"):
            yield "/" + re.sub(r"<\w+:(\w+)>", r"{\1}", pattern).format(**values)


def everything(client, league, *names, query=""):
    responses = [client.get(f"{path}?{query}", follow=True) for path in addresses(league, *names)]
    return "\n".join(response.text for response in responses if response["Content-Type"] != "image/png")


def money_league(**settings):
    league = make_league(MONEY, **settings)
    winner = {"player": "Ann Archer", "prize": Decimal(9871)}
    loser = {"player": "Bob Baker", "eliminated_by": ["Ann Archer"], "bounty_worn": "paid"}
    for date in ("2026-02-03", "2026-03-03"):
        play(league, date, winner, loser)
    play(league, "2026-03-07", winner, "Bob Baker", final="cup")
    adjust(league, "2026-03-04", "Ann Archer", note="Paper card of Ann Archer", wins=1)
    change(league, player(league, "Ann Archer"), email="ann@example.org", phone="555-0199")
    return league


@pytest.mark.parametrize("preset", presets())
def test_every_page_opens_in_a_league_with_no_results_and_with_some(client, preset):
    league = make_league(preset)
    for _ in range(2):
        assert {client.get(path).status_code for path in addresses(league, "Ann", "Bob")} == {200}
        play(league, "2026-03-03", "Ann", "Bob", players=6, label=str(league.games.count()))


def test_no_query_string_gives_a_500(client):
    league = money_league()
    for path in addresses(league, "Ann Archer", "Bob Baker"):
        for value in BAD_VALUES if path.endswith(("/", "csv")) else ():
            for names in (PARAMETERS, ("month", "region", "page", "sort")):
                assert client.get(f"{path}?" + "&".join(f"{name}={value}" for name in names)).status_code < 500


def test_short_names_hide_surnames_everywhere(client):
    league = money_league()
    assert "Archer" in everything(client, league, "Ann Archer", "Bob Baker")
    change(league, short_names=True)
    for query in ("", "q=ann", "board=wins&sort=player&page=6"):
        text = everything(client, league, "Ann Archer", "Bob Baker", query=query)
        assert "Ann A." in text
        assert re.findall("Archer|Baker|example.org|555-0199", text) == []
    for path in ("players/", "rankings/", "finals/cup/"):
        assert "1 win" not in client.get(f"/{league.slug}/{path}?q=archer", follow=True).text
    assert "Ann" not in client.get(f"/{league.slug}/players/?q=arch", follow=True).text


def test_hidden_money_is_hidden_everywhere(client):
    league = money_league()
    # The buy-in, the bounty, the prize, the profit, the stack, and the formula that reads what was spent.
    telltales = r'\$|if spent|(?<![\w/=.:"-])(?:7,?331|7,?337|9,?871|2,?540|17,?210|7,?339)(?![\w/])'
    assert len({*re.findall(telltales, everything(client, league, "Ann Archer", "Bob Baker"))}) >= 8
    change(league, hide_money=True)
    for query in ("", "board=profit", "board=cash", "sort=-prizes", "month=2026-02", "page=4"):
        text = everything(client, league, "Ann Archer", "Bob Baker", query=query)
        assert re.findall(f"{telltales}|Profit|Prizes|Cash", text) == [], query


def test_a_private_league_is_shut_everywhere(client):
    league = money_league()
    paths = [*addresses(league, "Ann Archer", "Bob Baker"), f"/{league.slug}/logo"]
    everything(client, league, "Ann Archer", "Bob Baker")
    change(league, private=True)
    assert {client.get(path).url.partition("?")[0] for path in paths} == {"/accounts/login/"}
    client.force_login(staff(make_league()))
    assert {client.get(path).status_code for path in paths} == {403}


def test_names_stay_text_everywhere(client):
    name = '<i>"x'
    league = make_league(name=name, tagline=name)
    play(league, "2026-03-03", name, {"player": f"{name}2", "eliminated_by": [name]}, at=name, label=name)
    play(league, "2026-03-04", name, at="Other")
    change(league, Season(league=league, name=name, start=day("2026-03-01"), end=day("2026-03-30")))
    for path in addresses(league, name, f"{name}2"):
        for query in ({}, {"q": name, "board": name}):
            response = client.get(path, query)
            assert "html" not in response["Content-Type"] or '<i>"' not in response.text, path


def sized_league(size):
    """More of everything, in months enough to fill a page of champions."""
    league = make_league()
    names = [f"Player {n}" for n in range(3 * size)]
    for n in range(size + 6):
        first = datetime.date(2026, 3, 3) - datetime.timedelta(days=30 * n)
        for label in map(str, range(size)):
            beaten = ({"player": name, "eliminated_by": names[:1]} for name in names[1:])
            play(league, first, names[0], *beaten, at=f"Venue {n % size}", label=label)
    list(close_through(league, "main-event", day("2026-02-01")))
    for n in range(size):
        play(league, datetime.date(2026, 2, 7) - datetime.timedelta(days=30 * n), *names, final="main-event")
        place = venue(league, f"Venue {n}")
        change(league, place, region_id=Region.objects.create(league=league, name=f"Region {n}").pk)
        with writing(league) as write:
            save_schedule(write, Schedule(venue=place, weekday=n, time=datetime.time(19), start=day("2026-03-20")))
    return league


def test_every_page_runs_a_fixed_number_of_queries(client):
    def counts(league):
        paths = [path.split("/", 2)[2] for path in addresses(league, "Player 0", "Player 1")]
        return [
            queries(client, league, path) for path in (*paths, "players/?q=player", "rankings/?q=player&sort=games")
        ]

    assert counts(sized_league(2)) == counts(sized_league(4))
