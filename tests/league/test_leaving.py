"""A backup of one league, deleting the league, and bringing it back."""

import copy
import json
import zipfile
from pathlib import Path

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.management import CommandError
from django.core.management.commands import migrate
from django.db import connection

from league import leaving
from league.backups.league_rows import _LeagueRows
from league.core.database import job_locks
from league.core.errors import Refused
from league.models import AuditEntry, League, Staff, User
from tests.access.world import World
from tests.support.leagues import PASSWORD, figures, make_league, play, run, staff, venue
from tests.support.locks import held_elsewhere

pytestmark = pytest.mark.django_db
LEAVE = "/admin/league/league/leave/"
OURS = [
    model
    for model in apps.get_models(include_auto_created=True)
    if model._meta.app_label in ("league", "tournaments", "points") and not model._meta.proxy
]


@pytest.fixture(autouse=True)
def folders(settings, tmp_path):
    settings.MEDIA_ROOT, settings.BACKUPS = tmp_path / "uploads", tmp_path / "backups"
    settings.BACKUPS.mkdir()


@pytest.fixture
def league(client):
    """River is leaving and Lake stays. Hana works only in River, Sam in both, and the client owns the install."""
    river, lake = make_league(slug="river"), make_league(slug="lake")
    play(river, "2026-03-03", "Ann", "Bob")
    play(lake, "2026-03-03", "Yannick", "Zed")
    staff(river, "host", [venue(river)], "hana")
    Staff.objects.create(league=river, user=staff(lake, username="sam"), role="manager")
    client.force_login(owner := User.objects.create_superuser("admin", password=PASSWORD))
    AuditEntry.objects.filter(league=river).update(user=owner)
    return river


def everything():
    rows = {model._meta.db_table: list(model._base_manager.order_by("pk").values()) for model in OURS}
    for league in rows["league_league"]:
        del league["rules_stamp"]
    return rows


def test_every_model_belongs_to_a_league_or_is_known_to_be_the_installs():
    own = _LeagueRows(1).own
    outside = {model.__name__ for model in OURS if model not in own}
    assert outside == {"User", "User_groups", "User_user_permissions", "Throttle"}
    assert {key.related_model for model in own for key in model._meta.fields if key.is_relation} - {*own} == {User}


def test_a_league_with_a_record_of_every_kind_goes_whole_and_comes_back_whole(
    settings, django_capture_on_commit_callbacks
):
    world = World()
    before, logo = everything(), Path(world.league.logo.path).read_bytes()
    with django_capture_on_commit_callbacks(execute=True):
        run("delete_league", "home", "--yes")

    # The world's own rows were listed before the rival league was made.
    theirs = {(model._meta.db_table, pk) for model, pk in world.rows} - {("league_user", world.people["owner"].pk)}
    keys = {model._meta.db_table: model._meta.pk.attname for model in OURS}
    assert everything() == {
        label: [row for row in rows if (label, row[keys[label]]) not in theirs] for label, rows in before.items()
    }
    assert not list(settings.MEDIA_ROOT.rglob("*.png"))

    run("restore", *settings.BACKUPS.glob("league-home-*.zip"))
    assert everything() == before
    assert Path(League.objects.get(slug="home").logo.path).read_bytes() == logo


def test_the_download_holds_nothing_of_another_league_and_no_password_that_stays(
    client, league, tmp_path, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        client.post(LEAVE, {"download": ""})
    (tmp_path / "got.zip").write_bytes(client.get(league.jobs.get().link).getvalue())
    with zipfile.ZipFile(tmp_path / "got.zip") as archive:
        text = "".join(archive.read(name).decode() for name in archive.namelist())
        assert json.loads(archive.read("manifest.json"))["league"] == "river"
    assert ("Ann" in text, "Yannick" in text, '"lake"' in text) == (True, False, False)
    assert [user.username for user in User.objects.all() if user.password in text] == ["hana"]


def test_the_page_deletes_only_once_the_address_is_typed(client, league, settings):
    assert "are deleted too: hana." in client.get(LEAVE).text
    assert "so nothing was deleted" in client.post(LEAVE, {"address": "lake", "_league": "river"}).text
    assert League.objects.count() == 2

    sent = {"address": "river", "_league": "river"}
    assert "River was deleted." in client.post(LEAVE, sent, follow=True).text
    assert client.post(LEAVE, sent).status_code == 403
    assert (client.get("/river/").status_code, client.get("/lake/").status_code) == (404, 200)
    assert sorted(User.objects.values_list("username", flat=True)) == ["admin", "sam"]
    assert not list(settings.BACKUPS.iterdir())
    with pytest.raises(Refused, match="River has been deleted"):
        play(league, "2026-03-10", "Ann", "Bob")


def test_nothing_is_deleted_unasked_or_without_its_backup_or_under_a_running_job(league, settings):
    with pytest.raises(CommandError, match="Add --yes"):
        run("delete_league", "river")
    job = league.jobs.create(task="points.rescore", title="Rescore", state="running")
    with (
        held_elsewhere(lambda: job_locks.claim(job.pk)),
        pytest.raises(CommandError, match="“Rescore” is still running"),
    ):
        run("delete_league", "river", "--yes")
    settings.BACKUPS.rmdir()
    with pytest.raises(CommandError, match="could not be written"):
        run("delete_league", "river", "--yes")
    assert set(figures(league)) == {"Ann", "Bob"}


def test_a_result_that_comes_in_during_the_backup_stops_the_deletion(league, monkeypatch, settings):
    back_up = leaving.back_up
    monkeypatch.setattr(leaving, "back_up", lambda *given: (back_up(*given), play(league, "2026-03-10", "Cy", "Bob")))
    with pytest.raises(Refused, match="during its backup"):
        leaving.delete_league(league)
    assert "Cy" in figures(league)
    assert not list(settings.BACKUPS.iterdir())


def test_replacing_one_league_leaves_the_others_as_they_are_now(league, tmp_path):
    run("backup", tmp_path / "river.zip", "--league", "river")
    lake = League.objects.get(slug="lake")
    for each in (league, lake):
        play(each, "2026-03-10", "Cy", "Di")
    with pytest.raises(CommandError, match="already a league at /river/"):
        run("restore", tmp_path / "river.zip")
    run("restore", tmp_path / "river.zip", "--replace")
    assert ("Cy" in figures(league), "Cy" in figures(lake)) == (False, True)


def test_a_name_or_a_logo_that_was_taken_since_stays_with_its_new_holder(league, django_capture_on_commit_callbacks):
    league.logo.save("logo.png", ContentFile(b"river"))
    with django_capture_on_commit_callbacks(execute=True):
        backup = leaving.delete_league(league)
    lake = League.objects.get()
    lake.logo.save("logo.png", ContentFile(b"lake"))
    newcomer = staff(lake, username="hana")

    assert "that login is now hana-2" in run("restore", backup)[1]
    assert [role.league for role in newcomer.roles.all()] == [lake]
    assert User.objects.get(username="hana-2", roles__league__slug="river").check_password(PASSWORD)
    assert {each.slug: Path(each.logo.path).read_text() for each in League.objects.all()} == {
        "river": "river",
        "lake": "lake",
    }


def test_another_installs_login_with_the_same_id_gets_none_of_the_leagues_rights(league):
    hana = User.objects.get(username="hana")
    backup = leaving.delete_league(league)
    stranger = User.objects.create(pk=hana.pk, username="stranger")
    run("restore", backup)
    assert not stranger.roles.exists()
    assert Staff.objects.get(user__username="hana").venues.get().name == "The Anchor"


def test_a_league_whose_ids_are_taken_is_refused_whole(league):
    backup = leaving.delete_league(league)
    League.objects.create(pk=league.pk, slug="other", name="Other")
    before = everything()
    with pytest.raises(CommandError, match="same ids"):
        run("restore", backup)
    assert everything() == before


@pytest.mark.django_db(transaction=True)
def test_it_restores_into_an_empty_install(league):
    points, backup = figures(league), leaving.delete_league(league)
    run("delete_league", "lake", "--yes", "--no-backup")
    User.objects.all().delete()
    run("restore", backup)
    assert figures(League.objects.get()) == points
    assert User.objects.get(username="hana").check_password(PASSWORD)
    assert not User.objects.filter(is_superuser=True).exists()
    assert not User.objects.get(username="sam").has_usable_password()


@pytest.mark.django_db(transaction=True)
def test_its_ids_stay_free_through_an_upgrade_that_copies_a_table(monkeypatch):
    def upgrade(*args, **options):
        with connection.schema_editor() as editor:
            editor.alter_field(League, League._meta.get_field("name"), longer)
            editor.alter_field(League, longer, League._meta.get_field("name"))

    longer = copy.copy(League._meta.get_field("name"))
    longer.max_length += 1
    gone = make_league()
    leaving.delete_league(gone, keep_backup=False)
    monkeypatch.setattr(migrate.Command, "handle", upgrade)
    run("migrate")
    assert make_league().pk > gone.pk
