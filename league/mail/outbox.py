"""Putting a message in the outbox. It commits with the change that it tells of, and is sent afterward."""

import datetime
import hashlib
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Lower
from django.template import Context, Engine
from django.utils import timezone
from django.utils.html import linebreaks, urlize

from league.mail.links import absolute_link
from league.mail.sending import _WITHOUT_BODY, send_soon
from league.mail.topics import _unsubscribe_link, turned_off
from league.models import Email, League, OptOut, Player, Topic, User

_TEXT_KEPT_FOR = datetime.timedelta(days=90)


def sends_email() -> bool:
    """Whether a mail server is set up. Without one, offer the link or the text to copy."""
    return settings.SENDS_EMAIL


def queue_email(
    league: League | None,
    to: Player | User | str,
    key: str,
    subject: str,
    template: str,
    context: Mapping[str, Any] | None = None,
    *,
    topic: str = "",
    secret: bool = False,
    expires_in: datetime.timedelta | None = None,
    attachments: Sequence[tuple[str, str, str]] = (),
) -> Email | None:
    """Queue `template`.txt and `template`.html, unless this recipient has had a message with this `key`.

    A message with a `topic` can be unsubscribed from. The links in a `secret` one are hidden from staff, and erased
    once it is sent. Each attachment is a file name, its text and its media type. Returns None if nothing was queued:
    there is no mail server or no address, the topic is turned off, or the message is a repeat.
    """
    player = to if isinstance(to, Player) else None
    address = _one_line(to if isinstance(to, str) else to.email)
    if not (sends_email() and address) or (topic and league and topic in turned_off(league, player or address)):
        return None
    # A merge brings along what was sent to the duplicate.
    if player and player.emails.filter(key=key).exists():
        return None
    identity = f"{league and league.pk}\n{player.pk if player else address.lower()}\n{key}"
    email = Email(digest=hashlib.sha256(identity.encode()).hexdigest())
    subject = _one_line(subject)[:200]
    values = {
        "league": league,
        "player": player,
        "subject": subject,
        "site_link": absolute_link(league.get_absolute_url() if league else "/"),
        "topic": topic and Topic(topic).label,
        "unsubscribe_link": topic and _unsubscribe_link(email),
        **(context or {}),
    }
    details = {
        **{"league": league, "player": player, "address": address, "key": key, "topic": topic, "secret": secret},
        "code": email.code,
        "subject": subject,
        "text": re.sub(r"\n{3,}", "\n\n", _render(f"{template}.txt", values)).strip() + "\n",
        "html": _render(f"{template}.html", values),
        "attachments": list(attachments),
        "expires_at": None if expires_in is None else timezone.now() + expires_in,
    }
    email, new = Email.objects.get_or_create(digest=email.digest, defaults=details)
    if not new:
        return None
    transaction.on_commit(send_soon)
    return email


def retry_emails(emails: QuerySet[Email]) -> int:
    """Try these again now, if they failed or are waiting after a failure. A player's goes to their current address."""
    count, now = 0, timezone.now()
    for email in in_trouble(emails).select_related("player"):
        address = _one_line(email.player.email if email.player else "") or email.address
        fresh = {"address": address, "attempts": 0, "error": "", "next_try_at": now}
        count += in_trouble(Email.objects.filter(pk=email.pk)).update(state=Email.State.WAITING, **fresh)
    transaction.on_commit(send_soon)
    return count


def drop_emails(emails: QuerySet[Email], why: str) -> int:
    """Those that have not gone yet never will."""
    unsent = emails.filter(state__in=[Email.State.WAITING, Email.State.FAILED])
    return unsent.update(state=Email.State.DROPPED, error=why, text="", **_WITHOUT_BODY)


def emails_for(league: League, manager: User) -> QuerySet[Email]:
    """A league's outbox. The install's owner also sees the messages about logins, which belong to no league."""
    return Email.objects.filter(Q(league=league) | Q(league=None) if manager.is_superuser else Q(league=league))


def in_trouble(emails: QuerySet[Email]) -> QuerySet[Email]:
    return emails.filter(state__in=[Email.State.WAITING, Email.State.FAILED]).exclude(error="")


def _forget_emails(league: League, players: list[int], addresses: Collection[str], erase: Callable[[Any], Any]) -> None:
    """Remove what was sent to someone, and put what was sent to others through `erase`."""
    for model in (Email, OptOut):
        rows = model.objects.filter(league=league).alias(lowered=Lower("address"))
        rows.filter(Q(player__in=players) | Q(player=None, lowered__in=[a.lower() for a in addresses])).delete()
    columns = ("subject", "text", "attachments", "error")
    stored = league.emails.values_list("pk", "state", *columns).iterator()
    for pk, state, after in [(pk, state, new) for pk, state, *old in stored if (new := erase(old)) != old]:
        # In the HTML a name may be escaped, and so be missed.
        html = linebreaks(urlize(after[1], autoescape=True)) if state != Email.State.SENT else ""
        Email.objects.filter(pk=pk).update(html=html, **dict(zip(columns, after, strict=True)))


def _prune() -> None:
    now = timezone.now()
    drop_emails(Email.objects.filter(expires_at__lte=now), "It went out of date before it could be sent.")
    old = Email.objects.filter(queued_at__lt=now - _TEXT_KEPT_FOR)
    drop_emails(old, "It could not be sent in 90 days.")
    old.exclude(text="").update(text="")


def _render(name: str, values: Mapping[str, Any]) -> str:
    template = Engine.get_default().get_template(name)
    return template.render(Context(dict(values), autoescape=name.endswith(".html"))).replace("\0", "")


def _one_line(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text).strip()
