"""The API's routes, its errors and the headers on every answer."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import path, re_path
from ninja import NinjaAPI
from ninja.errors import ValidationError

from league.core.errors import Refused
from league.core.snapshots import one_moment
from points.api import boards, games, players, pools

api = NinjaAPI(
    title="Chip Leader",
    version="1",
    description='Read-only. An error is `{"detail": "what is wrong"}`, with the status 400 or 404.',
    urls_namespace="api",
    # The library's own page would load its script from another host.
    docs_url=None,
)


def _read_only(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def serve(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        # An answer is made of several queries, which must agree.
        with one_moment():
            response = view(request, *args, **kwargs)
        # Browsers send no login with "*", so another site can read only what any visitor can.
        response["Access-Control-Allow-Origin"] = "*"
        response["Cache-Control"] = "private, no-cache"
        return response

    return serve


api.add_decorator(_read_only, mode="view")
for module in (boards, players, games, pools):
    api.add_router("/leagues", module.router)


@api.exception_handler(Refused)
def _refused(request: HttpRequest, refusal: Any) -> HttpResponse:
    return api.create_response(request, {"detail": str(refusal)}, status=400)


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: Any) -> HttpResponse:
    return _refused(request, Refused(*(f"{found['loc'][-1]}: {found['msg']}." for found in error.errors)))


@api.get("/", include_in_schema=False)
def start(request: HttpRequest) -> dict[str, str]:
    return {"leagues": request.build_absolute_uri("leagues"), "openapi": request.build_absolute_uri("openapi.json")}


def _unknown(request: HttpRequest) -> HttpResponse:
    return api.create_response(request, {"detail": "There is no such endpoint. openapi.json lists them."}, status=404)


urlpatterns = [path("", api.urls), re_path("", _unknown)]
