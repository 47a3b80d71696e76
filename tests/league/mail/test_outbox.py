import datetime
import socket
import threading

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from league.changes.writing import writing
from league.core.errors import Refused
from league.mail.outbox import in_trouble, queue_email, retry_emails
from league.mail.sending import send_due, wait_for_sending
from league.mail.topics import set_topic, turned_off
from league.models import Email, OptOut, Player, Topic
from league.tasks import prune_email, send_email
from tests.support.leagues import make_league, player, staff
from tournaments.identity.anonymise import anonymise
from tournaments.identity.players import merge_players, undo_merge

pytestmark = [pytest.mark.django_db, pytest.mark.database]


@pytest.fixture
def ann():
    return player(make_league(), "Ann O'Lee", email="ann@example.org")


def tell(to, key="news", subject="News", sender="Max", league=None, **options):
    return queue_email(league or to.league, to, key, subject, "league/mail/test", {"sender": sender}, **options)


def time_passes():
    Email.objects.update(next_try_at=timezone.now())


def test_a_message_has_both_parts_and_goes_once_for_each_event_and_recipient(mail_server, ann):
    spouse = player(ann.league, "Bo", email=ann.email)
    queued = [tell(ann), tell(ann), tell(spouse), tell(ann, "other")]
    queued += [tell(address, league=ann.league) for address in ("bar@example.org", "BAR@example.org")]
    assert [bool(email) for email in queued] == [True, False, True, True, True, False]
    first, *rest = mail_server.received()
    assert (len(rest), first.recipients, first["List-Unsubscribe"]) == (3, ["ann@example.org"], None)
    assert "Hello Ann O'Lee," in first.text
    assert "Hello Ann O&#x27;Lee," in first.html
    assert first.paths == [f"/{ann.league.slug}/"]
    assert (tell(ann), mail_server.received()) == (None, [])


def test_nothing_is_queued_with_no_mail_server_or_no_address(settings, ann):
    assert tell(ann) is None
    settings.SENDS_EMAIL = True
    assert tell(player(ann.league, "Bo")) is None
    assert not Email.objects.exists()


@pytest.mark.parametrize(
    ("name", "in_subject"),
    [
        ("Eve\r\nBcc: eve@example.org", "Eve Bcc: eve@example.org"),
        ("Zoë\u2028<b>{{ 7 }}</b>", "Zoë <b>{{ 7 }}</b>"),
        ("=?utf-8?q?Eve=0ABcc:_x?= " + "long " * 20 + "name", None),
    ],
)
def test_names_stay_text_in_headers_and_bodies(mail_server, ann, name, in_subject):
    tell(ann, subject=name, sender=name)
    (message,) = mail_server.received()
    assert (message["Subject"].strip(), message["Bcc"], message.recipients) == (in_subject or name, None, [ann.email])
    assert name in message.text
    assert "<b>" not in message.html


def test_one_click_unsubscribes_but_opening_the_link_does_not(mail_server, ann):
    tell(ann, topic=Topic.RESULTS)
    (message,) = mail_server.received()
    path, provider = message.paths[-1], Client(enforce_csrf_checks=True)
    assert message["List-Unsubscribe"].strip() == f"<https://league.example{path}>"
    assert message["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    assert (provider.get(path).status_code, turned_off(ann.league, ann)) == (200, set())
    assert provider.post(path[:-2] + "x/").status_code == 404
    tell(ann, "queued before", topic=Topic.RESULTS)
    for _ in range(2):
        assert provider.post(path, {"List-Unsubscribe": "One-Click"}).status_code == 200
    tell(ann, "queued after", topic=Topic.RESULTS)
    tell(ann, "seat", "A seat", topic=Topic.SEATS)
    assert [message["Subject"] for message in mail_server.received()] == ["A seat"]
    provider.post(path, {"subscribe": "yes"})
    assert turned_off(ann.league, ann) == set()


def test_mail_waits_with_growing_pauses_for_a_server_that_is_down_and_goes_once_when_it_is_back(mail_server, ann):
    tell(ann), tell(ann, "other")
    mail_server.stop()
    for seconds in (5, 10, 20):
        time_passes()
        before = timezone.now()
        send_due()
        for email in Email.objects.all():
            pause = datetime.timedelta(seconds=seconds)
            assert before + pause <= email.next_try_at <= timezone.now() + pause
    assert in_trouble(Email.objects.all()).count() == 2
    mail_server.start()
    assert mail_server.received() == []
    time_passes()
    assert len(mail_server.received()) == 2
    time_passes()
    assert (mail_server.received(), in_trouble(Email.objects.all()).count()) == ([], 0)


def test_a_message_that_breaks_the_connection_does_not_hold_up_the_rest(mail_server, ann):
    mail_server.refusals = {ann.email: "421 Closing the connection"}
    for to in (ann, "bo@example.org", "cy@example.org"):
        tell(to, league=ann.league)
    assert len(mail_server.received()) == 2


def test_a_password_that_cannot_be_sent_is_reported_without_quoting_it(mail_server, ann, settings):
    settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD = "poker", "sécret"
    tell(ann)
    assert mail_server.received() == []
    assert in_trouble(Email.objects.all()).get().error.endswith("EMAIL_URL has a character that can't be used.")


def test_a_player_who_has_only_been_emailed_can_be_deleted(mail_server, ann, client):
    tell(ann)
    client.force_login(staff(ann.league))
    client.post(f"/admin/league/player/{ann.pk}/delete/", {"post": "yes"})
    assert (Player.objects.count(), Email.objects.count()) == (0, 0)


def test_it_gives_up_in_the_end(mail_server, ann):
    tell(ann)
    mail_server.stop()
    Email.objects.update(attempts=55)
    send_due()
    assert Email.objects.get().state == "failed"


def test_a_bad_address_fails_alone_and_is_retried_at_the_corrected_one(mail_server, ann):
    mail_server.refusals = {ann.email: "550 No such mailbox", "full@example.org": "452 Mailbox full"}
    for to in (ann, "full@example.org", "a@example.org, b@example.org", "fine@example.org"):
        tell(to, league=ann.league)
    assert [message.recipients for message in mail_server.received()] == [["fine@example.org"]]
    assert [email.state for email in Email.objects.order_by("pk")] == ["failed", "waiting", "failed", "sent"]
    assert "550 No such mailbox" in ann.emails.get().error
    ann.email = "lee@example.org"
    ann.save()
    assert retry_emails(Email.objects.all()) == 3
    assert [message.recipients for message in mail_server.received()] == [["lee@example.org"]]


def test_a_secret_link_is_erased_once_sent_and_never_sent_late(mail_server, ann):
    tell(ann, secret=True, sender="https://league.example/s3cret/")
    tell(ann, "late", secret=True, sender="https://league.example/s3cret/", expires_in=datetime.timedelta(0))
    (message,) = mail_server.received()
    assert "/s3cret/" in message.paths
    assert "s3cret" not in str(list(Email.objects.values()))


def test_old_text_is_erased_but_the_message_is_still_not_repeated(mail_server, ann):
    tell(ann)
    mail_server.received()
    Email.objects.update(queued_at=timezone.now() - datetime.timedelta(days=91))
    prune_email()
    assert (Email.objects.get().text, tell(ann)) == ("", None)


def test_a_merge_carries_what_was_sent_and_turned_off_and_undoing_it_gives_them_back(mail_server, ann):
    twin = player(ann.league, "Annie", email="annie@example.org")
    tell(twin)
    with writing(ann.league) as write:
        set_topic(write, twin, Topic.RESULTS, False)
        merge = merge_players(write, ann, twin)
    assert (tell(ann), turned_off(ann.league, ann)) == (None, {"results"})
    with writing(ann.league) as write:
        undo_merge(write, merge.pk)
    assert (twin.emails.count(), turned_off(ann.league, ann), turned_off(ann.league, twin)) == (1, set(), {"results"})


def test_anonymising_empties_the_outbox_of_the_player(mail_server, ann):
    tell(ann), tell("ANN@example.org", league=ann.league)
    tell("max@example.org", subject=f"About {ann}", sender=f"{ann} ({ann.email})", league=ann.league)
    with writing(ann.league) as write:
        set_topic(write, ann.email, Topic.REMINDERS, False)
        anonymise(write, ann)
    stored = str([*Email.objects.values(), *OptOut.objects.values()]).lower()
    assert ("lee" in stored, "ann@" in stored) == (False, False)
    assert [message["Subject"] for message in mail_server.received()] == ["About Anonymous 1"]


@pytest.mark.django_db(transaction=True)
class TestInTheBackground:
    def test_mail_leaves_on_commit_and_not_after_a_rollback(self, mail_server, ann):
        def refused():
            with writing(ann.league):
                tell(ann, subject="Undone")
                raise Refused("No.")

        with pytest.raises(Refused):
            refused()
        with writing(ann.league):
            tell(ann)
        wait_for_sending()
        assert [message["Subject"] for message in mail_server.messages] == ["News"]

    def test_a_silent_server_holds_neither_the_caller_nor_the_league(self, mail_server, ann):
        mail_server.stop()
        with socket.create_server(("127.0.0.1", mail_server.port)) as silent:
            with writing(ann.league):
                tell(ann)
            with silent.accept()[0]:
                with writing(ann.league):
                    send_email()
                assert Email.objects.get().attempts == 0
        wait_for_sending()
        mail_server.start()
        time_passes()
        send_email()
        wait_for_sending()
        assert len(mail_server.messages) == 1

    def test_several_senders_send_each_message_once(self, mail_server, ann):
        def send():
            send_due()
            connection.close()

        with writing(ann.league):
            for number in range(12):
                tell(ann, str(number), str(number))
        senders = [threading.Thread(target=send) for _ in range(3)]
        for step in (threading.Thread.start, threading.Thread.join):
            for sender in senders:
                step(sender)
        assert sorted(int(message["Subject"]) for message in mail_server.received()) == list(range(12))
