from typing import Any

from django.utils import timezone

from league.core.errors import Refused
from league.core.phrases import counted
from league.mail.outbox import in_trouble, sends_email
from league.mail.sending import send_due
from league.management.base import LeagueCommand
from league.models import Email


class Command(LeagueCommand):
    help = "Send the email that is waiting in the outbox, now."

    def handle(self, *args: Any, **options: Any) -> None:
        if not sends_email():
            raise Refused("There is no mail server. Set EMAIL_URL.")
        started, waiting = timezone.now(), Email.objects.filter(state=Email.State.WAITING)
        in_trouble(waiting).update(next_try_at=started)
        send_due()
        self.stdout.write(f"Sent {counted(Email.objects.filter(sent_at__gte=started).count(), 'email')}.")
        if errors := list(in_trouble(Email.objects.filter(next_try_at__gt=started)).values_list("error", flat=True)):
            raise Refused(f"{counted(len(errors), 'email')} could not be sent. {errors[0]}")
