import io
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image, PngImagePlugin

from league.models import AuditEntry, User
from tests.support.leagues import make_league, player, staff

pytestmark = pytest.mark.django_db


@pytest.fixture
def league(client):
    league = make_league(slug="river")
    client.force_login(staff(league))
    return league


def save(client, league, **changes):
    fields = {"name": league.name, "time_zone": "UTC", "currency": "$", "colour": "#0f6b4f", "host_edit_days": 3}
    fields |= changes
    response = client.post(f"/admin/league/league/{league.pk}/change/", fields)
    league.refresh_from_db()
    return response


def picture(size=(40, 20), format="PNG", mode="RGB", **options):
    Image.new(mode, size).save(data := io.BytesIO(), format, **options)
    return data.getvalue()


def test_a_save_is_logged_and_drops_cached_pages_but_keeps_the_counters_and_the_address(client, league):
    player(league, "Ann")
    revision = league.revision
    save(client, league, time_zone="America/Chicago", private="on", slug="other", revision=0)
    assert (league.time_zone, league.private, league.slug) == ("America/Chicago", True, "river")
    assert (league.revision, league.standings_revision, league.last_provisional_number) == (
        revision + 1,
        revision + 1,
        1,
    )
    assert sorted(AuditEntry.objects.first().differences()) == [
        ("private", "False", "True"),
        ("time zone", "UTC", "America/Chicago"),
    ]


def test_a_logo_is_redrawn_small_with_nothing_else_of_the_file(client, league, django_capture_on_commit_callbacks):
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Comment", "<script>one</script>")
    save(client, league, logo=SimpleUploadedFile("../x.html", picture((2000, 1000), pnginfo=notes) + b"<script>two"))
    first = Path(league.logo.path)
    assert (first.suffix, first.parent.name) == (".png", "logos")
    assert b"script" not in first.read_bytes()
    with Image.open(first) as stored:
        assert stored.size == (512, 256)
    save(client, league, tagline="Still here")
    assert Path(league.logo.path) == first
    assert "data:image/png" in client.get("/admin/league/league/", follow=True).text
    with django_capture_on_commit_callbacks(execute=True):
        save(client, league, remove_logo="on")
    assert not league.logo
    assert not first.exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(lambda: b'<svg xmlns="http://www.w3.org/2000/svg"><script/></svg>', "undamaged PNG", id="svg"),
        pytest.param(lambda: picture(format="JPEG")[:-200], "undamaged PNG", id="cut short"),
        pytest.param(lambda: picture(format="TIFF"), "undamaged PNG", id="tiff"),
        pytest.param(lambda: picture((6000, 5000), mode="1"), "25 million pixels", id="too many pixels"),
        pytest.param(lambda: picture() + bytes(5 * 2**20), "larger than 5 MB", id="too large"),
    ],
)
def test_a_bad_logo_is_refused_with_its_cause(client, league, content, cause):
    assert cause in save(client, league, name="Renamed", logo=SimpleUploadedFile("logo.png", content())).text
    assert not league.logo
    assert league.name != "Renamed"


def test_the_owner_adds_a_league_from_a_preset(client):
    client.force_login(User.objects.create_superuser("owner"))
    assert "points-league" in client.get("/admin/league/league/add/", follow=True).text
