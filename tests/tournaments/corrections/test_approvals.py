"""Results that wait, changes that hosts ask for, and the notice on a corrected game."""

import datetime
import re

import pytest
from django.utils.html import strip_tags

from league.changes.writing import writing
from league.models import AuditEntry, Player
from tests.support.corrections import APPROVALS, AS_PLAYED, GAMES, SWAPPED
from tests.support.forms import form_data
from tests.support.leagues import give, play, player, run, staff, venue
from tests.support.sheets import load
from tournaments.calendar.schedules import overdue_events
from tournaments.models import Award, ChangeRequest, Correction, Event, Game
from tournaments.results.games import set_status

pytestmark = pytest.mark.database


def words(response):
    return " ".join(strip_tags(re.sub(r"</t[dh]>", " ", response.text)).split())


def notice(club, verb="Corrected"):
    return f"{verb} on {club.today.day} {club.today:%B %Y}"


def test_a_hosts_result_counts_only_once_it_is_approved(club):
    club.set(results_need_approval=True)
    club.enter(club.host, 5)
    Event.objects.update(time=datetime.time(19))
    game = Game.objects.get()
    assert (club.points, list(overdue_events(club.league))) == ({}, [])
    assert "Waiting for approval" in club.public_page(game)
    assert "Ann" not in club.public_page(game)
    assert f"{GAMES}{game.pk}/result/" in club.manager.get("/admin/").text

    looked = form_data(club.manager.get(APPROVALS))
    club.swap(club.host, game)
    assert club.host.post(f"{APPROVALS}approve-results/", looked).status_code == 403
    assert "has changed since you looked" in club.manager.post(f"{APPROVALS}approve-results/", looked, follow=True).text
    assert club.points == {}
    club.manager.post(f"{APPROVALS}approve-results/", form_data(club.manager.get(APPROVALS)))
    assert (club.points, Correction.objects.count()) == (SWAPPED, 0)
    assert AuditEntry.objects.filter(action="approved", user=club.managers_login).count() == 1


def test_a_waiting_result_is_previewed_and_approved_from_its_page(club):
    club.set(results_need_approval=True)
    club.enter(club.host, 0)
    page = f"{GAMES}{Game.objects.get().pk}/"
    preview = club.manager.post(f"{page}status/?preview", form_data(club.manager.get(f"{page}result/")))
    assert "Ann unlisted → 1 100" in words(preview)
    assert club.points == {}
    club.manager.post(f"{page}status/", form_data(preview, approve=""))
    assert club.points == AS_PLAYED


def test_a_host_asks_with_a_reason_and_a_manager_sees_the_effect_and_approves(club):
    game = club.play(4)
    assert "Give a reason" in club.swap(club.host, game).text
    assert not ChangeRequest.objects.exists()
    address = f"{GAMES}{game.pk}/change/"
    form = form_data(club.host.get(address), row__0__place=2, row__1__place=1, reason="the top two were swapped")
    for _ in range(2):
        assert "Sent to a manager" in club.host.post(address, form, follow=True).text
    assert "the top two were swapped" in club.manager.get("/admin/").text

    page = words(club.manager.get(f"{APPROVALS}{ChangeRequest.objects.get().pk}/change/"))
    for line in ("Ann place 1 place 2", "Bob 2 → 1 60 → 100", "Bob Gains a seat (Leader)", "Ann Loses their seat"):
        assert line in page
    assert "Only a manager" in club.decide(client=club.host).text
    assert (club.points, "Corrected on" in club.public_page(game)) == (AS_PLAYED, False)

    club.decide()
    assert club.points == SWAPPED
    assert f"{notice(club)}: the top two were swapped" in club.public_page(game)
    assert "already been dealt with" in club.decide().text


def test_the_effect_in_a_closed_period_is_what_reopening_would_give(club):
    game = club.play(40)
    club.close(40)
    club.swap(club.host, game, reason="Swapped")
    page = words(club.manager.get(f"{APPROVALS}{ChangeRequest.objects.get().pk}/change/"))
    assert "This period is closed" in page
    assert "Bob Gains a seat" in page


def test_a_request_is_declined_withdrawn_or_replaced(club):
    game = club.play(4)
    assert "nothing to ask for" in club.edit(club.host, game, reason="No change").text
    club.swap(club.host, game, reason="First")
    club.swap(club.host, game, reason="Second")
    club.decide("decline", answer="The sheet says otherwise")
    assert "The sheet says otherwise" in club.host.get(f"{APPROVALS}{ChangeRequest.objects.first().pk}/change/").text
    club.swap(club.host, game, reason="Third")
    club.decide("withdraw", club.host)
    assert list(ChangeRequest.objects.values_list("state", flat=True)) == ["withdrawn", "declined", "withdrawn"]
    assert club.points == AS_PLAYED


def test_a_manager_approves_only_over_the_game_that_they_saw(club):
    game = club.play(4)
    club.swap(club.host, game, reason="Swapped")
    address = f"{APPROVALS}{ChangeRequest.objects.get().pk}/change/"
    looked = form_data(club.manager.get(address), approve="")
    club.edit(club.manager, game, row__2__player="Cy")
    page = club.manager.post(address, looked, follow=True).text
    assert "has changed since you looked" in page
    assert "has been changed since the host asked" in page
    assert club.points == AS_PLAYED | {"Cy": 30}


def test_a_host_asks_to_void_a_game_and_to_change_awards(club):
    def ask(page, reason):
        return club.host.post(f"{APPROVALS}ask/", form_data(page, reason=reason), follow=True)

    game = club.play(4)
    give(club.league, game.event.date, "Ann", "quads", game="1")
    page = club.host.post(f"/admin/tournaments/award/{Award.objects.get().pk}/delete/", {"post": "yes"})
    assert "Give a reason" in ask(page, " ").text
    assert "not one of yours" in club.manager.post(f"{APPROVALS}ask/", form_data(page, reason="x"), follow=True).text
    ask(page, "it was a full house")
    club.decide()
    assert club.points == AS_PLAYED
    ask(club.host.post(f"{GAMES}{game.pk}/status/", {"void": ""}), "it was entered twice")
    assert club.points == AS_PLAYED
    club.decide()
    assert club.points == {}
    assert f"{notice(club)}: it was a full house" in club.public_page(game)
    assert f"{notice(club, 'Voided')}: it was entered twice" in club.public_page(game)


def test_a_new_game_in_a_closed_period_is_asked_for(club):
    club.play(40, label="early")
    club.close(40)
    club.enter(club.host, 40, row__1__player="Zelda", reason="The sheet turned up")
    assert club.points == AS_PLAYED
    club.decide()
    assert club.points == {"Ann": 200, "Bob": 60, "Zelda": 60}


def test_a_request_follows_merged_players_and_venues(club):
    game = club.play(4)
    club.swap(club.host, game, reason="Swapped")
    player(club.league, "Robert")
    venue(club.league, "The Crown")
    run("merge_players", "club", "Robert", "Bob")
    run("merge_venues", "club", "The Crown", club.venue.name)
    club.decide()
    assert club.points == {"Robert": 100, "Ann": 60}


def test_a_host_sees_only_their_own_venues_requests(club):
    club.swap(club.host, club.play(4), reason="Swapped")
    other = club.log_in(staff(club.league, "host", [venue(club.league, "The Crown")]))
    assert "Swapped" not in other.get(APPROVALS).text + other.get("/admin/").text
    assert other.get(f"{APPROVALS}{ChangeRequest.objects.get().pk}/change/").status_code == 404


def test_a_preview_on_the_game_screen_stores_nothing(club):
    game = club.play(0)
    page = club.swap(club.manager, game, preview="1", row__2__player="Zelda")
    assert "Zelda unlisted → 3 30" in words(page)
    assert (club.points, Player.objects.count(), Correction.objects.count()) == (AS_PLAYED, 2, 0)


def test_only_a_real_change_is_announced_and_a_reason_for_the_log_stays_there(club):
    game = club.play(0)
    give(club.league, club.today, "Ann", "quads", game="1")
    club.edit(club.host, game, reason="nothing differs")
    assert "Corrected on" not in club.public_page(game)
    club.swap(club.host, game)
    assert f"{notice(club)}. No reason was given." in club.public_page(game)
    load(club.league, f"date,player,place\n{club.today},Ann,1\n{club.today},Bob,2\n", replace=True)
    assert "updated from a results sheet" in club.public_page(game)
    with writing(club.league) as write:
        set_status(write, game, Game.Status.VOID, "Ann cheated")
    assert notice(club, "Voided") in club.public_page(game)
    assert "cheated" not in club.public_page(game)


def test_a_reason_is_text_and_keeps_to_short_names(club):
    club.set(short_names=True)
    game = play(club.league, club.today, "Ann Archer", "Bob Baker")
    club.swap(club.manager, game, reason="bob baker <b>beat</b> Ann Archer.")
    assert ": Bob B. &lt;b&gt;beat&lt;/b&gt; Ann A.</p>" in club.public_page(game)
