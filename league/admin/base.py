"""What every admin page of a league shares: its scope, the write path and the log."""

import re
from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import AdminErrorList, AdminForm
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import models
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse

from league.access.scope import Scope, current_scope, require_scope
from league.admin.lists import _CheckedListAdmin
from league.changes.writing import Write, snapshot, writing
from league.core.errors import Refused
from league.models import Player, Venue
from league.models.named import Named

DATE_INPUT = forms.DateInput({"type": "date"}, "%Y-%m-%d")


def scoped_choices(scope: Scope, model: type[models.Model]) -> models.QuerySet[Any]:
    """What a form or filter may offer of a model that belongs to a league."""
    if model is Venue:
        return scope.venues()
    return scope.players() if model is Player else scope.limit(model._default_manager.all())


def is_plain_lookup(lookup: str) -> bool:
    """No list links to the others, and their values reach the database unchecked."""
    return not lookup.endswith(("__in", "__range", "regex"))


def show_warnings(request: HttpRequest, warnings: list[str]) -> None:
    for warning in warnings:
        messages.warning(request, warning)


def attempt(request: HttpRequest, change: Callable[[Write], Any], announcement: str | Callable[[Any], str]) -> bool:
    """Make a change, and say on the next page how it went. A function announces what the change returned."""
    scope = require_scope(request)
    try:
        with writing(scope.league, scope.user) as write:
            result = change(write)
    except Refused as refusal:
        for problem in refusal.problems:
            messages.error(request, problem)
        return False
    messages.success(request, announcement if isinstance(announcement, str) else announcement(result))
    show_warnings(request, write.warnings)
    return True


class ScopedFilter(admin.RelatedFieldListFilter):
    """Django's own filter would list the venues of every league."""

    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[Any]:
        return [(row.pk, str(row)) for row in scoped_choices(require_scope(request), field.related_model)]


class Scoped:
    """For a `ModelAdmin` or an inline. Managers may do everything, and the others only what is listed for them."""

    hosts_may: tuple[str, ...] = ()
    # What a regional manager may do besides.
    regional_may: tuple[str, ...] = ()
    managers_may: tuple[str, ...] = ("view", "add", "change", "delete")

    def allows(self, request: HttpRequest, action: str) -> bool:
        if (scope := current_scope(request)) is None:
            return False
        if scope.is_manager:
            return action in self.managers_may
        return action in self.hosts_may or (scope.is_regional and action in self.regional_may)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.allows(request, "view")

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.allows(request, "view")

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.allows(request, "add")

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.allows(request, "change")

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.allows(request, "delete")

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.is_relation and hasattr(db_field.related_model, "league_id"):
            kwargs.setdefault("queryset", scoped_choices(require_scope(request), db_field.related_model))
        field = super().formfield_for_dbfield(db_field, request, **kwargs)  # type: ignore[misc]
        if field is not None and db_field.is_relation:
            # The icons beside a choice invite editing or deleting the chosen record by mistake.
            field.widget.can_change_related = field.widget.can_delete_related = field.widget.can_view_related = False
        return field


class ScopedAdmin(Scoped, _CheckedListAdmin):
    """Saves and deletes run in a write. Override `store` and `remove`; `Refused` becomes an error on the form."""

    league_path = "league"
    # Set it where a host or a regional manager sees only the rows of their own venues.
    venue_path: str | None = None
    # Set it to allow only these filters in a list's address.
    lookups: tuple[str, ...] = ()
    actions = None
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False
    list_per_page = 50
    formfield_overrides = {models.DateField: {"widget": DATE_INPUT}}

    def get_queryset(self, request: HttpRequest) -> models.QuerySet[Any]:
        return require_scope(request).limit(super().get_queryset(request), self.league_path, self.venue_path)

    def lookup_allowed(self, lookup: str, value: Any, request: Any = None) -> bool:
        if self.lookups:
            return lookup in self.lookups
        return is_plain_lookup(lookup) and super().lookup_allowed(lookup, value, request)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        """Django fills a new form from the query string unchecked, and a type-ahead then looks up what is no id."""
        links = {field.name for field in self.opts.get_fields() if field.is_relation}
        asked = super().get_changeform_initial_data(request).items()
        return {name: value for name, value in asked if name not in links or re.fullmatch(r"[0-9]{1,18}", str(value))}

    def page(self, route: str, view: Callable[..., HttpResponse], name: str, needs: str = "change") -> URLPattern:
        """A further page of this model, named `admin:APP_MODEL_NAME`, for those who may do `needs`."""

        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
            if not self.allows(request, needs):
                raise PermissionDenied
            return view(request, *args, **kwargs)

        return path(
            route, self.admin_site.admin_view(guarded), name=f"{self.opts.app_label}_{self.opts.model_name}_{name}"
        )

    def render(self, request: HttpRequest, template: str, title: str, **context: Any) -> TemplateResponse:
        """For templates that extend `admin/page.html`."""
        request.current_app = self.admin_site.name
        shared = self.admin_site.each_context(request)
        return TemplateResponse(request, template, {**shared, "opts": self.opts, "title": title, **context})

    def object_or_404(self, request: HttpRequest, pk: object) -> Any:
        if (found := self.get_object(request, str(pk))) is None:
            raise Http404
        return found

    def save_form(self, request: HttpRequest, form: Any, change: bool) -> Any:
        # Kept so that a refusal can be shown on it.
        vars(request)["_form"] = form
        return super().save_form(request, form, change)

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method != "POST":
            return super().changeform_view(request, *args, **kwargs)
        try:
            return self._in_write(request, super().changeform_view, *args, **kwargs)
        except Refused as refusal:
            vars(request)["_form"].add_error(None, refusal.problems)
            return self._refused_form(request, vars(request)["_form"], *args, **kwargs)

    def _refused_form(
        self, request: HttpRequest, form: Any, object_id: Any = None, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        obj = self.get_object(request, object_id) if object_id else None
        fieldsets: Any = self.get_fieldsets(request, obj)
        fields = AdminForm(form, fieldsets, {}, self.get_readonly_fields(request, obj), self)
        context: dict[str, Any] = self.admin_site.each_context(request) | {
            "title": f"{'Change' if obj else 'Add'} {self.opts.verbose_name}",
            "subtitle": obj and str(obj),
            "adminform": fields,
            "original": obj,
            "object_id": object_id,
            "is_popup": "_popup" in request.POST,
            "to_field": request.POST.get("_to_field"),
            "media": self.media + fields.media,
            "inline_admin_formsets": [],
            "errors": AdminErrorList(form, []),
        }
        return self.render_change_form(request, context | (extra_context or {}), not obj, bool(obj), form_url, obj)

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method != "POST":
            return super().delete_view(request, *args, **kwargs)
        try:
            return self._in_write(request, super().delete_view, *args, **kwargs)
        except Refused as refusal:
            messages.error(request, str(refusal))
            return HttpResponseRedirect(request.path)

    def _in_write(
        self, request: HttpRequest, view: Callable[..., HttpResponse], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        scope = require_scope(request)
        with writing(scope.league, scope.user) as write:
            response = view(request, *args, **kwargs)
        show_warnings(request, write.warnings)
        return response

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        scope = require_scope(request)
        if self.league_path == "league":
            obj.league = scope.league
        with writing(scope.league, scope.user) as write:
            self.store(write, obj, self.model._default_manager.get(pk=obj.pk) if change else None)
            write.settle()

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        scope = require_scope(request)
        with writing(scope.league, scope.user) as write:
            self.remove(write, obj)
            write.settle()

    def store(self, write: Write, obj: Any, old: Any) -> None:
        """`old` is the record as it is stored, or None for a new one."""
        if isinstance(obj, Named):
            obj.set_keys()
        try:
            obj.validate_constraints()
        except ValidationError as error:
            raise Refused(*error.messages) from None
        obj.save()
        write.log("changed" if old else "added", obj, snapshot(old) if old else None, snapshot(obj))
        write.standings_changed = True

    def remove(self, write: Write, obj: Any) -> None:
        write.log("removed", obj, snapshot(obj))
        obj.delete()
        write.standings_changed = True

    def shows_history(self, request: HttpRequest) -> bool:
        """A regional manager reads the log only of what belongs to a venue."""
        scope = require_scope(request)
        return self.has_view_permission(request) and (scope.is_manager or (scope.is_regional and bool(self.venue_path)))

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        context["shows_history"] = self.shows_history(request)
        return super().render_change_form(request, context, *args, **kwargs)

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        log = reverse("admin:league_auditentry_changelist")
        if not self.shows_history(request) or (obj := self.get_object(request, object_id)) is None:
            raise PermissionDenied
        return redirect(f"{log}?subject_type={self.opts.label_lower}&subject_id={obj.pk}")

    # The league's own log has all of this, with the values. Django's would keep names that were later removed.
    def log_addition(self, *args: Any, **kwargs: Any) -> Any:
        return None

    log_change = log_deletions = log_addition
