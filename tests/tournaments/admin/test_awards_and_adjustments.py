import pytest

from league.models import AuditEntry
from tests.support.forms import form_data
from tests.support.leagues import figures, make_league, play, player, staff, venue
from tournaments.models import Adjustment, Award

pytestmark = pytest.mark.django_db


@pytest.fixture
def league(client):
    league = make_league()
    play(league, "2026-03-03", "Ann", "Bob")
    client.force_login(staff(league))
    return league


def save(client, url, **typed):
    return client.post(url, form_data(client.get(url), **typed))


def test_an_award_is_added_moved_and_removed(client, league):
    add = "/admin/tournaments/award/add/"
    typed = {"date": "2026-03-03", "venue": venue(league).pk, "award": "league-hand", "label": "1"}
    save(client, add, player=player(league, "Ann").pk, **typed)
    assert figures(league) == {"Ann": 165, "Bob": 120}
    assert str(Award.objects.get()).startswith("League hand for Ann")
    assert "already stored" in save(client, add, player=player(league, "Ann").pk, **typed).text
    assert "did not play game 1" in save(client, add, player=player(league, "Cy").pk, **typed).text
    save(client, f"/admin/tournaments/award/{Award.objects.get().pk}/change/", player=player(league, "Bob").pk, count=2)
    assert figures(league) == {"Ann": 140, "Bob": 170}
    assert "Bob" in client.get("/admin/tournaments/award/").text
    client.post(f"/admin/tournaments/award/{Award.objects.get().pk}/delete/", {"post": "yes"})
    assert figures(league) == {"Ann": 140, "Bob": 120}


def test_an_adjustment_is_added_changed_and_removed_with_each_step_logged(client, league):
    save(client, "/admin/tournaments/adjustment/add/", player=player(league, "Ann").pk, points="-12.5", note="Fine")
    assert figures(league)["Ann"] == 127.5
    url = f"/admin/tournaments/adjustment/{Adjustment.objects.get().pk}/"
    save(client, url + "change/", player=player(league, "Bob").pk)
    assert figures(league) == {"Ann": 140, "Bob": 107.5}
    assert "-12.5 points" in client.get("/admin/tournaments/adjustment/").text
    client.post(url + "delete/", {"post": "yes"})
    assert figures(league) == {"Ann": 140, "Bob": 120}
    log = AuditEntry.objects.filter(subject_type="tournaments.adjustment").reverse()
    assert [entry.action for entry in log] == ["added", "changed", "removed"]
    assert log[1].differences() == [("player", "Ann", "Bob")]
