"""A save for which the database has no room."""

from contextlib import contextmanager

import pytest
from django.core.management import CommandError
from django.db import connection
from selectolax.lexbor import LexborHTMLParser

from tests.support.leagues import VENUE, make_league, run, staff, venue
from tests.support.visitor import game_form
from tournaments.models import Game

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.database]

ADD = "/admin/tournaments/game/add/"
NAMES = [f"Player {number} of Many" for number in range(150)]
NO_ROOM = """
CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
CREATE TRIGGER no_room BEFORE INSERT ON tournaments_finish EXECUTE FUNCTION no_room()
"""


@contextmanager
def full_disk():
    """SQLite is held to its present size. PostgreSQL has no such limit, so it is made to raise its own error."""
    on_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        for statement in ("VACUUM", "PRAGMA max_page_count = 1") if on_sqlite else (NO_ROOM,):
            cursor.execute(statement)
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA max_page_count = 1073741823" if on_sqlite else "DROP FUNCTION no_room CASCADE")


def test_a_save_says_so_and_is_kept_until_there_is_room(client):
    league = make_league()
    client.force_login(staff(league))
    form = game_form(venue(league).pk, "2026-03-03", "1", NAMES)
    with full_disk():
        response = client.post(ADD, form)
        by_script = client.post(ADD, form, headers={"X-Game-Screen": "1"})
    assert (response.status_code, response["Retry-After"], by_script.json()["code"]) == (503, "30", "disk_full")
    assert "disk is full" in response.text
    assert not Game.objects.exists()
    boxes = LexborHTMLParser(response.text).css("form input[type=hidden]")
    client.post(ADD, {box.attributes["name"]: box.attributes["value"] for box in boxes})
    assert Game.objects.get().finishes.count() == len(NAMES)


def test_a_command_says_so(tmp_path):
    league, sheet = make_league(), tmp_path / "sheet.csv"
    rows = (f"2026-03-03,{VENUE},{name},{place}\n" for place, name in enumerate(NAMES, 1))
    sheet.write_text("date,venue,player,place\n" + "".join(rows))
    with full_disk(), pytest.raises(CommandError, match="The disk is full"):
        run("import_results", league.slug, sheet)
    assert not Game.objects.exists()
