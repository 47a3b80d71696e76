import pytest
from playwright.sync_api import expect

from tests.support.browser import assert_sound, log_in
from tests.support.leagues import figures, make_league, staff, venue
from tests.support.sheets import SAMPLES, sample

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


def test_a_messy_sheet_is_imported_with_a_matched_name_and_then_undone(page):
    league = make_league(slug="riverside")
    venue(league)
    sample(league, "players.csv", "players")
    log_in(page, staff(league))
    page.goto("/admin/tournaments/import/import/")
    assert_sound(page)
    page.set_input_files("[name=import_file]", SAMPLES / "hand-kept.csv")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("heading", name="1 new game")).to_be_visible()
    assert_sound(page)

    page.get_by_role("button", name="Same as Jonathan Weeks").click()
    expect(page.get_by_role("row", name="1 Jonathan Weeks 140")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Import finished")).to_be_visible()
    assert_sound(page)
    assert figures(league) == {"Jonathan Weeks": 140, "Ann Lee": 120, "José Núñez": 110, "Priya Rao": 110}
    assert league.playeralias_set.get(name="Jonathon Weeks").player.name == "Jonathan Weeks"

    page.get_by_role("link", name="Undo this import").click()
    page.get_by_role("button", name="Undo it").click()
    expect(page.get_by_text("The import was undone.")).to_be_visible()
    assert figures(league) == {}
    assert not league.player_set.filter(name="Priya Rao").exists()
    assert not league.playeralias_set.filter(name="Jonathon Weeks").exists()
