"""Who has turned off which emails, and the link in each message that does it."""

import re
from typing import Any

from django.urls import reverse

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


def _unsubscribe_link(email: Email) -> str:
    return absolute_link(reverse("accounts:unsubscribe", args=[email.code.hex]))


def _email_with_token(token: str) -> Email | None:
    return Email.objects.filter(code=token).exclude(topic="").first() if re.fullmatch("[0-9a-f]{32}", token) else None
