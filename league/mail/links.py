"""Addresses that are read away from the site."""

from django.conf import settings


def absolute_link(path: str) -> str:
    """From `CHIPLEADER_URL`. A request's Host is never used, since whoever sends the request chooses it."""
    return settings.SITE_URL + path
