"""Who has turned off which emails, and the link in each message that does it."""

from typing import Any

from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from league.changes.writing import Write
from league.mail.links import absolute_link
from league.models import Email, League, OptOut, Player, Topic


def turned_off(league: League, recipient: Player | str) -> set[str]:
    """`recipient` is a player, or the address of someone else."""
    return set(OptOut.objects.filter(league=league, **_whose(recipient)).values_list("topic", flat=True))


def set_topic(write: Write, recipient: Player | str, topic: str, wanted: bool) -> None:
    if wanted == (topic not in turned_off(write.league, recipient)):
        return
    row = {"league": write.league, "topic": topic, **_whose(recipient)}
    if wanted:
        OptOut.objects.filter(**row).delete()
    else:
        OptOut.objects.create(**row)
    change = {f"emails about {Topic(topic).label}": "on" if wanted else "off"}
    if isinstance(recipient, Player):
        write.log("chose emails for", recipient, after=change)
    else:
        write.log("chose emails for", write.league, after=change, title=recipient)


def _whose(recipient: Player | str) -> dict[str, Any]:
    return {"player": recipient} if isinstance(recipient, Player) else {"player": None, "address": recipient.lower()}


def _token(digest: str) -> str:
    return digest + salted_hmac("unsubscribe", digest, algorithm="sha256").hexdigest()[:24]


def _unsubscribe_link(email: Email) -> str:
    return absolute_link(reverse("accounts:unsubscribe", args=[_token(email.digest)]))


def _email_with_token(token: str) -> Email | None:
    digest = token[:-24]
    genuine = constant_time_compare(token, _token(digest))
    return Email.objects.filter(digest=digest).exclude(topic="").first() if genuine else None
