"""The API's routes, its errors and the headers on every answer."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import path, re_path
from django.utils.cache import patch_vary_headers
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError

from league.access.throttling import Throttled
from league.core.database.snapshots import one_moment
from league.core.errors import Refused
from points.api import boards, games, players, pools
from points.api.keys import check_key


class _Api(NinjaAPI):
    def get_openapi_schema(self, *args: Any, **kwargs: Any) -> Any:
        """The library describes only its own `auth`, which would count a key's use inside the read-only snapshot."""
        schema = super().get_openapi_schema(*args, **kwargs)
        schema["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        return schema


api = _Api(
    title="Chip Leader",
    version="1",
    description='A key opens a private league, and may post results. An error has `{"detail": "what is wrong"}`.',
    openapi_extra={"security": [{}, {"key": []}]},
    urls_namespace="api",
    # The library's own page would load its script from another host.
    docs_url=None,
)


def _serving(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def serve(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            check_key(request)
            # An answer is made of several queries, which must agree.
            with nullcontext() if request.method == "POST" else one_moment():
                response = view(request, *args, **kwargs)
        except (HttpError, Throttled) as error:
            response = api.on_exception(request, error)
        if response.status_code == 401:
            response["WWW-Authenticate"] = "Bearer"
        patch_vary_headers(response, ["Authorization"])
        # Browsers send no login with "*", so another site can read only what any visitor can.
        response["Access-Control-Allow-Origin"] = "*"
        response["Cache-Control"] = "private, no-cache"
        return response

    return serve


api.add_decorator(_serving, mode="view")
for module in (boards, players, games, pools):
    api.add_router("/leagues", module.router)


@api.exception_handler(Refused)
def _refused(request: HttpRequest, refusal: Any) -> HttpResponse:
    return api.create_response(request, {"detail": str(refusal)}, status=400)


@api.exception_handler(Throttled)
def _throttled(request: HttpRequest, throttled: Any) -> HttpResponse:
    response = api.create_response(request, {"detail": str(throttled)}, status=429)
    response["Retry-After"] = throttled.seconds
    return response


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: Any) -> HttpResponse:
    return _refused(request, Refused(*(f"{found['loc'][-1]}: {found['msg']}." for found in error.errors)))


@api.get("/", include_in_schema=False)
def start(request: HttpRequest) -> dict[str, str]:
    return {"leagues": request.build_absolute_uri("leagues"), "openapi": request.build_absolute_uri("openapi.json")}


def _unknown(request: HttpRequest) -> HttpResponse:
    return api.create_response(request, {"detail": "There is no such endpoint. openapi.json lists them."}, status=404)


urlpatterns = [path("", api.urls), re_path("", _unknown)]
