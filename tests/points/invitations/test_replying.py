import datetime
import threading

import pytest
from django.db import connection
from django.test import Client

from league.changes.writing import writing
from league.mail.outbox import queue_email
from league.models import AuditEntry, Email, League, Topic
from points.finals.door import check_in
from points.finals.overrides import undo_override
from points.models import SeatInvitation, SeatOverride
from points.tasks import start_daily_work
from tests.support.invitations import answer, last_month, links, seats, told
from tests.support.leagues import adjust, play, player, run
from tests.support.locks import locked
from tournaments.identity.anonymise import anonymise
from tournaments.identity.players import merge_players, undo_merge

pytestmark = [pytest.mark.django_db, pytest.mark.database]
DAY = datetime.timedelta(1)


def deadline_passes(league):
    SeatInvitation.objects.update(reply_by=league.today() - DAY)
    Email.objects.filter(state="sent").update(sent_at=datetime.datetime.now(datetime.UTC) - 3 * DAY)


def test_opening_the_link_needs_no_login_and_changes_nothing(league, client):
    League.objects.update(private=True)
    path, before = links(league)["Ann"], list(League.objects.values())
    for response in (client.get(path), client.head(path), client.get(path, {"answer": "no"})):
        assert (response.status_code, "no-store" in response["Cache-Control"]) == (200, True)
    assert (list(League.objects.values()), seats(league)) == (before, {"Ann": "", "Bob": ""})


def test_a_wrong_link_or_answer_changes_nothing(league):
    path = links(league)["Ann"]
    forged = path[:-2] + ("1" if path[-2] == "0" else "0") + "/"
    assert [answer(one, "no").status_code for one in (forged, path[:-9] + "/")] == [404, 404]
    assert [answer(path, word).status_code for word in ("maybe", "", "no\0", ["yes", "no"])] == [400] * 4
    assert seats(league) == {"Ann": "", "Bob": ""}


def test_a_no_withdraws_the_seat_and_invites_the_next_alternate_once(mail_server, league, client):
    paths, _ = links(league), mail_server.received()
    for name, word in (("Ann", "yes"), ("Ann", "yes"), ("Bob", "no"), ("Bob", "no")):
        assert answer(paths[name], word)["Location"] == paths[name]
    assert (seats(league), told(mail_server)) == ({"Ann": "yes", "Cy": ""}, ["cy"])
    assert AuditEntry.objects.filter(action="recorded a reply").count() == 2
    assert "You have said yes" in client.get(paths["Ann"]).text
    assert "gone to the next player" in client.get(paths["Bob"]).text
    answer(paths["Ann"], "no")
    assert (seats(league), told(mail_server)) == ({"Cy": "", "Di": ""}, ["di"])


def test_a_seat_can_be_had_back_only_while_nobody_else_has_it(league):
    bob = links(league)["Bob"]
    answer(bob, "no")
    assert (answer(bob, "yes").status_code, seats(league)) == (409, {"Ann": "", "Cy": ""})
    for name in ("Cy", "Di"):
        answer(links(league)[name], "no")
    assert seats(league) == {"Ann": ""}
    assert (answer(bob, "yes").status_code, seats(league)) == (302, {"Ann": "", "Bob": "yes"})


def test_when_a_manager_undoes_a_no_the_alternates_link_gives_no_seat(league, client):
    bob = links(league)["Bob"]
    answer(bob, "no")
    cy = links(league)["Cy"]
    with writing(league) as write:
        undo_override(write, "cup", last_month(league), SeatOverride.objects.get().pk, "He pressed it by mistake")
    assert ([answer(cy, word).status_code for word in ("yes", "no")], seats(league)) == (
        [409] * 2,
        {"Ann": "", "Bob": ""},
    )
    assert "You have no seat" in client.get(cy).text
    answer(bob, "no")
    assert seats(league) == {"Ann": "", "Cy": ""}


def test_silence_past_the_deadline_withdraws_the_seat_and_invites_the_next(mail_server, league):
    paths, _ = links(league), mail_server.received()
    answer(paths["Ann"], "yes")
    run("close_periods", "--today", league.today() + 7 * DAY)
    assert seats(league) == {"Ann": "yes", "Bob": ""}
    assert "Bob did not reply. Cy moves up." in run("close_periods", "--today", league.today() + 8 * DAY)[0]
    assert (seats(league), told(mail_server)) == ({"Ann": "yes", "Cy": ""}, ["cy"])
    assert answer(paths["Bob"], "yes").status_code == 409


def test_the_daily_work_withdraws_them_too_and_a_late_yes_does_not_slip_in_first(
    league, client, django_capture_on_commit_callbacks
):
    paths = links(league)
    deadline_passes(league)
    assert answer(paths["Ann"], "yes").status_code == 409
    assert "last day to reply has passed" in client.get(paths["Ann"]).text
    with django_capture_on_commit_callbacks(execute=True):
        start_daily_work()
    assert seats(league) == {"Cy": "", "Di": ""}


def test_a_manager_can_move_the_deadline(league, manager):
    links(league)
    manager.post(
        f"/admin/points/finalperiod/cup/{last_month(league)}/invitations/",
        {"deadline": "yes", "reply_by": league.today() + 12 * DAY},
    )
    for days, seated in ((12, ["Ann", "Bob"]), (13, ["Cy", "Di"])):
        run("close_periods", "--today", league.today() + days * DAY)
        assert list(seats(league)) == seated


def test_nobody_loses_a_seat_over_an_email_that_was_not_sent(mail_server, league):
    mail_server.refusals = {"ann@example.org": "550 No such mailbox"}
    links(league), mail_server.received()
    deadline_passes(league)
    run("close_periods")
    assert list(seats(league)) == ["Ann", "Cy"]


def test_someone_at_the_door_keeps_their_seat(league):
    paths = links(league)
    with writing(league) as write:
        check_in(write, "cup", last_month(league), player(league, "Ann"))
    assert answer(paths["Ann"], "no").status_code == 409
    deadline_passes(league)
    run("close_periods")
    assert list(seats(league)) == ["Ann", "Cy"]


def test_nothing_changes_once_the_final_is_played(league):
    paths = links(league)
    play(league, league.today(), "Ann", "Bob", final="cup")
    assert answer(paths["Ann"], "no").status_code == 409
    deadline_passes(league)
    run("close_periods")
    assert list(seats(league)) == ["Ann", "Bob"]


def test_replies_last_through_reopening_and_deadlines_wait_for_the_closing(league):
    paths = links(league)
    answer(paths["Ann"], "yes")
    run("reopen_period", league.slug, "cup", "--date", last_month(league))
    deadline_passes(league)
    run("close_periods")
    assert seats(league) == {"Ann": "yes", "Bob": ""}
    adjust(league, last_month(league), "Di", points=25)
    assert answer(paths["Bob"], "yes").status_code == 409
    run("close_period", league.slug, "cup", "--date", last_month(league))
    run("close_periods")
    assert (seats(league), SeatOverride.objects.count()) == ({"Ann": "yes", "Di": ""}, 0)


def test_a_merged_players_link_and_reply_follow_them_and_come_back(league):
    path, kept = links(league)["Ann"], player(league, "Ann Lee")
    with writing(league) as write:
        merge = merge_players(write, kept, player(league, "Ann"))
    answer(path, "yes")
    assert (seats(league), links(league)["Ann Lee"]) == ({"Ann Lee": "yes", "Bob": ""}, path)
    with writing(league) as write:
        undo_merge(write, merge.pk)
    assert seats(league) == {"Ann": "yes", "Bob": ""}


def test_anonymising_ends_the_link_and_keeps_the_head_count(mail_server, league):
    path = links(league)["Bob"]
    answer(path, "yes")
    with writing(league) as write:
        anonymise(write, player(league, "Bob"))
    assert (Client().get(path).status_code, seats(league)) == (404, {"Ann": "", "Anonymous 1": "yes"})
    assert ("bob" in str([*Email.objects.values(), *AuditEntry.objects.values()]).lower(), told(mail_server)) == (
        False,
        ["ann"],
    )


@pytest.mark.django_db(transaction=True)
def test_a_reply_to_a_busy_league_can_be_sent_again_and_its_link_stays_out_of_the_log(league, settings, caplog):
    path, settings.LOCK_WAIT_SECONDS = links(league)["Bob"], 0.05
    with locked(league):
        busy = answer(path, "no")
    assert (busy.status_code, 'name="answer" value="no"' in busy.text) == (503, True)
    assert ("Service Unavailable: /accounts/reply/-/" in caplog.text, path in caplog.text) == (True, False)
    assert (answer(path, "no").status_code, list(seats(league))) == (302, ["Ann", "Cy"])


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_links_replies_and_the_outbox_outlast_a_restore_under_another_key(mail_server, league, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"
    paths = links(league)
    queue_email(league, player(league, "Di"), "news", "News", "league/mail/test", topic=Topic.RESULTS)
    unsubscribe = mail_server.received()[-1].paths[-1]
    mail_server.stop()
    answer(paths["Bob"], "no"), mail_server.received()
    run("backup", tmp_path / "all.zip")
    settings.SECRET_KEY = "a new machine's"
    run("restore", tmp_path / "all.zip", "--replace")
    mail_server.start()
    assert (answer(paths["Ann"], "yes").status_code, Client().post(unsubscribe).status_code) == (302, 200)
    links(league)
    assert (seats(league), told(mail_server)) == ({"Ann": "yes", "Cy": ""}, ["cy"])


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("replies", "seated", "emailed"),
    [(("Ann", "Bob"), ["Cy", "Di"], ["cy", "di"]), (("Bob", "Bob"), ["Ann", "Cy"], ["cy"])],
)
def test_two_replies_at_once_never_give_one_seat_twice(mail_server, league, replies, seated, emailed):
    paths, _ = links(league), mail_server.received()
    together, statuses = threading.Barrier(2), []

    def decline(name):
        together.wait()
        statuses.append(answer(paths[name], "no").status_code)
        connection.close()

    threads = [threading.Thread(target=decline, args=[name]) for name in replies]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    assert (statuses, sorted(seats(league)), told(mail_server)) == ([302, 302], seated, emailed)
