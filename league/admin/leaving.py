"""The owner's page for backing up one league and deleting it."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern

from league.access.scope import Scope, require_scope
from league.admin.base import ScopedAdmin
from league.admin.jobs import finished_job, follow_job
from league.backups.automatic import dated_name
from league.backups.league_rows import _LeagueRows
from league.core.errors import Refused
from league.jobs.built_files import _BuiltFile, _digest
from league.leaving import delete_league
from league.models import Job, League, Player
from league.tasks import back_up_league


class _DeleteForm(forms.Form):
    keep_backup = forms.BooleanField(label="Keep a backup on the server", required=False, initial=True)
    address = forms.CharField(widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none"}))

    def __init__(self, league: League, data: Any) -> None:
        super().__init__(data)
        self.league = league
        self.fields["address"].label = f"To confirm, type “{league.slug}”"
        self.fields["keep_backup"].help_text = f"In {settings.BACKUPS}, until you remove it."

    def clean_address(self) -> None:
        if self.cleaned_data["address"].strip("/").casefold() != self.league.slug.casefold():
            raise forms.ValidationError(f"That is not “{self.league.slug}”, so nothing was deleted.")


class _LeavingPages(ScopedAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [self.page("leave/", self._leave, "leave"), *super().get_urls()]

    def _leave(self, request: HttpRequest) -> Any:
        scope = require_scope(request)
        if not scope.user.is_superuser:
            raise PermissionDenied("Only the install's owner can back up or delete a league.")
        if "download" in request.POST:
            return _start_backup(scope)
        if "job" in request.GET:
            return _finished_backup(request)
        league, form = scope.league, _DeleteForm(scope.league, request.POST or None)
        if form.is_valid():
            try:
                path = delete_league(league, scope.user, keep_backup=form.cleaned_data["keep_backup"])
            except Refused as refusal:
                form.add_error(None, refusal.problems)
            else:
                messages.success(request, f"{league} was deleted." + (f" Its backup is {path}" if path else ""))
                return redirect("admin:index")
        context = {"form": form, "logins": _LeagueRows(league.pk).own_logins(), "opts": None}
        context["players"] = Player.objects.current().filter(league=league).count()
        return self.render(request, "admin/league/league/leave.html", "Back up or delete", **context)


def _start_backup(scope: Scope) -> Any:
    league = scope.league
    file = _BuiltFile(league, back_up_league.name, _digest(league.rules_stamp, league.revision))
    job = file.start(back_up_league, f"Back up {league}", scope.user)
    return _attachment(job) if job.state == Job.State.DONE else follow_job(job)


def _finished_backup(request: HttpRequest) -> FileResponse | HttpResponse:
    if (job := finished_job(request, back_up_league)) and _BuiltFile.of(job).path.exists():
        return _attachment(job)
    messages.warning(request, "That backup is no longer kept. Download a new one.")
    return redirect(request.path)


def _attachment(job: Job) -> FileResponse:
    name = dated_name(f"league-{job.league.slug}")
    return FileResponse(_BuiltFile.of(job).path.open("rb"), as_attachment=True, filename=name)
