"""The outbox: what was sent, what could not be, and a test message."""

import datetime
import uuid
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import URLPattern
from django.views.decorators.http import require_POST

from league.access.scope import require_scope
from league.access.throttling import throttle
from league.admin.base import ScopedAdmin, attempt
from league.changes.writing import Write
from league.core.errors import Refused
from league.core.phrases import counted
from league.mail.outbox import drop_emails, emails_for, in_trouble, queue_email, retry_emails, sends_email
from league.models import Email


class _TestForm(forms.Form):
    address = forms.EmailField(label="Send a test to", max_length=254)


@admin.register(Email)
class _EmailAdmin(ScopedAdmin):
    """There is no form: it would show the links in a message, with which its reader could act as the recipient."""

    managers_may = ("view",)
    list_display = ["subject", "address", "state_badge", "queued_at"]
    list_filter = ["state"]
    search_fields = ["address", "subject"]
    search_help_text = "By address or subject."
    # Any other filter could be used to guess at a message's text.
    lookups = ("state__exact",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Email]:
        scope = require_scope(request)
        return emails_for(scope.league, scope.user).defer("html", "attachments")

    def get_urls(self) -> list[URLPattern]:
        return [
            self.page("test/", require_POST(self.test), "test", needs="view"),
            self.page("retry/", require_POST(self.retry), "retry", needs="view"),
            *super().get_urls(),
        ]

    @admin.display(description="state", ordering="state")
    def state_badge(self, email: Email) -> str:
        return render_to_string("admin/league/email/state.html", {"email": email})

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        context = {
            **{"list_title": "Outbox", "sends_email": sends_email(), "sender": settings.DEFAULT_FROM_EMAIL},
            "link_start": settings.SITE_URL,
            "unsent": in_trouble(self.get_queryset(request)).count(),
            "form": _TestForm(initial={"address": require_scope(request).user.email}),
        }
        return super().changelist_view(request, context)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        email = self.object_or_404(request, object_id)
        template = "admin/league/email/email.html"
        response = self.render(request, template, email.subject, email=email, list_title="Outbox")
        if email.state == Email.State.WAITING and not email.error:
            response["Refresh"] = "2"
        return response

    def test(self, request: HttpRequest) -> HttpResponse:
        scope, form = require_scope(request), _TestForm(request.POST)
        if form.is_valid() and sends_email():
            throttle("test email", scope.user.pk, limit=20, per=datetime.timedelta(hours=1))
            to, key = form.cleaned_data["address"], f"test {uuid.uuid4()}"
            context, soon = {"sender": scope.user.get_username()}, datetime.timedelta(hours=1)
            if email := queue_email(scope.league, to, key, "A test", "league/mail/test", context, expires_in=soon):
                return redirect("admin:league_email_change", email.pk)
        messages.error(request, "Give one email address." if sends_email() else "There is no mail server.")
        return redirect("admin:league_email_changelist")

    def retry(self, request: HttpRequest) -> HttpResponse:
        """Of one message or of all that are in trouble. With `drop`, they are given up instead."""
        emails, drop, one = self.get_queryset(request), "drop" in request.POST, None
        if "email" in request.POST:
            one = self.object_or_404(request, request.POST["email"])
            emails = emails.filter(pk=one.pk)

        def act(write: Write) -> int:
            count = drop_emails(in_trouble(emails), "A manager gave up on it.") if drop else retry_emails(emails)
            if not count:
                raise Refused("No email is held up.")
            write.log("gave up on" if drop else "tried again", write.league, title=counted(count, "email"))
            return count

        attempt(request, act, lambda count: f"{'Gave up on' if drop else 'Trying again:'} {counted(count, 'email')}.")
        return redirect("admin:league_email_change", one.pk) if one else redirect("admin:league_email_changelist")
