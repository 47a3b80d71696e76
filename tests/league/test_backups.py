import json
import shutil
import threading
import zipfile
from decimal import Decimal
from pathlib import Path

import pytest
from django.apps import apps
from django.contrib.sessions.models import Session
from django.core.files.base import ContentFile
from django.core.management import CommandError, call_command
from django.db import connection

from league.backups import tables
from league.models import AuditEntry, League, Player, PlayerLogin, Season
from points.finals.live.storing import store_lists
from points.models import StoredList
from tests.support.leagues import PASSWORD, adjust, figures, make_league, play, player, run, staff, venue
from tournaments.models import Game

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def league(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"
    league = make_league(slug="river")
    staff(league, "host", [venue(league)], "hana")
    play(league, "2026-03-03", "Zoë \\ O'Neil", {"player": "Bob", "prize": Decimal("10.000001")})
    adjust(league, "2026-03-01", "Bob", note='Line one\n"two"\t\\N', points=Decimal("0.5"))
    bob = player(league, "Bob")
    PlayerLogin.objects.create(player=bob, told={"cancelled": [1]})
    bob.promises.create(venue=league.posters.create(venue=venue(league)).venue, date="2026-03-10")
    league.sign_ups.create(name="Bob", email="bob@example.org", player=bob)
    league.refresh_from_db()
    league.logo.save("logo.png", ContentFile(b"\x89PNG\n\x00"))
    return league


@pytest.fixture
def backup(league, tmp_path):
    run("backup", tmp_path / "all.zip")
    return tmp_path / "all.zip"


def everything():
    models = (model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy)
    rows = {model._meta.label: list(model._base_manager.order_by("pk").values()) for model in models}
    for league in rows["league.League"]:
        del league["rules_stamp"]
    return rows


def altered(backup, change):
    """A copy whose members went through `change`, with checksums that are right for the new content."""
    with zipfile.ZipFile(backup) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["manifest.json"])
    change(members, manifest)
    with zipfile.ZipFile(backup.with_name("altered.zip"), "w") as archive:
        for name, content in (members | {"manifest.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    return backup.with_name("altered.zip")


def test_a_restore_brings_back_every_row_and_upload_and_nothing_later(league, backup, settings, client):
    before, stamp = everything(), league.rules_stamp
    play(league, "2026-03-10", "Cy", "Bob")
    assert figures(league)["Cy"] == 140
    shutil.rmtree(settings.MEDIA_ROOT / "logos")
    (settings.MEDIA_ROOT / "later.txt").write_text("later")

    run("restore", backup, "--replace")

    assert everything() == before
    assert [path.read_bytes() for path in settings.MEDIA_ROOT.rglob("*.*")] == [b"\x89PNG\n\x00"]
    assert League.objects.get().rules_stamp != stamp
    play(League.objects.get(), "2026-03-10", "Di", "Bob")
    assert figures(league) == {"Zoë \\ O'Neil": 140, "Bob": Decimal("240.5"), "Di": 140}
    assert "all 5 scores match" in run("verify")[0]
    assert client.post("/admin/login/", {"username": "hana", "password": PASSWORD}).status_code == 302


def test_the_id_of_a_deleted_record_is_not_given_out_again(league, tmp_path):
    gone = Season.objects.create(league=league, name="Gone", start="2026-01-01", end="2026-02-01").pk
    Season.objects.all().delete()
    run("backup", tmp_path)
    run("restore", next(tmp_path.glob("chipleader-*.zip")), "--replace")
    assert Season.objects.create(league=league, name="New", start="2026-01-01", end="2026-02-01").pk > gone


def test_a_game_saved_during_a_backup_is_not_held_up_and_is_wholly_left_out(league, tmp_path, monkeypatch):
    def save():
        play(League.objects.get(), "2026-03-10", "Cy", "Bob")
        connection.close()

    def dump_with_a_save_in_between(model, *rest):
        if model._meta.db_table == Player._meta.db_table:
            writer = threading.Thread(target=save)
            writer.start()
            writer.join(60)
            assert not writer.is_alive()
        return dump_rows(model, *rest)

    before, dump_rows = everything(), tables.dump_rows
    monkeypatch.setattr(tables, "dump_rows", dump_with_a_save_in_between)
    run("backup", tmp_path / "live.zip")
    assert Game.objects.count() == 2
    run("restore", tmp_path / "live.zip", "--replace")
    assert everything() == before


def test_a_backup_from_before_a_migration_is_brought_up_to_date(league, tmp_path):
    call_command("migrate", "sessions", "zero", verbosity=0)
    try:
        run("backup", tmp_path / "old.zip")
    finally:
        call_command("migrate", verbosity=0)
    with zipfile.ZipFile(tmp_path / "old.zip") as archive:
        assert "tables/django_session.jsonl" not in archive.namelist()
    run("restore", tmp_path / "old.zip", "--replace")
    assert Session.objects.count() == 0
    assert figures(league)["Bob"] == Decimal("120.5")


def test_a_folder_that_is_missing_is_not_taken_for_a_file(league, tmp_path):
    with pytest.raises(CommandError, match="no folder"):
        run("backup", f"{tmp_path}/unmounted/")
    assert not (tmp_path / "unmounted").exists()


def test_a_backup_is_private_and_holds_no_session(league, client, tmp_path):
    client.force_login(league.staff.get().user)
    run("backup", tmp_path / "all.zip")
    assert (tmp_path / "all.zip").stat().st_mode & 0o077 == 0
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        assert archive.read("tables/django_session.jsonl") == b""


def test_a_backup_leaves_out_the_lists_that_are_worked_out_again(league, tmp_path):
    store_lists(league)
    assert StoredList.objects.exists()
    run("backup", tmp_path / "all.zip")
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        assert archive.read("tables/points_storedlist.jsonl") == b""


def test_nothing_is_overwritten_unasked(backup):
    with pytest.raises(CommandError, match="already exists"):
        run("backup", backup)
    with pytest.raises(CommandError, match="already has leagues"):
        run("restore", backup)
    assert "Would restore" in run("restore", backup, "--dry-run")[0]


def test_a_backup_names_a_missing_upload_and_a_place_it_cannot_write(league, tmp_path, settings):
    Path(league.logo.path).unlink()
    assert "warning: the uploaded file logos/logo.png is missing" in run("backup", tmp_path / "a.zip")[1]
    with pytest.raises(CommandError, match="could not be written"):
        run("backup", tmp_path / "absent" / "a.zip")
    with pytest.raises(CommandError, match="inside the uploads folder"):
        run("backup", settings.MEDIA_ROOT)


def test_a_damaged_or_newer_backup_is_refused_and_changes_nothing(league, backup, settings):
    def lose_players(members, manifest):
        members["tables/league_player.jsonl"], manifest["tables"]["league_player"]["rows"] = b"", 0

    def spoil_a_date(members, manifest):
        name = "tables/tournaments_event.jsonl"
        members[name] = members[name].replace(b"2026-03-03", b"2026-13-03")

    changes = [
        (lambda members, manifest: manifest.update(version=2), "format 2"),
        (lambda members, manifest: manifest["migrations"].append("league.9999_later"), "newer release"),
        (lambda members, manifest: manifest.update(format="other"), "not a Chip Leader backup"),
        (lambda members, manifest: manifest["tables"].pop("league_auditentry"), "league_auditentry"),
        (lambda members, manifest: manifest["uploads"].append("../out.txt"), "outside the uploads"),
        (lambda members, manifest: members.pop("uploads/logos/logo.png"), "logo.png"),
        (lambda members, manifest: members.update({"tables/league_player.jsonl": b""}), "0 rows instead of 2"),
        (lose_players, "nothing was restored"),
        (spoil_a_date, "damaged"),
    ]
    play(league, "2026-03-10", "Cy", "Bob")
    (settings.MEDIA_ROOT / "later.txt").write_text("later")
    before = everything()
    for change, message in changes:
        with pytest.raises(CommandError, match=message):
            run("restore", altered(backup, change), "--replace")

    whole = backup.read_bytes()
    with zipfile.ZipFile(backup) as archive:
        at = archive.getinfo(f"tables/{AuditEntry._meta.db_table}.jsonl").header_offset + 150
    for content in (b"", whole[:-100], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
        backup.write_bytes(content)
        with pytest.raises(CommandError, match="damaged"):
            run("restore", backup, "--replace")
    with pytest.raises(CommandError, match="No such file"):
        run("restore", backup.with_name("absent.zip"))
    assert everything() == before
    assert (settings.MEDIA_ROOT / "later.txt").exists()
