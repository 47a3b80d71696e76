import datetime
import re

import pytest
from django.test import Client
from django.utils import timezone

from league.access.invitations import invite, password_link
from league.access.scope import scope_in
from league.models import AuditEntry, Invitation, Staff, User
from tests.support.leagues import PASSWORD, make_league, staff, venue

pytestmark = pytest.mark.django_db
NEW = {"username": "sam", "password1": "river-card-1893", "password2": "river-card-1893"}
RESET = {"new_password1": "river-card-1893", "new_password2": "river-card-1893"}


@pytest.fixture
def league():
    return make_league(slug="river")


@pytest.fixture
def manager(league, client):
    user = staff(league)
    client.force_login(user)
    return user


def link(token):
    return f"/accounts/link/{token}/"


def shown_link(response):
    return re.search(r'value="http://testserver(/accounts/link/[^"]+)"', response.text)[1]


def roles(user):
    return [(role.league.slug, role.role, [str(at) for at in role.venues.all()]) for role in user.roles.all()]


def test_a_host_joins_by_a_link_that_works_once(league, manager, client):
    made = client.post("/admin/league/invitation/add/", {"name": "Sam", "role": "host", "venues": [venue(league).pk]})
    url, sam = shown_link(made), Client()
    assert url.split("/")[-2] not in str([*Invitation.objects.values(), *AuditEntry.objects.values()])
    assert "The Anchor" in sam.get(url).text
    assert sam.post(url, {**NEW, "password1": "123", "password2": "123"}).status_code == 200
    assert "Welcome to" in sam.post(url, NEW, follow=True).text
    user = User.objects.get(username="sam")
    assert roles(user) == [("river", "host", ["The Anchor"])]
    assert (user.is_staff, user.is_superuser) == (False, False)
    assert Client().post(url, {**NEW, "username": "other"}).status_code == 404
    assert AuditEntry.objects.first().who == "sam"


@pytest.mark.parametrize("ending", ["expired", "withdrawn", "maker removed", "maker switched off"])
def test_a_link_dies(league, manager, client, ending):
    url = link(invite(scope_in(manager, league), "Sam", "member"))
    if ending == "expired":
        Invitation.objects.update(expires_at=timezone.now() - datetime.timedelta(seconds=1))
    elif ending == "withdrawn":
        client.post(f"/admin/league/invitation/{Invitation.objects.get().pk}/delete/", {"post": "yes"})
    elif ending == "maker removed":
        manager.roles.all().delete()
    else:
        User.objects.update(is_active=False)
    assert Client().post(url, NEW).status_code == 404
    assert not User.objects.filter(username="sam").exists()


def test_a_link_widens_an_existing_login_and_is_not_spent_on_its_maker(league, manager, client):
    host = staff(league, "host", [venue(league)])
    url = link(invite(scope_in(manager, league), "Sam", "host", [venue(league, "The Bell")]))
    assert "already do all of this" in client.post(url).text
    assert roles(manager) == [("river", "manager", [])]
    client.force_login(host)
    client.post(url)
    assert roles(host) == [("river", "host", ["The Anchor", "The Bell"])]


def test_an_invitation_cannot_reach_beyond_its_maker(league, manager, client):
    elsewhere = venue(make_league())
    for asked in ({"role": "manager"}, {"role": "host", "venues": [elsewhere.pk]}, {"role": "host"}):
        assert "errorlist" in client.post("/admin/league/invitation/add/", {"name": "Me", **asked}).text
    assert not Invitation.objects.exists()


def test_no_manager_can_raise_their_own_rights(league, manager, client):
    owner = User.objects.create_superuser("owner", password=PASSWORD)
    Staff.objects.create(league=league, user=owner, role="member")
    host, peer = staff(league, "host", [venue(league)]), staff(league)
    before = list(Staff.objects.values()), list(User.objects.values())
    raised = {"role": "manager", "user": manager.pk, "username": "x", "is_superuser": "on", "is_active": "on"}
    for url in ("staff/add", "league/add", "user/add", f"user/{manager.pk}/change", f"user/{owner.pk}/password"):
        assert client.post(f"/admin/league/{url}/", raised).status_code == 403, url
    for user in (manager, peer, owner):
        for page in ("change", "delete", "password-link"):
            url = f"/admin/league/staff/{user.roles.get().pk}/{page}/"
            assert client.post(url, {"role": "member", "post": "yes"}).status_code == 403, url
    assert "valid choice" in client.post(f"/admin/league/staff/{host.roles.get().pk}/change/", raised).text
    assert (list(Staff.objects.values()), list(User.objects.values())) == before
    assert not Invitation.objects.exists()


def test_a_manager_moves_and_removes_a_host_and_both_are_logged(league, manager, client):
    host = staff(league, "host", [venue(league)])
    url = f"/admin/league/staff/{host.roles.get().pk}"
    assert "at least one venue" in client.post(f"{url}/change/", {"role": "host"}).text
    client.post(f"{url}/change/", {"role": "host", "venues": [venue(league, "The Bell").pk]})
    assert AuditEntry.objects.first().differences() == [("venues", "The Anchor", "The Bell")]
    client.post(f"{url}/delete/", {"post": "yes"})
    assert (roles(host), AuditEntry.objects.first().action) == ([], "removed")


def test_a_password_link_sets_a_new_password_and_ends_old_sessions(league, manager, client):
    host, lost_phone = staff(league, "host", [venue(league)]), Client()
    lost_phone.force_login(host)
    url = shown_link(client.post(f"/admin/league/staff/{host.roles.get().pk}/password-link/"))
    assert Client().post(url, RESET).url == "/admin/"
    host.refresh_from_db()
    assert host.check_password("river-card-1893")
    assert lost_phone.get("/admin/").status_code == 302


def test_a_manager_cannot_take_over_a_login_that_works_in_another_league(league, manager, client):
    host = staff(league, "host", [venue(league)])
    made_earlier = link(password_link(scope_in(manager, league), host))
    Staff.objects.create(league=make_league(), user=host, role="member")
    refused = client.post(f"/admin/league/staff/{host.roles.first().pk}/password-link/", follow=True)
    assert "rights beyond yours" in refused.text
    assert Client().post(made_earlier, RESET).status_code == 404
    host.refresh_from_db()
    assert host.check_password(PASSWORD)


def test_the_owner_makes_logins_and_managers_but_cannot_demote_themselves(league, client):
    owner = User.objects.create_user("owner", is_superuser=True)
    client.force_login(owner)
    client.post("/admin/league/user/add/", NEW)
    sam = User.objects.get(username="sam")
    client.post("/admin/league/staff/add/", {"user": sam.pk, "role": "manager"})
    assert "already has a role" in client.post("/admin/league/staff/add/", {"user": sam.pk, "role": "member"}).text
    assert roles(sam) == [("river", "manager", [])]
    assert client.post(f"/admin/league/user/{owner.pk}/change/", {"username": "owner"}).status_code == 302
    owner.refresh_from_db()
    assert owner.is_superuser
    assert owner.is_active


def test_a_member_logs_in_and_out_but_has_no_admin(league, client):
    member = staff(league, "member")
    User.objects.update(is_staff=True)
    typed = {"username": member.username, "password": PASSWORD}
    assert client.post("/admin/login/?next=/river/", typed).url == "/river/"
    assert client.post("/admin/login/?next=https://elsewhere.example/", typed).url == "/accounts/"
    assert 'href="/river/"' in client.get("/accounts/").text
    assert "can't open that page" in client.get("/admin/", follow=True).text
    assert client.post("/admin/password_change/", {"old_password": PASSWORD, **RESET}, follow=True).status_code == 200
    member.refresh_from_db()
    assert member.check_password("river-card-1893")
    client.post("/admin/logout/")
    assert client.get("/accounts/").url == "/admin/login/"
