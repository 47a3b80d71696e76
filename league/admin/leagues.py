"""The settings of the league that the admin is showing."""

import base64
import zoneinfo
from functools import cache
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, reverse
from django.utils.html import format_html

from league.access.scope import require_scope
from league.access.tv_links import LEADERBOARD, replace_tv_links, tv_token
from league.admin.leaving import _LeavingPages
from league.admin.logos import checked_logo
from league.changes.writing import Write, snapshot, writing
from league.core.errors import Refused
from league.models import League

_SETTINGS = [field.name for field in League._meta.fields if field.editable and not field.primary_key]


@cache
def _time_zones() -> list[str]:
    return ["UTC", *sorted(name for name in zoneinfo.available_timezones() if "/" in name)]


class LeagueForm(forms.ModelForm):
    time_zone = forms.ChoiceField(help_text="Decides when a day ends, a result is overdue and a period closes.")
    logo = forms.FileField(
        label="New logo",
        required=False,
        widget=forms.FileInput({"accept": "image/png,image/jpeg,image/webp,image/gif"}),
        help_text="PNG, JPEG, WebP or GIF, up to 5 MB. A square one looks best.",
    )
    remove_logo = forms.BooleanField(required=False)

    class Meta:
        model = League
        fields = _SETTINGS
        widgets = {"colour": forms.ColorInput}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        zones: Any = self.fields["time_zone"]
        zones.choices = [
            (name, name.replace("_", " ")) for name in dict.fromkeys([*_time_zones(), self.instance.time_zone])
        ]

    def clean_logo(self) -> Any:
        logo = self.cleaned_data["logo"]
        if not isinstance(logo, UploadedFile):
            # False is how a file field is told to clear itself.
            return False if self["remove_logo"].data else logo
        try:
            return checked_logo(logo)
        except Refused as refusal:
            raise forms.ValidationError(refusal.problems) from None


@admin.register(League)
class LeagueAdmin(_LeavingPages):
    league_path = "pk"
    managers_may = ("view", "change")
    form = LeagueForm
    view_on_site = False

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        has_logo = obj is not None and League.objects.filter(pk=obj.pk).exclude(logo="").exists()
        logo = ["current_logo", "logo", "remove_logo"] if has_logo else ["logo"]
        locked = obj is not None and League.objects.get(pk=obj.pk).limits_hosts
        limits = ["host_edit_days", "results_need_approval", *(() if locked else ["closed_periods_locked"])]
        return [
            (None, {"fields": ["name", "slug", "time_zone", "currency", "code_page"]}),
            ("How the site looks", {"fields": ["tagline", "colour", *logo, "house_rules"]}),
            ("Privacy", {"fields": ["short_names", "hide_money", "private"]}),
            ("Hosts' results", {"fields": limits}),
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        # Addresses are shared by all the install's leagues, and printed on players' cards.
        return ["current_logo"] if request.user.is_superuser else ["current_logo", "slug"]

    @admin.display(description="Logo")
    def current_logo(self, league: League) -> str:
        try:
            with League.objects.get(pk=league.pk).logo.open() as file:
                picture = base64.b64encode(file.read()).decode()
        except FileNotFoundError:
            return "Its file is missing. Upload it again."
        return format_html('<img class="logo-preview" src="data:image/png;base64,{}" alt="The logo">', picture)

    def get_urls(self) -> list[URLPattern]:
        return [self.page("tv-links/", self._tv_links, "tv_links"), *super().get_urls()]

    def _tv_links(self, request: HttpRequest) -> HttpResponse:
        scope = require_scope(request)
        if request.method == "POST":
            with writing(scope.league, scope.user) as write:
                replace_tv_links(write)
            messages.success(request, "The old links no longer work. Open the new one on each TV.")
            return redirect(request.path)
        path = reverse("site:tv-link", args=[scope.league.slug, tv_token(scope.league, LEADERBOARD)])
        context = {"link": request.build_absolute_uri(path), "venues": scope.venues(), "opts": None}
        return self.render(request, "admin/league/league/tv_links.html", "TV links", **context)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return redirect("admin:league_league_change", self.get_queryset(request).get().pk)

    def change_view(self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None) -> Any:
        context = {"title": "Settings", "subtitle": None, "show_save_and_continue": False}
        return super().change_view(request, object_id, form_url, context)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not request.user.is_superuser:
            raise PermissionDenied
        return redirect("admin:points_ruleset_new_league")

    def store(self, write: Write, obj: League, old: League) -> None:
        obj.closed_periods_locked = obj.limits_hosts or old.limits_hosts
        # The revision columns belong to the write path; a whole save would put back those read with the form.
        obj.save(update_fields=_SETTINGS)
        write.log("changed", obj, snapshot(old), snapshot(obj))
        write.standings_changed = True
        if old.logo and old.logo.name != obj.logo.name:
            transaction.on_commit(lambda: old.logo.delete(save=False))
