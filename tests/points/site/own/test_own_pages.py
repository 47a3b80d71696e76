import pytest
from django.test import Client

from league.changes.writing import writing
from league.models import Player
from points.site.own import data
from tests.support.leagues import player, staff
from tests.support.pages import change, page_of, read, rows, source, words
from tests.support.players import signed_in
from tournaments.identity.anonymise import anonymise
from tournaments.identity.relations import relations


def choose(client, league, name, **more):
    return client.post(f"/{league.slug}/me/settings/", {"display_name": name, **more}, follow=True)


def test_the_own_page_has_the_card_the_rank_and_the_last_night(league, ann):
    """Ann led on 140 after 3 March. Her 40 and 70 on the 17th left her behind Bob's 260."""
    client = signed_in(ann)
    text = read(client, league, "me/")
    assert f"No. {ann.number}" in text
    assert "3rd of 3 at The Bell" in text
    assert "In all: 110 points. You moved down 1 place, from 1st to 2nd of 3" in text


def test_no_cache_keeps_a_personal_page_and_no_shared_page_is_personal(client, league, ann, anchor):
    anns, bobs = signed_in(ann), signed_in(player(league, "Bob Baker"))
    for path in ("me/", "me/settings/", "me/data.json", f"venues/{anchor.pk}/2026-03-27/"):
        first, second = (one.get(f"/{league.slug}/{path}") for one in (anns, bobs))
        assert {"no-store", "private"} <= set(first["Cache-Control"].split(", "))
        assert "Ann Archer" not in second.text.partition("Your last night")[0].partition("ledger")[0]
    for path in ("", "rankings/", page_of(league, "Ann Archer")):
        own = anns.get(f"/{league.slug}/{path}")
        assert not own.cookies
        assert own.text == source(client, league, path)
    assert client.get(f"/{league.slug}/me/").url == f"/{league.slug}/sign-in/"


def test_a_display_name_replaces_the_name_in_public_until_it_is_cleared(client, league, ann):
    own, game = signed_in(ann), league.games.get(event__date="2026-03-03").pk
    paths = ["", "rankings/", "rankings.csv", "games/", f"games/{game}/", "finals/main-event/", "tv/", "embed/"]
    paths += [page_of(league, "Ann Archer"), page_of(league, "Ann Archer", "card/"), page_of(league, "Bob Baker")]
    assert all("Ann Archer" in source(client, league, path) for path in paths)
    choose(own, league, "  The   Arrow ")
    for path in paths:
        page = source(client, league, path)
        assert ("The Arrow" in page, "Archer" in page) == (True, False), path
    choose(own, league, "")
    assert "Ann Archer" in rows(client, league)[1][1]


@pytest.mark.parametrize(
    ("name", "error"),
    [
        ("bob  BAKER", "Another player goes by"),
        ("cyclone", "Another player goes by"),
        ("123", "at least one letter"),
        ("https://example.org", "web address"),
        ("x" * 200, "at most"),
    ],
)
def test_a_display_name_is_refused_with_its_reason(league, ann, name, error):
    change(league, player(league, "Cy Young"), display_name="Cyclone")
    assert error in choose(signed_in(ann), league, name).text
    assert Player.objects.get(pk=ann.pk).display_name == ""


def test_saving_with_no_mail_server_turns_no_message_off(league, ann):
    client = signed_in(ann)
    choose(client, league, "Arrow")
    assert set(client.get(f"/{league.slug}/me/data.json").json()["messages"].values()) == {True}


def test_the_download_holds_the_players_own_records(league, ann):
    change(league, player(league, "Bob Baker"), email="bob@example.org")
    response = signed_in(ann).get(f"/{league.slug}/me/data.json")
    held = response.json()
    assert response["Content-Disposition"].startswith("attachment")
    assert (held["player"]["name"], held["player"]["email"]) == ("Ann Archer", "ann@example.org")
    assert [(one["date"], one["place"]) for one in held["finishes"]] == [
        ("2026-02-10", 2),
        ("2026-03-03", 1),
        ("2026-03-17", 3),
    ]
    assert [float(entry["points"]) for entry in held["ledger"]] == [120, 140, 110]
    assert len(held["knockouts_given"]) == 1
    assert "bob@example.org" not in response.text


def test_every_kind_of_record_about_a_player_is_in_the_download_or_has_a_reason_not_to_be():
    listed = {key for key, _ in (data._RECORDS | data._PRIVATE_RECORDS).values()}
    assert {label for label, _ in relations(Player)} == listed | data._NOT_LISTED, "See points/site/own/data.py"


def test_a_request_to_be_anonymised_waits_on_the_desk(league, ann):
    own, manager, address = signed_in(ann), Client(), f"/{league.slug}/me/anonymise/"
    manager.force_login(staff(league))

    def is_on_desk():
        return "Asked to be anonymised" in words(manager.get("/admin/").text)

    own.post(address)
    assert not is_on_desk()
    own.post(address, {"sure": "on"})
    assert is_on_desk()
    own.post(address, {"withdraw": 1})
    assert not is_on_desk()
    own.post(address, {"sure": "on"})
    manager.post(f"/admin/league/player/{ann.pk}/anonymise/decline/")
    assert not is_on_desk()
    own.post(address, {"sure": "on"})
    with writing(league) as write:
        anonymise(write, ann)
    assert not is_on_desk()
    assert own.get(f"/{league.slug}/me/").status_code == 302
