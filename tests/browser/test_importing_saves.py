import pytest
from playwright.sync_api import expect

from tests.support.browser import assert_sound, log_in
from tests.support.director_saves import START, entrant, save
from tests.support.leagues import figures, make_league, staff
from tournaments.imports.files.archives import pack

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


def test_a_zip_of_saves_is_imported_without_its_unfinished_one(page):
    league = make_league("points-league")
    done = save(entrant("Ann", None), entrant("Bob", (10, "Ann")))
    unfinished = save(entrant("Ann", None), entrant("Cy", None), start=START + 86_400_000)
    data = pack([("Week 1.tdt", done.encode()), ("Week 2.tdt", unfinished.encode())])
    log_in(page, staff(league))
    page.goto("/admin/tournaments/import/import/")
    page.set_input_files("[name=import_file]", {"name": "saves.zip", "mimeType": "application/zip", "buffer": data})
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("Ann, Cy are still in")).to_be_visible()
    assert_sound(page)
    page.get_by_label("Week 2.tdt").check()
    page.get_by_role("button", name="Check again").first.click()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Import finished")).to_be_visible()
    assert figures(league) == {"Ann": 140, "Bob": 120}
