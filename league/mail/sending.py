"""Sending what is due in the outbox. The mail server is never spoken to in a request or inside a transaction."""

import datetime
import logging
import smtplib
import threading
from contextlib import suppress
from email.header import Header
from typing import Any
from urllib.parse import urlsplit

from celery import current_app
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import EmailMultiAlternatives, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.core.validators import validate_email
from django.db import connections
from django.db.models import F, QuerySet
from django.utils import timezone

from league.mail.topics import _unsubscribe_link, turned_off
from league.models import Email

_FIRST_PAUSE, _LONGEST_PAUSE = datetime.timedelta(seconds=5), datetime.timedelta(minutes=30)
# About a day, at those pauses.
_MOST_ATTEMPTS = 56
# How long a message belongs to the process that took it. If that process dies, another takes it afterward.
_HELD_FOR = datetime.timedelta(minutes=10)
_WITHOUT_BODY: dict[str, Any] = {"html": "", "attachments": []}
_THREAD = "mail-sender"
_wanted, _running = threading.Event(), threading.Lock()
_log = logging.getLogger("chipleader.mail")


def send_soon() -> None:
    """Return at once, and have the outbox sent by a worker or, with no broker, by a thread of this process.

    The thread is a daemon only if its caller is. So a command waits for it before exiting, and a server does not.
    """
    _wanted.set()
    if not _running.locked():
        threading.Thread(target=_send_in_background, name=_THREAD).start()


def wait_for_sending() -> None:
    """For a command that reports what became of its messages."""
    for thread in threading.enumerate():
        if thread.name == _THREAD:
            thread.join()


def _send_in_background() -> None:
    while _wanted.is_set() and _running.acquire(blocking=False):
        _wanted.clear()
        try:
            send_due() if settings.CELERY_TASK_ALWAYS_EAGER else _tell_a_worker()
        except Exception as error:
            _log.warning("Email stays in the outbox for now: %s", error)
        finally:
            connections.close_all()
            _running.release()


def _tell_a_worker() -> None:
    limits = {"socket_timeout": 1, "socket_connect_timeout": 1, "max_retries": 0}
    with current_app.connection_for_write(transport_options=limits) as broker:
        current_app.send_task("league.send_email", connection=broker, retry=False, ignore_result=True)


def _on_schedule() -> None:
    """With no broker this runs on the thread that also runs the jobs, which a slow mail server must not hold."""
    if _due().exists():
        send_soon() if settings.CELERY_TASK_ALWAYS_EAGER else send_due()


def _due() -> QuerySet[Email]:
    due = Email.objects.filter(state=Email.State.WAITING, next_try_at__lte=timezone.now())
    return due if settings.SENDS_EMAIL else due.none()


def send_due() -> None:
    """Send every message whose time has come. Any number of processes may do so at once."""
    server = get_connection()
    try:
        # Someone is waiting for a link that expires, so it goes ahead of a morning's results.
        while email := _due().order_by(F("expires_at").asc(nulls_last=True), "pk").first():
            if why := _unwanted(email):
                _update(email, state=Email.State.DROPPED, error=why, text="", **_WITHOUT_BODY)
            elif not _connect(server):
                return
            elif _due().filter(pk=email.pk).update(next_try_at=timezone.now() + _HELD_FOR, error=""):
                _send(email, server)
    finally:
        _hang_up(server)


def _connect(server: BaseEmailBackend) -> bool:
    """If it can't be done, that counts as a try for every message that is due."""
    try:
        server.open()
    except (OSError, UnicodeError) as error:
        # smtplib takes only ASCII in a login, and its complaint would quote part of the password.
        why = error if isinstance(error, OSError) else "EMAIL_URL has a character that can't be used."
        _log.warning("The mail server could not be used: %s", type(error).__name__)
        for attempts in set(_due().values_list("attempts", flat=True)):
            _due().filter(attempts=attempts).update(**_failure(attempts, f"The mail server could not be used: {why}"))
        return False
    return True


def _hang_up(server: BaseEmailBackend) -> None:
    with suppress(OSError):
        server.close()


def _send(email: Email, server: BaseEmailBackend) -> None:
    try:
        validate_email(email.address)
        server.send_messages([_message(email)])
    except ValidationError:
        outcome = _failure(email.attempts, "This is not an email address.", for_good=True)
    except smtplib.SMTPRecipientsRefused as refusal:
        outcome = _refusal(email, *next(iter(refusal.recipients.values())))
    except smtplib.SMTPDataError as refusal:
        outcome = _refusal(email, refusal.smtp_code, refusal.smtp_error)
    except OSError as error:
        outcome = _failure(email.attempts, f"The mail server could not be used: {error}")
    except ValueError as error:
        outcome = _failure(email.attempts, f"It can't be sent as it is: {error}", for_good=True)
    else:
        outcome = {"state": Email.State.SENT, "sent_at": timezone.now(), "attempts": email.attempts + 1}
        # The text is stored again only to erase a secret, lest it undo an anonymising that has just happened.
        outcome |= _WITHOUT_BODY | ({"text": email.shown_text} if email.secret else {})
    _update(email, **outcome)
    if "error" in outcome:
        # The server may have hung up, so the next message starts afresh.
        _hang_up(server)


def _unwanted(email: Email) -> str:
    if email.expires_at and email.expires_at <= timezone.now():
        return "It went out of date before it could be sent."
    if email.topic and email.league and email.topic in turned_off(email.league, email.player or email.address):
        return "They unsubscribed before it was sent."
    return ""


def _refusal(email: Email, code: int, words: bytes | str) -> dict[str, Any]:
    said = words.decode(errors="replace") if isinstance(words, bytes) else words
    return _failure(email.attempts, f"The mail server refused it: {code} {said}", for_good=code >= 500)


def _failure(earlier_attempts: int, error: str, for_good: bool = False) -> dict[str, Any]:
    attempts = earlier_attempts + 1
    return {
        "state": Email.State.FAILED if for_good or attempts >= _MOST_ATTEMPTS else Email.State.WAITING,
        "attempts": attempts,
        "error": error.replace("\0", "")[:500],
        "next_try_at": timezone.now() + min(_FIRST_PAUSE * 2 ** min(earlier_attempts, 20), _LONGEST_PAUSE),
    }


def _update(email: Email, **values: Any) -> None:
    """Unless it was dropped meanwhile."""
    Email.objects.filter(pk=email.pk, state=Email.State.WAITING).update(**values)


def _message(email: Email) -> EmailMultiAlternatives:
    # The same id on every attempt lets a mailbox drop a second copy, if a crash hid the success of the first.
    headers = {"Message-ID": f"<{email.digest[:32]}@{urlsplit(settings.SITE_URL).hostname}>"}
    headers["Auto-Submitted"] = "auto-generated"
    if email.topic:
        headers["List-Unsubscribe"] = f"<{_unsubscribe_link(email)}>"
        headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    subject = email.subject
    if "=?" in subject:
        # Left as it is, a name that looks like an encoded word would be decoded by the reader.
        subject = " ".join(Header(subject, "utf-8").encode().split())
    message = EmailMultiAlternatives(subject, email.text, to=[email.address], headers=headers)
    message.attach_alternative(email.html, "text/html")
    for name, text, media_type in email.attachments:
        message.attach(name, text, media_type)
    return message
