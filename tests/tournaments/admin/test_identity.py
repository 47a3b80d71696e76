import pytest
from playwright.sync_api import expect

from league.models import Player, Venue
from tests.support.browser import DESKTOP, PHONE, assert_sound, log_in
from tests.support.leagues import figures, make_league, play, player, run, staff, venue
from tournaments.models import PlayerMerge

PLAYERS = "/admin/league/player/"


@pytest.fixture
def league(db):
    league = make_league("[games.regular]\nplayed = 1")
    play(league, "2026-03-03", "Jonathan Weeks", "Dana Reyes")
    play(league, "2026-03-10", "Jonathon Weeks", "Dina Reyes", at="Anchor")
    return league


def test_only_the_leagues_managers_can_merge_undo_or_anonymise(client, league):
    run("merge_players", league.slug, "Dana Reyes", "Dina Reyes")
    one, other = player(league, "Jonathan Weeks").pk, player(league, "Jonathon Weeks").pk
    places = venue(league), venue(league, "Anchor")
    posts = {
        f"{PLAYERS}{one}/merge/?with={other}": {"keep": one},
        f"{PLAYERS}{one}/anonymise/": {"sure": "on"},
        f"{PLAYERS}duplicates/": {"one": one, "other": other},
        f"{PLAYERS}merges/{PlayerMerge.objects.get().pk}/undo/": {},
        f"/admin/league/venue/{places[0].pk}/merge/?with={places[1].pk}": {"keep": places[0].pk},
    }
    league.refresh_from_db()
    revision = league.revision
    for user, statuses in (
        (staff(league, "host", places), [403] * 5),
        (staff(make_league()), [404] * 5),
    ):
        client.force_login(user)
        assert [client.post(url, data).status_code for url, data in posts.items()] == statuses
    league.refresh_from_db()
    assert league.revision == revision


def test_a_merge_that_is_refused_says_why_and_offers_no_button(client, league):
    client.force_login(staff(league))
    one, other = player(league, "Jonathan Weeks").pk, player(league, "Dana Reyes").pk
    text = client.post(f"{PLAYERS}{one}/merge/?with={other}", {"keep": one}).text
    assert text.count("both played in 2026-03-03") == 1
    assert 'name="keep"' not in text
    assert not PlayerMerge.objects.exists()


def test_venues_are_merged_into_the_one_chosen(client, league):
    client.force_login(staff(league))
    first, second = venue(league), venue(league, "Anchor")
    client.post(f"/admin/league/venue/{first.pk}/merge/?with={second.pk}", {"keep": second.pk})
    assert list(Venue.objects.values_list("name", "aliases__name")) == [("Anchor", "The Anchor")]


def test_anonymising_needs_the_box_ticked(client, league):
    client.force_login(staff(league))
    url = f"{PLAYERS}{player(league, 'Dana Reyes').pk}/anonymise/"
    client.post(url)
    assert "Dana Reyes" in figures(league)
    client.post(url, {"sure": "on"})
    assert figures(league)["Anonymous 1"] == 1


def test_a_player_who_took_in_a_duplicate_without_results_can_be_deleted(client, league):
    client.force_login(staff(league))
    eve, _ = player(league, "Eve"), player(league, "Evie")
    run("merge_players", league.slug, "Eve", "Evie")
    client.post(f"{PLAYERS}{eve.pk}/delete/", {"post": "yes"})
    assert not Player.objects.filter(name__startswith="Ev").exists()


@pytest.mark.browser
@pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_a_manager_works_through_the_queue(page, league, size):
    page.set_viewport_size(size)
    log_in(page, staff(league))
    page.goto(PLAYERS)
    page.locator("#content-main").get_by_role("link", name="Duplicates").click()
    assert_sound(page)
    page.locator("#queue .pair", has_text="Dina Reyes").get_by_role("button", name="Not the same person").click()
    expect(page.locator("#queue .pair")).to_have_count(1)
    page.get_by_role("link", name="Merge…").click()
    assert_sound(page)
    page.get_by_role("button", name="Keep Jonathan Weeks").click()
    expect(page.locator("#queue")).to_contain_text("No likely duplicates")
    assert figures(league)["Jonathan Weeks"] == 2
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#queue")).to_contain_text("Jonathon Weeks")
    assert figures(league)["Jonathan Weeks"] == 1
