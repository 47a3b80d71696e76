"""The one middleware that set both policies."""

from collections.abc import Callable
from typing import Any

from csp.middleware import CSPMiddleware
from django_permissions_policy import PermissionsPolicyMiddleware


def content_policy(get_response: Callable[..., Any]) -> Callable[..., Any]:
    def allow_framing(request: Any) -> Any:
        response = get_response(request)
        if getattr(response, "xframe_options_exempt", False):
            response._csp_replace = {"frame-ancestors": None}
        return response

    inner: Any = CSPMiddleware(allow_framing)
    return PermissionsPolicyMiddleware(inner)
