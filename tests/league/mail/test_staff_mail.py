"""Invitations and password resets by email, and the outbox as a manager sees it."""

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.test import Client

from league.config.mail import _mail_server, _sender, _site_url
from league.mail.outbox import queue_email
from league.models import Email, Invitation, User
from tests.support.leagues import PASSWORD, make_league, staff, venue

pytestmark = pytest.mark.django_db
NEW = {"username": "sam", "password1": "river-card-1893", "password2": "river-card-1893"}
RESET = {"new_password1": "river-card-1893", "new_password2": "river-card-1893"}
OUTBOX = "/admin/league/email/"


@pytest.fixture
def league():
    return make_league(slug="river")


@pytest.fixture
def manager(league, client):
    user = staff(league)
    client.force_login(user)
    return user


def invite_sam(client, league):
    form = {"name": "Sam", "email": "sam@example.org", "role": "host", "venues": [venue(league).pk]}
    return client.post("/admin/league/invitation/add/", form)


def login_with_email(league):
    user = staff(league, "host", [venue(league)])
    user.email = "sam@example.org"
    user.save()
    return user


def test_an_invitation_is_emailed_and_the_new_login_keeps_the_address(mail_server, league, manager, client):
    page = invite_sam(client, league).text
    waiting = client.get(f"{OUTBOX}{Email.objects.get().pk}/change/").text
    (message,) = mail_server.received()
    path = message.paths[0]
    assert ("as a host at The Anchor" in message.text, f"https://league.example{path}" in page) == (True, True)
    assert ("as a host" in waiting, path in waiting, path in str(Email.objects.values())) == (True, False, False)
    Client().post(path, NEW)
    assert User.objects.get(username="sam").email == "sam@example.org"


def test_an_invitation_gives_its_address_to_no_older_login(mail_server, league, manager, client):
    invite_sam(client, league)
    older, browser = staff(make_league()), Client()
    browser.force_login(older)
    browser.post(mail_server.received()[0].paths[0], {"email": "sam@example.org"})
    older.refresh_from_db()
    assert (older.roles.count(), older.email) == (2, "")


def test_a_withdrawn_invitation_is_not_sent(mail_server, league, manager, client):
    invite_sam(client, league)
    client.post(f"/admin/league/invitation/{Invitation.objects.get().pk}/delete/", {"post": "yes"})
    assert mail_server.received() == []


def test_a_managers_password_link_is_emailed_too(mail_server, league, manager, client):
    sam = login_with_email(league)
    client.post(f"/admin/league/staff/{sam.roles.get().pk}/password-link/")
    Client().post(mail_server.received()[0].paths[0], RESET)
    assert User.objects.get(pk=sam.pk).check_password("river-card-1893")


def test_a_forgotten_password_is_reset_by_a_link_that_works_once(mail_server, league, client, settings):
    sam, settings.ALLOWED_HOSTS = login_with_email(league), ["*"]
    answers = [
        client.post("/accounts/forgotten/", {"email": address}, headers={"Host": "elsewhere.example"}).text
        for address in ("SAM@example.org", "nobody@example.org")
    ]
    assert answers[0] == answers[1]
    (message,) = mail_server.received()
    path = message.paths[0]
    assert "elsewhere" not in message.as_string()
    assert [client.get(path).status_code, client.get(path[:-2] + "x/").status_code] == [200, 404]
    assert client.post(path, dict.fromkeys(RESET, "123")).status_code == 200
    assert client.post(path, RESET)["Location"] == "/admin/"
    assert User.objects.get(pk=sam.pk).check_password("river-card-1893")
    assert Client().get(path).status_code == 404


@pytest.mark.parametrize("address", ["sam@example.org", "nobody@example.org"])
def test_asking_for_resets_is_limited_whoever_has_the_address(mail_server, league, client, address):
    login_with_email(league)
    statuses = [client.post("/accounts/forgotten/", {"email": address}).status_code for _ in range(4)]
    assert statuses == [200, 200, 200, 429]


def test_with_no_mail_server_the_pages_say_so(league, manager, client):
    assert "sends no email" in client.post("/accounts/forgotten/", {"email": "sam@example.org"}).text
    assert "No mail server is set up" in client.get(OUTBOX).text
    assert "Send this link by text or email" in invite_sam(client, league).text


def test_setting_ones_own_address_takes_the_password(manager, client):
    for password, stored in (("wrong", ""), (PASSWORD, "max@example.org")):
        client.post("/accounts/email/", {"email": "max@example.org", "password": password})
        assert User.objects.get(pk=manager.pk).email == stored


def test_a_failure_is_on_the_desk_until_it_is_sent_or_given_up(mail_server, league, manager, client):
    mail_server.refusals = dict.fromkeys(("a@example.org", "b@example.org"), "550 No such mailbox")
    for address in mail_server.refusals:
        page = client.post(f"{OUTBOX}test/", {"address": address})["Location"]
    assert mail_server.received() == []
    for path in ("/admin/", page):
        assert "550 No such mailbox" in client.get(path).text
    assert "2 emails could not be sent" in client.get(OUTBOX).text
    client.post(f"{OUTBOX}retry/", {"email": Email.objects.first().pk, "drop": "yes"})
    mail_server.refusals = {}
    client.post(f"{OUTBOX}retry/")
    assert [message.recipients for message in mail_server.received()] == [["a@example.org"]]
    assert "Emails not sent" not in client.get("/admin/").text


def test_the_outbox_shows_no_other_leagues_mail_and_cannot_be_searched_for_a_link(mail_server, league, manager, client):
    for sender in (make_league(), None):
        email = queue_email(sender, "eve@example.org", "news", "News", "league/mail/test")
        assert client.get(f"{OUTBOX}{email.pk}/change/").status_code == 404
        assert client.post(f"{OUTBOX}retry/", {"email": email.pk}).status_code == 404
    assert "eve@" not in client.get(OUTBOX).text
    assert client.get(OUTBOX, {"text__contains": "/link/a"}).status_code == 400


def test_the_settings_are_read_as_the_manual_gives_them():
    server = _mail_server("smtp+tls://me%40example.org:p%23ss@mail.example.org")
    names = ("HOST_USER", "HOST_PASSWORD", "PORT", "USE_TLS")
    assert [server[f"EMAIL_{name}"] for name in names] == ["me@example.org", "p#ss", 587, True]
    assert _site_url("https://poker.example/", ["other.example"], False) == "https://poker.example"
    assert _site_url("", ["*", "poker.example"], True) == "https://poker.example"
    assert _site_url("", ["localhost"], False) == "http://localhost:8000"


@pytest.mark.parametrize(
    ("variable", "read"),
    [
        ("EMAIL_URL", lambda: _mail_server("smtp://me:s3cret#@mail.example.org")),
        ("EMAIL_URL", lambda: _mail_server("mail.example.org")),
        ("CHIPLEADER_URL", lambda: _site_url("poker.example", [], False)),
        ("CHIPLEADER_FROM", lambda: _sender("Poker", "")),
    ],
)
def test_a_bad_setting_is_named(variable, read):
    with pytest.raises(ImproperlyConfigured, match=variable) as refusal:
        read()
    assert "s3cret" not in str(refusal.value)
