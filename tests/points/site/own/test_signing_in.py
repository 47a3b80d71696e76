import datetime
import html
import re
import time

import pytest
from django.test import Client

from league.changes.writing import writing
from tests.support.leagues import make_league, player, staff, venue
from tests.support.pages import change, read, source, words
from tests.support.players import code_for, signed_in
from tournaments.identity.anonymise import anonymise
from tournaments.identity.players import merge_players, undo_merge


def ask(client, league, address):
    return client.post(f"/{league.slug}/sign-in/", {"email": address}, follow=True)


def who(client, league):
    response = client.get(f"/{league.slug}/me/")
    return response.context["player"].name if response.status_code == 200 else None


def test_an_emailed_link_survives_a_scanner_and_works_once(client, league, ann, mail_server):
    ask(client, league, " ANN@example.org ")
    [message] = mail_server.received()
    link = message.paths[0]
    assert message.recipients == ["ann@example.org"]
    scanner = Client()
    assert "Ann Archer" in scanner.get(link).text
    assert who(scanner, league) is None
    assert client.post(link).url == f"/{league.slug}/me/"
    assert who(client, league) == "Ann Archer"
    assert client.get("/").url == f"/{league.slug}/me/"
    assert scanner.post(link).status_code == 404
    assert "You are signed in as Ann Archer" in words(client.post(link).text)
    assert client.get("/admin/").url.startswith("/admin/login/")


def test_the_answer_and_the_limit_are_the_same_for_a_stranger(client, league, ann, mail_server):
    def answers(address):
        return [(one.status_code, words(one.text)) for one in (ask(client, league, address) for _ in range(6))]

    known = answers("ann@example.org")
    assert known == answers("nobody@example.org")
    assert [status for status, _ in known] == [200] * 5 + [429]
    assert [message.recipients for message in mail_server.received()] == [["ann@example.org"]] * 5


def test_two_players_at_one_address_each_get_their_own_link(client, league, ann, mail_server):
    change(league, player(league, "Bob Baker"), email="ann@example.org")
    ask(client, league, "ann@example.org")
    for message, name in zip(mail_server.received(), ["Ann Archer", "Bob Baker"], strict=True):
        client.post(message.paths[0])
        assert who(client, league) == name


@pytest.mark.parametrize(("role", "minutes"), [("host", 15), ("manager", 7 * 24 * 60)])
def test_a_code_expires(client, league, ann, monkeypatch, role, minutes):
    link, now = code_for(ann, staff(league, role, [venue(league)])), time.time()
    for after, status in ((minutes - 1, 200), (minutes + 1, 404)):
        monkeypatch.setattr(time, "time", lambda after=after: now + datetime.timedelta(minutes=after).total_seconds())
        assert client.get(link).status_code == status


def test_with_no_mail_server_a_host_shows_a_code(client, league, ann):
    assert "Ask your host for a sign-in code" in read(client, league, "sign-in/")
    host = Client()
    host.force_login(staff(league, "host", [venue(league)]))
    page = host.post(f"/admin/league/player/{ann.pk}/sign-in/").text
    assert "<svg" in page
    client.post(html.unescape(re.search(r'id="link" value="([^"]+)', page)[1]))
    assert who(client, league) == "Ann Archer"
    # The host could have scanned it.
    for path in ("me/", "me/settings/", "me/data.json", "something-wrong/"):
        assert "ann@example.org" not in source(client, league, path)


def test_a_login_opens_one_private_league_and_no_other(client, league, ann):
    other = make_league(private=True)
    change(league, private=True)
    login_page = client.get(f"/{league.slug}/rankings/", follow=True).text
    assert f'href="/{league.slug}/sign-in/?next=/{league.slug}/rankings/"' in login_page
    assert "Riverside" not in login_page + source(client, league, "sign-in/")
    link = code_for(ann)
    assert client.post(link.replace(league.slug, other.slug)).status_code == 404
    client.post(link)
    assert "Bob Baker" in read(client, league, "rankings/")
    assert client.get(f"/{other.slug}/rankings/").status_code == 302
    assert who(client, other) is None


def test_signing_out_here_and_everywhere(league, ann):
    phone, tablet, laptop = signed_in(ann), signed_in(ann), signed_in(ann)
    unused = code_for(ann)
    phone.post(f"/{league.slug}/sign-out/")
    assert (who(phone, league), who(tablet, league)) == (None, "Ann Archer")
    tablet.post(f"/{league.slug}/sign-out/", {"everywhere": 1})
    assert who(laptop, league) is None
    assert phone.post(unused).status_code == 404


def test_correcting_an_address_signs_out_whoever_used_it(client, league, ann, mail_server):
    ask(client, league, ann.email)
    client.post(mail_server.received()[0].paths[0])
    change(league, ann, email="archer@example.org")
    assert who(client, league) is None


def test_an_address_that_a_player_adds_counts_once_it_is_confirmed(league, mail_server):
    bob = player(league, "Bob Baker")
    client = signed_in(bob)
    client.post(f"/{league.slug}/me/email/", {"email": "bob@example.org"})
    bob.refresh_from_db()
    assert bob.email == ""
    client.post(mail_server.received()[0].paths[0])
    bob.refresh_from_db()
    assert (bob.email, who(client, league)) == ("bob@example.org", "Bob Baker")


def test_a_login_follows_a_merge_and_its_undoing_and_ends_with_anonymising(league, ann):
    twin = player(league, "Annie Archer")
    client = signed_in(twin)
    with writing(league) as write:
        merge = merge_players(write, ann, twin)
    assert who(client, league) == "Ann Archer"
    with writing(league) as write:
        undo_merge(write, merge.pk)
    assert who(client, league) == "Annie Archer"
    link = code_for(twin)
    with writing(league) as write:
        anonymise(write, twin)
    assert (who(client, league), client.post(link).status_code) == (None, 404)


def test_signing_in_leads_back_once_to_the_leagues_page_that_asked_for_it(client, league, ann):
    night, own_page = f"/{league.slug}/venues/1/2026-03-27/", f"/{league.slug}/me/"
    for asked, reached in ((night, night), ("", own_page), ("/admin/", own_page), (f"{night}../../", own_page)):
        client.get(f"/{league.slug}/sign-in/", {"next": asked})
        assert client.post(code_for(ann)).url == reached
