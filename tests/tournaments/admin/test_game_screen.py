import html
from dataclasses import replace
from decimal import Decimal

import pytest

from league.changes.writing import writing
from league.models import AuditEntry, Player
from league.roster.saving import add_players
from league.rules.engine.facts import Bust
from tests.support.forms import form_data
from tests.support.leagues import draft, figures, give, make_league, play, player, staff, venue
from tournaments.models import Award, Game
from tournaments.results.games import GameSave
from tournaments.results.loading import load_draft
from tournaments.results.submitting import save_game

pytestmark = pytest.mark.django_db
ADD = "/admin/tournaments/game/add/"


@pytest.fixture
def league(client):
    league = make_league()
    venue(league)
    client.force_login(staff(league, username="meg"))
    return league


def filled(client, *names, **typed):
    rows = {f"row__{index}__player": name for index, name in enumerate(names)}
    return form_data(client.get(ADD), **{"date": "2026-03-03", **rows, **typed})


def text(response):
    return html.unescape(response.content.decode())


def edit_url(game):
    return f"/admin/tournaments/game/{game.pk}/change/"


def test_one_screen_stores_places_ties_knockouts_bounties_and_awards(client, league):
    player(league, "Bob Ray", number="77")
    data = filled(
        client,
        *("Ann", "77", "Cy", "Di", "Ed"),
        players="21",
        row__3__tie="on",
        row__2__eliminated_by="bob",
        row__2__bounty_worn="table",
        award__0__player="Ed",
        award__0__award="league-hand",
    )
    page = client.post(ADD, data, follow=True)
    assert figures(league) == {"Ann": 190, "Bob Ray": 40 + 120 + 50, "Cy": 140, "Di": 140, "Ed": 40 + 80 + 25}
    assert "Table bounty on Cy: 50" in text(page)
    entry = AuditEntry.objects.get(subject_type="tournaments.game")
    assert (entry.who, entry.before, entry.after["Di"]) == ("meg", {}, "place 3")


@pytest.mark.parametrize(
    ("names", "typed", "cause"),
    [
        (("Ann", "ann"), {}, "Ann is listed twice"),
        (("Ann", "Bob"), {"players": "5", "row__1__place": "6"}, "beyond the field of 5"),
        (("Ann", "Bob"), {"row__1__place": "2.7"}, "A place is a whole number"),
        (("Ann", "Bob"), {"row__1__eliminated_by": "Zed"}, "not one of the players listed"),
        (("Ann", "404"), {}, "No player has the number 404"),
        (("Ann",), {"row__1__prize": "40"}, "figures but no player"),
        (("Ann",), {"award__0__award": "league-hand"}, "needs both a player and an award"),
        (("Ann",), {"row__0__points": "9"}, "leave every place blank"),
        (("Ann",), {"row__0__prize": "1,200"}, "such as 1200 or 62.50"),
        ((), {}, "The game has no players"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_stored_or_lost(client, league, names, typed, cause):
    data = filled(client, *names, **typed)
    page = client.post(ADD, data)
    assert cause in text(page)
    assert (Game.objects.count(), Player.objects.count()) == (0, 0)
    kept = form_data(page)
    assert all(kept[name] == [value] for name, value in data.items() if isinstance(value, str))


@pytest.mark.parametrize(
    ("typed", "question", "points"),
    [
        ({"row__2__place": "2"}, "Bob and Cy have the same place, 2", 120),
        ({"row__2__place": "4"}, "Nobody is listed in place 3", 100),
    ],
)
def test_a_repeated_or_missing_place_is_stored_only_once_confirmed(client, league, typed, question, points):
    page = client.post(ADD, filled(client, "Ann", "Bob", "Cy", **typed))
    assert question in text(page)
    assert not Game.objects.exists()
    confirmation = page.context["outcome"].confirmation
    assert client.post(ADD, form_data(page, confirm=confirmation, row__2__place="9")).status_code == 200
    client.post(ADD, form_data(page, confirm=confirmation))
    assert figures(league)["Cy"] == points


def test_a_new_name_close_to_a_known_one_is_asked_about(client, league):
    player(league, "Jonathan Weeks")
    assert "already has Jonathan Weeks" in text(client.post(ADD, filled(client, "Jonathon Weeks")))
    assert client.post(ADD, filled(client, "Jonathon Weeks", "Jonathan Weeks")).status_code == 302


def test_a_double_submit_stores_one_game_but_other_content_is_not_mistaken_for_it(client, league):
    data = filled(client, "Ann", "Bob")
    first, second = client.post(ADD, data), client.post(ADD, data)
    assert (first.status_code, first.url) == (second.status_code, second.url)
    assert "is already stored" in text(client.post(ADD, data | {"row-2-player": "Cy"}))
    assert figures(league) == {"Ann": 140, "Bob": 120}


def test_an_edit_over_someone_elses_newer_one_is_refused(client, league):
    url = edit_url(play(league, "2026-03-03", "Ann", "Bob"))
    mine, theirs = form_data(client.get(url), row__2__player="Cy"), form_data(client.get(url), row__2__player="Di")
    assert client.post(url, theirs).status_code == 302
    page = client.post(url, mine)
    assert "Someone else changed this game" in text(page)
    assert form_data(page)["row-2-player"] == ["Cy"]
    assert figures(league) == {"Ann": 140, "Bob": 120, "Di": 110}


def test_an_edit_does_not_wipe_an_award_added_meanwhile(client, league):
    url = edit_url(play(league, "2026-03-03", "Ann", "Bob"))
    opened = form_data(client.get(url))
    give(league, "2026-03-03", "Bob", "league-hand", game="1")
    assert "Someone else changed" in text(client.post(url, opened))
    assert figures(league)["Bob"] == 145


def test_moving_a_game_takes_its_awards_and_clearing_one_removes_it(client, league):
    url = edit_url(play(league, "2026-03-03", "Ann", "Bob"))
    give(league, "2026-03-03", "Ann", "league-hand", game="1")
    give(league, "2026-03-03", "Bob", "league-hand", game="1")
    client.post(url, form_data(client.get(url), date="2026-03-04", label="2", award__0__player="", award__0__award=""))
    assert figures(league) == {"Ann": 140, "Bob": 145}
    assert str(Award.objects.get().event.date) == "2026-03-04"


@pytest.mark.parametrize(
    "finishers",
    [
        [{"player": "Ann", "place": None, "points": Decimal("7.5")}, {"player": "Bob", "place": None, "points": 9}],
        [
            {"player": "Ann", "prize": Decimal("12.5"), "rebuys": 2, "knockouts": 0, "spent": Decimal(0)},
            {"player": "Bob", "eliminated_by": ["Ann", "Cy"], "bounty_worn": "table", "adjustment": Decimal(-3)},
            {"player": "Cy", "place": 2, "guest": True},
            {"player": "Di", "place": 7},
            {"player": "Ed", "disqualified": True},
            {"player": "Flo", "place": None},
        ],
    ],
)
def test_opening_and_saving_a_game_changes_nothing(client, league, finishers):
    game = draft(league, "2026-03-03", *finishers, tables=3, buy_in=Decimal(0))
    first, second, *rest = game.finishes
    game = replace(game, finishes=(first._replace(earlier_busts=(Bust((second.player,), "staff"),)), second, *rest))
    with writing(league) as write:
        stored = save_game(write, GameSave(game))
    before = load_draft(stored)
    assert client.post(edit_url(stored), form_data(client.get(edit_url(stored)))).status_code == 302
    assert load_draft(stored) == before


def test_namesakes_are_told_apart_by_number(client, league):
    with writing(league) as write:
        add_players(write, [Player(name="Chris Lee", number="4"), Player(name="Chris Lee", number="5")])
    assert "could be Chris Lee #4 or Chris Lee #5" in text(client.post(ADD, filled(client, "Chris Lee")))
    client.post(ADD, filled(client, "Chris Lee #5", "4", row__1__eliminated_by="#5"))
    assert list(Game.objects.get().finishes.order_by("place").values_list("player__number", flat=True)) == ["5", "4"]


def test_a_game_is_voided_and_restored_with_the_reason_logged(client, league):
    game = play(league, "2026-03-03", "Ann")
    url = f"/admin/tournaments/game/{game.pk}/status/"
    client.post(url, {"void": "", "reason": "Misdeal"})
    assert figures(league) == {}
    client.post(url, {"restore": ""})
    assert figures(league) == {"Ann": 140}
    entry = AuditEntry.objects.get(action="voided")
    assert "Misdeal" in text(client.get(f"/admin/league/auditentry/{entry.pk}/change/"))


def test_a_host_enters_results_for_their_own_venues_only(client, league):
    other = play(league, "2026-03-03", "Ann", at="Molly's")
    client.force_login(staff(league, "host", [venue(league)]))
    assert client.get(edit_url(other)).status_code == 404
    assert client.post(f"/admin/tournaments/game/{other.pk}/status/", {"void": ""}).status_code == 404
    assert client.post(ADD, filled(client, "Bob", venue=str(other.event.venue_id), label="2")).status_code == 200
    assert client.post(ADD, filled(client, "Cy")).status_code == 302
    assert figures(league) == {"Ann": 140, "Cy": 140}


def test_more_rows_work_without_script(client, league):
    page = client.post(ADD, filled(client, "Ann", more="row"))
    assert (form_data(page)["row-0-player"], form_data(page)["row-19-place"]) == (["Ann"], ["20"])
    assert not Game.objects.exists()


def test_the_type_ahead_puts_the_venues_regulars_first(client, league):
    play(league, "2026-03-03", "Sam Zed", "Al Samuels")
    play(league, "2026-03-10", "Sam Zed")
    play(league, "2026-03-03", "Sam Abel", "Bo Sampson", at="Molly's")
    player(make_league(), "Sam Elsewhere")

    def found(typed):
        answer = client.get("/admin/tournaments/game/players/", {"q": typed, "venue": venue(league).pk})
        return [one["name"] for one in answer.json()["players"]]

    assert found("sam") == ["Sam Zed", "Al Samuels", "Bo Sampson", "Sam Abel"]
    assert found("") == ["Sam Zed", "Al Samuels"]
    assert found(player(league, "Sam Abel").number) == ["Sam Abel"]


def test_a_money_game_shows_its_money_on_saving_and_no_column_of_zeros(client):
    league = make_league("bounty-game")
    venue(league)
    client.force_login(staff(league))
    knockout = {"row__2__eliminated_by": "Ann;Bob", "row__2__bounty_worn": "paid"}
    data = filled(client, "Ann", "Bob", "Cy", row__0__prize="$1,200.50", row__2__rebuys="1", **knockout)
    page = text(client.post(ADD, data, follow=True))
    assert "spent $120 and won $1,200.50 in prizes" in page
    assert page.count(">$2.50<") == 2
    assert ">Points<" not in page
    address = f"/{league.slug}/players/{player(league, 'Ann').pk}/"
    assert "$1,170.50 profit and $2.50 bounty money" in text(client.get(address))
    league.hide_money = True
    league.save(update_fields=["hide_money"])
    assert "$" not in text(client.get(address))


def test_a_finals_result_names_whoever_had_no_seat(client, league):
    play(league, "2026-02-10", "Ann", "Bob")
    page = client.post(ADD, filled(client, "Ann", "Zed", "Bob", final="main-event"), follow=True)
    assert "with no seat in Main event, February 2026: Zed." in text(page)
    assert Game.objects.filter(final="main-event").count() == 1


@pytest.mark.parametrize(
    ("names", "typed", "question"),
    [
        (("Dana Reyes", "Dana"), {}, "Dana would be a new player, but the league already has Dana Reyes"),
        (("reyes", "Bob"), {}, "reyes would be a new player, but the league already has Dana Reyes"),
        (("Ann", "Bob"), {"row__0__eliminated_by": "Bob"}, "Ann is knocked out by Bob, who finished lower"),
    ],
)
def test_part_of_a_name_and_a_backward_knockout_are_asked_about(client, league, names, typed, question):
    player(league, "Dana Reyes")
    assert client.post(ADD, filled(client, *names, **typed)).context["outcome"].questions == [question]
    assert not Game.objects.exists()


def test_adding_and_removing_players_renumbers_the_rest(client, league):
    game = play(league, "2026-03-03", "Ann", "Bob", "Cy", {"player": "Di", "place": 3}, "Ed")
    changes = {"row__0__player": "", "row__5__player": "Flo", "row__5__place": "3"}
    asked = client.post(edit_url(game), form_data(client.get(edit_url(game)), **changes))
    shown = client.post(edit_url(game), form_data(asked, renumber="1"))
    client.post(edit_url(game), form_data(shown))
    assert figures(league) == {"Bob": 140, "Flo": 120, "Cy": 110, "Di": 110, "Ed": 90}


def test_a_void_game_in_the_way_is_named_as_void(client, league):
    game = play(league, "2026-03-03", "Ann", "Bob")
    client.post(f"/admin/tournaments/game/{game.pk}/status/")
    assert "but void. Restore and edit that one" in text(client.post(ADD, filled(client, "Ann", "Bob")))
