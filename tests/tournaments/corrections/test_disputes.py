"""“Something wrong?”, from the link to the answer."""

import html
import re

import pytest
from django.test import Client

from league.models import AuditEntry, Player, Region, Venue
from tests.support.corrections import AS_PLAYED, GAMES, SWAPPED
from tests.support.forms import form_data
from tests.support.leagues import adjust, make_league, play, player, run, staff
from tournaments.models import ChangeRequest, Correction, Dispute

pytestmark = pytest.mark.database
FORM = "/club/something-wrong/"


def link_on(page):
    return html.unescape(re.search(r'href="([^"]*)">Something wrong\?', page)[1])


def complain(link, message="Bob won, not Ann.", **typed):
    visitor = Client(enforce_csrf_checks=True)
    return visitor.post(link, form_data(visitor.get(link), message=message, **typed))


def managers_page():
    return f"/admin/tournaments/dispute/{Dispute.objects.first().pk}/change/"


def test_a_dispute_reaches_the_desk_is_corrected_after_a_preview_and_the_player_is_told(club, mail_server):
    game = club.play(10)
    sent = complain(link_on(club.public_page(game)), name="Bob", email="bob@example.org")
    assert "with the league" in Client().get(sent.url).text
    assert "Bob won, not Ann." in club.manager.get("/admin/").text
    assert "Bob won" not in club.host.get("/admin/").text + club.host.get(f"{GAMES}{game.pk}/result/").text
    assert AuditEntry.objects.first().who == "a visitor"

    query = f"?dispute={Dispute.objects.get().pk}"
    assert f"{GAMES}{game.pk}/change/{query}" in club.manager.get(managers_page()).text
    assert "Say what was wrong" in club.swap(club.manager, game, query).text
    preview = club.swap(club.manager, game, query, reason="Ann & Bob were swapped")
    assert "Gains a seat" in preview.text
    assert (club.points, mail_server.received()) == (AS_PLAYED, [])

    confirm = re.search(r'name="confirm" value="([^"]*)"', preview.text)[1]
    club.manager.post(f"{GAMES}{game.pk}/change/{query}", form_data(preview, confirm=confirm, row__2__player="Cy"))
    assert club.points == AS_PLAYED
    for _ in range(2):
        club.manager.post(f"{GAMES}{game.pk}/change/{query}", form_data(preview, confirm=confirm))
    assert club.points == SWAPPED
    [message] = mail_server.received()
    assert message.recipients == ["bob@example.org"]
    assert "Ann & Bob were swapped" in message.text
    assert "Ann &amp; Bob" in message.html
    assert sent.url in message.paths
    assert "It has been corrected" in Client().get(sent.url).text
    assert ": Ann &amp; Bob were swapped" in club.public_page(game)
    assert "Bob won, not Ann." not in club.manager.get("/admin/").text


def test_a_line_of_points_is_disputed_and_declined_with_no_mail_server(club):
    adjust(club.league, club.today, "Ann", "Late fine", points=-5)
    ann = player(club.league, "Ann")
    sent = complain(link_on(Client().get(f"/club/players/{ann.pk}/").text), "I was <b>on time</b>")
    assert (Dispute.objects.get().player, Dispute.objects.get().date) == (ann, club.today)
    page = club.manager.get(managers_page()).text
    assert "Late fine" in page
    assert "&lt;b&gt;on time" in page
    assert "Write an answer" in club.manager.post(managers_page(), {"decline": ""}, follow=True).text
    page = club.manager.post(managers_page(), {"decline": "", "answer": "You came at nine."}, follow=True).text
    assert "No email was sent" in page
    assert sent.url in page
    answer = Client().get(sent.url).text
    assert "The result stands" in answer
    assert "You came at nine." in answer
    again = club.manager.post(managers_page(), {"corrected": "", "answer": "Oh"}, follow=True)
    assert "already been answered" in again.text


def test_without_an_address_the_player_whose_points_they_are_is_told(club, mail_server):
    ann = player(club.league, "Ann", email="ann@example.org")
    complain(f"{FORM}?player={ann.pk}&game={club.play(0).pk}", "Buy my pills")
    club.manager.post(managers_page(), {"decline": "", "answer": "It is right."})
    [message] = mail_server.received()
    assert message.recipients == ["ann@example.org"]
    assert "pills" not in message.text + Client().get(message.paths[0]).text


def test_the_form_is_never_cached_and_the_pages_that_link_to_it_set_no_cookie(club):
    game = club.play(0)
    assert not Client().get(f"/club/games/{game.pk}/").cookies
    first, second = (Client().get(f"{FORM}?game={game.pk}") for _ in range(2))
    assert "no-store" in first["Cache-Control"]
    assert form_data(first)["token"] != form_data(second)["token"]
    assert Client(enforce_csrf_checks=True).post(FORM, {"message": "x"}).status_code == 403


def test_a_form_sent_twice_is_one_dispute_and_an_address_has_ten_an_hour(club):
    form = form_data(Client().get(FORM), message="Wrong")
    assert Client().post(FORM, form).url == Client().post(FORM, form).url
    assert [complain(FORM).status_code for _ in range(9)] == [302] * 9
    refused = complain(FORM, "One too many")
    assert (refused.status_code, Dispute.objects.count()) == (429, 10)
    assert int(refused["Retry-After"]) > 0
    assert "One too many" in refused.text


def test_bad_input_stores_nothing(club):
    foreign = play(make_league(), "2026-03-03", "Cy")
    for query in (f"game={foreign.pk}", "game=x", f"player={'9' * 30}", "venue=-1", "date=2026-02-30", "date=%00"):
        assert Client().post(f"{FORM}?{query}", {"message": "x"}).status_code == 404, query
    for typed in ({"message": " "}, {"message": "x" * 2001}, {"message": "x\0"}, {"email": "a@b.org\nBcc: c@d.org"}):
        assert 'role="alert"' in complain(FORM, **typed).text
    assert Client().get(f"{FORM}{'0' * 32}/").status_code == 404
    club.set(private=True)
    assert Client().post(FORM, {"message": "x"}).url.startswith("/accounts/login/")
    assert not Dispute.objects.exists()


def test_a_regional_manager_has_only_their_own_regions_disputes(club):
    north, south = (Region.objects.create(league=club.league, name=name) for name in ("North", "South"))
    Venue.objects.update(region=north)
    complain(f"{FORM}?game={club.play(0).pk}")
    own, other = (club.log_in(staff(club.league, "regional", region=region)) for region in (north, south))
    assert [client.get(managers_page()).status_code for client in (own, other, club.host)] == [200, 404, 403]


def test_a_merge_moves_a_dispute_and_an_unmerge_moves_it_back(club):
    ann, anne = player(club.league, "Ann"), player(club.league, "Anne")
    complain(f"{FORM}?player={anne.pk}")
    run("merge_players", "club", "Ann", "Anne")
    assert Dispute.objects.get().player == ann
    run("unmerge_players", "club", "Anne")
    assert Dispute.objects.get().player == anne


def test_anonymising_covers_disputes_requests_and_corrections(club):
    ann = player(club.league, "Ann Archer", email="ann@example.org")
    game = play(club.league, club.ago(4), "Ann Archer", "Bob")
    complain(f"{FORM}?player={ann.pk}", "Ring me on 555 0100", name="Annie", email="other@example.org")
    complain(FORM, "I live at 4 Elm Street", email="ANN@example.org")
    complain(FORM, "Ann Archer left early", name="Bob")
    club.swap(club.host, game, reason="Ann Archer was second")
    club.decide()
    run("anonymise_player", "club", "Ann Archer")
    kept = str([list(model.objects.values()) for model in (Dispute, ChangeRequest, Correction, AuditEntry)])
    assert not re.search("Archer|Annie|555 0100|Elm|other@|ANN@", kept)
    assert Dispute.objects.first().message == f"{Player.objects.get(pk=ann.pk).name} left early"
