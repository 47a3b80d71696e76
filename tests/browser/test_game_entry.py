import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, assert_sound, log_in
from tests.support.leagues import make_league, play, player, staff

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


@pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_a_game_typed_by_keyboard_is_scored_and_ranked(page, screen):
    league = make_league(slug="riverside")
    play(league, "2026-02-03", "Annabel Ng", "Bob Ray")
    player(league, "Cy Okafor", number="77")
    page.set_viewport_size(screen)
    log_in(page, staff(league))
    page.goto("/admin/tournaments/game/add/")
    page.fill("[name=date]", "2026-03-03")
    page.press("[name=players]", "Enter")
    for typed, offered in (
        ("ann", "Annabel Ng"),
        ("77", "Cy Okafor"),
        ("ray", "Bob Ray"),
        ("Di Newcomer", "new player"),
    ):
        page.keyboard.type(typed)
        expect(page.locator("#suggestions [aria-selected=true]")).to_contain_text(offered)
        page.keyboard.press("Enter")
    page.check("[name=row-2-tie]")
    expect(page.locator("[name=row-2-place]")).to_have_value("2")
    page.check("[name=show][value=knockouts]")
    page.check("[name=show][value=bounties]")
    page.fill("[name=row-3-eliminated_by]", "Bob")
    page.select_option("[name=row-3-bounty_worn]", "table")
    assert_sound(page)
    page.keyboard.press("Control+Enter")

    expect(page.get_by_role("row", name="Bob Ray")).to_contain_text("Table bounty on Di Newcomer: 50")
    assert_sound(page)
    page.locator(".page").get_by_role("link", name="Rankings", exact=True).click()
    ranked = [("Bob Ray", 170), ("Annabel Ng", 140), ("Cy Okafor", 120), ("Di Newcomer", 100)]
    for position, (name, points) in enumerate(ranked):
        row = page.locator("main tbody tr").nth(position)
        expect(row).to_contain_text(name)
        expect(row).to_contain_text(str(points))


def test_the_point_grid_previews_while_typing(page):
    log_in(page, staff(make_league()))
    page.goto("/admin/points/ruleset/edit/games/?key=regular")
    page.get_by_label("Column 2, 1st").fill("555")
    page.get_by_label("Players", exact=True).fill("30")
    expect(page.locator("#worths tbody tr").first).to_contain_text("595")
    assert_sound(page)
    page.get_by_role("button", name="Review the change").click()
    expect(page.locator(".differences")).to_contain_text("555, 120")
    assert_sound(page)
