import re
import uuid

import pytest
from django.urls import reverse

from league.models import League
from tests.support.leagues import make_league, staff, venue
from tests.support.night import Host
from tournaments.models import Event, Game
from tournaments.night.actions.action_registry import DECIDE
from tournaments.night.web.screens import SCREENS

pytestmark = pytest.mark.django_db


@pytest.fixture
def host(client):
    host = Host(make_league("bounty-game")).check_in("Ann Archer", "Bob Baker", "Cy Cole")
    client.force_login(staff(host.league, "host", [venue(host.league)]))
    return host


def url(host, name="game"):
    return reverse(f"night:{name}", args=[host.game.pk])


def post(client, host, do, name="game", headers=None, token=None, **values):
    return client.post(url(host, name), {"do": do, "token": token or uuid.uuid4(), **values}, headers=headers)


def test_only_the_venues_own_hosts_reach_a_game(client, host):
    elsewhere = staff(host.league, "host", [venue(host.league, "The Bell")])
    for user, status in (
        (elsewhere, 404),
        (staff(make_league()), 404),
        (staff(host.league, "member"), 403),
        (None, 302),
    ):
        client.force_login(user) if user else client.logout()
        assert {client.get(url(host, name)).status_code for name in SCREENS} == {status}
        assert post(client, host, "start").status_code == status
    assert host.state.started is None
    client.force_login(elsewhere)
    assert "Anchor" not in client.get("/night/").text + client.get(f"/night/card/{host.id('Di')}/").text
    opening = {
        "venue": venue(host.league).pk,
        "game": "kind/regular",
        "date": host.league.today(),
        "token": uuid.uuid4(),
    }
    assert "Venue: Select a valid choice" in client.post("/night/", opening).text


def test_two_hosts_who_open_tonights_game_share_it_unless_they_ask_for_another(client, host):
    opening = {"venue": venue(host.league).pk, "game": "kind/regular", "date": host.league.today()}
    first, second = (client.post("/night/", {**opening, "token": uuid.uuid4()}).url for _ in range(2))
    beside = {**opening, "token": uuid.uuid4(), "another": "on"}
    third, repeated = (client.post("/night/", beside).url for _ in range(2))
    assert first == second != third == repeated


def test_a_game_can_be_played_with_plain_forms_and_a_form_sent_twice_counts_once(client, host):
    ann, bob, cy = host.ids.values()
    token = re.search(r'name="token" value="(.*?)"', client.get(url(host)).text)[1]
    assert post(client, host, "start", token=token).url == url(host)
    for _ in range(2):
        assert post(client, host, "rebuy", token=token, player=ann, chips=0).status_code == 302
    for loser in (cy, bob):
        post(client, host, "bust", token=token, player=loser, by=ann)
    assert "$120" in client.get(url(host)).text
    post(client, host, "confirm")
    assert "The standings are up to date" in client.get(url(host, "clock"), follow=True).text


def test_a_refused_tap_keeps_what_was_typed(client, host):
    host.start()
    counts = {f"chips-{pk}": text for pk, text in zip(host.ids.values(), ("4321", "lots", "9"), strict=True)}
    page = post(client, host, "stop", "end", reason="closing", **counts).text
    assert "not “lots”" in page
    assert 'value="4321"' in page
    assert (
        "lots" in post(client, host, "stop", headers={"X-Tap": "1"}, reason="closing", **counts).json()["problems"][0]
    )


def test_polling_sends_a_screen_only_when_it_has_changed(client, host):
    stamp = {"X-Stamp": re.search(r'data-stamp="(.*?)"', client.get(url(host)).text)[1]}
    assert client.get(url(host), headers=stamp).status_code == 204
    host.check_in("Di")
    assert client.get(url(host), headers=stamp).status_code == 200


def test_the_tv_shows_the_game_within_the_leagues_privacy_and_follows_the_next_one(client, host):
    host.start().tap("wear", player="Ann Archer", bounty="paid")
    page = client.get(url(host, "tv")).text
    assert all(text in page for text in ("Ann Archer", "$90", "3 of 3", "10,000", "5,000/10,000"))
    League.objects.update(short_names=True, hide_money=True)
    page = client.get(url(host, "tv")).text
    assert ("Ann A." in page, "Archer" in page, "$" in page) == (True, False, False)
    host.bust("Cy Cole", "Bob Baker").tap("confirm")
    following = host.next_game()
    assert client.get(url(host, "tv")).url == url(following, "tv")


def test_a_players_page_leads_a_host_to_check_them_in(client, host):
    Event.objects.update(date=host.league.today())
    card = reverse("night:card", args=[host.id("Di")])
    assert card in client.get(f"/{host.league.slug}/players/{host.id('Di')}/").text
    assert url(host, "check-in") in client.get(card).text
    host.tap("call-off")
    assert card not in client.get(f"/{host.league.slug}/players/{host.id('Di')}/").text


@pytest.mark.parametrize("junk", ["\0", "9" * 30, "0", "²<b>x/players/99999999999999999999/"])
def test_no_value_gives_a_server_error(client, host, junk):
    keys = (
        "id",
        "q",
        "award",
        "table",
        "tables",
        "chip",
        "chips",
        "index",
        "step",
        "by",
        "prize",
        "had",
        "referred_by",
    )
    values = dict.fromkeys(keys, junk)
    host.start()
    for name in SCREENS:
        assert client.get(url(host, name), {**values, "player": junk}, follow=True).status_code == 200
    for do in (*DECIDE, "check-in", "undo", "confirm", "reopen", "next", junk):
        for player in (junk, host.id("Ann Archer")):
            assert post(client, host, do, headers={"X-Tap": "1"}, player=player, **values).status_code in (200, 302)
    assert client.post("/night/", dict.fromkeys(("venue", "game", "date", "token"), junk)).status_code == 200
    assert "<b>x" not in client.get(url(host, "check-in"), {"q": junk}).text


def test_a_game_whose_kind_left_the_rules_says_so_and_can_be_called_off(client, host):
    Game.objects.update(kind="turbo")
    assert "no “turbo”" in client.get(url(host)).text
    client.post(url(host), {"do": "discard"})
    assert Game.objects.get().status == "void"
