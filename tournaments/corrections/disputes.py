"""A player says that something is wrong, and is told what a manager made of it."""

from collections.abc import Collection

from django.db.models import Q
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone

from league.changes.actors import Visitor
from league.changes.writing import Write, acting
from league.core.errors import Refused
from league.core.names import fold, tidy
from league.mail.links import absolute_link
from league.mail.outbox import queue_email
from league.models import League, Player
from tournaments.models import Dispute
from tournaments.models.corrections import REASON_LENGTH


def raise_dispute(dispute: Dispute) -> None:
    """One with a token that is already stored is a repeat, and changes nothing."""
    with acting(Visitor(dispute.league)) as write:
        if not Dispute.objects.filter(token=dispute.token).exists():
            dispute.save()
            write.log("raised", dispute)


def answer_link(dispute: Dispute) -> str:
    """The private page on which whoever raised it reads the answer."""
    return absolute_link(reverse("site:dispute-answer", args=[dispute.league.slug, dispute.token]))


def recipient(dispute: Dispute) -> Player | str:
    """The address that was given, or else the player whose points it is about. Blank if there is neither."""
    player = dispute.player
    return player if player and player.email and dispute.email in ("", player.email) else dispute.email


def settle_dispute(write: Write, dispute: Dispute, corrected: bool, answer: str) -> str:
    """Answer it, and email the player. Returns a sentence that says whether they were emailed."""
    dispute.refresh_from_db()
    if not dispute.is_open:
        raise Refused("This dispute has already been answered.")
    if not 0 < len(answer := tidy(answer)) <= REASON_LENGTH:
        raise Refused(f"Write an answer for the player, of at most {REASON_LENGTH} characters.")
    dispute.state = Dispute.State.ACCEPTED if corrected else Dispute.State.DECLINED
    dispute.answer, dispute.answered_at = answer, timezone.now()
    dispute.save(update_fields=["state", "answer", "answered_at"])
    write.log("upheld" if corrected else "declined", dispute, reason=answer)
    subject = f"The result of {dispute.date.day} {dispute.date:%B} {'is corrected' if corrected else 'stands'}"
    # Without the message itself, which anyone could have written.
    context = {"dispute": dispute, "corrected": corrected, "link": answer_link(dispute)}
    key = f"dispute {dispute.pk} answered"
    if queue_email(write.league, recipient(dispute), key, subject, "tournaments/corrections/answer_email", context):
        return "The player is being emailed the answer."
    return "The answer is on the player's own link. No email was sent, so copy it from the dispute's page to tell them."


def _forget_disputes(league: League, players: list[int], names: Collection[str], addresses: Collection[str]) -> None:
    """Remove who raised a dispute and what they wrote, where it is theirs or about their points."""
    disputes, keys = league.disputes.alias(lowered=Lower("email")), set(map(fold, names))
    named = [pk for pk, name in disputes.values_list("pk", "name") if fold(name) in keys]
    theirs = Q(player__in=players) | Q(lowered__in=[address.lower() for address in addresses]) | Q(pk__in=named)
    disputes.filter(theirs).update(name="", email="", message="(removed)")
