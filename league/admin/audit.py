"""The change log, which can be read but never edited."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.text import Truncator

from league.access.scope import require_scope
from league.admin.base import ScopedAdmin
from league.models import AuditEntry

_TITLE = "Change log"


@admin.register(AuditEntry)
class AuditAdmin(ScopedAdmin):
    managers_may = regional_may = ("view",)
    list_display = ("at", "who", "what", "reason")
    list_display_links = ("what",)
    search_fields = ("subject", "who")

    def get_queryset(self, request: HttpRequest) -> QuerySet[AuditEntry]:
        scope, entries = require_scope(request), super().get_queryset(request)
        if scope.is_manager:
            return entries
        own = Q(pk=0)
        for model, pages in self.admin_site._registry.items():
            if isinstance(pages, ScopedAdmin) and pages.shows_history(request):
                records = scope.limit(model._base_manager.all(), pages.league_path, pages.venue_path)
                own |= Q(subject_type=model._meta.label_lower, subject_id__in=records.values("pk"))
        return entries.filter(own)

    def lookup_allowed(self, lookup: str, value: Any, request: Any = None) -> bool:
        return lookup in ("subject_type", "subject_id")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"list_title": _TITLE})

    def what(self, entry: AuditEntry) -> str:
        return f"{entry.action.capitalize()} {Truncator(entry.subject).chars(90)}"

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if request.method != "GET" or not self.allows(request, "view") or object_id is None:
            raise PermissionDenied
        entry = self.get_object(request, object_id)
        if entry is None:
            raise Http404
        return self.render(request, "league/change.html", self.what(entry), entry=entry, list_title=_TITLE)
