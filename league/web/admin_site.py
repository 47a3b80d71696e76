"""The admin site. It shows one league at a time, and rights come from a `Scope`, not Django's permissions."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.contrib.admin.views.autocomplete import AutocompleteJsonView
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import LogoutView, PasswordChangeDoneView, PasswordChangeView
from django.contrib.contenttypes.models import ContentType
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.template.response import SimpleTemplateResponse
from django.urls import URLPattern, URLResolver, path, reverse_lazy
from django.utils import timezone
from django.utils.decorators import method_decorator
from django.utils.functional import SimpleLazyObject
from django.views.decorators.http import require_POST, require_safe

from league.access.scope import choose_league, current_scope, working_leagues, works_in_admin
from league.models import Player
from league.web.admin_menu import menu
from league.web.logins import Login


class _Choices(AutocompleteJsonView):
    def serialize_result(self, obj: Any, to_field_name: str) -> dict[str, str]:
        """Two players can have one name, so each is offered with their number."""
        result = super().serialize_result(obj, to_field_name)
        return result | {"text": f"{obj} #{obj.number}"} if isinstance(obj, Player) else result


class LeagueAdminSite(admin.AdminSite):
    site_header = site_title = "Chip Leader"

    def has_permission(self, request: HttpRequest) -> bool:
        return works_in_admin(request.user)

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        scope = current_scope(request)
        return {
            **super().each_context(request),
            "scope": scope,
            "menu": SimpleLazyObject(lambda: menu(self, request)),
            "working_leagues": working_leagues(request.user),
            "site_url": scope.league.get_absolute_url() if scope else None,
        }

    def admin_view(self, view: Callable[..., Any], cacheable: bool = False) -> Any:
        """Every page shows times in the league's zone, and is spared NUL bytes, which PostgreSQL can't look up."""

        @wraps(view)
        def in_league(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            if "\0" in request.path:
                raise Http404
            if "%00" in (query := request.META.get("QUERY_STRING", "")):
                request.GET = QueryDict(query.replace("%00", ""))
            scope = current_scope(request)
            with timezone.override(scope.league.time_zone if scope else None):
                response = view(request, *args, **kwargs)
                return response.render() if isinstance(response, SimpleTemplateResponse) else response

        return super().admin_view(in_league, cacheable)

    def get_urls(self) -> list[URLResolver | URLPattern]:
        changing = PasswordChangeView.as_view(
            template_name="league/accounts/password.html", success_url=reverse_lazy("admin:password_change_done")
        )
        changed = PasswordChangeDoneView.as_view(template_name="league/accounts/password.html")
        own = [
            # A private league's members use these four too, so they don't ask for a place in the admin.
            path("login/", Login.as_view(), name="login"),
            path("logout/", LogoutView.as_view(next_page="admin:login"), name="logout"),
            path("password_change/", login_required(changing), name="password_change"),
            path("password_change/done/", login_required(changed), name="password_change_done"),
            path("switch/", self.admin_view(require_POST(self.switch_league)), name="switch"),
            path("r/<int:content_type_id>/<object_id>/", self.admin_view(self.public_page), name="view_on_site"),
        ]
        replaced = {pattern.name for pattern in own}
        return [*own, *(pattern for pattern in super().get_urls() if getattr(pattern, "name", "") not in replaced)]

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """The menu stands in for it, and Django would work it out for every page."""
        return []

    @method_decorator(require_safe)
    def app_index(self, request: HttpRequest, app_label: str, extra_context: Any = None) -> Any:
        return redirect("admin:index")

    def autocomplete_view(self, request: HttpRequest) -> Any:
        return _Choices.as_view(admin_site=self)(request)

    def switch_league(self, request: HttpRequest) -> HttpResponse:
        slug = request.POST.get("to", "").replace("\0", "")
        choose_league(request, get_object_or_404(working_leagues(request.user), slug=slug))
        return redirect("admin:index")

    def public_page(self, request: HttpRequest, content_type_id: int, object_id: str) -> HttpResponse:
        """Django's own “view on site” would give away the address of any league's records."""
        model = get_object_or_404(ContentType, pk=content_type_id).model_class()
        model_admin = self._registry.get(model) if model else None
        if model_admin and model_admin.has_view_permission(request):
            record = model_admin.get_object(request, object_id)
            if record and hasattr(record, "get_absolute_url"):
                return redirect(record)
        raise Http404
