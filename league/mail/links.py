"""Addresses that are read away from the site."""

from django.conf import settings
from django.http import HttpRequest


def absolute_link(path: str) -> str:
    """From `CHIPLEADER_URL`. A request's Host is never used, since whoever sends the request chooses it."""
    return settings.SITE_URL + path


def link_to_copy(request: HttpRequest, path: str) -> str:
    """For staff to read on a page, never for an email. Until `CHIPLEADER_URL` is set, it is the address in use."""
    return absolute_link(path) if settings.SITE_URL_IS_SET else request.build_absolute_uri(path)
