from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver, path

from league.access.scope import current_scope, require_scope
from league.web.admin_site import LeagueAdminSite
from points.desk.desk import Desk
from points.desk.setup import setup_steps


class DeskSite(LeagueAdminSite):
    def get_urls(self) -> list[URLResolver | URLPattern]:
        return [path("desk/duplicates/", self.admin_view(self.duplicates), name="desk_duplicates"), *super().get_urls()]

    def duplicates(self, request: HttpRequest) -> TemplateResponse:
        scope = require_scope(request)
        scope.require_manager()
        return TemplateResponse(request, "points/desk/duplicates.html", {"desk": Desk(scope)})

    def index(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        request.current_app = self.name
        context = self.each_context(request)
        if (scope := current_scope(request)) is None:
            if not request.user.is_superuser:
                raise PermissionDenied
            return TemplateResponse(request, "points/desk/welcome.html", {**context, "title": "Welcome to Chip Leader"})
        steps = setup_steps(scope)
        next_step = next((step for step in steps if not step.done), None)
        context |= {"title": "Desk", "desk": Desk(scope), "setup": steps, "next_step": next_step}
        return TemplateResponse(request, "points/desk/desk.html", context)
