import pytest
from django.test import Client

from league.changes.writing import writing
from league.models import AuditEntry, Player
from tests.support.leagues import player, staff, venue
from tests.support.pages import change, read, words
from tournaments.identity.anonymise import anonymise
from tournaments.models import Poster, SignUp


@pytest.fixture
def sign_up(client, league):
    address = f"/{league.slug}/sign-up/{league.posters.create(venue=venue(league)).token}/"

    def send(name, email, **more):
        form = {"name": name, "email": email, "house_rules": "on", "age": "on", **more}
        return client.post(address, form, follow=True)

    return send


@pytest.fixture
def decide(league):
    manager = Client()
    manager.force_login(staff(league))
    return lambda pk, choice: manager.post(f"/admin/tournaments/signup/{pk}/decide/", {"choice": choice}, follow=True)


def test_a_host_makes_a_poster_and_removing_it_stops_its_code(client, league):
    host = Client()
    host.force_login(staff(league, "host", [venue(league)]))
    host.post("/admin/tournaments/poster/add/", {"venue": venue(league).pk})
    poster = Poster.objects.get()
    assert f"/{league.slug}/sign-up/{poster.token}/" in words(client.get(poster.get_absolute_url()).text)
    change(league, house_rules="No string bets.")
    change(league, venue(league), minimum_age=21)
    form = read(client, league, f"sign-up/{poster.token}/")
    assert "No string bets." in form
    assert "I am 21 or over" in form
    client.force_login(staff(league))
    client.post(f"/admin/tournaments/poster/{poster.pk}/delete/", {"post": "yes"})
    assert client.get(f"/{league.slug}/sign-up/{poster.token}/").status_code == 404


def test_a_newcomer_becomes_a_player_once_and_signs_in_by_the_welcome(client, league, ann, sign_up, mail_server):
    for _ in range(2):
        sign_up(" Zoe  Quill ", "zoe@example.org", referred_by="ann archer")
    zoe = Player.objects.get(email="zoe@example.org")
    assert (zoe.name, zoe.referred_by, zoe.home_venue) == ("Zoe Quill", ann, venue(league))
    assert [(row.player, row.on_desk) for row in SignUp.objects.all()] == [(zoe, False)]
    welcome = mail_server.received()[0]
    assert f"Your number is {zoe.number}" in welcome.text
    assert "Zoe Quill" in client.post(welcome.paths[0], follow=True).text


@pytest.mark.parametrize(("box", "error"), [("house_rules", "accept the house rules"), ("age", "confirm your age")])
def test_both_boxes_must_be_ticked(sign_up, box, error):
    page = sign_up("Zoe Quill", "zoe@example.org", **{box: ""}).text
    assert f"you must {error}" in page
    assert 'value="Zoe Quill"' in page
    assert not SignUp.objects.exists()


@pytest.mark.parametrize("name", ["Bob Baker", "baker, bob", "Bob Bakker"])
def test_a_known_name_takes_nobody_over_and_the_page_gives_nothing_away(league, sign_up, mail_server, name):
    page = words(sign_up(name, "someone@example.org").text)
    assert not Player.objects.filter(email="someone@example.org").exists()
    assert (Player.objects.count(), SignUp.objects.get().on_desk, mail_server.received()) == (3, True, [])
    assert page == words(sign_up("Zoe Quill", "zoe@example.org").text)


def test_a_manager_joins_adds_or_turns_down(league, ann, sign_up, decide):
    bob = player(league, "Bob Baker")
    for name, email in (("Bob Baker", "bob@"), ("Ann Archer", "other@"), ("Cy Young", "joker@")):
        sign_up(name, f"{email}example.org")
    as_bob, as_ann, as_cy = SignUp.objects.order_by("pk").values_list("pk", flat=True)
    decide(as_bob, bob.pk)
    assert "has another email address" in decide(as_ann, ann.pk).text
    decide(as_ann, "new")
    assert "dealt with already" in decide(as_ann, "new").text
    decide(as_cy, "dismiss")
    assert list(Player.objects.order_by("key", "pk").values_list("name", "email")) == [
        ("Ann Archer", "ann@example.org"),
        ("Ann Archer", "other@example.org"),
        ("Bob Baker", "bob@example.org"),
        ("Cy Young", ""),
    ]
    assert "joker" not in str([*SignUp.objects.values(), *AuditEntry.objects.values()])


def test_a_private_league_lets_nobody_in_without_a_manager(league, sign_up, mail_server):
    change(league, private=True)
    sign_up("Zoe Quill", "zoe@example.org")
    assert (Player.objects.count(), SignUp.objects.get().on_desk, mail_server.received()) == (3, True, [])


def test_an_unknown_referrer_is_left_for_a_manager(league, sign_up):
    sign_up("Zoe Quill", "zoe@example.org", referred_by="Big Dave")
    row = SignUp.objects.get()
    assert (row.player.name, row.player.referred_by, row.on_desk) == ("Zoe Quill", None, True)


def test_anonymising_removes_what_was_typed(league, sign_up, mail_server):
    sign_up("Zoe Quill", "zoe@example.org")
    sign_up("Max Power", "max@example.org", referred_by="Zoe Quill")
    with writing(league) as write:
        anonymise(write, player(league, "Zoe Quill"))
    assert list(SignUp.objects.values_list("name", "referrer")) == [("Max Power", "Anonymous 1")]
    assert "zoe" not in str([*league.emails.values("address", "subject"), *AuditEntry.objects.values()]).lower()
