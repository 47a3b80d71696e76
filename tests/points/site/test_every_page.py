"""What holds for every public address. A new one is tried without being listed here."""

import datetime
import io
import re
from collections import UserDict
from decimal import Decimal
from urllib.parse import urlencode
from uuid import uuid4

import pytest
from django.core.files.base import ContentFile
from django.http import QueryDict
from django.urls import reverse
from PIL import Image

from league.access.tv_links import LEADERBOARD, tv_token
from league.changes.writing import writing
from league.core.revision_cache import RevisionCache
from league.models import Region, Season
from league.rules.files import presets
from league.rules.versions import rulebook
from points.finals.closing import close_through
from points.site.requests import league_request
from points.site.requests.league_request import PARAMETERS, LeagueRequest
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
[pools.kitty]
final = "cup"
added = 7349
payouts = [{ name = "Winner", final = "cup", amounts = [7351] }]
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


def addresses(league, one, other, lacking=()):
    """The address of each of a league's routes, by name. Only those named in `lacking` may have no record to show."""
    league.refresh_from_db()
    ids = {
        "players": player(league, one).pk,
        "games": league.games.order_by("pk").values_list("pk", flat=True).first(),
        "news": league.posts.get_or_create(title=league.name, text=league.name)[0].pk,
        "venues": league.venue_set.values_list("pk", flat=True).first(),
    }
    shared = {
        "slug": league.slug,
        "other": player(league, other).pk,
        "format": "csv",
        "key": next(iter(rulebook(league).on().finals), None),
        "token": tv_token(league, LEADERBOARD),
    }
    found, skipped = {}, set()
    for url in (url for url in urlpatterns if "slug" in url.pattern.converters):
        values = shared | {"pk": ids.get(str(url.pattern).split("/")[1])}
        if url.name == "dispute-answer":
            values["token"] = league.disputes.get_or_create(
                date=league.today(), message=league.name, defaults={"token": uuid4()}
            )[0].token
        if url.name == "pool":
            if not (pools := rulebook(league).on().pools):
                continue
            values["key"] = next(iter(pools))
        arguments = {name: values[name] for name in url.pattern.converters}
        if all(arguments.values()) and (url.name != "logo" or league.logo):
            found[url.name] = reverse(f"site:{url.name}", kwargs=arguments)
        else:
            skipped.add(url.name)
    assert skipped == set(lacking), "Teach `addresses` the ids of a new route"
    return found


class WatchedQuery(UserDict):
    """A request's parameters, which notes those that a page looks at."""

    def __init__(self, query, seen):
        self.data, self.seen = query, seen

    def __contains__(self, name):
        self.seen.add(name)
        return name in self.data

    def __getitem__(self, name):
        self.seen.add(name)
        return self.data[name]

    def items(self):
        """For the cache's key, which doesn't change a page."""
        return self.data.items()


@pytest.fixture
def answers(client, monkeypatch):
    """Every different answer that addresses give to queries.

    A query is not sent if it agrees with an earlier one on each parameter that the page looked at then.
    """
    seen, parse = set(), LeagueRequest.query.func
    monkeypatch.setattr(LeagueRequest, "query", property(lambda request: WatchedQuery(parse(request), seen)))

    def answers(paths, *queries):
        for path in paths.values():
            earlier = []
            for query in queries:
                values = QueryDict(query)
                if not any(all(values.get(name) == value for name, value in one.items()) for one in earlier):
                    seen.clear()
                    # A page from the cache would look at nothing.
                    monkeypatch.setattr(league_request, "_pages", RevisionCache(1))
                    yield client.get(f"{path}?{query}", follow=True)
                    earlier.append({name: values.get(name) for name in seen})

    return answers


def text_of(responses):
    return "\n".join(response.text for response in responses if response["Content-Type"] != "image/png")


def with_logo(league):
    Image.new("RGB", (8, 8)).save(png := io.BytesIO(), "PNG")
    league.logo.save("logo.png", ContentFile(png.getvalue()))
    return league


def money_league(**settings):
    league = with_logo(make_league(MONEY, **settings))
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
    lacking = {"logo"} if rulebook(league).on().finals else {"logo", "final"}

    def statuses(*also_lacking):
        paths = addresses(league, "Ann", "Bob", lacking | {*also_lacking})
        return {client.get(path).status_code for path in paths.values()}

    assert statuses("game", "venue", "venue-calendar") == {200}
    play(league, "2026-03-03", "Ann", "Bob", players=6)
    assert statuses() == {200}


def test_a_route_with_no_record_to_show_is_never_skipped_silently():
    with pytest.raises(AssertionError, match="Teach"):
        addresses(make_league(), "Ann", "Bob", {"logo"})


def test_no_query_string_gives_a_500(answers):
    paths = addresses(money_league(), "Ann Archer", "Bob Baker")
    # The leaderboard's own view, by another address.
    del paths["tv-link"]
    together = (PARAMETERS, ("month", "region", "page", "sort"))
    queries = ["&".join(f"{name}={value}" for name in names) for value in BAD_VALUES for names in together]
    found = [(response.request["PATH_INFO"], response.status_code) for response in answers(paths, *queries)]
    # Only a file, which can't hold a notice, and a dispute about no record are refused.
    assert {one for one in found if one[1] != 200} == {(paths["rankings-file"], 404), (paths["dispute"], 404)}
    assert found.count((paths["rankings"], 200)) == len(queries)


def test_short_names_hide_surnames_everywhere(client, answers):
    league = money_league()
    paths = addresses(league, "Ann Archer", "Bob Baker")
    assert "Archer" in client.get(paths["rankings"]).text
    change(league, short_names=True)
    text = text_of(answers(paths, "", "q=ann", "board=wins&sort=player&page=6"))
    assert "Ann A." in text
    assert re.findall("Archer|Baker|example.org|555-0199", text) == []
    for path in ("players/", "rankings/", "finals/cup/"):
        assert "1 win" not in client.get(f"/{league.slug}/{path}?q=archer", follow=True).text
    assert "Ann" not in client.get(f"/{league.slug}/players/?q=arch", follow=True).text


def test_hidden_money_is_hidden_everywhere(answers):
    league = money_league()
    paths = addresses(league, "Ann Archer", "Bob Baker")
    # The buy-in, the bounty, the prize, the profit, the stack, and the formula that reads what was spent.
    telltales = r'\$|if spent|(?<![\w/=.:"-])(?:7,?331|7,?337|9,?871|2,?540|17,?210|7,?339)(?![\w/])'
    assert len({*re.findall(telltales, text_of(answers(paths, "")))}) >= 8
    change(league, hide_money=True)
    text = text_of(answers(paths, "", "board=profit", "board=cash", "sort=-prizes", "month=2026-02", "page=4"))
    assert re.findall(f"{telltales}|Profit|Prizes|Cash", text) == []


def test_a_private_league_is_shut_everywhere_but_at_its_private_links(client):
    league = money_league()
    paths = addresses(league, "Ann Archer", "Bob Baker")
    # So that the cache holds each page.
    assert {client.get(path).status_code for path in paths.values()} == {200}
    change(league, private=True)
    for private_link in ("tv-link", "dispute-answer"):
        assert client.get(paths.pop(private_link)).status_code == 200
    assert {client.get(path).url.partition("?")[0] for path in paths.values()} == {"/accounts/login/"}
    client.force_login(staff(make_league()))
    assert {client.get(path).status_code for path in paths.values()} == {403}


def test_names_stay_text_everywhere(answers):
    name = '<i>"x'
    league = with_logo(make_league(name=name, tagline=name))
    play(league, "2026-03-03", name, {"player": f"{name}2", "eliminated_by": [name]}, at=name, label=name)
    play(league, "2026-03-04", name, at="Other")
    change(league, Season(league=league, name=name, start=day("2026-03-01"), end=day("2026-03-30")))
    for response in answers(addresses(league, name, f"{name}2"), "", urlencode({"q": name, "board": name})):
        assert "html" not in response["Content-Type"] or '<i>"' not in response.text, response.request["PATH_INFO"]


def sized_league(size):
    """More of everything, in months enough to fill a page of champions."""
    league = with_logo(make_league())
    names = [f"Player {n}" for n in range(3 * size)]
    for n in range(size + 6):
        first = datetime.date(2026, 3, 3) - datetime.timedelta(days=30 * n)
        # The pages that list players and games show the latest month. In the others, one small game will do.
        for label in map(str, range(1 if n else size)):
            beaten = ({"player": name, "eliminated_by": names[:1]} for name in names[1 : 2 if n else None])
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
        paths = [path.split("/", 2)[2] for path in addresses(league, "Player 0", "Player 1").values()]
        return [
            queries(client, league, path) for path in (*paths, "players/?q=player", "rankings/?q=player&sort=games")
        ]

    assert counts(sized_league(2)) == counts(sized_league(3))
