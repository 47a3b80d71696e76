"""The admin's venues and regions."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern

from league.access.scope import require_scope
from league.admin.base import ScopedAdmin, ScopedFilter, attempt
from league.changes.writing import Write, writing
from league.core.errors import Refused
from league.core.names import fold
from league.mail.links import link_to_copy
from league.models import Region, Venue, VenueAlias
from league.roster.aliases import alias_names, set_venue_aliases
from league.roster.saving import checked_name
from tournaments.admin.identity import VenueIdentityPages
from tournaments.admin.players import AliasesField
from tournaments.statements.owner_links import owner_path, set_owner_link

_IN_USE = "Its results, promotions or statements. To keep them under another venue, merge the two instead."


def _is_in_use(venue: Venue) -> bool:
    played = venue.events.filter(Q(games__isnull=False) | Q(awards__isnull=False))
    return any(rows.exists() for rows in (played, venue.adjustments, venue.promotions, venue.statements))


class VenueForm(forms.ModelForm):
    other_names = AliasesField()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial["other_names"] = "\n".join(alias_names(self.instance))


@admin.register(Venue)
class VenueAdmin(VenueIdentityPages):
    hosts_may = ("view",)
    regional_may = ScopedAdmin.managers_may
    venue_path = "pk"
    form = VenueForm
    ordering = ("key",)
    list_display = ("name", "region", "tables", "also_known_as")
    list_select_related = ("region",)
    list_filter = (("region", ScopedFilter),)
    lookups = ("region__id__exact", "region__isnull")
    search_fields = ("name",)
    search_help_text = "By name or alias."
    readonly_fields = ("also_known_as",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Venue]:
        return super().get_queryset(request).prefetch_related("aliases")

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        named = Q(key__contains=fold(search_term))
        return queryset.filter(named | Q(pk__in=VenueAlias.objects.filter(named).values("venue"))), False

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        """Moving a venue to another region would change who manages it."""
        return (*super().get_readonly_fields(request, obj), *["region"] * require_scope(request).is_regional)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        aliases = "other_names" if self.allows(request, "change") else "also_known_as"
        private = ("email", "phone") if self.allows(request, "change") else ()
        return ("name", "region", "tables", "address", "minimum_age", "contact", *private, aliases)

    def get_urls(self) -> list[URLPattern]:
        return [self.page("<int:pk>/owner-link/", self.owner_link, "owner_link"), *super().get_urls()]

    def owner_link(self, request: HttpRequest, pk: int) -> HttpResponse:
        venue = self.object_or_404(request, pk)
        if request.method != "POST":
            link = link_to_copy(request, path) if (path := owner_path(venue)) else ""
            return self.render(
                request, "admin/league/venue/owner_link.html", f"Link for the owner of {venue}", link=link
            )
        if "withdraw" in request.POST:
            attempt(request, lambda write: set_owner_link(write, venue, False), "The link no longer works.")
        elif "replace" in request.POST or not venue.owner_token:
            attempt(request, lambda write: set_owner_link(write, venue, True), "This is now the only link that works.")
        return redirect(request.path)

    def save_model(self, request: HttpRequest, obj: Venue, form: Any, change: bool) -> None:
        scope = require_scope(request)
        with writing(scope.league, scope.user) as write:
            before = alias_names(obj) if change else []
            if scope.is_regional and not change:
                obj.region_id = scope.region_id
            super().save_model(request, obj, form, change)
            set_venue_aliases(write, obj, form.cleaned_data["other_names"].splitlines())
            if before != (after := alias_names(Venue.objects.get(pk=obj.pk))):
                write.log("changed", obj, {"aliases": "; ".join(before)}, {"aliases": "; ".join(after)})

    def store(self, write: Write, obj: Venue, old: Venue | None) -> None:
        obj.name = checked_name(obj.name)
        if alias := VenueAlias.objects.filter(league=write.league, key=fold(obj.name)).exclude(venue=obj.pk).first():
            raise Refused(f"“{obj.name}” is already an alias of {alias.venue}.")
        super().store(write, obj, old)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Events with no result go with their venue. Django would name each one as standing in the way."""
        return list(map(str, objs)), {}, set(), [_IN_USE for venue in objs if _is_in_use(venue)]

    def remove(self, write: Write, obj: Venue) -> None:
        obj.events.all().delete()
        super().remove(write, obj)

    @admin.display(description="Aliases")
    def also_known_as(self, venue: Venue) -> str:
        return ", ".join(alias_names(venue))


@admin.register(Region)
class RegionAdmin(ScopedAdmin):
    fields = ("name",)
    ordering = ("key",)
    list_display = ("name", "venue_count")
    search_fields = ("name",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Region]:
        return super().get_queryset(request).annotate(venue_count=Count("venues"))

    def store(self, write: Write, obj: Region, old: Region | None) -> None:
        obj.name = checked_name(obj.name)
        super().store(write, obj, old)

    @admin.display(description="Venues", ordering="venue_count")
    def venue_count(self, region: Any) -> int:
        return region.venue_count
